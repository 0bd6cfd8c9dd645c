package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func TestWhichServersAreLocal(t *testing.T) {
	const api = protocol.Completions
	for name, test := range map[string]struct {
		provider, file string
		wire           protocol.Wire
		price          float64
		want           config.Server
	}{
		"by its provider":               {provider: "LMStudio", want: config.Local},
		"by its answer":                 {wire: protocol.Wire{Server: new("llama.cpp")}, price: 1, want: config.Local},
		"by Ollama's port":              {wire: protocol.Wire{Port: 11434}, want: config.Local},
		"by LM Studio's":                {wire: protocol.Wire{Port: 1234}, want: config.Local},
		"by the setting":                {file: `{"background": "idle"}`, want: config.Local},
		"before its first answer":       {wire: protocol.Wire{API: api, Port: 8080}, want: config.Unheard},
		"a proxy":                       {wire: protocol.Wire{API: api, Port: 8080, Server: new("")}},
		"one with prices":               {wire: protocol.Wire{API: api, Port: 8080}, price: 1},
		"one at the usual port":         {wire: protocol.Wire{API: api}},
		"one whose answers may not say": {wire: protocol.Wire{API: "custom", Port: 8080}},
	} {
		event := protocol.Configured{Model: protocol.ModelRef{Provider: test.provider, ID: "m"}, Wire: test.wire}
		if event.Prices.Base.Input = test.price; test.file != "" {
			event.Files = []protocol.ConfigFile{own(test.file)}
		}
		var store config.Store
		store.Configure(event)
		setup := store.Setup()

		assert.Equal(t, test.want, setup.Server, name)
		assert.Equal(t, test.want == config.Local, setup.OneSlot(), name)
		assert.Equal(t, test.want != config.Hosted, setup.TakesTurns(), name)
		assert.Equal(t, test.want == config.Local && test.price == 0, setup.FreeCache(), name)
	}
}
