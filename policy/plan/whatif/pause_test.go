package whatif_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

// request is sent after so many seconds. Its sizes are in thousands of tokens, and what it writes is new.
func request(seconds int64, read, written int) branch.Request {
	r := branch.Request{Added: tokens.Count(written * 1000), Summarized: tokens.Count(written * 1000), Density: 1}
	r.At, r.CacheRead, r.CacheWrite = 1+seconds*1000, read*1000, written*1000
	return r
}

func with(r branch.Request, change func(*branch.Request)) branch.Request {
	change(&r)
	return r
}

func opensRun(r *branch.Request) { r.OpensRun = true }
func calls(r *branch.Request)    { r.Calls = true }
func uncached(r *branch.Request) { r.Input, r.CacheRead, r.CacheWrite = r.CacheRead+r.CacheWrite, 0, 0 }

func play(terms whatif.Terms, strategy config.Strategy, requests ...branch.Request) *whatif.Conversation {
	c, turns := whatif.New(terms, strategy), whatif.Turns{}
	for _, r := range requests {
		if turn := turns.Next(r, &terms); turn != nil {
			c.Play(turn)
		}
	}
	return c
}

// dollars prices thousands of tokens at the rates of terms.
func dollars(input, read, written, output float64) float64 {
	return (4*input + 0.2*read + 5*written + 20*output) / 1000
}

func TestPlainPiPaysForEachPauseAsItsWarmingWould(t *testing.T) {
	for name, c := range map[string]struct {
		change        func(*config.Setup)
		size          int
		seconds       int64
		prompt        bool
		refreshes     float64
		writesItAgain bool
	}{
		"a slow tool":                {size: 100, seconds: 600, refreshes: 2},
		"a tool that takes all day":  {size: 100, seconds: 86_400, refreshes: 13, writesItAgain: true},
		"a user who reads":           {size: 100, seconds: 600, prompt: true, refreshes: 2},
		"a user who leaves":          {size: 100, seconds: 86_400, prompt: true, refreshes: 6, writesItAgain: true},
		"and is back just in time":   {size: 100, seconds: 6*270 + 300, prompt: true, refreshes: 6},
		"too little to warm if idle": {size: 90, seconds: 600, prompt: true, writesItAgain: true},
		"too little even in a run":   {size: 10, seconds: 600, writesItAgain: true},
		"warming in runs":            {change: func(s *config.Setup) { s.Warming = protocol.WarmsInRuns }, size: 100, seconds: 600, refreshes: 2},
		"but not between them":       {change: func(s *config.Setup) { s.Warming = protocol.WarmsInRuns }, size: 100, seconds: 600, prompt: true, writesItAgain: true},
		"no warming":                 {change: func(s *config.Setup) { s.Warming = "" }, size: 100, seconds: 600, writesItAgain: true},
		"a short lifetime":           {change: func(s *config.Setup) { s.CacheLifetimeMs = 60_000 }, size: 100, seconds: 600, refreshes: 12},
		"one too short to warm":      {change: func(s *config.Setup) { s.CacheLifetimeMs = 10_000 }, size: 100, seconds: 600, writesItAgain: true},
	} {
		terms, size := terms(), float64(c.size)
		if c.change != nil {
			c.change(&terms.Setup)
		}
		second := request(c.seconds, 0, c.size)
		second.OpensRun = c.prompt
		want := dollars(0, (c.refreshes+1)*size, size, c.refreshes/1000)
		if c.writesItAgain {
			want = dollars(0, c.refreshes*size, 2*size, c.refreshes/1000)
		}
		assert.InDelta(t, want, play(terms, whatif.PlainPi, request(0, 0, c.size), second).Dollars, 1e-9, name)
	}
}

