package record_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol"
)

var namesLine = regexp.MustCompile(`the assistant had used:\n(.*)\n`)

func namesOf(options protocol.RecordOptions, groups ...[]part) []string {
	match := namesLine.FindStringSubmatch(build(options, slices.Concat(groups...)...).Text)
	if match == nil {
		return nil
	}
	return strings.Fields(match[1])
}

func ran(n int, command string) []part { return call(n, "bash", "outputName", "command", command) }

func TestWhatCountsAsAName(t *testing.T) {
	for text, want := range map[string]string{
		"See src/app/main.go, and README.md.":          "README.md src/app/main.go",
		"this.themeWatcher.close(MAX_RETRIES, is_ok)":  "MAX_RETRIES is_ok themeWatcher",
		"cd ~/work/repo/ && ls docs/user-guide":        "docs/user-guide ~/work/repo",
		`type C:\src\new\x.cs; echo "a\nfirstLine"`:    `\src\new\x.cs firstLine`,
		"new HTTPServer(utf8Decoder, sha256Sum)":       "HTTPServer sha256Sum utf8Decoder",
		"修改了docs/说明.md，还有parseArgs函数":                  "docs/说明.md parseArgs",
		"Plain words and/or server.port, 10/12/26 aBc": "",
		`https://example.com/a/b /\s/g 3rdTry ALLCAPS`: "",
		"/tmp/x7Kq2mZ9/db/20240101120000_init.sql":     "db/20240101120000_init.sql",
		"key := cacheKey(userName)":                    "userName",
		"const token = 1; use(accessToken)":            "accessToken",
		strings.Repeat("long/", 40) + "x.go":           "",
	} {
		assert.Equal(t, want, strings.Join(slices.Sorted(slices.Values(namesOf(usual, ran(1, text)))), " "), text)
	}
}

func TestACallsPathIsANameWhateverItsExtension(t *testing.T) {
	read := func(n int, path string) []part { return call(n, "read", "", "path", path) }
	assert.Equal(t, []string{"schema.prisma"}, namesOf(usual, read(1, "schema.prisma"), read(3, "Makefile"), live(ran(5, "cat Makefile"))))
}

func TestNothingThatLooksLikeAKeyIsAName(t *testing.T) {
	for _, text := range []string{
		"sk-ant-api_exampleValue", "ghp_exampleValue", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYexample", "aB3dE5fG", "qWeRtYuIoPaSdF", "user_Summer2024", "card_4111111111111111", "x7Kq2mZ9.json",
		`pass="correctHorse"`, "password: correct_horse", "--api-key correctHorse", "Bearer correctHorse", "the password is correctHorse",
		`{"secret": "correctHorse"}`, "postgres://me:correctHorse@db", "x_" + strings.Repeat("a", 41),
	} {
		assert.Empty(t, namesOf(usual, ran(1, text)), text)
	}
	assert.Empty(t, namesOf(usual, call(1, "login", "", "user.password", "correctHorse")))
}

func TestNamesAreTheModelsOwnAndMissingFromTheRequest(t *testing.T) {
	distant, nested := append(ran(1, "distantName"), said(3, "distantReply")), ran(4, "nestedName")
	for i := range nested {
		distant[i].Distant, nested[i].Nested = true, true
	}
	distant[3].Distant = true
	assert.ElementsMatch(t, []string{"calledName", "saidName"}, namesOf(usual, distant, nested,
		ran(6, "calledName inRecord inContext inSummary"), []part{said(8, "saidName"), user(9, "Look at inRecord and usersName for me")},
		live(call(10, "bash", "inContext")), inForce("inSummary")))
}

func TestNamesUsedMostAndLastComeFirst(t *testing.T) {
	parts := slices.Concat(ran(0, "nameOnce nameOnce nameOnce"), ran(2, "nameMost"), ran(4, "nameMost"), ran(6, "nameMost"), ran(8, "nameLast"))
	assert.Equal(t, []string{"nameMost", "nameLast", "nameOnce"}, namesOf(usual, parts))

	for i := range 5000 {
		parts = append(parts, ran(10+2*i, fmt.Sprintf("nameMost name_%c%c%c", 'a'+i%26, 'a'+i/26%26, 'a'+i/676))...)
	}
	names := namesOf(protocol.RecordOptions{BudgetTokens: 12_000}, parts)
	assert.Equal(t, []string{"nameMost", "name_hkh"}, names[:2])
	assert.InDelta(t, 1170, excerpt.Measure(strings.Join(names, " ")).Tokens(), 30)
}

func TestNamesGoBeforeAnyWords(t *testing.T) {
	var parts []part
	for i := range 300 {
		parts = append(parts, ran(2*i, fmt.Sprintf("docs/page%d.md", i))...)
	}
	parts = append(parts, user(1000, strings.Repeat("word ", 400)))
	r := build(protocol.RecordOptions{BudgetTokens: 1000}, parts...)
	assert.Equal(t, 1, r.Stats.Verbatim)
	assert.Contains(t, r.Text, "docs/page299.md")
	assert.NotContains(t, build(protocol.RecordOptions{BudgetTokens: 700}, parts...).Text, "docs/")
}
