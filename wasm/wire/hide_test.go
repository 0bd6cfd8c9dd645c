package wire_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/wasm/wire"
)

func TestHideAnswersEachSubjectOrNamesWhatIsWrong(t *testing.T) {
	for request, reply := range map[string]string{
		`{"rule":"unsent","subjects":2,"texts":[{"key":"a","bytes":5},{"key":"b","bytes":2},{"key":"a","bytes":5}]}` + "\ngo k1nogo **": `{"result":[{"spans":[3,5]},{"leftOut":true}]}`,

		`{"rule":"keys","subjects":1,"texts":[{"bytes":1}]}` + "\nx":   `{"error":"hide: no rule \"keys\" takes 0 texts as evidence"}`,
		`{"rule":"unsent","subjects":1,"texts":[{"bytes":2}]}` + "\nx": `{"error":"hide: text 1 is cut off"}`,
		`{"rule":"unsent","subjects":1,"texts":[]}`:                    `{"error":"hide: there are fewer texts than subjects"}`,
	} {
		assert.Equal(t, reply, string(wire.NewModule().Call(wire.Hide, []byte(request))))
	}
}
