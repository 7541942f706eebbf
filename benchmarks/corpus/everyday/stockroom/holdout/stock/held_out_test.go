package stock

import (
	"strings"
	"testing"
)

func TestHeldOutLongOrder(t *testing.T) {
	s, _ := Load(strings.NewReader("A 9\nB 9\nC 1\n"))
	if s.Reserve([]Line{{"A", 1}, {"B", 2}, {"A", 3}, {"C", 2}}) == nil {
		t.Fatal("the order was accepted")
	}
	if s.free["A"] != 9 || s.free["B"] != 9 || s.free["C"] != 1 {
		t.Fatal(s.free)
	}
}
