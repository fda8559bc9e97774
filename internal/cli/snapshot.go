package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/status"
)

func (a *app) snapshotCommand() *cli.Command {
	return &cli.Command{
		Name: "snapshot", Category: groupPlumbing, Usage: "print the snapshots of a push or commit, storing nothing", ArgsUsage: "[REMOTE URL]",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "push", Usage: "of a push to REMOTE at URL, with git's ref lines on standard input"},
			&cli.BoolFlag{Name: "staged", Usage: "of the commit that the index would make"},
			jsonFlag(),
		},
		Action: a.inRepo(a.snapshot),
	}
}

type snapshotJSON struct {
	*gate.Snapshot
	Tier    gate.Tier      `json:"tier"`
	Files   []status.File  `json:"files"`
	Scope   []string       `json:"scope"`
	LeftOut []gate.LeftOut `json:"leftOut"`
}

func (a *app) snapshot(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	snapshots, err := a.capture(ctx, cmd, g)
	if err != nil {
		return err
	}
	all := []snapshotJSON{}
	for _, s := range snapshots {
		scope, err := g.Scope(ctx, s)
		if err != nil {
			return err
		}
		if !cmd.Bool("json") {
			fmt.Fprintf(a.stdout, "%s %s (%s; %s)\n", s.ID, safe.Line(s.Describe()), scope.Tier, say.Size(scope))
			continue
		}
		files, err := g.Files(ctx, s)
		if err != nil {
			return err
		}
		all = append(all, snapshotJSON{s, scope.Tier, status.Files(files), scope.Paths(), append([]gate.LeftOut{}, scope.LeftOut...)})
	}
	if cmd.Bool("json") {
		return a.printJSON(all)
	}
	return nil
}

func (a *app) capture(ctx context.Context, cmd *cli.Command, g *gate.Gate) ([]*gate.Snapshot, error) {
	const usage = "run 'git sphinx snapshot --staged', or 'git sphinx snapshot --push REMOTE URL' with ref lines on standard input"
	switch push, staged := cmd.Bool("push"), cmd.Bool("staged"); {
	case staged && !push && cmd.NArg() == 0:
		s, err := g.CaptureCommit(ctx)
		if s == nil {
			return nil, err
		}
		return []*gate.Snapshot{s}, nil
	case push && !staged && cmd.NArg() == 2:
		updates, err := gitx.ReadUpdates(a.stdin)
		if err != nil {
			return nil, err
		}
		return g.CapturePush(ctx, cmd.Args().Get(0), cmd.Args().Get(1), updates)
	}
	return nil, hint.New("say which snapshot to print", usage)
}

func (a *app) revalidateCommand() *cli.Command {
	return &cli.Command{
		Name: "revalidate", Category: groupPlumbing, Usage: "exit 0 if the snapshot on standard input is valid, and 2 if it is stale",
		Flags:  []cli.Flag{jsonFlag()},
		Action: a.inRepo(a.revalidate),
	}
}

func (a *app) revalidate(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	s, err := readSnapshot(a.stdin)
	if err != nil {
		return err
	}
	err = g.Revalidate(ctx, s)
	if err != nil && !gate.IsStale(err) {
		return err
	}
	if cmd.Bool("json") {
		verdict := map[string]any{"id": s.ID, "valid": err == nil}
		if err != nil {
			verdict["changed"] = err.Error()
		}
		if err := a.printJSON(verdict); err != nil {
			return err
		}
	}
	if err != nil {
		return fmt.Errorf("snapshot %s is stale: %w", s.ShortID(), err)
	}
	return nil
}

// readSnapshot reads one snapshot, on its own or as a list of one.
func readSnapshot(in io.Reader) (*gate.Snapshot, error) {
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	list := make([]gate.Snapshot, 1)
	if json.Unmarshal(data, &list[0]) != nil && json.Unmarshal(data, &list) != nil ||
		len(list) != 1 || list[0].ID == "" || list[0].Inputs.Policy == "" {
		return nil, hint.New("standard input is not one snapshot", "give it one of those that 'git sphinx snapshot --json' prints, unchanged")
	}
	return &list[0], nil
}
