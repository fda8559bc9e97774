package cli

import "github.com/urfave/cli/v3"

func (a *app) installCommands() []*cli.Command {
	return []*cli.Command{a.initCommand(), a.installCommand(), a.uninstallCommand(), a.doctorCommand(), a.agentHookCommand()}
}
