package provider

import (
	"slices"
	"sync"
	"time"
)

// Thread says whether the server holds the conversation: in a thread on
// Anthropic, or with a WebSocket on Codex. The log always has the whole of it.
type Thread string

// What a request has to do with a thread.
const (
	Stateless Thread = ""
	Opened    Thread = "opened"    // it sent everything, and the next one need not
	Continued Thread = "continued" // it sent only what is new since the reply before
)

// threads holds what can be continued.
type threads struct {
	sync.Mutex
	byReply map[string]*heldThread
}

type heldThread struct {
	request   Request // with its reply as the last message
	since     time.Time
	continued bool
}

// threaded is a dialect whose server holds conversations.
type threaded interface {
	// reply is the reply to r with its id, as a client would send it back.
	reply(d *decoder, r Request) (id string, messages []Message)
}

func (d *decoder) keepThread(r Request) {
	if r.Thread == Stateless {
		return
	}
	id, reply := dialects[r.Wire].(threaded).reply(d, r)
	r.Messages = slices.Concat(r.Messages, reply)
	d.threads.Lock()
	defer d.threads.Unlock()
	if d.threads.byReply == nil {
		d.threads.byReply = map[string]*heldThread{}
	}
	for id, held := range d.threads.byReply {
		if r.Socket != 0 && held.request.Socket == r.Socket {
			delete(d.threads.byReply, id) // a socket holds only its latest reply
		}
	}
	d.threads.byReply[id] = &heldThread{request: r, since: d.config.Now()}
}

// takeThread finds what a reply on that socket ended, and marks it as continued.
func (d *decoder) takeThread(replyID string, socket int) (heldThread, bool) {
	d.threads.Lock()
	defer d.threads.Unlock()
	held, ok := d.threads.byReply[replyID]
	if !ok || held.request.Socket != socket {
		return heldThread{}, false
	}
	found := *held
	*held = heldThread{since: held.since, continued: true}
	return found, true
}
