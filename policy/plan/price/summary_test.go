package price_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/work/summary"
)

const minute = 60_000

// talk is ten replies of 10K tokens, whose last request was sent at the first minute.
func talk(model string, more ...protocol.Entry) *price.Context {
	var store config.Store
	store.Configure(protocol.Configured{
		Model: protocol.ModelRef{Provider: "acme", ID: model}, Wire: protocol.Wire{Thinking: "medium"},
		Pi: protocol.PiSettings{KeepRecentTokens: 20_000}, Prices: protocol.Prices(flat),
	})
	b := branch.New()
	for i := range 10 {
		billed := &protocol.Billed{At: minute, CacheRead: 1}
		b.Add(protocol.Entry{ID: strconv.Itoa(i), Kind: protocol.EntryAssistant, Tokens: 10_000, Billed: billed})
	}
	for _, entry := range more {
		b.Add(entry)
	}
	agent := &run.Status{Kept: true, Now: 2 * minute, Size: 100_000, Window: 200_000}
	return &price.Context{Setup: new(store.Setup()), Branch: b.State, Run: agent, Summaries: &summary.Status{}}
}

// order is a job for the first 80K, whose survey has found the last request.
func order(c *price.Context) summary.Job {
	job := summary.Job{Coverage: c.Branch.Outline.Cover(8)}
	job.Kept = &protocol.KeptRequest{Leaf: "9", Model: c.Setup.Model, Thinking: "medium", Tokens: 100_000, Cached: 100_000}
	return job
}

func TestTheForecastAndTheJobAgree(t *testing.T) {
	const cached, byPi = 0.054, 0.354
	for name, c := range map[string]struct {
		change  func(*price.Context)
		reason  summary.Reason
		dollars float64
	}{
		"a warm cache":     {func(*price.Context) {}, price.FromCache, cached},
		"an expired cache": {func(c *price.Context) { c.Run.Now = 6*minute - price.CacheMarginMs }, price.Expired, byPi},
		"a cache that Pi has warmed": {func(c *price.Context) {
			*c = *talk("large", protocol.Entry{ID: "w", Kind: protocol.EntryWarming, Billed: &protocol.Billed{At: 5 * minute, CacheRead: 1}})
			c.Run.Now = 9 * minute
		}, price.FromCache, cached},
		"a recent GPT's longer lifetime": {func(c *price.Context) { *c = *talk("gpt-5.6-sol"); c.Run.Now = 30 * minute }, price.FromCache, cached},
		"an older GPT":                   {func(c *price.Context) { *c = *talk("gpt-5.5"); c.Run.Now = 6 * minute }, price.Expired, byPi},
		"replies that no longer read": {func(c *price.Context) {
			uncached := protocol.Entry{ID: "u", Kind: protocol.EntryAssistant, Billed: &protocol.Billed{At: minute, Input: 1}}
			*c = *talk("large", uncached, uncached, uncached)
		}, price.NoReads, byPi},
		"reuseCache is off":          {func(c *price.Context) { c.Setup.Settings.ReuseCache = false }, price.TurnedOff, byPi},
		"another thinking level":     {func(c *price.Context) { c.Setup.Settings.Thinking = "low" }, price.OtherThinking, byPi},
		"the same thinking level":    {func(c *price.Context) { c.Setup.Settings.Thinking = "medium" }, price.FromCache, cached},
		"an API that is not resent":  {func(c *price.Context) { c.Setup.Wire.NoResend = true }, price.NoResend, byPi},
		"one failure":                {func(c *price.Context) { c.Summaries.CacheFailures = 1 }, price.FromCache, cached},
		"two failures":               {func(c *price.Context) { c.Summaries.CacheFailures = 2 }, price.Unreliable, byPi},
		"a window that is just full": {func(c *price.Context) { c.Run.Window = 107_000 }, price.FromCache, cached},
		"a window that is too full":  {func(c *price.Context) { c.Run.Window = 106_999 }, price.NoRoom, byPi},
		"instructions that overflow": {func(c *price.Context) { c.Setup.Settings.Instructions = strings.Repeat("a", 400_000) }, price.NoRoom, byPi},
		"a dear cache":               {func(c *price.Context) { c.Setup.Prices.Base.CacheRead = 3.5 }, price.Dearer, byPi},
		"a step under the whole only": {func(c *price.Context) {
			c.Setup.Prices.Tiers = []protocol.Tier{{Above: 90_000, Rates: protocol.Rates{Input: 8, Output: 40, CacheRead: 0.4}}}
		}, price.FromCache, 2 * cached},
		"another summarizer": {func(c *price.Context) {
			c.Setup.Summarizer = &protocol.ModelFound{Prices: protocol.Prices{Base: protocol.Rates{Input: 2, Output: 10}}}
		}, price.OtherModel, byPi / 2},
	} {
		t.Run(name, func(t *testing.T) {
			context := talk("large")
			c.change(context)
			reason, _ := context.Forecast(100_000, 80_000, 1500)
			assert.Equal(t, c.reason, reason)
			assert.Equal(t, c.reason, context.Method(order(context), false).Reason)
			assert.InDelta(t, c.dollars, new(price.Meter).Balance(context).Summary, 0.001)
		})
	}
}

