package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
)

func (a *app) teamCommands() []*cli.Command { return nil }

// teamHooks are the commands below "hook" that run on a remote.
func (a *app) teamHooks() []*cli.Command { return nil }

// unsent describes, a line each, what is still to be attested or published.
func (a *app) unsent(context.Context, *gate.Gate) []string { return nil }
