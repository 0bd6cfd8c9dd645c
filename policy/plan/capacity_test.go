package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// images is a tool's result with images of these sizes in bytes, and no text.
func images(sizes ...int) fact {
	return adds(protocol.Entry{Kind: protocol.EntryToolResult, Tokens: 1200 * len(sizes), Images: sizes})
}

func takes(limits protocol.InputLimits) fact {
	return func(s *plan.Situation) { s.Setup.InputLimits = limits }
}

func learned(limits stored.Limits) fact {
	limits.Model = "acme/large"
	return adds(protocol.Entry{Kind: protocol.EntryStored, Data: stored.Entry{Limits: &limits}.Encode()})
}

func TestWhenImagesLeaveTheRequests(t *testing.T) {
	early := all(takes(protocol.InputLimits{Images: 1}), images(1), images(1), size(105))
	rows[bool]{
		{"not at exactly the limit", facts{learned(stored.Limits{Bytes: 900}), images(400, 500), turnEnds}, false},
		{"a byte past it", facts{learned(stored.Limits{Bytes: 900}), images(400, 501), turnEnds}, true},
		{"past two limits that have the same figure", facts{learned(stored.Limits{Bytes: 2, Images: 2}), images(1, 1, 1), turnEnds}, true},
		{"not if a compaction takes them away", facts{early, checkpoint(80), due(stored.ByAhead), turnEnds}, false},
		{"but if it has to wait", facts{early, checkpoint(80), due(stored.ByAhead), job(stored.ByAhead, 85), turnEnds}, true},
	}.check(t, func(p plan.Plan) bool { return p.Capacity.Drop != nil })
}

func TestWhenTheModelIsToldThatItCanRecallAnImage(t *testing.T) {
	tooMany := all(takes(protocol.InputLimits{Images: 1}), images(1, 1), turnEnds)
	allowed := func(s *plan.Situation) { s.Host.AllowsRecall = true }
	noRecall := func(s *plan.Situation) { s.Setup.Settings.Recall = false }
	rows[bool]{
		{"where it has the tool", facts{tooMany, allowed}, true},
		{"not if Pi withholds it", facts{tooMany}, false},
		{"nor if the user has switched it off", facts{tooMany, allowed, noRecall}, false},
	}.check(t, func(p plan.Plan) bool { return p.Capacity.Drop.Recall })
}

func TestWhenARefusalShowsALimit(t *testing.T) {
	rows[bool]{
		{"for too many images", facts{images(1, 1), refusedBy("large", "400 too many images")}, true},
		{"not by a model that the user has since left", facts{images(1, 1), refusedBy("other", "400 too many images")}, false},
		{"not for another cause", facts{images(1, 1), refusedBy("large", "500 overloaded")}, false},
	}.check(t, func(p plan.Plan) bool { return p.Capacity.Learn != nil })
}

func refusedBy(model, message string) fact {
	return at(protocol.Refused{Error: message, Model: protocol.ModelRef{Provider: "acme", ID: model}})
}
