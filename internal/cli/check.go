package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func (a *app) checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", Category: groupDaily, Usage: "start or resume a check",
		Description: "With no option, it takes the newest open check, or else what 'git push' would send.",
		Flags: append(append(whichCheckFlags(),
			&cli.BoolFlag{Name: "browser", Usage: "ask on a page in the browser"},
			&cli.BoolFlag{Name: "release", Usage: "let git go on with a pass that is held"},
			jsonFlag(),
		), a.examinerFlags()...),
		Action: a.inRepo(a.check),
	}
}

func whichCheckFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "id", Usage: "take the check with this `ID`, or the start of one"},
		&cli.BoolFlag{Name: "staged", Usage: "take the commit that the index would make"},
		&cli.StringFlag{Name: "base", Usage: "take this branch since its merge base with `REV`, covered or not"},
	}
}

// chosenCheck returns the saved check that the flags pick, or nil if the gate
// requires none. With no flag, usual picks.
func chosenCheck(ctx context.Context, cmd *cli.Command, g *gate.Gate, usual func(context.Context, *gate.Gate) (*gate.Snapshot, error)) (*gate.Check, error) {
	if err := atMostOne(cmd, "id", "staged", "base"); err != nil {
		return nil, err
	}
	if _, err := g.Rules(); err != nil { // or every check would only look stale
		return nil, err
	}
	var snapshot *gate.Snapshot
	var err error
	switch {
	case cmd.IsSet("id"):
		var c *gate.Check
		if c, err = findCheck(ctx, g, cmd.String("id")); err == nil {
			snapshot = c.Snapshot
		}
	case cmd.Bool("staged"):
		snapshot, err = g.CaptureCommit(ctx)
	case cmd.IsSet("base"):
		snapshot, err = g.CaptureSince(ctx, cmd.String("base"))
	default:
		snapshot, err = usual(ctx, g)
	}
	if err != nil || snapshot == nil {
		return nil, err
	}
	return g.Open(ctx, snapshot)
}

func findCheck(ctx context.Context, g *gate.Gate, id string) (*gate.Check, error) {
	c, err := g.Find(ctx, id)
	if gate.IsStale(err) {
		return nil, fmt.Errorf("check %s is stale: %w", c.Snapshot.ShortID(), err)
	}
	return c, err
}

func nextSnapshot(ctx context.Context, g *gate.Gate) (*gate.Snapshot, error) {
	pending, err := g.Pending(ctx)
	if err != nil {
		return nil, err
	} else if len(pending) > 0 {
		return pending[0].Snapshot, nil
	}
	return g.CaptureNextPush(ctx)
}

func (a *app) check(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if err := atMostOne(cmd, "browser", "json"); err != nil {
		return err
	}
	c, err := chosenCheck(ctx, cmd, g, nextSnapshot)
	switch {
	case gate.IsStale(err) && cmd.Bool("json"):
		return errors.Join(err, a.printJSON(map[string]any{"id": cmd.String("id"), "status": receipts.StatusStale}))
	case err != nil:
		return err
	case c == nil && cmd.Bool("json"):
		return a.printJSON(map[string]string{"status": "not-required"})
	case c == nil:
		a.say("nothing needs a check; 'git sphinx status' says why")
		return nil
	}
	// This is the command that verify names for a skip, so it has to ask.
	if cmd.IsSet("base") && c.Status == receipts.StatusSkipped && settings.Agent() == "" {
		if c, err = g.Reopen(ctx, c.Snapshot); err != nil {
			return err
		}
		a.say("this change was skipped; its check is open again")
	}
	if cmd.Bool("release") {
		if err := release(ctx, g, c); err != nil {
			return err
		}
	}
	standing, err := g.Standing(ctx, c.Snapshot)
	if err != nil {
		return err
	}
	if standing.Releases() || len(c.Scope.Files) == 0 && !standing.Held() {
		return a.printSettled(ctx, cmd, g, c, standing)
	}
	if cmd.Bool("json") {
		return a.printNext(ctx, cmd, g, c)
	}
	return a.checkWithPerson(ctx, cmd, g, c)
}

func release(ctx context.Context, g *gate.Gate, c *gate.Check) error {
	if err := refuseAgent("let a held pass go on"); err != nil {
		return err
	} else if c.Status != receipts.StatusPassed {
		return hint.Refuse(errors.New("this check has not passed, so there is nothing to release"), "run 'git sphinx check'")
	}
	return g.Release(ctx, c.Snapshot.ID)
}

func (a *app) printSettled(ctx context.Context, cmd *cli.Command, g *gate.Gate, c *gate.Check, standing gate.Standing) error {
	switch {
	case cmd.Bool("json") && len(c.Scope.Files) == 0 && standing.Receipt == nil: // it could not be saved
		return a.printJSON(checkJSON(quiz.Result{View: quiz.View{ID: c.Snapshot.ID, Status: receipts.StatusPassed}}))
	case cmd.Bool("json"):
		return a.printNext(ctx, cmd, g, c)
	case standing.Skip != nil:
		a.say("the %s was skipped: %s", c.Snapshot.Describe(), standing.Skip.Reason)
	case standing.Receipt != nil && standing.Receipt.Outcome == receipts.Passed:
		a.say("the %s has passed", c.Snapshot.Describe())
	default:
		a.say("the %s has nothing to ask about; 'git sphinx status' says why", c.Snapshot.Describe())
	}
	return nil
}

// printNext prints where a check stands, with a question if it needs one.
func (a *app) printNext(ctx context.Context, cmd *cli.Command, g *gate.Gate, c *gate.Check) error {
	opened, err := a.sessions(ctx, g, viaJSON, c)
	if err != nil {
		return err
	}
	view, err := opened[0].Session.Next(ctx)
	if err != nil {
		return offerBuiltin(err, view)
	}
	return a.printResult(cmd, c, quiz.Result{View: view})
}

func (a *app) checkWithPerson(ctx context.Context, cmd *cli.Command, g *gate.Gate, c *gate.Check) error {
	if err := mayAnswer(ctx, g); err != nil {
		return err
	}
	via, err := a.frontEnd(ctx)
	if err != nil {
		return err
	} else if cmd.Bool("browser") {
		via = viaBrowser
	}
	if via == "" {
		if err := a.printNext(ctx, cmd, g, c); err != nil {
			return err
		}
		return exitCode(exitRefused)
	}
	if err := a.show(ctx, g, via, c); errors.Is(err, ui.ErrPaused) {
		return hint.Refuse(err, "run 'git sphinx check' to come back to it")
	} else if err != nil {
		return err
	}
	if others, err := g.Pending(ctx); err == nil && len(others) > 0 {
		a.say("%s still open; run 'git sphinx check' again", say.Count(len(others), "check"))
	}
	return nil
}

// offerBuiltin adds to an examiner's failure how to do without it.
func offerBuiltin(err error, view quiz.View) error {
	if err == nil || !view.CanUseBuiltin || hint.IsRefusal(err) || errors.Is(err, context.Canceled) || errors.Is(err, receipts.ErrNotSaved) {
		return err
	}
	advice := "or use the built-in examiner for this check: git sphinx check --provider builtin"
	if first := hint.Of(err); first != "" {
		advice = first + "\n" + advice
	}
	return hint.New(err.Error(), advice)
}
