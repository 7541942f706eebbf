// Command dotenv-lint checks .env files for common mistakes.
package main

import (
	"fmt"
	"io"
	"os"

	"example.com/dotenv-lint/lint"
)

func run(paths []string, stdout, stderr io.Writer) int {
	if len(paths) == 0 {
		fmt.Fprintln(stderr, "usage: dotenv-lint FILE...")
		return 2
	}
	status := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			fmt.Fprintln(stderr, "dotenv-lint:", err)
			return 2
		}
		for _, f := range lint.Check(string(data)) {
			fmt.Fprintf(stdout, "%s:%d: %s: %s\n", path, f.Line, f.Rule, f.Message)
			status = 1
		}
	}
	return status
}

func main() {
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}
