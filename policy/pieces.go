package policy

import (
	"strings"

	"pi-compact-ahead/policy/coordination"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
	"pi-compact-ahead/policy/summary"
)

const (
	// What a summary request needs besides the messages: Pi's prompt, and room for the answer.
	promptTokens    = 1000
	maxAnswerTokens = 16_000
	// minPiece keeps a fold moving when the summary so far nearly fills the window.
	minPiece = 500
	// generousSummary is more than models usually write.
	generousSummary = 2500
	// estimateMargin allows for text that is denser than the conversation's average.
	estimateMargin = 1.15
)

// piece is a job's request in flight.
type piece struct {
	id    int
	end   position
	model protocol.ModelRef
	// size is what the summarizer reads of the messages, and longest the most that it may write.
	size, longest int
}

// position is an index in the outline, and how much of that entry's input has been folded in.
// Indexes hold while the coverage does.
type position struct{ index, offset int }

// requestPiece asks for as much of the rest as fits the summarizer's window.
func (m *Machine) requestPiece(cut int) {
	j, outline := m.job, &m.branch.Outline
	previous := outline.Summary
	if j.summary != "" {
		previous = summary.Tokens(j.summary)
	}
	room, from := m.pieceSize(previous), j.done
	request := protocol.Summarize{
		ID: m.nextID(), First: outline.ID(from.index), Previous: j.summary, Instructions: j.focus,
		Thinking: m.setup.settings.Thinking, TimeoutMs: m.setup.settings.TimeoutSeconds * 1000,
	}
	if j.summary == "" {
		request.Base = outline.Base
	}
	if m.setup.summarizer != nil {
		request.Model = &m.setup.summarizer.Model
	}

	size, to := 0, from.index
	for ; to < cut && from.offset == 0 && size+outline.Input(to, to+1) <= room; to++ {
		size += outline.Input(to, to+1)
	}
	end := position{index: to}
	if size > 0 || to == cut {
		request.Last = outline.ID(to - 1)
	} else {
		whole := outline.Input(to, to+1)
		size = min(room, whole-from.offset)
		request.First, request.Last = outline.ID(to), outline.ID(to)
		request.Slice = &protocol.Slice{From: from.offset, To: from.offset + size, Of: whole}
		if end.offset = from.offset + size; end.offset >= whole {
			end = position{index: to + 1}
		}
	}
	// Tool output reaches the summarizer cut short, so a sound summary of it can outweigh its input.
	generous := min(outline.Tokens(from.index, to)/2, generousSummary)
	j.piece = piece{id: request.ID, end: end, model: m.summarizerModel(), size: size, longest: previous + max(size, generous)}
	// Back-to-back pieces invite a rate limit, and while Pi waits there is no later turn to try again at.
	request.Retry = m.pi.phase == piHeld && (j.advanced || !m.lastPiece(cut) || j.by == stored.ByFold)
	if j.pass == 2 && !j.due && m.lastPiece(cut) {
		request.Instructions = strings.TrimSpace(request.Instructions + "\n\n" + summary.AskVerdict)
	}
	m.emit(request)
}

func (m *Machine) lastPiece(cut int) bool {
	return m.branch.Outline.Input(m.job.piece.end.index, cut) == 0
}

// pieceSize is how much input, by Pi's estimate, fits beside a previous summary.
func (m *Machine) pieceSize(previous int) int {
	window := m.window
	if found := m.setup.summarizer; found != nil && found.Window > 0 {
		window = protocol.Bounded(found.Window)
	}
	room := window - min(window/4, maxAnswerTokens) - promptTokens - min(window/8, coordination.MaxBriefTokens)
	estimate := int(float64(room) / (max(m.branch.Scale, 1) * estimateMargin))
	size := estimate - previous
	if ceiling := m.cycle.tries.ceiling; ceiling > 0 {
		size = min(size, ceiling)
	}
	return max(size, minPiece)
}
