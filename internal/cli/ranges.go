package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// rangeHelp describes the [RANGE] argument that [compare] reads.
const rangeHelp = "RANGE is A..B (what B adds since their merge base), a branch (what it adds to the trunk) or one commit. " +
	"The default is what this branch has not pushed, or else what it adds to the trunk, or else its last commit."

// severalCommits matches git's ways to name more than one commit, as A..B, ^A and A^! do.
var severalCommits = lazy.Regexp(`^\^|^[^:{]*(\.\.|\^[!@-])`)

// rangeArgument returns a command's one optional argument, and says so if it is a range
// that runs backwards.
func (a *app) rangeArgument(ctx context.Context, cmd *cli.Command, g *gate.Gate) (string, error) {
	if cmd.NArg() > 1 {
		return "", hint.Errorf("give one range, as in main..HEAD", "'git sphinx %s' got %d arguments", cmd.Name, cmd.NArg())
	}
	text := cmd.Args().First()
	if from, to, isRange := splitRange(text); isRange {
		if from = cmp.Or(from, "HEAD"); isBehind(ctx, g, to, from) {
			a.say("%s is empty, since %s is behind %s", text, to, from)
			a.advise("the older commit comes first, as in " + to + ".." + from)
		}
	}
	return text, nil
}

func splitRange(text string) (base, head string, isRange bool) {
	base, head, isRange = strings.Cut(text, "..")
	return base, cmp.Or(strings.TrimPrefix(head, "."), "HEAD"), isRange
}

// isBehind reports whether rev is an ancestor of other. A name that is no commit is
// left for the command to report.
func isBehind(ctx context.Context, g *gate.Gate, rev, other string) bool {
	id, _ := g.Repo.Commit(ctx, rev)
	fork, tip, err := g.ResolveRange(ctx, rev, other)
	return err == nil && fork == id && id != tip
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
	if from, to, isRange := splitRange(text); isRange {
		return g.ResolveRange(ctx, cmp.Or(from, "HEAD"), to)
	} else if severalCommits().MatchString(text) {
		return "", "", hint.Errorf("give A..B, a branch or one commit, as in main..HEAD or HEAD~2", "%q is not a form of range that is read", text)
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
