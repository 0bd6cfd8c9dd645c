package timing

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

//go:embed keystroke.ts
var keystrokeExtension string

// Screen is what Pi's terminal interface costs at one moment.
type Screen struct {
	// Keystroke is the processor time from a key to the end of its redraw.
	Keystroke time.Duration
	// Heap is the bytes that JavaScript's objects take.
	Heap int
}

// ScreenRow compares the screens just after a compaction, when plain Pi's is at its shortest.
type ScreenRow struct {
	Compactions int
	Plain, Ours Screen
}

// Screens runs one conversation in plain Pi and in ours, in a TUI mode, and measures after each number of compactions.
func Screens(t scope.T, version pi.Version, mode string, compactions []int, progress func(compactions int)) (rows []ScreenRow) {
	terminals := [2]*pi.Terminal{plain.terminal(t, version, mode), ours.terminal(t, version, mode)}
	for done := 1; done <= slices.Max(compactions); done++ {
		for _, term := range terminals {
			workAndCompact(term, done)
		}
		if slices.Contains(compactions, done) {
			screens := measureInTurn(t, terminals, done)
			rows = append(rows, ScreenRow{Compactions: done, Plain: screens[0], Ours: screens[1]})
		}
		progress(done)
	}
	return rows
}

func (c contender) terminal(t scope.T, version pi.Version, mode string) *pi.Terminal {
	options := pi.Options{
		Provider: provider.Start(t, provider.Config{
			Models: []provider.Model{{Window: 1_000_000}}, Agent: busyAgent(), Summarizer: provider.KeepNothing,
		}),
		Version:    version,
		Extensions: map[string]string{"keystroke.ts": keystrokeExtension},
		Settings:   map[string]any{"tuiMode": mode},
		Env:        []string{"NODE_OPTIONS=--expose-gc"},
	}
	if c == ours {
		options.Extension = pi.Root(t)
	}
	return pi.NewHome(t, options).Terminal(120, 40)
}

// busyAgent answers each prompt with rounds of prose, reads and writes, and then repeats the prompt.
func busyAgent() provider.Script {
	const rounds, filesPerRound = 8, 6
	prose := strings.Repeat("- The `parser` reads **each** line, and passes it on.\n", 8)
	code := strings.Repeat("export const answer = compute(6, 7); // as before\n", 12)
	prompt, round := "", 0
	return func(r provider.Request) provider.Reply {
		if r.Prompt != "" {
			prompt, round = r.Prompt, 0
		}
		if round++; round > rounds {
			return provider.Reply{Text: "Done: " + prompt}
		}
		reply := provider.Reply{Text: prose}
		for file := range filesPerRound {
			name := fmt.Sprint("file", round, "-", file)
			reply.Reads = append(reply.Reads, r.Files(name, 1000)...)
			reply.Calls = append(reply.Calls, provider.CallTool("write", object{"path": name + ".ts", "content": code}).Calls...)
		}
		return reply
	}
}

func workAndCompact(term *pi.Terminal, number int) {
	prompt := fmt.Sprintf("Task %d.", number)
	term.Submit(prompt)
	term.AwaitText("Done: " + prompt)
	term.Submit("/compact")
	term.Await("the compaction", term.Screen, func(screen string) bool {
		_, after, _ := strings.Cut(screen, "Done: "+prompt)
		return strings.Contains(after, "[compaction]")
	})
}

// measureInTurn returns each terminal's fastest round, since the first ones wait for Node's optimizer.
func measureInTurn(t scope.T, terminals [2]*pi.Terminal, compactions int) (best [2]Screen) {
	const rounds = 20
	var screens [2][]Screen
	for round := range rounds {
		for i, term := range terminals {
			label := fmt.Sprint(compactions, "-", round)
			term.Submit("/measure " + label)
			var screen Screen
			term.Await("the measures", term.Screen, func(text string) bool {
				_, figures, _ := strings.Cut(text, "measured "+label+" ")
				_, err := fmt.Sscanf(figures, "%d %d .", &screen.Keystroke, &screen.Heap)
				return err == nil
			})
			screens[i] = append(screens[i], screen)
		}
	}
	for i := range screens {
		fmt.Println(screens[i])
		best[i] = slices.MinFunc(screens[i], func(a, b Screen) int { return cmp.Compare(a.Keystroke, b.Keystroke) })
	}
	return best
}
