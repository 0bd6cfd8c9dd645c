package provider

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Task is a prompt that makes [Worker] read that many files of that many
// tokens, one a turn, and then give [Answer]. The name consists of letters and
// digits, and should be new in the conversation. Other text may surround it.
//
// For the name a, the prompt holds MARK-a, the files begin with MARK-a-1,
// MARK-a-2 and so on, and the answer holds MARK-a-done.
func Task(name string, reads, tokens int) string {
	return fmt.Sprintf("%s: read %d files of %d tokens.", Mark(name), reads, tokens)
}

// Answer is the last reply to the [Task] of that name.
func Answer(name string) string { return "Finished " + Mark(name+"-done") + "." }

// Acknowledgement is how [Worker] answers a prompt that is no [Task].
const Acknowledgement = "Noted."

var taskPattern = regexp.MustCompile(`MARK-(\w+): read (\d+) files of (\d+) tokens\.`)

// Worker returns a script that carries out each [Task]. It remembers the task
// in hand, because a compaction may take the prompt out of the context.
func Worker() Script {
	var current *task
	return func(r Request) Reply {
		if r.Prompt != "" {
			current = parseTask(r.Prompt)
		}
		if current == nil {
			return Reply{Text: Acknowledgement}
		}
		return current.step(r)
	}
}

type task struct {
	name          string
	reads, tokens int
	done          int
}

// parseTask finds the last task in prompt, if there is one.
func parseTask(prompt string) *task {
	matches := taskPattern.FindAllStringSubmatch(prompt, -1)
	if matches == nil {
		return nil
	}
	match := matches[len(matches)-1]
	reads, _ := strconv.Atoi(match[2]) // the pattern admits only digits
	tokens, _ := strconv.Atoi(match[3])
	return &task{name: match[1], reads: reads, tokens: tokens}
}

func (t *task) step(r Request) Reply {
	if t.done >= t.reads {
		return Reply{Text: Answer(t.name)}
	}
	t.done++
	return Reply{Reads: r.Files(fmt.Sprintf("%s-%d", t.name, t.done), t.tokens)}
}

// readLimit is a little under what Pi's read tool returns whole.
const readLimit = 48_000

// Files returns that many tokens of text that begins with the mark for name:
// one file, or several where Pi would not read one whole.
func (r Request) Files(name string, tokens int) []File {
	heading := Mark(name) + "\n"
	left := r.chars(tokens) - len(heading)
	files := []File{{Name: name + ".txt", Text: heading + filler(min(left, readLimit))}}
	for left -= readLimit; left > 0; left -= readLimit {
		files = append(files, File{Name: fmt.Sprintf("%s.%d.txt", name, len(files)), Text: filler(min(left, readLimit))})
	}
	return files
}

func (r Request) chars(tokens int) int { return int(float64(tokens) * r.charsPerToken) }

// Filler is text without marks that the server counts as that many tokens, as for a paste.
func (s *Server) Filler(tokens int) string {
	return filler(int(float64(tokens) * s.config.CharsPerToken))
}

func filler(chars int) string {
	const line = "the quick brown fox jumps over the lazy dog and runs on to the next line\n"
	chars = max(chars, 0)
	return strings.Repeat(line, chars/len(line)+1)[:chars]
}
