package plan

import (
	"math"

	"pi-compact-ahead/policy/base/refusal"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

const (
	unlimited = math.MaxInt32
	// maxRetries is enough to halve the most images that any provider takes down to one.
	maxRetries = 12
)

// CapacityPlan is what is done about the provider's limits on a request.
type CapacityPlan struct {
	// Learn is what a refusal for this Cause has shown.
	Learn *stored.Limits
	Cause refusal.Cause
	// Drop takes images out of the requests, and Watch says that the turn's end may have to.
	Drop  *protocol.DropImages
	Watch bool
}

func planCapacity(s *Situation, r *rules, commit CommitPlan) (p CapacityPlan) {
	if r.off != On && r.off != WindowTooSmall {
		return p
	}
	// The user may have chosen another model since. A virtual one is never the one that answers.
	if event, refused := s.Event.(protocol.Refused); refused && (event.Model == s.Setup.Model || !s.Setup.Host.LowersWindow) {
		p.Cause = refusal.Of(event.Error, event.Overflow)
		p.Learn = learn(s, p.Cause, event.Error)
	}
	if !r.room.limited || !s.Setup.Host.Drafts {
		return p
	}
	drops := r.room.drops(s.Branch)
	if !at[protocol.TurnEnded](s) {
		p.Watch = drops != nil || s.Capacity.ImagesComing
		return p
	}
	if drops == nil || (commit.Method != NoCommit && commit.Checkpoint != nil && r.room.holdsAfterCompaction(s.Branch)) {
		return p
	}
	refused := s.Capacity.Refused == refusal.TooManyBytes || s.Capacity.Refused == refusal.TooManyImages
	p.Drop = &protocol.DropImages{
		From: drops, Recall: s.Setup.Settings.Recall && s.Host.AllowsRecall, Retry: refused && s.Capacity.Retries < maxRetries,
	}
	return p
}

// room is the most that a request may hold, as the catalogue declares it and refusals have shown it.
type room struct {
	branch.Load
	perMessage int
	limited    bool
}

func roomFor(s *Situation) room {
	declared, learned := s.Setup.InputLimits, s.Branch.Learned(s.Setup.Model)
	if declared == (protocol.InputLimits{}) && learned.Bytes+learned.Images == 0 {
		return room{}
	}
	// A tenth is left for the error in our estimate of the text.
	most := branch.Load{Bytes: lowest(declared.Bytes-declared.Bytes/10, learned.Bytes), Images: lowest(declared.Images, learned.Images)}
	return room{most, lowest(declared.PerMessage), true}
}

// lowest is the least of the limits that are set.
func lowest(limits ...int) int {
	least := unlimited
	for _, limit := range limits {
		if limit > 0 {
			least = min(least, limit)
		}
	}
	return least
}

// holds says that a load fits in so many quarters of the room.
func (r room) holds(load branch.Load, quarters int) bool {
	return load.Bytes*4 <= r.Bytes*quarters && load.Images*4 <= r.Images*quarters
}

// crowded says that a limit is near, and that a compaction would leave half of the room free.
func (r room) crowded(b *branch.State, keep tokens.Count) bool {
	return r.limited && !r.holds(b.Load(), 3) && r.holds(b.LoadAfter(b.CutKeeping(keep), typicalSummary), 2)
}

func (r room) holdsAfterCompaction(b *branch.State) bool {
	return r.holds(b.LoadAfter(b.Cut(), typicalSummary), 4) && r.perMessage == unlimited
}

// drops names the oldest images, if the next request would not fit and could without them. Each batch misses the cache, so it
// frees half of the room. An image that the model has yet to see goes only if it must.
func (r room) drops(b *branch.State) (drops []protocol.Drop) {
	load := b.Load()
	over := !r.holds(load, 4)
	if !over && load.Images <= r.perMessage {
		return nil
	}
	images := b.Outline.Images()
	for i, image := range images {
		crowdsMessage := i+r.perMessage < len(images) && images[i+r.perMessage].Replies == image.Replies
		if stays := r.holds(load, 4) && (!over || image.Replies == 0 || r.holds(load, 2)); stays && !crowdsMessage {
			continue
		}
		if load = load.Without(image); drops == nil || drops[len(drops)-1].Entry != image.Entry {
			drops = append(drops, protocol.Drop{Entry: image.Entry})
		}
		drops[len(drops)-1].Count++
	}
	if !r.holds(load, 4) {
		return nil
	}
	return drops
}

// learn returns the model's limits with the one that a refusal has shown, or nil if it has shown none.
func learn(s *Situation, cause refusal.Cause, message string) *stored.Limits {
	limits, shown := s.Branch.Learned(s.Setup.Model), 0
	switch cause {
	case refusal.TooManyBytes:
		shown = guessLimit(s.Branch, func(l branch.Load) int { return l.Bytes })
		limits.Bytes = shown
	case refusal.TooManyImages:
		shown = guessLimit(s.Branch, func(l branch.Load) int { return l.Images })
		limits.Images = shown
	case refusal.TooManyTokens:
		if limits.Window != int(s.Run.Window) { // Or else we go by a learned one already.
			limits.Declared = int(s.Run.Window)
		}
		shown = int(realWindow(s, message))
		limits.Window = shown
	default:
	}
	if limits.Model = s.Setup.Model.String(); shown <= 0 {
		return nil
	}
	return &limits
}

// guessLimit is halfway between the load that was refused and the next smaller that is worth sending:
// without the new images, as last time, or with only those. If it is too high, the next refusal halves the gap again.
func guessLimit(b *branch.State, measure func(branch.Load) int) int {
	refused := b.Load()
	withoutNew, withoutOld := refused, refused
	for _, image := range b.Outline.Images() {
		if image.Replies == 0 {
			withoutNew = withoutNew.Without(image)
		} else {
			withoutOld = withoutOld.Without(image)
		}
	}
	smaller := 0
	for _, load := range []branch.Load{withoutNew, withoutOld} {
		if load != refused {
			smaller = max(smaller, measure(load))
		}
	}
	return (smaller + measure(refused)) / 2
}

// realWindow is the window that an overflow shows, if that is far below the one that we go by, or else 0.
func realWindow(s *Situation, message string) tokens.Count {
	stated, window := refusal.Window(message), s.Run.Window
	// What no reply has measured may count four times its estimate, and another model may count 1.6 times as much.
	measured := min(s.Branch.LastReported(), s.Run.Size)
	// The last reply may also have been to a request that a summary stood in for.
	most := max(measured+4*(s.Run.Size-measured), s.Branch.Outline.Total().AsCount())
	switch {
	case !s.Setup.Host.LowersWindow: // A virtual model has a window for each of its routes.
		return 0
	case stated > 0 && stated*10 < window*9:
		return stated
	case stated == 0 && measured >= WorthSummary && most*8 < window*5:
		return s.Run.Size / 1000 * 1000
	default:
		return 0
	}
}
