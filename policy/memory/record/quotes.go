package record

import (
	"slices"
	"strconv"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	// maxApprovalChars is the longest message that is taken to depend on the reply before it.
	maxApprovalChars = 300
	// recentNotices is how many of the messages that extensions sent during the run outrank the user's older ones.
	recentNotices = 8
)

// citer spells an entry's id for the model. Without the recall tool, it gives none.
type citer func(entry string) string

// isLong tells a paste, which may be shortened, from words that stand whole or not at all.
func isLong(t text, budget excerpt.Cost) bool { return t.cost > max(budget/20, 125*excerpt.Token) }

// leastClip is the least of a long message that is worth showing.
func leastClip(budget excerpt.Cost) excerpt.Cost { return min(budget/16, 80*excerpt.Token) }

// quote is a message as the record can show it.
type quote struct {
	*message
	// before is what the assistant had said or asked, if that is wanted.
	before, words *passage
}

// quotes sorts the messages into their rows in the order of worth.
type quotes struct {
	all                                      []quote
	task, rules, sent, others, rest, context claim
}

func newQuotes(all []*message, budget excerpt.Cost, cite citer) *quotes {
	// A message may be a rule that we do not know for one, so it stands only with all that came later.
	q := &quotes{others: claim{unbroken: true}, rest: claim{spare: true}, context: claim{spare: true}}
	plan := planBehind(all)
	for _, m := range all {
		if m.isUsers() && (m.times > 0 || m.isReply || m == plan) || m.role != history && (m.times > 0 || m.kind == fromAssistant) {
			q.all = append(q.all, newQuote(m, m == plan, budget, cite))
		}
	}
	q.rules.show = linkRules(q.all, budget)
	q.claimTask(plan)
	for i, one := range slices.Backward(q.all) {
		switch {
		case one.role != history:
		case one.times == 0:
		case i == 0: // The first message often says what all the others are about.
			q.rules.show = append(q.rules.show, one.words)
		default:
			q.others.show = append(q.others.show, one.words)
		}
		if q.rest.grow = append(q.rest.grow, one.words); one.isReply {
			q.context.show = append(q.context.show, one.before)
		}
	}
	return q
}

// planBehind finds the message that may have approved a plan, when the task's own prompt is only a "go on",
// or has yet to come. Of the replies that short messages led up with, the longest is taken for the plan.
func planBehind(all []*message) (plan *message) {
	end := slices.IndexFunc(all, func(m *message) bool { return m.role == startsTask })
	if end < 0 {
		end = len(all)
	} else if all[end].kind == typed && !all[end].isReply {
		return nil
	}
	for _, m := range slices.Backward(all[max(end-leadUp, 0):end]) {
		if m.follows != nil && m.chars <= maxApprovalChars && m.follows.cost > 2*questionCost && (plan == nil || m.follows.chars > plan.follows.chars) {
			plan = m
		}
		if m.kind == typed && !m.isReply {
			break
		}
	}
	return plan
}

func newQuote(m *message, isPlan bool, budget excerpt.Cost, cite citer) quote {
	id, least := cite(m.entry), leastClip(budget)
	if m.role == history && !isLong(m.text, budget) {
		least = m.cost
	}
	one := quote{message: m, words: quotation(m.heading(id), m.text, least, id)}
	if m.kind != typed || m.role != history {
		one.words.id = id
	}
	if said := m.follows; said != nil && (m.isReply || isPlan || m.role == startsTask || m.role == inTask && m.kind == answer) {
		one.before = quotation(said.heading(""), said.text, min(questionCost, budget/8), cite(said.entry))
		one.before.needs = []*passage{one.words}
		if m.isReply && asks(said.text) {
			one.words.needs = []*passage{one.before}
		}
		if isPlan || m.role != history {
			one.before.id = cite(said.entry)
		}
	}
	if m.question != "" {
		asked, answered := wholeText(m.question), one.words
		question := quotation("the assistant asked through a tool", asked, asked.cost, "")
		one.words = &passage{least: question.whole + answered.least, whole: question.whole + answered.whole, id: id, write: func(p *page, room excerpt.Cost) {
			question.write(p, question.whole)
			answered.write(p, room-question.whole)
		}}
	}
	return one
}

// claimTask puts the user's newest words first, since they may have called off the rest. A reply that may
// have nothing to do with the task, or a notice that came during the run, is sure only of a few lines and an id.
func (q *quotes) claimTask(plan *message) {
	var users, takenUp, mayBeTakenUp, sent, midRun []*passage
	for _, one := range q.all {
		switch {
		case one.message == plan:
			mayBeTakenUp = append(mayBeTakenUp, one.before)
		case one.role == history:
		case one.kind == fromAssistant:
			takenUp = append(takenUp, one.words)
		case one.role == inTask && one.kind == fromExtension && one.midRun:
			midRun = append(midRun, one.words)
		case one.role == inTask && one.kind == fromExtension:
			sent = append(sent, one.words)
		case one.before == nil:
			users = append(users, one.words)
		case one.chars > maxApprovalChars:
			users, mayBeTakenUp = append(users, one.words), append(mayBeTakenUp, one.before)
		default:
			users, takenUp = append(users, one.words), append(takenUp, one.before)
		}
	}
	slices.Reverse(users)
	slices.Reverse(midRun)
	q.task.grow = slices.Concat(users, takenUp)
	q.task.show, q.context.grow = slices.Concat(q.task.grow, mayBeTakenUp), mayBeTakenUp
	newest := min(len(midRun), recentNotices)
	q.sent, q.context.show = claim{show: slices.Concat(sent, midRun[:newest]), grow: sent}, midRun[newest:]
}

func (q *quotes) stats(ms *messages) protocol.RecordStats {
	stats := protocol.RecordStats{Messages: ms.typed, Answers: ms.answers}
	for _, one := range q.all {
		switch {
		case one.kind == answer && one.words.isWhole():
			stats.AnswersVerbatim++
		case one.kind == typed && one.words.isWhole():
			stats.Verbatim += one.times
		case one.kind == typed && one.words.isShown():
			stats.Clipped += one.times
		}
	}
	return stats
}

// gaps says what is missing of the user's words. With nothing shown, it is at its longest.
func (q *quotes) gaps(ms *messages) string {
	shown, messages, answers := map[int]bool{}, ms.typed, ms.answers
	for _, one := range q.all {
		switch {
		case !one.words.isShown():
		case one.kind == typed:
			shown[one.number], messages = true, messages-one.times
		case one.kind == answer:
			answers--
		}
	}
	var gap string
	if messages > 0 {
		first, last := 1, ms.typed
		for shown[first] {
			first++
		}
		for shown[last] {
			last--
		}
		gap = strconv.Itoa(messages) + " of " + strconv.Itoa(ms.typed) + " messages left out, from " +
			transcript.UserLabel(first) + " to " + transcript.UserLabel(last) + ". "
	}
	if answers > 0 {
		gap += strconv.Itoa(answers) + " of " + strconv.Itoa(ms.answers) + " answers left out. "
	}
	if gap == "" {
		return ""
	}
	return gap + "They may have changed what stands."
}
