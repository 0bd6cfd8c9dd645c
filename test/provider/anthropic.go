package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// anthropic is the Messages API.
type anthropic struct{}

// What sets Claude models apart, by id on any gateway.
var (
	claudeBindsThinking   = regexp.MustCompile(`(opus|sonnet|haiku)-5[.-]5|fable-5[.-][1-9]`)
	claudeForgetsThinking = regexp.MustCompile(`(haiku|sonnet)-4[.-]5`)
	claudeCachesLate      = regexp.MustCompile(`haiku-4[.-]5|opus-4[.-][56]`)
)

const (
	claudeBreakpoints = 4
	claudeThreadIdle  = 5 * time.Minute
)

func (a anthropic) read(d *decoder, body fields, r *Request) error {
	r.Effort, r.MaxOutput = body["output_config"].Get("effort").Str, int(body["max_tokens"].Int())
	r.caching = caching{settings: r.Fields["thinking"] + r.Fields["tool_choice"] + r.Fields["output_config"], minimum: 1024, lookback: 20}
	if claudeCachesLate.MatchString(r.Model.ID) {
		r.caching.minimum = 4096
	}
	if err := a.resume(d, body["thread"], r); err != nil {
		return err
	}
	for _, tool := range body["tools"].Array() {
		r.Tools = append(r.Tools, d.tool(tool.Get("name").Str, canonical(tool, "cache_control")))
		r.caching.tools = cmp.Or(claudeLifetime(tool), r.caching.tools)
	}
	if system := body["system"]; system.Exists() {
		r.Messages = append(r.Messages, a.messages(d, `{"role":"system","content":`+system.Raw+`}`)...)
	}
	first := len(r.Messages)
	for _, message := range body["messages"].Array() {
		r.Messages = append(r.Messages, a.messages(d, message.Raw)...)
	}
	return cmp.Or(a.checkBetas(body, *r), a.checkOrder(r.Messages[first:]), a.checkBreakpoints(*r), a.checkThinking(d, body["thinking"], r))
}

// resume starts r with what its thread holds.
func (anthropic) resume(d *decoder, thread gjson.Result, r *Request) error {
	r.fingerprint = r.Model.ID + r.caching.settings + r.Header.Get("Anthropic-Beta")
	if thread.Get("type").Str != "continue" {
		if thread.Exists() {
			r.Thread = Opened
		}
		return nil
	}
	r.Thread = Continued
	held, ok := d.takeThread(thread.Get("previous_message_id").Str, r.Socket)
	stale := func(status int, code, message string) error {
		r.Kind = Stale
		return refusal{status, code, message}
	}
	switch {
	case !ok || d.config.Now().Sub(held.since) >= claudeThreadIdle:
		return stale(http.StatusNotFound, "thread_not_found", "No thread ends with that message.")
	case held.continued:
		return stale(http.StatusBadRequest, "thread_already_continued", "That message has been continued already.")
	case held.request.fingerprint != r.fingerprint:
		return stale(http.StatusBadRequest, "thread_fingerprint_mismatch", "The thread was created with other settings.")
	}
	r.Tools, r.Messages, r.caching.tools = held.request.Tools, held.request.Messages, held.request.caching.tools
	for i := range r.Messages {
		if i > 0 || !r.Messages[i].isSystem() {
			r.Messages[i].breakpoint = 0
		}
	}
	return nil
}

// messages makes each tool result a message of its own.
func (anthropic) messages(d *decoder, raw string) []Message {
	return d.messages(Anthropic, raw, func(message gjson.Result) (messages []Message) {
		content := message.Get("content")
		if !content.IsArray() {
			content = gjson.Parse(`[{"type":"text","text":` + content.Raw + `}]`)
		}
		for blocks := content.Array(); len(blocks) > 0 || messages == nil; {
			n := slices.IndexFunc(blocks, func(block gjson.Result) bool { return block.Get("type").Str == "tool_result" })
			if n < 0 {
				n = len(blocks)
			} else {
				n = max(n, 1)
			}
			messages, blocks = append(messages, claudeMessage(d, message, blocks[:n])), blocks[n:]
		}
		return messages
	})
}

