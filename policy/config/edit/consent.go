package edit

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/outbox"
)

// Consent owns the user's answer about a project's summarizer, until it is saved.
type Consent struct {
	out     *outbox.Box
	pending *protocol.ConsentGiven
	saving  bool
	races   races
}

// NewConsent returns a Consent with nothing to save.
func NewConsent(out *outbox.Box) *Consent { return &Consent{out: out} }

// Give puts an answer in force. It has the files read afresh, since another Pi may have saved an answer too.
func (c *Consent) Give(answer protocol.ConsentGiven, store *config.Store) {
	store.Answer(answer.Provider, answer.Yes)
	c.pending, c.saving, c.races = &answer, false, 0
	c.out.Add(protocol.ReadConfig{})
}

// Continue goes on once the store has taken in the files that were read. It fails if the answer cannot be saved.
func (c *Consent) Continue(read protocol.ConfigRead, store *config.Store) error {
	answer := c.pending
	if c.pending = nil; answer == nil {
		return nil
	}
	if again, err := c.races.after(read.ConsentFile, read); c.saving && !again {
		return err
	}
	save, err := rewrite(store.File(read.ConsentFile), func(root object) bool {
		root.section(read.Setup.Project).put(encode(answer.Yes), answer.Provider)
		return true
	})
	if err == nil {
		c.pending, c.saving = answer, true
		c.out.Add(*save)
	}
	return err
}
