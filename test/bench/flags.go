package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"pi-compact-ahead/test/bench/replay"
)

const usage = `Usage: scripts/bench [OPTION...] [FILE.jsonl...]

Replays Pi conversation files, or a built-in one, through the real Pi against a
scripted model: without the extension, then under each strategy. No file is
changed and no recorded command runs. Then times the extension beside plain Pi.

Pi keeps conversations under ~/.pi/agent/sessions/. Whichever model is named,
the only server is the benchmark's own, on loopback.

With --traces, it plays many conversations from their sizes alone, against a
model of Pi. The defaults are then --pauses --reread 15K --summary-tokens 2500
--summary-thinking 1000, and the cache's lifetime that the provider documents.

With --only local, it installs the real llama-server into the folder for charts,
with micromamba, and counts the tokens that it processes for a generated model.

The method is in go doc ./test/bench/replay, and likewise recording, traces,
questions, timing and local.

`

var allStrategies = []string{"settle", "ladder", "ahead", "auto", "economy"}

// plan is what the command line asks for.
type plan struct {
	files, beside               []string
	strategies                  []replay.Strategy
	setup                       replay.Setup
	out, traces                 string
	check                       int
	replay, time, screen, local bool
}

func parseFlags(ctx context.Context, args []string) (plan, error) {
	var p plan
	flags := pflag.NewFlagSet("bench", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() { fmt.Print(usage, flags.FlagUsagesWrapped(80)) }
	var model modelFlags
	model.register(flags)
	traces := flags.String("traces", "", "a `file` of conversations' sizes and pauses, to play in place of the rest")
	flags.IntVar(&p.check, "check", 0, "with --traces, also play this `many` in the real Pi, and fail if a cost differs by over 3%")
	threshold := flags.String("threshold", "", "where settle and ahead compact: a `size` such as 40% or 80K (default the window's tier)")
	config := flags.String("config", "", "a compact-ahead.json `file` to try; each column sets its own strategy")
	strategies := flags.StringSlice("strategies", allStrategies, "the `names` to set beside plain Pi")
	flags.BoolVar(&p.setup.Pauses, "pauses", false, "let the recorded time pass, without waiting for it")
	flags.BoolVar(&p.setup.NoWarming, "no-warming", false, "turn Pi's cache warming off")
	reread := flags.String("reread", "0", "the `tokens` read again after each compaction, plain Pi's too, such as 15K")
	keep := flags.String("keep", "", "Pi's keepRecentTokens, in `tokens` (default 20K)")
	flags.Float64Var(&p.setup.CharsPerToken, "chars-per-token", 3, "how the model counts; Pi's own estimate is 4")
	flags.IntVar(&p.setup.SummaryTurns, "summary-turns", 8, "how many of the agent's requests a summary takes")
	flags.IntVar(&p.setup.SummaryTokens, "summary-tokens", 1500, "how long a summary is")
	flags.IntVar(&p.setup.SummaryThinking, "summary-thinking", 0, "the `tokens` of thinking that a summary costs besides")
	flags.IntVar(&p.setup.SummaryGrowth, "summary-growth", 0, "the `tokens` that each update adds to a summary, such as 900, up to the length that the request states (a word is six characters)")
	flags.BoolVar(&p.setup.LadderReady, "ladder-ready", false, "the model agrees to compact at the ladder's pass 2")
	flags.BoolVar(&p.setup.Questions, "questions", false, "afterwards, count the facts that are in the context or one call of recall away")
	only := flags.String("only", "", "run one `part`: replay, timing, screen or local (default the first two)")
	beside := flags.StringSlice("beside", nil, "other `checkouts` for the parts timing and local, such as the last release")
	out := flags.String("out", "", "the `folder` for charts (default out/ in the checkout)")
	// scripts/bench runs in the checkout, wherever it was called.
	from := flags.String("called-from", ".", "")
	flags.Lookup("called-from").Hidden = true
	if err := flags.Parse(args); err != nil {
		return p, err
	}

	resolve := func(path string) string {
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(*from, path)
	}
	if err := p.setTraces(resolve(*traces), flags); err != nil {
		return p, err
	}
	for _, file := range flags.Args() {
		p.files = append(p.files, resolve(file))
	}
	for _, checkout := range *beside {
		if _, err := os.Stat(filepath.Join(resolve(checkout), "package.json")); err != nil {
			return p, fmt.Errorf("--beside %s: not a checkout: %w", checkout, err)
		}
		p.beside = append(p.beside, resolve(checkout))
	}
	if p.out = resolve(*out); p.out == "" {
		p.out = "out"
	}
	var err error
	if p.setup.Model, err = model.resolve(ctx); err != nil {
		return p, err
	}
	if p.traces != "" && model.lifetime == 0 {
		p.setup.Model.CacheLifetime = p.setup.DocumentedLifetime()
	}
	err = errors.Join(
		p.setReread(*reread),
		p.setKeep(*keep),
		p.setConfig(resolve(*config)),
		p.setThreshold(*threshold),
		p.setStrategies(*strategies),
		p.setParts(*only),
		p.checkModel(),
	)
	return p, err
}

func (p *plan) setTraces(path string, flags *pflag.FlagSet) error {
	if p.traces = path; p.check < 0 || (p.check > 0 && path == "") {
		return errors.New("--check: use a count of conversations, together with --traces")
	}
	if path == "" {
		return nil
	}
	if flags.NArg() > 0 || slices.ContainsFunc([]string{"summary-growth", "questions", "only", "beside", "out"}, flags.Changed) {
		return errors.New("--traces goes with no conversation file, nor with --summary-growth, --questions, --only, --beside or --out")
	}
	var err error
	for name, value := range map[string]string{"pauses": "true", "reread": "15K", "summary-tokens": "2500", "summary-thinking": "1000"} {
		if !flags.Changed(name) {
			err = errors.Join(err, flags.Set(name, value))
		}
	}
	return err
}

func (p *plan) setReread(reread string) error {
	if reread == "0" {
		return nil
	}
	var ok bool
	if p.setup.Reread, ok = parseTokens(reread); !ok || p.setup.Reread > p.setup.Model.Window/2 {
		return fmt.Errorf("--reread %s: use 0, or a count of tokens from 1K to half the window, such as 15K", reread)
	}
	return nil
}

func (p *plan) setKeep(keep string) error {
	if keep == "" {
		return nil
	}
	var ok bool
	if p.setup.Keep, ok = parseTokens(keep); !ok || p.setup.Keep > p.setup.Model.Window/2 {
		return fmt.Errorf("--keep %s: use a count of tokens from 1K to half the window, such as 40K", keep)
	}
	return nil
}

func (p *plan) setConfig(path string) error {
	p.setup.Config = map[string]any{}
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	var config map[string]any
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &config); err != nil {
		return fmt.Errorf("--config %s: not a JSON object: %w", path, err)
	}
	maps.Copy(p.setup.Config, config)
	return nil
}