func TestPlainPiPaysWhatWasPaidWithoutTheRecordedCompactions(t *testing.T) {
	first := request(0, 0, 50)
	compacted := func(seconds int64) branch.Request {
		return with(request(seconds, 0, 20), func(r *branch.Request) { r.Compacted, r.Added = true, 5000 })
	}
	undone := with(request(2, 0, 56), func(r *branch.Request) { r.Compacted, r.Revised, r.Calls, r.Added = true, true, true, 1000 })
	for name, c := range map[string]struct {
		requests []branch.Request
		want     float64
	}{
		"output":                     {[]branch.Request{with(first, func(r *branch.Request) { r.Output = 2000 })}, dollars(0, 0, 50, 2)},
		"no cache":                   {[]branch.Request{with(first, uncached), with(request(600, 50, 10), uncached)}, dollars(110, 0, 0, 0)},
		"a hit that leaves some out": {[]branch.Request{first, request(1, 40, 20)}, dollars(0, 40, 70, 0)},
		"a miss after the tools":     {[]branch.Request{first, request(1, 5, 55)}, dollars(0, 5, 105, 0)},
		"a miss at the very end":     {[]branch.Request{first, request(300, 5, 55)}, dollars(0, 5, 105, 0)},
		"half, long after its term":  {[]branch.Request{first, request(900, 25, 35)}, dollars(0, 25, 85, 0)},
		"a hit that warming bought":  {[]branch.Request{first, {Warming: true}, request(900, 50, 10)}, dollars(0, 0, 110, 0)},
		"and the hit after that":     {[]branch.Request{first, {Warming: true}, request(1, 50, 0), request(900, 50, 10)}, dollars(0, 100, 60, 0)},
		"a request without a time":   {[]branch.Request{with(first, func(r *branch.Request) { r.At = 0 }), request(900, 5, 55)}, dollars(0, 5, 105, 0)},
		"a compaction":               {[]branch.Request{first, request(0, 50, 0), compacted(300)}, dollars(0, 100, 55, 0)},
		"a compaction in a pause":    {[]branch.Request{first, request(0, 50, 0), compacted(301)}, dollars(0, 50, 105, 0)},
		"what was read again":        {[]branch.Request{first, with(compacted(1), calls), with(request(2, 20, 10), calls), request(3, 30, 10)}, dollars(0, 50+55+55, 50+5+0+5, 0)},
		"which a prompt is not":      {[]branch.Request{first, compacted(1), request(2, 20, 10)}, dollars(0, 50+55, 50+5+10, 0)},
		"an undo":                    {[]branch.Request{first, compacted(1), undone, request(3, 56, 10)}, dollars(0, 50+55+56, 50+5+1+10, 0)},
		"writes billed as input":     {[]branch.Request{first, with(request(1, 50, 10), func(r *branch.Request) { r.WritesAsInput = true })}, dollars(10, 50, 50, 0)},
	} {
		terms := terms()
		terms.Setup.Warming = ""
		assert.InDelta(t, c.want, play(terms, whatif.PlainPi, c.requests...).Dollars, 1e-9, name)
	}
}

// steady is a run whose requests each add 10K, of which Pi's summarizer reads half. The first has a system prompt of 5K.
func steady(count int) (requests []branch.Request) {
	for i := range count {
		requests = append(requests, with(request(0, 10*i, 10), func(r *branch.Request) { r.Fixed, r.Summarized, r.Said = 5000, 5000, 100 }))
	}
	return requests
}

func TestWhatPisOwnCompactionCostsAndLeaves(t *testing.T) {
	before, after := play(terms(), whatif.PlainPi, steady(18)...), play(terms(), whatif.PlainPi, steady(19)...)
	assert.EqualValues(t, 5000+2*1500+20_000, after.Size(), "the system prompt, two summaries and what Pi keeps")
	assert.InDelta(t, dollars(165.0/2+1, 5, 23, 3), after.Dollars-before.Dollars, 1e-9)

	again := play(terms(), whatif.PlainPi, steady(35)...)
	assert.Equal(t, 2, again.Compactions)
	assert.InDelta(t, dollars(1.5+160.0/2+1, 5, 23, 3), again.Dollars-play(terms(), whatif.PlainPi, steady(34)...).Dollars, 1e-9)

	dense := steady(19)
	dense[18].Density = 2
	assert.EqualValues(t, 5000+2*1500+40_000, play(terms(), whatif.PlainPi, dense...).Size(), "Pi keeps by its own estimate")
}

func TestTheModelReadsAgainAfterOurCompaction(t *testing.T) {
	requests := steady(13)
	compacted := play(terms(), config.Ahead, requests[:11]...)
	assert.EqualValues(t, 5000+1500+1100+30_000, compacted.Size(), "the record holds what the user said")

	requests[10], requests[11] = with(requests[10], calls), with(requests[11], calls)
	assert.InDelta(t, dollars(0, 37.6, 10+15, 0), play(terms(), config.Ahead, requests[:12]...).Dollars-compacted.Dollars, 1e-9)
	assert.EqualValues(t, 37_600+15_000+20_000, play(terms(), config.Ahead, requests...).Size(), "only once")
}

func TestPiFindsNothingToCompactInOneHugeExchange(t *testing.T) {
	assert.Zero(t, play(terms(), whatif.PlainPi, request(0, 0, 7), request(0, 7, 180)).Compactions)
	assert.Equal(t, 1, play(terms(), whatif.PlainPi, request(0, 0, 8), request(0, 8, 180)).Compactions)
}

func TestNothingIsWarmedForAPromptThatFindsANewContext(t *testing.T) {
	cost := func(seconds int64) float64 {
		return play(terms(), config.Settle, request(0, 0, 100), request(0, 100, 10), with(request(seconds, 0, 120), opensRun)).Dollars
	}
	assert.InDelta(t, cost(301), cost(1500), 1e-9)
}

