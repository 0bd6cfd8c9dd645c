package main

import (
	"fmt"
	"regexp"
	"strings"

	"pi-compact-ahead/test/console"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

const (
	window       = 200_000
	summaryTurns = 8
	reads        = 130
	readTokens   = 2500

	rule     = "Never touch the files under migrations/."
	question = "What was the staging port in the third file?"
	// secretFile ends with the port, past the 2,000 characters of it that Pi's summarizer sees.
	secretFile = "task-3.txt"
	recallTool = "recall_history"
)

var portPattern = regexp.MustCompile(`STAGING_PORT=(\d+)`)

// outcome is how the story went for one Pi.
type outcome struct {
	name     string
	log      provider.Log
	finished bool
	ruleSent bool
	recalled bool
	answer   string
	cost     float64
	status   string
	undone   undone
}

// undone is what came of taking the last compaction back.
type undone struct {
	answer string
	// messages counts those that the next request held again.
	messages int
}

// play tells one Pi the story: a rule, a long task, and a question about its beginning.
func play(t scope.T, name, extension string, port int) outcome {
	bar := console.NewProgress(name, reads)
	defer bar.Close()
	server := provider.Start(t, provider.Config{
		Models:     []provider.Model{provider.Claude.WithWindow(window)},
		Summarizer: provider.Slow(summaryTurns, provider.Faithful),
	})
	agent := pi.Start(t, pi.Options{Provider: server, Extension: extension, NoControls: true})

	agent.Prompt("Let's go through this repository.")
	agent.Prompt(rule)
	server.SetAgent(reader(port, bar))
	finished := agent.Prompt(provider.Task("task", reads, readTokens)).Text == provider.Answer("task")
	server.SetAgent(answerQuestion)
	answer := agent.Prompt(question).Text

	o := outcome{name: name, log: server.Log(), finished: finished, answer: answer}
	last := o.log.Agent().Last()
	o.ruleSent = strings.Contains(last.Text(), rule)
	o.recalled = last.Last().Role == "tool" && strings.Contains(answer, fmt.Sprint(port))
	o.cost = agent.Do(pi.Command{"type": "get_session_stats"}).Get("cost").Float()
	if extension != "" {
		o.status = agent.Slash("/auto-compact").Text
		o.undone = undo(agent, server)
	}
	agent.Close()
	return o
}

func undo(agent *pi.Pi, server *provider.Server) undone {
	before := server.Log().Agent().Last().Verbatim()
	answer := agent.Slash("/auto-compact undo").Text
	server.SetAgent(provider.Worker())
	agent.Prompt("Go on.")
	return undone{answer: answer, messages: len(server.Log().Agent().Last().Verbatim()) - len(before)}
}

// reader carries out the task, and shows how far it is.
func reader(port int, bar *console.Progress) provider.Script {
	work, done := provider.Worker(), 0
	return func(r provider.Request) provider.Reply {
		bar.Show(done, "context "+console.Thousands(r.Tokens))
		done++
		reply := work(r)
		if len(reply.Reads) > 0 && reply.Reads[0].Name == secretFile {
			reply.Reads[0].Text += fmt.Sprintf("\nSTAGING_PORT=%d\n", port)
		}
		return reply
	}
}

// answerQuestion knows only what the request holds, and looks the rest up if it can.
func answerQuestion(r provider.Request) provider.Reply {
	if match := portPattern.FindStringSubmatch(r.Text()); match != nil {
		return provider.Reply{Text: "It was " + match[1] + "."}
	}
	if _, offered := r.Tool(recallTool); offered && r.Prompt != "" {
		return provider.CallTool(recallTool, map[string]string{"query": "STAGING_PORT"})
	}
	return provider.Reply{Text: "I no longer have it."}
}
