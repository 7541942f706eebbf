package lint

import "testing"

func TestExtraSpanningValues(t *testing.T) {
	for _, c := range []struct{ src, value string }{
		{"MOTD='one\n# two\n\nx=3'\nnext=1\n", "one\n# two\n\nx=3"},
		{"DOC=\"{\n  \\\"a\\\": 1\n\n}\" # json\nnext=1\n", "{\n  \\\"a\\\": 1\n\n}"},
	} {
		entries, _ := Parse(c.src)
		if len(entries) != 2 || entries[0].Value != c.value || entries[0].Line != 1 {
			t.Errorf("Parse(%q) = %v", c.src, entries)
		}
		if got := Check(c.src); len(got) != 1 || got[0].Line != 5 || got[0].Rule != "key-name" {
			t.Errorf("Check(%q) = %v", c.src, got)
		}
	}
}
