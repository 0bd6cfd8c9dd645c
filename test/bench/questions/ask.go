package questions

import (
	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

// Ask scores the questions by what Pi sends to the model. Each call of recall
// starts from the conversation's end, so none sees what another brought back.
func Ask(t scope.T, agent *pi.Pi, server *provider.Server, questions []Question) []Marked {
	t.Helper()
	// The answers of recall must not bring on a compaction of their own.
	agent.Do(pi.Command{"type": "set_auto_compaction", "enabled": false})
	done := provider.Say("Done.")
	prompt := func(script provider.Script) provider.Request {
		server.SetAgent(script)
		agent.Prompt("Look it up.")
		return server.Log().Agent().Last()
	}
	context := prompt(done)
	_, offered := context.Tool(recall.ToolName)
	end := agent.Branch().Last().Get("id").Str

	return Score(questions, context.Messages, func(cue string) string {
		if !offered {
			return ""
		}
		call := provider.CallTool(recall.ToolName, recall.Request{Query: cue})
		after := prompt(provider.Sequence(provider.Always(call), done))
		agent.Tree(end)
		// Without room in the window, the model never sees the answer.
		if after.Outcome != provider.Answered {
			return ""
		}
		if after.Last().Role != "tool" || after.Compaction() != context.Compaction() {
			t.Fatalf("the call of recall for %q did not follow the conversation as it ended", cue)
		}
		return after.Last().Text
	})
}
