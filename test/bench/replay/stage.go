package replay

import (
	"cmp"
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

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
	// now is the recorded time of the last request that was dealt out.
	now time.Time
}

type stagedRun struct {
	notes   []int // indexes into props.Notes
	prompt  string
	command pi.Command
	turns   []turn
	before  int // the requests of earlier runs
}

// turn is one of the agent's requests.
type turn struct {
	pause    time.Duration // since the request before
	opensRun bool
	reply    provider.Reply
}

// props is read by props.ts.
type props struct {
	Tools   []string              `json:"tools"`
	Results map[string]toolResult `json:"results"` // by call id
	Notes   []string              `json:"notes"`
	Reread  string                `json:"reread"`
}

type toolResult struct {
	Content []block `json:"content"`
	Failed  bool    `json:"failed"`
	// Terminate ends a run in which the user spoke before the model did again.
	Terminate bool `json:"terminate"`
	// PauseMs is how long the call takes on the clock.
	PauseMs int64 `json:"pauseMs,omitempty"`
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
var interruption = provider.Reply{Status: http.StatusBadRequest, Charged: true, Text: "The recording has no reply here."}

// The call that reads again has the id of another in its reply, and this suffix. props.ts knows both names.
const (
	rereadTool   = "read_again"
	rereadSuffix = "_again"
)

func isReread(callID string) bool { return strings.HasSuffix(callID, rereadSuffix) }

func newStage(conversation recording.Conversation, setup Setup) *stage {
	s := &stage{props: props{Tools: []string{}, Results: map[string]toolResult{}}}
	if setup.Reread > 0 {
		s.props.Tools = append(s.props.Tools, rereadTool)
		s.props.Reread = strings.Repeat("x", int(float64(setup.Reread)*setup.CharsPerToken))
	}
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
		staged.turns = s.turns(run, setup.Pauses)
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

func (s *stage) turns(run recording.Run, pauses bool) []turn {
	// A time that is missing, or before the last, makes no pause.
	until := func(at time.Time) (pause time.Duration) {
		if pauses && at.After(s.now) {
			if !s.now.IsZero() {
				pause = at.Sub(s.now)
			}
			s.now = at
		}
		return pause
	}
	var turns []turn
	next := turn{pause: until(run.Sent), opensRun: true}
	for i, recorded := range run.Replies {
		this, endsRun := next, i == run.Requests()-1
		if next = (turn{}); !endsRun {
			next.pause = until(recorded.Returned)
		}
		this.reply = s.reply(recorded, endsRun, next.pause)
		turns = append(turns, this)
	}
	if run.Interrupted {
		next.reply = interruption
		turns = append(turns, next)
	}
	return turns
}

// reply lets the first call take all the time until the next request.
func (s *stage) reply(recorded recording.Reply, endsRun bool, pause time.Duration) provider.Reply {
	reply := provider.Reply{Text: recorded.Text, Reasoning: recorded.Reasoning}
	for _, call := range recorded.Calls {
		id, name := fmt.Sprint("call_", len(s.props.Results)), standInName(call.Name)
		if !slices.Contains(s.props.Tools, name) {
			s.props.Tools = append(s.props.Tools, name)
		}
		content := slices.Repeat([]block{pixel}, call.Result.Images)
		content = slices.Insert(content, 0, block{Type: "text", Text: cmp.Or(call.Result.Text, "(no output)")})
		s.props.Results[id] = toolResult{Content: content, Failed: call.Failed, Terminate: endsRun, PauseMs: pause.Milliseconds()}
		pause = 0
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
