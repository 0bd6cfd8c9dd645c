package provider

import (
	"cmp"
	"slices"
	"time"
)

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
	// Preloader answers requests that only have the server read. Default: one token.
	Preloader Script
	// Name is the header Server of its answers, if they have one.
	Name string
	// Headers are further ones of its answers.
	Headers map[string]string
	// Backend, if set, judges and counts the requests.
	Backend Backend
	// RequiredHeaders makes the server a gateway, which answers 401 unless a request has these values.
	RequiredHeaders map[string]string
	// Token, if set, is the bearer token that is valid at the moment. Any other gets a 401.
	Token func() string
	// Now is the clock by which caches and threads expire. Default: time.Now.
	Now func() time.Time
}

// Model is one model of a server.
type Model struct {
	Provider  string // Default: Name.
	ID        string // Default: "model".
	Wire      Wire   // Default: Completions.
	Window    int    // Default: 128,000, or the catalogue's.
	Reasoning bool   // Pi may ask it to think.
	NoUsage   bool   // Its responses report no usage.

	// Cache gives a model on Completions a prompt cache. All others have one, as do those from the catalogue.
	Cache bool
	// CacheLifetime replaces the lifetime that the wire's rules give.
	CacheLifetime time.Duration
	// Local takes its prices away, and gives it the cache and the memory of a local server: see [LlamaCpp].
	Local bool
	// CutsInput makes it forget the start of a request that is over its window, and answer as if all were well.
	CutsInput bool

	// MaxBytes limits a request's body, and MaxImages its images.
	MaxBytes, MaxImages int
	// Declared is laid over the model's definition in Pi's models.json, and need not be true.
	Declared string

	// Listed takes the model of this Provider and ID from Pi's catalogue: see [FromCatalogue].
	Listed bool
	// Entry is the JSON of a listed model in that catalogue. [Start] fills it in.
	Entry string
}

// Ref is how Pi and configuration files name the model.
func (m Model) Ref() string { return m.Provider + "/" + m.ID }

// WithWindow is m with another window.
func (m Model) WithWindow(tokens int) Model {
	m.Window = tokens
	return m
}

func (m Model) withDefaults() (_ Model, err error) {
	if m.Listed {
		m, err = m.lookUp()
	}
	m.Provider, m.ID, m.Window = cmp.Or(m.Provider, Name), cmp.Or(m.ID, "model"), cmp.Or(m.Window, 128_000)
	m.Wire = cmp.Or(m.Wire, Completions)
	m.Cache = m.Cache || m.Listed || m.Wire != Completions
	return m, err
}

func (c Config) withDefaults() (_ Config, err error) {
	c.Models, c.CharsPerToken = slices.Clone(c.Models), cmp.Or(c.CharsPerToken, 4)
	if len(c.Models) == 0 {
		c.Models = []Model{{}}
	}
	for i, m := range c.Models {
		if c.Models[i], err = m.withDefaults(); err != nil {
			return c, err
		}
	}
	if c.Agent == nil {
		c.Agent = Worker()
	}
	if c.Summarizer == nil {
		c.Summarizer = Faithful
	}
	if c.Preloader == nil {
		c.Preloader = Always(Reply{Text: "OK", Length: true})
	}
	if c.Now == nil {
		c.Now = time.Now
	}
	return c, nil
}
