package summary

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
)

func TestWhatARequestIsCharged(t *testing.T) {
	const read = 0.5
	costing := func(dollars float64) *protocol.Usage { return &protocol.Usage{Cost: protocol.Cost{Total: dollars}} }
	for name, c := range map[string]struct {
		outcome protocol.Summarized
		dollars float64
	}{
		"what the provider reports":    {protocol.Summarized{Stop: protocol.StopDone, Usage: costing(1)}, 1},
		"for every attempt":            {protocol.Summarized{Usage: costing(1), Retried: []protocol.Usage{*costing(2), *costing(4)}}, 7},
		"also if it was cut off":       {protocol.Summarized{Stop: protocol.StopAborted, Usage: costing(1)}, 1},
		"its input, if it reports $0":  {protocol.Summarized{Stop: protocol.StopAborted, Usage: costing(0)}, read},
		"or the stream breaks":         {protocol.Summarized{Stop: protocol.StopError, Begun: true}, read},
		"nothing for a refusal":        {protocol.Summarized{Stop: protocol.StopError}, 0},
		"nor for one that never left":  {protocol.Summarized{Error: "aborted"}, 0},
		"nor on a model without usage": {protocol.Summarized{Stop: protocol.StopDone, Begun: true}, 0},
	} {
		j := &job{cost: 10, chunk: chunk{readCost: read}}
		new(Runner).charge(j, c.outcome, true)
		assert.InDelta(t, 10+c.dollars, j.cost, 1e-9, name)
		assert.Equal(t, c.dollars == read, j.estimated, name)
	}
}
