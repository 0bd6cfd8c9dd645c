// Package view puts a plan into words: the status, the footer, and the answers to
// commands. It decides nothing, so what the user reads is what was acted on.
package view

import (
	"fmt"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/summary"
)

// lineWidth fits 80 columns, with Pi's margins.
const lineWidth = 78

// Scene is a plan that has been applied, with the facts that give it figures.
type Scene struct {
	Plan   *plan.Plan
	Prices *price.Context
	Setup  *config.Setup
	Branch *branch.State
	Run    run.Status
	Pi     compaction.Status
	Record record.Status
	// Drawn says that Pi has had the time to draw the conversation.
	Drawn bool
	// Witnessed says that the last compaction happened since the conversation was opened.
	Witnessed bool
	// Recall says that the model can call the recall tool.
	Recall bool
	// NotCached is why the newest summary was not written from the cache.
	NotCached summary.Reason
}

// Reply answers a command, once the step's plan is known.
type Reply func(*Scene) protocol.Action

func info(text string) protocol.Action {
	return protocol.Notify{Level: protocol.Info, Text: display.Plain(text)}
}

func warning(text string) protocol.Action {
	return protocol.Notify{Level: protocol.Warning, Text: display.Plain(text)}
}

// off says why compacting is left to Pi, or is empty.
func (s *Scene) off() string {
	switch settings := &s.Setup.Settings; s.Plan.Off {
	case plan.On:
		return ""
	case plan.RivalInstalled:
		return fmt.Sprintf("off, %s is installed", s.Setup.Rival)
	case plan.SwitchedOff:
		return "off for this conversation"
	case plan.DisabledInFile:
		return "off in " + settings.DisabledIn
	case plan.ModelExcluded:
		return fmt.Sprintf("off, %s is excluded by %q", s.Setup.Model, settings.ExcludedBy)
	case plan.PiCompactionOff:
		return "off, because Pi's compaction.enabled is off"
	case plan.SummariesDropped:
		return "off, another extension makes Pi drop prepared summaries"
	case plan.WindowTooSmall:
		return "off, because this model's window is too small"
	default:
		return "off"
	}
}