func TestAModelThatDropsItsThinkingMissesAfterALongRun(t *testing.T) {
	run := func(entries, size int) *price.Context {
		more := []protocol.Entry{{ID: "prompt", Kind: protocol.EntryUser}}
		for i := range entries {
			more = append(more, protocol.Entry{ID: "r" + strconv.Itoa(i), Kind: protocol.EntryAssistant, Tokens: size})
		}
		return talk("claude-haiku-4-5", more...)
	}
	for _, c := range []struct {
		entries, size int
		reason        summary.Reason
	}{{10, 100, price.FromCache}, {11, 100, price.Rethinks}, {1, 25_000, price.FromCache}, {1, 25_001, price.Rethinks}} {
		context := run(c.entries, c.size)
		job := order(context)
		job.Kept.Leaf = "r" + strconv.Itoa(c.entries-1)
		assert.Equal(t, c.reason, context.Method(job, false).Reason, c)
	}
	forecast, _ := run(1, 1).Forecast(100_000, 80_000, 1500)
	assert.Equal(t, price.Rethinks, forecast)
}

func TestWhatOnlyAJobShows(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*summary.Job)
		piWaits bool
		reason  summary.Reason
	}{
		"a redo":                        {change: func(j *summary.Job) { j.By = stored.ByRedo }, reason: price.NeverSent},
		"an overflow":                   {change: func(j *summary.Job) { j.By = stored.ByPieces }, reason: price.NeverSent},
		"the user's edit":               {change: func(j *summary.Job) { j.Edit = "mine" }, reason: price.NeverSent},
		"a failed attempt":              {change: func(j *summary.Job) { j.CacheFailed = true }, reason: price.Failed},
		"a restart":                     {change: func(j *summary.Job) { j.Kept = nil }, reason: price.NoRequest},
		"another branch's request":      {change: func(j *summary.Job) { j.Kept.Leaf = "gone" }, reason: price.NoRequest},
		"another model's request":       {change: func(j *summary.Job) { j.Kept.Model.ID = "small" }, reason: price.NoRequest},
		"a request that was not cached": {change: func(j *summary.Job) { j.Kept.Cached = 0 }, reason: price.NoReads},
		"a request that lacks a little": {change: func(j *summary.Job) { j.Kept.Leaf = "6" }, reason: price.FromCache},
		"a little, while Pi waits":      {change: func(j *summary.Job) { j.Kept.Leaf = "6" }, piWaits: true, reason: price.Behind},
		"a request that lacks much":     {change: func(j *summary.Job) { j.Kept.Leaf = "5" }, reason: price.Behind},
		"as much as is new":             {change: func(j *summary.Job) { j.Kept.Leaf, j.Done.Index = "6", 6 }, reason: price.Behind},
	} {
		context := talk("large")
		job := order(context)
		c.change(&job)
		assert.Equal(t, c.reason, context.Method(job, c.piWaits).Reason, name)
	}
}

