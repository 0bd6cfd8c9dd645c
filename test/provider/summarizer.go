package provider

import "strings"

// seenLabel opens the line on which a summary repeats marks.
const seenLabel = "- Seen:"

// Faithful writes a summary with Pi's headings that repeats every mark in the
// conversation and the previous summary, and nothing else. From the cache, that
// is every mark of the request that is not in a carried record.
func Faithful(r Request) Reply {
	prompt := r.SummaryPrompt()
	if r.FromCache {
		prompt.Conversation += withoutRecord(prompt.Instructions)
	}
	return Reply{Text: summaryOf(Marks(prompt.Previous + "\n" + prompt.Conversation))}
}

// KeepNothing writes a well-formed summary that holds nothing of the conversation.
func KeepNothing(Request) Reply { return Reply{Text: summaryOf(nil)} }

// Blank writes only white space.
func Blank(Request) Reply { return Reply{Text: " \n"} }

// Refusal declines in plain words.
func Refusal(Request) Reply { return Reply{Text: "I'm sorry, but I can't help with that."} }

// CutOff writes a faithful summary that stops at the output limit.
func CutOff(r Request) Reply { return Reply{Text: Faithful(r).Text, Length: true} }

// CallsTool carries on with the work instead of summarizing it.
func CallsTool(Request) Reply { return CallTool("read", map[string]string{"path": "notes.txt"}) }

// Overlong writes a well-formed summary that is longer than anything it could have been given.
func Overlong(r Request) Reply { return Padded(r.Model.Window, Faithful)(r) }

// Padded adds that many tokens to each reply of script.
func Padded(tokens int, script Script) Script {
	return func(r Request) Reply {
		reply := script(r)
		reply.Text += "\n" + filler(r.chars(tokens))
		return reply
	}
}

func summaryOf(marks []string) string {
	return `## Goal
Carry on with the task.

## Constraints & Preferences
- (none)

## Progress
### Done
- [x] The work so far

## Key Decisions
- (none)

## Next Steps
1. Continue.

## Critical Context
` + seenLabel + " " + strings.Join(marks, " ")
}
