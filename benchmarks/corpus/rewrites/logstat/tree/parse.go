// Package logstat summarises web server access logs.
package logstat

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

// ErrMalformed is returned for a line that is not in the common log format.
var ErrMalformed = errors.New("malformed line")

var linePattern = regexp.MustCompile(`^(\S+) \S+ \S+ \[[^\]]+\] "(\S+) (\S+) [^"]+" (\d{3}) (\S+)$`)

// Entry is one request.
type Entry struct {
	Host   string
	Method string
	Path   string
	Status int
	Bytes  int
}

// Parse reads one line of a log.
func Parse(line string) (Entry, error) {
	m := linePattern.FindStringSubmatch(line)
	if m == nil {
		return Entry{}, ErrMalformed
	}
	status, _ := strconv.Atoi(m[4])
	size, err := strconv.Atoi(m[5])
	if err != nil {
		return Entry{}, fmt.Errorf("%w: size %q", ErrMalformed, m[5])
	}
	return Entry{Host: m[1], Method: m[2], Path: m[3], Status: status, Bytes: size}, nil
}
