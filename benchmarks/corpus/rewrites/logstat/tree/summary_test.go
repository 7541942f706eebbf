package logstat

import (
	"os"
	"strings"
	"testing"
)

func TestSummarizeEmpty(t *testing.T) {
	s, err := Summarize(strings.NewReader(""))
	if err != nil {
		t.Fatal(err)
	}
	if s.Requests != 0 {
		t.Errorf("Requests = %d, want 0", s.Requests)
	}
}

func TestSummarizeNamesBadLine(t *testing.T) {
	_, err := Summarize(strings.NewReader(line("GET /", "200 1") + "\noops\n"))
	if err == nil || !strings.HasPrefix(err.Error(), "line 2:") {
		t.Errorf("got %v, want an error about line 2", err)
	}
}

func TestSummarizeFile(t *testing.T) {
	f, err := os.Open("testdata/access.log")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	s, err := Summarize(f)
	if err != nil {
		t.Fatal(err)
	}
	if s.Requests != 6 {
		t.Errorf("Requests = %d, want 6", s.Requests)
	}
	if s.Errors != 2 {
		t.Errorf("Errors = %d, want 2", s.Errors)
	}
	if s.Bytes != 780 {
		t.Errorf("Bytes = %d, want 780", s.Bytes)
	}
	if s.Hits["/search"] != 2 {
		t.Errorf("Hits = %v, want 2 for /search", s.Hits)
	}
}

func TestString(t *testing.T) {
	s := &Summary{Requests: 3, Errors: 1, Bytes: 9}
	if got, want := s.String(), "3 requests, 1 errors, 9 bytes"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
