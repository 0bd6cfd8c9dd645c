package features_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const (
	projectConfig = ".pi/compact-ahead.json"
	consentFile   = "compact-ahead-consent.json"
	toAcme        = `{"summarizer": "acme/writer"}`
	howToAgree    = "/auto-compact set summarizer acme/writer --project"

	// The dialog's choices.
	later, yes, no = 0, 1, 2
)

// cloned is a project that came with a file.
func cloned(t *testing.T, name, text string) setup {
	options := withProviders(t)
	options.ProjectFiles = map[string]string{name: text}
	return setup{pi: options}
}

// summarizer compacts, and names the provider that wrote the summary.
func (w *world) summarizer() string {
	w.T.Helper()
	w.work(2 * keep)
	require.Contains(w.T, w.command("now"), "Summarizing in the background")
	w.awaitSummary()
	w.say("Commit it.")
	summary := w.Branch().Of("compaction").Last().Get("summary").Str
	require.NotEmpty(w.T, summary)
	if _, rest, ok := strings.Cut(summary, "Written with "); ok {
		name, _, _ := strings.Cut(rest, "-key")
		return name
	}
	return "scripted"
}

func (w *world) dialogs() pi.Records { return w.Events().Where("method", "select") }

// choose answers the next dialog from a position on, which must name a provider.
func (w *world) choose(position int, provider string, choice int) {
	w.T.Helper()
	dialog := w.AwaitMatch(position, "a dialog", func(event pi.Record) bool { return event.Get("method").Str == "select" })
	assert.Contains(w.T, dialog.Get("title").Str, provider)
	w.Answer(dialog, new(dialog.Get("options").Array()[choice].Str))
}

func TestAProjectsSummarizerWaitsForConsent(t *testing.T) {
	type project struct {
		name, text string
		version    pi.Version
	}
	e2e.In(t, map[string]project{
		"our file":                {name: projectConfig, text: toAcme},
		"an override, on 0.85":    {name: ".pi/" + configFile, text: `{"overrides": [{"model": "*", "summarizer": "acme/writer"}]}`, version: pi.Oldest},
		"DoomPi's planning model": {name: ".doom/config.yaml", text: "modes: {autocompact: {}, planning: {subagents: {model: acme/writer}}}"},
	}, func(t *testing.T, p project) {
		s := cloned(t, p.name, p.text)
		s.version = p.version
		w := s.start(t)
		assert.Equal(t, "scripted", w.summarizer(), "the dialog is open, and holds up no run")
		w.assertOneWarning(0, filepath.Join(w.Home.ProjectDir, p.name), "the active model", howToAgree)
		assert.Len(t, w.dialogs(), 1)

		w.choose(0, "acme", yes)
		w.AwaitNotice("summaries are written by acme/writer")
		assert.Equal(t, "acme", w.summarizer())
		w.restart()
		assert.Equal(t, "acme", w.summarizer())
		assert.Empty(t, w.dialogs())
		assert.Empty(t, w.Warnings())
	})
}

func TestAnAnswerIsForOneProjectAndOneProvider(t *testing.T) {
	t.Parallel()
	w := cloned(t, projectConfig, toAcme).start(t)
	w.choose(0, "acme", later)
	assert.Equal(t, "scripted", w.summarizer())
	assert.NoFileExists(t, filepath.Join(w.Home.AgentDir, consentFile))

	position := w.Position()
	w.Reload()
	w.choose(position, "acme", no)
	w.say("Go on.")
	w.restart()
	assert.Equal(t, "scripted", w.summarizer())
	assert.Contains(t, w.command("settings"), "acme/writer (not approved)")
	assert.Empty(t, w.dialogs())
	assert.Empty(t, w.Warnings())

	w.command("set summarizer acme/writer --project")
	assert.Equal(t, "acme", w.summarizer())
	assert.Empty(t, w.dialogs())

	w.Home.WriteProjectFile(projectConfig, `{"summarizer": "zeta/writer"}`)
	w.command("set footer true --project")
	assert.Equal(t, "scripted", w.summarizer())
	w.choose(0, "zeta", later)

	w.Close()
	w.Home.ProjectDir = t.TempDir()
	w.Home.WriteProjectFile(projectConfig, toAcme)
	w.Pi = w.Home.Start()
	w.choose(0, "acme", later)
}

