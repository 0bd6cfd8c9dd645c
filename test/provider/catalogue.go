package provider

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Models of Pi's catalogue, on the window of the zero [Model]. All but
// GatewayClaude are what Pi starts on with their provider.
var (
	Claude = FromCatalogue("anthropic/claude-opus-5-5").WithWindow(128_000)
	// GatewayClaude binds its thinking as Claude does, but Pi does not ask it to drop what a compaction voids.
	GatewayClaude = FromCatalogue("vercel-ai-gateway/anthropic/claude-opus-5.5").WithWindow(128_000)
	GPT           = FromCatalogue("openai/gpt-6.2-sol").WithWindow(128_000)
	CodexGPT      = FromCatalogue("openai-codex/gpt-6.2-sol").WithWindow(128_000)
	GoogleGemini  = FromCatalogue("google/gemini-4-argon").WithWindow(128_000)
)

// Wires has one model with a prompt cache for each wire, as cases for a test.
var Wires = map[string]Model{
	"completions": {Cache: true, Reasoning: true},
	"anthropic":   Claude,
	"responses":   GPT,
	"codex":       CodexGPT,
	"gemini":      GoogleGemini,
}

// FromCatalogue is the model that the latest Pi lists as provider/id, with its
// wire, window, flags and prices. [Start] fails if there is none.
func FromCatalogue(ref string) Model {
	provider, id, _ := strings.Cut(ref, "/")
	return Model{Provider: provider, ID: id, Listed: true}
}

func (m Model) lookUp() (Model, error) {
	catalogue, err := readCatalogue(m.Provider)
	if err != nil {
		return m, fmt.Errorf("looking for %s in Pi's catalogue: %w", m.Ref(), err)
	}
	for api, models := range gjson.ParseBytes(catalogue).Map() {
		entry, ok := models.Map()["chat:"+m.ID]
		if !ok {
			continue
		}
		if dialects[Wire(api)] == nil {
			return m, fmt.Errorf("%s is on %s, which the scripted provider does not speak", m.Ref(), api)
		}
		m.Wire, m.Entry, m.Reasoning = Wire(api), entry.Raw, entry.Get("reasoning").Bool()
		m.Window = cmp.Or(m.Window, int(entry.Get("contextWindow").Int()))
		return m, nil
	}
	return m, fmt.Errorf("there is no %s in Pi's catalogue", m.Ref())
}

// readCatalogue looks in the checkout that holds the working directory.
func readCatalogue(provider string) ([]byte, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		data := filepath.Join(dir, "node_modules/@earendil-works/pi-ai/dist/providers/data")
		if _, err := os.Stat(data); err == nil {
			return os.ReadFile(filepath.Join(data, provider+".json"))
		}
	}
	return nil, cmp.Or(err, os.ErrNotExist)
}
