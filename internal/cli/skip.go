package cli

import (
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func (a *app) skipCommand() *cli.Command {
	return &cli.Command{
		Name: "skip", Category: groupDaily, Usage: "let one push or commit through unchecked, and log why",
		Description: "It takes the check of the commit that you are on, or else the newest open one. A skip is no pass: it leaves no receipt, and any change needs a check again.",
		Flags:       append([]cli.Flag{&cli.StringFlag{Name: "reason", Usage: "`WHY` it cannot wait (required)"}}, whichCheckFlags()...),
		Action:      a.inRepo(a.skip),
	}
}

func (a *app) skip(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if err := refuseAgent("do this"); err != nil {
		return err
	}
	c, err := chosenCheck(ctx, cmd, g, currentSnapshot)
	if err != nil {
		return err
	} else if c == nil {
		return hint.New("nothing needs a check, so there is nothing to skip", "run 'git sphinx status' to see what a push or commit would meet")
	}
	if err := g.Skip(ctx, c, cmd.String("reason")); err != nil {
		return err
	}
	if c.Status == receipts.StatusPassed {
		a.say("the %s has passed, and needs no skip", c.Snapshot.Describe())
	} else {
		a.say("skipped the check of the %s, and logged the reason", c.Snapshot.Describe())
	}
	return nil
}

// currentSnapshot prefers what is checked out to a newer check of another branch,
// since a skip is given blind.
func currentSnapshot(ctx context.Context, g *gate.Gate) (*gate.Snapshot, error) {
	pending, err := g.Pending(ctx)
	if err != nil {
		return nil, err
	}
	head, err := g.Repo.Commit(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	for _, c := range pending {
		if s := c.Snapshot; s.Head == head && (s.Event == gate.PrePush || s.Worktree == g.Repo.Root) {
			return s, nil
		}
	}
	next, err := g.CaptureNextPush(ctx)
	if err != nil || len(pending) == 0 {
		return next, err
	}
	if next != nil {
		if standing, err := g.Standing(ctx, next); !standing.Releases() {
			return next, err
		}
	}
	return pending[0].Snapshot, nil
}

func (a *app) pauseCommand() *cli.Command {
	return &cli.Command{
		Name: "pause", Category: groupDaily, Usage: "switch the gate off in this repository, and log it",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "for", Usage: "resume by itself after this `LONG`, such as 2h"},
			&cli.StringFlag{Name: "reason", Usage: "`WHY`, for the log"},
		},
		Action: a.inRepo(a.pause),
	}
}

func (a *app) pause(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if err := refuseAgent("do this"); err != nil {
		return err
	}
	var length time.Duration
	until := "until 'git sphinx resume'"
	if cmd.IsSet("for") {
		var ok bool
		if length, ok = settings.ParseDuration(cmd.String("for")); !ok || length == 0 {
			return hint.Errorf("give a length with its unit, as in: git sphinx pause --for 2h", "%q is not a length of time", cmd.String("for"))
		}
		until = "for " + say.Length(length) + ", or " + until
	}
	if err := g.Pause(ctx, length, cmd.String("reason")); err != nil {
		return err
	}
	a.say("paused %s", until)
	return nil
}

func (a *app) resumeCommand() *cli.Command {
	return &cli.Command{
		Name: "resume", Category: groupDaily, Usage: "end a pause",
		Action: a.inRepo(func(ctx context.Context, _ *cli.Command, g *gate.Gate) error {
			resumed, err := g.Resume(ctx)
			if resumed && err == nil {
				a.say("the gate is on again")
			} else if err == nil {
				a.say("the gate was not paused")
			}
			return err
		}),
	}
}
