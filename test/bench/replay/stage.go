package replay

import (
	"cmp"
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"pi-compact-ahead/test/bench/recording"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

//go:embed props.ts
var propsExtension string

// stage is a conversation dealt out to the three who play it: the client sends
// the prompts, the provider gives the replies, and props.ts has the rest.
type stage struct {
	runs  []stagedRun
	props props
}

type stagedRun struct {
	notes   []int // indexes into props.Notes
	prompt  string
	command pi.Command
	replies []provider.Reply
	before  int // the requests of earlier runs
}

// props is read by props.ts.
type props struct {
	Tools   []string              `json:"tools"`
	Results map[string]toolResult `json:"results"` // by call id
	Notes   []string              `json:"notes"`
}

type toolResult struct {
	Content []block `json:"content"`
	Failed  bool    `json:"failed"`
	// Terminate ends a run in which the user spoke before the model did again.
	Terminate bool `json:"terminate"`
}

type block struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Data     string `json:"data,omitempty"`
	MimeType string `json:"mimeType,omitempty"`
}

// pixel stands for any image: the provider counts them all alike.
var pixel = block{
	Type:     "image",
	MimeType: "image/png",
	Data:     "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
}

// interruption is an error that Pi neither retries nor sends to the model again.
var interruption = provider.Reply{Status: http.StatusBadRequest, Text: "The recording has no reply here."}

func newStage(conversation recording.Conversation) *stage {
	s := &stage{props: props{Tools: []string{}, Results: map[string]toolResult{}}}
	requests := 0
	for i, run := range conversation.Runs {
		staged := stagedRun{prompt: numbered(run.Prompt.Text, i+1), before: requests}
		staged.command = pi.PromptCommand(staged.prompt)
		if run.Prompt.Images > 0 {
			staged.command["images"] = slices.Repeat([]block{pixel}, run.Prompt.Images)
		}
		for _, note := range run.Notes {
			staged.notes = append(staged.notes, len(s.props.Notes))
			s.props.Notes = append(s.props.Notes, note)
		}
		for j, reply := range run.Replies {
			staged.replies = append(staged.replies, s.reply(reply, j == run.Requests()-1))
		}
		if run.Interrupted {
			staged.replies = append(staged.replies, interruption)
		}
		s.runs = append(s.runs, staged)
		requests += run.Requests()
	}
	return s
}

// numbered makes a prompt unique, so that one "continue" in a request cannot
// pass for all of them, and keeps Pi from taking it for a command.
func numbered(prompt string, n int) string {
	if strings.HasPrefix(prompt, "/") {
		prompt = " " + prompt
	}
	return fmt.Sprintf("%s\n\n#%d.", prompt, n)
}

func (s *stage) reply(recorded recording.Reply, endsRun bool) provider.Reply {
	reply := provider.Reply{Text: recorded.Text, Reasoning: recorded.Reasoning}
	for _, call := range recorded.Calls {
		id, name := fmt.Sprint("call_", len(s.props.Results)), standInName(call.Name)
		if !slices.Contains(s.props.Tools, name) {
			s.props.Tools = append(s.props.Tools, name)
		}
		content := slices.Repeat([]block{pixel}, call.Result.Images)
		content = slices.Insert(content, 0, block{Type: "text", Text: cmp.Or(call.Result.Text, "(no output)")})
		s.props.Results[id] = toolResult{Content: content, Failed: call.Failed, Terminate: endsRun}
		reply.Calls = append(reply.Calls, provider.Call{ID: id, Name: name, Arguments: call.Arguments})
	}
	return reply
}

// standInName keeps a stand-in from clashing with the extension's own tool.
func standInName(name string) string {
	if name == "" || name == "recall_history" {
		return "recorded_" + name
	}
	return name
}

// script gives the run's replies in order.
func (r stagedRun) script(progress func(request, tokens int)) provider.Script {
	next := 0
	return func(request provider.Request) provider.Reply {
		if next == len(r.replies) {
			return interruption
		}
		next++
		progress(r.before+next, request.Tokens)
		return r.replies[next-1]
	}
}
