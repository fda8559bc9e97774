package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// rangeHelp describes the [RANGE] argument that [compare] reads.
const rangeHelp = "RANGE is A..B (what B adds since their merge base), a branch (what it adds to the trunk) or one commit. " +
	"The default is what this branch has not pushed, or else what it adds to the trunk, or else its last commit."

// rangeArgument returns a command's one optional argument.
func rangeArgument(cmd *cli.Command) (string, error) {
	if cmd.NArg() > 1 {
		return "", hint.Errorf("give one range, as in main..HEAD", "'git sphinx %s' got %d arguments", cmd.Name, cmd.NArg())
	}
	return cmd.Args().First(), nil
}

// compare returns the change in a range, under the working tree's rules. It is
// for reading: nothing is stored, and its scope may be empty.
func compare(ctx context.Context, g *gate.Gate, text string) (*gate.Check, error) {
	return compareUnder(ctx, g, text, func(string) (*gate.Rules, error) { return g.Rules() })
}

// compareUnder is like [compare], under rules that may depend on the range's base.
func compareUnder(ctx context.Context, g *gate.Gate, text string, rulesFor func(base string) (*gate.Rules, error)) (*gate.Check, error) {
	base, head, err := resolveRange(ctx, g, text)
	if err != nil {
		return nil, err
	}
	rules, err := rulesFor(base)
	if err != nil {
		return nil, err
	}
	snapshot := g.Compare(rules, base, head)
	scope, err := g.Scope(ctx, snapshot)
	return &gate.Check{Snapshot: snapshot, Scope: scope}, err
}

// resolveRange returns the ids of a range's commits. Base is "" for a root.
func resolveRange(ctx context.Context, g *gate.Gate, text string) (base, head string, err error) {
	if from, to, isRange := strings.Cut(text, ".."); isRange {
		return g.ResolveRange(ctx, cmp.Or(from, "HEAD"), cmp.Or(strings.TrimPrefix(to, "."), "HEAD"))
	}
	if _, head, err = g.ResolveRange(ctx, cmp.Or(text, "HEAD"), cmp.Or(text, "HEAD")); err != nil {
		return "", "", err
	}
	published, err := publishedTips(ctx, g, text)
	if err != nil {
		return "", "", err
	}
	for _, tips := range published {
		if base, err = g.Repo.MergeBase(ctx, head, tips...); err != nil || base != "" && base != head {
			return base, head, err
		}
	}
	if base, err = g.Repo.Commit(ctx, head+"^"); base == "" && err == nil && g.Repo.Shallow {
		err = hint.Errorf("run 'git fetch --deepen=50', then try again", "this shallow clone lacks the parent of %.12s", head)
	}
	return base, head, err
}

// publishedTips returns what a branch, or the current one, may be compared with,
// best first. For any other revision there is nothing.
func publishedTips(ctx context.Context, g *gate.Gate, rev string) ([][]string, error) {
	var tips [][]string
	target, update, _ := g.NextPush(ctx) // without a target, the usual remote is tried
	if rev == "" && update.Old != "" {
		tips = append(tips, []string{update.Old})
	}
	if rev != "" {
		branches, err := g.Repo.Refs(ctx, "refs/heads/"+rev, "refs/remotes/"+rev)
		if len(branches) == 0 {
			return nil, err
		}
	}
	trunks, err := g.Trunks(ctx, cmp.Or(target.Remote, "origin"))
	if err == nil && len(trunks) == 0 { // with no remote, a local branch will do for reading
		var local map[string]gitx.Ref
		local, err = g.Repo.Refs(ctx, "refs/heads/main", "refs/heads/master")
		for _, ref := range local {
			trunks = append(trunks, ref)
		}
	}
	var ids []string
	for _, trunk := range trunks {
		ids = append(ids, trunk.ID)
	}
	if ids != nil {
		tips = append(tips, ids)
	}
	return tips, err
}
