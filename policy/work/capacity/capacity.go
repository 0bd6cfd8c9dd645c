// Package capacity keeps requests within a provider's limits on bytes, images and tokens. Package plan decides how.
package capacity

import (
	"pi-compact-ahead/policy/base/refusal"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/outbox"
)

// Status is what the turn under way has brought.
type Status struct {
	// ImagesComing says that its results hold images.
	ImagesComing bool
	// Refused is why its request was, if that has shown a limit.
	Refused refusal.Cause
	// Retries counts the requests that we have had sent again since the last answer.
	Retries int
}

// News is what the user has yet to hear.
type News struct {
	// Dropped counts the images that have left the requests, and Retried says that a refusal was the cause.
	Dropped int
	Retried bool
	// Narrowed says that the window has turned out to be smaller.
	Narrowed bool
}

// Keeper owns the Status.
type Keeper struct {
	out    *outbox.Box
	status Status
	// news becomes due once the turn is over. By then Pi has redrawn the screen, so it stays in sight.
	news, due News
}

// NewKeeper returns a keeper for a conversation between turns.
func NewKeeper(out *outbox.Box) *Keeper { return &Keeper{out: out} }

// Status returns a copy of what is known.
func (k *Keeper) Status() Status { return k.status }

// ImagesComing notes that the turn's end will bring images.
func (k *Keeper) ImagesComing() { k.status.ImagesComing = true }

// Learn stores what a refusal has shown.
func (k *Keeper) Learn(limits *stored.Limits, from refusal.Cause) {
	k.status.Refused, k.news.Narrowed = from, from == refusal.TooManyTokens
	k.out.Store(stored.Entry{Limits: limits})
}

// Drop takes images out of the requests.
func (k *Keeper) Drop(order protocol.DropImages) {
	for _, from := range order.From {
		k.news.Dropped += from.Count
	}
	if k.news.Retried = order.Retry; order.Retry {
		k.status.Retries++
	}
	k.out.Add(order)
}

// TurnOver notes that the next turn has started or the run has ended.
func (k *Keeper) TurnOver() {
	next := Status{}
	if k.news.Retried {
		next.Retries = k.status.Retries
	}
	k.due, k.news, k.status = k.news, News{}, next
}

// TakeNews returns what the user should hear now.
func (k *Keeper) TakeNews() (news News) {
	news, k.due = k.due, News{}
	return news
}
