package host_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/test/scenario"
	"pi-compact-ahead/wasm/wire"
)

// The benchmarks run on Node through the loader, and count only the time spent there:
//
//	go test ./test/host -run '^$' -bench . -benchtime 5x

const (
	megabyte = 1 << 20
	needle   = "ECONNRESET on shard-7f3a"
)

func BenchmarkRecall(b *testing.B) {
	for name, query := range map[string]string{"rare": needle, "common": "return error buffer", "path": "src/module7/file47.go"} {
		b.Run(name, func(b *testing.B) {
			compareSizes(b, func(module host.Module, parts []host.Part) {
				answer, err := host.Read[recall.Answer](module, wire.BeginRecall, recall.Request{Query: query}, parts)
				require.NoError(b, err)
				require.Contains(b, answer.Text, query)
			})
		})
	}
}

func BenchmarkRecord(b *testing.B) {
	compareSizes(b, func(module host.Module, parts []host.Part) {
		built, err := host.Read[record.Record](module, wire.BeginRecord, protocol.RecordOptions{BudgetTokens: 8000}, parts)
		require.NoError(b, err)
		require.Positive(b, built.Stats.Verbatim)
	})
}

// compareSizes reads 2 MB of history and then 20 MB, each in a new instance.
func compareSizes(b *testing.B, read func(host.Module, []host.Part)) {
	node := host.NewNode(b)
	histories := [2][]host.Part{history(2 * megabyte), history(20 * megabyte)}
	read(node.Start(b), histories[0]) // V8 optimizes a function only after it has run
	var took [2]time.Duration
	added := 0
	for b.Loop() {
		for i, parts := range histories {
			module := node.Start(b)
			busy, memory := node.Busy, node.MemoryBytes
			read(module, parts)
			took[i] += node.Busy - busy
			added = max(added, node.MemoryBytes-memory)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[0].Seconds()*1e3/float64(b.N), "ms/2MB")
	b.ReportMetric(took[1].Seconds()*1e3/float64(b.N), "ms/20MB")
	b.ReportMetric(float64(took[1])/float64(took[0]), "ratio")
	b.ReportMetric(float64(added)/megabyte, "MB-added")
}

func BenchmarkTurn(b *testing.B) {
	const turns = 200
	node := host.NewNode(b)
	timeTurns := func(entries int) time.Duration {
		pi := scenario.NewPi(b, node.Start)
		pi.Do("model acme/huge 10000000", fmt.Sprintf("past %d 200", entries/2), "prompt 100")
		busy := node.Busy
		pi.Do(fmt.Sprintf("turns %d 200", turns))
		return node.Busy - busy
	}
	timeTurns(100)
	var short, long time.Duration
	for b.Loop() {
		short += timeTurns(100)
		long += timeTurns(10_000)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(short.Seconds()*1e6/float64(b.N*turns), "µs/turn@100-entries")
	b.ReportMetric(long.Seconds()*1e6/float64(b.N*turns), "µs/turn@10000-entries")
	b.ReportMetric(float64(long)/float64(short), "ratio")
}

// history makes up a coding conversation of about this many bytes. One tool result near its middle holds the needle.
func history(size int) []host.Part {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("func return error buffer if for range the a of to Request handler config.Load nil {} := // größe 設定")
	prose := func(size int) string {
		var text strings.Builder
		for text.Len() < size {
			fmt.Fprintf(&text, "%s%c", words[random.IntN(len(words))], " \n"[random.IntN(10)/9])
		}
		return text.String()
	}

	var parts []host.Part
	written := 0
	add := func(entry string, kind transcript.Kind, name, text string) {
		part := transcript.Part{Entry: entry, Kind: kind, Name: name, At: 1_750_000_000_000}
		if name != "" {
			part.Call = "call" + entry[1:]
		}
		if kind == transcript.Argument {
			part.Key = "path"
		}
		parts = append(parts, host.Part{Part: part, Text: text})
		written += len(text)
	}
	for turn, hidden := 0, false; written < size; turn++ {
		if turn%10 == 0 {
			add(fmt.Sprint("u", turn), transcript.User, "", prose(300))
		}
		path, output := fmt.Sprintf("src/module%d/file%d.go", turn%40, turn), prose(500+random.IntN(7000))
		if !hidden && written > size/2 {
			output, hidden = output+needle, true
		}
		add(fmt.Sprint("a", turn), transcript.Assistant, "", prose(200))
		add(fmt.Sprint("a", turn), transcript.ToolCall, "read", "")
		add(fmt.Sprint("a", turn), transcript.Argument, "read", path)
		add(fmt.Sprint("r", turn), transcript.ToolResult, "read", output)
	}
	return parts
}
