package replay

import (
	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/provider"
)

// scripted stands in for a real model. Its wire is one whose cache bills as the
// price list says: Anthropic's reports what it writes, and chat completions does not.
func scripted(model price.Model) provider.Model {
	wire := provider.Completions
	if model.Prices.CacheWrite > 0 {
		wire = provider.Anthropic
	}
	return provider.Model{Wire: wire, Window: model.Window, Cache: true, CacheLifetime: model.CacheLifetime}
}

// modelsFile is Pi's models.json. It gives the scripted model the real one's prices and cache lifetime.
func modelsFile(server *provider.Server, model price.Model) any {
	type object = map[string]any
	served := server.Models()[0]
	definition := object{
		"id": served.ID, "contextWindow": served.Window, "maxTokens": min(16_384, served.Window/4),
		"input": []string{"text", "image"}, "cost": model.Prices,
	}
	if model.StatesLifetime {
		definition["promptCache"] = object{"short": model.CacheLifetime.Seconds()}
	}
	return object{"providers": object{served.Provider: object{
		"baseUrl": server.BaseURL(served.Wire), "api": served.Wire, "apiKey": "unused", "models": []object{definition},
	}}}
}
