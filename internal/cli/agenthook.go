package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/internal/agents"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

func (a *app) agentHookCommand() *cli.Command {
	return &cli.Command{
		Name: "agent-hook", Category: groupPlumbing, Usage: "what coding agents' hooks call",
		Commands: []*cli.Command{
			a.agentHook(agents.BeforeShell, "deny a shell command that would get round the gate", func(ctx context.Context, e agents.Event) (agents.Reply, error) {
				return e.Permit(agents.Objection(ctx, e)), nil
			}),
			a.agentHook(agents.AfterEdit, "tell the agent of a function that its edit took over a ceiling", func(ctx context.Context, e agents.Event) (agents.Reply, error) {
				news, err := agents.News(ctx, e)
				return e.Tell(news), err
			}),
		},
	}
}

// agentHook makes one hook. To an agent exit code 2 is a denial and 1 is a
// broken hook, which denies nothing.
func (a *app) agentHook(name, usage string, answer func(context.Context, agents.Event) (agents.Reply, error)) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, Description: "The agent's JSON event is on standard input.",
		Flags: []cli.Flag{&cli.StringFlag{Name: "agent", Value: "claude", Usage: "reply as the agent `NAME` expects"}},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			agent := cmd.String("agent")
			if !slices.Contains(agents.Names(), agent) {
				return hint.Errorf("choose from "+strings.Join(agents.Names(), ", "), "there is no agent called %q", agent)
			}
			event, err := agents.ReadEvent(agent, a.stdin)
			if err != nil {
				return err
			}
			reply, err := answer(ctx, event)
			if err != nil {
				return err
			}
			fmt.Fprint(a.stdout, reply.Stdout)
			fmt.Fprint(a.stderr, reply.Stderr)
			if reply.Deny {
				return exitCode(exitRefused)
			}
			return nil
		},
	}
}
