package policy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy"
	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
)

const megabyte = 1_000_000

// viewer is a host whose agent looks at screenshots. Its results are named r1, r2 and so on.
type viewer struct {
	machine *policy.Machine
	setup   protocol.Configured
	window  int
	branch  []protocol.Entry
	sent    int
	results map[string]protocol.Entry
	turns   int

	watching bool
	notices  []string
	actions  []protocol.Action
}

func newViewer(limits protocol.InputLimits, changes ...func(*protocol.Configured)) *viewer {
	v := &viewer{window: 1_000_000, results: map[string]protocol.Entry{}, setup: protocol.Configured{
		Host: protocol.Host{Drafts: true, LowersWindow: true, UI: true}, Model: protocol.ModelRef{Provider: "acme", ID: "large"},
		Pi:    protocol.PiSettings{Enabled: true, ReserveTokens: 16_384, KeepRecentTokens: 20_000},
		Tools: []string{recall.ToolName}, InputLimits: limits,
	}}
	for _, change := range changes {
		change(&v.setup)
	}
	v.add(protocol.Entry{ID: "u", Kind: protocol.EntryUser, Tokens: 10})
	return v.restart()
}

func (v *viewer) restart() *viewer {
	v.machine, v.sent, v.watching = policy.New(), 0, false
	v.send(v.setup)
	v.send(protocol.TurnStarted{})
	return v
}

func (v *viewer) add(entry protocol.Entry) {
	if entry.ID == "" {
		entry.ID = fmt.Sprint("e", len(v.branch))
	}
	v.branch = append(v.branch, entry)
}

func (v *viewer) send(event protocol.Event) {
	in := protocol.Input{Whole: v.sent == 0, Entries: v.branch[v.sent:], Window: v.window, Event: event}
	v.sent = len(v.branch)
	for _, action := range v.machine.Step(in) {
		switch v.actions = append(v.actions, action); action := action.(type) {
		case protocol.WatchTurns:
			v.watching = action.On
		case protocol.Notify:
			v.notices = append(v.notices, action.Text)
		case protocol.Persist:
			v.add(protocol.Entry{Kind: protocol.EntryStored, Data: action.Data})
			v.send(protocol.BranchChanged{})
		case protocol.Survey:
			v.send(protocol.Surveyed{ID: action.ID})
		}
	}
}

func lastOf[A protocol.Action](v *viewer) (last A, found bool) {
	for _, action := range v.actions {
		if a, ok := action.(A); ok {
			last, found = a, true
		}
	}
	return last, found
}

// endTurn says what was dropped, as in "r1 r2×3 retry", and starts the next turn.
func (v *viewer) endTurn(stop string) string {
	if v.actions = nil; v.watching {
		v.send(protocol.TurnEnded{Stop: stop})
	}
	var words []string
	order, _ := lastOf[protocol.DropImages](v)
	for _, from := range order.From {
		was := v.results[from.Entry]
		v.results[from.Entry] = protocol.Entry{
			Kind: protocol.EntryEdit, Ref: from.Entry, Tokens: was.Tokens - 1200*from.Count, Images: was.Images[from.Count:], DropsImages: true,
		}
		v.add(v.results[from.Entry])
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s×%d", from.Entry, from.Count), "×1"))
	}
	if order.Retry {
		words = append(words, "retry")
	}
	v.send(protocol.TurnStarted{})
	return strings.Join(words, " ")
}

// look is a turn whose result has images of these sizes.
func (v *viewer) look(sizes ...int) string { return v.result(0, sizes) }

func (v *viewer) result(text int, sizes []int) string {
	v.turns++
	id := fmt.Sprint("r", v.turns)
	v.add(protocol.Entry{Kind: protocol.EntryAssistant, Tokens: 10, Calls: 1, Stop: protocol.StopToolUse})
	if sizes != nil {
		v.send(protocol.ImagesComing{})
	}
	v.results[id] = protocol.Entry{ID: id, Kind: protocol.EntryToolResult, Tokens: text + 1200*len(sizes), Images: sizes}
	v.add(v.results[id])
	return v.endTurn(protocol.StopToolUse)
}

