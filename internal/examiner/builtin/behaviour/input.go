package behaviour

import (
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// Input is both sides of one edit.
type Input struct {
	Path, Old, New string
	// OldPath, if it is another than Path, is the file that the code came from.
	OldPath string
	// OldTree and NewTree are nil for an absent side.
	OldTree, NewTree *code.Node
	// OldChanged and NewChanged are the deleted and the added lines, from 1.
	OldChanged, NewChanged []int
	// Edited has the names of the functions that the change edits, in any file.
	Edited map[string]bool
	// Literals, if set, returns those that the change adds to its tests. Its first call reads them.
	Literals func() []walk.Literal
}
