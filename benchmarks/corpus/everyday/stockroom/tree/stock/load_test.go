package stock

import (
	"strings"
	"testing"
)

func TestLoadAddsRepeatedItems(t *testing.T) {
	s, err := Load(strings.NewReader("PIN 2\nPIN 3\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := s.Available("PIN"); got != 5 {
		t.Errorf("PIN = %d, want 5", got)
	}
}

func TestLoadNamesBadLine(t *testing.T) {
	_, err := Load(strings.NewReader("PIN 2\nCOG many\n"))
	if err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("err = %v, want line 2", err)
	}
}
