package summary

import (
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/base/tokens"
)

// CachePrompt follows the conversation's own request. Its headings are Pi's, so that Pi can update the summary later.
const CachePrompt = `Pause the work, and call no tool. The conversation so far is about to be replaced by a summary, ` +
	`from which you will carry on. Write that summary now, and nothing else.

If the conversation opens with an earlier summary, yours takes its place, so bring along all of it that still matters. ` +
	`Copy nothing from the carried-record block, if there is one: it is kept separately. ` +
	`Leave out the system prompt, and this request. Give file paths, names, commands and error messages exactly.

Use these headings:

## Goal
[What the user wants to achieve]

## Constraints & Preferences
- [What the user has required or ruled out]

## Progress
### Done
- [x] [Finished work]

### In Progress
- [ ] [Work that is under way]

### Blocked
- [What stands in the way]

## Key Decisions
- [Each decision, with its reason]

## Next Steps
1. [What to do next, in order]

## Critical Context
- [Facts and references that the work depends on]`

// A summary is in every later request, and models add to it at each update unless they are given a length.
const (
	shareOfThreshold            = 32
	shortestLimit, longestLimit = 600, 3000
)

// LengthLimit is the length that a summary is asked to stay under.
func LengthLimit(threshold tokens.Count) tokens.Count {
	return min(max(threshold/shareOfThreshold, shortestLimit), longestLimit)
}

// AskLength opens the instruction that states the length.
const AskLength = "Keep the whole summary under "

// askLength counts in words, which models judge better than tokens.
func askLength(limit tokens.Count) string {
	words := int(limit) * 2 / 3 / 50 * 50
	return AskLength + strconv.Itoa(words) + " words, even if that means leaving out things from an earlier summary. " +
		"Drop finished work first, and keep the goal, the user's constraints and whatever is still open."
}

// AskRules is in every request. The record has only some of the user's messages, and cannot tell which still hold.
const AskRules = "Under the constraints, quote each instruction of the user's that is still in force, in the user's own words and language. " +
	"Leave out those that were lifted or replaced, those for a task that has ended, and pins. Do not copy the list of modified files: it is added for you."

// instructions are all that the summarizer is told besides its prompt.
func (j *job) instructions(c Conditions, askVerdict bool) string {
	parts := []string{j.Focus, c.Setup.Settings.Instructions, askLength(LengthLimit(min(c.Threshold, c.Window))), AskRules, "", j.Brief}
	if askVerdict {
		parts[4] = AskVerdict
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
