package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hooks"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/internal/status"
)

func (a *app) statusCommand() *cli.Command {
	return &cli.Command{
		Name: "status", Category: groupDaily, Usage: "show what the next push and commit would meet, and why",
		Flags: []cli.Flag{jsonFlag()},
		Action: a.inRepo(func(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
			report, err := a.status(ctx, g)
			if err != nil {
				return err
			}
			report.Unsent = append(report.Unsent, a.unsent(ctx, g)...)
			for i, c := range report.Pending {
				if settings.Agent() == "" { // the address is the right to answer
					report.Pending[i].Page = a.pageOf(ctx, g, c.ID)
				}
			}
			if cmd.Bool("json") {
				return a.printJSON(report)
			}
			report.Write(a.stdout)
			return nil
		}),
	}
}

// status returns a report that anyone may see, an agent too.
func (a *app) status(ctx context.Context, g *gate.Gate) (*status.Report, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return nil, err
	}
	report, err := status.Read(ctx, g)
	if err != nil {
		return nil, err
	}
	report.Examiner, report.Installed = s.Provider(), true
	for _, event := range report.Policy.Events {
		report.Installed = report.Installed && hooks.Installed(ctx, g.Repo, string(event))
	}
	return report, nil
}

func (a *app) pendingCommand() *cli.Command {
	return &cli.Command{
		Name: "pending", Category: groupDaily, Usage: "list the open checks",
		Flags: []cli.Flag{jsonFlag()},
		Action: a.inRepo(func(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
			pending, err := status.Pending(ctx, g)
			switch {
			case err != nil:
				return err
			case cmd.Bool("json"):
				return a.printJSON(pending)
			case len(pending) == 0:
				a.say("no check is open")
			}
			status.WritePending(a.stdout, "", pending)
			return nil
		}),
	}
}

func (a *app) receiptsCommand() *cli.Command {
	return &cli.Command{
		Name: "receipts", Category: groupDaily, Usage: "list the passes, newest first (also 'git receipts')",
		Flags: []cli.Flag{jsonFlag()},
		Action: a.inRepo(func(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
			all, err := status.Receipts(ctx, g)
			switch {
			case err != nil:
				return err
			case cmd.Bool("json"):
				return a.printJSON(all)
			case len(all) == 0:
				a.say("there are no receipts yet")
			}
			status.WriteReceipts(a.stdout, "", all)
			return nil
		}),
	}
}
