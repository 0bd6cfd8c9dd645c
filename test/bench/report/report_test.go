package report_test

import (
	"bytes"
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/hindsight"
	"pi-compact-ahead/test/bench/questions"
	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/bench/report"
)

var results = []replay.Result{
	{Strategy: replay.Plain, Sizes: []int{50_000, 100_000}, Waits: []int{2}, Cost: replay.Cost{Cached: 200}, Spent: []float64{50, 200}, Overflowed: 1},
	{Strategy: "ahead", Cost: replay.Cost{Cached: 100, Summaries: 30}, Spent: []float64{80, 130}, Messages: replay.Share{Kept: 999, Of: 1000}},
}

func TestTable(t *testing.T) {
	table := report.Table(results, hindsight.Timing{Dollars: 100, Before: []int{1}})
	assert.Regexp(t, `Mean context +75K +0K\n`, table)
	assert.Regexp(t, `Cost +\$200.00 1.00× +\$130.00 0.65×\n`, table)
	assert.Regexp(t, `hindsight's +2.00× +1.30×\n`, table)
	assert.Regexp(t, `worst ending +- +\+\$30.00 1.60×\n`, table)
	assert.Contains(t, table, "costs $100.00 (0.50×), with 1 compaction.")
	assert.Regexp(t, `messages kept +- +99%\n`, table)
	assert.Contains(t, table, "plain Pi: 1 run ended over the window")
}

func TestQuestions(t *testing.T) {
	mark := func(kind questions.Kind, outcome questions.Outcome) questions.Marked {
		return questions.Marked{Question: questions.Question{Kind: kind}, Outcome: outcome}
	}
	table := report.Questions([]replay.Result{{Questions: []questions.Marked{
		mark(questions.Printed, questions.InContext), mark(questions.Printed, questions.Missed), mark(questions.Replied, questions.Recalled),
	}}})
	assert.Regexp(t, `answered +2/3 +66%\n +from the context +1/3 +33%\n +by one call of recall +1/3 +33%\n`, table)
	assert.Regexp(t, `printed +1/2 +50%\n.*replaced +0/0 +-\n`, table)
}

func TestChart(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, report.Chart(&out, "<this & that>", 200_000, results))

	var svg struct {
		Title string `xml:"title"`
		Areas []struct {
			Points string `xml:"points,attr"`
		} `xml:"g>polygon"`
	}
	require.NoError(t, xml.Unmarshal(out.Bytes(), &svg))
	assert.Contains(t, svg.Title, "<this & that>")
	require.Len(t, svg.Areas, 2)
	assert.Equal(t, "0.0,140.0 185.0,105.0 370.0,70.0 370.0,140.0", svg.Areas[0].Points)
}
