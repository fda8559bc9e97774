// Command git-receipts makes "git receipts" short for "git sphinx receipts".
package main

import (
	"os"

	"github.com/git-sphinx/git-sphinx/internal/companion"
)

func main() { os.Exit(companion.Run("receipts", os.Args[1:])) }
