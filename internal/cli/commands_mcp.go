package cli

import "github.com/urfave/cli/v3"

func (a *app) mcpCommands() []*cli.Command { return nil }
