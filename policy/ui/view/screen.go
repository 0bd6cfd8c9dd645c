package view

import (
	"errors"
	"fmt"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/outbox"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/work/summary"
)

// Screen owns what the user has been shown, so that nothing is said twice.
type Screen struct {
	out    *outbox.Box
	footer string
	// receipt says what the last compaction has kept, while that is part of the footer.
	receipt  string
	kept     protocol.KeepTranscript
	question protocol.AskConsent
	said     map[any]bool
	// drafted is the change that Pi was last asked to store, until the user has heard of it.
	drafted stored.Origin
	redrawn bool
	// pinsNews says that the user has yet to hear of pins that came along.
	pinsNews bool
}

// topic names a warning whose text may vary, and that is given once all the same.
type topic int

const (
	summaryFailure topic = iota
	rivalInstalled
	unreadableEntry
	vetoed
	crampedWindow
	imagesDropped
)

// NewScreen returns a screen that has shown nothing.
func NewScreen(out *outbox.Box) *Screen { return &Screen{out: out, said: map[any]bool{}} }

// Problems warns of mistakes in the configuration, each once.
func (v *Screen) Problems(problems []string) {
	for _, problem := range problems {
		v.warnOnce(problem, problem)
	}
}

// Summarized warns of the first in a row of failed summaries.
func (v *Screen) Summarized(result summary.Result) {
	if result.Redone {
		v.out.Add(info("The summary has been written again, and is used from the next request. To read it: /auto-compact show"))
	}
	// The user who asked for a summary is owed an answer.
	if result.Finished || result.Asked {
		delete(v.said, summaryFailure)
	}
	// Smaller chunks usually cure an overflow, so that is news only when they have not.
	if result.Failure != nil && (!result.TooLarge || result.Asked || result.LastTry) {
		v.warnOnce(summaryFailure, fmt.Sprintf("could not prepare a summary (%v). Nothing is lost, and Pi's own compaction still works. "+
			"If it keeps failing, choose another summarizer in /auto-compact settings.", result.Failure))
	}
}

// AskingPi says why the user is about to wait for Pi's summary.
func (v *Screen) AskingPi(agent run.Status) {
	v.out.Add(info("Context usage reached " + display.Percent(agent.Size, agent.Window, 1) + "; compacting automatically."))
}

// CompactionFailed reports the failure of a compaction that we asked Pi for.
func (v *Screen) CompactionFailed(cause string) {
	v.out.Add(protocol.Notify{Level: protocol.Error, Text: display.Plain("Auto-compaction failed: " + cause + "\nTo try again: /compact")})
}

// Update shows what nobody asked for: the footer, and the notices that a step has given cause for.
func (v *Screen) Update(s *Scene, receipt bool) {
	if s.Setup.Rival != "" {
		v.warnOnce(rivalInstalled, string(s.Setup.Rival)+" is also installed, so compacting is left to it. Remove it with pi remove: pi-compact-ahead does all that it does.")
	}
	if err := s.Branch.Unreadable; err != nil {
		remedy := "If you had pins, check /auto-compact pins."
		if errors.Is(err, stored.ErrNewer) {
			remedy = "To use it, update pi-compact-ahead."
		}
		v.warnOnce(unreadableEntry, "some of its data in this conversation "+err.Error()+", and is ignored. No message is affected. "+remedy)
	}
	v.askConsent(s)
	v.warnOfSurroundings(s)
	v.warnOfUnusedSettings(s)
	v.tellOnArrival(s)
	if receipt {
		v.compacted(s)
	}
	if kept := s.keptTranscript(); kept != v.kept {
		v.kept = kept
		v.out.Add(kept)
	}
	v.updateFooter(s)
}

// compacted tells of a compaction in one notice, since a second would take its place on the screen.
func (v *Screen) compacted(s *Scene) {
	var lines []string
	switch host := s.Setup.Host; {
	case s.Record.Budget == 0 || !host.UI: // A receipt is not worth a line on stderr.
	case host.Mode == protocol.RPC: // Editors paste notices into the model's reply.
		v.receipt = s.receipt()
	default:
		lines = append(lines, s.receipt())
	}
	if lines = append(lines, s.firstByPrice()...); lines != nil {
		v.out.Add(info(strings.Join(lines, "\n")))
	}
}

func (v *Screen) warnOnce(key any, text string) {
	if !v.said[key] {
		v.said[key] = true
		v.out.Add(warning("Auto-compact: " + text))
	}
}
