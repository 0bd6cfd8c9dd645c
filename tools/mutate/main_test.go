package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mutate(path, again string) (string, error) {
	var out strings.Builder
	err := run(options{paths: []string{path}, tests: []string{path}, again: again, jobs: 2}, &out)
	return out.String(), err
}

func TestListsWhatTheTestsMiss(t *testing.T) {
	out, err := mutate("./testdata/sample", "")
	require.ErrorIs(t, err, errTooMany)
	assert.Equal(t, `testdata/sample/sample.go:5: age [< to <=] 20 (unreached)
testdata/sample/sample.go:10: without steps++
testdata/sample/sample.go:23: a [% to *] b (unreached)
3 of 18 mutants survive (16.67%), 2 of them unreached. 14 failed a test, and 1 ran away.
`, out)
}

func TestTriesEarlierSurvivorsAgain(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report")
	earlier := "testdata/sample/sample.go:1: without steps++\ntestdata/sample/sample.go:2: age [>= to >] 18 (unreached)\n"
	require.NoError(t, os.WriteFile(report, []byte(earlier), 0o600))
	out, err := mutate("./testdata/sample", report)
	require.NoError(t, err)
	assert.Equal(t, "testdata/sample/sample.go:10: without steps++\n1 of the 2 that were tried again survive.\n", out)
}

func TestRefusesTestsThatAlreadyFail(t *testing.T) {
	_, err := mutate("./testdata/broken", "")
	require.ErrorContains(t, err, "fail with no mutant")
}

func TestASampleSaysThatItIsOne(t *testing.T) {
	var out strings.Builder
	_ = run(options{paths: []string{"./testdata/sample"}, tests: []string{"./testdata/sample"}, sample: 4, jobs: 1}, &out)
	assert.Regexp(t, `(?s)^A sample of 4 of 18 mutants\..* of 4 mutants survive`, out.String())
}
