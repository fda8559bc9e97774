package cli

import "github.com/urfave/cli/v3"

func (a *app) gateCommands() []*cli.Command {
	return []*cli.Command{
		a.statusCommand(), a.checkCommand(), a.answerCommand(), a.pendingCommand(), a.receiptsCommand(),
		a.skipCommand(), a.pauseCommand(), a.resumeCommand(),
		a.hookCommand(), a.snapshotCommand(), a.revalidateCommand(),
	}
}
