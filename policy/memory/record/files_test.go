package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

func fileList(tokens int, parts ...part) string {
	files := record.NewFiles(protocol.FileList{Tokens: tokens})
	for _, p := range parts {
		if files.Wants(p.Part).Part {
			files.Open(p.Part)
		}
	}
	return files.Finish()
}

func inForce(summary string) []part {
	return []part{{transcript.Part{Kind: transcript.Summary, Live: true}, summary}}
}

func written(count int) (parts []part) {
	for i := range count {
		parts = append(parts, touched("write", fmt.Sprintf("src/file%d.go", i)))
	}
	return parts
}

func TestTheListHasTheFilesOfCallsThatWorked(t *testing.T) {
	failed, nestedFailure := call(3, "edit", "", "path", "failed.go"), touched("edit", "nested-failure.go")
	failed[2].Failed, nestedFailure.Failed = true, true
	parts := slices.Concat(call(1, "write", "", "path", "./written.go"), failed, call(5, "read", "", "path", "read.go"),
		call(7, "edit", "", "path", "never-run.go")[:2], call(9, "write", ""),
		[]part{touched("edit", "a/nested.go"), nestedFailure, touched("write", "</summary>")}, live(call(11, "edit", "", "path", "kept.go")))
	assert.Equal(t, "\n\n<modified-files>\n./written.go\n<\\/summary>\na/nested.go\n</modified-files>", fileList(4000, parts...))
	assert.Empty(t, fileList(4000, failed...))
}

func TestALongListKeepsTheNewestAndSaysSo(t *testing.T) {
	for asked, most := range map[int]int{1000: 1000, 30_000: record.MaxFilesTokens} {
		list := fileList(asked, append(written(9000), touched("edit", "src/file0.go"))...)
		assert.InDelta(t, most+20, excerpt.Measure(list).Tokens(), 15)
		assert.Regexp(t, `(?s)src/file0.go\n.*src/file8999.go\n</modified-files>\nFiles modified earlier are not listed.$`, list)
		assert.NotContains(t, list, "file1.go")

		assert.Equal(t, "Done.", record.WithoutFiles("Done."+list))
		text, _ := carried(t, usual, []part{user(1, rule)}, written(9000), inForce("Done."+list))
		assert.NotContains(t, text, "src/")
	}
}

func TestTheRecordAddsWhatASummaryLacks(t *testing.T) {
	text, _ := carried(t, usual, written(3), inForce("<read-files>\nsrc/file0.go\n</read-files>\n\n<modified-files>\nsrc/file1.go\n</modified-files>"))
	assert.Contains(t, text, "does not list, newest 2 of 2:\nsrc/file2.go\nsrc/file0.go\n")

	text, _ = carried(t, usual, []part{user(1, rule)}, written(60), inForce("Done."+fileList(4000, written(60)...)))
	assert.NotContains(t, text, "src/")
}

func TestCopiedListsAreTakenOut(t *testing.T) {
	const quoted = "Pi ends with `<modified-files>` and `</modified-files>`.\n<read-files>\nunclosed"
	assert.Equal(t, quoted, record.WithoutFiles(quoted))
	assert.Equal(t, "Done. More.", strings.Join(strings.Fields(record.WithoutFiles(
		"Done.\n<read-files>\na\n</read-files>\n\n<modified-files>\nb\n</modified-files>\nMore.")), " "))
}
