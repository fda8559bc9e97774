package cli

import "github.com/urfave/cli/v3"

func (a *app) riskCommands() []*cli.Command { return []*cli.Command{a.riskCommand()} }
