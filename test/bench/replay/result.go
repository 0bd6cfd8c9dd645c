package replay

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/bench/questions"
	"pi-compact-ahead/test/provider"
)

// Result is how one strategy did.
type Result struct {
	Strategy Strategy
	// Sizes has the tokens of each of the agent's requests that the provider accepted.
	Sizes []int
	// Waits has, for each time Pi stood still for a summary, the index in Sizes of the request it held up.
	Waits []int

	Refused     int // prompts that Pi turned away
	Overflowed  int // runs that ended over the window, with their last replies not played
	Compactions int
	Summaries   int // requests for one, used or not
	Cost        Cost
	// Shown is the cost by Pi's own count, which leaves out interrupted requests.
	Shown float64
	// Spent has, for each request in Sizes, the dollars spent before the agent made another.
	Spent []float64
	// Messages and Files are the user's messages and the edited files that the last request still has.
	Messages, Files Share
	// Names are those that calls took from the compacted messages, and that the request had all the same.
	Names Share
	// Questions is empty unless the setup asks them.
	Questions []questions.Marked
	// Warnings are what extensions complained of.
	Warnings []string

	estimates map[Strategy]float64
	// bill is for [Hindsight].
	bill []branch.Request
}

// Share is a part of a count.
type Share struct{ Kept, Of int }

// Peak is the largest context.
func (r Result) Peak() int { return slices.Max(append([]int{0}, r.Sizes...)) }

// Mean is the mean context.
func (r Result) Mean() int {
	sum := 0
	for _, size := range r.Sizes {
		sum += size
	}
	return sum / max(1, len(r.Sizes))
}

func (r *Result) measure(log provider.Log, stage *stage, prices price.List) {
	log = log.Where(accepted)
	for _, request := range log {
		if request.Kind == provider.Agent {
			r.Sizes = append(r.Sizes, request.Tokens)
		} else if request.Waited {
			r.Waits = append(r.Waits, len(r.Sizes))
		}
	}
	r.Waits = slices.Compact(r.Waits)
	r.Compactions, r.Summaries = len(log.Compactions()), len(log.Summaries())
	r.Cost, r.Spent = costOf(log, prices)
	r.Names = keptNames(log.Agent())
	r.Messages, r.Files = keptMessages(log.Agent().Last(), stage.runs), keptFiles(log.Agent())
}

// keptMessages counts the prompts that are in the request whole.
func keptMessages(last provider.Request, runs []stagedRun) Share {
	text := last.Text()
	share := Share{Of: len(runs)}
	for _, run := range runs {
		if strings.Contains(text, ownWords(run.prompt)) {
			share.Kept++
		}
	}
	return share
}

// ownWords is a prompt without the body of a skill that Pi expanded into it.
func ownWords(prompt string) string {
	if _, words, found := strings.Cut(prompt, "\n</skill>"); found && strings.HasPrefix(prompt, "<skill ") {
		prompt = words
	}
	return strings.TrimSpace(prompt)
}

// keptFiles counts the files edited before the last request that it still shows
// as such: by the call itself, or by name in the text that replaced the call.
func keptFiles(requests provider.Log) Share {
	last := requests.Last()
	named := map[string]bool{}
	for _, m := range last.Messages {
		addEdited(named, m.Calls)
	}
	edited := map[string]bool{}
	for _, r := range requests[:max(0, len(requests)-1)] {
		addEdited(edited, r.Reply.Calls)
	}
	share := Share{Of: len(edited)}
	for path := range edited {
		if named[path] || listed(last.Compaction(), path) {
			share.Kept++
		}
	}
	return share
}

func addEdited(paths map[string]bool, calls []provider.Call) {
	for _, call := range calls {
		if path := gjson.Get(call.Arguments, "path").Str; path != "" && (call.Name == "edit" || call.Name == "write") {
			paths[path] = true
		}
	}
}

// listed reports whether path is a line of text, with or without a bullet.
func listed(text, path string) bool {
	for line := range strings.Lines(text) {
		if strings.TrimPrefix(strings.TrimSpace(line), "- ") == path {
			return true
		}
	}
	return false
}
