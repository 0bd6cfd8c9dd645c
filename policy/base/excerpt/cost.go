// Package excerpt measures, cuts and frames text that is quoted to a model.
package excerpt

// Cost is a cautious estimate of a text's size, in fractions of a token so that costs add up exactly.
type Cost int

// Token is the cost of one token.
const Token Cost = 6

// MaxBytesPerToken is the most valid UTF-8 that one token's cost can buy.
const MaxBytesPerToken = 3

// Tokens rounds the cost up to whole tokens.
func (c Cost) Tokens() int { return int((c + Token - 1) / Token) }

// Measure estimates a text. It errs high, because budgets must hold with any
// tokenizer: Pi's four characters a token are far too few tokens for code,
// numbers and most scripts.
func Measure(text string) Cost {
	var total Cost
	for i := range len(text) {
		total += byteCost(text[i])
	}
	return total
}

// byteCost charges a whole character to its first byte.
func byteCost(b byte) Cost {
	switch {
	case b >= 'a' && b <= 'z', b == ' ':
		return Token / 3
	case b >= '0' && b <= '9':
		return Token
	case b < 0x80:
		return Token / 2
	case b < 0xC0:
		return 0
	case b == 0xD0, b == 0xD1: // Cyrillic
		return Token * 2 / 3
	case b < 0xE0, b == 0xE3: // The second is Japanese kana, and the punctuation that Chinese shares.
		return Token
	case b < 0xF0:
		return Token * 3 / 2
	default:
		return Token * 3
	}
}

// Largest finds by bisection a value from low to high that fits while the next
// does not, or low if there is none. Any other result has been tested, so it
// fits even where fits is not quite monotonic.
func Largest[N ~int](low, high N, fits func(N) bool) N {
	for low < high {
		if middle := high - (high-low)/2; fits(middle) {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return low
}

// Share is the highest cap on each of costs that keeps their sum within total.
func Share(costs []Cost, total Cost) Cost {
	return Largest(0, total, func(limit Cost) bool {
		var sum Cost
		for _, cost := range costs {
			sum += min(cost, limit)
		}
		return sum <= total
	})
}
