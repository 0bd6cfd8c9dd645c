package sim

import (
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/test/fakepi"
)

const summarizerPrompt = 700

// summary is what a text of the summarizer's really stands for.
type summary struct {
	// number counts our requests from 0.
	number int
	// previous is the summary that it builds on. Without one, base is the compaction that it does.
	previous *summary
	base     *layer
	// edits is the prepared summary that the user has made this one from.
	edits *summary
	// redoes is the compaction whose summary it is to replace.
	redoes *layer
	given  []piece
	flaw   Flaw
	// resent is the request that it was written from, if it came from the cache, and held all the messages in that.
	resent *fakepi.Request
	held   []piece
}

// piece is a message as the summarizer saw it: under an edit, and from step from to step to of some.
type piece struct {
	message, edit *entry
	from, to, of  int
}

// request is a summary in the making.
type request struct {
	*summary
	id       int
	input    int
	fits     bool
	verdict  bool
	deadline int64
}

// summarize reads the branch as the loader does, when the request starts.
func (w *world) summarize(action protocol.Summarize) {
	r := &request{
		summary:  &summary{number: w.requests},
		id:       action.ID,
		verdict:  strings.Contains(action.Instructions, "<shouldCompact>"),
		deadline: w.Now + int64(action.TimeoutMs),
	}
	w.requests++
	if action.FromCache != "" {
		w.check.requireWanted()
		w.summarizeFromCache(r, action)
		return
	}
	text := w.SummaryText(action.Previous, action.Base)
	if r.base = w.standing().top.named(text); r.base != nil || text == "" {
		r.input = r.base.size()
	} else {
		r.previous, r.input = w.check.buildingOn(text), fakepi.Tokens(text)
	}
	if r.redoes = w.check.redoneBy(r.summary); r.redoes == nil {
		w.check.requireWanted()
	}
	model := w.model
	if action.Model != nil {
		model.Window = w.link.config.Summarizer
	}
	size := summarizerPrompt + model.count(r.input)
	slice := protocol.Slice{To: 1, Of: 1}
	if action.Slice != nil {
		slice = *action.Slice
	}
	for _, e := range w.Branch[w.Find(action.First).Depth : w.Find(action.Last).Depth+1] {
		if e.Size() > 0 {
			r.given = append(r.given, piece{message: e, edit: e.Edit, from: slice.From, to: slice.To, of: slice.Of})
		}
		if e.Size() > 0 && !e.Told {
			r.input += input(e) * (slice.To - slice.From) / slice.Of
			size += model.count(input(e)) * (slice.To - slice.From) / slice.Of
		}
	}
	r.fits = size <= model.Window
	w.link.request = r
}

// summarizeFromCache gives the summarizer what the kept request held, whatever the branch says now.
func (w *world) summarizeFromCache(r *request, action protocol.Summarize) {
	kept := w.Link.Kept
	w.check.require(kept != nil && kept.Leaf == action.FromCache, contract, "Summarize names a request that is not kept")
	local := w.link.config.Idle && w.model.Tariff == "" // It has a cache, whether it reports that or not.
	w.check.require((w.model.Caches || local) && kept.Model == w.Setup.Model, contract, "the request is not in this model's cache")
	leaf, edits := w.Get(kept.Leaf), map[*entry]*entry{}
	r.resent, r.base, r.fits = kept, w.of(leaf).standing.top, kept.Tokens+summarizerPrompt <= w.model.Window
	for e := leaf; e != nil && e.Depth >= r.base.start(); e = e.Parent {
		then := entry{Entry: e.Entry, Edit: edits[e]}
		if e.Kind == protocol.EntryEdit && edits[e.Target] == nil {
			edits[e.Target] = e
		} else if then.Size() > 0 {
			r.held = append(r.held, piece{message: e, edit: then.Edit, to: 1, of: 1})
		}
	}
	r.input = r.base.size()
	for _, p := range r.standFor(w.Find(action.Last)) {
		r.input += p.message.Size()
	}
	w.link.request = r
}

// standFor has a summary from the cache stand for what its request held, up to a message.
func (s *summary) standFor(last *entry) []piece {
	s.given = slices.DeleteFunc(slices.Clone(s.held), func(p piece) bool { return p.message.Depth > last.Depth })
	slices.Reverse(s.given)
	return s.given
}

// prepared lets a summary from the cache stand for more than it was ordered for, as far as its writer has read.
func (w *world) prepared(checkpoint *stored.Checkpoint) {
	if s := w.summaries[checkpoint.Summary]; s != nil && s.resent != nil {
		if ordered := len(s.given); len(s.standFor(w.Get(checkpoint.Through))) > ordered {
			w.reach("a summary catches up as it lands")
		}
	}
}

func (step Answer) play(w *world) {
	if w.link == nil {
		return
	}
	if w.endCancelled(); w.link.Preloading != 0 {
		w.Preloaded(step.Flaw == "")
	}
	for w.link.request != nil {
		l, r := w.link, w.link.request
		l.request = nil
		if !r.fits {
			step.Flaw = Overflow
		}
		outcome := w.outcome(r, step)
		w.check.answered(r)
		w.report(outcome)
		w.check.redoAnswered(r, l)
		if !step.All || step.Flaw != "" {
			return
		}
	}
}

func (step Wait) play(w *world) {
	w.Pass(int64(step.Seconds)*1000, step.Asleep)
	if w.link != nil && w.link.request != nil && w.Now >= w.link.request.deadline {
		Answer{Flaw: TimedOut}.play(w)
	}
}

func (w *world) endCancelled() {
	for l := w.link; len(l.cancelled) > 0 && l == w.link; {
		r, ending := l.cancelled[0], Answer{}
		l.cancelled = l.cancelled[1:]
		if w.cancelled == "" {
			ending.Flaw = CutOff
		}
		w.report(w.outcome(r, ending))
	}
}

func (w *world) outcome(r *request, step Answer) protocol.Summarized {
	r.flaw = step.Flaw
	outcome := protocol.Summarized{ID: r.id, Stop: protocol.StopDone, Usage: usageOf(r.number)}
	if r.resent != nil {
		outcome.Usage.CacheRead = float64(r.resent.Tokens)
	}
	name, tokens := "summary "+strconv.Itoa(r.number), min(step.Tokens, r.input)
	if step.Flaw == TooLong {
		tokens = r.input*11/10 + 4000
	}
	text := fakepi.Summary(name, tokens)
	switch step.Flaw {
	case Failed, Overflow:
		return protocol.Summarized{ID: r.id, Error: "400 " + string(step.Flaw), Overflow: step.Flaw == Overflow}
	case Blank:
		text = " \n"
	case Refusal:
		text = "I cannot write " + name
	case CutOff, TimedOut:
		outcome.Stop, outcome.TimedOut = protocol.StopAborted, step.Flaw == TimedOut
	default:
	}
	w.summaries[text], outcome.Text = r.summary, text
	if r.verdict {
		outcome.Text = "<shouldCompact>" + strconv.FormatBool(step.Ready) + "</shouldCompact>\n" + text
	}
	return outcome
}
