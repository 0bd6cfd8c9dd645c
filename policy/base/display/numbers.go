// Package display formats figures, tables and charts for people.
package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Tokens prints a count as 1.25M, 64.0K or 512.
func Tokens[N ~int](n N) string {
	switch {
	case n >= 1_000_000:
		return toFixed(float64(n)/1e6, 2) + "M"
	case n >= 1000:
		return toFixed(float64(n)/1e3, 1) + "K"
	default:
		return strconv.Itoa(int(n))
	}
}

// Round prints a count as briefly as a footer needs: 1.2M, 64K or 512.
func Round[N ~int](n N) string {
	switch {
	case n >= 999_500:
		return toFixed(float64(n)/1e6, 1) + "M"
	case n >= 1000:
		return toFixed(float64(n)/1e3, 0) + "K"
	default:
		return strconv.Itoa(int(n))
	}
}

// Percent prints a share with the given number of decimals.
func Percent[N ~int](part, whole N, decimals int) string {
	return toFixed(float64(part)/float64(max(whole, 1))*100, decimals) + "%"
}

// toFixed rounds as JavaScript does: an exact tie goes up, where strconv goes to even.
func toFixed(x float64, decimals int) string {
	if decimals == 0 { // Each step prints the footer, and formatting a fraction is slow.
		return strconv.FormatInt(int64(math.Round(x)), 10)
	}
	if tie := math.Mod(math.Ldexp(x, decimals+1), 2) == 1; tie {
		x = math.Nextafter(x, math.Inf(1))
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// Duration prints milliseconds as 0.4s, 31s or 2m05s.
func Duration(ms int64) string {
	seconds := (ms + 500) / 1000
	switch {
	case ms < 950:
		return fmt.Sprintf("0.%ds", max(1, (ms+50)/100))
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	default:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	}
}

// Dollars prints a cost in cents.
func Dollars(cost float64) string {
	if cost > 0 && math.Round(cost*100) == 0 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", cost)
}

// Count prints a number with its noun: 1 pin, 2 pins.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Plain makes outside text safe for a terminal: control characters become visible.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return unicode.ReplacementChar
		default:
			return r
		}
	}, text)
}

// Line is Plain text on one line of at most limit characters.
func Line(text string, limit int) string {
	line := []rune(Plain(strings.Join(strings.Fields(text), " ")))
	if len(line) > limit {
		line = append(line[:limit-1], '…')
	}
	return string(line)
}
