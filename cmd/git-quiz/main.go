// Command git-quiz makes "git quiz" short for "git sphinx quiz".
package main

import (
	"os"

	"github.com/git-sphinx/git-sphinx/internal/companion"
)

func main() { os.Exit(companion.Run("quiz", os.Args[1:])) }
