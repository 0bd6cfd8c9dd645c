package refusal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/refusal"
	"pi-compact-ahead/policy/base/tokens"
)

func TestErrorsAreToldApartByWhatTheyAre(t *testing.T) {
	for cause, messages := range map[refusal.Cause][]string{
		refusal.Credentials: {
			"401 Unauthorized", `Summarization failed: 403: {"message":"no"}`, "OpenAI API error (401): expired",
			`{"error":{"message":"{\n \"error\": {\n \"code\": 403}}"}}`,
		},
		refusal.TooManyBytes: {
			"413 status code (no body)", "413 <html>Request Entity Too Large</html>", "400 decoded body exceeds 4500000 bytes",
			`{"error":{"code":400,"message":"Request payload size exceeds the limit: 20971520 bytes."}}`,
		},
		refusal.TooManyImages: {
			"400 too much media: 0 document pages + 101 images > 100", "Validation error: too many images and documents: 21 + 0 > 20",
			"400 Exceeded maximum number of images (50) allowed in the request.", "400 At most 4 image(s) may be provided in one request.",
		},
		refusal.Other: {
			"", "500 gave up after 240135 tokens", "502 request req_401 failed", "4013 is no status", "400 image exceeds 5 MB maximum",
			"413 Request too large on tokens per minute (TPM): Limit 6000", "429 Rate limit reached: up to 50 images",
		},
	} {
		for _, message := range messages {
			assert.Equal(t, cause, refusal.Of(message, cause == refusal.TooManyBytes), message)
		}
	}
}

func TestAnOverflowMayNameTheWindow(t *testing.T) {
	for message, window := range map[string]tokens.Count{
		"400 prompt is too long: 240135 tokens > 200000 maximum":                                   200_000,
		"The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).":  1_048_575,
		"maximum context length is 100,000 tokens. You requested 116000 (16000 in the completion)": 100_000,
		"413 The input (265330 tokens) is longer than the model's context length (262144 tokens).": 262_144,
		"request (9000 tokens) exceeds the available context size (2048 tokens)":                   2048,
		"prompt token count of 130000 exceeds the limit of 128000":                                 128_000,
		"Prompt contains 40000 tokens, too large for model with 32768 maximum context length":      32_768,
		"Your input exceeds the context window of this model.":                                     0,
		"too many tokens for your limit of 3":                                                      0,
		"input length 5000000 exceeds the limit of 4000000 characters":                             0,
	} {
		assert.Equal(t, window, refusal.Window(message), message)
		assert.Equal(t, refusal.TooManyTokens, refusal.Of(message, true), message)
	}
}
