// Package price turns tokens into dollars, at the prices of a model in Pi's catalogue.
package price

// Rates are dollars for a million tokens.
type Rates struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
}

// Tier has the rates for the whole of a request whose input is above a size.
type Tier struct {
	Rates
	Above int `json:"inputTokensAbove"`
}

// List is a model's prices, in the form of Pi's model.cost.
type List struct {
	Rates
	Tiers []Tier `json:"tiers,omitempty"`
}

// Tokens are those of one request. Input was neither read from the cache nor written to it.
type Tokens struct{ Input, Read, Written, Output int }

// Dollars is the price of one request. New is its input that was not read from the cache.
type Dollars struct{ Read, New, Output float64 }

// Total is the sum of the parts.
func (d Dollars) Total() float64 { return d.Read + d.New + d.Output }

// Of prices a request as Pi's calculateCost does.
func (l List) Of(t Tokens) Dollars {
	tier := Tier{Rates: l.Rates, Above: -1}
	for _, other := range l.Tiers {
		if t.Input+t.Read+t.Written > other.Above && other.Above > tier.Above {
			tier = other
		}
	}
	return Dollars{
		Read:   tier.CacheRead * float64(t.Read) / 1e6,
		New:    (tier.Input*float64(t.Input) + tier.CacheWrite*float64(t.Written)) / 1e6,
		Output: tier.Output * float64(t.Output) / 1e6,
	}
}

// Request divides up one of the agent's requests. A provider with no price for writing bills new tokens as input.
func (l List) Request(size, cached, output int) Tokens {
	if l.CacheWrite == 0 {
		return Tokens{Read: cached, Input: size - cached, Output: output}
	}
	return Tokens{Read: cached, Written: size - cached, Output: output}
}
