package edit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/config/edit"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/outbox"
)

// saves returns the texts that the host was asked to save.
func saves(out *outbox.Box) (texts []string) {
	for _, action := range out.Drain() {
		if save, ok := action.(protocol.SaveConfig); ok {
			texts = append(texts, string(save.Data))
		}
	}
	return texts
}

func storeOf(files ...protocol.ConfigFile) *config.Store {
	store := new(config.Store)
	store.Configure(protocol.Configured{Files: files})
	return store
}

func TestAnEditThatLostARaceIsMadeAnew(t *testing.T) {
	out := new(outbox.Box)
	editor := edit.NewEditor(out, edit.NewConsent(out))
	read, lost := protocol.ConfigRead{GlobalFile: savedPath}, protocol.ConfigRead{GlobalFile: savedPath, Changed: true}

	editor.Begin(edit.Request{Verb: edit.Unset, Key: "footer"})
	require.Nil(t, editor.Continue(read, storeOf(saved(`{"footer": true}`))))
	require.Nil(t, editor.Continue(lost, storeOf(saved(`{"recall": true, "footer": true}`))))
	assert.Equal(t, []string{`{}`, `{"recall": true}`}, saves(out))

	outcome := editor.Continue(lost, storeOf(saved(`{}`)))
	require.NoError(t, outcome.Err)
	assert.Empty(t, outcome.File, "the other program has taken the key out")
	assert.Nil(t, editor.Continue(read, storeOf()), "the request has ended")
}

func TestAnEditGivesUpAfterAHundredLostRaces(t *testing.T) {
	out, store := new(outbox.Box), storeOf()
	editor := edit.NewEditor(out, edit.NewConsent(out))
	for _, lostAgain := range []bool{false, true} {
		editor.Begin(edit.Request{Verb: edit.Set, Key: "footer", Value: "off"})
		for try := range 101 {
			require.Nil(t, editor.Continue(protocol.ConfigRead{GlobalFile: savedPath, Changed: try > 0}, store))
		}
		outcome := editor.Continue(protocol.ConfigRead{GlobalFile: savedPath, Changed: lostAgain}, store)
		if lostAgain {
			require.ErrorContains(t, outcome.Err, "keeps being changed by another program")
		} else {
			require.NoError(t, outcome.Err)
		}
	}
}

func TestAnAnswerIsSavedUntilThatWorksOrCannot(t *testing.T) {
	const want = "{\n  \"/project\": { \"acme\": true }\n}\n"
	for name, c := range map[string]struct {
		then  protocol.ConfigRead
		saves []string
		cause string
	}{
		"it worked":   {},
		"a lost race": {then: protocol.ConfigRead{Changed: true}, saves: []string{want}},
		"it failed":   {then: protocol.ConfigRead{Error: "disk full"}, cause: "answers.json cannot be written: disk full"},
	} {
		out, store := new(outbox.Box), storeOf()
		consent := edit.NewConsent(out)
		read := protocol.ConfigRead{ConsentFile: "answers.json", Setup: protocol.Configured{Project: "/project"}}
		consent.Give(protocol.ConsentGiven{Provider: "acme", Yes: true}, store)
		require.NoError(t, consent.Continue(read, store))
		assert.Equal(t, []string{want}, saves(out), name)

		again := read
		again.Changed, again.Error = c.then.Changed, c.then.Error
		if err := consent.Continue(again, store); c.cause == "" {
			require.NoError(t, err, name)
		} else {
			require.EqualError(t, err, c.cause, name)
		}
		assert.Equal(t, c.saves, saves(out), name)
		require.NoError(t, consent.Continue(read, store))
		assert.Empty(t, saves(out), name)
	}
}

func TestAFileThatCannotBeReadHasNoLineToCorrect(t *testing.T) {
	unreadable := saved("")
	unreadable.Error = "EACCES"
	_, outcome := run("set recall off", unreadable)
	require.EqualError(t, outcome.Err, "compact-ahead.json: it cannot be read: EACCES")
}

func TestAnEditKeepsAFilesLayout(t *testing.T) {
	for _, c := range [][3]string{
		{"{\r\n  \"recall\": true\n}", "set footer on", "{\r\n  \"recall\": true,\n  \"footer\": true\n}"},
		{`{"footer": true,}`, "unset footer", `{}`},
		{`{"recall": true /* a */}`, "set footer on", "{\"recall\": true, /* a */\n  \"footer\": true}"},
		{`{"compactAt": 150000}`, "set thresholds.pass1 40%", `{"compactAt": 150000, "thresholds": { "pass1": 0.4 }}`},
		{`{"compactAt": 150000}`, "set compactAt.percent 40", `{"compactAt": { "percent": 40, "tokens": 150000 }}`},
		{`{"footer": {"a": 1}}`, "unset footer", `{}`},
		{`{"thresholds.pass1": 0.4, "recall": true}`, "unset thresholds.pass1", `{ "recall": true}`},
	} {
		got, outcome := run(c[1], saved(c[0]))
		require.NoError(t, outcome.Err, c)
		assert.Equal(t, c[2], got, c[1])
	}
}
