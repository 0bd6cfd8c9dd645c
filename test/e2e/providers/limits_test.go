package providers_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// screenshot is noise that takes 53 KB of a request.
func screenshot(n int) []byte {
	picture := image.NewGray(image.Rect(0, 0, 200, 200))
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(picture.Pix)
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.Bytes()
}

func encoded(n int) string { return base64.StdEncoding.EncodeToString(screenshot(n)) }

func shows(r provider.Request, n int) bool {
	data := encoded(n)
	return slices.ContainsFunc(r.Messages, func(m provider.Message) bool { return strings.Contains(m.JSON, data) })
}

// looks reads so many screenshots, one a turn, and then answers.
func looks(count int) provider.Script {
	n := 0
	return func(provider.Request) provider.Reply {
		if n++; n > count {
			return provider.Reply{Text: "Seen."}
		}
		return provider.Reply{Reasoning: "Next.", Reads: []provider.File{{Name: fmt.Sprintf("shot-%d.png", n), Text: string(screenshot(n))}}}
	}
}

// leftOut lists the ids that a request gives in place of images.
func leftOut(r provider.Request) (ids []string) {
	for _, match := range regexp.MustCompile(`\[Image left out.*? id (\w+)\]`).FindAllStringSubmatch(r.Text(), -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// recalled has the model read an entry, and returns the request that holds the answer.
func recalled(c *e2e.Conversation, id string) provider.Request {
	c.T.Helper()
	c.Server.SetAgent(provider.Sequence(provider.Always(provider.CallTool("recall_history", object{"id": id})), provider.Say("Again.")))
	require.Equal(c.T, "Again.", c.Prompt("Look again.").Text, c.Server.Log())
	return c.Server.Log().Agent().Last()
}

func limited(model provider.Model, maxBytes, maxImages int, declared string) provider.Model {
	model.MaxBytes, model.MaxImages, model.Declared = maxBytes, maxImages, `{"inputLimits": {`+declared+`}}`
	return model
}

// unresized spares Pi a worker for each image. With keepsAll it also keeps its usual 20K, which are 16 images.
var (
	unresized = object{"images": object{"autoResize": false}}
	keepsAll  = object{"images": unresized["images"], "compaction": object{}}
)

func TestARunThatReadsScreenshotsGoesOnPastALimit(t *testing.T) {
	type limit struct {
		model    provider.Model
		refusals int
	}
	e2e.In(t, map[string]limit{
		"declared bytes":         {limited(provider.Claude, 300_000, 0, `"maxRequestBytes": 300000`), 0},
		"declared number":        {limited(provider.Model{}, 0, 4, `"images": {"maxPerRequest": 4}`), 0},
		"a 413":                  {limited(provider.GatewayClaude, 260_000, 0, ""), 1},
		"a 400 for bytes":        {limited(provider.GoogleGemini, 260_000, 0, ""), 1},
		"a 400 for their number": {limited(provider.GPT, 0, 4, ""), 1},
	}, func(t *testing.T, l limit) {
		const count = 9
		c := e2e.StartWith(t, `{}`, provider.Config{Models: []provider.Model{l.model}, Agent: looks(count)}, pi.Options{Settings: keepsAll})
		require.Equal(t, "Seen.", c.Prompt("Look at each screen.").Text, c.Server.Log())
		log := c.Server.Log().Agent()
		assert.Len(t, log.With(provider.Answered), count+1, log)
		assert.Len(t, log.With(provider.TooLarge), l.refusals, log)
		assert.Len(t, log.Rewrites(), 2, "they leave in batches")
		for i, request := range log.With(provider.Answered)[1:] {
			assert.True(t, shows(request, i+1), request)
		}
		c.AwaitNotice("The conversation keeps every image")

		ids := leftOut(log.Last())
		require.Len(t, ids, count-log.Last().Images())
		for i, id := range ids {
			assert.True(t, shows(recalled(c, id), i+1), id)
		}
		file, err := os.ReadFile(c.SessionFile())
		require.NoError(t, err)
		for n := range count {
			assert.True(t, bytes.Contains(file, []byte(encoded(n+1))), n)
		}
		assert.Empty(t, c.Server.Log().Summaries())
		assert.Empty(t, c.Warnings())
		assert.Empty(t, c.ExtensionErrors())
	})
}

func TestACompactionComesBeforeALimitIfThatIsEnough(t *testing.T) {
	t.Parallel()
	model := limited(provider.Model{}, 0, 14, `"images": {"maxPerRequest": 14}`)
	c := e2e.StartWith(t, `{}`, provider.Config{Models: []provider.Model{model}, Agent: looks(11)}, pi.Options{Settings: unresized})
	c.Prompt("Look at each screen.")
	c.AwaitRest()
	c.Server.SetAgent(looks(6))
	require.Equal(t, "Seen.", c.Prompt("And again.").Text)
	assert.Equal(t, []string{"ahead"}, c.Origins())
	assert.Empty(t, c.Branch().Of("context_edit"))
	assert.Empty(t, c.Server.Log().With(provider.TooLarge))
}

func TestAPromptWithTooManyImagesIsAnsweredAndAnUndoDoesNotBringThemBack(t *testing.T) {
	t.Parallel()
	c := e2e.StartWith(t, `{}`, provider.Config{Models: []provider.Model{limited(provider.Model{}, 0, 2, "")}}, pi.Options{Settings: unresized})
	var images []object
	for n := range 4 {
		images = append(images, object{"type": "image", "mimeType": "image/png", "data": encoded(n)})
	}
	reply := c.Send(pi.Command{"type": "prompt", "message": "Compare these.", "images": images})[0].Settled()
	require.Equal(t, provider.Acknowledgement, reply.Text, c.Server.Log())

	c.Read("a", 4, 3000)
	c.Read("b", 1, 10)
	require.NotEmpty(t, c.Origins())
	assert.Empty(t, leftOut(c.Server.Log().Agent().Last()), "the line is no word of the user's")
	c.Slash("/auto-compact undo")
	c.Prompt("Go on.")
	assert.Len(t, leftOut(c.Server.Log().Last()), 2)
	assert.Len(t, c.Server.Log().With(provider.TooLarge), 1)

	again := recalled(c, "user 1")
	assert.True(t, shows(again, 0) && shows(again, 1))
}

// hidesShots masks the first screenshot in each request. It edits the text of the second as soon as it is read,
// and takes the third away once we have dropped it, by an edit that keeps our line.
const hidesShots = `export default (pi) => {
  const ids = [];
  const isResult = (m) => m.role === "toolResult";
  pi.on("context", ({ messages }) => {
    const first = messages.find(isResult);
    first?.content.forEach((block, i) => block.type === "image" && (first.content[i] = { type: "text", text: "[private]" }));
    return { messages };
  });
  pi.on("turn_end", ({ entries, toolResultEntryIds, context }) => {
    ids.push(...toolResultEntryIds);
    const edit = (targetId) => {
      const { content } = context.contextEntries.find(({ sourceEntry }) => sourceEntry.id === targetId).messages[0];
      return { entries: [...entries, { type: "context_edit", targetId, replacement: { content: [{ type: "text", text: "Edited." }, ...content.slice(1)] } }] };
    };
    if (toolResultEntryIds.length && ids.length === 2) return edit(ids[1]);
    if (toolResultEntryIds.length && ids.length === 6) return edit(ids[2]);
  });
};`

// Checks promise 10 in docs/promises.md.
func TestRecallSeesThroughOnlyOurOwnEdits(t *testing.T) {
	t.Parallel()
	model := limited(provider.Model{}, 0, 4, `"images": {"maxPerRequest": 4}`)
	c := e2e.StartWith(t, `{}`, provider.Config{Models: []provider.Model{model}, Agent: looks(6)},
		pi.Options{Settings: keepsAll, Extensions: map[string]string{"hides.ts": hidesShots}})
	c.Prompt("Look at each screen.")
	ids := leftOut(c.Server.Log().Last())
	require.Len(t, ids, 3)
	assert.Equal(t, 2, strings.Count(c.Server.Log().Last().Text(), "Edited."), "our edit builds on theirs")
	for i, back := range []bool{false, true, false} {
		assert.Equal(t, back, shows(recalled(c, ids[i]), i+1), i)
	}
	assert.Empty(t, c.ExtensionErrors())
}

func TestATextIsForgottenBesideAnImageThatHasLeftTheRequests(t *testing.T) {
	t.Parallel()
	const key = "ghp_16C7e42F292c6912"
	model := limited(provider.Model{}, 0, 4, `"images": {"maxPerRequest": 4}`)
	c := e2e.StartWith(t, `{}`, provider.Config{Models: []provider.Model{model}, Agent: looks(6)}, pi.Options{Settings: keepsAll})
	position := len(c.Events())
	c.Do(pi.Command{"type": "prompt", "message": "Log in with " + key + " here.", "images": []object{{"type": "image", "mimeType": "image/png", "data": encoded(99)}}})
	c.AwaitMatch(position, "the run's end", func(event pi.Record) bool { return event.Type == "agent_settled" })
	id := c.EntryWith(key)
	require.Contains(t, leftOut(c.Server.Log().Agent().Last()), id)

	require.Contains(t, c.Slash("/auto-compact forget "+key).Text, "Forgotten.")

	request := recalled(c, id)
	assert.True(t, shows(request, 99))
	assert.Equal(t, 1, strings.Count(request.Text(), key), "only in the message that is still in the context")
}

func TestAWindowThatIsFarSmallerThanDeclaredOverflowsOnce(t *testing.T) {
	e2e.In(t, map[string]provider.Wire{"named": provider.Anthropic, "not named": provider.Completions}, func(t *testing.T, wire provider.Wire) {
		model := provider.Model{Wire: wire, Window: 100_000, Declared: `{"contextWindow": 1000000}`}
		c := e2e.StartWith(t, `{}`, provider.Config{Models: []provider.Model{model}}, pi.Options{})
		c.Read("a", 20, 10_000)
		assert.Len(t, c.Server.Log().With(provider.Overflow), 1, c.Server.Log())
		assert.Greater(t, len(c.Origins()), 1)
		require.Len(t, c.Warnings(), 1)
		assert.Regexp(t, `"contextWindow": 10\d000 in Pi's models.json`, c.Warnings()[0])

		c.Reload()
		assert.Regexp(t, `of 10\d.0K`, c.Slash("/auto-compact status").Text)
		assert.Len(t, c.Warnings(), 1)
	})
}
