package gate

import (
	"cmp"
	"context"
	"maps"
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
		scope.Ignored = s.StagedIgnored
		there, leave, err := g.in(ctx, s.Worktree)
		if err != nil {
			return nil, err
		}
		defer leave()
		return there.withoutMergedTrunk(ctx, s, scope)
	}
	trunks, forks, err := g.forkPoints(ctx, s, scope)
	if err != nil {
		return nil, err
	}
	edits, err := g.Repo.Edits(ctx, cmp.Or(s.Base, scope.Fork), s.Head)
	edits, scope.Ignored = s.rules.withoutIgnored(edits)
	if err != nil || len(forks) == 0 {
		return edits, err
	}
	if s.Base != "" {
		if edits, err = g.withoutTrunkWork(ctx, s, trunks, edits, scope); err != nil {
			return nil, err
		}
	}
	for _, fork := range forks[1:] {
		if edits, err = g.withoutOtherTrunk(ctx, fork, edits, scope); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// forkPoints returns the merge bases of head and the trunks, if the destination
// is a topic branch. There are several after a merge of two trunks.
func (g *Gate) forkPoints(ctx context.Context, s *Snapshot, scope *Scope) (trunks, forks []string, err error) {
	if s.Event != PrePush || s.rules.Policy.names(s.Ref) {
		return nil, nil, nil
	}
	refs, err := g.Trunks(ctx, s.Remote)
	isDestination := func(ref gitx.Ref) bool { return ref.Name == gitx.TrackingRef(s.Remote, s.Ref) }
	if err != nil || len(refs) == 0 || slices.ContainsFunc(refs, isDestination) {
		return nil, nil, err
	}
	if forks, err = g.Repo.MergeBases(ctx, s.Head, idsOf(refs)...); len(forks) > 0 {
		scope.Fork = forks[0]
	} else if g.Repo.Shallow {
		scope.Notes = append(scope.Notes, "this shallow clone cannot tell the trunk's work from yours: run 'git fetch --unshallow'")
	}
	return idsOf(refs), forks, err
}

func (g *Gate) editsByPath(ctx context.Context, from, to string) (map[string]gitx.Edit, error) {
	edits, err := g.Repo.Edits(ctx, from, to)
	byPath := make(map[string]gitx.Edit, len(edits))
	for _, e := range edits {
		byPath[e.Path] = e
	}
	return byPath, err
}

// withoutTrunkWork takes out of the edits of a topic branch what the trunk did
// between the two points at which base and head fork from it.
func (g *Gate) withoutTrunkWork(ctx context.Context, s *Snapshot, trunks []string, edits []gitx.Edit, scope *Scope) ([]gitx.Edit, error) {
	baseFork, err := g.Repo.MergeBase(ctx, s.Base, trunks...)
	if err != nil || baseFork == "" || baseFork == scope.Fork {
		return edits, err
	}
	byTrunk, err := g.editsByPath(ctx, baseFork, scope.Fork)
	if err != nil {
		return nil, err
	}
	byHead, err := g.editsByPath(ctx, scope.Fork, s.Head)
	var own []gitx.Edit
	for _, e := range edits {
		trunk, trunkChanged := byTrunk[e.Path]
		if _, headChanged := byHead[e.Path]; trunkChanged && e == trunk {
			scope.leaveOut(e.Path, TrunkWork, "")
		} else if !trunkChanged || !headChanged {
			own = append(own, e)
		}
	}
	// Even a file that base and head have alike: a merge may have undone the
	// trunk's change to it.
	for _, path := range slices.Sorted(maps.Keys(byHead)) {
		if _, trunkChanged := byTrunk[path]; trunkChanged && !s.rules.Ignores(path) {
			own = append(own, byHead[path])
		}
	}
	return own, err
}

// withoutOtherTrunk starts each edit after what a second trunk, which head has
// merged up to fork, did to the same version of its file.
func (g *Gate) withoutOtherTrunk(ctx context.Context, fork string, edits []gitx.Edit, scope *Scope) ([]gitx.Edit, error) {
	common, err := g.Repo.MergeBase(ctx, scope.Fork, fork)
	if err != nil || common == "" {
		return edits, err
	}
	byTrunk, err := g.editsByPath(ctx, common, fork)
	var own []gitx.Edit
	for _, e := range edits {
		if trunk, changed := byTrunk[e.Path]; changed && trunk.Old == e.Old {
			e.Old = trunk.New
		}
		if e.Old == e.New {
			scope.leaveOut(e.Path, TrunkWork, "")
		} else {
			own = append(own, e)
		}
	}
	return own, err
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
