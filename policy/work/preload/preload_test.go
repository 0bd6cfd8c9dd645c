package preload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/outbox"
	"pi-compact-ahead/policy/work/preload"
)

func TestOnlyTheOpenRequestsFirstAnswerCounts(t *testing.T) {
	sender := preload.NewSender(new(outbox.Box))
	sender.Send(preload.Order{})
	sender.Forget()
	sender.Send(preload.Order{})

	sender.Answered(protocol.Preloaded{ID: 1, Read: true})
	assert.Equal(t, preload.Reading, sender.Status().Phase)

	sender.Answered(protocol.Preloaded{ID: 2})
	sender.Answered(protocol.Preloaded{ID: 2, Read: true})
	assert.Equal(t, preload.Unread, sender.Status().Phase)
}
