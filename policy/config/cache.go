package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

const (
	minuteMs = 60_000
	hourMs   = 60 * minuteMs
)

// cacheLifetimeMs is the catalogue's figure for the active model, or else what its provider documents.
func cacheLifetimeMs(event protocol.Configured) int64 {
	return cmp.Or(event.CacheLifetimeMs, documentedLifetimeMs(event))
}

func documentedLifetimeMs(event protocol.Configured) int64 {
	id, api := strings.ToLower(event.Model.ID), event.Wire.API
	switch {
	case cachesForAnHour(event):
		return hourMs
	case isNewGPT(id):
		return 30 * minuteMs
	case event.LongRetention && (api == "openai-responses" || api == "openai-completions"):
		return 24 * hourMs
	// DeepSeek says "a few hours to a few days". Gateways pass its own name for a model on, and other hosts have theirs.
	case event.Model.Provider == "deepseek", strings.HasPrefix(id, "deepseek") && !strings.HasPrefix(id, "deepseek-ai"):
		return 3 * hourMs
	case event.Model.Provider == "groq":
		return 2 * hourMs
	default:
		return 5 * minuteMs
	}
}

// cachesForAnHour says that Pi asks for Anthropic's longer lifetime.
func cachesForAnHour(event protocol.Configured) bool {
	return event.LongRetention && (event.Wire.API == "anthropic-messages" || strings.Contains(event.Model.ID, "claude"))
}

// isNewGPT is true from GPT-5.6 on.
func isNewGPT(id string) bool {
	_, name, _ := strings.Cut(id, "gpt-")
	version, _, _ := strings.Cut(name, "-")
	majorText, minorText, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(majorText)
	minor, _ := strconv.Atoi(minorText)
	// Azure calls GPT-3.5 "gpt-35".
	return len(majorText) == 1 && (major > 5 || major == 5 && minor >= 6)
}

// pricesInForce are the catalogue's, but for writes that last an hour. Those cost twice the input.
func pricesInForce(event protocol.Configured) protocol.Prices {
	prices := event.Prices
	if cachesForAnHour(event) {
		prices.Base.CacheWrite, prices.Tiers = 2*prices.Base.Input, slices.Clone(prices.Tiers)
		for i, tier := range prices.Tiers {
			prices.Tiers[i].Rates.CacheWrite = 2 * tier.Rates.Input
		}
	}
	return prices
}