func (p *plan) setThreshold(threshold string) error {
	if threshold == "" {
		return nil
	}
	var percent float64
	if number, isPercent := strings.CutSuffix(threshold, "%"); isPercent {
		percent, _ = strconv.ParseFloat(number, 64) // 0 is refused below
	} else if tokens, ok := parseTokens(threshold); ok {
		// compactAt.tokens only caps the tier, so a count is given as a share.
		percent = 100 * float64(tokens) / float64(p.setup.Model.Window)
	}
	if valid := percent >= 1 && percent < 100; !valid {
		return fmt.Errorf("--threshold %s: use a size within the window, such as 40%% or 80K", threshold)
	}
	p.setup.Config["compactAt"] = map[string]any{"percent": percent}
	return nil
}

func (p *plan) setStrategies(names []string) error {
	p.strategies = []replay.Strategy{replay.Plain}
	for _, name := range names {
		if !slices.Contains(allStrategies, name) {
			return fmt.Errorf("--strategies %s: use %s", name, strings.Join(allStrategies, ", "))
		}
		if !slices.Contains(p.strategies, replay.Strategy(name)) {
			p.strategies = append(p.strategies, replay.Strategy(name))
		}
	}
	return nil
}

func (p *plan) setParts(only string) error {
	p.replay, p.time = only == "" || only == "replay", only == "" || only == "timing"
	if p.screen, p.local = only == "screen", only == "local"; !p.replay && !p.time && !p.screen && !p.local {
		return fmt.Errorf("--only %s: use replay, timing, screen or local", only)
	}
	return nil
}

func (p *plan) checkModel() error {
	if valid := p.setup.CharsPerToken >= 1 && p.setup.CharsPerToken <= 10; !valid {
		return errors.New("--chars-per-token: use a number from 1 to 10")
	}
	if p.setup.SummaryTurns < 1 || p.setup.SummaryTokens < 0 {
		return errors.New("--summary-turns must be 1 or more, and --summary-tokens 0 or more")
	}
	if p.setup.SummaryGrowth < 0 || p.setup.SummaryThinking < 0 {
		return errors.New("--summary-growth and --summary-thinking must be 0 or more")
	}
	return nil
}

// parseTokens reads 200000, 200K or 1M.
func parseTokens(text string) (int, bool) {
	count, err := strconv.ParseFloat(strings.NewReplacer("K", "e3", "M", "e6").Replace(strings.ToUpper(text)), 64)
	return int(count), err == nil && count >= 1e3 && count <= 1e9
}
