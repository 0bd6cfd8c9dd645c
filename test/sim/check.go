package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// The checkers, each with the number of its promise.
const (
	undisturbed   = "1 undisturbed"
	nothingLost   = "2 nothing lost"
	pairsWhole    = "2 pairs whole"
	oneAtATime    = "3 one at a time"
	oneSlot       = "3 one slot"
	nothingBad    = "4 nothing bad"
	notStale      = "4 nothing stale"
	staleWork     = "4 stale work cancelled"
	boundedTry    = "4 bounded tries"
	boundedWait   = "4 bounded waits"
	sameRecord    = "5 same record"
	safeDraft     = "6 safe draft"
	recovery      = "6 recovery"
	saidOnce      = "7 said once"
	standsAside   = "7 stands aside"
	throughHooks  = "8 through the hooks"
	vetoHolds     = "8 a veto holds"
	paidOnce      = "8 paid for once"
	noWait        = "8 no wait"
	wholeWindow   = "8 whole window"
	noOverflow    = "8 no false overflow"
	finishes      = "9 finishes"
	nothingHidden = "10 nothing hidden"
	countedOnce   = "usage counted once"
	contract      = "host contract"
	progress      = "progress"
)

// checker watches the boundary between the machine and the world. It knows what
// really happened, and nothing of the machine's state.
type checker struct {
	*world
	life
	cycle

	// requested says that the user has typed /auto-compact now, which overrules the switches.
	requested bool
	// focused says that they have given it a focus, which asks for another summary than the prepared one.
	focused bool
	// editor is the one that has closed last.
	editor *editor
	// left holds the summaries that leftWitness has seen the user leave with /tree.
	left        []*summary
	leftWitness *link
	// unsteady says that the settings, the model or the context have changed otherwise than by growth.
	unsteady bool
	// surveyedAt is the context's size when the newest summary began.
	surveyedAt int
	// retry is Pi's retry after an overflow, until it is sent.
	retry     *retry
	announced map[string]bool

	lowerings lowerings
	lesson    lesson
	// These say that another extension has at some time taken the place of our summary.
	everDropped, everOverridden bool
	// everLost says that closing the conversation has at some time cut a summary off.
	everLost bool

	compactions, ownCompactions int
}

// life is what one machine can be expected to remember.
type life struct {
	rival bool
	// repeating says that the event is one that the machine has had before.
	repeating bool
	// born is the compaction by Pi in the midst of which the machine started, and midRun says that a run was on.
	born   *fakepi.Compaction
	midRun bool
	// bornInRun stays true until that run is over.
	bornInRun bool
	// prompts is the size of those that the machine has heard of since the last run, and has not seen on the branch.
	prompts   int
	everMoved bool
	// answeredHere says that the model has replied since the start, and since the last move in the tree.
	answeredHere bool
	// exitWaits says that Pi's exit is held up.
	exitWaits bool
	// redoAsked says that the user has typed redo, and redoFailed that the last request to end was for that.
	redoAsked, redoFailed bool

	warnings []string
	// noticeOwed must be among them once Pi has moved on.
	noticeOwed string
	// failureTold says that the user knows that summaries are failing, and failureOwed that they must now be told.
	failureTold, failureOwed bool
}

// cycle counts the failed summaries since the last compaction.
type cycle struct {
	failures int
	// firstFailedAt is the length of the branch then.
	firstFailedAt int
	ladder        bool
	// piFailed says that Pi's summarizer was really asked, and failed.
	piFailed bool
	// refused says that the provider has turned the agent away since the last summary failed.
	refused bool
	// No try may come until the clock or the number of replies has reached these.
	restUntil, replies int64
	restReplies        int64
}

// retry holds what plain Pi would have sent after an overflow.
type retry struct{ cut *entry }

func (c *checker) fail(name, format string, args ...any) {
	panic(&Violation{Checker: name, Detail: fmt.Sprintf(format, args...)})
}

func (c *checker) require(ok bool, name, detail string) {
	if !ok {
		c.fail(name, "%s", detail)
	}
}

