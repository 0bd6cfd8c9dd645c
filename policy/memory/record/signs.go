package record

import (
	"strings"
	"sync"
)

// The signs of a rule, a line for each language. One with "^" counts only at the start of a clause.
// An apostrophe parts words, so "don t" is also "don't".
const (
	spacedSigns = `never,always,must,mustn,only,avoid,don t,dont,do not,should not,shouldn t,may not,now on,going forward,no longer,no more,` +
		`remember,prefer,instead of,rather than,make sure,be sure,ensure,stick to,stick with,whenever,every time,each time,by default,` +
		`off limits,hands off,forbidden,not allowed,banned,rule,convention,alone,unless,without asking,before you,ask before,ask me,` +
		`^use,^keep,^leave,^stop,^stay,^no,^not,^answer,^reply,^respond,^follow,please use,we use,` +
		// Spanish
		`nunca,jamás,siempre,debe,debes,deben,solo,sólo,solamente,evita,evite,prohibido,recuerda,prefiero,asegúrate,de ahora,en adelante,` +
		`en lugar,en vez,cada vez,^usa,^utiliza,^mantén,^deja,^responde,^nada,` +
		// Portuguese
		`sempre,deve,devem,apenas,somente,proibido,lembre,prefira,prefiro,certifique,de agora,em diante,em vez,ao invés,toda vez,` +
		`^não,^utilize,^mantenha,^deixe,^responda,` +
		// French
		`jamais,toujours,doit,dois,doivent,faut,uniquement,seulement,évite,évitez,interdit,désormais,dorénavant,de maintenant,préfère,` +
		`au lieu,plutôt,chaque fois,ne pas,^ne,^n,^pas,^utilise,^utilisez,^garde,^laisse,^réponds,^répondez,` +
		// German
		`nie,niemals,immer,stets,muss,musst,müssen,darf,darfst,nur,nicht,kein,keine,keinen,vermeide,verboten,tabu,ab jetzt,ab sofort,` +
		`jetzt an,statt,anstatt,bevorzuge,jedes mal,finger weg,verwende,verwenden,benutze,benutzen,nutze,^nimm,^antworte,` +
		// Italian
		`mai,devi,devono,soltanto,vietato,ricorda,ricordati,preferisco,assicurati,in poi,invece,anziché,ogni volta,` +
		`^non,^niente,^utilizza,^mantieni,^lascia,^rispondi,` +
		// Russian
		`никогда,всегда,нельзя,должен,должна,должны,только,избегай,избегайте,запрещено,обязательно,помни,запомни,отныне,впредь,вместо,` +
		`каждый раз,никаких,больше не,а не,не трогай,не трогать,не надо,^не,используй,используйте,используем,^отвечай,^пиши`
	unspacedSigns = `不要,不能,不得,不许,不許,不准,不可,不用,别,別,勿,禁止,严禁,嚴禁,永远,永遠,始终,始終,总是,總是,一律,一定,必须,必須,务必,務必,` +
		`只能,只用,只准,避免,以后,以後,今后,今後,从现在,從現在,每次,记住,記住,而不是,而非,使用,请用,請用,改用,统一,統一,保持,绝不,絕不,` +
		// Japanese
		`ないで,ないこと,ないよう,てはいけ,てはなら,ちゃだめ,ちゃダメ,るな,うな,絶対,決して,必ず,常に,いつも,毎回,これから,ではなく,じゃなく,代わりに,使って,使うこと,避け,のみ,` +
		// Korean
		`절대,항상,언제나,반드시,금지,앞으로,이제부터,매번,대신,말고,마세요,마십시오,마라,말아,말것,사용,쓰세요,써줘,피하,피해`
	// A Korean ban ends in one of these words.
	wholeSigns = `마,말,꼭`
)

// signs are built at first use, which spares the module's start.
var signs = sync.OnceValue(func() (s signTable) {
	s.byLastWord, s.unspaced = map[string][]sign{}, strings.Split(unspacedSigns, ",")
	for name := range strings.SplitSeq(spacedSigns+","+wholeSigns, ",") {
		words, opens := strings.CutPrefix(name, "^")
		before, last, isPair := strings.Cut(words, " ")
		if !isPair {
			before, last = "", before
		}
		s.byLastWord[last] = append(s.byLastWord[last], sign{name: name, before: before, opensClause: opens})
	}
	return s
})

type signTable struct {
	byLastWord map[string][]sign
	unspaced   []string
}

type sign struct {
	name string
	// before is the word that must come first, if any.
	before      string
	opensClause bool
}

// addFound adds the signs that end in a word.
func (s signTable) addFound(found []string, before string, w word) []string {
	for _, candidate := range s.byLastWord[w.text] {
		if (candidate.before == "" || candidate.before == before) && (w.opensClause || !candidate.opensClause) {
			found = append(found, candidate.name)
		}
	}
	if w.unspaced {
		for _, phrase := range s.unspaced {
			if strings.Contains(w.text, phrase) {
				found = append(found, phrase)
			}
		}
	}
	return found
}
