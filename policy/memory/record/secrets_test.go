package record_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhereANameBeginsToLookLikeAKey(t *testing.T) {
	for _, c := range [][2]string{
		{"x_a1bcde2", "x_a1bcdef2"},
		{"x_abc12defg", "x_abc1def2"},
		{"x_abcde909", "x_abcd9090"},
		{"x_20240101120000", "x_202401011200000"},
		{"x_AbCdEfGhIjK", "x_AbCdEfGhIjKl"},
		{"x_AbCdEfGhIjklmno", "x_AbCdEfGhIjZlmno"},
		{"x_AbCdEfghijk1", "x_AbCdEfghij12"},
		{"x_ABCDEFGHIJKLM", "x_ABCDEFGHIJKLz"},
		{"x_" + strings.Repeat("a", 40), "x_" + strings.Repeat("a", 41)},
	} {
		assert.Equal(t, []string{c[0]}, namesOf(usual, ran(1, c[0])))
		assert.Empty(t, namesOf(usual, ran(1, c[1])), c[1])
	}
}

func TestWhatStandsBesideANameMayMakeItASecret(t *testing.T) {
	for text, want := range map[string]string{
		"ssh userName@host":       "userName",
		"run:taskName now":        "taskName",
		"port = portName":         "portName",
		"the key fieldName":       "fieldName",
		"cat me:notes.txt@host":   "",
		"cat --key certs/key.txt": "",
	} {
		assert.Equal(t, want, strings.Join(namesOf(usual, ran(1, text)), " "), text)
	}
}

func TestTheEdgesOfANamesShape(t *testing.T) {
	longest := strings.Repeat("long/", 29) + "xy.go"
	for text, named := range map[string]bool{
		"a_bcd": true, "a_bc": false, "_abcd": false, "__abc": false, "zZzzz": true, "aAaaa": true, "Abcde": false, "ABcde": true, "9aBcd": false, "0aBcd": false,
		"ab.go": true, "a.go": false, ".json": false, "A/a/B": true, "A/z/B": true, "A/B/C": false, "a/b_c": true, `a/b/c\d`: false,
		longest: true, "x" + longest: false,
	} {
		assert.Equal(t, named, namesOf(usual, ran(1, text)) != nil, text)
	}
}
