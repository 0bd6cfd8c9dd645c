package command

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestModelsAreSuggestedOnlyAsASummarizer(t *testing.T) {
	var models []string
	for i := range 60 {
		models = append(models, fmt.Sprint("gateway/big-", i))
	}
	models = append(models, "acme/Small", "gateway/big")
	values := func(typed string) (values []string) {
		for _, item := range Complete(typed, nil, models) {
			values = append(values, item.Value)
		}
		return values
	}

	assert.Equal(t, []string{"set summarizer acme/Small"}, values("set summarizer sma"))
	assert.Len(t, values("set summarizer gate"), maxModelSuggestions)
	assert.Empty(t, values("set summarizer gateway/big"), "a whole name needs no menu, however many others hold it")
	assert.Empty(t, values("unset summarizer sma"))
	assert.Empty(t, values("unset strategy a"))
}
