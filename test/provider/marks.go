package provider

import (
	"regexp"
	"slices"
	"strings"
)

var markPattern = regexp.MustCompile(`MARK-\w+(?:-\w+)*`)

// Mark is the mark for a name of letters, digits and inner hyphens.
func Mark(name string) string { return "MARK-" + name }

// Marks lists the marks in text, each once, in order.
func Marks(text string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(markPattern.FindAllString(text, -1), func(mark string) bool {
		repeated := seen[mark]
		seen[mark] = true
		return repeated
	})
}

// Verbatim lists the marks of the messages that are still in the context.
func (r Request) Verbatim() []string {
	r.Messages = slices.DeleteFunc(slices.Clone(r.Messages), Message.IsCompaction)
	return Marks(r.Text())
}

// Summarized lists the marks that the summary in the context repeats. Text that
// an extension appended to it does not count, so that it cannot hide a loss.
func (r Request) Summarized() []string {
	var seen strings.Builder
	for line := range strings.Lines(r.Compaction()) {
		if strings.HasPrefix(line, seenLabel) {
			seen.WriteString(line)
		}
	}
	return Marks(seen.String())
}

// Missing lists those of marks that are neither verbatim in r nor in its summary.
func (r Request) Missing(marks ...string) []string {
	present := map[string]bool{}
	for _, mark := range slices.Concat(r.Verbatim(), r.Summarized()) {
		present[mark] = true
	}
	return slices.DeleteFunc(slices.Clone(marks), func(mark string) bool { return present[mark] })
}

// Lost lists the marks that were part of the conversation and are missing from
// some later request of the agent's. It takes l to be one branch of one
// conversation, summarized by [Faithful].
func (l Log) Lost() []string {
	var expected, lost []string
	for _, r := range l.Agent() {
		lost = append(lost, r.Missing(expected...)...)
		expected = Marks(strings.Join(slices.Concat(expected, r.Verbatim(), r.replyMarks()), " "))
	}
	return Marks(strings.Join(lost, " "))
}

func (r Request) replyMarks() []string {
	// Pi may drop a reply that was cut off, and ask again.
	if r.Outcome != Answered || r.Reply.Length {
		return nil
	}
	marks := Marks(r.Reply.Text)
	for _, file := range r.Reply.Reads {
		marks = append(marks, Marks(file.Text)...)
	}
	return marks
}
