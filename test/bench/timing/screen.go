package timing

import (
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

// Screens plays one conversation in each contender's terminal interface, in a mode of Pi's, with the same compactions.
// It measures just after each of those numbers of them, when plain Pi's transcript is at its shortest.
func Screens(t scope.T, contenders []Contender, mode string, compactions []int, progress func(done int)) (rows []Row) {
	var terminals []*pi.Terminal
	for _, c := range contenders {
		terminals = append(terminals, c.terminal(t, mode))
	}
	for done := 1; done <= slices.Max(compactions); done++ {
		for _, term := range terminals {
			workAndCompact(term, done)
		}
		if slices.Contains(compactions, done) {
			rows = append(rows, measureScreens(terminals, fmt.Sprint(mode, ", ", done))...)
		}
		progress(done)
	}
	return rows
}

func (c Contender) terminal(t scope.T, mode string) *pi.Terminal {
	server := provider.Start(t, provider.Config{
		Models: []provider.Model{{Window: 1_000_000}}, Agent: busyAgent(), Summarizer: provider.KeepNothing,
	})
	return pi.NewHome(t, pi.Options{
		Provider: server, Extension: c.Checkout, Extensions: map[string]string{"keystroke.ts": keystrokeExtension},
		Settings: map[string]any{"tuiMode": mode}, Env: []string{"NODE_OPTIONS=--expose-gc"},
	}).Terminal(120, 40)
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

func measureScreens(terminals []*pi.Terminal, name string) []Row {
	const rounds = 31
	heap, asked := Row{Name: "Heap, " + name, Unit: "MB", Values: make([]float64, len(terminals))}, 0
	times := takeTurns(len(terminals), rounds, func(int) {}, func(c int) []time.Duration {
		asked++
		label, term := fmt.Sprint(name, " #", asked), terminals[c]
		term.Submit("/measure " + label)
		var keystrokes time.Duration
		term.Await("the measures", term.Screen, func(screen string) bool {
			_, figures, _ := strings.Cut(screen, "measured "+label+" ")
			_, err := fmt.Sscanf(figures, "%d %f .", &keystrokes, &heap.Values[c])
			return err == nil
		})
		return []time.Duration{keystrokes}
	})
	return []Row{medians("100 keys, "+name, times), heap}
}
