package brackets

import "testing"

func TestMore(t *testing.T) {
	cases := []struct {
		text string
		want bool
	}{
		{"x", true},
		{"()[]", true},
		{")(", false},
		{"{(})", false},
		{"[[[a]]]", true},
		{"(]", false},
		{"((((((", false},
		{"]", false},
	}
	for _, c := range cases {
		if got := Balanced(c.text); got != c.want {
			t.Errorf("Balanced(%q) = %v, want %v", c.text, got, c.want)
		}
	}
}
