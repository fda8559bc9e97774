package cli

import "github.com/urfave/cli/v3"

func (a *app) teamCommands() []*cli.Command {
	return []*cli.Command{a.attestCommand(), a.pushCommand(), a.verifyCommand(), a.reviewCommand()}
}

// teamHooks are the commands below "hook" that run on a remote.
func (a *app) teamHooks() []*cli.Command { return []*cli.Command{a.preReceiveCommand()} }
