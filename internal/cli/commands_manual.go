package cli

import "github.com/urfave/cli/v3"

func (a *app) manualCommands() []*cli.Command { return nil }
