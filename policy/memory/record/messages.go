package record

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	// leastHeld is how many bytes of messages gather, whatever the budget, before the least valuable are forgotten.
	leastHeld = 512 << 10
	// leadUp is how many of the newest messages keep the whole reply that they follow, since it may be the plan of the next task.
	leadUp = 8
)

// messages collects what the user said, and all that belongs to the task in hand.
type messages struct {
	budget excerpt.Cost
	// task is the entry that started the task in hand.
	task string

	// all are oldest first. They have grown by about held bytes since any were last forgotten.
	all  []*message
	held int
	// equal finds the newest message of a kind with the same text.
	equal map[sameness]*message
	// typed counts the user's messages, answers their answers to tools, and places all that is added.
	typed, answers, places int

	// said is the last thing that the assistant said, unless a message of the user's has followed.
	said *message
	// runStart is the place of the first message of the newest run, and pauseStart that of the first since the assistant stopped.
	runStart, pauseStart int
	phase                phase
	// begun says that the task in hand has, and goesOn that the user has added to it in what is still in the context.
	begun, goesOn bool
}

// phase is how far the newest run has come.
type phase int

const (
	paused phase = iota
	prompted
	callingTools
)

type sameness struct {
	kind kind
	text text
}

// assistantSaid takes a reply's text. The reply ends the run unless it calls tools.
func (ms *messages) assistantSaid(part transcript.Part, t text) {
	if part.Live {
		ms.said = nil
	} else if strings.TrimSpace(t.head) != "" {
		ms.said = &message{text: t, kind: fromAssistant, entry: part.Entry}
	}
	if part.Key != transcript.CallsTools {
		ms.phase, ms.pauseStart = paused, ms.places
	}
}

// add takes the next message, which began with part.
func (ms *messages) add(m *message, part transcript.Part) {
	startsRun := m.kind == typed && !part.Queued || m.kind == fromExtension && m.entry == ms.task
	if startsRun && !ms.begun {
		ms.startRun()
	}
	m.place, m.times, m.midRun = ms.places, 1, ms.phase == callingTools
	if m.isUsers() || startsRun {
		m.follows, ms.said, ms.phase = ms.said, nil, max(ms.phase, prompted)
		m.isReply = m.kind == typed && m.follows != nil && needsQuestion(m.text, m.follows.text)
	}
	if part.Live {
		ms.addLive(m)
		return
	}
	ms.keep(m)
	if ms.begun {
		m.role = inTask
	} else if m.entry == ms.task {
		ms.beginTask()
	}
	if ms.held > max(leastHeld, 8*ms.budget.Tokens()*excerpt.MaxBytesPerToken) {
		ms.forgetTheLeastValuable()
	}
}

// addLive carries only what a compaction has parted from a task that is still in the context.
func (ms *messages) addLive(m *message) {
	ms.goesOn = ms.goesOn || ms.begun && m.kind == typed
	if m.entry != ms.task {
		return
	}
	if ms.beginTask(); m.follows != nil {
		m.follows.role = inTask
		ms.all = append(ms.all, m.follows)
	}
}

// startRun forgets what extensions sent with the run before.
func (ms *messages) startRun() {
	from := ms.from(ms.runStart)
	if ms.phase != paused {
		ms.pauseStart = ms.places
	}
	ms.runStart, ms.phase = ms.pauseStart, prompted
	ms.remove(from, func(m *message) bool { return m.kind == fromExtension && m.place < ms.runStart })
}

// beginTask makes the newest run the task in hand. The task's entry may be a follow-up that was queued behind its prompt.
func (ms *messages) beginTask() {
	ms.begun = true
	run := ms.all[ms.from(ms.runStart):]
	for _, m := range run {
		m.role = inTask
	}
	if i := slices.IndexFunc(run, func(m *message) bool { return m.kind == typed && m.times > 0 || m.entry == ms.task }); i >= 0 {
		run[i].role = startsTask
	}
}

// from is the index of the first message at or after a place.
func (ms *messages) from(place int) int {
	i, _ := slices.BinarySearchFunc(ms.all, place, func(m *message, place int) int { return m.place - place })
	return i
}

func (ms *messages) keep(m *message) {
	ms.places++
	switch m.kind {
	case typed:
		ms.typed++
		m.number = ms.typed
	case answer:
		ms.answers++
	default:
	}
	// Equal messages stand once, where the newest did, so that an extension's nudges push nothing out.
	if key := (sameness{m.kind, m.text}); m.kind != answer && m.attachments == nil {
		if earlier := ms.equal[key]; earlier != nil && earlier.role != startsTask {
			m.times, earlier.times = earlier.times+1, 0
		}
		ms.equal[key] = m
	}
	ms.all, ms.held = append(ms.all, m), ms.held+m.held()
}

func (ms *messages) remove(from int, unwanted func(*message) bool) {
	rest := slices.DeleteFunc(ms.all[from:], func(m *message) bool {
		if !unwanted(m) {
			return false
		}
		if key := (sameness{m.kind, m.text}); ms.equal[key] == m {
			delete(ms.equal, key)
		}
		return true
	})
	ms.all = ms.all[:from+len(rest)]
}

// forgetTheLeastValuable keeps what a record of twice the budget would show, and the newest messages.
func (ms *messages) forgetTheLeastValuable() {
	settled := ms.all[:max(len(ms.all)-leadUp, 0)]
	q := newQuotes(settled, ms.budget, func(string) string { return "" })
	share(2*ms.budget, []claim{q.task, q.rules, q.sent, q.others, q.rest, q.context})
	shown := map[*message]bool{}
	for _, one := range q.all {
		m := one.message
		if shown[m] = one.words.isShown(); !shown[m] {
			continue
		}
		if !one.words.isWhole() {
			m.text = m.ends(max(one.words.room, leastClip(ms.budget)))
		}
		if !one.before.isShown() {
			m.follows, m.isReply = nil, false
		} else if !one.before.isWhole() {
			m.follows.text = m.follows.ends(one.before.room)
		}
	}
	newest := ms.all[len(settled)].place
	ms.remove(0, func(m *message) bool { return !shown[m] && m.place < newest })
	ms.held = 0
	for key, m := range ms.equal {
		if key.text != m.text {
			delete(ms.equal, key)
		}
	}
}
