package record

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

// maxGuides is how many guides are remembered.
const maxGuides = 24

// guide is a skill that the user invoked or the model read, or an instruction file that the model read.
type guide struct {
	// skill is empty for an instruction file.
	skill, path string
	// body is empty unless it is known whole. Half of a set of instructions would mislead.
	body string
}

// guides holds the newest use of each, oldest first.
type guides []guide

// guideAt knows a guide by its path. Pi's rule for a skill is a SKILL.md in a
// folder of its own, or any Markdown file directly in a skills folder.
func guideAt(file string) (g guide, found bool) {
	folder, base := path.Split(strings.ReplaceAll(file, `\`, "/"))
	switch {
	case slices.Contains([]string{"agents.md", "agents.override.md", "claude.md"}, strings.ToLower(base)):
	case base == "SKILL.md":
		g.skill = cmp.Or(strings.Trim(path.Base(folder), "./"), base)
	case path.Base(folder) == "skills" && path.Ext(base) == ".md":
		g.skill = strings.TrimSuffix(base, ".md")
	default:
		return guide{}, false
	}
	g.path = file
	return g, true
}

func readsGuide(part transcript.Part) bool {
	if part.Name != "read" || !worked(part) {
		return false
	}
	_, found := guideAt(part.Key)
	return found
}

// read takes in a call of Pi's read tool. A partial read leaves standing what an earlier one gave.
func (gs *guides) read(part transcript.Part, output text) {
	g, _ := guideAt(part.Key)
	switch {
	case !part.Nested && !part.Partial && !stopsEarly(output.tail):
		gs.load(g, output, part.Live)
	case !part.Live && gs.index(g.path) < 0:
		gs.load(g, text{}, false)
	}
}

// stopsEarly knows the notes with which Pi ends a read that did not reach the end of the file.
func stopsEarly(output string) bool {
	last := output[strings.LastIndexByte(output, '\n')+1:]
	return strings.HasPrefix(last, "[") && (strings.HasSuffix(last, " to continue.]") || strings.Contains(last, " limit. Use bash: "))
}

// load makes g the newest guide. One that is still in the context needs no carrying.
func (gs *guides) load(g guide, body text, live bool) {
	if i := gs.index(g.path); i >= 0 {
		*gs = slices.Delete(*gs, i, i+1)
	}
	if body.isWhole() {
		g.body = strings.TrimSpace(body.head)
	}
	if !live {
		*gs = append((*gs)[max(len(*gs)-maxGuides+1, 0):], g)
	}
}

// modified forgets a text that is no longer the file's.
func (gs guides) modified(file string) {
	if i := gs.index(file); i >= 0 {
		gs[i].body = ""
	}
}

func (gs guides) index(file string) int {
	return slices.IndexFunc(gs, func(g guide) bool { return g.path == file })
}

// passage gives the guide whole, or else says where it is.
func (g guide) passage() *passage {
	title, file := "An instruction file", excerpt.Line(g.path, 3*nameCost)
	if g.skill != "" {
		title = "Skill " + excerpt.Line(g.skill, nameCost)
	}
	pointer, heading := title+" was loaded. Before following it, read again: "+file, title+", loaded from "+file+":"
	whole := lineCost(pointer)
	if g.body != "" {
		whole = lineCost(heading) + quoteCost(g.body)
	}
	return &passage{least: min(lineCost(pointer), whole), whole: whole, indivisible: true, write: func(p *page, room excerpt.Cost) {
		if g.body == "" || room < whole {
			p.say(pointer)
			return
		}
		p.say(heading)
		p.quote(g.body)
	}}
}
