package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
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

var (
	// A percentage under 1 could be a fraction as well, and a full window is never reached.
	percent = kind[float64]{allowed: "a percentage from 1 to 99, such as 40 for 40%", read: func(f field) (float64, error) {
		return decimal(strings.TrimSuffix(f.word(), "%"), 1, maxPercent)
	}}
	share = kind[float64]{allowed: "a share from 0.05 to 0.99, such as 0.75 for 75%", read: func(f field) (float64, error) {
		return decimal(scaled(f.word(), "%", "e-2"), 0.05, 0.99)
	}}
	tokenCount = kind[int]{allowed: `a whole number of tokens from 1 to a billion, such as 150000 or "150k"`, read: func(f field) (int, error) {
		return f.tokens(1, 1000)
	}}
	tokenBudget = kind[*int]{allowed: `a whole number of tokens from 0 to a billion, such as 8000 or "8k"`, read: func(f field) (*int, error) {
		tokens, err := f.tokens(0, 100)
		return &tokens, err
	}}
	seconds = kind[int]{allowed: "a whole number of seconds from 1 to 86400", read: func(f field) (int, error) {
		return whole(strings.TrimSuffix(f.word(), "s"), 1, maxTimeoutSeconds)
	}}
)

// percentOrTokens names the key that a lone value of compactAt stands for. A small number could be either.
func percentOrTokens(f field) (string, error) {
	if strings.HasSuffix(f.word(), "%") {
		return percentKey, nil
	}
	_, err := whole(inTokens(f.word()), 1000, maxTokens)
	return tokensKey, err
}

// tokens reads a count, and warns of one so small that its k has probably been left out. 0 and 1 are taken as meant.
func (f field) tokens(least float64, usual int) (int, error) {
	count, err := whole(inTokens(f.word()), least, maxTokens)
	if err == nil && count > 1 && count < usual {
		f.report(fmt.Sprintf(`counts single tokens, and is under %d. For thousands add a k, as in "50k".`, usual))
	}
	return count, err
}

func inTokens(text string) string { return scaled(scaled(text, "k", "e3"), "m", "e6") }

// scaled replaces a unit with an exponent. Unlike multiplying, that makes 1.1k exactly 1100.
func scaled(text, unit, exponent string) string {
	if number, ok := strings.CutSuffix(text, unit); ok {
		return strings.TrimSpace(number) + exponent
	}
	return text
}

func whole(text string, least, most float64) (int, error) {
	if pointOrGroup().MatchString(text) {
		return 0, errors.New("written without a point, which could mark decimals or thousands")
	}
	if groupedDigits().MatchString(text) {
		text = strings.Join(strings.FieldsFunc(text, notDigit), "")
	}
	value, err := decimal(text, least, most)
	return int(value), cmp.Or(err, allowedIf(value == math.Trunc(value)))
}

// decimal parses a number, but not the hexadecimal, infinities and NaN that strconv also takes.
func decimal(text string, least, most float64) (float64, error) {
	text = strings.TrimSpace(text)
	value, err := strconv.ParseFloat(text, 64)
	return value, allowedIf(err == nil && strings.Trim(text, "0123456789.e+-_") == "" && value >= least && value <= most)
}

func notDigit(r rune) bool { return r < '0' || r > '9' }

func startsWithDigit(text string) bool { return text != "" && !notDigit(rune(text[0])) }
