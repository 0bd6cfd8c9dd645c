package provider

import "fmt"

// thought is what the server knows of a message's thinking.
type thought struct {
	signature string
	bare      digest // of the message without its thinking
}

// sign binds thinking to its own text, and to the conversation before it.
func sign(thinking string, before digest) string {
	return fmt.Sprintf("%016x%016x", digestOf(thinking), before)
}

// intact reports whether m's thinking, if it is signed, is as the model wrote it.
func (m Message) intact() bool {
	signature := m.thought.signature
	return signature == "" || len(signature) == 32 && signature[:16] == sign(m.Reasoning, 0)[:16]
}

// signature is that of the thinking in r's reply.
func (r Request) signature() string {
	before := r.toolsPrefix().digest
	for _, m := range r.Messages {
		before = before.then(m.thought.bare)
	}
	return sign(r.Reply.Reasoning, before)
}

// unbound lists the messages whose thinking was written after another conversation
// than the one now before it. Earlier thinking is no part of that, so it may be left out.
func (r Request) unbound() (indexes []int) {
	before := r.toolsPrefix().digest
	for i, m := range r.Messages {
		if m.thought.signature != "" && m.thought.signature != sign(m.Reasoning, before) {
			indexes = append(indexes, i)
		}
		before = before.then(m.thought.bare)
	}
	return indexes
}

// dropThinking keeps a message's thinking from the model, the cache and the bill.
func (d *decoder) dropThinking(r *Request, index int) {
	m := &r.Messages[index]
	if m.Reasoning != "" {
		r.DroppedThinking++
	}
	if m.digest != m.thought.bare { // a thread may hold it as dropped already
		m.digest = m.thought.bare
		m.Tokens -= d.tokens(m.Text+m.Reasoning) - d.tokens(m.Text)
	}
}
