package summary

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

// survey is what the host found at a job's start.
type survey struct {
	// brief is the coordination state, as the summarizer is told it.
	brief string
	// route is where the summaries of the virtual model routed really go.
	route  *protocol.ModelFound
	routed protocol.ModelRef
	kept   *protocol.KeptRequest
}

// Surveyed takes in the answer to the job's survey.
func (r *Runner) Surveyed(event protocol.Surveyed) {
	if j := r.job; j != nil && j.Stage == Surveying && event.ID == r.surveys {
		j.survey = survey{brief: event.Coordination.Brief(), route: event.Route, routed: j.Model, kept: event.Kept}
		j.Stage = ReadyToSend
	}
}

// writer is the model that a request must name, or nil for the active one.
func (s *survey) writer(setup *config.Setup) *protocol.ModelFound {
	if s.route != nil && s.routed == setup.SummaryModel() {
		return s.route
	}
	return setup.Summarizer
}

// window is that of the model that writes the summary.
func (s *survey) window(c Conditions) tokens.Count {
	if writer := s.writer(c.Setup); writer != nil && writer.Window > 0 {
		return tokens.Counted(writer.Window)
	}
	return c.Window
}
