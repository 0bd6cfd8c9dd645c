package config

import (
	"strconv"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

const (
	defaultCacheLifetimeMs = 5 * 60_000
	// OpenAI documents this for GPT-5.6 and later, but Pi's catalogue does not have it.
	newGPTCacheLifetimeMs = 30 * 60_000
)

// cacheLifetimeMs is the catalogue's figure for the active model, or else what providers commonly keep.
func cacheLifetimeMs(event protocol.Configured) int64 {
	if event.CacheLifetimeMs > 0 {
		return event.CacheLifetimeMs
	}
	_, name, _ := strings.Cut(event.Model.ID, "gpt-")
	version, _, _ := strings.Cut(name, "-")
	majorText, minorText, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(majorText)
	minor, _ := strconv.Atoi(minorText)
	// Azure calls GPT-3.5 "gpt-35".
	if len(majorText) == 1 && (major > 5 || major == 5 && minor >= 6) {
		return newGPTCacheLifetimeMs
	}
	return defaultCacheLifetimeMs
}
