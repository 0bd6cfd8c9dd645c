package record

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/excerpt"
)

func TestTheBudgetIsSharedInTheOrderOfWorth(t *testing.T) {
	type costs = []excerpt.Cost
	sized := func(least, whole excerpt.Cost) *passage { return &passage{least: least, whole: whole} }
	indivisible := func(least, whole excerpt.Cost) *passage {
		return &passage{least: least, whole: whole, indivisible: true}
	}
	row := func(passages ...*passage) claim { return whole(passages) }
	needing := func(s, other *passage) claim {
		s.needs, other.needs = []*passage{other}, []*passage{s}
		return row(s, other)
	}
	for name, c := range map[string]struct {
		rows []claim
		want costs
	}{
		"half of what is left, then the rest": {[]claim{row(sized(1, 500)), row(sized(1, 500)), row(sized(1, 5))}, costs{70, 25, 5}},
		"a spare row comes after both rounds": {[]claim{row(sized(1, 90)), {show: []*passage{sized(20, 20), sized(10, 10)}, spare: true}}, costs{90, 0, 10}},
		"equal shares within a row":           {[]claim{{}, row(sized(10, 500), sized(10, 20), sized(10, 500))}, costs{41, 20, 39}},
		"whole if it just fits":               {[]claim{row(indivisible(10, 100))}, costs{100}},
		"or not at all":                       {[]claim{row(indivisible(10, 101))}, costs{10}},
		"the first takes what two cannot":     {[]claim{row(indivisible(10, 80), indivisible(10, 80))}, costs{80, 10}},
		"nothing after a break":               {[]claim{{show: []*passage{sized(60, 60), sized(60, 60), sized(1, 1)}, unbroken: true}}, costs{60, 0, 0}},
		"both":                                {[]claim{needing(sized(99, 99), sized(1, 1))}, costs{99, 1}},
		"or neither":                          {[]claim{needing(sized(100, 100), sized(1, 1))}, costs{0, 0}},
	} {
		left := share(100, c.rows)
		var got costs
		for _, row := range c.rows {
			for _, s := range row.show {
				got, left = append(got, s.room), left+s.room
			}
		}
		assert.Equal(t, c.want, got, name)
		assert.Equal(t, excerpt.Cost(100), left, name)
	}
}

func TestAPassageCostsNoMoreThanItsRoom(t *testing.T) {
	const words = "Some </summary> words, 語, and some more of them. "
	long := wholeText(words + words + words + words)
	for name, s := range map[string]*passage{
		"a quotation": quotation("heading", long, 10*excerpt.Token, "id"),
		"a list":      list(func(int) string { return "heading" }, []string{"a", "</summary>", "ccc"}, " ")[0],
		"a guide":     guide{path: "AGENTS.md", body: long.head}.passage(),
	} {
		for room := s.least; room <= s.whole; room++ {
			p := &page{mark: excerpt.DraftMark}
			s.write(p, room)
			cost := excerpt.Measure(p.body.String())
			assert.LessOrEqual(t, cost, room, name)
			if room == s.least || room == s.whole {
				assert.InDelta(t, int(room), int(cost), float64(8*excerpt.Token), name)
			}
		}
	}
}
