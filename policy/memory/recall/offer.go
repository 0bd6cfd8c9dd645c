package recall

import (
	"slices"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

// Offer keeps the tool's place among Pi's active tools in line with the user's setting.
type Offer struct {
	branch *branch.State
	out    *outbox.Box

	wanted bool
	// withdrawn says that the tool is missing because we took it away.
	withdrawn bool
	active    bool
	known     bool
}

// NewOffer returns an offer that does nothing until it is configured.
func NewOffer(b *branch.State, out *outbox.Box) *Offer { return &Offer{branch: b, out: out} }

// Active says that the model can call the tool.
func (o *Offer) Active() bool { return o.active }

// Configure catches up with the active tools, which Pi restores from the
// conversation on a resume and after /tree. The tool comes back only if we
// withdrew it: otherwise the user or another extension chose the tools.
func (o *Offer) Configure(wanted bool, tools []string) {
	listed := slices.Contains(tools, ToolName)
	o.withdrawn = !listed && (o.withdrawn || o.branch.NoRecall)
	o.known, o.wanted, o.active = true, wanted, wanted && (listed || o.withdrawn)
}

// Update tells the host if the tool must come or go.
func (o *Offer) Update() {
	if o.withdrawn == o.wanted {
		o.withdrawn = !o.wanted
		o.out.Add(protocol.OfferRecall{On: o.wanted})
	}
}

// TurnStarted stores a change of the setting in the turn in which Pi stores the change of tools.
func (o *Offer) TurnStarted() {
	if o.known && o.branch.NoRecall == o.wanted {
		o.out.Store(stored.Entry{Recall: new(o.wanted)})
	}
}
