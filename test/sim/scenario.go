package sim

import (
	"fmt"
	"reflect"
	"strings"

	"pi-compact-ahead/test/fakepi"
)

// Scenario is one conversation and all that befalls it.
type Scenario struct {
	Pi     Version
	NoUI   bool
	Model  Model
	Config Config
	// Neighbour is another extension that is there throughout.
	Neighbour Neighbour
	// Cancelled is how every request that we cancel ends.
	Cancelled Ending
	Steps     []Step
}

// Version is a generation of Pi. The zero Version is the newest.
type Version string

// The older generations.
const (
	NoBilling Version = "0.87" // usage reaches the totals only with a compaction
	NoDrafts  Version = "0.85" // nor are there drafts, edits or system entries
)

// Model is a model and its provider.
type Model struct {
	Window int
	// Drift is how many percent more tokens the provider counts than Pi estimates.
	Drift int
	// Silent says that the provider reports no usage.
	Silent bool
	// Caches says that it reports reads from its prompt cache.
	Caches bool
	// Virtual says that it is reached through a virtual model, which only the newest Pi has.
	Virtual bool
	Tariff  Tariff
	// Warmed says that Pi knows how long its cache lasts, and keeps that warm.
	Warmed bool
}

// Neighbour is an extension that gives every compaction the same answer.
type Neighbour = fakepi.Neighbour

// Config is the user's settings, ours and Pi's. A zero field is the default.
type Config struct {
	Strategy  string
	Idle      bool
	Off       bool
	CompactAt int
	MinTokens int
	// Summarizer is the window of a separate summarizing model. Pi does not know one below 0.
	Summarizer int
	// Carry is the record's budget. Below 0 turns the record off.
	Carry    int
	NoRecall bool
	// Timeout is timeoutSeconds.
	Timeout int
	Typo    bool
	// Rival installs an extension that ours replaces.
	Rival bool

	PiOff bool
	// Reserve is none below 0.
	Reserve, Keep int
}

// Ending is how a cancelled request ends. The zero Ending is at once, with partial text.
type Ending string

// The other endings.
const (
	Finishes     Ending = "finishes"      // the whole summary wins the race with the abort
	FinishesLate Ending = "finishes late" // and is reported only with the next Answer
)

// Step is something that the user, a provider or another extension does.
//
// A step that Pi is not ready for waits, and whatever is in its way ends well:
// a Reply while Pi is held first lets the summary land.
type Step interface{ play(*world) }

// Prompt starts a run, or steers the one under way.
type Prompt struct{ Tokens int }

// Swallowed is a prompt that an extension loaded after us handles by itself.
type Swallowed struct{ Tokens int }

// Reply is the model's next turn. While Pi is idle a short prompt comes first.
type Reply struct {
	Tokens int
	// Calls is the number of tool calls, and Result the size of each one's result.
	Calls, Result int
	// Slow lets the steps that follow happen between the calls and their results.
	Slow bool
	// Stop is "error", "retry" (an error that Pi retries) or "length", for a reply that fails.
	Stop string
}

// Escape aborts the compaction under way, or else the run.
type Escape struct{}

// Compact is /compact.
type Compact struct{ Focused bool }

// Tree is /tree, to the entry that is Back from the newest in the whole tree.
type Tree struct {
	Back      int
	Summarize bool
}

// Bash is the output of a command that the user runs between prompts.
type Bash struct{ Tokens int }

// Answer ends the summary request in flight, ours or Pi's.
type Answer struct {
	Flaw Flaw
	// Tokens is the summary's size. It is very short by default.
	Tokens int
	// Ready is the verdict, if one is asked for.
	Ready bool
	// All answers the rest of a summary in pieces too.
	All bool
}

// Flaw is what is wrong with an Answer.
type Flaw string

// The flaws.
const (
	Failed   Flaw = "failed"
	Blank    Flaw = "blank"
	Refusal  Flaw = "refusal"
	CutOff   Flaw = "cut off"
	TooLong  Flaw = "too long"
	Overflow Flaw = "overflow"
	TimedOut Flaw = "timed out"
)

// Repeat sends the machine an outcome that it has had before.
type Repeat struct{ Back int }

// Wait lets time pass. While the computer is Asleep, no timer fires.
type Wait struct {
	Seconds int
	Asleep  bool
}

// Command is /auto-compact.
type Command struct{ Args string }

// Rewrite is /auto-compact edit, and what the user then does in the editor.
type Rewrite struct {
	Leaves Exit
	// Tokens is the new text's size. It is very short by default.
	Tokens int
	// After is the number of steps for which the editor stays open.
	After int
}

// Exit is how an editor is left. The zero Exit saves a new text.
type Exit string

// The other exits.
const (
	Cancelled Exit = "cancelled"
	Emptied   Exit = "blank"
	Untouched Exit = "untouched"
)

// Switch selects another model.
type Switch struct{ Model Model }

// Configure rewrites the settings.
type Configure struct{ Config Config }

// TogglePi switches Pi's auto-compaction off, or on again.
type TogglePi struct{}

// Edit has another extension shorten a message, or omit it, at the end of the next turn.
type Edit struct {
	Back int
	Omit bool
	// Old picks one of the user's messages that a compaction has removed.
	Old bool
}

// Foreign has another extension compact at its next chance.
type Foreign struct{ By Means }

// Means is how another extension compacts.
type Means string

// The means, besides each [fakepi.Answer] to a compaction by Pi.
const (
	Draft     Means = "draft"      // at a turn's end
	LateDraft Means = "late draft" // just before the run settles, with no event
	Call      Means = "call"       // as the run settles, without waiting
)

// Reopen closes the conversation and resumes it.
type Reopen struct{}

// Trap loses the machine, After it has taken that many more events. With Crash, Pi dies too.
type Trap struct {
	After int
	Crash bool
}

// GoString prints the scenario as a literal, without its zero fields.
func (s Scenario) GoString() string { return literal(reflect.ValueOf(s)) }

func literal(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Slice:
		for _, step := range v.Seq2() {
			parts = append(parts, "\t"+literal(step.Elem())+",\n")
		}
		return "[]Step{\n" + strings.Join(parts, "") + "}"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !value.IsZero() {
				parts = append(parts, field.Name+": "+literal(value))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, ", ") + "}"
	default:
		return fmt.Sprintf("%#v", v)
	}
}
