// Mutate is the program behind scripts/mutate, whose --help says what it does.
package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
)

const usage = `Usage: scripts/mutate [FLAG…] [FOLDER or FILE…]

Breaks the policy in small ways, one at a time, and lists each of these mutants that no test notices.
It fails if %d%% or more survive. Paths start at the checkout, and the default is all of policy/.

A mutant negates a condition, moves the boundary of a comparison, swaps && and ||, swaps + and - or
* and /, turns %% into *, or drops a call or an assignment. Constant expressions stay as they are.

All mutants are compiled in at once. The tests must first pass with none turned on, which also shows
which tests reach which mutant. Each mutant then meets those, with -short and the cheapest first. It
is killed if one fails, or if they take 1 GB or over five times their usual processor time. Every other
mutant survives, also one that changes nothing. "unreached" marks those to which no test gave a value
that tells them from the original.

`

const allowedPercent = 5

var errTooMany = fmt.Errorf("%d%% or more survive", allowedPercent)

type options struct {
	paths, tests []string
	again        string
	slowest      time.Duration
	jobs, sample int
}

func main() {
	var o options
	pflag.StringSliceVar(&o.tests, "tests", []string{"./policy/...", "./test/scenario", "./test/sim", "./wasm/wire"}, "the `packages` whose tests are run")
	pflag.StringVar(&o.again, "again", "", "try only the survivors in this `file`, the output of an earlier run")
	pflag.DurationVar(&o.slowest, "slowest", time.Second, "leave out the tests that take longer, which can only add survivors; 0 keeps all")
	pflag.IntVar(&o.sample, "sample", 0, "try only this `number` of mutants, drawn from a fixed seed, for an estimate")
	pflag.IntVar(&o.jobs, "jobs", runtime.NumCPU(), "how many mutants to try at once")
	pflag.Usage = func() { fmt.Printf(usage+"%s", allowedPercent, pflag.CommandLine.FlagUsages()) }
	pflag.Parse()
	if o.paths = pflag.Args(); len(o.paths) == 0 {
		o.paths = []string{"policy"}
	}
	if err := run(o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(o options, out io.Writer) error {
	if o.jobs < 1 {
		return errors.New("--jobs must be 1 or more")
	}
	scratch, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	go removeOnInterrupt(scratch)
	b, err := newBuild(scratch, o.paths)
	if err != nil {
		return err
	}
	mutants := b.mutants
	if o.again != "" {
		if mutants, err = listedIn(o.again, mutants); err != nil {
			return err
		}
	}
	if o.sample > 0 && o.sample < len(mutants) {
		fmt.Fprintf(out, "A sample of %d of %d mutants.\n", o.sample, len(mutants))
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(mutants), reflect.Swapper(mutants))
		mutants = mutants[:o.sample]
		slices.SortFunc(mutants, func(a, b mutant) int { return a.id - b.id })
	}
	reaching, err := testsByMutant(b, o, out)
	if err != nil {
		return err
	}
	count, err := tryAll(mutants, reaching, o.jobs, out)
	if err != nil {
		return err
	}
	survivors := count[survived] + count[unreached]
	if o.again != "" {
		fmt.Fprintf(out, "%d of the %d that were tried again survive.\n", survivors, len(mutants))
		return nil
	}
	fmt.Fprintf(out, "%d of %d mutants survive (%.2f%%), %d of them unreached. %d failed a test, and %d ran away.\n",
		survivors, len(mutants), 100*float64(survivors)/float64(len(mutants)), count[unreached], count[failed], count[ranAway])
	if 100*survivors >= allowedPercent*len(mutants) {
		return errTooMany
	}
	return nil
}

func testsByMutant(b *build, o options, out io.Writer) (map[int][]*test, error) {
	suites, err := b.suites(o.tests, o.jobs)
	if err != nil {
		return nil, err
	}
	var tests []*test
	for _, s := range suites {
		tests = append(tests, s.tests...)
	}
	if err := each(tests, o.jobs, func(i int, t *test) error { return t.survey(fmt.Sprintf("%s/%d.log", b.scratch, i)) }); err != nil {
		return nil, err
	}
	reaching := map[int][]*test{}
	for _, t := range tests {
		if o.slowest > 0 && t.cost > o.slowest {
			fmt.Fprintf(out, "Left out %s of %s, which takes %s.\n", t.name, t.suite.name, t.cost.Round(time.Millisecond))
			continue
		}
		for _, id := range t.reaches {
			reaching[id] = append(reaching[id], t)
		}
	}
	return reaching, nil
}

// each works on so many items at once.
func each[T any](items []T, jobs int, work func(int, T) error) error {
	var group errgroup.Group
	group.SetLimit(jobs)
	for i, item := range items {
		group.Go(func() error { return work(i, item) })
	}
	return group.Wait()
}

// removeOnInterrupt leaves no test binaries behind, which take hundreds of megabytes.
func removeOnInterrupt(scratch string) {
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	<-interrupted
	os.RemoveAll(scratch)
	os.Exit(1)
}

// tryAll prints the survivors as they are found, in the order of the source.
func tryAll(mutants []mutant, reaching map[int][]*test, jobs int, out io.Writer) (map[verdict]int, error) {
	count := map[verdict]int{}
	for chunk := range slices.Chunk(mutants, 32*jobs) {
		verdicts := make([]verdict, len(chunk))
		if err := each(chunk, jobs, func(i int, m mutant) (err error) {
			verdicts[i], err = try(m, reaching[m.id])
			return err
		}); err != nil {
			return nil, err
		}
		for i, v := range verdicts {
			count[v]++
			switch v {
			case survived:
				fmt.Fprintln(out, chunk[i])
			case unreached:
				fmt.Fprintln(out, chunk[i], "(unreached)")
			}
		}
	}
	return count, nil
}

var survivorLine = regexp.MustCompile(`^(\S+):\d+: (.*?)(?: \(unreached\))?$`)

// listedIn goes by file and text, since lines move between runs.
func listedIn(report string, mutants []mutant) ([]mutant, error) {
	text, err := os.ReadFile(report)
	listed := map[[2]string]bool{}
	for line := range strings.SplitSeq(string(text), "\n") {
		if match := survivorLine.FindStringSubmatch(line); match != nil {
			listed[[2]string{match[1], match[2]}] = true
		}
	}
	return slices.DeleteFunc(mutants, func(m mutant) bool { return !listed[[2]string{m.file, m.change}] }), err
}
