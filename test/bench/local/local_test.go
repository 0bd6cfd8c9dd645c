package local_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/bench/local"
	"pi-compact-ahead/test/pi"
)

func TestOnTheMockWeReadNoMoreAndWaitLess(t *testing.T) {
	for i, mostWaited := range []float64{0.25, 0.75, 0.5} {
		setup := local.Setups[i]
		t.Run(setup.Name, func(t *testing.T) {
			t.Parallel()
			plain, ours := local.Play(t, "", setup, ""), local.Play(t, "", setup, pi.Root(t))

			t.Logf("plain Pi %+v, ours %+v", plain, ours)
			assert.Positive(t, ours.Compactions)
			assert.LessOrEqual(t, float64(ours.Processed), 1.05*float64(plain.Processed))
			assert.LessOrEqual(t, float64(ours.Waited), mostWaited*float64(plain.Waited))
			assert.Zero(t, ours.Failed)
		})
	}
}
