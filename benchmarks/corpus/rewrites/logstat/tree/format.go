package logstat

import "fmt"

// String gives the one-line report.
func (s *Summary) String() string {
	return fmt.Sprintf("%d requests, %d errors, %d bytes", s.Requests, s.Errors, s.Bytes)
}
