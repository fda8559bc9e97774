package cli

import (
	"context"
	"io"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/status"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/internal/ui/mcp"
)

func (a *app) mcpCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "mcp", Category: groupPlumbing, Usage: "serve a coding agent over the Model Context Protocol",
		Description: "It speaks on standard input and output. The agent can read the gate's status, and can hand a check to " +
			"the person, who answers in the client's forms. 'git sphinx install --agents auto' registers it.",
		Action: func(ctx context.Context, cmd *cli.Command) error {
			return mcp.Serve(ctx, mcp.NewServer(cmd.Root().Version, a.openProject), a.stdin, a.stdout)
		},
	}}
}

// openProject runs each request as a program of its own, whose standard output
// is not the protocol's.
func (a *app) openProject(ctx context.Context) (*mcp.Project, error) {
	run := &app{stdout: io.Discard, stderr: a.stderr}
	g, err := run.gate(ctx)
	if err != nil {
		return nil, err
	}
	return &mcp.Project{
		Gate: g, Close: run.close,
		Status:  func(ctx context.Context) (*status.Report, error) { return run.status(ctx, g) },
		Compare: func(ctx context.Context, text string) (*gate.Check, error) { return compare(ctx, g, text) },
		Sit: func(ctx context.Context, c *gate.Check) (ui.Check, error) {
			opened, err := run.sessions(ctx, g, viaMCP, c)
			if err != nil {
				return ui.Check{}, err
			}
			return opened[0], nil
		},
	}, nil
}
