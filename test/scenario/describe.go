package scenario

import (
	"cmp"
	"fmt"
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
	"pi-compact-ahead/test/fakepi"
)

const defaultTimeoutMs = 3_600_000

// Describe puts an action in words. One with a topic is printed only in the scenarios that show that topic.
func Describe(action protocol.Action) (topic, text string) {
	switch a := action.(type) {
	case protocol.Summarize:
		return "", describeRequest(a)
	case protocol.Preload:
		text = fmt.Sprintf("preload #%d: %s, then %s on", a.ID, summaryName(a.Summary, a.Base), a.FirstKept)
		if a.Record != nil {
			text += ", with a " + describeRecord(*a.Record)
		}
		return "", text
	case protocol.Cancel:
		return "", fmt.Sprintf("cancel #%d", a.ID)
	case protocol.Persist:
		return describeStored(a.Data)
	case protocol.Commit:
		return "", "draft " + describeCompaction(a.Compaction) + when(a.Omit != "", ", omitting "+a.Omit)
	case protocol.LowerWindow:
		return "", fmt.Sprintf("lower the window to %d", a.To)
	case protocol.Overlay:
		return "", describeOverlay(a)
	case protocol.Edit:
		return "", fmt.Sprintf("editor %q: %s", a.Title, summaryName(a.Text, a.Base))
	case protocol.Compact:
		return "", "ask Pi to compact"
	case protocol.Release:
		if a.Cancel {
			return "", "call the compaction off"
		}
		if a.Compaction == nil {
			return "", "step aside"
		}
		return "", "hand Pi " + describeCompaction(*a.Compaction)
	case protocol.Trim:
		if a.Omit != "" {
			return "", "leave " + a.Omit + " out of requests"
		}
		if a.Summary != "" {
			return "", fmt.Sprintf("trim requests to %s, then %s on", fakepi.NameOf(a.Summary), a.FirstKept)
		}
		if a.Marker == "" && a.FirstKept != "" {
			return "", "trim requests to their summary, then " + a.FirstKept + " on"
		}
		if a.Marker == "" {
			return "", "stop trimming requests"
		}
		return "", fmt.Sprintf("trim requests to %s, then %s on", a.Marker, a.FirstKept)
	case protocol.OfferRecall:
		return "", fmt.Sprintf("offer recall: %t", a.On)
	case protocol.Notify:
		return when(strings.HasPrefix(a.Text, "Kept verbatim"), "receipt"), string(a.Level) + "\n" + a.Text
	case protocol.Preview:
		text = fmt.Sprintf("preview %q: %s", a.Title, summaryName(a.Text, a.Base)) + when(a.Raw, ", raw")
		if a.Record != nil {
			text += ", and a " + describeRecord(*a.Record)
		}
		return "", text
	case protocol.Suggest:
		text = "suggest" + when(len(a.Items) == 0, " nothing")
		for _, item := range a.Items {
			text += fmt.Sprintf("\n%q as %s: %s", item.Value, item.Label, item.Description)
		}
		return "", text
	case protocol.BuildRecord:
		return "record", "build a " + describeRecord(a.Spec)
	case protocol.Tell:
		return "", "tell the model\n" + a.Text
	case protocol.DropRecord:
		return "record", "drop the record"
	case protocol.WatchTurns:
		return "watch", fmt.Sprintf("watch turns: %t", a.On)
	case protocol.SetFooter:
		return "footer", fmt.Sprintf("footer %q", a.Text)
	case protocol.KeepTranscript:
		return "transcript", fmt.Sprintf("keep %d rows of the transcript, %d in fullscreen, under %q", a.Rows, a.FullscreenRows, a.Note)
	case protocol.Wait:
		return "", fmt.Sprintf("keep Pi waiting: %t", a.On)
	case protocol.Announce:
		return "announce", fmt.Sprintf("announce %s by %s, keeping from %s: %d → %d", a.EntryID, a.By, a.FirstKeptEntryID, a.TokensBefore, a.TokensAfter)
	case protocol.SetTimer:
		return "timer", fmt.Sprintf("timer in %d ms", a.AfterMs)
	case protocol.Warm:
		return "", map[bool]string{true: "keep the cache warm", false: "stop the warming"}[a.On]
	case protocol.Survey:
		return "survey", "survey"
	case protocol.ReadConfig:
		return "files", "read the files"
	case protocol.SaveConfig:
		return "", "save " + a.Path + "\n" + strings.TrimSpace(string(a.Data))
	case protocol.AskConsent:
		return "", "dialog: " + cmp.Or(a.Question, "closed")
	case protocol.ShowSettings:
		return "", "settings\n" + a.Listing
	case protocol.FindModel:
		return "registry", "find " + a.Model.String()
	default:
		return "", fmt.Sprintf("%#v", action)
	}
}

