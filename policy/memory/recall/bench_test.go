package recall_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	code    = "\tif err := server.Listen(port); err != nil {\n\t\treturn fmt.Errorf(\"the listener failed: %w\", err)\n\t}\n"
	russian = "Сервер не смог открыть порт, потому что он уже занят другим процессом.\n"
	chinese = "服务器无法打开端口，因为它已经被另一个进程占用。\n"
)

// stream sends total bytes of line, in entries of about entrySize.
func stream(s *recall.Search, line string, entrySize, total int) {
	piece := []byte(strings.Repeat(line, max(min(entrySize, 64<<10)/len(line), 1)))
	for entry := range total / entrySize {
		s.Open(transcript.Part{Entry: strconv.Itoa(entry), Kind: transcript.ToolResult, Name: "read"})
		for range max(entrySize/len(piece), 1) {
			s.Write(piece)
		}
	}
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemoryDoesNotGrowWithTheTranscript(t *testing.T) {
	const total = 8 << 20
	for _, request := range []recall.Request{{Query: "the port"}, {Query: "the port", ID: "0"}, {ID: "0"}} {
		for _, entrySize := range []int{200, total} {
			before, s := heap(), recall.New(request)
			stream(s, code, entrySize, total)
			assert.Less(t, heap()-before, 1<<20)
			assert.Contains(t, s.Finish().Text, "the listener failed")
		}
	}
}

func TestMemoryDoesNotGrowWithCallsThatMatch(t *testing.T) {
	for _, request := range []recall.Request{{Query: "a.go"}, {Query: "path port"}, {ID: "r1999", Around: 5}} {
		before, s := heap(), recall.New(request)
		for i := range 2000 {
			feed(s, 64<<10, ran(i, "read", strconv.Itoa(i)+strings.Repeat(code, 200), "path", "a.go")...)
		}
		assert.Less(t, heap()-before, 5<<20, "of 40 MB")
		assert.Contains(t, s.Finish().Text, "the listener failed")
	}
}

func BenchmarkSearch(b *testing.B) {
	const total = 20_000_000
	for _, bench := range []struct {
		name, line, query string
		entrySize, total  int
	}{
		{"rare word, 2 MB", code, "DATABASE_URL", 10_000, total / 10},
		{"rare word", code, "DATABASE_URL", 10_000, total},
		{"common words", code, "why the listener failed on a port", 10_000, total},
		{"one entry", code, "why the listener failed on a port", total, total},
		{"tiny entries", code, "why the listener failed on a port", 200, total},
		{"Russian", russian, "сервер занят", 10_000, total},
		{"Chinese", chinese, "端口被占用", 10_000, total},
		{"a match at every byte", "a", "a aa aaa", 10_000, total},
	} {
		b.Run(bench.name, func(b *testing.B) {
			b.SetBytes(int64(bench.total))
			b.ReportAllocs()
			for b.Loop() {
				s := recall.New(recall.Request{Query: bench.query})
				stream(s, bench.line, bench.entrySize, bench.total)
				s.Finish()
			}
		})
	}
}
