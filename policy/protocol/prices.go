package protocol

// Rates are dollars for a million tokens.
type Rates struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
}

// Prices are a model's, from Pi's catalogue. They are zero for a model that has none.
type Prices struct {
	Base  Rates  `json:"base"`
	Tiers []Tier `json:"tiers,omitempty"`
}

// Tier prices the whole of a request whose input is larger than Above.
type Tier struct {
	Above int   `json:"above"`
	Rates Rates `json:"rates"`
}

// At returns the rates for a request with this much input, cached or not.
func (p Prices) At(input int) Rates {
	inForce := Tier{Above: -1, Rates: p.Base}
	for _, tier := range p.Tiers {
		if input > tier.Above && tier.Above > inForce.Above {
			inForce = tier
		}
	}
	return inForce.Rates
}

// Billed is one of the conversation's requests, as the provider counted it. Input leaves the cached tokens out.
type Billed struct {
	// At is when the request was sent, in Unix milliseconds.
	At         int64 `json:"at"`
	Input      int   `json:"input,omitempty"`
	Output     int   `json:"output,omitempty"`
	CacheRead  int   `json:"cacheRead,omitempty"`
	CacheWrite int   `json:"cacheWrite,omitempty"`
}

// Dollars prices a request.
func (p Prices) Dollars(b Billed) float64 {
	rates := p.At(b.Input + b.CacheRead + b.CacheWrite)
	return (rates.Input*float64(b.Input) + rates.Output*float64(b.Output) +
		rates.CacheRead*float64(b.CacheRead) + rates.CacheWrite*float64(b.CacheWrite)) / 1e6
}
