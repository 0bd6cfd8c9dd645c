package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy"
	"pi-compact-ahead/policy/protocol"
)

func TestForgetAsksTheHostForATextOrAMessage(t *testing.T) {
	refusal := func(text string) protocol.Action { return protocol.Notify{Level: protocol.Warning, Text: text} }
	for args, want := range map[string]protocol.Action{
		"forget 12345678":      protocol.Forget{Text: "12345678"},
		"forget “ a b c d e ”": protocol.Forget{Text: "a b c d e"},
		`forget "half quoted`:  protocol.Forget{Text: `"half quoted`},
		`forget half quoted"`:  protocol.Forget{Text: `half quoted"`},
		"forget User 3":        protocol.Forget{User: 3},
		"forget user three":    protocol.Forget{Text: "user three"},
		"forget account 3":     protocol.Forget{Text: "account 3"},
		"forget 'пароль1'":     refusal("Nothing was forgotten: the text needs at least 8 characters, and has 7. Give it with the words beside it."),
		"forget":               refusal("Say what to forget: /auto-compact forget TEXT, or forget user N for a whole message of yours. /auto-compact show has their numbers."),
	} {
		assert.Equal(t, []protocol.Action{want}, policy.New().Step(protocol.Input{Event: protocol.Commanded{Args: args}}), args)
	}
}

func TestTheAnswerToForgetSaysWhereTheTextRemains(t *testing.T) {
	for result, want := range map[protocol.Forgot]string{
		{}:                          "that text is not in this conversation",
		{User: 3}:                   `there is no message "user 3"`,
		{User: 3, TooShort: true}:   "that message has under 8 characters",
		{Found: true}:               "file\n- in what /compact and Pi's own compactions read\nIf it is",
		{Found: true, InContext: 1}: "- in 1 recent message that the model sees",
		{Found: true, User: 3}:      "only a part of it",
	} {
		assert.Contains(t, policy.New().Step(protocol.Input{Event: result})[0].(protocol.Notify).Text, want)
	}
}
