package view

import (
	"fmt"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
)

// consentFor is the topic of the warning about one provider.
type consentFor string

// askConsent keeps the question open for as long as a project's summarizer waits for an answer. The warning is for
// those who see no dialog, or close it.
func (v *Screen) askConsent(s *Scene) {
	var question protocol.AskConsent
	if wanted := s.Setup.Unapproved; wanted != nil && !wanted.Refused && s.Plan.Off == plan.On {
		chooser, instead := "this project's configuration", "the active model"
		if wanted.Project {
			chooser = wanted.File
		}
		if s.Setup.Summarizer != nil {
			instead = "your own summarizer"
		}
		v.warnOnce(consentFor(wanted.Provider), fmt.Sprintf("%s chooses %s for summaries, which could send this conversation to another provider. "+
			"Until you agree, %s writes them. To agree: /auto-compact set summarizer %[2]s --project", chooser, &wanted.Summarizer, instead))
		question = protocol.AskConsent{
			Provider: wanted.Provider,
			Question: display.Plain(fmt.Sprintf("Let this project send your conversations to %s, to be summarized by %s?", wanted.Provider, wanted.ID)),
			Later:    "Not now", Yes: "Yes, and remember that for this project", No: "No, and do not ask again",
		}
	}
	if s.Setup.Host.UI && question != v.question {
		v.question = question
		v.out.Add(question)
	}
}

// Consented says what the user's yes or no has led to.
func Consented(s *Scene) protocol.Action {
	return info(fmt.Sprintf("In this project, summaries are written by %s.", s.Setup.SummaryModel()))
}

// ConsentUnsaved warns of an answer that could not be saved, if there is an error.
func (v *Screen) ConsentUnsaved(err error) {
	if err != nil {
		v.out.Add(warning("Auto-compact: your answer about this project's summarizer holds for now, but you will be asked again: " + err.Error() + "."))
	}
}
