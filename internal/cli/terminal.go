package cli

import (
	"context"

	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/internal/ui/term"
)

// hasTerminal reports whether a person is at a foreground terminal.
func hasTerminal() bool { return term.Available() }

// inTerminal takes the person through the checks. It returns nil once they are
// all over and none is held, and otherwise [ui.ErrPaused] or what went wrong.
func (a *app) inTerminal(ctx context.Context, checks []ui.Check) error {
	options, err := a.terminalOptions(ctx)
	if err != nil {
		return err
	}
	return term.Run(ctx, checks, options)
}

func (a *app) terminalOptions(ctx context.Context) (term.Options, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return term.Options{}, err
	}
	plain, err := s.Word("plain", "false", "true", "no", "yes", "off", "on", "0", "1")
	return term.Options{Plain: plain == "true" || plain == "yes" || plain == "on" || plain == "1"}, err
}
