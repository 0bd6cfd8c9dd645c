// Package toggle is what mutated code calls. Every mutant is compiled in under
// a number, and the environment turns one of them on.
package toggle

import (
	"cmp"
	"fmt"
	"os"
	"runtime/metrics"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// The variables of the environment.
const (
	Mutant = "MUTATE_ON"    // the number of the mutant, from 1
	Limit  = "MUTATE_LIMIT" // the processor time that its tests may take
	Log    = "MUTATE_LOG"   // a file for the numbers of the mutants that would have made a difference
)

// RanAway is the exit code of tests that passed the limit on time or memory.
const RanAway = 99

// Capacity is how many mutants a build can hold.
const Capacity = 1 << 16

const memoryLimit = 1 << 30

var (
	active, _ = strconv.Atoi(os.Getenv(Mutant))
	logging   = os.Getenv(Log) != ""
	logged    [Capacity]atomic.Bool
	log       = sync.OnceValue(func() *os.File { return must(os.Create(os.Getenv(Log))) })
)

func init() {
	if limit, err := time.ParseDuration(os.Getenv(Limit)); err == nil {
		go stopRunaway(limit)
	}
}

// stopRunaway goes by processor time, so that a busy machine kills no mutant.
func stopRunaway(limit time.Duration) {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for range time.Tick(50 * time.Millisecond) {
		var used syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used)
		metrics.Read(memory)
		if time.Duration(used.Utime.Nano()+used.Stime.Nano()) > limit || memory[0].Value.Uint64() > memoryLimit {
			os.Exit(RanAway)
		}
	}
}

// On reports whether the mutant is turned on, and logs that it was reached.
func On(id int) bool {
	if logging && !logged[id].Load() {
		logged[id].Store(true)
		must(fmt.Fprintln(log(), id))
	}
	return id == active
}

// The operators below ask On only where the mutant gives another value. So no
// test is run for a mutant that it reaches but cannot tell from the original.

// Less is <, and its mutant <=.
func Less[T cmp.Ordered](id int, a, b T) bool { return a < b || a == b && On(id) }

// AtMost is <=, and its mutant <.
func AtMost[T cmp.Ordered](id int, a, b T) bool { return a < b || a == b && !On(id) }

// Greater is >, and its mutant >=.
func Greater[T cmp.Ordered](id int, a, b T) bool { return Less(id, b, a) }

// AtLeast is >=, and its mutant >.
func AtLeast[T cmp.Ordered](id int, a, b T) bool { return AtMost(id, b, a) }

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

type number interface{ integer | ~float32 | ~float64 }

// Signed is the right side of += or -=, which its mutant negates.
func Signed[T number](id int, a T) T { return either(id, a, -a) }

// Add is +, and its mutant -.
func Add[T number](id int, a, b T) T { return either(id, a+b, a-b) }

// Subtract is -, and its mutant +.
func Subtract[T number](id int, a, b T) T { return either(id, a-b, a+b) }

// Multiply is *, and its mutant /.
func Multiply[T number](id int, a, b T) T {
	if (b == 0 || a/b != a*b) && On(id) {
		return a / b
	}
	return a * b
}

// Divide is /, and its mutant *.
func Divide[T number](id int, a, b T) T { return either(id, a/b, a*b) }

// Remainder is %, and its mutant *.
func Remainder[T integer](id int, a, b T) T { return either(id, a%b, a*b) }

func either[T number](id int, original, mutated T) T {
	if original != mutated && On(id) {
		return mutated
	}
	return original
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
