package wire

import (
	"bytes"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/protocol/transcript"
)

// A part crosses as lines, because a long history has tens of thousands and
// JSON is slow to decode in wasm. The lines are its entry, kind, name, key,
// call, time, and the names of its flags that are set. Missing lines are empty.
// Whatever follows them is the start of its text, which spares most parts a second call.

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
	part.Partial, part.Queued, part.Distant = strings.Contains(rest, "partial"), strings.Contains(rest, "queued"), strings.Contains(rest, "distant")
	return part, text
}
