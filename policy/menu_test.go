package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy"
	"pi-compact-ahead/policy/protocol"
)

// menuHost plays the loader for the menu of settings, with one file.
type menuHost struct {
	machine *policy.Machine
	setup   protocol.Configured
	menu    protocol.ShowSettings
}

func (h *menuHost) send(event protocol.Event) {
	for _, action := range h.machine.Step(protocol.Input{Event: event, Window: 200_000}) {
		switch action := action.(type) {
		case protocol.SaveConfig:
			h.setup.Files = []protocol.ConfigFile{{Path: action.Path, Format: protocol.OwnConfig, Size: int64(len(action.Data)), Data: action.Data}}
			h.read()
		case protocol.ReadConfig:
			h.read()
		case protocol.ShowSettings:
			h.menu = action
		}
	}
}

func (h *menuHost) read() {
	h.send(protocol.ConfigRead{Setup: h.setup, GlobalFile: "compact-ahead.json"})
}

func (h *menuHost) item(key string) protocol.SettingItem {
	return h.menu.Items[slices.IndexFunc(h.menu.Items, func(item protocol.SettingItem) bool { return item.Key == key })]
}

func TestTheMenuSavesRefusesAndUnsets(t *testing.T) {
	h := menuHost{machine: policy.New(), setup: protocol.Configured{Host: protocol.Host{UI: true}, Pi: protocol.PiSettings{Enabled: true}}}
	h.send(h.setup)
	h.send(protocol.Commanded{Args: "settings"})
	require.Contains(t, h.item("strategy").Choices, protocol.Suggestion{Value: "settle", Label: "settle", Description: "Pi compacts between prompts, while you wait."})

	h.send(protocol.SettingChosen{Key: "strategy", Value: "settle"})
	assert.Equal(t, "settle", h.item("strategy").Value)
	assert.Contains(t, h.item("summarizer").Description, "has no effect")
	assert.False(t, h.menu.Warn)

	h.send(protocol.SettingChosen{Key: "compactAt", Value: "soon"})
	assert.True(t, h.menu.Warn)
	assert.Contains(t, h.menu.Note, `"40%"`)
	assert.JSONEq(t, `{"strategy": "settle"}`, string(h.setup.Files[0].Data))

	h.send(protocol.SettingChosen{Key: "strategy"})
	assert.Equal(t, "auto", h.item("strategy").Value)
	assert.JSONEq(t, `{}`, string(h.setup.Files[0].Data))
}

func TestTheMenuBeginsWithWhatAppliesToTheStrategy(t *testing.T) {
	h := menuHost{machine: policy.New(), setup: protocol.Configured{Host: protocol.Host{UI: true}, Pi: protocol.PiSettings{Enabled: true}}}
	h.setup.Prices.Base.Input = 1
	h.send(h.setup)
	h.send(protocol.Commanded{Args: "settings"})
	assert.Equal(t, "Changes are saved in compact-ahead.json", h.menu.Note)
	firstPages := map[string]string{
		"auto":    "strategy enabled compactAt compactAt.minTokens summarizer instructions",
		"ahead":   "strategy enabled compactAt summarizer instructions",
		"economy": "strategy enabled compactAt compactAt.minTokens summarizer instructions",
		"ladder":  "strategy enabled thresholds.pass1 thresholds.pass2 thresholds.pass3 summarizer instructions",
		"settle":  "strategy enabled compactAt",
	}
	for _, choice := range h.item("strategy").Choices {
		if assert.NotEmpty(t, choice.Description, choice.Label); choice.Value == "" {
			continue
		}
		h.send(protocol.SettingChosen{Key: "strategy", Value: choice.Value})
		var keys []string
		for _, item := range h.menu.Items {
			if !item.More {
				keys = append(keys, item.Key)
			}
		}
		assert.Equal(t, firstPages[choice.Value], strings.Join(keys, " "))
		assert.Equal(t, choice.Description+" Set by compact-ahead.json.", h.item("strategy").Description)
	}
	assert.Equal(t, "Whether the model can search what was compacted.", h.item("recall").Description)
	assert.Equal(t, "recall: Whether the model can search what was compacted.", h.item("recall").Prompt)
	assert.Contains(t, h.item("recall").Choices, protocol.Suggestion{Label: "unset", Description: "Go back to the default."})
	assert.Contains(t, h.item("timeoutSeconds").Prompt, "Leave it empty to unset it.")
}
