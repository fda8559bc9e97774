package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// The categories of commands, as help shows them.
const (
	groupStart    = "Getting started"
	groupDaily    = "Checks"
	groupLearn    = "Learning and review"
	groupModels   = "Models"
	groupTeams    = "Teams"
	groupManual   = "Manual"
	groupPlumbing = "Plumbing"
)

func (a *app) root() *cli.Command {
	return a.rootOf(slices.Concat(
		a.installCommands(), a.gateCommands(), a.practiceCommands(), a.riskCommands(),
		a.modelCommands(), a.teamCommands(), a.mcpCommands(), a.manualCommands(),
	))
}

// rootFor spares a hook, which runs on every push, the other commands' set-up.
func (a *app) rootFor(args []string) *cli.Command {
	if len(args) > 0 && args[0] == "hook" {
		return a.rootOf([]*cli.Command{a.hookCommand()})
	}
	return a.root()
}

func (a *app) rootOf(commands []*cli.Command) *cli.Command {
	root := &cli.Command{
		Name:        "git-sphinx",
		Usage:       "hold a push or commit until its author can say what it does",
		Description: "Start with 'git sphinx try' for a sample, or 'git sphinx init' in your own repository.",
		Version:     version, HideVersion: true, HideHelpCommand: true,
		Flags: []cli.Flag{&cli.BoolFlag{Name: "version", Hidden: true, Local: true}},
		Action: func(_ context.Context, cmd *cli.Command) error {
			if cmd.Bool("version") {
				return a.printVersion(false)
			}
			return a.print(described().Help())
		},
		Reader: a.stdin, Writer: a.stdout, ErrWriter: a.stderr,
		Commands:       commands,
		ExitErrHandler: func(context.Context, *cli.Command, error) {}, // Main exits
	}
	guard(root, "git sphinx")
	return root
}

// guard makes a command and those below it answer bad usage with an error that
// says what to type. A command takes arguments only if it has an ArgsUsage.
func guard(cmd *cli.Command, name string) {
	help := "run '" + name + " -h' for its usage"
	cmd.OnUsageError = func(_ context.Context, _ *cli.Command, err error, _ bool) error {
		return hint.Wrap(plainFlagError(err), help)
	}
	action := cmd.Action
	cmd.Action = func(ctx context.Context, cmd *cli.Command) error {
		switch word := cmd.Args().First(); {
		case cmd.Args().Present() && cmd.ArgsUsage == "" && len(cmd.Commands) > 0:
			found, _ := described().Find(cmd.Path()[1:]...)
			return unknownCommand(found.Names(), name, word)
		case cmd.Args().Present() && cmd.ArgsUsage == "":
			return hint.Errorf(help, "'%s' takes no argument, but got %q", name, word)
		case action != nil:
			return action(ctx, cmd)
		}
		return hint.Errorf(help, "'%s' needs a command", name)
	}
	for _, sub := range cmd.Commands {
		guard(sub, name+" "+sub.Name)
	}
}

func unknownCommand(known []string, name, word string) error {
	advice := fmt.Sprintf("did you mean '%s %s'? '%s -h' lists the commands", name, hint.Nearest(word, known), name)
	return hint.Errorf(advice, "%q is not a command", word)
}

// inRepo makes the action of a command that needs a repository.
func (a *app) inRepo(action func(context.Context, *cli.Command, *gate.Gate) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		g, err := a.gate(ctx)
		if err != nil {
			return err
		}
		return action(ctx, cmd, g)
	}
}

func jsonFlag() cli.Flag { return &cli.BoolFlag{Name: "json", Usage: "print one JSON value"} }

// settingFlag returns a flag that overrides a setting for this run.
func (a *app) settingFlag(name, key, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Action: func(_ context.Context, _ *cli.Command, value string) error {
		if a.flags == nil {
			a.flags = map[string]string{}
		}
		a.flags[key] = value
		return nil
	}}
}

// examinerFlags are for the commands that may call an examiner.
func (a *app) examinerFlags() []cli.Flag {
	return []cli.Flag{
		a.settingFlag("provider", "provider", "use the examiner `NAME`, in place of sphinx.provider"),
		a.settingFlag("model", "model", "use the model `NAME`, in place of sphinx.model"),
		a.settingFlag("base-url", "baseUrl", "reach the model at `URL`, in place of sphinx.baseUrl"),
		a.settingFlag("timeout", "timeout", "wait this `LONG` for a reply, in place of sphinx.timeout"),
	}
}

// atMostOne fails if more than one of the flags is set.
func atMostOne(cmd *cli.Command, flags ...string) error {
	set := slices.DeleteFunc(flags, func(name string) bool { return !cmd.IsSet(name) })
	if len(set) > 1 {
		return hint.Errorf("give one of them", "--%s and --%s do not go together", set[0], set[1])
	}
	return nil
}
