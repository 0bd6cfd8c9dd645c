package sim

import (
	"strconv"

	"pi-compact-ahead/policy/protocol"
)

// Tariff is a model's price list. The zero Tariff has no prices.
type Tariff string

// The price lists.
const (
	CheapReads Tariff = "cheap reads" // a twentieth of the input price
	DearReads  Tariff = "dear reads"  // half of it, and no price for writing
	Stepped    Tariff = "stepped"     // five times the price above a third of the window
)

const cacheLifetimeMs = 300_000

func (m Model) prices() protocol.Prices {
	cheap := protocol.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}
	switch m.Tariff {
	case CheapReads:
		return protocol.Prices{Base: cheap}
	case DearReads:
		return protocol.Prices{Base: protocol.Rates{Input: 4, Output: 8, CacheRead: 2}}
	case Stepped:
		dear := protocol.Rates{Input: 20, Output: 100, CacheRead: 1, CacheWrite: 25}
		return protocol.Prices{Base: cheap, Tiers: []protocol.Tier{{Above: m.Window / 3, Rates: dear}}}
	default:
		return protocol.Prices{}
	}
}

func (m Model) ref() protocol.ModelRef {
	flag := func(on bool) string { return strconv.FormatBool(on)[:1] }
	id := strconv.Itoa(m.Window) + " " + strconv.Itoa(m.Drift) + flag(m.Silent) + flag(m.Caches) + flag(m.Virtual) + flag(m.Warmed) + string(m.Tariff)
	return protocol.ModelRef{Provider: "sim", ID: id}
}
