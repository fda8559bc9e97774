package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/proc"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/receipts"
)

const (
	// pageWait is how long git waits for the browser page, unless sphinx.wait says.
	pageWait = 25 * time.Minute
	// idleLimit is about when hosts begin to drop a connection that a hook keeps idle.
	idleLimit = 4 * time.Minute
)

var errWaitedOut = errors.New("the wait is over")

// hold returns nil when git may go on with the snapshots of one operation.
func (a *app) hold(ctx context.Context, cmd *cli.Command, g *gate.Gate, snapshots []*gate.Snapshot) error {
	if len(snapshots) == 0 {
		return nil
	}
	// The routes that install writes run the program itself, not "git sphinx".
	ctx, stop := proc.WhileGitLives(ctx, !cmd.IsSet("route"))
	defer stop()
	started, waited, via := time.Now(), false, ""
	releases, err := g.Decide(ctx, snapshots, func(ctx context.Context, open []*gate.Check) (err error) {
		if via, err = a.frontEnd(ctx); err != nil {
			return err
		}
		waited = true
		return a.awaitChecks(ctx, g, via, open)
	})
	if errors.Is(err, receipts.ErrNotSaved) && !waited {
		return unsavedRefusal(snapshots[0].Event, err)
	} else if err != nil {
		return err
	}
	for _, r := range releases {
		if line := releaseNote(r, waited && via != viaTerminal); line != "" {
			a.say("the %s %s", r.Snapshot.Describe(), line)
		}
	}
	if snapshots[0].Event == gate.PrePush && time.Since(started) > idleLimit {
		a.advise("if the connection has dropped meanwhile, push again: it will pass at once")
	}
	return nil
}

// releaseNote says why git goes on. A pass is news only if it came from out of
// sight while git waited.
func releaseNote(r gate.Release, passIsNews bool) string {
	switch {
	case r.Empty != nil && r.Empty.Omissions() != "":
		return "has nothing to ask about: " + r.Empty.Omissions()
	case r.Standing.Skip != nil:
		return "goes on unchecked, skipped: " + safe.Line(r.Standing.Skip.Reason)
	case r.Unchecked == receipts.ActionPaused:
		return "goes on unchecked, since the gate is paused; 'git sphinx resume' ends that"
	case r.Unchecked == receipts.ActionAdvisory && !hint.IsRefusal(r.Err):
		return fmt.Sprintf("goes on unchecked, in advisory mode: %v", r.Err)
	case r.Unchecked == receipts.ActionAdvisory:
		return "goes on unchecked, in advisory mode; 'git sphinx check' has its questions"
	case passIsNews && r.Standing.Receipt != nil && r.Empty == nil:
		return "passed"
	}
	return ""
}

// awaitChecks is the gate's waiter: it shows the checks if there is somewhere to
// show them, and otherwise waits for as long as the person has said to.
func (a *app) awaitChecks(ctx context.Context, g *gate.Gate, via string, open []*gate.Check) error {
	if via != "" {
		switch err := a.showWhileGitWaits(ctx, g, via, open); {
		case errors.Is(err, ui.ErrPaused), errors.Is(err, errWaitedOut):
			return refusal(ctx, g, open)
		case !errors.Is(err, errNoPage):
			return err
		default:
			a.complain(err)
		}
	}
	wait, err := a.waitSetting(ctx, 0)
	if err != nil {
		return err
	}
	if wait > 0 {
		a.say("%s", needs(ctx, g, open))
		a.advise(fmt.Sprintf("%s\ngit waits for up to %s, and goes on by itself after the pass", nextStep(open), say.Length(wait)))
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(wait):
		}
	}
	return refusal(ctx, g, open)
}

func (a *app) showWhileGitWaits(ctx context.Context, g *gate.Gate, via string, open []*gate.Check) error {
	if via == viaTerminal {
		return a.show(ctx, g, via, open...)
	}
	wait, err := a.waitSetting(ctx, pageWait)
	if err != nil {
		return err
	} else if wait == 0 {
		return errWaitedOut
	}
	ctx, cancel := context.WithTimeoutCause(ctx, wait, errWaitedOut)
	defer cancel()
	if err = a.inBrowserForGit(ctx, g, open); err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (a *app) waitSetting(ctx context.Context, fallback time.Duration) (time.Duration, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return 0, err
	}
	return s.Duration("wait", fallback)
}

// refusal is what git is told when checks are still open. It never mentions a
// way around them, since an agent may be reading.
func refusal(ctx context.Context, g *gate.Gate, open []*gate.Check) error {
	again := "push again"
	if open[0].Snapshot.Event == gate.PreCommit {
		again = "commit again"
	}
	return hint.Refuse(errors.New(needs(ctx, g, open)), nextStep(open)+", then "+again)
}

// unsavedRefusal is the refusal where no check can be saved, as in an agent's
// sandbox. The person can still start one from outside.
func unsavedRefusal(event gate.Event, cause error) error {
	operation, advice := strings.TrimPrefix(string(event), "pre-"), hint.Of(cause)
	if marker := settings.Agent(); marker != "" {
		advice = fmt.Sprintf("a coding agent is running git (%s is set): %s, or to %s from there", marker, handOver, operation)
	} else {
		advice += "\nor run 'git sphinx check' where it is writable"
	}
	return hint.Refuse(errors.New("this "+operation+" needs a check, but git sphinx "+cause.Error()), advice)
}

func needs(ctx context.Context, g *gate.Gate, open []*gate.Check) string {
	var lines []string
	for _, c := range open {
		switch standing, _ := g.Standing(ctx, c.Snapshot); { // unread, it still needs its check
		case standing.Held():
			lines = append(lines, fmt.Sprintf("the %s passed its check, but is held until its author says to go on", c.Snapshot.Describe()))
		case !standing.Releases() || len(open) == 1:
			lines = append(lines, fmt.Sprintf("the %s needs a check (%s)", c.Snapshot.Describe(), say.Size(c.Scope)))
			lines = append(lines, c.Scope.Notes...)
		}
	}
	if marker := settings.Agent(); marker != "" {
		lines = append(lines, "a coding agent is running git ("+marker+" is set), and only the person can answer")
	}
	return strings.Join(lines, "\ngit sphinx: ")
}

func nextStep(open []*gate.Check) string {
	step := "run 'git sphinx check' in a terminal"
	if settings.Agent() != "" {
		step = handOver
	}
	if len(open) > 1 {
		step += ", once for each"
	}
	return step
}
