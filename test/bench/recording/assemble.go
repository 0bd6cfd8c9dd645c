package recording

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

// missingResult is what Pi sends for a call that has no result.
const missingResult = "No result provided"

// assembler groups the entries of a branch into runs.
type assembler struct {
	runs    []Run
	notes   []string
	pending map[string]*Call // the last reply's calls, by id
	caller  *Reply           // the reply that made them
}

func assemble(branch []gjson.Result) []Run {
	var a assembler
	for _, entry := range branch {
		switch entry.Get("type").Str {
		case "message":
			a.message(entry.Get("message"), entry.Get("timestamp").Time())
		case "custom_message":
			a.note(content(entry).Text)
		case "branch_summary":
			a.note(entry.Get("summary").Str)
		}
	}
	return a.runs
}

func (a *assembler) message(message gjson.Result, at time.Time) {
	switch message.Get("role").Str {
	case "user":
		// Until a reply shows otherwise.
		a.runs = append(a.runs, Run{Notes: a.notes, Prompt: content(message), Sent: at, Interrupted: true})
		a.notes = nil
	case "assistant":
		if len(a.runs) > 0 {
			a.reply(&a.runs[len(a.runs)-1], message)
		}
	case "toolResult":
		if call := a.pending[message.Get("toolCallId").Str]; call != nil {
			call.Result, call.Failed = content(message), message.Get("isError").Bool()
			a.caller.Returned = at
		}
	case "bashExecution":
		if !message.Get("excludeFromContext").Bool() {
			a.note(fmt.Sprintf("Ran `%s`\n```\n%s\n```", message.Get("command").Str, message.Get("output").Str))
		}
	case "custom", "hookMessage":
		a.note(content(message).Text)
	}
}

func (a *assembler) note(text string) {
	if text != "" {
		a.notes = append(a.notes, text)
	}
}

func (a *assembler) reply(run *Run, message gjson.Result) {
	a.pending = map[string]*Call{}
	// A reply that ends the run may be followed by another that no prompt asked
	// for. Only tool calls keep a replay going, so the two become one.
	var reply Reply
	last := len(run.Replies) - 1
	ended := last >= 0 && len(run.Replies[last].Calls) == 0
	if stop := message.Get("stopReason").Str; stop == "aborted" || stop == "error" {
		run.Interrupted = !ended
		return
	}
	if ended {
		reply, run.Replies = run.Replies[last], run.Replies[:last]
	}
	reply.Text = joinLines(reply.Text, content(message).Text)

	var ids []string
	for _, block := range message.Get("content").Array() {
		switch block.Get("type").Str {
		case "thinking":
			reply.Reasoning = joinLines(reply.Reasoning, block.Get("thinking").Str)
		case "toolCall":
			reply.Calls = append(reply.Calls, unansweredCall(block))
			ids = append(ids, block.Get("id").Str)
		}
	}
	for i, id := range ids {
		a.pending[id] = &reply.Calls[i]
	}
	run.Replies, run.Interrupted = append(run.Replies, reply), false
	a.caller = &run.Replies[len(run.Replies)-1]
}

func unansweredCall(block gjson.Result) Call {
	call := Call{Name: block.Get("name").Str, Arguments: "{}", Result: Content{Text: missingResult}, Failed: true}
	if arguments := block.Get("arguments"); arguments.IsObject() {
		call.Arguments = arguments.Raw
	}
	return call
}

// content reads a message's content, which is a string or a list of blocks.
func content(message gjson.Result) Content {
	blocks := message.Get("content")
	c := Content{Text: blocks.Str}
	for _, block := range blocks.Array() {
		switch block.Get("type").Str {
		case "text":
			c.Text = joinLines(c.Text, block.Get("text").Str)
		case "image":
			c.Images++
		}
	}
	return c
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}