func (c *checker) started() {
	c.leaveUndoToPi()
	c.life, c.cycle = life{born: c.Compaction, midRun: c.Running, bornInRun: c.Running}, cycle{}
	c.lowerings = lowerings{}
}

func (c *checker) restarting() {
	c.retry = nil
	if l := c.link; l != nil && l.Held {
		c.reach("restart while Pi is held")
	} else if l != nil && l.request != nil {
		c.reach("restart during a summary")
	}
}

func (c *checker) configuring() {
	if c.link.model != c.model || c.link.config.Summarizer != c.config.Summarizer {
		c.forgive()
	}
	c.link.config, c.link.model, c.rival = c.config, c.model, c.rival || c.config.Rival
}

// moved starts the count again, since the new branch may be in another cycle.
func (c *checker) moved() {
	c.leaveUndoToPi()
	c.forgive()
	c.retry, c.lowerings, c.everMoved, c.answeredHere = nil, lowerings{}, true, false
}

// startsAfresh comes when a change, or its end, has given the model another context. A veto still stands.
func (c *checker) startsAfresh() {
	c.cycle, c.retry, c.lowerings, c.redoAsked = cycle{}, nil, lowerings{vetoed: c.lowerings.vetoed}, false
}

func (c *checker) forgive() {
	c.cycle = cycle{piFailed: c.piFailed, refused: c.refused, ladder: c.ladder} // A pass may yet be brought up to date.
}

func (c *checker) compacting() {
	c.leaveUndoToPi()
	c.cycle, c.retry, c.lowerings = cycle{}, nil, lowerings{}
	c.compactions++
	if c.Compaction != nil && c.Compaction.Asked {
		c.reach("Pi compacts at our call")
		c.compactedOurselves()
	}
}

func (c *checker) compactedOurselves() {
	c.ownCompactions++
	if config := c.config; !c.calm {
		c.reach(fmt.Sprintf("we compact: %s, drafts %t, idle %t", cmp.Or(config.Strategy, "auto"), c.Drafts(), config.Idle))
	}
}

// event comes before the machine's step.
func (c *checker) event(event protocol.Event) {
	switch event := event.(type) {
	case protocol.Configured:
		c.configuring()
	case protocol.TimerFired:
		c.timerFires()
	case protocol.Prompted:
		c.prompts += event.Tokens
	case protocol.TurnStarted:
		c.midRun = false
	case protocol.Settled:
		c.midRun, c.bornInRun, c.prompts = false, false, 0
	case protocol.Commanded:
		if strings.HasPrefix(event.Args, "now") {
			c.requested, c.focused = true, c.focused || event.Args != "now"
			c.forgive()
		}
		if isRedo(event.Args) {
			c.redoAsked = true
			c.forgive()
		}
	case protocol.WaitAborted:
		c.reach("Escape while Pi is held")
	case protocol.Closing:
		c.everLost = c.everLost || c.link.request != nil
	}
	if c.repeating {
		c.reach("a repeated outcome")
	}
}

