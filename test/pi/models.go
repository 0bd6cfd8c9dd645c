package pi

import (
	"encoding/base64"
	"maps"

	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/provider"
)

// modelsFile defines the server's models. A provider's baseUrl also moves all its
// other models in Pi's catalogue to the server, so none can reach a real host.
func modelsFile(server *provider.Server) object {
	models := map[string][]object{}
	providers := object{}
	for _, m := range server.Models() {
		model := definition(m)
		model["id"], model["api"], model["baseUrl"], model["contextWindow"] = m.ID, m.Wire, server.BaseURL(m.Wire), m.Window
		if declared, ok := gjson.Parse(m.Declared).Value().(object); ok {
			maps.Copy(model, declared)
		}
		models[m.Provider] = append(models[m.Provider], model)
		providers[m.Provider] = object{"baseUrl": model["baseUrl"], "apiKey": apiKey(m.Wire), "models": models[m.Provider]}
	}
	return object{"providers": providers}
}

// definition gives a listed model the flags of the latest catalogue, also on a Pi that is older than the model.
func definition(m provider.Model) object {
	if !m.Listed {
		model := object{
			"maxTokens": min(16_384, m.Window/4),
			"reasoning": m.Reasoning,
			"input":     []string{"text", "image"},
			"cost":      object{"input": 1, "output": 5, "cacheRead": 0.1, "cacheWrite": 1.25},
		}
		if m.Local {
			delete(model, "cost")
		}
		return model
	}
	entry := gjson.Parse(m.Entry)
	model := entry.Value().(object)
	delete(model, "provider")
	delete(model, "type")
	model["maxTokens"] = min(int(entry.Get("maxTokens").Int()), m.Window/4)
	// Pi turns threads on by the address, which is no longer Anthropic's.
	if compat, ok := model["compat"].(object); ok && m.Provider == "anthropic" {
		compat["supportsMessageThreads"] = true
	}
	return model
}

// apiKey is made up. For Codex, Pi reads an account's id from it.
func apiKey(wire provider.Wire) string {
	if wire != provider.Codex {
		return "unused"
	}
	claims := `{"https://api.openai.com/auth":{"chatgpt_account_id":"scripted"}}`
	return "unused." + base64.StdEncoding.EncodeToString([]byte(claims)) + ".unused"
}
