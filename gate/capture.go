package gate

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// CapturePush returns a snapshot for each update that policy covers. Remote and
// url are the arguments of the pre-push hook.
func (g *Gate) CapturePush(ctx context.Context, remote, url string, updates []gitx.Update) ([]*Snapshot, error) {
	updates = slices.DeleteFunc(slices.Clone(updates), func(u gitx.Update) bool {
		return u.New == "" || u.New == u.Old || !strings.HasPrefix(u.Ref, "refs/heads/")
	})
	if len(updates) == 0 {
		return nil, nil
	}
	rules, err := g.Rules()
	if err != nil {
		return nil, err
	}
	if remote, err = g.remoteName(ctx, remote, url); err != nil {
		return nil, err
	}
	var snapshots []*Snapshot
	var lenient error // must not take the place of a ref that can be checked
	for _, u := range updates {
		s := &Snapshot{Event: PrePush, Ref: u.Ref, Remote: remote, URL: gitx.WithoutCredentials(url), Base: u.Old, Head: u.New, Source: u.Source}
		if s.rules, err = g.effectiveRules(ctx, rules, s); err != nil {
			return nil, err
		} else if s.rules == nil {
			continue
		}
		switch err := g.resolveCommits(ctx, s); {
		case err != nil && s.rules.Policy.Mode == Block:
			return nil, err
		case err != nil:
			lenient = captureError{err, s.rules.Policy.Mode}
		default:
			snapshots = append(snapshots, g.seal(s))
		}
	}
	if len(snapshots) == 0 {
		return nil, lenient
	}
	return snapshots, nil
}

// remoteName turns the URL of a known remote into its name, so that typing the
// URL does not slip past the policy's "remotes".
func (g *Gate) remoteName(ctx context.Context, remote, url string) (string, error) {
	if !isURL(remote) && remote != url {
		return remote, nil
	}
	config, err := g.Repo.Config(ctx)
	if slices.Contains(config.Remotes(), remote) {
		return remote, err
	}
	return cmp.Or(config.RemoteAt(remote), config.RemoteAt(url), gitx.WithoutCredentials(remote)), err
}

func (g *Gate) resolveCommits(ctx context.Context, s *Snapshot) error {
	head, err := g.Repo.Commit(ctx, s.Head)
	if err != nil {
		return err
	} else if head == "" {
		return hint.Errorf("push a commit of this repository", "%s, for %s, is not a commit", s.Head, s.Ref)
	}
	if s.Head = head; s.Base == "" {
		return nil
	}
	if base, err := g.Repo.Commit(ctx, s.Base); err != nil || base != "" {
		return err
	}
	fetch := "git fetch " + safe.Shell(s.Remote) + " " + safe.Shell(strings.TrimPrefix(s.Ref, "refs/heads/"))
	return hint.Errorf("run '"+fetch+"', then push again",
		"%s is at %.12s, a commit that this clone does not have", s.Destination(), s.Base)
}

func (g *Gate) seal(s *Snapshot) *Snapshot {
	staged := s.Inputs.Staged
	s.Inputs = s.rules.inputs()
	s.Inputs.Staged = staged
	s.Worktree = cmp.Or(g.Repo.Root, g.Repo.GitDir)
	s.ID = s.hash(g.Repo.CommonDir)
	return s
}

// CaptureCommit returns the snapshot of the commit that the index would make,
// or nil if policy does not cover it or nothing is staged.
func (g *Gate) CaptureCommit(ctx context.Context) (*Snapshot, error) {
	return g.captureIndex(ctx, false)
}

// CaptureStaged is like [Gate.CaptureCommit], whether policy covers it or not.
func (g *Gate) CaptureStaged(ctx context.Context) (*Snapshot, error) {
	return g.captureIndex(ctx, true)
}

// captureIndex reads the index once, against a commit that it has pinned, so the
// result is consistent; revalidation shows whether it is still current.
func (g *Gate) captureIndex(ctx context.Context, requested bool) (*Snapshot, error) {
	rules, err := g.Rules()
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Event: PreCommit, Requested: requested}
	if s.Ref, err = g.Repo.BranchAtOpen(ctx); err != nil || g.Repo.Root == "" {
		return nil, err
	}
	if s.Base, err = g.Repo.Commit(ctx, "HEAD"); err != nil {
		return nil, err
	}
	s.Ref, s.Head = cmp.Or(s.Ref, "HEAD"), s.Base
	if !requested && !s.coveredBy(rules.Policy) {
		if before, unknown := g.policyAt(ctx, s.Base); unknown == nil && !s.coveredBy(before) {
			return nil, nil
		}
	}
	staged, err := g.Repo.StagedEdits(ctx, s.Base)
	if err != nil || len(staged) == 0 {
		return nil, err
	}
	s.Inputs.Staged = digestEdits(staged)
	s.Staged, s.StagedIgnored = rules.withoutIgnored(staged)
	if s.rules, err = g.effectiveRules(ctx, rules, s); err != nil || s.rules == nil {
		return nil, err
	}
	if g.Repo.Index != filepath.Join(g.Repo.GitDir, "index") {
		s.TempIndex = g.Repo.Index
	}
	return g.seal(s), nil
}

