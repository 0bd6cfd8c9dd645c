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
func Of(text string) Estimate { return Estimate((utf8.RuneCountInString(text) + 3) / 4) }

// AsCount takes an estimate at face value, as Pi does for messages that the provider has yet to count.
func (e Estimate) AsCount() Count { return Count(e) }
