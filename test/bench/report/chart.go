package report

import (
	_ "embed"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/template"

	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/console"
)

//go:embed chart.svg.tmpl
var chartSource string

var chartTemplate = template.Must(template.New("chart").Parse(chartSource))

// The layout in pixels: panels in two columns, all on one scale.
const (
	plotWidth, plotHeight   = 370, 140
	panelWidth, panelHeight = 435, 215
	left, top               = 52, 105
)

// roundTokens divides into round quarters.
const roundTokens = 200_000

var colours = map[replay.Strategy]string{
	replay.Plain: "#57606a", "settle": "#9a6700", "ladder": "#8250df", "ahead": "#0969da", "auto": "#1a7f37", "economy": "#bf3989",
}

type chart struct {
	Title, Subtitle       string
	Width, Height         int
	PlotWidth, PlotHeight int
	Levels, Requests      []tick
	Panels                []panel
}

type tick struct {
	At    int
	Label string
}

type panel struct {
	X, Y                  int
	Name                  replay.Strategy
	Figures, Colour, Area string
	Waits                 []string
}

// scale maps requests and tokens to a panel's pixels.
type scale struct{ requests, tokens int }

func (s scale) x(request int) float64 { return plotWidth * float64(request) / float64(s.requests) }
func (s scale) y(tokens int) float64  { return plotHeight * (1 - float64(tokens)/float64(s.tokens)) }

func (s scale) point(request, tokens int) string {
	return fmt.Sprintf("%.1f,%.1f", s.x(request), s.y(tokens))
}

// Chart draws the size of each request as SVG, with a panel for each result.
func Chart(w io.Writer, name string, window int, results []replay.Result) error {
	s := scale{requests: 1}
	for _, r := range results {
		s.requests, s.tokens = max(s.requests, len(r.Sizes)), max(s.tokens, r.Peak())
	}
	// A context that uses little of a large window would be a flat line.
	s.tokens = min(window, (s.tokens/roundTokens+1)*roundTokens)
	c := chart{
		Title:     "Tokens of context in each request: " + name,
		Subtitle:  fmt.Sprintf("Replayed through the real Pi against a scripted model with a %s window.", console.Thousands(window)),
		Width:     2*panelWidth + 10,
		Height:    top + (len(results)+1)/2*panelHeight - 45,
		PlotWidth: plotWidth, PlotHeight: plotHeight,
	}
	for quarter := range 5 {
		tokens := s.tokens * quarter / 4
		c.Levels = append(c.Levels, tick{At: int(s.y(tokens)), Label: console.Thousands(tokens)})
	}
	c.Levels[0].Label = "0"
	for request := 0; request <= s.requests; request += roundStep(s.requests) {
		c.Requests = append(c.Requests, tick{At: int(s.x(request)), Label: strconv.Itoa(request)})
	}
	for i, r := range results {
		p := s.panel(r, results[0])
		p.X, p.Y = left+i%2*panelWidth, top+i/2*panelHeight
		c.Panels = append(c.Panels, p)
	}
	return chartTemplate.Execute(w, c)
}

func (s scale) panel(r, base replay.Result) panel {
	points := []string{s.point(0, 0)}
	for i, size := range r.Sizes {
		points = append(points, s.point(i+1, size))
	}
	p := panel{
		Name:   r.Strategy,
		Colour: colours[r.Strategy],
		Area:   strings.Join(append(points, s.point(len(r.Sizes), 0)), " "),
		Figures: fmt.Sprintf("%s · peak %s · %s (%s) · user's messages kept %s",
			Count(len(r.Waits), "wait"), console.Thousands(r.Peak()), dollars(r.Cost.Total()), ratio(r.Cost.Total(), base.Cost.Total()), share(r.Messages)),
	}
	for _, request := range r.Waits {
		p.Waits = append(p.Waits, points[request])
	}
	return p
}

// roundStep is 1, 2 or 5 times a power of ten, and divides span into at most six parts.
func roundStep(span int) int {
	for power := 0; ; power++ {
		for _, digit := range []int{1, 2, 5} {
			if step := digit * int(math.Pow10(power)); 6*step >= span {
				return step
			}
		}
	}
}
