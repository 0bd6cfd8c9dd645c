// Package refusal tells a provider's errors apart. Pi gives only their text, in which a number may be a status, a size or part of an id.
package refusal

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"pi-compact-ahead/policy/base/tokens"
)

// Cause is why a request was refused.
type Cause int

// The causes.
const (
	Other Cause = iota
	Credentials
	TooManyBytes
	TooManyImages
	TooManyTokens
)

// Compiling is slow in wasm, and most conversations meet no error.
func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + strings.Join(alternatives, "|")) })
}

var (
	// The status leads the text, after any words of Pi's. Google's client has it only in the body.
	status = pattern(`^(?:[\w -]+ failed: )?(?:[\w -]+ API error \()?(\d{3})\b`, `"code\\?": ?(\d{3})\b`)
	// Groq answers 413 to a request that is over a minute's allowance.
	rate   = pattern(`rate.limit`, `per min`)
	images = pattern(`too many image`, `too much media`, `many-image`, `number of (?:input )?images`,
		`(?:at most|up to|maximum of|more than) \d+ image`)
	bytes  = pattern(`request_too_large`, `body exceeds \d+ bytes`, `payload size exceeds`, `(?:entity|payload|body) (?:is )?too large`)
	window = pattern(`> (\d+) maximum`, `(\d+) maximum context`, `"n_ctx": ?(\d+)`,
		`(?:(?:context|prompt|input) (?:length|size)|tokens allowed|limit)(?: is| of|:)? \(?(\d[\d,]*)`)
)

// Of reads an error. Overflow says that Pi takes it for a request that was too long.
func Of(message string, overflow bool) Cause {
	switch status := number(status(), message); {
	case status == 401, status == 403:
		return Credentials
	case rate().MatchString(message):
		return Other
	case images().MatchString(message):
		return TooManyImages
	case status == 413 && Window(message) == 0, bytes().MatchString(message):
		return TooManyBytes
	case overflow:
		return TooManyTokens
	default:
		return Other
	}
}

// smallestWindow keeps a limit on something else from passing for a window.
const smallestWindow = 2048

// Window is the one that an error about tokens names, or 0.
func Window(message string) tokens.Count {
	if size := number(window(), message); size >= smallestWindow && strings.Contains(strings.ToLower(message), "token") {
		return tokens.Counted(size)
	}
	return 0
}

// number is what the alternative that matches has captured, or 0.
func number(alternatives *regexp.Regexp, message string) int {
	match := alternatives.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(strings.ReplaceAll(cmp.Or(match[1:]...), ",", ""))
	return n
}
