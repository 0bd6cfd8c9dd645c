package wire

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/protocol/transcript"
)

// A part crosses as lines, because a long history has tens of thousands and
// JSON is slow to decode in wasm. The lines are its entry, kind, name, key,
// call, time, and the names of its flags that are set. Missing lines are empty.
// Whatever follows them is the start of its text, which spares most parts a second call.

// EncodePart spells a part as the loader does.
func EncodePart(part transcript.Part) []byte {
	var flags []string
	for _, flag := range []struct {
		name string
		set  bool
	}{{"failed", part.Failed}, {"nested", part.Nested}, {"json", part.JSON}, {"live", part.Live}} {
		if flag.set {
			flags = append(flags, flag.name)
		}
	}
	var lines []byte
	for _, field := range []string{part.Entry, string(part.Kind), part.Name, part.Key, part.Call} {
		lines = append(lines, strings.ReplaceAll(field, "\n", " ")+"\n"...)
	}
	return fmt.Appendf(lines, "%d\n%s", part.At, strings.Join(flags, " "))
}

const partLines = 7

func decodePart(request []byte) (part transcript.Part, text []byte) {
	text = request
	for range partLines {
		_, text, _ = bytes.Cut(text, []byte{'\n'})
	}
	rest := string(request[:len(request)-len(text)])
	next := func() (line string) {
		line, rest, _ = strings.Cut(rest, "\n")
		return line
	}
	part = transcript.Part{Entry: next(), Kind: transcript.Kind(next()), Name: next(), Key: next(), Call: next()}
	if at := next(); at != "" {
		part.At, _ = strconv.ParseInt(at, 10, 64) // what is not a number is no time
	}
	part.Failed, part.Nested = strings.Contains(rest, "failed"), strings.Contains(rest, "nested")
	part.JSON, part.Live = strings.Contains(rest, "json"), strings.Contains(rest, "live")
	return part, text
}
