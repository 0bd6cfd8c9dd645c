package transcript_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol/transcript"
)

func TestAMessageInSeveralPartsHasOneNumber(t *testing.T) {
	var users transcript.UserCounter
	var numbers []int
	for _, part := range []transcript.Part{
		{Entry: "m", Kind: transcript.Other},
		{Entry: "u1", Kind: transcript.User}, {Entry: "u1", Kind: transcript.Image}, {Entry: "u1", Kind: transcript.User},
		{Entry: "a1", Kind: transcript.Assistant},
		{Entry: "u2", Kind: transcript.User},
	} {
		numbers = append(numbers, users.Count(part))
	}
	assert.Equal(t, []int{0, 1, 1, 1, 1, 2}, numbers)
}
