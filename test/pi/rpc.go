package pi

import (
	"bytes"
	"encoding/json"
	"maps"
	"strconv"

	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/scope"
)

// Command is an RPC command without its id, such as Command{"type": "abort"}.
type Command map[string]any

// Response is Pi's answer to a command.
type Response struct {
	Success bool
	Error   string
	Data    gjson.Result
}

// Pending is a command that has been sent.
type Pending struct {
	p        *Pi
	id       string
	position int
}

// Send writes commands all at once, so that Pi reads them in one tick, and does not wait.
func (p *Pi) Send(commands ...Command) []Pending {
	p.t.Helper()
	var lines bytes.Buffer
	pending := make([]Pending, len(commands))
	for i, command := range commands {
		p.sent++
		pending[i] = Pending{p: p, id: strconv.Itoa(p.sent), position: p.Position()}
		command = maps.Clone(command)
		command["id"] = pending[i].id
		scope.Must(p.t, json.NewEncoder(&lines).Encode(command))
	}
	if _, err := lines.WriteTo(p.stdin); err != nil {
		p.t.Fatalf("writing to Pi: %v\n%s", err, p.diagnosis())
	}
	return pending
}

// Response waits for Pi's answer.
func (c Pending) Response() Response {
	c.p.t.Helper()
	r := c.p.AwaitMatch(c.position, "a response", func(r Record) bool { return r.Type == "response" && r.Get("id").Str == c.id })
	return Response{Success: r.Get("success").Bool(), Error: r.Get("error").Str, Data: r.Get("data")}
}

// Try sends a command and returns Pi's answer, whatever it is.
func (p *Pi) Try(command Command) Response {
	p.t.Helper()
	return p.Send(command)[0].Response()
}

// Do sends a command that must succeed, and returns its data.
func (p *Pi) Do(command Command) gjson.Result {
	p.t.Helper()
	return p.succeed(p.Send(command)[0])
}

func (p *Pi) succeed(command Pending) gjson.Result {
	p.t.Helper()
	response := command.Response()
	if !response.Success {
		p.t.Fatalf("Pi refused a command: %s\n%s", response.Error, p.diagnosis())
	}
	return response.Data
}

// Answer fills in a dialog that an extension has opened. Without a value, it is cancelled.
func (p *Pi) Answer(dialog Record, value *string) {
	p.t.Helper()
	answer := Command{"type": "extension_ui_response", "id": dialog.Get("id").Str, "cancelled": true}
	if value != nil {
		delete(answer, "cancelled")
		answer["value"] = *value
	}
	scope.Must(p.t, json.NewEncoder(p.stdin).Encode(answer))
}
