package view

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
	"pi-compact-ahead/policy/work/capacity"
)

// sceneWith is a conversation on a screen, whose provider has shown these limits.
func sceneWith(limits stored.Limits) *Scene {
	setup := &config.Setup{Model: protocol.ModelRef{Provider: "p", ID: "m"}, Host: protocol.Host{UI: true}}
	state := branch.New()
	limits.Model = setup.Model.String()
	state.Expect([]stored.Entry{{Limits: &limits}})
	return &Scene{Plan: &plan.Plan{}, Setup: setup, Branch: state.State}
}

func notices(out *outbox.Box) string {
	var texts []string
	for _, action := range out.Drain() {
		if notice, ok := action.(protocol.Notify); ok {
			texts = append(texts, notice.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func TestDroppedImagesAreToldOnceUnlessARequestWasRefused(t *testing.T) {
	out, s := new(outbox.Box), sceneWith(stored.Limits{})
	screen := NewScreen(out)
	tell := func(news capacity.News) string {
		screen.Capacity(s, news)
		return notices(out)
	}
	assert.Empty(t, tell(capacity.News{}))
	assert.Equal(t, "Requests now leave out 2 older images, to stay within the provider's limits. The conversation keeps every image.", tell(capacity.News{Dropped: 2}))
	assert.Empty(t, tell(capacity.News{Dropped: 2}))
	s.Recall = true
	assert.Equal(t, "The provider refused the request as too large, so it is sent again without 1 image. "+
		"The conversation keeps every image, and the model can look at any again.", tell(capacity.News{Dropped: 1, Retried: true}))
	s.Setup.Host.UI = false
	assert.Empty(t, tell(capacity.News{Dropped: 1, Retried: true}))
}

func TestASmallerWindowComesWithItsRemedy(t *testing.T) {
	out := new(outbox.Box)
	NewScreen(out).Capacity(sceneWith(stored.Limits{Window: 32_000, Declared: 128_000}), capacity.News{Narrowed: true})
	assert.Regexp(t, `p/m takes only 32K tokens, not 128K, .*"contextWindow": 32000 `, notices(out))
}

func TestTheStatusListsOnlyTheLimitsThatHold(t *testing.T) {
	s := sceneWith(stored.Limits{Window: 32_000, Bytes: 4_500_000, Images: 20})
	assert.Equal(t, "about 4.5 MB, 20 images", s.learnedLimits())
	s.Run.Window = 32_000
	assert.Equal(t, "32K tokens, about 4.5 MB, 20 images", s.learnedLimits())
	assert.Empty(t, sceneWith(stored.Limits{}).learnedLimits())
}

func TestForgetSaysWhereTheTextRemains(t *testing.T) {
	for want, result := range map[string]protocol.Forgot{
		`that message has under \d+ characters`: {User: 2, TooShort: true},
		`there is no message "user 7"`:          {User: 7},
		`that text is not in this conversation`: {},
		`^Forgotten.*\nIt remains:\n- in this conversation's file\n- in what /compact .*\nIf it is a password`: {Found: true},
		`\n- in 2 recent messages .*\n- in what /compact .*\n- wherever only a part`:                           {Found: true, User: 1, InContext: 2},
	} {
		assert.Regexp(t, want, Forgot(result)(nil).(protocol.Notify).Text)
	}
}

func TestAnAnswerThatCouldNotBeSavedIsReported(t *testing.T) {
	out := new(outbox.Box)
	NewScreen(out).ConsentUnsaved(nil)
	assert.Empty(t, notices(out))
	NewScreen(out).ConsentUnsaved(errors.New("disk full"))
	assert.Contains(t, notices(out), "you will be asked again: disk full.")
}

func TestTheHistoryShowsTimesWaitsAndWhatWasWasted(t *testing.T) {
	const lateNextDay = (47*60 + 59) * 60_000
	ledger := &branch.Ledger{Rows: []*branch.Row{
		{Number: 1, At: lateNextDay, WaitedMs: new(int64)},
		{Reason: stored.Failed, Cause: "overloaded", Cost: 0.25, Estimated: true},
		{Reason: stored.Failed, Cost: 0.0001, Estimated: true},
	}}
	assert.Regexp(t, `\n1  23:59 .* - +\$0\.00\n.* ~\$0\.25\n {10}overloaded\n.* <\$0\.01$`, historyOf(ledger, summaryCost))
}

func TestEachKindOfTextIsEnoughForALineAboutTheRecord(t *testing.T) {
	for want, stats := range map[string]protocol.RecordStats{
		"0 of 1 message,": {Messages: 1, Answers: 1},
		"0 of 1 answer":   {Answers: 1},
		"0 of 1 skill":    {Skills: 1},
		", 1 pin":         {Pins: 1},
	} {
		s := sceneWith(stored.Limits{})
		s.Record.Budget, s.Record.Stats = 4000, stats
		assert.Contains(t, s.recordLine(), want)
	}
}
