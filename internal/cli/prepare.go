package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/background"
	"github.com/git-sphinx/git-sphinx/internal/hooks"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func (a *app) prepareCommand() *cli.Command {
	return &cli.Command{
		Name: "prepare", Category: groupModels, Usage: "have the questions for the next push written now",
		Description: "The push then opens its check without waiting. With a model set, the hooks do this after each commit.",
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "staged", Usage: "prepare for the commit that the index would make"},
			&cli.StringFlag{Name: "id", Usage: "prepare the check with this `ID`, or the start of one"},
			&cli.BoolFlag{Name: "debounced", Hidden: true},
			jsonFlag(),
		}, a.examinerFlags()...),
		Action: a.inRepo(a.prepare),
	}
}

func (a *app) prepare(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if err := atMostOne(cmd, "id", "staged"); err != nil {
		return err
	}
	if cmd.Bool("debounced") {
		return a.prepareWhenQuiet(ctx, g)
	}
	var c *gate.Check
	var err error
	switch {
	case cmd.IsSet("id"):
		c, err = findCheck(ctx, g, cmd.String("id"))
	case cmd.Bool("staged"):
		c, err = upcomingCheck(ctx, g, g.CaptureCommit)
	default:
		c, err = upcomingCheck(ctx, g, g.CaptureNextPush)
	}
	if err == nil && c != nil {
		err = a.writeQuestions(ctx, g, c)
	}
	switch {
	case err != nil:
		return err
	case c == nil && cmd.Bool("json"):
		return a.printJSON(map[string]string{"status": "not-required"})
	case cmd.Bool("json"):
		return a.printJSON(map[string]string{"status": "prepared", "id": c.Snapshot.ID})
	case c == nil:
		a.say("nothing needs a check; 'git sphinx status' says why")
	default:
		a.say("the questions for the %s are ready (%s)", c.Snapshot.Describe(), say.Size(c.Scope))
	}
	return nil
}

// upcomingCheck saves, unlisted, the check that git would ask for. It returns
// nil if git would ask for none.
func upcomingCheck(ctx context.Context, g *gate.Gate, capture func(context.Context) (*gate.Snapshot, error)) (*gate.Check, error) {
	snapshot, err := capture(ctx)
	if err != nil || snapshot == nil {
		return nil, err
	}
	c, err := g.Prepare(ctx, snapshot)
	if err != nil || c.Status == receipts.StatusPassed || c.Status == receipts.StatusSkipped {
		return nil, err
	}
	return c, nil
}

func (a *app) writeQuestions(ctx context.Context, g *gate.Gate, c *gate.Check) error {
	options, _, err := a.quizOptions(ctx, g, c, "")
	if err != nil {
		return err
	}
	return quiz.Open(g, c, options).Prepare(ctx)
}

// prepareWhenQuiet is the worker that the hooks start. Nobody sees it fail: the
// push then makes the request itself, and shows the same error.
func (a *app) prepareWhenQuiet(ctx context.Context, g *gate.Gate) error {
	s, err := a.settings(ctx)
	if err != nil {
		return err
	}
	delay, err := s.Duration("prepareDelay", 2*time.Second)
	if err != nil {
		return err
	}
	return background.NewDebouncer(g.Store, g.Repo.GitDir).Do(ctx, delay, func() error {
		if !a.preparesAhead(ctx, g) {
			return nil
		}
		c, err := upcomingCheck(ctx, g, g.CaptureNextPush)
		if err != nil || c == nil {
			return err
		}
		return a.writeQuestions(ctx, g, c)
	})
}

// preparesAhead reports whether code may go to the model before anyone asks for
// a check. Any doubt means no.
func (a *app) preparesAhead(ctx context.Context, g *gate.Gate) bool {
	s, err := a.settings(ctx)
	if err != nil || !s.UsesModel() {
		return false
	}
	own, ownErr := s.Word("backgroundPreparation", "true", "false")
	rules, rulesErr := g.Rules()
	pause, pauseErr := g.Paused(ctx)
	if errors.Join(ownErr, rulesErr, pauseErr) != nil || own != "true" || pause != nil {
		return false
	}
	p := rules.Policy
	return p.Enabled && p.BackgroundPreparation && p.Mode != gate.OnDemand && slices.Contains(p.Events, gate.PrePush)
}

// modelHooks are the commands below "hook" that prepare questions.
func (a *app) modelHooks() []*cli.Command {
	var commands []*cli.Command
	for _, event := range []string{"commit", "merge", "rewrite"} {
		commands = append(commands, &cli.Command{
			Name: "post-" + event, ArgsUsage: "[GIT'S ARGUMENTS]", Flags: []cli.Flag{routeFlag()}, Action: a.afterHistoryChanges,
			Usage: fmt.Sprintf("after a %s, start to prepare the next push's questions", event),
		})
	}
	return commands
}

// afterHistoryChanges is silent and never fails: git's work is done by now, and
// all that can be lost is a head start.
func (a *app) afterHistoryChanges(ctx context.Context, cmd *cli.Command) error {
	g, err := a.gate(ctx)
	if err != nil || !a.preparesAhead(ctx, g) || hooks.Redundant(ctx, g.Repo, cmd.Name, hooks.Route(cmd.String("route"))) {
		return nil
	}
	if background.NewDebouncer(g.Store, g.Repo.GitDir).Poke(ctx) == nil {
		_ = a.startWorker(g, "--debounced")
	}
	return nil
}

// writeAhead has the model write a check's questions while a built-in one is
// open, in a process that outlives this one. If that cannot start, they are
// written when they are needed.
func (a *app) writeAhead(session *quiz.Session) {
	if g, err := a.gate(context.Background()); err == nil {
		_ = a.startWorker(g, "--id", session.Check().Snapshot.ID)
	}
}

// startWorker runs "prepare" with this run's settings. Flags go by variable,
// since any user can read another's arguments.
func (a *app) startWorker(g *gate.Gate, args ...string) error {
	var env []string
	for key, value := range a.flags {
		env = append(env, settings.Variable(key)+"="+value)
	}
	if os.Getenv("GIT_DIR") != "" { // the working tree may not lead to its repository
		env = append(env, "GIT_DIR="+g.Repo.GitDir, "GIT_WORK_TREE="+g.Repo.Root)
	}
	return background.Start(g.Repo.Root, env, append([]string{"prepare"}, args...)...)
}
