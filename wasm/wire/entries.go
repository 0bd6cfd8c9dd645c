package wire

import (
	"fmt"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// A step's entries follow its first line, one to a line, because a long conversation
// has tens of thousands and JSON is slow to decode in wasm. A plain message is
// its id, kind and size. A reply adds its stop reason, calls, reported size and
// cost, and then the five numbers of its Billed, if it has one. The fields are
// parted by spaces. Any other entry is a line of JSON.

func decodeEntries(lines string) ([]protocol.Entry, error) {
	entries := make([]protocol.Entry, strings.Count(lines, "\n")+1)
	for i := range entries {
		var line string
		line, lines, _ = strings.Cut(lines, "\n")
		if err := decodeEntry(line, &entries[i]); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	return entries, nil
}

func decodeEntry(line string, e *protocol.Entry) error {
	if strings.HasPrefix(line, "{") {
		return decodeStrictly([]byte(line), e)
	}
	f := fields{rest: line}
	e.ID, e.Kind, e.Tokens = f.word(), protocol.EntryKind(f.word()), int(f.number())
	if f.rest != "" {
		e.Stop, e.Calls, e.Reported = f.word(), int(f.number()), int(f.number())
		if cost := f.word(); cost != "0" && f.err == nil {
			e.Cost, f.err = strconv.ParseFloat(cost, 64)
		}
	}
	if f.rest != "" {
		e.Billed = &protocol.Billed{At: f.number(), Input: int(f.number()), Output: int(f.number()), CacheRead: int(f.number()), CacheWrite: int(f.number())}
	}
	return f.err
}

// fields reads a line from left to right, and keeps the first error.
type fields struct {
	rest string
	err  error
}

func (f *fields) word() (word string) {
	end := 0
	for end < len(f.rest) && f.rest[end] != ' ' {
		end++
	}
	word, f.rest = f.rest[:end], f.rest[min(end+1, len(f.rest)):]
	return word
}

func (f *fields) number() int64 {
	n, err := strconv.Atoi(f.word())
	if f.err == nil {
		f.err = err
	}
	return int64(n)
}
