package provider

import (
	"net/http"
	"time"
)

// Always gives the same reply to every request.
func Always(reply Reply) Script { return func(Request) Reply { return reply } }

// Say answers with text.
func Say(text string) Script { return Always(Reply{Text: text}) }

// Status answers with an HTTP error.
func Status(code int) Script { return Always(Reply{Status: code, Text: http.StatusText(code)}) }

// RateLimited answers 429, and says when to try again.
func RateLimited(retryAfter time.Duration) Script {
	return Amend(Status(http.StatusTooManyRequests), func(r *Reply) { r.RetryAfter = retryAfter })
}

// Sequence uses each script for one request, and the last for all that follow.
func Sequence(first Script, rest ...Script) Script {
	return func(r Request) Reply {
		script := first
		if len(rest) > 0 {
			first, rest = rest[0], rest[1:]
		}
		return script(r)
	}
}

// Amend changes the replies of script.
func Amend(script Script, change func(*Reply)) Script {
	return func(r Request) Reply {
		reply := script(r)
		change(&reply)
		return reply
	}
}

// Held holds the replies of script until gate opens.
func Held(gate *Gate, script Script) Script { return Amend(script, func(r *Reply) { r.Gate = gate }) }

// Stalled streams the first piece of each reply of script, and the rest when gate opens.
func Stalled(gate *Gate, script Script) Script {
	return Amend(script, func(r *Reply) { r.Stall = gate })
}

// Slow makes each reply of script take that many of the agent's turns.
func Slow(turns int, script Script) Script { return Amend(script, func(r *Reply) { r.Turns = turns }) }

// Delayed makes each reply of script take a time.
func Delayed(delay time.Duration, script Script) Script {
	return Amend(script, func(r *Reply) { r.Delay = delay })
}

// Prefixed begins each reply of script with prefix, such as <shouldCompact>true</shouldCompact>.
func Prefixed(prefix string, script Script) Script {
	return Amend(script, func(r *Reply) { r.Text = prefix + "\n" + r.Text })
}

// Thinking adds reasoning to each reply of script.
func Thinking(reasoning string, script Script) Script {
	return Amend(script, func(r *Reply) { r.Reasoning = reasoning })
}

// Never does not answer, so the request stays open until the client gives up.
func Never(Request) Reply { return Reply{Gate: NewGate()} }
