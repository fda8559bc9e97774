package cli

import "github.com/urfave/cli/v3"

func (a *app) installCommands() []*cli.Command { return nil }
