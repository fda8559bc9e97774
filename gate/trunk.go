package gate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
)

// trunkCandidates lists the refs that can be a remote's trunk; the first that
// exists is.
func trunkCandidates(remote string) []string {
	return []string{gitx.TrackingRef(remote, "HEAD"), gitx.TrackingRef(remote, "main"), gitx.TrackingRef(remote, "master")}
}

// Trunks returns the remote-tracking refs that count as the trunk of a remote.
// A local branch never does: it could hold anything.
func (g *Gate) Trunks(ctx context.Context, remote string) ([]gitx.Ref, error) {
	settings, err := g.settings(ctx)
	if err != nil {
		return nil, err
	}
	groups := [][]string{trunkCandidates(remote)}
	for _, name := range settings.Trunks {
		name = "refs/remotes/" + strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "remotes/")
		short := strings.TrimPrefix(name, "refs/remotes/")
		groups = append(groups, append([]string{name, gitx.TrackingRef(remote, short)}, trunkCandidates(short)...))
	}
	refs, err := g.Repo.Refs(ctx, slices.Concat(groups...)...)
	var trunks []gitx.Ref
	for _, group := range groups {
		if i := slices.IndexFunc(group, func(name string) bool { return refs[name].ID != "" }); i >= 0 {
			trunks = append(trunks, refs[group[i]])
		}
	}
	return trunks, err
}

func idsOf(refs []gitx.Ref) []string {
	ids := make([]string, len(refs))
	for i, ref := range refs {
		ids[i] = ref.ID
	}
	return ids
}

// ownEdits starts a scope: it returns the snapshot's edits, less the ignored
// and the trunk's.
func (g *Gate) ownEdits(ctx context.Context, s *Snapshot, scope *Scope) ([]gitx.Edit, error) {
	if s.Event == PreCommit {
		scope.Ignored = s.ignoredStaged
		there, leave, err := g.in(ctx, s.Worktree)
		if err != nil {
			return nil, err
		}
		defer leave()
		return there.withoutMergedTrunk(ctx, s, scope)
	}
	trunks, fork, err := g.forkPoint(ctx, s, scope)
	if err != nil {
		return nil, err
	}
	from := s.Base
	if from == "" {
		from = fork
	}
	edits, err := g.Repo.Edits(ctx, from, s.Head)
	edits, scope.Ignored = s.rules.withoutIgnored(edits)
	if err != nil || fork == "" || s.Base == "" {
		return edits, err
	}
	baseFork, err := g.Repo.MergeBase(ctx, s.Base, trunks...)
	if err != nil || baseFork == "" || baseFork == fork {
		return edits, err
	}
	trunkEdits, err := g.Repo.Edits(ctx, baseFork, fork)
	return withoutTrunkWork(edits, trunkEdits, scope), err
}

// forkPoint returns the merge base of head and the trunk, if the destination is
// a topic branch.
func (g *Gate) forkPoint(ctx context.Context, s *Snapshot, scope *Scope) (trunks []string, fork string, err error) {
	if s.Event != PrePush || s.rules.Policy.names(s.Ref) {
		return nil, "", nil
	}
	refs, err := g.Trunks(ctx, s.Remote)
	isDestination := func(ref gitx.Ref) bool { return ref.Name == gitx.TrackingRef(s.Remote, s.Ref) }
	if err != nil || len(refs) == 0 || slices.ContainsFunc(refs, isDestination) {
		return nil, "", err
	}
	fork, err = g.Repo.MergeBase(ctx, s.Head, idsOf(refs)...)
	if fork == "" && g.Repo.Shallow {
		scope.Notes = append(scope.Notes, "this shallow clone cannot tell the trunk's work from yours: run 'git fetch --unshallow'")
	}
	scope.Fork = fork
	return idsOf(refs), fork, err
}

// withoutTrunkWork takes out of the edits of a topic branch what the trunk did
// between the two points at which base and head fork from it.
func withoutTrunkWork(edits, trunkEdits []gitx.Edit, scope *Scope) []gitx.Edit {
	byPath := make(map[string]gitx.Edit, len(trunkEdits))
	for _, e := range trunkEdits {
		byPath[e.Path] = e
	}
	var own []gitx.Edit
	for _, e := range edits {
		switch trunk, changed := byPath[e.Path]; {
		case changed && e == trunk:
			scope.leaveOut(e.Path, TrunkWork, "")
		case changed && e.New != trunk.New:
			own = append(own, gitx.Edit{Path: e.Path, Old: trunk.New, New: e.New})
		default:
			own = append(own, e)
		}
	}
	return own
}

// withoutMergedTrunk drops from a merge commit the files that are as the other
// side has them, if that side is already published.
func (g *Gate) withoutMergedTrunk(ctx context.Context, s *Snapshot, scope *Scope) ([]gitx.Edit, error) {
	// MERGE_HEAD is a file under every ref storage.
	if _, err := os.Stat(filepath.Join(g.Repo.GitDir, "MERGE_HEAD")); err != nil {
		return s.Staged, nil
	}
	merged, err := g.Repo.Commit(ctx, "MERGE_HEAD")
	if err != nil || merged == "" {
		return s.Staged, err
	}
	if published, err := g.isPublished(ctx, s.Ref, merged); err != nil || !published {
		return s.Staged, err
	}
	theirs, err := g.Repo.Edits(ctx, s.Base, merged)
	isTheirs := make(map[gitx.Edit]bool, len(theirs))
	for _, e := range theirs {
		isTheirs[e] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Staged), func(e gitx.Edit) bool {
		if isTheirs[e] {
			scope.leaveOut(e.Path, TrunkWork, "")
		}
		return isTheirs[e]
	}), err
}

// isPublished reports whether the tracking ref of the branch's upstream, or of
// the trunk, contains a commit.
func (g *Gate) isPublished(ctx context.Context, branch, commit string) (bool, error) {
	target, err := g.Repo.PushTarget(ctx, branch)
	if err != nil {
		return false, err
	}
	trunks, err := g.Trunks(ctx, target.Remote)
	if err != nil {
		return false, err
	}
	tips := idsOf(trunks)
	upstream, err := g.Repo.Run(ctx, "for-each-ref", "--count=1", "--format=%(upstream)", "--", branch)
	if err == nil && strings.HasPrefix(upstream, "refs/remotes/") {
		if upstream, err = g.Repo.Commit(ctx, upstream); upstream != "" {
			tips = append(tips, upstream)
		}
	}
	if err != nil || len(tips) == 0 {
		return false, err
	}
	common, err := g.Repo.MergeBase(ctx, commit, tips...)
	return common == commit, err
}
