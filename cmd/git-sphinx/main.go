// Command git-sphinx holds a protected push or commit while its author answers
// a few questions about what the change does. Git runs it as "git sphinx".
package main

import (
	"os"

	"github.com/git-sphinx/git-sphinx/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