func claudeMessage(d *decoder, message gjson.Result, blocks []gjson.Result) Message {
	m := Message{Role: message.Get("role").Str, effort: message.Get("output_config.effort").Str}
	var all, bare []string
	for _, block := range blocks {
		m.breakpoint = cmp.Or(claudeLifetime(block), m.breakpoint)
		all = append(all, canonical(block, "cache_control"))
		switch block.Get("type").Str {
		case "thinking":
			m.Reasoning, m.thought.signature = block.Get("thinking").Str, block.Get("signature").Str
			continue
		case "text":
			m.Text += block.Get("text").Str
		case "image":
			m.Images++
		case "tool_use":
			m.Calls = append(m.Calls, Call{ID: block.Get("id").Str, Name: block.Get("name").Str, Arguments: canonical(block.Get("input"))})
		case "tool_result":
			m.Role, m.CallID = "tool", block.Get("tool_use_id").Str
			m.addContent(block.Get("content"))
		case "tool_addition":
			m.Tools = append(m.Tools, d.tool(block.Get("tool.definition.name").Str, canonical(block.Get("tool.definition"))))
		}
		bare = append(bare, all[len(all)-1])
	}
	spell := func(blocks []string) string {
		return fmt.Sprintf(`{"content":[%s],"effort":%q,"role":%q}`, strings.Join(blocks, ","), m.effort, m.Role)
	}
	m.JSON, m.thought.bare = spell(all), digestOf(spell(bare))
	return m
}

// claudeLifetime is how long a block asks to be cached, if at all.
func claudeLifetime(block gjson.Result) time.Duration {
	switch control := block.Get("cache_control"); {
	case !control.IsObject():
		return 0
	case control.Get("ttl").Str == "1h":
		return time.Hour
	}
	return 5 * time.Minute
}

func (anthropic) checkBetas(body fields, r Request) error {
	betas := r.Header.Get("Anthropic-Beta")
	switch {
	case body["thread"].Exists() && !strings.Contains(betas, "message-threads-"):
		return badRequest("thread: Extra inputs are not permitted")
	case body["thinking"].Get("block_binding").Exists() && !strings.Contains(betas, "thinking-binding-controls-"):
		return badRequest("thinking.adaptive.block_binding: Extra inputs are not permitted")
	}
	return nil
}

func (anthropic) checkOrder(messages []Message) error {
	for i := 1; i < len(messages); i++ {
		if messages[i-1].isSystem() && messages[i].Role == "user" {
			return badRequest("messages: role 'system' must precede an 'assistant' message or end the array")
		}
	}
	return nil
}

func (anthropic) checkBreakpoints(r Request) error {
	breakpoints := slices.DeleteFunc(r.prefixes(), func(p prefix) bool { return p.lifetime == 0 })
	if len(breakpoints) > claudeBreakpoints {
		return badRequest(fmt.Sprintf("A maximum of %d blocks with cache_control may be provided. Found %d.", claudeBreakpoints, len(breakpoints)))
	}
	return nil
}

func (anthropic) checkThinking(d *decoder, thinking gjson.Result, r *Request) error {
	const invalid = "Invalid `signature` in `thinking` block."
	lastPrompt := 0
	for i, m := range r.Messages {
		if !m.intact() {
			return badRequest(invalid)
		}
		if m.Role == "user" {
			lastPrompt = i
		}
	}
	switch {
	case claudeForgetsThinking.MatchString(r.Model.ID):
		for i := range lastPrompt {
			d.dropThinking(r, i)
		}
	case claudeBindsThinking.MatchString(r.Model.ID):
		for _, i := range r.unbound() {
			if thinking.Get("block_binding.prefix_mismatch_behavior").Str != "drop_block" {
				return badRequest(invalid + " The block is bound to a different conversation.")
			}
			d.dropThinking(r, i)
		}
	}
	return nil
}
