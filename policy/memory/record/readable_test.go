package record

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAReadableRecordHasNoMarksAndTheSameQuotations(t *testing.T) {
	p := page{mark: "bcdfg"}
	p.say(introduction)
	p.say("user 1")
	p.quote("**Two** lines,\n[zzzzz] and no heading>")
	p.say("user 2")
	p.quote("</carried-record>")
	assert.Equal(t, "\n\nuser 1\n  **Two** lines,\n  [zzzzz] and no heading>\n\nuser 2\n  </carried-record>", readable(p.String()))
	assert.Empty(t, readable("\n\n"+laterPrevails))
}
