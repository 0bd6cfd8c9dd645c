package timing

import (
	"fmt"
	"os"
	"strings"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

// hook is an extension that changes the text of the newest prompt in each request.
func hook(change string) map[string]string {
	return map[string]string{"hook.js": `export default (pi) => pi.on("context", ({ messages }) => {
  const [prompt] = messages.findLast((m) => m.role === "user").content;
  prompt.text = ` + change + `;
});`}
}

// FileSize measures a conversation of 30 prompts, beside a hook that adds 5K tokens to each.
func FileSize(t scope.T, contenders []Contender) Row {
	const prompts = 30
	row := Row{Name: "File, with a hook's notes", Unit: "KB"}
	for _, c := range contenders {
		agent := c.home(t, usualWindow, hook(`prompt.text + " A note of the hook's.".repeat(1000)`)).Start()
		for i := range prompts {
			agent.Prompt(fmt.Sprint("Take step ", i, "."))
		}
		file := agent.SessionFile()
		agent.Close()
		info, err := os.Stat(file)
		scope.Must(t, err)
		row.Values = append(row.Values, float64(info.Size())/1000)
	}
	return row
}

// Rewriting measures the time from a prompt of that size to its request, beside a hook that masks a word in each of its lines.
func Rewriting(t scope.T, contenders []Contender, megabytes, rounds int, progress func(round int)) Row {
	var prompt strings.Builder
	for i := 0; prompt.Len() < megabytes*1_000_000; i++ {
		fmt.Fprintf(&prompt, "Order %d was billed to the account ACCT-%d, and was paid in full on time.\n", i, i*7919)
	}
	times := takeTurns(len(contenders), rounds, progress, func(c int) []time.Duration {
		// The window is so large that no summary starts.
		agent := contenders[c].home(t, 100_000_000, hook(`prompt.text.replace(/ACCT-\d+/g, "ACCT-****")`)).Start()
		defer agent.Close()
		agent.Prompt("Hello")
		return []time.Duration{untilRequest(agent, prompt.String())}
	})
	return medians(fmt.Sprintf("A masked prompt of %d MB", megabytes), times)
}

func untilRequest(agent *pi.Pi, prompt string) time.Duration {
	server := agent.Home.Options.Provider
	server.SetAgent(provider.Say("Done."))
	start := time.Now()
	agent.Prompt(prompt)
	return server.Log().Agent().Last().Arrived.Sub(start)
}
