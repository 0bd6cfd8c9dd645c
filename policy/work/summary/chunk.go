package summary

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

const (
	// A summary request needs room for Pi's prompt and for the answer, besides the messages.
	promptTokens    = 1000
	maxAnswerTokens = 16_000
	// minChunk keeps a job moving when the summary so far nearly fills the window.
	minChunk = 500
	// generousSummary is more than models usually write.
	generousSummary = 2500
	// generousTimeoutMs only ends a request that would stream for ever.
	generousTimeoutMs = 3600_000
)

// chunk is the part of a job that one request summarizes.
type chunk struct {
	id  int
	end position
	// size is what the summarizer reads of the messages, and longest the most that it may write.
	size, longest tokens.Estimate
	// window is the summarizer's.
	window                           tokens.Count
	fromCache, askedVerdict, piWaits bool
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
	// Threshold is the size at which the context is compacted, and Keep is Pi's retained window.
	Threshold, Keep tokens.Count
	Now             int64
	// PiWaits says that Pi is held until the job ends.
	PiWaits bool
}

// Send makes the job's next request.
func (r *Runner) Send(c Conditions) {
	j := r.job
	request := protocol.Summarize{ID: r.out.NextID(), Thinking: c.Setup.Settings.Thinking, TimeoutMs: timeoutMs(c.Setup)}
	j.Model, j.Stage = c.Setup.Model, InFlight
	if writer := j.writer(c.Setup); writer != nil {
		j.Model, request.Model = writer.Model, &writer.Model
	}
	if !r.sendFromCache(request, c) {
		r.sendChunk(request, c)
	}
}

func timeoutMs(setup *config.Setup) int {
	if setup.Settings.TimeoutSet {
		return setup.Settings.TimeoutSeconds * 1000
	}
	return generousTimeoutMs
}

// previous is the size of the summary that the job's next chunk builds on.
func (j *job) previous(outline *branch.Outline) tokens.Estimate {
	if j.summary == "" {
		return outline.Summary
	}
	return tokens.Of(j.summary)
}

// sendChunk asks Pi's summarizer for as much of the rest of the job as fits its window.
func (r *Runner) sendChunk(request protocol.Summarize, c Conditions) {
	j, outline, cut := r.job, r.branch.OutlineFor(r.job.By), r.cut()
	request.First, request.Previous = outline.ID(j.done.index), j.summary
	if j.summary == "" {
		request.Base, request.Previous = outline.Source.Entry, outline.Source.Text
	}

	previous := j.previous(outline)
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
	// A sound summary can outweigh its input: tool output reaches the summarizer cut short, and a chunk may be one word.
	generous := min(outline.Tokens(0, cut)/2, generousSummary)
	j.chunk = chunk{id: request.ID, end: end, size: size, longest: previous + max(size, generous), window: j.window(c), piWaits: c.PiWaits}
	j.chunk.askedVerdict = j.AskVerdict && r.isLastChunk(cut)

	// Requests in quick succession invite a rate limit, and while Pi waits there is no later turn to try again at.
	request.Retry = c.PiWaits && (j.advanced || !r.isLastChunk(cut) || j.By == stored.ByPieces)
	request.Instructions = j.instructions(c, j.chunk.askedVerdict)
	r.out.Add(request)
}

func (r *Runner) isLastChunk(cut int) bool {
	return r.branch.OutlineFor(r.job.By).Input(r.job.chunk.end.index, cut) == 0
}

// chunkSize is how much input fits beside a previous summary.
func (r *Runner) chunkSize(c Conditions, previous tokens.Estimate) tokens.Estimate {
	window := r.job.window(c)
	room := window - min(window/4, maxAnswerTokens) - promptTokens - min(window/8, coordination.MaxBriefTokens)
	size := tokens.Estimate(float64(room)/(max(r.branch.Scale, 1)*branch.ScaleMargin)) - previous - tokens.Of(c.Setup.Settings.Instructions)
	if largest := r.cycle.tries.largestChunk; largest > 0 {
		size = min(size, largest)
	}
	return max(size, minChunk)
}
