package pi

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Record is one JSON object of Pi's: an event, a response or a session entry.
type Record struct {
	Type string
	JSON string
}

func parseRecord(line string) Record {
	line = strings.TrimRight(line, "\r\n")
	if !gjson.Valid(line) {
		return Record{JSON: line}
	}
	return Record{Type: gjson.Get(line, "type").Str, JSON: line}
}

// Get reads a field by its gjson path.
func (r Record) Get(path string) gjson.Result { return gjson.Get(r.JSON, path) }

// Records is a list of records, oldest first.
type Records []Record

// Of keeps the records of one type.
func (rs Records) Of(recordType string) Records {
	return slices.DeleteFunc(slices.Clone(rs), func(r Record) bool { return r.Type != recordType })
}

// Where keeps the records that have value at path.
func (rs Records) Where(path, value string) Records {
	return slices.DeleteFunc(slices.Clone(rs), func(r Record) bool { return r.Get(path).String() != value })
}

// Strings lists the value at path of each record.
func (rs Records) Strings(path string) []string {
	values := make([]string, len(rs))
	for i, r := range rs {
		values[i] = r.Get(path).String()
	}
	return values
}

// Last is the newest record, or the zero Record.
func (rs Records) Last() Record {
	if len(rs) == 0 {
		return Record{}
	}
	return rs[len(rs)-1]
}

// Notice is a notification from an extension.
type Notice struct {
	Level string // info, warning or error
	Text  string
}

// Notices lists the notifications among events.
func (rs Records) Notices() []Notice {
	var notices []Notice
	for _, r := range rs.Of("extension_ui_request").Where("method", "notify") {
		notice := Notice{Level: "info", Text: r.Get("message").Str}
		if level := r.Get("notifyType"); level.Exists() {
			notice.Level = level.Str
		}
		notices = append(notices, notice)
	}
	return notices
}

// Footers lists the footer statuses set among events. A cleared one is empty.
func (rs Records) Footers() []string {
	return rs.Of("extension_ui_request").Where("method", "setStatus").Strings("statusText")
}

// Reply is a message of the model's, as Pi saw it.
type Reply struct {
	Text       string
	StopReason string // stop, toolUse, length, error or aborted
	Error      string
}

// Replies lists the model's messages among events.
func (rs Records) Replies() []Reply {
	var replies []Reply
	for _, r := range rs.Of("message_end").Where("message.role", "assistant") {
		reply := Reply{StopReason: r.Get("message.stopReason").Str, Error: r.Get("message.errorMessage").Str}
		for _, text := range r.Get("message.content.#.text").Array() {
			reply.Text += text.Str
		}
		replies = append(replies, reply)
	}
	return replies
}
