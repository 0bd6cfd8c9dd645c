package replay

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/provider"
)

// callsAfter is how many calls after a compaction are looked at.
const callsAfter = 40

// namePattern is the benchmark's own idea of a name, not the record's: a file with
// an extension, perhaps in a folder, or an identifier with a hump or an underscore.
var namePattern = regexp.MustCompile(`(?:[\w.-]+/)+[\w.-]*\w\.[a-z]{1,4}\b|\b[A-Za-z]\w*(?:[a-z][A-Z]|[A-Za-z0-9]_[A-Za-z])\w*`)

// keptNames counts the names that the calls after each compaction use, and that only the compacted messages held.
// One that a newer message has shown again before its use does not count.
func keptNames(requests provider.Log) (share Share) {
	for _, compacted := range requests.Compactions() {
		at := slices.IndexFunc(requests, func(r provider.Request) bool { return r.Index == compacted.Index })
		past, seen, calls := everSent(requests[:at]), map[string]bool{}, 0
		for _, r := range requests[at:] {
			if r.Compaction() != compacted.Compaction() {
				break
			}
			context := messagesText(r.Messages)
			for _, call := range r.Reply.Calls[:min(len(r.Reply.Calls), callsAfter-calls)] {
				calls++
				for _, name := range namePattern.FindAllString(values(gjson.Parse(call.Arguments)), -1) {
					if !seen[name] && strings.Contains(past, name) && !strings.Contains(context, name) {
						if share.Of++; strings.Contains(r.Compaction(), name) {
							share.Kept++
						}
					}
					seen[name] = true
				}
			}
		}
	}
	return share
}

// everSent is the text of all messages that any of the requests had.
func everSent(requests provider.Log) string {
	var messages []provider.Message
	known := map[string]bool{}
	for _, r := range requests {
		for _, m := range r.Messages {
			if !known[m.JSON] {
				known[m.JSON], messages = true, append(messages, m)
			}
		}
	}
	return messagesText(messages)
}

// messagesText leaves out the summary and the record.
func messagesText(messages []provider.Message) string {
	var text strings.Builder
	for _, m := range messages {
		if !m.IsCompaction() {
			text.WriteString(m.Text + "\n")
		}
		for _, call := range m.Calls {
			text.WriteString(values(gjson.Parse(call.Arguments)))
		}
	}
	return text.String()
}

// values is the strings within a JSON value, each on its own lines.
func values(value gjson.Result) (text string) {
	if !value.IsObject() && !value.IsArray() {
		return value.Str + "\n"
	}
	for _, member := range value.ForEach {
		text += values(member)
	}
	return text
}
