package recording

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// ErrNoPrompt means that a file holds nothing to replay.
var ErrNoPrompt = errors.New("no prompt found: is this a Pi conversation file?")

// Read reads the current branch of a conversation file in any of Pi's formats.
// Pi itself never sees the file, because it would migrate an old one in place.
func Read(path string) (Conversation, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Conversation{}, err
	}
	entries, damaged := parseLines(string(data))
	runs := assemble(currentBranch(entries))
	if len(runs) == 0 {
		return Conversation{}, fmt.Errorf("%s: %w", path, ErrNoPrompt)
	}
	return Conversation{Name: strings.TrimSuffix(filepath.Base(path), ".jsonl"), Runs: runs, Damaged: damaged}, nil
}

func parseLines(text string) (entries []gjson.Result, damaged []int) {
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		entry := gjson.Parse(line)
		kind := entry.Get("type").Str
		switch {
		case !gjson.Valid(line), kind == "", kind == "message" && entry.Get("message.role").Str == "":
			damaged = append(damaged, i+1)
		case kind != "session":
			entries = append(entries, entry)
		}
	}
	return entries, damaged
}

// currentBranch follows parents from the last entry. Where the parent is not
// known, as in the first format or after a damaged line, it is the entry before.
func currentBranch(entries []gjson.Result) []gjson.Result {
	const none = -1
	indexOf := map[string]int{}
	parents := make([]int, len(entries))
	for i, entry := range entries {
		parent := entry.Get("parentId")
		parents[i] = i - 1
		if index, known := indexOf[parent.Str]; known {
			parents[i] = index
		} else if parent.Raw == "null" {
			parents[i] = none
		}
		if id := entry.Get("id").Str; id != "" {
			indexOf[id] = i
		}
	}
	var branch []gjson.Result
	for i := len(entries) - 1; i != none; i = parents[i] {
		branch = append(branch, entries[i])
	}
	slices.Reverse(branch)
	return branch
}
