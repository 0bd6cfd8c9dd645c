package provider

import "cmp"

// Name is the provider's name in Pi, unless a model has another.
const Name = "scripted"

// Config describes a server. The zero value is a usable one.
type Config struct {
	// Models are served side by side, and Pi starts on the first. Default: one zero Model.
	Models []Model
	// CharsPerToken is how the server counts. Default: 4, which is also Pi's estimate.
	CharsPerToken float64
	// Agent answers the agent's requests. Default: Worker().
	Agent Script
	// Summarizer answers requests for summaries. Default: Faithful.
	Summarizer Script
}

// Model is one model of a server.
type Model struct {
	Provider  string // Default: Name.
	ID        string // Default: "model".
	Window    int    // Default: 128,000.
	Reasoning bool   // Pi may ask it to think.
	NoUsage   bool   // Its responses report no usage.
}

// Ref is how Pi and configuration files name the model.
func (m Model) Ref() string { return m.Provider + "/" + m.ID }

func (c Config) withDefaults() Config {
	models := make([]Model, max(1, len(c.Models)))
	copy(models, c.Models)
	for i := range models {
		m := &models[i]
		m.Provider, m.ID, m.Window = cmp.Or(m.Provider, Name), cmp.Or(m.ID, "model"), cmp.Or(m.Window, 128_000)
	}
	c.Models, c.CharsPerToken = models, cmp.Or(c.CharsPerToken, 4)
	if c.Agent == nil {
		c.Agent = Worker()
	}
	if c.Summarizer == nil {
		c.Summarizer = Faithful
	}
	return c
}
