package stored_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol/stored"
)

func TestTheLeastThatEachKindOfEntryNeeds(t *testing.T) {
	const checkpoint = `"checkpoint":{"through":"r9","summary":"S","by":"ladder",`
	for member, want := range map[string]error{
		checkpoint + `"pass":0}`:                      nil,
		checkpoint + `"pass":3}`:                      nil,
		checkpoint + `"pass":4}`:                      stored.ErrDamaged,
		`"note":{"compaction":"c1","budgetTokens":0}`: nil,
		`"shape":{"digest":"d"}`:                      nil,
		`"shape":{}`:                                  stored.ErrDamaged,
		`"limits":{"model":"a/b"}`:                    nil,
		`"limits":{"model":"a/b","bytes":-1}`:         stored.ErrDamaged,
		`"limits":{"bytes":1}`:                        stored.ErrDamaged,
		`"revision":{"by":"undo"}`:                    nil,
		`"revision":{"by":"edit","dropped":true}`:     nil,
		`"revision":{"by":"edit","summary":"S"}`:      nil,
		`"revision":{"by":"redo","putsBack":true}`:    nil,
		`"revision":{"by":"redo","summary":" "}`:      stored.ErrDamaged,
		`"revision":{"by":"now","summary":"S"}`:       stored.ErrDamaged,
	} {
		_, err := stored.Decode([]byte(`{"v":1,` + member + `}`))
		assert.Equal(t, want, err, member)
	}
}