func TestEconomyCompactsOnceTheOldContextHasCostAsMuch(t *testing.T) {
	terms := terms()
	terms.Window = 1_000_000
	// At 136.5K, the 100K beyond what a compaction leaves cost 2 cents a request. The summary costs 6, and the new cache 18.
	requests := []branch.Request{request(0, 0, 126), with(request(0, 126, 10), func(r *branch.Request) { r.CacheWrite += 500 })}
	for play(terms, config.Economy, requests...).Compactions == 0 && len(requests) < 100 {
		requests = append(requests, with(request(0, 136, 0), func(r *branch.Request) { r.CacheRead += 500 }))
	}
	assert.Len(t, requests, 15)
}

func TestTheTokensOfEveryRequestAreCounted(t *testing.T) {
	c := play(terms(), whatif.PlainPi, with(request(0, 0, 40), uncached), request(1, 0, 50), request(2, 50, 10))
	assert.EqualValues(t, 150_000, c.Input)
	assert.EqualValues(t, 100_000, c.Uncached)
}

func TestWhichPausesPiWouldHaveBridged(t *testing.T) {
	first := request(0, 0, 50)
	for name, c := range map[string]struct {
		first, second branch.Request
		want          float64
	}{
		"one that just reaches its interval":  {first, request(270, 50, 10), dollars(0, 100, 60, 0.001)},
		"or the cache's lifetime":             {first, request(300, 50, 10), dollars(0, 100, 60, 0.001)},
		"one that left only the tools cached": {first, request(900, 5, 55), dollars(0, 200, 60, 0.003)},
		"not one that half of it outlived":    {first, request(900, 25, 35), dollars(0, 25, 85, 0)},
		"nor one of unknown length":           {with(first, func(r *branch.Request) { r.At = 0 }), request(900, 5, 55), dollars(0, 5, 105, 0)},
	} {
		assert.InDelta(t, c.want, play(terms(), whatif.PlainPi, c.first, c.second).Dollars, 1e-9, name)
	}
}

func TestAFirstRequestFindsWhatOtherConversationsLeftInTheCache(t *testing.T) {
	assert.InDelta(t, dollars(0, 10, 40, 0), play(terms(), whatif.PlainPi, request(0, 10, 40)).Dollars, 1e-9)
}

func TestWithoutACacheOurSummaryIsPaidInFull(t *testing.T) {
	requests := steady(8)
	for i := range requests {
		uncached(&requests[i])
	}
	extra := play(terms(), config.Ahead, requests...).Dollars - play(terms(), whatif.PlainPi, requests...).Dollars
	assert.InDelta(t, dollars(75.0/2+1, 0, 0, 1.5), extra, 1e-9)
}

func TestThinkingIsPaidForEachSummary(t *testing.T) {
	thinks := terms()
	thinks.Thinking = 1000
	extra := func(strategy config.Strategy, requests int) float64 {
		return play(thinks, strategy, steady(requests)...).Dollars - play(terms(), strategy, steady(requests)...).Dollars
	}
	assert.InDelta(t, dollars(0, 0, 0, 1), extra(config.Ahead, 11), 1e-9)
	assert.InDelta(t, dollars(0, 0, 0, 2), extra(whatif.PlainPi, 19), 1e-9, "Pi writes two")
}

func TestEachCompactionHasASummaryOfItsOwn(t *testing.T) {
	c := play(terms(), config.Ahead, steady(18)...)
	assert.Equal(t, 2, c.Compactions)
	assert.EqualValues(t, 5000+1500+1800+30_000, c.Size())
}

func TestWeFindNothingToCompactInOneHugeExchange(t *testing.T) {
	assert.Zero(t, play(terms(), config.Ahead, request(0, 0, 7), request(0, 7, 100)).Compactions)
	assert.Equal(t, 1, play(terms(), config.Ahead, request(0, 0, 8), request(0, 8, 100)).Compactions)
}

func TestEconomyWaitsLongerForADearerSummary(t *testing.T) {
	terms := terms()
	terms.Window, terms.Setup.Settings.ReuseCache = 1_000_000, false
	// The 100K beyond what a compaction leaves cost 2 cents a request. Pi's summarizer costs 50, and the new cache 18.
	requests := []branch.Request{request(0, 0, 126), with(request(0, 126, 10), func(r *branch.Request) { r.CacheWrite += 500 })}
	for play(terms, config.Economy, requests...).Compactions == 0 && len(requests) < 100 {
		requests = append(requests, with(request(0, 136, 0), func(r *branch.Request) { r.CacheRead += 500 }))
	}
	assert.Len(t, requests, 37)
}

func TestWhatStaysAfterACompactionIsNoWasteToEconomy(t *testing.T) {
	terms := terms()
	terms.Window, terms.Summary, terms.Reread = 1_000_000, 60_000, 0
	// The first compaction leaves the summary and 30K. That is above the floor, but another would leave as much.
	requests := []branch.Request{request(0, 0, 400), request(0, 400, 30)}
	for range 300 {
		requests = append(requests, request(0, 430, 0))
	}
	c := play(terms, config.Economy, append(requests, request(0, 430, 20), request(0, 450, 20), request(0, 470, 0))...)
	assert.Equal(t, 1, c.Compactions)
}
