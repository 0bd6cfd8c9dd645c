package recording

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Synthetic makes up a coding conversation of that many prompts, the same one
// every time. Each prompt adds about 20,000 characters: a few reads, edits and
// test runs, then an answer.
func Synthetic(prompts int) Conversation {
	w := writer{rand.New(rand.NewPCG(1, 2))}
	conversation := Conversation{Name: "synthetic"}
	for range prompts {
		run := Run{Prompt: Content{Text: w.prose(40, 240)}}
		for range w.between(1, 10) {
			run.Replies = append(run.Replies, Reply{Text: w.prose(0, 160), Calls: []Call{w.call()}})
		}
		run.Replies = append(run.Replies, Reply{Text: w.prose(200, 900)})
		conversation.Runs = append(conversation.Runs, run)
	}
	addTimes(conversation.Runs)
	return conversation
}

// addTimes makes a turn take 3 to 20 seconds. The user takes up to three minutes
// over most prompts, and 5 to 45 over one in ten.
func addTimes(runs []Run) {
	w := writer{rand.New(rand.NewPCG(3, 4))}
	now := time.Unix(0, 0)
	after := func(least, most int) time.Time {
		now = now.Add(time.Duration(w.between(least, most)) * time.Second)
		return now
	}
	for i := range runs {
		run := &runs[i]
		if run.Sent = after(15, 180); w.between(1, 10) == 1 {
			run.Sent = after(5*60, 42*60)
		}
		for j := range len(run.Replies) - 1 {
			run.Replies[j].Returned = after(3, 20)
		}
	}
}

type writer struct{ random *rand.Rand }

func (w writer) between(low, high int) int { return low + w.random.IntN(high-low+1) }

func (w writer) call() Call {
	path := fmt.Sprintf("src/part%d/file%d.go", w.between(1, 8), w.between(1, 8))
	switch w.between(1, 3) {
	case 1:
		return Call{Name: "read", Arguments: fmt.Sprintf(`{"path":%q}`, path), Result: Content{Text: w.prose(1000, 12_000)}}
	case 2:
		arguments := fmt.Sprintf(`{"path":%q,"oldText":%q,"newText":%q}`, path, w.prose(100, 600), w.prose(100, 1200))
		return Call{Name: "edit", Arguments: arguments, Result: Content{Text: "Edited " + path}}
	}
	return Call{Name: "bash", Arguments: `{"command":"go test ./..."}`, Result: Content{Text: w.prose(100, 4000)}}
}

var words = strings.Fields("add cache call check error field file fix handler index line list move name parser " +
	"path queue read remove request result return server split state table test the type update value when with")

// prose is random words, between two lengths in characters.
func (w writer) prose(shortest, longest int) string {
	var text strings.Builder
	for length := w.between(shortest, longest); text.Len() < length; {
		text.WriteString(words[w.random.IntN(len(words))] + " ")
	}
	return strings.TrimSpace(text.String())
}