func TestMissesOfAFreeCacheCountOnlyDuringARun(t *testing.T) {
	missed := func(id string) protocol.Entry {
		checkpoint := &stored.Checkpoint{Coverage: stored.Coverage{Through: "3"}, Summary: id, By: stored.ByAhead, Model: "acme/large", MissedCache: true}
		return protocol.Entry{ID: id, Kind: protocol.EntryStored, Data: stored.Entry{Checkpoint: checkpoint}.Encode()}
	}
	for name, c := range map[string]struct {
		free, running bool
		failures      int
		reason        summary.Reason
	}{
		"a cache that is paid for":  {reason: price.Unreliable},
		"a free one, in a run":      {free: true, running: true, reason: price.Unreliable},
		"a free one, between runs":  {free: true, reason: price.FromCache},
		"one that has failed twice": {free: true, failures: 2, reason: price.Unreliable},
	} {
		context := talk("large", missed("s1"), missed("s2"))
		if c.free {
			context.Setup.Server, context.Setup.Prices = config.Local, protocol.Prices{}
		}
		context.Run.Running, context.Summaries.CacheFailures = c.running, c.failures
		assert.Equal(t, c.reason, context.Method(order(context), false).Reason, name)
	}
}

func TestAFocusAndABriefBothNeedRoomInTheWindow(t *testing.T) {
	context := talk("large")
	job, long := order(context), strings.Repeat("a", 240_000)
	job.Focus = long
	assert.Equal(t, price.FromCache, context.Method(job, false).Reason)
	job.Brief = long
	assert.Equal(t, price.NoRoom, context.Method(job, false).Reason)
}

func TestWhatTheCacheMayLackOfASummary(t *testing.T) {
	reason := func(leaf string, piWaits bool) summary.Reason {
		context := talk("large")
		context.Setup.Pi.Keep = 15_000
		job := order(context)
		job.Kept.Leaf = leaf
		return context.Method(job, piWaits).Reason
	}
	assert.Equal(t, price.FromCache, reason("6", false), "two thirds of the retained window")
	assert.Equal(t, price.FromCache, reason("7", true), "nothing, while Pi waits")
}

func TestAJobIsToldWhatItsReadingCosts(t *testing.T) {
	context := talk("large")
	method := context.Method(order(context), false)
	assert.InDelta(t, 4, method.InputRate*1e6, 1e-9, "dollars for a million tokens")
	assert.InDelta(t, 0.024, method.CachedCost, 1e-9)
}

func TestTheSystemPromptAndTheSummaryMakeARunShortByComparison(t *testing.T) {
	context := talk("claude-haiku-4-5",
		protocol.Entry{ID: "c", Kind: protocol.EntryCompaction, Ref: "0", Tokens: 4000, System: 4000},
		protocol.Entry{ID: "prompt", Kind: protocol.EntryUser},
		protocol.Entry{ID: "r", Kind: protocol.EntryAssistant, Tokens: 27_000, Billed: &protocol.Billed{At: minute, CacheRead: 1}},
	)
	job := order(context)
	job.Kept.Leaf = "r"
	assert.Equal(t, price.FromCache, context.Method(job, false).Reason)
}

func TestARunIsJudgedByTheKeptRequestAndNotByThePromptAfterIt(t *testing.T) {
	context := talk("claude-haiku-4-5",
		protocol.Entry{ID: "first", Kind: protocol.EntryUser}, protocol.Entry{ID: "long", Kind: protocol.EntryAssistant, Tokens: 30_000},
		protocol.Entry{ID: "second", Kind: protocol.EntryUser}, protocol.Entry{ID: "short", Kind: protocol.EntryAssistant, Tokens: 1},
	)
	job := order(context)
	job.Kept.Leaf = "long"
	assert.Equal(t, price.Rethinks, context.Method(job, false).Reason)
}

func TestARequestIsOfNoUseOnceItsMessagesHaveChanged(t *testing.T) {
	reply := protocol.Entry{ID: "r", Kind: protocol.EntryAssistant, Tokens: 1, Billed: &protocol.Billed{At: minute, CacheRead: 1}}
	for name, change := range map[string]protocol.Entry{
		"a compaction": {ID: "c", Kind: protocol.EntryCompaction, Ref: "0"},
		"an edit":      {ID: "e", Kind: protocol.EntryEdit, Ref: "2", Tokens: 10},
	} {
		context := talk("large", change, reply)
		assert.Equal(t, price.NoRequest, context.Method(order(context), false).Reason, name)
	}
}

func TestASummaryFromTheCacheEndsAtAMessage(t *testing.T) {
	context := talk("large", protocol.Entry{ID: "label", Kind: protocol.EntryOther})
	job := order(context)
	job.Kept.Leaf = "label"
	assert.Equal(t, 10, context.Method(job, false).Seen)
}