// looks is several such turns, and says what each dropped.
func (v *viewer) looks(turns, size int) string {
	var dropped []string
	for range turns {
		dropped = append(dropped, v.look(size))
	}
	return strings.Join(dropped, "|")
}

func (v *viewer) refuse(message string) string {
	v.send(protocol.Refused{Error: message, Model: v.setup.Model, Overflow: !strings.Contains(message, "images")})
	v.add(protocol.Entry{Kind: protocol.EntryAssistant, Stop: protocol.StopError})
	return v.endTurn(protocol.StopError)
}

func (v *viewer) status() string {
	v.send(protocol.Commanded{Args: "status"})
	return v.notices[len(v.notices)-1]
}

func (v *viewer) summarizes() bool {
	_, found := lastOf[protocol.Summarize](v)
	return found
}

func tiny(count int) []int { return slices.Repeat([]int{1}, count) }

func strategy(name string) func(*protocol.Configured) {
	return func(c *protocol.Configured) {
		c.Files = []protocol.ConfigFile{{Path: "compact-ahead.json", Format: protocol.OwnConfig, Data: []byte(`{"strategy": "` + name + `"}`)}}
	}
}

func TestTheOldestImagesLeaveInBatchesThatFreeHalfOfTheRoom(t *testing.T) {
	v := newViewer(protocol.InputLimits{Images: 4})
	assert.Equal(t, "||||r1 r2 r3|||r4 r5 r6", v.looks(8, 1))
	assert.Equal(t, []string{"Requests now leave out 3 older images, to stay within the provider's limits. " +
		"The conversation keeps every image, and the model can look at any again."}, v.notices)
	assert.False(t, v.watching)
	assert.Equal(t, "||r7 r8 r9", v.restart().looks(3, 1))

	assert.Equal(t, "||||||||r1 r2 r3 r4 r5", newViewer(protocol.InputLimits{Bytes: 10 * megabyte}).looks(9, megabyte))
}

func TestAnImageThatTheModelHasYetToSeeLeavesOnlyIfItMust(t *testing.T) {
	v := newViewer(protocol.InputLimits{Images: 4, Bytes: 10 * megabyte})
	v.look(1)
	assert.Equal(t, "r1", v.look(tiny(4)...))
	assert.Equal(t, "r2×4 r3×2", v.look(tiny(6)...))
	assert.Equal(t, "r3×4 r4", v.look(20*megabyte))
}

func TestALimitForEachMessageCountsBetweenReplies(t *testing.T) {
	v := newViewer(protocol.InputLimits{PerMessage: 3})
	assert.Empty(t, v.look(tiny(3)...)+v.look(tiny(3)...))
	assert.Equal(t, "r3×2", v.look(tiny(5)...))
}

func TestImagesStayWhereDroppingThemWouldNotHelpOrIsNotOursToDo(t *testing.T) {
	assert.Empty(t, newViewer(protocol.InputLimits{Bytes: 40_000}).result(10_000, []int{1}), "the text alone is too large")
	for name, change := range map[string]func(*protocol.Configured){
		"no limit":    func(c *protocol.Configured) { c.InputLimits = protocol.InputLimits{} },
		"an old Pi":   func(c *protocol.Configured) { c.Host.Drafts = false },
		"Pi's is off": func(c *protocol.Configured) { c.Pi.Enabled = false },
	} {
		v := newViewer(protocol.InputLimits{Images: 1}, change)
		v.send(protocol.ImagesComing{})
		assert.False(t, v.watching, name)
		assert.Empty(t, v.look(1, 1), name)
	}
}

func TestACompactionComesFirstIfItFreesHalfOfTheRoom(t *testing.T) {
	crowd := func(changes ...func(*protocol.Configured)) *viewer {
		v := newViewer(protocol.InputLimits{Images: 8}, changes...)
		for range 6 {
			v.result(6000, []int{1})
		}
		require.False(t, v.summarizes())
		v.result(6000, []int{1})
		return v
	}
	summarized := func() *viewer {
		v := crowd()
		request, _ := lastOf[protocol.Summarize](v)
		v.send(protocol.Summarized{ID: request.ID, Stop: protocol.StopDone, Text: "## Goal\nLook at the screens.\n## Progress\nSeven are done so far.\n## Next Steps\nLook at the rest of them."})
		return v
	}
	lowers := func(v *viewer) bool {
		_, found := lastOf[protocol.LowerWindow](v)
		return found
	}
	assert.False(t, crowd(strategy("settle")).summarizes())

	v := summarized()
	assert.Empty(t, v.look(1, 1))
	assert.True(t, lowers(v))

	v = summarized()
	assert.NotEmpty(t, v.look(tiny(7)...), "the kept messages alone pass the limit")
	assert.False(t, lowers(v))
	v.result(10, nil)
	assert.True(t, lowers(v), "the summary still holds")

	v = newViewer(protocol.InputLimits{Images: 8})
	v.result(30_000, nil)
	v.result(15_000, nil)
	v.looks(7, 1)
	assert.False(t, v.summarizes(), "it would keep them all")
}

