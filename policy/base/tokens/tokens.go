// Package tokens keeps the two measures of size apart. For code they differ by
// a third, and for Chinese several times over. branch.Gauge converts between them.
package tokens

import "unicode/utf8"

// Estimate is a size as Pi estimates it, at four characters a token.
type Estimate int

// Count is a size as the provider counts it. Windows, thresholds and prices are in these.
type Count int

// most keeps a figure from a provider or a damaged file safe to add up.
const most = 1 << 30

// Estimated takes in an Estimate from outside.
func Estimated(n int) Estimate { return Estimate(min(max(n, 0), most)) }

// Counted takes in a Count from outside.
func Counted(n int) Count { return Count(min(max(n, 0), most)) }

// Of is Pi's estimate of a text.
func Of(text string) Estimate { return Estimate((characters(text) + 3) / 4) }

// characters takes ASCII eight bytes at a time, since every step measures the summary that is waiting.
func characters(text string) int {
	count := 0
	for len(text) > 0 {
		if len(text) >= 8 && text[0]|text[1]|text[2]|text[3]|text[4]|text[5]|text[6]|text[7] < utf8.RuneSelf {
			text, count = text[8:], count+8
			continue
		}
		_, size := utf8.DecodeRuneInString(text)
		text, count = text[size:], count+1
	}
	return count
}

// AsCount takes an estimate at face value, as Pi does for messages that the provider has yet to count.
func (e Estimate) AsCount() Count { return Count(e) }