// action comes before the host carries it out.
func (c *checker) action(cause protocol.Event, action protocol.Action) {
	if c.repeating {
		c.fail(contract, "a repeated outcome led to %s", describe(action))
	}
	c.spending(cause, action)
	switch action := action.(type) {
	case protocol.Summarize:
		c.summarizing(action)
	case protocol.Cancel:
		if action.ID == c.link.Preloading {
			c.reach("a preload is cancelled")
			break
		}
		c.require(c.link.request != nil && c.link.request.id == action.ID, contract, "Cancel names no request in flight")
		c.reach("a request is cancelled")
	case protocol.Preload:
		c.preloading(action)
	case protocol.Commit:
		turn, ok := cause.(protocol.TurnEnded)
		c.require(ok && c.Drafts(), contract, "Commit answers no turn's end")
		c.require(turn.Stop == protocol.StopDone || turn.Stop == protocol.StopToolUse, safeDraft, "a draft follows a reply that failed")
		c.require(!turn.Contested, oneAtATime, "a draft follows another extension's")
		c.require(action.Omit == "", onlyAppends, "a draft takes a message out of the conversation")
		// A draft that stores the user's change removes nothing, which storedChange sees to.
		if c.standing().pending == nil {
			c.require(c.allowed(), standsAside, "a draft while we are off")
			c.requireDraftAllowed()
			c.reach("a draft after " + turn.Stop)
		}
	case protocol.LowerWindow:
		c.lowering(cause, action.To)
	case protocol.Compact:
		settled, ok := cause.(protocol.Settled)
		c.require(ok && settled.Idle, undisturbed, "Pi is asked to compact while it is busy")
		c.require(!settled.Aborted, undisturbed, "Pi is asked to compact after the user has aborted")
		c.require(c.link.request == nil && c.Ask == nil, oneAtATime, "Pi is asked to compact beside other work of ours")
		c.require(c.allowed(), standsAside, "Pi is asked to compact while we are off")
	case protocol.Release:
		c.require(action.Compaction == nil || !c.byUser(), standsAside, "/compact is handed our summary")
		c.require(action.Compaction == nil || c.allowed(), standsAside, "Pi is handed a summary while we are off")
	case protocol.Wait:
		_, exiting := cause.(protocol.Exiting)
		if c.exitWaits = exiting && action.On; c.exitWaits {
			c.require(c.everLost && c.link.request != nil, boundedWait, "an exit waits, although no summary has been lost, or none is under way")
			c.reach("an exit waits for a summary")
		}
	case protocol.Notify:
		c.notified(cause, action)
	case protocol.Announce:
		c.require(!c.announced[action.EntryID], saidOnce, "a commit is announced again")
		if c.announced == nil {
			c.announced = map[string]bool{}
		}
		c.announced[action.EntryID] = true
	}
}

// handled comes after an event's actions, and after the answers that they got at once.
func (c *checker) handled(event protocol.Event) {
	if c.link.Owed == 0 && c.link.Synced == c.Leaf() {
		c.atRest()
	}
	switch event.(type) {
	case protocol.TurnStarted, protocol.Settled:
		c.piMovedOn()
		c.requireDropTold()
	case protocol.WaitAborted:
		c.require(!c.link.Held, boundedWait, "Pi is still held after Escape")
	case protocol.Closing:
		c.require(c.link.request == nil && c.link.Preloading == 0 && !c.link.Held, staleWork, "work goes on after the conversation has closed")
	case protocol.Summarized:
		c.require(!c.failureOwed, saidOnce, "a summary failed, and nobody was told")
	}
}

// atRest comes when the machine has seen the whole branch, and has nothing more to say.
func (c *checker) atRest() {
	l := c.link
	if l.Held {
		c.require(l.request != nil, boundedWait, "Pi is held, and no request is in flight")
		c.require(!c.byUser(), standsAside, "/compact is kept waiting")
		c.reach("Pi waits for our summary")
	}
	if l.request != nil {
		if why := c.staleness(l.request.summary); why != "" {
			c.fail(staleWork, "a request goes on although %s", why)
		}
		c.require(c.allowed() || (l.request.redoes != nil && !c.rival), standsAside, "a request goes on while we are off")
	}
}

// bornInCompaction marks a limit of the promises: a machine that starts after a trap cannot know what Pi is in the midst of.
func (c *checker) bornInCompaction() bool { return c.Compaction != nil && c.Compaction == c.born }

func (c *checker) byUser() bool {
	return c.Compaction != nil && c.Compaction.Reason == protocol.ReasonManual && !c.Compaction.Asked
}

// allowed says whether the user wants us to compact.
func (c *checker) allowed() bool {
	if c.rival || c.requested {
		return !c.rival
	}
	for _, e := range slices.Backward(c.Branch) {
		if enabled := c.of(e).enabled; enabled != nil {
			if !*enabled {
				return false
			}
			break
		}
	}
	return !c.link.config.Off && !c.link.config.PiOff
}
