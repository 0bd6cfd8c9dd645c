package branch

import "pi-compact-ahead/policy/protocol"

const (
	// A provider that caches still misses now and then, such as after a compaction.
	readsRemembered = 3
	// leastWritten is the shortest input that providers put in their cache.
	leastWritten = 1024
)

// Cache is what the conversation's requests show of the provider's prompt cache.
type Cache struct {
	// TouchedAt is when the last request was sent, Pi's warming included, in Unix milliseconds.
	// It is 0 from a compaction or an edit until the next reply.
	TouchedAt int64
	// WritesAsInput says that the provider bills what is new to its cache as plain input, whatever the catalogue's price for writing.
	WritesAsInput bool

	// readsFor counts down the replies for which the last read still says something.
	readsFor int
	// missed has the model of each summary that missed the cache.
	missed []string
}

// Misses counts the summaries that were meant to come from a model's cache, and did not.
func (c Cache) Misses(model protocol.ModelRef) (count int) {
	for _, missed := range c.missed {
		if missed == model.String() {
			count++
		}
	}
	return count
}

// ReportsReads says that one of the last few replies was read from the cache.
func (c Cache) ReportsReads() bool { return c.readsFor > 0 }

// Warm says that the last request is still in a cache with this lifetime.
func (c Cache) Warm(now, lifetimeMs int64) bool {
	return c.TouchedAt > 0 && now < c.TouchedAt+lifetimeMs
}

func (c *Cache) add(entry protocol.Entry) {
	if billed := entry.Billed; billed != nil && (billed.CacheWrite > 0 || billed.Input >= leastWritten) {
		c.WritesAsInput = billed.CacheWrite == 0
	}
	switch billed := entry.Billed; {
	case entry.Kind == protocol.EntryCompaction, entry.Kind == protocol.EntryEdit:
		c.TouchedAt = 0
	case billed == nil:
	case billed.CacheRead > 0:
		c.TouchedAt, c.readsFor = billed.At, readsRemembered
	default:
		c.TouchedAt, c.readsFor = billed.At, max(c.readsFor-1, 0)
	}
}
