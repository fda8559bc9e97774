package cli

import "github.com/urfave/cli/v3"

func (a *app) practiceCommands() []*cli.Command { return nil }
