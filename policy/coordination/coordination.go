// Package coordination holds what other extensions know about the work in hand.
package coordination

// MaxBriefTokens bounds a brief.
const MaxBriefTokens = 6000

// Contribution is one extension's account of its state, such as a task list.
type Contribution struct {
	Source string  `json:"source,omitempty"`
	ID     string  `json:"id,omitempty"`
	Label  string  `json:"label,omitempty"`
	Order  float64 `json:"order,omitempty"`
	Text   string  `json:"text,omitempty"`
}

// Snapshot is the coordination state at one moment.
type Snapshot struct {
	Entries     []Contribution `json:"entries,omitempty"`
	Errors      []Contribution `json:"errors,omitempty"`
	Unavailable string         `json:"unavailable,omitempty"`
	PlanPath    string         `json:"planPath,omitempty"`
	Plan        string         `json:"plan,omitempty"`
}

// Brief instructs the summarizer.
func (s Snapshot) Brief() string { return "" }

// Carried is what is stored.
func (s Snapshot) Carried() Snapshot { s.Plan = ""; return s }
