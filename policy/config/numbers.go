package config

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const (
	maxTokens         = 1_000_000_000
	maxTimeoutSeconds = 86_400
)

// Compiled on first use, to keep them out of the module's start-up.
var (
	// groupedDigits is 75,000 or 75_000 or 75 000.
	groupedDigits = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[1-9]\d{0,2}([,_'’\p{Zs}]\d{3})+$`)
	})
	// pointOrGroup is 75.000, which is seventy-five in some countries and a thousand times that in others.
	pointOrGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`) })
)

func percent(n *node) (float64, string) {
	value, ok := decimal(strings.TrimSuffix(n.word(), "%"))
	// A value under 1 could be a fraction as well as a percentage, and a full window is never reached.
	if !ok || value < 1 || value > 99 {
		return 0, "a percentage from 1 to 99, such as 40 for 40%"
	}
	return value, ""
}

func ratio(n *node) (float64, string) {
	value, ok := decimal(scaled(n.word(), "%", "e-2"))
	if !ok || value < 0.05 || value > 0.99 {
		return 0, "a share from 0.05 to 0.99, such as 0.75 for 75%"
	}
	return value, ""
}

func tokenCount(n *node) (int, string) {
	return whole(inTokens(n.word()), 1, maxTokens, `a whole number of tokens from 1 to a billion, such as 150000 or "150k"`)
}

func tokenBudget(n *node) (int, string) {
	return whole(inTokens(n.word()), 0, maxTokens, `a whole number of tokens from 0 to a billion, such as 8000 or "8k"`)
}

func seconds(n *node) (int, string) {
	return whole(strings.TrimSuffix(n.word(), "s"), 1, maxTimeoutSeconds, "a whole number of seconds from 1 to 86400")
}

func inTokens(text string) string { return scaled(scaled(text, "k", "e3"), "m", "e6") }

// scaled replaces a unit with an exponent. Unlike multiplying, that makes 1.1k exactly 1100.
func scaled(text, unit, exponent string) string {
	if number, ok := strings.CutSuffix(text, unit); ok {
		return strings.TrimSpace(number) + exponent
	}
	return text
}

func whole(text string, least, most float64, must string) (int, string) {
	if pointOrGroup().MatchString(text) {
		return 0, "written without a point, which could mark decimals or thousands"
	}
	if groupedDigits().MatchString(text) {
		text = strings.Join(strings.FieldsFunc(text, notDigit), "")
	}
	value, ok := decimal(text)
	if !ok || value != math.Trunc(value) || value < least || value > most {
		return 0, must
	}
	return int(value), ""
}

// decimal parses a number, but not the hexadecimal, infinities and NaN that strconv also takes.
func decimal(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && strings.Trim(text, "0123456789.e+-_") == ""
}

func notDigit(r rune) bool { return r < '0' || r > '9' }

func startsWithDigit(text string) bool { return text != "" && !notDigit(rune(text[0])) }
