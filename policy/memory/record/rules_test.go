package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
)

// languages have a prompt that is no rule, a ban with its lifting, and other rules. A model wrote them.
var languages = map[string]struct {
	filler, ban, lifting string
	rules                []string
}{
	"English": {"Please look at item %d in the list", "Never touch the migrations folder", "the migration files are yours to edit now", []string{
		"Use pnpm, not npm", "I prefer tabs.", "No emojis in commits", "Don’t push to main", "Stick to the standard library", "Leave vendor/ alone", "Answer in French",
	}},
	"Chinese": {"请看一下列表里的第%d项", "永远不要修改迁移文件夹", "现在你可以改迁移了", []string{"用 pnpm，而不是 npm", "别动 vendor 目录", "注释一律写成中文"}},
	"Japanese": {"リストの%d番目の項目を見てください", "マイグレーションには触らないでください", "マイグレーションはもう編集していいよ", []string{
		"npm ではなく pnpm を使って", "コミット前に必ずテストして",
	}},
	"Korean":     {"목록의 %d번 항목을 봐 주세요", "마이그레이션은 건드리지 마", "이제 마이그레이션을 고쳐도 돼", []string{"npm 말고 pnpm 써", "항상 한국어로 답해"}},
	"Spanish":    {"Mira el elemento %d de la lista", "No toques las migraciones", "Ya puedes editar la migración", []string{"Usa pnpm en lugar de npm"}},
	"Portuguese": {"Veja o item %d da lista", "Não mexa nas migrações", "Agora pode editar a migração", []string{"Use sempre pnpm"}},
	"French":     {"Regarde le point %d de la liste", "Ne touche pas aux migrations", "Tu peux modifier la migration", []string{"N'utilise plus npm"}},
	"German":     {"Sieh dir Punkt %d der Liste an", "Fass die Migrationen nicht an", "Die Migration gehört jetzt dir", []string{"Nimm pnpm statt npm"}},
	"Italian":    {"Guarda la voce %d della lista", "Non toccare le migrazioni", "Ora puoi modificare la migrazione", []string{"Usa pnpm invece di npm"}},
	"Russian":    {"Посмотри пункт %d в списке", "Не трогай миграции", "Теперь с миграциями можно работать", []string{"Используй pnpm, а не npm"}},
}

// crowdedOut is the record of some messages that come after a first one, and before many like filler.
func crowdedOut(t *testing.T, budget int, filler string, count int, groups ...[]part) string {
	parts := slices.Concat([]part{user(0, "Hello.")}, slices.Concat(groups...))
	for i := range count {
		parts = append(parts, user(1000+i, fmt.Sprintf(filler, i)))
	}
	text, _ := carried(t, protocol.RecordOptions{BudgetTokens: budget}, parts)
	return text
}

func saying(texts ...string) (parts []part) {
	for i, text := range texts {
		parts = append(parts, user(1+i, text))
	}
	return parts
}

func TestRulesAreKnownInTenLanguages(t *testing.T) {
	for name, l := range languages {
		kept := append([]string{l.ban, l.lifting}, l.rules...)
		text := crowdedOut(t, 1500, l.filler, 180, saying(append(kept, "What a lovely day")...))
		for _, words := range kept {
			assert.Contains(t, text, "\n"+words+"\n", name)
		}
		assert.NotContains(t, text, "lovely", name)
		assert.NotContains(t, text, fmt.Sprintf(l.filler, 0), name)
		assert.Contains(t, text, "They may have changed what stands.", name)
	}
}

func TestARuleNeverStandsWithoutWhatLiftedIt(t *testing.T) {
	english := languages["English"]
	chain := []string{english.ban, "Migrations are fine now, but never touch the seeds", "Go wild with the seed data, " + strings.Repeat("really ", 20)}
	var kept int
	for budget := 150; budget < 700; budget += 10 {
		parts := slices.Concat(saying(chain...), chatter(110))
		text := build(protocol.RecordOptions{BudgetTokens: budget}, parts...).Text
		for i := range 2 {
			assert.False(t, strings.Contains(text, chain[i]) && !strings.Contains(text, chain[i+1]), "in %d tokens:%s", budget, text)
		}
		kept += strings.Count(text, english.ban)
	}
	assert.InDelta(t, 30, kept, 22, "the budgets must cover both outcomes")
}

func TestWhatGoesWithARule(t *testing.T) {
	const ban = "Hello there, walrus. Never touch the migrations folder."
	for name, c := range map[string]struct {
		parts []part
		kept  bool
	}{
		"a yes to a question":           {replying(5, "Go for it", "May I edit a migration?"), true},
		"an answer to a tool":           {call(5, "question", "Go for it", "question", "May I edit a migration?"), true},
		"the end of a long message":     {[]part{user(5, strings.Repeat("Some log. ", 900)+"Go for it with migrations")}, true},
		"a word of another sentence":    {[]part{user(5, "Go for it, walrus")}, false},
		"a word that many messages use": {[]part{user(5, "Go for it in the end")}, false},
		"the same sign":                 {[]part{user(5, "Go for it, nevertheless")}, false},
	} {
		text, _ := carried(t, usual, []part{user(0, "Hello."), user(1, "EARLIER: what are migrations for?"), user(2, ban)}, c.parts, chatter(200))
		assert.Contains(t, text, ban, name)
		assert.NotContains(t, text, "EARLIER", name)
		assert.Equal(t, c.kept, strings.Contains(text, "Go for it"), name)
	}
}

func TestASignThatEveryMessageHasCountsLeast(t *testing.T) {
	for _, count := range []int{180, 6000} {
		text := crowdedOut(t, 1500, "Fix only test %d, and don't refactor", count, saying("Never push to main", "Pushing is fine today"))
		assert.Contains(t, text, "Never push to main\n[mark] user 3\nPushing is fine today")
		assert.Contains(t, text, fmt.Sprintf("test %d,", count-1))
	}
}
