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
	// PromptTokens ask for a summary. A request needs room for them and for the answer, besides the messages.
	PromptTokens    = 1000
	maxAnswerTokens = 16_000
	// filesShare keeps the list of modified files from crowding a small window.
	filesShare = 32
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
	end Position
	// size is what the summarizer reads of the messages, and longest the most that it may write.
	size, longest tokens.Estimate
	// window is the summarizer's.
	window                           tokens.Count
	fromCache, askedVerdict, piWaits bool
	// readCost is the price of its input.
	readCost float64
}

// Position is an index in the outline, and how much of that entry has been summarized.
// Indexes hold while the job's coverage does.
type Position struct {
	Index  int
	offset tokens.Estimate
}

// Conditions are what a request depends on besides the job.
type Conditions struct {
	Setup *config.Setup
	Method
	// Threshold is the size at which the context is compacted, and AgentWindow the window of the model that reads the summary.
	Threshold, AgentWindow tokens.Count
	// PiWaits says that Pi is held until the job ends.
	PiWaits bool
}

// Send makes the job's next request.
func (r *Runner) Send(c Conditions) {
	j := r.job
	request := protocol.Summarize{ID: r.out.NextID(), Thinking: c.Setup.Settings.Thinking, TimeoutMs: timeoutMs(c.Setup)}
	request.Files.Tokens = int(c.AgentWindow / filesShare)
	j.Model, j.Stage = c.Setup.Model, InFlight
	if writer := j.Writer(c.Setup); writer != nil {
		j.Model, request.Model = writer.Model, &writer.Model
	}
	if !j.advanced { // A job that Pi's summarizer has begun stays with it.
		r.lastReason, request.Asked = c.Reason, j.By.Asked() && !j.CacheFailed
	}
	if r.lastReason == "" {
		r.sendFromCache(request, c)
	} else {
		r.sendChunk(request, c)
	}
}

func timeoutMs(setup *config.Setup) int {
	if setup.Settings.TimeoutSet {
		return setup.Settings.TimeoutSeconds * 1000
	}
	return generousTimeoutMs
}

// Previous is the size of the summary that the job's next chunk builds on.
func (j *Job) Previous(outline *branch.Outline) tokens.Estimate {
	if j.Summary == "" {
		return outline.Summary
	}
	return tokens.Of(j.Summary)
}

// sendChunk asks Pi's summarizer for as much of the rest of the job as fits its window.
func (r *Runner) sendChunk(request protocol.Summarize, c Conditions) {
	j, outline, cut := r.job, r.branch.OutlineFor(r.job.By), r.cut()
	request.First, request.Previous = outline.ID(j.Done.Index), j.Summary
	if j.Summary == "" {
		request.Base, request.Previous = outline.Source.Entry, outline.Source.Text
	}

	previous := j.Previous(outline)
	room, from := r.chunkSize(c, previous), j.Done
	size, to := tokens.Estimate(0), from.Index
	for ; to < cut && from.offset == 0 && size+outline.Input(to, to+1) <= room; to++ {
		size += outline.Input(to, to+1)
	}
	end := Position{Index: to}
	if size > 0 || to == cut {
		request.Last = outline.ID(to - 1)
	} else {
		whole := outline.Input(to, to+1)
		size = min(room, whole-from.offset)
		request.First, request.Last = outline.ID(to), outline.ID(to)
		request.Slice = &protocol.Slice{From: int(from.offset), To: int(from.offset + size), Of: int(whole)}
		if end.offset = from.offset + size; end.offset >= whole {
			end = Position{Index: to + 1}
		}
	}
	// A sound summary can outweigh its input: tool output reaches the summarizer cut short, and a chunk may be one word.
	generous := min(outline.Tokens(0, cut)/2, generousSummary)
	j.chunk = chunk{id: request.ID, end: end, size: size, longest: previous + max(size, generous), window: c.Window, piWaits: c.PiWaits}
	j.chunk.readCost = c.InputRate * float64(r.branch.Scaled(previous+size)+PromptTokens)
	j.chunk.askedVerdict = j.AskVerdict && r.isLastChunk(cut)

	// Requests in quick succession invite a rate limit, and while Pi waits there is no later turn to try again at.
	request.Retry = c.PiWaits && (j.advanced || !r.isLastChunk(cut) || j.By == stored.ByPieces)
	request.Instructions = j.instructions(c, j.chunk.askedVerdict)
	r.out.Add(request)
}

func (r *Runner) isLastChunk(cut int) bool {
	return r.branch.OutlineFor(r.job.By).Input(r.job.chunk.end.Index, cut) == 0
}

// chunkSize is how much input fits beside a previous summary.
func (r *Runner) chunkSize(c Conditions, previous tokens.Estimate) tokens.Estimate {
	room := c.Window - min(c.Window/4, maxAnswerTokens) - PromptTokens - min(c.Window/8, coordination.MaxBriefTokens)
	size := tokens.Estimate(float64(room)/(max(r.branch.Scale, 1)*branch.ScaleMargin)) - previous - tokens.Of(c.Setup.Settings.Instructions)
	if largest := r.cycle.tries.largestChunk; largest > 0 {
		size = min(size, largest)
	}
	return max(size, minChunk)
}
