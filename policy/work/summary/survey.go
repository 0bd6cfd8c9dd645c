package summary

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

// Survey is what the host found at a job's start.
type Survey struct {
	// Brief is the coordination state, as the summarizer is told it.
	Brief string
	// route is where the summaries of the virtual model routed really go.
	route  *protocol.ModelFound
	routed protocol.ModelRef
	Kept   *protocol.KeptRequest
}

// Surveyed takes in the answer to the job's survey.
func (r *Runner) Surveyed(event protocol.Surveyed) {
	if j := r.job; j != nil && j.Stage == Surveying && event.ID == r.surveys {
		j.Survey = Survey{Brief: event.Coordination.Brief(), route: event.Route, routed: j.Model, Kept: event.Kept}
		j.Stage = ReadyToSend
	}
}

// Writer is the model that a request must name, or nil for the active one.
func (s *Survey) Writer(setup *config.Setup) *protocol.ModelFound {
	if s.route != nil && s.routed == setup.SummaryModel() {
		return s.route
	}
	return setup.Summarizer
}