func describeRequest(a protocol.Summarize) string {
	text := fmt.Sprintf("summarize #%d: %s to %s", a.ID, a.First, a.Last)
	if a.Slice != nil {
		text += fmt.Sprintf(" (part %d to %d of %d)", a.Slice.From, a.Slice.To, a.Slice.Of)
	}
	if a.Model != nil {
		text += ", with " + a.Model.String()
	}
	focus, _, _ := strings.Cut(strings.TrimPrefix(a.Instructions, summary.CachePrompt), summary.AskLength)
	focus, asksVerdict := strings.TrimSpace(focus), strings.Contains(a.Instructions, summary.AskVerdict)
	return text +
		when(a.FromCache != "", ", from the cache") +
		when(a.Previous != "", ", onto "+fakepi.NameOf(a.Previous)) +
		when(a.Base != "", ", onto "+a.Base) +
		when(a.Thinking != "", ", thinking "+a.Thinking) +
		when(a.TimeoutMs != defaultTimeoutMs, fmt.Sprintf(", within %d ms", a.TimeoutMs)) +
		when(a.Retry, ", with Pi's retries") +
		when(focus != "", fmt.Sprintf(", focus %q", focus)) +
		when(asksVerdict, ", asking for a verdict")
}

func describeCompaction(c protocol.Compaction) string {
	text := summaryName(c.Summary, c.Base)
	if details, err := stored.Decode(c.Details); err == nil && details.Committed != nil {
		text += " by " + string(details.Committed.By)
	}
	return text + ", keeping from " + c.FirstKept + describeUsage(c.Usage)
}

func describeStored(data []byte) (topic, text string) {
	switch entry, _ := stored.Decode(data); {
	case entry.Checkpoint != nil:
		c := entry.Checkpoint
		return "", fmt.Sprintf("store %s by %s, through %s", fakepi.NameOf(c.Summary), c.By, c.Through) +
			when(c.Pass > 0, fmt.Sprintf(", pass %d", c.Pass)) + when(c.CommitWhenReady, ", due") + describeUsage(c.Unbilled)
	case entry.Revision != nil:
		return "", describeRevision(entry.Revision)
	case entry.Discarded != nil:
		return "", fmt.Sprintf("store a discard (%s), %s$%.2f", entry.Discarded.Reason, when(entry.Discarded.Estimated, "about "), entry.Discarded.Cost)
	case entry.Note != nil:
		return "record", "store " + string(data)
	default:
		return "", "store " + string(data)
	}
}

func describeRecord(spec protocol.RecordSpec) string {
	options := spec.Options
	return "record of all" + when(spec.FirstKept != "", " before "+spec.FirstKept) +
		fmt.Sprintf(", in %d tokens", options.BudgetTokens) +
		when(spec.AsOf != "", ", as of "+spec.AsOf) +
		when(len(options.Pins) > 0, fmt.Sprintf(", pins %q", options.Pins)) +
		when(options.Task != "", ", with "+options.Task+" in hand") +
		when(options.Readable, ", to be read") +
		when(!options.Recall, ", without recall") +
		when(!spec.Survey, ", with the stored coordination state") +
		when(options.Coordination.PlanPath != "", ", plan "+options.Coordination.PlanPath)
}

func describeUsage(usage *protocol.Usage) string {
	if usage == nil {
		return ""
	}
	return fmt.Sprintf(", billing $%.2f", usage.Cost.Total)
}

func when(condition bool, text string) string {
	if !condition {
		return ""
	}
	return text
}
