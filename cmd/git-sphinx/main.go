// Command git-sphinx holds a protected push or commit while its author answers
// a few questions about what the change does. Git runs it as "git sphinx".
package main

import (
	"os"
	"runtime/debug"

	"github.com/git-sphinx/git-sphinx/internal/cli"
)

func main() {
	// A run is short, and most of what it allocates dies at once. Collecting less
	// often, until the heap is large, saves a quarter of the first question's work.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		debug.SetMemoryLimit(96 << 20)
	}
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
