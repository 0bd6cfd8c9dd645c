package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pi-compact-ahead/policy/protocol"
)

// Several other extensions use our first file's name. The second is ours alone.
const commonFileName, ownFileName = "auto-compact.json", "compact-ahead.json"

// commonKeys might mean something else to another extension, so they do not show whose a file is.
var commonKeys = []string{"enabled", "summarizer", "thinking", "instructions", "footer"}

// clash is an auto-compact.json that another extension seems to use.
type clash struct {
	path        string
	foreignKeys []string
	// doubtful says that nothing in the file is surely ours, and ignored that the other extension is surely there too.
	// Stray keys alone do not show that, and a file that was written for us must go on working.
	doubtful, ignored bool
}

// findClash judges a file by its keys. One stray key is taken for a slip, unless a namesake of our command is installed.
func findClash(root field, namesake bool, files []protocol.ConfigFile) (clash, bool) {
	if !strings.HasSuffix(root.source.Path, commonFileName) {
		return clash{}, false
	}
	root.source = &source{ConfigFile: root.source.ConfigFile} // Mistakes are reported when the file is read in earnest.
	found, names := clash{path: root.source.Path, doubtful: true}, namesIn(inFile, "")
	for _, m := range root.members("") {
		if _, ours := keyIn(inFile, m.name); ours && strings.Contains(m.name, ".") {
			found.doubtful = false
			continue
		}
		// Keys such as _comment and $schema belong to nobody. Guessing at slips is slow, so it has an end.
		enough := len(found.foreignKeys) > maxProblemsPerFile && !slices.Contains(names, m.name)
		if enough || m.name == "" || !unicode.IsLetter(rune(m.name[0])) || slices.Contains(found.foreignKeys, m.name) {
			continue
		}
		var read layer
		k, known := keyIn(inFile, closest(m.name, names))
		if known {
			read.readKey(k, m.value, inFile)
		}
		switch {
		case !slices.Contains(names, m.name) && len(read) == 0:
			found.foreignKeys = append(found.foreignKeys, m.name)
		case slices.Contains(names, m.name) && len(read) > 0 && !slices.Contains(commonKeys, k.Name):
			found.doubtful = false
		}
	}
	found.ignored = found.doubtful && (namesake || found.movedOut(files))
	return found, len(found.foreignKeys) > 1 || namesake && len(found.foreignKeys) > 0
}

// clashNotice names all clashes at once, and the way out. Whoever has taken that way is not told again.
func (c Config) clashNotice(files []protocol.ConfigFile, namesake bool) []string {
	var sentences []string
	if namesake && !slices.ContainsFunc(files, func(f protocol.ConfigFile) bool { return strings.HasSuffix(f.Path, ownFileName) }) {
		sentences = append(sentences, "another extension also has /auto-compact, so type /compact-ahead wherever this one says /auto-compact.")
		for _, file := range files {
			if strings.HasSuffix(file.Path, commonFileName) && !c.clashesIn(file.Path) {
				sentences = append(sentences, file.Path+" is used here, even if it was meant for the other.")
			}
		}
	}
	for _, found := range c.clashes {
		switch {
		case !found.ignored:
			sentences = append(sentences, fmt.Sprintf("%s also has keys that may be another extension's (%s). They are ignored, and the rest is used.", found.path, found.examples()))
		case !found.movedOut(files):
			sentences = append(sentences, fmt.Sprintf("%s seems to be another extension's (it has %s), so all of it is ignored.", found.path, found.examples()))
		}
	}
	if sentences == nil {
		return nil
	}
	return []string{printable(strings.Join(sentences, " ") + " Keep this extension's settings in " + ownFileName + ", as /compact-ahead settings does.")}
}

// Ignored lists the files that seem to be another extension's.
func (s *Store) Ignored() (paths []string) {
	for _, found := range s.config.clashes {
		if found.ignored {
			paths = append(paths, found.path)
		}
	}
	return paths
}

// OlderFile returns the auto-compact.json beside a file of our own name, if it sets a key and no other extension may be using it.
func (s *Store) OlderFile(path string, key Key) (protocol.ConfigFile, bool) {
	older := s.File(strings.TrimSuffix(path, ownFileName) + commonFileName)
	alone, _ := load([]protocol.ConfigFile{older}, false)
	return older, alone.top[key.Name].file != "" && !s.namesake && !s.config.clashesIn(older.Path)
}

// movedOut says that the user has a file of our own name beside this one.
func (c clash) movedOut(files []protocol.ConfigFile) bool {
	_, found := fileAt(files, strings.TrimSuffix(c.path, commonFileName)+ownFileName)
	return found
}

func (c Config) clashesIn(path string) bool {
	return slices.ContainsFunc(c.clashes, func(found clash) bool { return found.path == path })
}

func (c clash) examples() string {
	const most = 3
	var quoted []string
	for _, name := range c.foreignKeys[:min(most, len(c.foreignKeys))] {
		quoted = append(quoted, strconv.Quote(clip(name, maxQuoted)))
	}
	if len(c.foreignKeys) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}

func fileAt(files []protocol.ConfigFile, path string) (protocol.ConfigFile, bool) {
	if i := slices.IndexFunc(files, func(f protocol.ConfigFile) bool { return f.Path == path }); i >= 0 {
		return files[i], true
	}
	return protocol.ConfigFile{Path: path, Format: protocol.OwnConfig}, false
}
