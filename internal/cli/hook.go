package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/hooks"
)

func (a *app) hookCommand() *cli.Command {
	return &cli.Command{
		Name: "hook", Category: groupPlumbing, Usage: "what git's hooks call",
		Commands: slices.Concat([]*cli.Command{
			{
				Name: "pre-push", Usage: "gate a push; git's ref lines are on standard input", ArgsUsage: "REMOTE URL",
				Flags: []cli.Flag{routeFlag()}, Action: a.inRepo(a.prePush),
			},
			{
				Name: "pre-commit", Usage: "gate a commit",
				Flags: []cli.Flag{routeFlag()}, Action: a.inRepo(a.preCommit),
			},
		}, a.modelHooks(), a.teamHooks()),
	}
}

// routeFlag says how git reached the hook.
func routeFlag() cli.Flag { return &cli.StringFlag{Name: "route", Hidden: true} }

// routeOf also knows an entry for the pre-commit framework that names no route.
func routeOf(cmd *cli.Command) hooks.Route {
	if !cmd.IsSet("route") && !cmd.Args().Present() && os.Getenv("PRE_COMMIT") == "1" {
		return hooks.Framework
	}
	return hooks.Route(cmd.String("route"))
}

func (a *app) prePush(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if hooks.Redundant(ctx, g.Repo, cmd.Name, routeOf(cmd)) {
		return nil
	}
	remote, url, lines, err := a.pushInput(ctx, cmd, g.Repo)
	if err != nil {
		return err
	}
	updates, err := gitx.ReadUpdates(lines)
	if err != nil {
		return err
	}
	if err := answerProbe(cmd.Name, len(updates)); err != nil {
		return err
	}
	snapshots, err := g.CapturePush(ctx, remote, url, updates)
	if err != nil {
		return a.unlessWaived(ctx, g, err)
	}
	return a.hold(ctx, cmd, g, snapshots)
}

// pushInput returns git's arguments and ref lines, or as much of them as the
// pre-commit framework lets through.
func (a *app) pushInput(ctx context.Context, cmd *cli.Command, repo *gitx.Repo) (remote, url string, lines io.Reader, err error) {
	if routeOf(cmd) != hooks.Framework {
		remote, url, err = remoteAndURL(cmd)
		return remote, url, a.stdin, err
	}
	a.say("the pre-commit framework shows only the first ref of a push; after 'git sphinx install' all are checked")
	push, err := hooks.FrameworkPush(ctx, repo, os.Getenv)
	return push.Remote, push.URL, strings.NewReader(push.Lines), err
}

func remoteAndURL(cmd *cli.Command) (remote, url string, err error) {
	if cmd.NArg() != 2 {
		return "", "", hint.Errorf(`pass on git's arguments, as in: git sphinx hook pre-push "$@"`,
			"a push has two arguments, the remote and its URL, but this has %d", cmd.NArg())
	}
	return cmd.Args().Get(0), cmd.Args().Get(1), nil
}

func (a *app) preCommit(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if hooks.Redundant(ctx, g.Repo, cmd.Name, routeOf(cmd)) {
		return nil
	}
	if err := answerProbe(cmd.Name, 0); err != nil {
		return err
	}
	snapshot, err := g.CaptureCommit(ctx)
	if err != nil {
		return a.unlessWaived(ctx, g, err)
	} else if snapshot == nil {
		return nil
	}
	return a.hold(ctx, cmd, g, []*gate.Snapshot{snapshot})
}

// answerProbe tells doctor that the hook fired, and refuses, so that the probe
// is no way past the gate.
func answerProbe(event string, refs int) error {
	path := os.Getenv("SPHINX_PROBE")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, event, refs)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return exitCode(exitRefused)
}

// unlessWaived returns an error that kept a snapshot from being captured, unless
// the gate would have refused nothing anyway.
func (a *app) unlessWaived(ctx context.Context, g *gate.Gate, err error) error {
	if ctx.Err() != nil || !g.Waives(ctx, err) {
		return err
	}
	a.say("not checked: %s", err)
	return nil
}
