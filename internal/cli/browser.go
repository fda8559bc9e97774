package cli

import (
	"context"
	"errors"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/ui"
)

// errNoPage means that the page could not be served, as in a sandbox.
var errNoPage = errors.New("cannot serve the page")

// hasDesktop reports whether a browser can be opened for the person.
func hasDesktop() bool { return false }

// inBrowser serves the checks on one page. It returns nil once they are all over
// and none is held, and otherwise [ui.ErrPaused], [errNoPage] or what went wrong.
func (a *app) inBrowser(context.Context, *gate.Gate, []ui.Check) error { return errNoPage }

// pageOf returns the address of the live page that shows a check, or "".
func (a *app) pageOf(context.Context, *gate.Gate, string) string { return "" }
