package cli

import "github.com/urfave/cli/v3"

func (a *app) practiceCommands() []*cli.Command {
	return []*cli.Command{a.tryCommand(), a.quizCommand(), a.drillCommand()}
}
