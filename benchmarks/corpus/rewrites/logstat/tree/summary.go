package logstat

import (
	"bufio"
	"fmt"
	"io"
)

// Summary holds the totals of a log.
type Summary struct {
	Requests int
	Errors   int
	Bytes    int
	Hits     map[string]int
}

// Summarize reads a whole log and stops at the first bad line.
func Summarize(r io.Reader) (*Summary, error) {
	s := &Summary{Hits: map[string]int{}}
	scanner := bufio.NewScanner(r)
	for n := 1; scanner.Scan(); n++ {
		e, err := Parse(scanner.Text())
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
		s.Requests++
		s.Bytes += e.Bytes
		s.Hits[e.Path]++
		if e.Status >= 400 {
			s.Errors++
		}
	}
	return s, scanner.Err()
}
