package hidden_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/hidden"
)

const leftOut = "(left out)"

// quoted is a text as the loader quotes it.
func quoted(text string, verdict hidden.Verdict) string {
	if verdict.LeftOut {
		return leftOut
	}
	units, from, quote := utf16.Encode([]rune(text)), 0, ""
	for span := range slices.Chunk(verdict.Spans, 2) {
		quote, from = quote+string(utf16.Decode(units[from:span[0]]))+"[hidden]", span[1]
	}
	return quote + string(utf16.Decode(units[from:]))
}

// unsent takes "" for a message that the request lacks.
func unsent(stored, own string, others ...string) string {
	var changed []hidden.Message
	for _, text := range others {
		changed = append(changed, hidden.Message{Key: "other", Text: text})
	}
	if own != "" {
		changed = append(changed, hidden.Message{Key: "own", Text: own})
	}
	return quoted(stored, hidden.Unsent(hidden.Message{Key: "own", Text: stored}, changed))
}

var notes = strings.Repeat("Notes of the project, which say that the horse is in the stable and the battery is flat. ", 30)

func TestWhatAHookDidToAMessage(t *testing.T) {
	for name, c := range map[string]struct{ stored, sent, want string }{
		"a mask":                     {"Bill ACCT-9921 monthly.", "Bill ACCT-**** monthly.", "Bill ACCT-[hidden] monthly."},
		"a mask without its dash":    {"Bill ACCT-9921 re-run.", "Bill [redacted] re-run.", "Bill [hidden] re-run."},
		"two masks and a comma":      {"Use k1, k2, and go.", "Use ***, ***, and go.", "Use [hidden], [hidden], and go."},
		"a part of a word":           {"key sk_abc123def ok", "key sk_abc*** ok", "key [hidden] ok"},
		"a word made longer":         {"1234", "912345", "[hidden]"},
		"signs of a password":        {"It is p@$$w0rd! Go on.", "It is ******** Go on.", "It is [hidden] Go on."},
		"only signs":                 {"The code is #$%& today.", "The code is XXXX today.", "The code is [hidden] today."},
		"an address before notes":    {"Write to al@example.org.", "Write to [EMAIL].\n\n" + notes, "Write to [hidden]."},
		"the first of two equals":    {"pin 1234 port 1234", "pin XXXX port 1234", "pin [hidden] port 1234"},
		"the second of two equals":   {"port 1234 pin 1234", "port 1234 pin XXXX", "port 1234 pin [hidden]"},
		"in doubt which of two":      {"k1 1234 k2 1234 k3", "x 1234 y", "[hidden]"},
		"a removed sentence":         {"Go on with the work. Use my door key. Then test the work well.", "Go on with the work. Then test the work well.", "Go on with the work. [hidden] Then test the work well."},
		"words that notes have":      {"Log in with battery flat horse", "Log in with XXX\n" + strings.Repeat("x ", 20) + notes + "end", "Log in with [hidden]"},
		"a placeholder filled in":    {"Use {{token}} to log in.", "Use sk-live-4f9a8b7c6d to log in.", "Use [hidden] to log in."},
		"notes before":               {"Fix the horse.", notes + "Fix the horse.", "Fix the horse."},
		"notes before, and a mask":   {"Bill k9921 monthly.", notes + "Bill *** monthly.", "Bill [hidden] monthly."},
		"notes after, and a mask":    {"Bill k9921 monthly.", "Bill [REDACTED] monthly. " + notes, "Bill [hidden] monthly."},
		"notes around, and a mask":   {"Bill ACCT-9921 monthly.", notes + "Bill ACCT-**** monthly. " + notes, "Bill ACCT-[hidden] monthly."},
		"a long middle cut":          {"one two three " + notes + "four five six", "one two three [cut] four five six", "one two three [hidden] four five six"},
		"a very long text before":    {notes + "Bill k9921 monthly.", strings.Repeat("x y ", 7000) + notes + "Bill *** monthly.", notes + "Bill [hidden] monthly."},
		"too long a text before":     {notes + "Bill k9921 monthly.", strings.Repeat("x y ", 9000) + notes + "Bill *** monthly.", "[hidden] monthly."},
		"other white space":          {"one  two\nthree", "one two three", "one  two\nthree"},
		"a translation":              {"Ne touche jamais aux migrations anciennes", "Never touch old ones", "[hidden]"},
		"Chinese":                    {"密码是芝麻开门，请记住。", "密码是****，请记住。", "密码是[hidden]，请记住。"},
		"Thai":                       {"รหัสคือลับมากนะ", "รหัสคือ***นะ", "รหัสคือ[hidden]นะ"},
		"Russian":                    {"Пароль секрет, помни", "Пароль секр***, помни", "Пароль [hidden], помни"},
		"Korean, and a wide space":   {"암호는\u3000비밀번호\u3000하나", "암호는 비밀***", "암호는\u3000[hidden]"},
		"emoji before a mask":        {"😀😀 key k9921 😀", "😀😀 key *** 😀", "😀😀 key [hidden] 😀"},
		"each text of a call":        {"path\x00k1.txt\x00k2\x00k3", "path\x00**.txt", "path\x00[hidden].txt\x00[hidden]\x00[hidden]"},
		"a message that is not sent": {"This is off the record.", "", leftOut},
	} {
		assert.Equal(t, c.want, unsent(c.stored, c.sent), name)
	}
}

