package cli

import (
	"context"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/settings"
)

// frontEnd returns where the person can be asked, or "" if nowhere. A coding
// agent is never asked, even if it has a terminal.
func (a *app) frontEnd(ctx context.Context) (string, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return "", err
	}
	choice, err := s.Word("ui", "auto", viaTerminal, viaBrowser, "none")
	switch {
	case err != nil || choice == "none" || settings.Agent() != "":
		return "", err
	case choice != viaBrowser && hasTerminal():
		return viaTerminal, nil
	case choice == viaBrowser || choice == "auto" && hasDesktop():
		return viaBrowser, nil
	}
	return "", nil
}

// show takes the person through checks in a front end.
func (a *app) show(ctx context.Context, g *gate.Gate, via string, checks ...*gate.Check) error {
	opened, err := a.sessions(ctx, g, via, checks...)
	switch {
	case err != nil:
		return err
	case via == viaTerminal:
		return a.inTerminal(ctx, opened)
	}
	return a.inBrowser(ctx, g, opened)
}
