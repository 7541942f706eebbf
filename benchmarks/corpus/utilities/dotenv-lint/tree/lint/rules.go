package lint

import (
	"fmt"
	"regexp"
	"sort"
	"strings"
)

// Finding is one problem in a file.
type Finding struct {
	Line    int
	Rule    string
	Message string
}

var keyPattern = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)

var rules = []func([]Entry) []Finding{keyNames, duplicates, unquotedSpaces, emptyValues}

// Check returns every finding in src, in line order.
func Check(src string) []Finding {
	entries, findings := Parse(src)
	for _, rule := range rules {
		findings = append(findings, rule(entries)...)
	}
	sort.SliceStable(findings, func(a, b int) bool { return findings[a].Line < findings[b].Line })
	return findings
}

func keyNames(entries []Entry) (out []Finding) {
	for _, e := range entries {
		if !keyPattern.MatchString(e.Key) {
			out = append(out, Finding{e.Line, "key-name", e.Key + " is not UPPER_SNAKE_CASE"})
		}
	}
	return out
}

func duplicates(entries []Entry) (out []Finding) {
	first := map[string]int{}
	for _, e := range entries {
		if line, seen := first[e.Key]; seen {
			out = append(out, Finding{e.Line, "duplicate", fmt.Sprintf("%s is already set on line %d", e.Key, line)})
			continue
		}
		first[e.Key] = e.Line
	}
	return out
}

func unquotedSpaces(entries []Entry) (out []Finding) {
	for _, e := range entries {
		if !e.Quoted && strings.ContainsAny(e.Value, " \t") {
			out = append(out, Finding{e.Line, "unquoted-space", e.Key + " needs quotes"})
		}
	}
	return out
}

func emptyValues(entries []Entry) (out []Finding) {
	for _, e := range entries {
		if !e.Quoted && e.Value == "" {
			out = append(out, Finding{e.Line, "empty-value", e.Key + " has no value"})
		}
	}
	return out
}
