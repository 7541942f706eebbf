package logstat

import (
	"errors"
	"testing"
)

func line(request, tail string) string {
	return `192.0.2.1 - - [03/Mar/2024:10:00:00 +0000] "` + request + ` HTTP/1.1" ` + tail
}

func TestParse(t *testing.T) {
	got, err := Parse(line("POST /login", "302 17"))
	if err != nil {
		t.Fatal(err)
	}
	want := Entry{"192.0.2.1", "POST", "/login", 302, 17}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestParseNoBody(t *testing.T) {
	got, err := Parse(line("GET /logo.png", "304 -"))
	if err != nil {
		t.Fatal(err)
	}
	if got.Bytes != 0 || got.Status != 304 {
		t.Errorf("got %+v", got)
	}
}

func TestParseGarbage(t *testing.T) {
	if _, err := Parse("hello"); !errors.Is(err, ErrMalformed) {
		t.Errorf("got %v, want ErrMalformed", err)
	}
}

func TestParseBadSize(t *testing.T) {
	if _, err := Parse(line("GET /", "200 lots")); !errors.Is(err, ErrMalformed) {
		t.Errorf("got %v, want ErrMalformed", err)
	}
}
