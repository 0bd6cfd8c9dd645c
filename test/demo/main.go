// Demo runs one long task in the real Pi, without the extension and with it,
// against a scripted model. Run it as scripts/demo.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"

	"pi-compact-ahead/test/console"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/scope"
)

const peakClaimed = 110_000

const introduction = `The real Pi, twice, against a scripted model with a %s window and the prices
of Pi's default model. Its summaries take %d turns and keep only a mark for
each message they were shown. Nothing is set, and both get the same prompts:

> %s
> Read %d files of %d tokens.
> %s

`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := scope.Run(ctx, demo)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "\nThe demo failed:", err)
		os.Exit(1)
	}
}

func demo(t scope.T) {
	fmt.Printf(introduction, console.Thousands(window), summaryTurns, rule, reads, readTokens, question)
	port := 20_000 + rand.IntN(40_000)
	plain := play(t, "plain Pi", "", port)
	ours := play(t, "pi-compact-ahead", pi.Root(t), port)
	fmt.Print("\n", sideBySide(plain, ours))
	scope.Must(t, missedClaims(plain, ours))
}

func missedClaims(plain, o outcome) error {
	var missed []error
	claim := func(holds bool, otherwise string) {
		if !holds {
			missed = append(missed, errors.New(otherwise))
		}
	}
	claim(o.finished, "the task was not finished")
	claim(o.cost < plain.cost, "it cost no less than plain Pi")
	claim(o.log.Waits() == 0, "Pi waited for a summary")
	claim(o.log.Peak() < peakClaimed, "the context reached "+console.Thousands(o.log.Peak()))
	claim(len(o.log.Lost()) == 0, "messages were lost")
	claim(o.ruleSent, "the rule was lost")
	claim(o.recalled, "the port was not recalled")
	claim(o.undone.messages > 0, "undo brought nothing back")
	return errors.Join(missed...)
}
