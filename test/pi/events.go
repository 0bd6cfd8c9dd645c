package pi

import (
	"slices"
	"strings"
)

// Events is all that Pi has written to stdout, responses included, apart from
// message_update events. A line that is not JSON has no type.
func (p *Pi) Events() Records { return p.EventsSince(0) }

// Position is the number of events so far, for [Pi.EventsSince] and [Pi.AwaitEvent].
func (p *Pi) Position() (position int) {
	p.output.View(func(o *output) { position = len(o.events) })
	return position
}

// EventsSince is the events from a position on.
func (p *Pi) EventsSince(position int) (events Records) {
	p.output.View(func(o *output) { events = slices.Clone(o.events[position:]) })
	return events
}

// Notices lists every notification so far.
func (p *Pi) Notices() []Notice { return p.Events().Notices() }

// Footers lists every footer status so far.
func (p *Pi) Footers() []string { return p.Events().Footers() }

// ExtensionErrors lists what extensions' handlers have thrown.
func (p *Pi) ExtensionErrors() []string { return p.Events().Of("extension_error").Strings("error") }

// Stderr is what Pi has written there. It is complete only after [Pi.Close].
func (p *Pi) Stderr() (stderr string) {
	p.output.View(func(o *output) { stderr = string(o.stderr) })
	return stderr
}

// AwaitEvent waits for the first event of a type from a position on.
func (p *Pi) AwaitEvent(position int, eventType string) Record {
	p.t.Helper()
	return p.AwaitMatch(position, eventType, func(r Record) bool { return r.Type == eventType })
}

// AwaitNotice waits for the first notification that contains text. It may have come already.
func (p *Pi) AwaitNotice(text string) Notice {
	p.t.Helper()
	event := p.AwaitMatch(0, "the notice "+text, uiRequestWith("notify", "message", text))
	return Records{event}.Notices()[0]
}

// AwaitFooter waits for a footer status that contains text, from a position on.
func (p *Pi) AwaitFooter(position int, text string) string {
	p.t.Helper()
	return p.AwaitMatch(position, "the footer "+text, uiRequestWith("setStatus", "statusText", text)).Get("statusText").Str
}

// AwaitPrepared waits, from a position on, until the extension has stored a summary for the next compaction.
func (p *Pi) AwaitPrepared(position int) {
	p.t.Helper()
	p.AwaitMatch(position, "a prepared summary", func(r Record) bool {
		return r.Type == "entry_appended" && r.Get("entry.data.checkpoint").Exists()
	})
}

// AwaitRest waits until the footer shows no request of the extension's.
func (p *Pi) AwaitRest() {
	p.t.Helper()
	busy := func(footers []string) bool {
		last := footers[len(footers)-1]
		return strings.HasSuffix(last, "summarizing") || strings.HasSuffix(last, "preloading")
	}
	events := p.Events()
	if footers := events.Footers(); len(footers) > 0 && busy(footers) {
		p.AwaitMatch(len(events), "the extension's requests to end", func(event Record) bool {
			footers := Records{event}.Footers()
			return len(footers) > 0 && !busy(footers)
		})
	}
}

func uiRequestWith(method, field, text string) func(Record) bool {
	return func(r Record) bool {
		return r.Type == "extension_ui_request" && r.Get("method").Str == method && strings.Contains(r.Get(field).Str, text)
	}
}

// AwaitMatch shows match each event from a position on, once and in order, until
// it accepts one. The failure message names what was awaited. match must not call p.
func (p *Pi) AwaitMatch(position int, what string, match func(Record) bool) (event Record) {
	p.t.Helper()
	p.await(what, func(o *output) bool {
		for ; position < len(o.events); position++ {
			if event = o.events[position]; match(event) {
				return true
			}
		}
		return false
	})
	return event
}
