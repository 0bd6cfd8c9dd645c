package config

import "pi-compact-ahead/policy/protocol"

// Unapproved is a summarizer that a project's files choose, and that the user has not agreed to.
type Unapproved struct {
	Summarizer
	// Refused says that the user has said no. Otherwise they have yet to answer.
	Refused bool
}

// question is what the user answers once: may this project send summaries to this provider?
type question struct{ project, provider string }

// readAnswers reads the user's file of answers, which is {"PROJECT": {"PROVIDER": true}}.
func readAnswers(root field) map[question]bool {
	answers := map[question]bool{}
	for _, project := range root.members("an object") {
		for _, provider := range project.value.members("an object") {
			if yes, err := boolean.read(provider.value); provider.value.accepts(err, boolean.allowed) {
				answers[question{project.name, provider.name}] = yes
			}
		}
	}
	return answers
}

// Answer puts the user's answer in force at once. It lasts until the file of answers says the same.
func (s *Store) Answer(provider string, yes bool) {
	if s.setup.Loaded {
		s.unsaved[question{s.project, provider}] = yes
		s.chooseSummarizer()
	}
}

// chooseSummarizer falls back on the user's own choice while the project's lacks their consent.
func (s *Store) chooseSummarizer() {
	settings := &s.setup.Settings
	*settings, s.setup.Unapproved = s.wanted, nil
	if found := s.usable(settings.Summarizer); found != nil && s.leadsElsewhere(found) {
		if yes, answered := s.answer(question{s.project, found.Model.Provider}); !yes {
			s.setup.Unapproved = &Unapproved{Summarizer: *settings.Summarizer, Refused: answered}
			settings.Summarizer, settings.Thinking, settings.Background = s.usual.Summarizer, s.usual.Thinking, s.usual.Background
		}
	}
	s.setup.Summarizer = s.usable(settings.Summarizer)
}

// leadsElsewhere says that a summarizer may be at a provider that would not see the conversation without the project's
// files. A virtual model's provider says nothing about where its requests go.
func (s *Store) leadsElsewhere(summarizer *protocol.ModelFound) bool {
	for _, known := range []protocol.ModelFound{s.active, s.found[s.usual.Summarizer.ref()]} {
		if known.Model == summarizer.Model || known.Model.Provider == summarizer.Model.Provider && !known.Virtual && !summarizer.Virtual {
			return false
		}
	}
	return true
}

func (s *Store) answer(q question) (yes, answered bool) {
	yes, answered = s.config.answers[q]
	if fresh, ok := s.unsaved[q]; ok && (!answered || fresh != yes) {
		return fresh, true
	}
	delete(s.unsaved, q)
	return yes, answered
}
