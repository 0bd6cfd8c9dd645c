package record

import (
	"pi-compact-ahead/policy/base/excerpt"
)

// claim is one row in the order of worth.
type claim struct {
	// show are to be shown in their shortest form, the most valuable first.
	show []*passage
	// grow are then to be made whole.
	grow []*passage
	// unbroken says that none is shown after one that does not fit.
	unbroken bool
	// spare says that the row gets only what no row above it can use.
	spare bool
}

func whole(passages []*passage) claim { return claim{show: passages, grow: passages} }

// share hands out the budget. Going down the rows, each takes what it needs, but at most half of
// what is left, so that no row starves those below. The rest is handed out in the same order.
func share(left excerpt.Cost, rows []claim) (unspent excerpt.Cost) {
	for _, row := range rows {
		if !row.spare {
			left -= row.take(left / 2)
		}
	}
	for _, row := range rows {
		left -= row.take(left)
	}
	return left
}

func (c claim) take(allowance excerpt.Cost) (spent excerpt.Cost) {
	left := allowance
	for _, s := range c.show {
		if left -= s.admit(left); c.unbroken && !s.isShown() {
			break
		}
	}
	// Equal shares make the small ones whole. What an indivisible one cannot use goes round again.
	var wanted []excerpt.Cost
	for _, s := range c.grow {
		if s.isShown() {
			wanted = append(wanted, s.whole-s.room)
		}
	}
	each := excerpt.Share(wanted, left)
	for _, s := range c.grow {
		left -= s.grow(each)
	}
	for _, s := range c.grow {
		left -= s.grow(left)
	}
	return allowance - left
}

// admit shows the passage with all that it needs, or changes nothing.
func (s *passage) admit(allowance excerpt.Cost) (spent excerpt.Cost) {
	var admitted []*passage
	for waiting := []*passage{s}; len(waiting) > 0 && spent <= allowance; waiting = waiting[1:] {
		if next := waiting[0]; !next.isShown() {
			next.room, spent = next.least, spent+next.least
			admitted, waiting = append(admitted, next), append(waiting, next.needs...)
		}
	}
	if spent <= allowance {
		return spent
	}
	for _, taken := range admitted {
		taken.room = 0
	}
	return 0
}

func (s *passage) grow(allowance excerpt.Cost) (spent excerpt.Cost) {
	if !s.isShown() || s.indivisible && s.room+allowance < s.whole {
		return 0
	}
	spent = min(allowance, s.whole-s.room)
	s.room += spent
	return spent
}
