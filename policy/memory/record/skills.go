package record

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

// maxSkills is how many skills are named.
const maxSkills = 12

// skill is one that the user invoked or the model read.
type skill struct {
	name, path string
	// body is empty if the record could not hold it whole. Half of a set of instructions would mislead.
	body string
}

// skills holds the newest use of each skill, oldest first.
type skills []skill

// skillReadIn names the skill that a result has read, or is empty. Pi's rule is a SKILL.md
// in a folder of its own, or any Markdown file directly in a skills folder.
func skillReadIn(result transcript.Part) string {
	file := result.Key
	if result.Name != "read" || !strings.HasSuffix(file, ".md") {
		return ""
	}
	folder, base := path.Split(strings.ReplaceAll(file, `\`, "/"))
	switch {
	case base == "SKILL.md":
		return cmp.Or(strings.Trim(path.Base(folder), "./"), base)
	case path.Base(folder) == "skills":
		return strings.TrimSuffix(base, ".md")
	default:
		return ""
	}
}

func (s *skills) add(name, file, body string) {
	used := skill{name: excerpt.Line(name, nameCost), path: excerpt.Line(file, 3*nameCost), body: strings.TrimSpace(body)}
	s.remove(file)
	*s = append((*s)[max(len(*s)-maxSkills+1, 0):], used)
}

func (s *skills) remove(file string) {
	line := excerpt.Line(file, 3*nameCost)
	*s = slices.DeleteFunc(*s, func(other skill) bool { return other.path == line })
}

// keepBodiesWithin drops the bodies that room cannot pay for, favouring the newest. Otherwise
// all else would give way for a body that then has to go too.
func (s skills) keepBodiesWithin(room excerpt.Cost) {
	for i := range slices.Backward(s) {
		if cost := excerpt.Measure(s[i].body); cost <= room {
			room -= cost
		} else {
			s[i].body = ""
		}
	}
}

// renderSkills names the newest skills, and gives the newest of their bodies.
func (c *contents) renderSkills(p *page, l layout) {
	bodies := l.skillBodies
	for _, s := range slices.Backward(c.skills[max(len(c.skills)-l.skills, 0):]) {
		p.stats.Skills++
		if s.body == "" || bodies == 0 {
			p.say("Skill " + s.name + " was loaded. Before following it, read again: " + s.path)
			continue
		}
		bodies--
		p.stats.SkillsWhole++
		p.say("Skill " + s.name + ", loaded from " + s.path + ":")
		p.quote(s.body)
	}
}
