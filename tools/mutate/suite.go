package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"pi-compact-ahead/tools/mutate/toggle"
)

// scenarios is the package whose subtests, one for each file, are chosen one by one.
const scenarios = "pi-compact-ahead/test/scenario"

// A suite is the compiled tests of one package.
type suite struct {
	name, dir, binary string
	tests             []*test
	start             time.Duration // the processor time that starting it takes
}

// A test is the least that is run alone.
type test struct {
	suite   *suite
	name    string
	cost    time.Duration // in processor time, without starting the process
	reaches []int
	killed  atomic.Int64 // the last mutant that it killed
}

// rank puts cheap tests first, and those that have just killed a neighbour of the mutant.
func (t *test) rank(m mutant) time.Duration {
	const far = 200
	distance := m.id - int(t.killed.Load())
	return t.cost * time.Duration(min(max(distance, -distance), far))
}

func spent(state *os.ProcessState) time.Duration { return state.UserTime() + state.SystemTime() }

type verdict int

const (
	survived verdict = iota
	unreached
	failed
	ranAway
)

// run gives a property test a fixed seed, and keeps it from shrinking or storing a failure.
func (s *suite) run(environment []string, arguments ...string) (string, *os.ProcessState, error) {
	command := exec.Command(s.binary, append(arguments, "-test.short", "-test.failfast", "-test.timeout=30m")...)
	command.Dir = s.dir
	command.Env = slices.Concat(os.Environ(), environment,
		[]string{"GOMAXPROCS=1", "GOGC=400", "RAPID_SEED=1", "RAPID_SHRINKTIME=0s", "RAPID_NOFAILFILE=true"})
	output, err := command.CombinedOutput()
	return string(output), command.ProcessState, err
}

var (
	passed   = regexp.MustCompile(`(?m)^ *--- PASS: (\S+)`)
	progress = regexp.MustCompile(`(?m)^(=== | *--- PASS).*\n`)
)

// check runs the whole suite with no mutant on, and lists its tests.
func (s *suite) check() error {
	output, _, err := s.run(nil, "-test.v")
	if err != nil {
		return fmt.Errorf("the tests of %s fail with no mutant: %w\n%s", s.name, err, progress.ReplaceAllString(output, ""))
	}
	for _, match := range passed.FindAllStringSubmatch(output, -1) {
		if name := match[1]; s.name == scenarios || !strings.Contains(name, "/") {
			s.tests = slices.DeleteFunc(s.tests, func(parent *test) bool { return strings.HasPrefix(name, parent.name+"/") })
			s.tests = append(s.tests, &test{suite: s, name: name})
		}
	}
	_, idle, err := s.run(nil, "-test.run=^$")
	if err == nil {
		s.start = spent(idle)
	}
	return err
}

// survey runs the test alone with no mutant on, to learn its cost and the mutants that it reaches.
func (t *test) survey(log string) error {
	output, state, err := t.suite.run([]string{toggle.Log + "=" + log}, selecting([]*test{t}))
	if err != nil {
		return fmt.Errorf("%s of %s fails alone with no mutant: %w\n%s", t.name, t.suite.name, err, output)
	}
	t.cost = max(spent(state)-t.suite.start, 2*time.Millisecond)
	reached, err := os.ReadFile(log)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for field := range strings.FieldsSeq(string(reached)) {
		id, err := strconv.Atoi(field)
		if err != nil {
			return err
		}
		t.reaches = append(t.reaches, id)
	}
	return nil
}

// try runs the tests on a mutant until one fails. To start few processes, it takes a suite's tests together, up to
// a cost that starts small and grows.
func try(m mutant, tests []*test) (verdict, error) {
	if len(tests) == 0 {
		return unreached, nil
	}
	waiting := slices.SortedFunc(slices.Values(tests), func(a, b *test) int { return cmp.Compare(a.rank(m), b.rank(m)) })
	for allowance := 10 * time.Millisecond; len(waiting) > 0; allowance = min(2*allowance, time.Second) {
		var batch, rest []*test
		var cost time.Duration
		for _, t := range waiting {
			if len(batch) == 0 || t.suite == batch[0].suite && cost+t.cost <= allowance {
				batch, cost = append(batch, t), cost+t.cost
			} else {
				rest = append(rest, t)
			}
		}
		waiting = rest
		limit := 300*time.Millisecond + 5*cost
		output, state, err := batch[0].suite.run([]string{fmt.Sprint(toggle.Mutant, "=", m.id), fmt.Sprint(toggle.Limit, "=", limit)}, selecting(batch))
		switch {
		case err == nil:
		case state == nil || !state.Exited(): // it did not start, or was stopped from outside
			return 0, fmt.Errorf("%s: %w", m, err)
		case state.ExitCode() == toggle.RanAway:
			return ranAway, nil
		default:
			for _, t := range batch {
				if strings.Contains(output, "--- FAIL: "+t.name+" ") {
					t.killed.Store(int64(m.id))
				}
			}
			return failed, nil
		}
	}
	return survived, nil
}

// selecting is the flag that runs just these tests.
func selecting(tests []*test) string {
	var patterns []string
	for _, t := range tests {
		patterns = append(patterns, "^"+strings.ReplaceAll(regexp.QuoteMeta(t.name), "/", "$/^")+"$")
	}
	return "-test.run=" + strings.Join(patterns, "|")
}
