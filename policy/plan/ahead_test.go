package plan_test

import (
	"testing"
)

func TestWhatAheadCovers(t *testing.T) {
	rows[stretch]{
		{"all, one retained window before the threshold", facts{size(80), turnStarts}, stretch{0, cutAt(80)}},
		{"no more when it starts late", facts{size(90), turnStarts}, stretch{0, cutAt(80)}},
		{"all but the retained window, past the threshold", facts{size(120), turnStarts}, stretch{0, cutAt(100)}},
		{"what an outgrown checkpoint lacks", facts{size(170), checkpoint(80), turnStarts}, stretch{cutAt(80), cutAt(150)}},
	}.check(t, started)
}
