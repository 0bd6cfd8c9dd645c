package provider

import "strings"

// SummaryPrompt is what a request for a summary consists of.
type SummaryPrompt struct {
	Conversation string
	Previous     string // the summary to fold it into, if any
	Instructions string // Pi's, then any focus
}

// SummaryPrompt takes a request for a summary apart.
func (r Request) SummaryPrompt() SummaryPrompt {
	if r.FromCache {
		return r.promptFromCache()
	}
	text := r.Last().Text
	// Since Pi 1, the first part of a split turn has a frame of its own.
	if rest, ok := strings.CutPrefix(text, "# Conversation\n"); ok {
		conversation, instructions := cutLast(rest, "\n\n# Instructions\n")
		return SummaryPrompt{Conversation: conversation, Instructions: instructions}
	}
	conversation, rest := cutLast(strings.TrimPrefix(text, "<conversation>\n"), "\n</conversation>\n\n")
	prompt := SummaryPrompt{Conversation: conversation, Instructions: rest}
	if rest, ok := strings.CutPrefix(rest, "<previous-summary>\n"); ok {
		prompt.Previous, prompt.Instructions = cutLast(rest, "\n</previous-summary>\n\n")
	}
	return prompt
}

// promptFromCache leaves out carried records, as the model is told to.
func (r Request) promptFromCache() SummaryPrompt {
	prompt := SummaryPrompt{Instructions: r.Last().Text, Previous: withoutRecord(r.Compaction())}
	r.Messages = r.retained()
	r.Messages = r.Messages[:len(r.Messages)-1]
	for i := range r.Messages {
		r.Messages[i].Text = withoutRecord(r.Messages[i].Text)
	}
	prompt.Conversation = r.Text()
	return prompt
}

// withoutRecord cuts at the last closing tag, since a record may quote one.
func withoutRecord(text string) string {
	const closing = "</carried-record"
	before, rest, _ := strings.Cut(text, "<carried-record")
	if !strings.Contains(rest, closing) {
		return text
	}
	_, after := cutLast(rest, closing)
	_, after, _ = strings.Cut(after, ">")
	return before + after
}

func cutLast(text, separator string) (before, after string) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):]
	}
	return text, ""
}
