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

// Billed is one of the conversation's requests, as the provider counted it. Input leaves the cached tokens out.
type Billed struct {
	// At is when the request was sent, in Unix milliseconds.
	At         int64 `json:"at"`
	Input      int   `json:"input,omitempty"`
	Output     int   `json:"output,omitempty"`
	CacheRead  int   `json:"cacheRead,omitempty"`
	CacheWrite int   `json:"cacheWrite,omitempty"`
}
