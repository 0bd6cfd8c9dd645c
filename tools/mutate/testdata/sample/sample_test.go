package sample

import "testing"

func TestAges(t *testing.T) {
	if Adult(17) || !Adult(18) || Teen(12) || !Teen(13) || Teen(30) {
		t.Fail()
	}
}

func TestSum(t *testing.T) {
	if sum, _ := Sum(3); sum != 6 {
		t.Fail()
	}
}

func TestLength(t *testing.T) {
	if Length(nil) != 0 || Length(new("abc")) != 6 {
		t.Fail()
	}
}
