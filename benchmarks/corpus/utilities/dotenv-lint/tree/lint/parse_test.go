package lint

import "testing"

func only(t *testing.T, src string) Entry {
	t.Helper()
	entries, problems := Parse(src)
	if len(entries) != 1 || len(problems) != 0 {
		t.Fatalf("Parse(%q) = %v, %v; want one entry and no problems", src, entries, problems)
	}
	return entries[0]
}

func TestParsePlain(t *testing.T) {
	if got, want := only(t, "# web\n\nPORT=8080\n"), (Entry{3, "PORT", "8080", false}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestParseExport(t *testing.T) {
	if got := only(t, "export PORT=1").Key; got != "PORT" {
		t.Errorf("key = %q", got)
	}
}

func TestParseInlineComment(t *testing.T) {
	if got := only(t, "MODE=dev # for now").Value; got != "dev" {
		t.Errorf("value = %q", got)
	}
}

func TestParseEscapedQuote(t *testing.T) {
	if got := only(t, `SAY="a \" b"`).Value; got != `a \" b` {
		t.Errorf("value = %q", got)
	}
}

func TestParseWindowsLineEndings(t *testing.T) {
	if got := only(t, "MODE=dev\r\n").Value; got != "dev" {
		t.Errorf("value = %q", got)
	}
}

func TestParseMultilineValue(t *testing.T) {
	if got := only(t, "BANNER=\"Welcome\nto staging\"\n").Value; got != "Welcome\nto staging" {
		t.Errorf("value = %q", got)
	}
}