func TestAMessageIsLookedForInAllThatHooksAddedOrChanged(t *testing.T) {
	const message = "First read the plan, then bill ACCT-9921 as we agreed last week."
	masked, want := strings.Replace(message, "9921", "****", 1), strings.Replace(message, "9921", "[hidden]", 1)
	assert.Equal(t, message, unsent(message, "", notes, "Hello.\n"+message), "merged")
	assert.Equal(t, want, unsent(message, "", notes, "Hello.\n"+masked, notes), "merged and masked")
	assert.Equal(t, want, unsent(message, masked[:21], masked[21:]), "split")
	assert.Equal(t, "Bill [hidden] monthly.", unsent("Bill k9921 monthly.", "", notes, "Bill *** monthly."), "built anew")
	assert.Equal(t, leftOut, unsent("This is off the record, so tell nobody.", "", notes), "some of its words are in the notes")
	assert.Equal(t, "Go. [hidden]", unsent("Go. Feed that horse in secret", "Go.", notes), "the same, of a part")
	assert.Equal(t, leftOut, unsent("", "", notes))
}

func TestAScriptsCallIsQuotedOnlyInWordsThatWereSent(t *testing.T) {
	unheard := func(text, heard string) string { return quoted(text, hidden.Unheard(text, heard)) }
	assert.Equal(t, "src/a.go", unheard("src/a.go", `read("src/a.go")`))
	assert.Equal(t, "src/a.go", unheard("src/a.go", "read(`src/${name}`)\x00a.go"))
	assert.Equal(t, "ACCT-[hidden].txt", unheard("ACCT-9921.txt", `read("ACCT-[hidden].txt")`))
	assert.Equal(t, "[hidden]/x/[hidden].txt", unheard("k1/x/ACCT-9921.txt", `x .txt`))
}

