package plan

import (
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/preload"
)

// PreloadWait is why the server is not sent the next prompt's context in this step.
type PreloadWait int

// The reasons, in the order in which they are checked.
const (
	PreloadDue     PreloadWait = iota // it is sent in this step
	NoPreloads                        // it would cost money, or nobody is there to gain by it
	ServerInUse                       // a prompt, a summary or a compaction comes first
	NoNewContext                      // the next prompt only adds to what the server has read
	AlreadyOffered                    // it is being read, has been, or could not be
)

// PreloadPlan is what becomes of the server's reading. The actions are applied in the order of their fields.
type PreloadPlan struct {
	// Forget aborts the request, if it is open. What the server has read then counts for nothing.
	Forget bool
	Send   *preload.Order
	Wait   PreloadWait
	// Reading says that a request is open, once the plan is applied.
	Reading bool
}

func planPreload(s *Situation, r *rules, work SummaryPlan, commit CommitPlan) PreloadPlan {
	wanted, wait := nextContext(s, r, work, commit)
	switch last := s.Preload; {
	case wait == PreloadDue && wanted == last.Context:
		return PreloadPlan{Wait: AlreadyOffered, Reading: last.Phase == preload.Reading}
	// Any other event may be the first sign of a prompt.
	case wait == PreloadDue && !at[protocol.Settled](s) && !at[protocol.Summarized](s) && !at[protocol.BranchChanged](s):
		return PreloadPlan{Forget: true, Wait: ServerInUse}
	case wait == PreloadDue:
		order := preload.Order{Context: wanted}
		if wanted.Base == "" {
			order.Record = recordConditions(s, r).Foresee(s.Branch, commit.Checkpoint)
		}
		return PreloadPlan{Forget: true, Send: &order, Reading: true}
	default:
		// What has been read still counts while a prompt is on its way to the compaction.
		awaited := last.Phase == preload.Read && wait == ServerInUse && !s.Run.Running && work.Job == nil
		return PreloadPlan{Forget: !awaited, Wait: wait}
	}
}

// nextContext is what the next prompt's request will begin with, if the server has not had that, and is free to read it.
func nextContext(s *Situation, r *rules, work SummaryPlan, commit CommitPlan) (preload.Context, PreloadWait) {
	b, next := s.Branch, preload.Context{Model: s.Setup.Model}
	switch {
	case !s.Setup.FreeCache() || s.Setup.Wire.API != protocol.Completions || !s.Setup.Host.UI || r.off != On:
		return next, NoPreloads
	case !s.Run.Resting || work.Job != nil || s.Pi.Phase != compaction.Free || commit.Method != NoCommit:
		return next, ServerInUse
	case (commit.Wait == UntilPrompt || commit.Wait == PiFirst) && commit.Checkpoint != nil && b.Committable():
		next.Summary, next.FirstKept, next.Pins = commit.Checkpoint.Summary, b.Outline.FirstKept(b.Cut()), strings.Join(b.Pins, "\x00")
	// Pi has compacted since the last reply, and the user has changed nothing about that.
	case b.Outline.Base != "" && !b.Answered && b.Outline.Source.Entry == b.Outline.Base && b.LastStop == protocol.StopDone:
		next.Base, next.FirstKept = b.Outline.Base, b.FirstKept
	default:
		return next, NoNewContext
	}
	return next, PreloadDue
}
