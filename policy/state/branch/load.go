package branch

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

const (
	// imageTokens is Pi's estimate of any image.
	imageTokens   = 1200
	bytesPerToken = 4
)

// Load is what a request holds, besides its tokens.
type Load struct{ Bytes, Images int }

// Without is the load less one image.
func (l Load) Without(image Image) Load { return Load{l.Bytes - image.Bytes, l.Images - 1} }

// Image is one in the context.
type Image struct {
	Entry string
	Bytes int
	// Replies counts those that follow it. With none, the model has yet to see it.
	Replies int
}

// Images lists those of the context, oldest first.
func (o *Outline) Images() (images []Image) {
	replies := 0
	for _, n := range slices.Backward(o.nodes) {
		if n.kind == protocol.EntryAssistant && n.tokens > 0 {
			replies++
		}
		for _, size := range slices.Backward(o.images[n.id]) {
			images = append(images, Image{n.id, size, replies})
		}
	}
	slices.Reverse(images)
	return images
}

// setImages notes the sizes of a message's images, when it is added or edited.
func (o *Outline) setImages(id string, sizes []int, inContext bool) {
	if sizes == nil && (o.images == nil || o.images[id] == nil) {
		return
	}
	if o.images == nil {
		o.images = map[string][]int{}
	}
	if inContext {
		o.pictured = o.pictured.with(o.images[id], -1).with(sizes, 1)
	}
	o.images[id] = sizes
}

// imagesFrom is the load of the images that a cut keeps.
func (o *Outline) imagesFrom(cut int) (load Load) {
	for i := cut; i < len(o.nodes) && o.images != nil; i++ {
		load = load.with(o.images[o.nodes[i].id], 1)
	}
	return load
}

// with adds images so many times.
func (l Load) with(sizes []int, times int) Load {
	for _, size := range sizes {
		l = Load{l.Bytes + times*size, l.Images + times}
	}
	return l
}

// Load is the next request's. The bytes of its text are an estimate.
func (s *State) Load() Load { return s.withText(s.Outline.pictured, s.Outline.Total()) }

// LoadAfter is the same after a compaction at cut, with a summary of this size.
func (s *State) LoadAfter(cut int, summary tokens.Estimate) Load {
	o := &s.Outline
	return s.withText(o.imagesFrom(cut), o.System+summary+o.Tokens(cut, o.Len()))
}

func (s *State) withText(images Load, total tokens.Estimate) Load {
	images.Bytes += bytesPerToken * int(s.Scaled(max(total-tokens.Estimate(images.Images*imageTokens), 0)))
	return images
}

// Learned is what refusals have shown of a model's limits.
func (s *State) Learned(model protocol.ModelRef) stored.Limits {
	if s.limits == nil {
		return stored.Limits{}
	}
	return s.limits[model.String()]
}

// Window is a model's real one. What was learned no longer holds once Pi has been told another.
func (s *State) Window(model protocol.ModelRef, declared tokens.Count) tokens.Count {
	if learned := s.Learned(model); learned.Window > 0 && tokens.Counted(learned.Declared) == declared {
		return min(tokens.Counted(learned.Window), declared)
	}
	return declared
}

func (s *State) learn(limits stored.Limits) {
	if s.limits == nil {
		s.limits = map[string]stored.Limits{}
	}
	s.limits[limits.Model] = limits
}
