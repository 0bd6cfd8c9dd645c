package record

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
)

const (
	// namesCost is about 1,000 tokens, since the estimate errs high.
	namesCost = 1200 * excerpt.Token
	// maxNames is how many names are always remembered.
	maxNames     = 2000
	minNameBytes = 5
	maxNameBytes = 150
	// recentReplies is the age, in replies, at which a name counts half.
	recentReplies = 10
)

// names collects the paths and identifiers that the model has used, since it is likely to use them again.
type names struct {
	used map[string]*usage
	// replies counts those that were read, and entry is the last.
	replies int
	entry   string
}

// usage counts the replies that have used a name, and notes the last.
type usage struct{ replies, last int }

// add takes a text that the model wrote in the reply entry. The label is its key, if it is an argument.
func (ns *names) add(entry, label, text string) {
	if entry != ns.entry {
		ns.replies, ns.entry = ns.replies+1, entry
	}
	if announcesSecret(label) {
		return
	}
	for before, run := range runsIn(text) {
		// A call's path names a file, whatever its extension.
		if label == "path" && run == text && len(run) <= maxNameBytes {
			ns.useUnlessSecret("", withoutRandomFolders(run), "")
			break
		}
		for name := range namesIn(run) {
			if isFile(name) {
				ns.useUnlessSecret(text[:before], withoutRandomFolders(name), text[before+len(run):])
			} else if !isSecret(text[:before], run, text[before+len(run):]) {
				ns.use(name)
			}
		}
	}
	if len(ns.used) > 2*maxNames {
		for _, name := range ns.ranked()[maxNames:] {
			delete(ns.used, name)
		}
	}
}

func (ns *names) useUnlessSecret(before, file, after string) {
	if !isSecret(before, file, after) {
		ns.use(file)
	}
}

func (ns *names) use(name string) {
	if u := ns.used[name]; u == nil {
		ns.used[strings.Clone(name)] = &usage{replies: 1, last: ns.replies}
	} else if u.last != ns.replies {
		u.replies, u.last = u.replies+1, ns.replies
	}
}

// dropThoseIn leaves out the names that the request has in text.
func (ns *names) dropThoseIn(text string) {
	if len(ns.used) == 0 {
		return
	}
	for _, run := range runsIn(text) {
		delete(ns.used, run)
		for name := range namesIn(run) {
			delete(ns.used, withoutRandomFolders(name))
		}
	}
}

// ranked puts first what was used most and last, for its length.
func (ns *names) ranked() []string {
	worth := make(map[string]int, len(ns.used))
	for name, u := range ns.used {
		worth[name] = u.replies << 30 / (ns.replies - u.last + recentReplies) / int(excerpt.Measure(name)+4*excerpt.Token)
	}
	return slices.SortedFunc(maps.Keys(worth), func(a, b string) int { return cmp.Or(worth[b]-worth[a], strings.Compare(a, b)) })
}

func (ns *names) passages() []*passage {
	const heading = "Paths and identifiers that the assistant had used:"
	return list(func(int) string { return heading }, within(ns.ranked(), namesCost), " ")
}

func isLower(b byte) bool { return b >= 'a' && b <= 'z' }
func isUpper(b byte) bool { return b >= 'A' && b <= 'Z' }
func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// inName leaves out the scripts without spaces, in which prose would run into a name.
func inName(b byte) bool {
	return isLower(b) || isUpper(b) || isDigit(b) || b == '_' || b == '.' || b == '/' || b == '-' || b == '~' || b == '\\'
}

// runsIn yields each run of the characters that names consist of, after its offset.
func runsIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && (inName(text[end]) || end > start && isWideLetterOfPath(text[start:], end-start)) {
				end++
			}
			if end-start >= minNameBytes && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

// isWideLetterOfPath lets a path go on in any script once it has had a slash.
func isWideLetterOfPath(text string, at int) bool {
	if text[at] < utf8.RuneSelf || at > maxNameBytes || !strings.Contains(text[:at], "/") {
		return false
	}
	r, _ := utf8.DecodeRuneInString(text[at:])
	return !utf8.RuneStart(text[at]) || isInWord(r)
}

// namesIn yields a run if it is a path, or else the identifiers in it.
func namesIn(run string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if run = strings.TrimRight(run, `./\-`); len(run) > maxNameBytes {
			return
		}
		if isFile(run) || isPath(run) {
			yield(excerpt.Valid(run))
			return
		}
		for name := range strings.FieldsFuncSeq(strings.ReplaceAll(run, `\n`, "."), func(r rune) bool { return r == '.' || r == '/' || r == '\\' || r == '-' || r >= utf8.RuneSelf }) {
			if isIdentifier(name) && !yield(name) {
				return
			}
		}
	}
}

// extensions tell a file from a field, as in "server.go" and "server.port".
const extensions = " c cc conf cpp cs css csv dart ex exs go gradle h hpp html ini ipynb java js json jsonl jsx kt lock lua md mjs mod " +
	"php proto py rb rs scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zig "

func isFile(run string) bool {
	dot := strings.LastIndexByte(run, '.')
	return dot > 0 && strings.Contains(extensions, " "+run[dot+1:]+" ")
}

// isPath knows a folder, or a file of another kind.
func isPath(run string) bool {
	slashes := strings.Count(run, "/")
	// "and/or" has one slash too.
	return !strings.Contains(run, "//") && !strings.Contains(run, `\`) && strings.ContainsFunc(run, func(r rune) bool { return r >= 'a' && r <= 'z' }) &&
		(slashes > 1 || slashes == 1 && strings.ContainsAny(run, ".-_"))
}

// isIdentifier tells a name from a word of prose, by a hump or an underscore.
func isIdentifier(name string) bool {
	if len(name) < minNameBytes || isDigit(name[0]) {
		return false
	}
	for i := 1; i < len(name); i++ {
		if name[i] == '_' && name[i-1] != '_' || isUpper(name[i]) && isLower(name[i-1]) || i > 1 && isLower(name[i]) && isUpper(name[i-1]) && !isLower(name[i-2]) {
			return true
		}
	}
	return false
}
