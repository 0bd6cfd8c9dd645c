package config_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func answers(text string) protocol.ConfigFile {
	return file("consent.json", protocol.Consents, false, text)
}

// configure plays a Pi in the project /p that has every model. Those whose id is auto are virtual.
func configure(store *config.Store, active string, files ...protocol.ConfigFile) {
	provider, id, _ := strings.Cut(active, "/")
	event := protocol.Configured{Model: protocol.ModelRef{Provider: provider, ID: id}, Project: "/p", Files: files}
	if id == "auto" {
		event.Wire.API = "pi-virtual"
	}
	for _, model := range store.Configure(event).Lookups {
		store.ModelFound(protocol.ModelFound{Model: model, Known: true, Authorized: true, Virtual: model.ID == "auto"})
	}
}

// writer names who summarizes, and what the user is asked about or has refused.
func writer(store *config.Store) string {
	setup := store.Setup()
	text := setup.SummaryModel().String()
	if wanted := setup.Unapproved; wanted != nil {
		text += map[bool]string{false: ", asks for ", true: ", refused "}[wanted.Refused] + wanted.String()
	}
	return text
}

func TestWhoSummarizesInAProject(t *testing.T) {
	const asks = "home/big, asks for far/m"
	far, mine := project(`{"summarizer": "far/m"}`), own(`{"summarizer": "mine/m"}`)
	for _, c := range []struct {
		name, active string
		files        []protocol.ConfigFile
		want         string
	}{
		{"our file", "", []protocol.ConfigFile{far}, asks},
		{"an override", "", []protocol.ConfigFile{project(`{"overrides": [{"model": "*", "summarizer": "far/m"}]}`)}, asks},
		{"DoomPi's block", "", []protocol.ConfigFile{repo(block("model: far/m"))}, asks},
		{"DoomPi's planning model", "", []protocol.ConfigFile{repo("modes: {autocompact: {}, planning: {subagents: {model: far/m}}}")}, asks},
		{"the user's planning model, which the project puts to use", "", []protocol.ConfigFile{
			doom("modes: {planning: {subagents: {model: far/m}}}"), project(`{"strategy": "ladder"}`),
		}, asks},
		{"the user's override, which the project takes away", "", []protocol.ConfigFile{
			own(`{"summarizer": "far/m", "overrides": [{"model": "home/*", "summarizer": "home/small"}]}`), project(`{"overrides": []}`),
		}, "home/small, asks for far/m"},
		{"over the user's own", "", []protocol.ConfigFile{mine, far}, "mine/m, asks for far/m"},
		{"a virtual summarizer", "", []protocol.ConfigFile{project(`{"summarizer": "home/auto"}`)}, "home/big, asks for home/auto"},
		{"beside a virtual model", "far/auto", []protocol.ConfigFile{far}, "far/auto, asks for far/m"},
		{"a yes for another project or provider", "", []protocol.ConfigFile{answers(`{"/q": {"far": true}, "/p": {"near": true}}`), far}, asks},
		{"a yes in the project's own file", "", []protocol.ConfigFile{project(`{"summarizer": "far/m", "/p": {"far": true}}`)}, asks},
		{"a damaged yes", "", []protocol.ConfigFile{answers(`{"/p": {"far": true}`), far}, asks},
		{"neither yes nor no", "", []protocol.ConfigFile{answers(`{"/p": {"far": 1}}`), far}, asks},
		{"a no", "", []protocol.ConfigFile{answers(`{"/p": {"far": false}}`), far}, "home/big, refused far/m"},

		{"a yes", "", []protocol.ConfigFile{answers(`{"/p": {"far": true}}`), far}, "far/m"},
		{"the active provider", "far/big", []protocol.ConfigFile{far}, "far/m"},
		{"the user's own", "", []protocol.ConfigFile{mine, project(`{"footer": false}`)}, "mine/m"},
		{"the provider of the user's own", "", []protocol.ConfigFile{mine, project(`{"summarizer": "mine/other"}`)}, "mine/other"},
		{"the active virtual model", "home/auto", []protocol.ConfigFile{project(`{"summarizer": "home/auto"}`)}, "home/auto"},
	} {
		var store config.Store
		configure(&store, cmp.Or(c.active, "home/big"), c.files...)
		assert.Equal(t, c.want, writer(&store), c.name)
	}
}

// The machine may send a summary in the very step that brings the new model.
func TestAModelSwitchWithholdsTheSummarizerBeforeAnyLookup(t *testing.T) {
	var store config.Store
	far := project(`{"summarizer": "far/m"}`)
	configure(&store, "far/big", far)
	store.Configure(protocol.Configured{Model: protocol.ModelRef{Provider: "home", ID: "big"}, Files: []protocol.ConfigFile{far}})
	assert.Equal(t, "home/big, asks for far/m", writer(&store))
}

func TestAnAnswerHoldsUntilItIsSavedAndThenTheFileDecides(t *testing.T) {
	var store config.Store
	far := project(`{"summarizer": "far/m"}`)
	configure(&store, "home/big", far)
	store.Answer("far", true)
	configure(&store, "home/big", far)
	assert.Equal(t, "far/m", writer(&store))

	configure(&store, "home/big", answers(`{"/p": {"far": true}}`), far)
	configure(&store, "home/big", far)
	assert.Equal(t, "home/big, asks for far/m", writer(&store))
}
