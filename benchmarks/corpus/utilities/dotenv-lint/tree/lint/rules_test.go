package lint

import (
	"fmt"
	"strings"
	"testing"
)

func expect(t *testing.T, src string, want ...string) {
	t.Helper()
	var got []string
	for _, f := range Check(src) {
		got = append(got, fmt.Sprintf("%d:%s", f.Line, f.Rule))
	}
	if strings.Join(got, " ") != strings.Join(want, " ") {
		t.Errorf("Check(%q) = %v, want %v", src, got, want)
	}
}

func TestCleanFile(t *testing.T) {
	expect(t, "A=1\nB='two words'\n")
}

func TestSyntax(t *testing.T) {
	expect(t, "A=1\noops\n", "2:syntax")
}

func TestKeyName(t *testing.T) {
	expect(t, "port=1\n9LIVES=1\n", "1:key-name", "2:key-name")
}

func TestDuplicate(t *testing.T) {
	expect(t, "A=1\nB=2\nA=3\n", "3:duplicate")
}

func TestUnquotedSpace(t *testing.T) {
	expect(t, "NAME=my app\n", "1:unquoted-space")
}

func TestEmptyValue(t *testing.T) {
	expect(t, "A=\nB=\"\"\n", "1:empty-value")
}

func TestUnclosedQuote(t *testing.T) {
	expect(t, "A=\"open\nb=1\n", "1:unclosed-quote", "2:key-name")
}

func TestFindingsAfterMultilineValue(t *testing.T) {
	expect(t, "CERT=\"-----BEGIN-----\nabcd\n-----END-----\"\nport=1\n", "4:key-name")
}
