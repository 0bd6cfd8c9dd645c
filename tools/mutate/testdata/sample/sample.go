package sample

func Adult(age int) bool { return age >= 18 }

func Teen(age int) bool { return age >= 13 && age < 20 }

func Sum(n int) (sum float64, steps int) {
	for n != 0 {
		sum += 2
		steps++
		n--
	}
	return sum, steps
}

func Length(p *string) int {
	if p == nil || *p == "" {
		return 0
	}
	return len(*p+"!")*2 - 2*1
}

func Untested(a, b int) int { return a % b }
