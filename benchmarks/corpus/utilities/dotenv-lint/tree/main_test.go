package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func envFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunClean(t *testing.T) {
	var out, errs bytes.Buffer
	if status := run([]string{envFile(t, "A=1\n")}, &out, &errs); status != 0 || out.Len() != 0 {
		t.Errorf("status %d, output %q", status, out.String())
	}
}

func TestRunReportsFindings(t *testing.T) {
	var out, errs bytes.Buffer
	path := envFile(t, "A=1\nA=2\n")
	if status := run([]string{path}, &out, &errs); status != 1 {
		t.Errorf("status = %d, want 1", status)
	}
	if want := path + ":2: duplicate: A is already set on line 1\n"; out.String() != want {
		t.Errorf("output = %q, want %q", out.String(), want)
	}
}

func TestRunMissingFile(t *testing.T) {
	var out, errs bytes.Buffer
	if status := run([]string{filepath.Join(t.TempDir(), "none")}, &out, &errs); status != 2 || errs.Len() == 0 {
		t.Errorf("status %d, stderr %q", status, errs.String())
	}
}
