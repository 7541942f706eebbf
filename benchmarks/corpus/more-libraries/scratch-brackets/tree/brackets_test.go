package brackets

import "testing"

func TestBalanced(t *testing.T) {
	cases := []struct {
		text string
		want bool
	}{
		{"", true},
		{"{[()]}", true},
		{"f(a[0], b)", true},
		{"(()", false},
		{"([)]", false},
		{"}{", false},
	}
	for _, c := range cases {
		if got := Balanced(c.text); got != c.want {
			t.Errorf("Balanced(%q) = %v, want %v", c.text, got, c.want)
		}
	}
}
