// Package lint parses and checks dotenv files.
package lint

import "strings"

// Entry is one assignment.
type Entry struct {
	Line   int
	Key    string
	Value  string
	Quoted bool
}

// Parse returns the assignments in src and the problems that kept lines from being read.
func Parse(src string) ([]Entry, []Finding) {
	var entries []Entry
	var problems []Finding
	lines := strings.Split(strings.ReplaceAll(src, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		text := strings.TrimLeft(lines[i], " \t")
		if text == "" || text[0] == '#' {
			continue
		}
		key, raw, ok := strings.Cut(strings.TrimPrefix(text, "export "), "=")
		if !ok {
			problems = append(problems, Finding{i + 1, "syntax", "expected KEY=value"})
			continue
		}
		entry := Entry{Line: i + 1, Key: strings.TrimSpace(key)}
		raw = strings.TrimLeft(raw, " \t")
		if raw != "" && (raw[0] == '"' || raw[0] == '\'') {
			end := closingQuote(raw)
			if end < 0 {
				problems = append(problems, Finding{entry.Line, "unclosed-quote", entry.Key + " has no closing quote"})
				continue
			}
			entry.Value, entry.Quoted = raw[1:end], true
		} else {
			entry.Value = stripComment(raw)
		}
		entries = append(entries, entry)
	}
	return entries, problems
}

// closingQuote returns the index of the quote that matches s[0], or -1.
// Backslashes escape only inside double quotes.
func closingQuote(s string) int {
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && s[0] == '"':
			i++
		case s[i] == s[0]:
			return i
		}
	}
	return -1
}

func stripComment(s string) string {
	value, _, _ := strings.Cut(s, " #")
	return strings.TrimSpace(value)
}
