package config_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func file(path string, format protocol.ConfigFormat, project bool, text string) protocol.ConfigFile {
	return protocol.ConfigFile{Path: path, Format: format, Project: project, Size: int64(len(text)), Data: []byte(text)}
}

func own(text string) protocol.ConfigFile {
	return file("auto-compact.json", protocol.OwnConfig, false, text)
}
func saved(text string) protocol.ConfigFile {
	return file("compact-ahead.json", protocol.OwnConfig, false, text)
}
func project(text string) protocol.ConfigFile {
	return file(".pi/auto-compact.json", protocol.OwnConfig, true, text)
}
func doom(text string) protocol.ConfigFile {
	return file("config.yaml", protocol.DoomPiConfig, false, text)
}
func repo(text string) protocol.ConfigFile {
	return file(".doom/config.yaml", protocol.DoomPiConfig, true, text)
}

// block is a DoomPi file whose autocompact block is written on one line.
func block(members string) string { return "modes:\n  autocompact: {" + members + "}\n" }

// clean loads files that must have no mistakes.
func clean(t *testing.T, files ...protocol.ConfigFile) config.Config {
	t.Helper()
	loaded, problems := config.Load(files)
	require.Empty(t, problems)
	return loaded
}

// opus returns the settings of the model that most tests ask about.
func opus(c config.Config) config.Settings { return c.For("anthropic", "claude-opus-4-7") }

// oneProblem loads files that must have exactly one mistake.
func oneProblem(t *testing.T, files ...protocol.ConfigFile) (config.Settings, string) {
	t.Helper()
	loaded, problems := config.Load(files)
	require.Len(t, problems, 1)
	return opus(loaded), problems[0]
}

const sampleJSON = `{
  "enabled": false,
  "strategy": "ladder",
  "compactAt": { "percent": 40, "tokens": 150000, "minTokens": 55555 },
  "model": "acme/small",
  "thinking": "low",
  "background": "idle",
  "timeoutSeconds": 60,
  "exclude": ["openai/*", "*-4-7"],
  "thresholds": { "pass1": 0.4, "pass2": 0.6, "pass3": 0.9 },
  "overrides": [{ "model": "claude-opus-4-[6-9]", "tokens": { "pass1": 75000 } }],
  "carryTokens": 8000,
  "reuseCache": false,
  "instructions": "Keep paths, and ids.",
  "answerTools": ["poll_*"],
  "stateTools": ["plan", "notes"],
  "recall": false,
  "keepTranscript": false, "footer": false
}
`

const sampleYAML = `modes:
  planning:
    subagents: { model: acme/planner, thinking: low }
  autocompact:
    enabled: true
    model: acme/small:high
    thresholds: { pass1: 0.4 }
    overrides:
      - model: 'claude-opus-4-[6-9]'
        tokens: { pass1: 75000, pass2: 150000, pass3: 200000 }
`
