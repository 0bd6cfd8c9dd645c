package recall

import (
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

// reply is the user's message that followed a question of the assistant's.
// It seldom repeats the question's words, so a search would not find it.
type reply struct {
	from source
	text *quote
}

// replies gives a result that matched at a question the user's next message.
type replies struct {
	// said is the assistant's latest message, while the user may still answer it.
	said *result
	// reading keeps the open part, if that is such a reply.
	reading *quote
}

// open takes each part in turn, with the result that it belongs to, if any.
func (rs *replies) open(from source, r *result) {
	rs.reading = nil
	switch from.Kind {
	case transcript.Assistant:
		rs.said = r
	case transcript.ToolCall:
		rs.said = nil
	case transcript.User:
		if rs.said != nil && rs.said.matchedAtQuestion() {
			rs.reading = newQuote(from.offset, outputCost(0))
			rs.said.reply = &reply{from: from, text: rs.reading}
		}
		rs.said = nil
	default:
	}
}

func (rs *replies) write(piece []byte) {
	if rs.reading != nil {
		rs.reading.write(piece)
	}
}

func (r *result) matchedAtQuestion() bool {
	if len(r.best) == 0 {
		return false
	}
	text, _ := r.best[0].snippet.excerpt()
	return strings.ContainsAny(text, "?？؟")
}

func (r *reply) show(s *sheet, room excerpt.Cost) {
	s.say("the reply, " + r.from.speaker() + ", id " + name(r.from.Entry))
	r.text.show(s, "", room)
}