func (r *Rules) withoutIgnored(edits []gitx.Edit) (kept []gitx.Edit, ignored int) {
	kept = slices.DeleteFunc(slices.Clone(edits), func(e gitx.Edit) bool { return r.Ignores(e.Path) })
	return kept, len(edits) - len(kept)
}

// Reasons why [Gate.NextPush] has nothing to predict.
var (
	ErrNoBranch = errors.New("HEAD is detached or has no commit")
	ErrNoRemote = errors.New("the branch has no remote to push to")
)

// NextPush predicts, from the remote-tracking refs, the arguments and input that
// a plain "git push" of the current branch would give the hook.
func (g *Gate) NextPush(ctx context.Context) (gitx.Target, gitx.Update, error) {
	branch, err := g.Repo.Branch(ctx)
	if err != nil {
		return gitx.Target{}, gitx.Update{}, err
	}
	update := gitx.Update{Source: cmp.Or(branch, "HEAD"), Ref: cmp.Or(branch, "HEAD")}
	if update.New, err = g.Repo.Commit(ctx, update.Source); err != nil || branch == "" || update.New == "" {
		return gitx.Target{}, update, cmp.Or(err, ErrNoBranch)
	}
	target, err := g.Repo.PushTarget(ctx, branch)
	if err != nil || target.Remote == "" {
		return target, update, cmp.Or(err, ErrNoRemote)
	}
	update.Ref = target.Ref
	update.Old, err = g.Repo.Commit(ctx, gitx.TrackingRef(target.Remote, target.Ref))
	return target, update, err
}

// CaptureNextPush returns the snapshot of [Gate.NextPush], or nil if there is
// nothing to push or policy does not cover it.
func (g *Gate) CaptureNextPush(ctx context.Context) (*Snapshot, error) {
	target, update, err := g.NextPush(ctx)
	if errors.Is(err, ErrNoBranch) || errors.Is(err, ErrNoRemote) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	snapshots, err := g.CapturePush(ctx, target.Remote, target.URL, []gitx.Update{update})
	if len(snapshots) == 0 {
		return nil, err
	}
	return snapshots[0], nil
}

// CaptureSince returns the snapshot of the current branch since its merge base
// with rev, covered or not, or nil if it adds nothing. The destination is that
// of the branch's next push, so a pass carries to it.
func (g *Gate) CaptureSince(ctx context.Context, rev string) (*Snapshot, error) {
	rules, err := g.Rules()
	if err != nil {
		return nil, err
	}
	target, update, err := g.NextPush(ctx)
	if err != nil && !errors.Is(err, ErrNoBranch) && !errors.Is(err, ErrNoRemote) {
		return nil, err
	}
	base, head, err := g.ResolveRange(ctx, rev, update.Source)
	if err != nil || base == head {
		return nil, err
	}
	s := &Snapshot{
		Event: PrePush, Ref: update.Ref, Remote: gitx.WithoutCredentials(target.Remote), URL: gitx.WithoutCredentials(target.URL),
		Base: base, Head: head, Source: update.Source, Requested: true,
	}
	if s.rules, err = g.effectiveRules(ctx, rules, s); err != nil {
		return nil, err
	}
	return g.seal(s), nil
}

// ResolveRange returns the ids of head and of its merge base with base.
func (g *Gate) ResolveRange(ctx context.Context, base, head string) (baseID, headID string, err error) {
	ids := []string{base, head}
	for i, rev := range ids {
		if ids[i], err = g.Repo.Commit(ctx, rev); err != nil {
			return "", "", err
		} else if ids[i] == "" {
			return "", "", g.notACommit(ctx, rev)
		}
	}
	if baseID, err = g.Repo.MergeBase(ctx, ids[0], ids[1]); err != nil || baseID != "" {
		return baseID, ids[1], err
	}
	if g.Repo.Shallow {
		return "", "", hint.Errorf("run 'git fetch --unshallow', then try again", "this shallow clone has no common ancestor of %s and %s", base, head)
	}
	return "", "", hint.Errorf("name a commit from the same history", "%s and %s have no common ancestor", base, head)
}

func (g *Gate) notACommit(ctx context.Context, rev string) error {
	if newest, err := g.Repo.Run(ctx, "rev-list", "--all", "--max-count=1"); rev == "HEAD" || err == nil && newest == "" {
		return hint.New("this branch has no commits", "make a commit first, or run it in a repository that has some history")
	}
	return hint.Errorf("name a commit that 'git log --oneline --all' shows, or fetch it first", "%q is not a commit here", rev)
}

// Compare returns a snapshot of the change between two commits, given by id,
// under the rules. Base may be "". It has no event or destination: it is for
// reading, and nothing is carried into it or left out as the trunk's.
func (g *Gate) Compare(rules *Rules, base, head string) *Snapshot {
	return g.seal(&Snapshot{Ref: head[:min(len(head), 12)], Base: base, Head: head, Source: head, Requested: true, rules: rules})
}
