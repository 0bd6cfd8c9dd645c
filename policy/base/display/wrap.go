package display

import (
	"strings"
	"unicode/utf8"
)

// Wrap breaks text into lines of at most width characters. A longer word stays whole, so that a path can be copied.
func Wrap(text string, width int) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		words := strings.Split(paragraph, " ")
		line := words[0]
		for _, word := range words[1:] {
			if utf8.RuneCountInString(line+word) < width {
				line += " " + word
			} else {
				lines, line = append(lines, line), word
			}
		}
		lines = append(lines, line)
	}
	return lines
}
