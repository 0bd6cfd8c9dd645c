package summary

import (
	"strings"

	"pi-compact-ahead/policy/branch"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/coordination"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
	"pi-compact-ahead/policy/tokens"
)

const (
	// A summary request needs room for Pi's prompt and for the answer, besides the messages.
	promptTokens    = 1000
	maxAnswerTokens = 16_000
	// minChunk keeps a job moving when the summary so far nearly fills the window.
	minChunk = 500
	// generousSummary is more than models usually write.
	generousSummary = 2500
)

// chunk is the part of a job that one request summarizes.
type chunk struct {
	id  int
	end position
	// size is what the summarizer reads of the messages, and longest the most that it may write.
	size, longest tokens.Estimate
}

// position is an index in the outline, and how much of that entry has been summarized.
// Indexes hold while the job's coverage does.
type position struct {
	index  int
	offset tokens.Estimate
}

// Conditions are what a request depends on besides the job.
type Conditions struct {
	Setup *config.Setup
	// Window is the active model's.
	Window tokens.Count
	// PiWaits says that Pi is held until the job ends.
	PiWaits bool
}

// Send requests as much of the rest of the job as fits the summarizer's window.
func (r *Runner) Send(c Conditions) {
	j, outline, cut := r.job, &r.branch.Outline, r.cut()
	request := protocol.Summarize{
		ID: r.out.NextID(), First: outline.ID(j.done.index), Previous: j.summary,
		Thinking: c.Setup.Settings.Thinking, TimeoutMs: c.Setup.Settings.TimeoutSeconds * 1000,
	}
	previous := tokens.Of(j.summary)
	if j.summary == "" {
		request.Base, previous = outline.Base, outline.Summary
	}
	if c.Setup.Summarizer != nil {
		request.Model = &c.Setup.Summarizer.Model
	}

	room, from := r.chunkSize(c, previous), j.done
	size, to := tokens.Estimate(0), from.index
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
		request.Slice = &protocol.Slice{From: int(from.offset), To: int(from.offset + size), Of: int(whole)}
		if end.offset = from.offset + size; end.offset >= whole {
			end = position{index: to + 1}
		}
	}
	// Tool output reaches the summarizer cut short, so a sound summary of it can outweigh its input.
	generous := min(outline.Tokens(from.index, to)/2, generousSummary)
	j.chunk = chunk{id: request.ID, end: end, size: size, longest: previous + max(size, generous)}
	j.Model, j.Stage = c.Setup.SummaryModel(), InFlight

	// Requests in quick succession invite a rate limit, and while Pi waits there is no later turn to try again at.
	request.Retry = c.PiWaits && (j.advanced || !r.isLastChunk(cut) || j.By == stored.ByFold)
	request.Instructions = j.instructions(r.isLastChunk(cut))
	r.out.Add(request)
}

// instructions are all that the summarizer is told besides Pi's own prompt.
func (j *job) instructions(lastChunk bool) string {
	text := j.Focus
	if j.AskVerdict && lastChunk {
		text += "\n\n" + AskVerdict
	}
	return strings.TrimSpace(text + "\n\n" + j.brief)
}

func (r *Runner) isLastChunk(cut int) bool {
	return r.branch.Outline.Input(r.job.chunk.end.index, cut) == 0
}

// chunkSize is how much input fits beside a previous summary.
func (r *Runner) chunkSize(c Conditions, previous tokens.Estimate) tokens.Estimate {
	window := c.Window
	if found := c.Setup.Summarizer; found != nil && found.Window > 0 {
		window = tokens.Counted(found.Window)
	}
	room := window - min(window/4, maxAnswerTokens) - promptTokens - min(window/8, coordination.MaxBriefTokens)
	size := tokens.Estimate(float64(room)/(max(r.branch.Scale, 1)*branch.ScaleMargin)) - previous
	if largest := r.cycle.tries.largestChunk; largest > 0 {
		size = min(size, largest)
	}
	return max(size, minChunk)
}
