package sim

import (
	"math/rand/v2"

	"pgregory.net/rapid"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// scenarios draws two kinds of number: one for the setting, and one for each step. Each seeds
// the dice for its part, because rapid's own draws lean to small values and would ignore the
// weights below. Rapid shrinks a scenario by dropping steps, and by rolling them again.
var scenarios = rapid.Custom(func(t *rapid.T) Scenario {
	setting := seeds.Draw(t, "setting")
	source := rand.NewPCG(setting, 0)
	d := dice{Rand: rand.New(source)}
	scenario := Scenario{
		Pi:        pick[Version](d, "", "", NoBilling, NoDrafts),
		NoUI:      d.oneIn(6),
		Model:     d.model(),
		Config:    d.config(),
		Neighbour: d.neighbour(),
		Cancelled: pick(d, "", Finishes, FinishesLate),
	}
	// Prices decide only where much comes together, which the dice alone would seldom see to.
	if d.oneIn(5) {
		scenario.Pi, scenario.Config.Strategy = "", pick(d, "", "economy", "economy")
		scenario.Model = Model{
			Window: 400_000, Drift: scenario.Model.Drift, Caches: true, Tariff: pick(d, CheapReads, DearReads, Stepped), Warmed: !d.oneIn(3),
		}
	}
	d.window, d.gentle, d.flaky = scenario.Model.Window, d.oneIn(2), d.oneIn(5)
	// So do changes to a compaction, which need one that has left room to spare.
	if d.revising, d.polishing = d.oneIn(3), d.oneIn(4); d.revising {
		d.window /= pick(d, 1, 2, 3)
	}
	t.Repeat(map[string]func(*rapid.T){"step": func(t *rapid.T) {
		source.Seed(setting, seeds.Draw(t, "step"))
		d.Uint64()
		scenario.Steps = append(scenario.Steps, d.burst()...)
	}})
	return scenario
})

var seeds = rapid.Uint64()

type dice struct {
	*rand.Rand
	// window is the scale of the messages.
	window int
	// gentle rules out huge jumps, and flaky makes nearly every summary fail.
	gentle, flaky bool
	// revising makes the user compact often, and change the result.
	revising bool
	// polishing makes them edit instead, which finds summaries that are only prepared.
	polishing bool
}

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// rarely returns one of the choices once in n times, and otherwise the default.
func rarely[T any](d dice, n int, choices ...T) (choice T) {
	if d.oneIn(n) {
		choice = pick(d, choices...)
	}
	return choice
}

func (d dice) model() Model {
	return Model{
		Window:  pick(d, 32_000, 64_000, 64_000, 128_000, 128_000, 200_000, 400_000),
		Drift:   rarely(d, 2, -15, 15, 33),
		Silent:  d.oneIn(6),
		Virtual: d.oneIn(6),
		Caches:  !d.oneIn(3),
		Tariff:  pick(d, "", CheapReads, CheapReads, DearReads, Stepped),
		Warmed:  d.oneIn(2),
	}
}

func (d dice) neighbour() Neighbour {
	if !d.oneIn(3) {
		return Neighbour{}
	}
	return Neighbour{Answers: pick(d, fakepi.Veto, fakepi.Override, fakepi.Nothing), First: d.oneIn(3)}
}

func (d dice) config() Config {
	return Config{
		Timeout:    pick(d, 0, 300),
		Strategy:   pick(d, "", "", "ahead", "ladder", "ladder", "settle", "economy"),
		MinTokens:  pick(d, 0, 25_000, 50_000),
		Idle:       d.oneIn(4),
		Off:        d.oneIn(25),
		CompactAt:  rarely(d, 8, 22_000, 50_000),
		Summarizer: rarely(d, 5, -1, 8000, 16_000, 32_000, 200_000),
		Carry:      rarely(d, 6, -1, 1000, 12_000),
		NoRecall:   d.oneIn(8),
		Typo:       d.oneIn(20),
		Rival:      d.oneIn(40),
		PiOff:      d.oneIn(30),
		Reserve:    rarely(d, 8, 4000, 4000, 24_000, 24_000, -1),
		Keep:       rarely(d, 4, 2000, 8000),
	}
}

// size is a message's: mostly a share of the window, and now and then more than all of it.
func (d dice) size() int {
	percent := pick(d, 1, 5, 10, 10, 20, 20, 20, 30, 30)
	if d.gentle {
		percent = min(percent, 20)
	} else if d.oneIn(8) {
		percent = pick(d, 60, 100, 150)
	}
	return 1 + d.IntN(d.window*percent/100)
}

func (d dice) answer() Step {
	if d.oneIn(4) || (d.flaky && !d.oneIn(10)) {
		return Answer{Flaw: pick(d, Failed, Failed, Blank, Refusal, CutOff, TooLong, Overflow)}
	}
	return Answer{Tokens: rarely(d, 10, 800, 3000), Ready: d.oneIn(2), All: d.oneIn(2)}
}

var steps = []struct {
	weight int
	roll   func(dice) Step
}{
	{12, func(d dice) Step { return Prompt{Tokens: d.size()} }},
	{26, func(d dice) Step {
		calls := pick(d, 1, 1, 2, 3)
		return Reply{Tokens: pick(d, 100, 100, 3000), Calls: calls, Result: d.size()/calls + 1, Slow: d.oneIn(5)}
	}},
	{14, func(d dice) Step { return Reply{Tokens: pick(d, 100, 3000)} }},
	{3, func(d dice) Step { return Reply{Tokens: 20, Stop: pick(d, "error", stopRetry, protocol.StopLength)} }},
	{21, dice.answer},
	{2, func(d dice) Step { return Repeat{Back: d.IntN(3)} }},
	{6, func(d dice) Step { return Wait{Seconds: pick(d, 30, 70, 400, 400, 700), Asleep: d.oneIn(5)} }},
	{2, func(dice) Step { return Escape{} }},
	{1, func(d dice) Step { return Compact{Focused: d.oneIn(2)} }},
	{3, func(d dice) Step { return Tree{Back: d.IntN(pick(d, 4, 12, 40)), Summarize: d.oneIn(6)} }},
	{1, func(d dice) Step { return Bash{Tokens: d.size()} }},
	{4, func(d dice) Step {
		return Command{Args: pick(d, "now", "now", "now the tests", "off", "on", "pin a", "pin b", "unpin 1", "status", "preview", "history")}
	}},
	{1, dice.change},
	{2, func(d dice) Step { return Switch{Model: d.model()} }},
	{2, func(d dice) Step { return Configure{Config: d.config()} }},
	{2, func(d dice) Step { return Edit{Back: d.IntN(10), Omit: d.oneIn(3), Old: d.oneIn(3)} }},
	{2, func(d dice) Step {
		return Foreign{By: pick(d, Draft, LateDraft, Call, Means(fakepi.Override), Means(fakepi.Veto), Means(fakepi.Nothing))}
	}},
	{1, func(d dice) Step { return Swallowed{Tokens: d.size()} }},
	{1, func(dice) Step { return TogglePi{} }},
	{1, func(dice) Step { return Reopen{} }},
	{2, func(d dice) Step { return Trap{After: d.IntN(10), Crash: d.oneIn(3)} }},
}

func (d dice) rewrite() Step {
	return Rewrite{Leaves: rarely(d, 3, Cancelled, Emptied, Untouched), Tokens: rarely(d, 6, 800, 3000), After: rarely(d, 3, 1, 2, 6)}
}

func (d dice) change() Step {
	if d.oneIn(3) {
		return d.rewrite()
	}
	return Command{Args: pick(d, "undo", "undo", "undo", "undo", "redo", "redo the tests", "show")}
}

// burst is mostly one step. A change needs something to change, so it often brings that along.
func (d dice) burst() []Step {
	if !d.revising || !d.oneIn(4) {
		return []Step{d.step()}
	}
	work := Reply{Tokens: 100, Calls: 1, Result: d.size()}
	if d.polishing {
		after := pick[Step](d, work, work, Command{Args: "now"}, d.step())
		return pick(d, []Step{work, Answer{All: true}, d.rewrite(), after}, []Step{work, Reply{Tokens: 100}, Answer{All: true}, d.rewrite(), after})
	}
	switch d.IntN(8) {
	case 0:
		return []Step{work, Reply{Tokens: 100}, Compact{}}
	case 1:
		return []Step{Foreign{By: Draft}, work}
	case 2:
		return []Step{Command{Args: "now"}, Answer{All: true}, work}
	case 3:
		return []Step{Command{Args: "undo"}, d.change()}
	case 4:
		return []Step{d.change(), d.step(), pick[Step](d, Reopen{}, Trap{}, Tree{Back: d.IntN(8)})}
	case 5:
		return []Step{Command{Args: "redo"}, Answer{All: true}}
	default:
		return []Step{d.change()}
	}
}

func (d dice) step() Step {
	total := 0
	for _, kind := range steps {
		total += kind.weight
	}
	roll, i := d.IntN(total), 0
	for ; roll >= steps[i].weight; i++ {
		roll -= steps[i].weight
	}
	return steps[i].roll(d)
}