func TestASummaryLosesTheKeysThatOnlyAHookSupplied(t *testing.T) {
	const private = "TOKEN=sk-live-4f9a8b7c6d; p@ss-w0rd! ab12cd34 abc1234 longwordonly src/file12.go dGVz+dDE/y0Mz"
	for summary, want := range map[string]string{
		"Use `sk-live-4f9a8b7c6d`.":                "Use `[hidden]`.",
		"At https://x.test/?k=sk-live-4f9a8b7c6d.": "At https://x.test/?k=[hidden].",
		"It ends in x-4f9a8b7c6d, ab12cd34":        "It ends in x-[hidden], [hidden]",
		"令牌是ab12cd34。 key=dGVz+dDE/y0Mz":           "令牌是[hidden]。 key=[hidden]",
		"The password is p@ss-w0rd.":               "The password is [hidden].",
		"abc1234 longwordonly":                     "abc1234 longwordonly",
		"src/file12.go and made-up-123":            "src/file12.go and made-up-123",
	} {
		assert.Equal(t, want, quoted(summary, hidden.Keys(summary, private, "Read src/file12.go.")))
	}
}

// The hooks mask, remove, add and merge.
func TestNoWordThatAHookRemovedIsQuoted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	prose := func(n int) (words []string) {
		for range n {
			words = append(words, pick("the", "a", "file", "test", "is", "не", "字", fmt.Sprint("w", random.IntN(500)))+pick(" ", " ", " ", ", ", ".\n", "-", " 😀 ", "\x00"))
		}
		return words
	}
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	shown, sendable := 0, 0
	for round := range 1200 {
		stored, sent, share := "", "", []int{2, 10, 100}[round%3]
		for i, word := range prose(1 + random.IntN(120)) {
			if random.IntN(share) == 0 {
				stored += fmt.Sprint("secret", i, pick(" ", ". ", "/"))
				sent += pick("", "*** ", "[REDACTED] ", fmt.Sprint("added", i, " "))
			}
			stored, sent, sendable = stored+word, sent+word, sendable+1
		}
		added := func() string { return strings.Join(prose(random.IntN(3)*40), "") }
		own, others := added()+sent+added(), []string{added()}
		if round%4 == 0 { // It is merged into another message.
			own, others = "", append(others, own)
		}

		quote := unsent(stored, own, others...)
		require.NotContains(t, quote, "secret")
		require.NotContains(t, quote, "added")
		if quote == leftOut {
			continue
		}
		rest := wordsOf(own + " " + strings.Join(others, " "))
		for _, word := range wordsOf(strings.ReplaceAll(quote, "[hidden]", " ")) {
			at := slices.Index(rest, word)
			require.GreaterOrEqual(t, at, 0, "%q is quoted more often than it was sent, or in another order:\n%s", word, quote)
			rest, shown = rest[at+1:], shown+1
		}
	}
	assert.Greater(t, float64(shown)/float64(sendable), 0.8, "hiding everything would pass too")
}

func BenchmarkUnsent(b *testing.B) {
	hooks := map[string]func(string) string{
		"masks":      func(text string) string { return strings.ReplaceAll(text, "77", "**") },
		"every line": func(text string) string { return strings.ReplaceAll(text, "value", "***") },
		"all":        strings.ToUpper,
	}
	for _, megabytes := range []int{1, 10} {
		var text strings.Builder
		for i := 0; text.Len() < megabytes<<20; i++ {
			fmt.Fprintf(&text, "row %d has value x%d, as before.\n", i, i*7919)
		}
		for name, hook := range hooks {
			changed := []hidden.Message{{Text: hook(text.String())}}
			b.Run(fmt.Sprint(name, "/", megabytes, "MB"), func(b *testing.B) {
				for b.Loop() {
					hidden.Unsent(hidden.Message{Text: text.String()}, changed)
				}
			})
		}
	}
}

func FuzzUnsent(f *testing.F) {
	f.Add("Bill ACCT-9921 é字\x00😀 monthly.", "Bill *** è字 monthly", "a b c d")
	f.Fuzz(func(t *testing.T, stored, own, other string) {
		stored = strings.ToValidUTF8(stored, "?")
		spans := hidden.Unsent(hidden.Message{Text: stored}, []hidden.Message{{Text: own}, {Key: "other", Text: other}}).Spans
		require.True(t, slices.IsSorted(append(spans, len(utf16.Encode([]rune(stored))))), spans)
	})
}
