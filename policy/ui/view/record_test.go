package view

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
)

func TestAnswersAndSkillsAreCountedBesideTheMessages(t *testing.T) {
	var s Scene
	s.Record.Budget, s.Record.Stats = 4000, protocol.RecordStats{Messages: 2, Verbatim: 1, Answers: 2, AnswersVerbatim: 1, Skills: 4, SkillsWhole: 3, Tokens: 900}
	assert.Equal(t, "1 of 2 messages, 1 of 2 answers, 3 of 4 skills (900 of 4.0K tokens)", s.recordLine())
}
