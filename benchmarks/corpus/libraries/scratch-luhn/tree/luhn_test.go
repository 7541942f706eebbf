package luhn

import "testing"

func TestValid(t *testing.T) {
	cases := []struct {
		number string
		want   bool
	}{
		{"0", false},
		{"59", true},
		{"79927398713", true},
		{"79927398710", false},
		{"4539 3195 0343 6467", true},
		{"8273 1232 7352 0569", false},
		{"055-444-285", false},
	}
	for _, c := range cases {
		if got := Valid(c.number); got != c.want {
			t.Errorf("Valid(%q) = %v, want %v", c.number, got, c.want)
		}
	}
}