func TestARefusalShowsALimitThatHoldsFromThenOn(t *testing.T) {
	v := newViewer(protocol.InputLimits{})
	v.looks(5, 1)
	assert.Equal(t, "r1 r2 r3 retry", v.refuse("400 too many images"))
	assert.Contains(t, v.notices[0], "it is sent again without 3 images")
	assert.Equal(t, "||r4 r5 r6", v.restart().looks(3, 1))
	assert.Contains(t, v.status(), "Limits    4 images a request")

	v.setup.Model.ID = "other"
	assert.Equal(t, "||||", v.restart().looks(5, 1))
	assert.NotContains(t, v.status(), "Limits")

	v = newViewer(protocol.InputLimits{})
	v.look(2 * megabyte)
	v.look(3 * megabyte)
	assert.Equal(t, "r1 retry", v.refuse("413 status code (no body)"), "the new image may fit alone")
	assert.Contains(t, v.status(), "Limits    about 4.0 MB a request")
	assert.Equal(t, "r2 retry", v.refuse("413 status code (no body)"))
	assert.Len(t, v.notices, 3, "each error is explained")
	assert.Empty(t, v.refuse("413 status code (no body)"), "text is for Pi to compact")
}

func TestRetriesAreBounded(t *testing.T) {
	v := newViewer(protocol.InputLimits{})
	v.look(tiny(20_000)...)
	retries := 0
	for strings.HasSuffix(v.refuse("400 too many images"), "retry") {
		retries++
	}
	assert.Equal(t, 12, retries)
	assert.Contains(t, v.refuse("400 too many images"), "retry", "the user's next prompt starts afresh")
}

func TestAnOverflowFarBelowTheWindowShowsTheRealOne(t *testing.T) {
	const unnamed = "400 Your input exceeds the context window of this model."
	named := func(window int) string {
		return fmt.Sprintf("400 prompt is too long: 990000 tokens > %d maximum", window)
	}
	overflow := func(measured, since int, message string, changes ...func(*protocol.Configured)) *viewer {
		v := newViewer(protocol.InputLimits{}, changes...)
		v.add(protocol.Entry{Kind: protocol.EntryAssistant, Stop: protocol.StopDone, Reported: measured})
		v.add(protocol.Entry{Kind: protocol.EntryUser, Tokens: since})
		v.refuse(message)
		return v
	}
	for want, viewers := range map[string][]*viewer{
		"of 100.0K": {overflow(90_000, 500, named(100_000)), overflow(98_000, 2500, unnamed)},
		"of 8.0K":   {overflow(8000, 0, unnamed)},
		"of 1.00M": {
			overflow(90_000, 500, named(900_000)), overflow(625_000, 0, unnamed), overflow(25_000, 150_000, unnamed), overflow(7999, 0, unnamed),
			overflow(90_000, 500, named(100_000), func(c *protocol.Configured) { c.Host.LowersWindow = false }),
		},
	} {
		for i, v := range viewers {
			assert.Contains(t, v.status(), want, i)
		}
	}

	v := overflow(9000, 500, named(200_000))
	v.refuse(named(100_000))
	require.Len(t, v.notices, 1)
	assert.Contains(t, v.notices[0], `acme/large takes only 200K tokens, not 1.0M`)
	assert.Contains(t, v.restart().status(), "Limits    100K tokens a request")
	v.window = 300_000
	assert.Contains(t, v.status(), "of 300.0K", "the user has corrected it")
	assert.NotContains(t, v.status(), "Limits")
}