func TestTheUsersOwnSummarizerStaysUntilTheyAgree(t *testing.T) {
	t.Parallel()
	s := cloned(t, projectConfig, toAcme)
	s.config = `{"summarizer": "zeta/writer"}`
	w := s.start(t)
	assert.Equal(t, "zeta", w.summarizer())
	w.assertOneWarning(0, "your own summarizer", howToAgree)
}

func TestAModelSwitchCanMakeTheProviderAnother(t *testing.T) {
	const router = `export default (pi) => pi.registerVirtualModel({
  provider: "scripted", id: "auto", name: "Auto",
  route: (_request, ctx) => ({ model: ctx.modelRegistry.find("acme", "writer"), thinkingLevel: "off" }),
});`
	e2e.In(t, map[string][2]string{"another provider's": {"acme", "writer"}, "a virtual one": {"scripted", "auto"}}, func(t *testing.T, model [2]string) {
		s := cloned(t, projectConfig, `{"summarizer": "scripted/small"}`)
		s.models, s.pi.Extensions["router.ts"] = []provider.Model{{}, {ID: "small"}}, router
		w := s.start(t)
		assert.Equal(t, "small", w.summarizeNow().Model.ID)
		w.say("Commit it.")
		w.work(2 * keep)
		assert.Empty(t, w.dialogs())

		w.Do(pi.Command{"type": "set_model", "provider": model[0], "modelId": model[1]})
		require.Contains(t, w.command("now"), "Summarizing in the background")
		w.awaitSummary()
		assert.Contains(t, w.status("Summary"), "ready")
		assert.Len(t, w.Server.Log().Summaries(), 1)
		w.choose(0, "scripted", later)
	})
}

func TestADamagedFileOfAnswersGrantsNothingAndIsLeftAlone(t *testing.T) {
	t.Parallel()
	w := cloned(t, projectConfig, `{}`).start(t)
	damaged := `{"` + w.Home.ProjectDir + `": {"acme": true}`
	w.Home.WriteAgentFile(consentFile, damaged)
	w.Home.WriteProjectFile(projectConfig, toAcme)
	assert.Equal(t, "scripted", w.summarizer())
	w.AwaitNotice(consentFile + ", line 1: a closing } is missing")

	w.choose(0, "acme", yes)
	assert.Contains(t, w.AwaitNotice("you will be asked again").Text, consentFile)
	assert.Equal(t, "acme", w.summarizer())
	kept, err := os.ReadFile(filepath.Join(w.Home.AgentDir, consentFile))
	require.NoError(t, err)
	assert.Equal(t, damaged, string(kept))
}

func TestWithoutADialogOneMessageSaysHowToAgree(t *testing.T) {
	t.Parallel()
	w := cloned(t, projectConfig, toAcme).start(t)
	w.Close()
	for _, result := range []pi.Result{w.Home.Print("One.", "Two."), w.Home.JSON("One.", "Two.")} {
		assert.Equal(t, 1, strings.Count(result.Stderr, howToAgree), result.Stderr)
		assert.NotContains(t, result.Stdout, howToAgree)
	}
	w.Home.Print(howToAgree)
	assert.Empty(t, w.Home.Print("One.").Stderr)
}

func TestNoStrayKeyAgrees(t *testing.T) {
	t.Parallel()
	const question = "Let this project send"
	w := cloned(t, projectConfig, toAcme).start(t)
	w.Close()
	term := w.Home.Terminal(80, 24)
	term.AwaitText(question)
	term.Type("just adjust the json")
	term.AwaitText("just adjust the json")
	term.Press("Enter")
	term.AwaitText(provider.Acknowledgement)

	term.Submit("/reload")
	term.AwaitText(question)
	term.Press("Enter")
	term.Type("still here")
	term.AwaitText("still here")
	assert.NoFileExists(t, filepath.Join(w.Home.AgentDir, consentFile))

	term.Press("C-u")
	term.Submit("/reload")
	term.AwaitText(question)
	term.Press("Down", "Enter")
	term.AwaitText("summaries are written by acme/writer")
}
