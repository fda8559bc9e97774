package cli

import (
	"context"

	"github.com/git-sphinx/git-sphinx/internal/ui"
)

// hasTerminal reports whether a person is at a foreground terminal.
func hasTerminal() bool { return false }

// inTerminal takes the person through the checks. It returns nil once they are
// all over and none is held, and otherwise [ui.ErrPaused] or what went wrong.
func (a *app) inTerminal(context.Context, []ui.Check) error { return ui.ErrPaused }
