package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A StaleError says which input of a snapshot has changed since its capture.
type StaleError struct {
	// What reads as a sentence, such as "the policy changed".
	What string
}

func (e *StaleError) Error() string { return e.What }

// IsStale reports whether err is a [StaleError].
func IsStale(err error) bool {
	_, stale := errors.AsType[*StaleError](err)
	return stale
}

func stale(format string, args ...any) error { return &StaleError{What: fmt.Sprintf(format, args...)} }

// Revalidate reads a snapshot's inputs again, in the worktree that it was
// captured in, and returns a [StaleError] if they have changed.
func (g *Gate) Revalidate(ctx context.Context, s *Snapshot) error {
	if s.hash(g.Repo.CommonDir) != s.ID {
		return stale("the snapshot is of another repository, or this one has moved")
	}
	there, leave, err := g.in(ctx, s.Worktree)
	if err != nil {
		return err
	}
	defer leave()
	if s.Event == PreCommit {
		err = there.revalidateIndex(ctx, s)
	} else {
		err = there.revalidateSource(ctx, s)
	}
	if err != nil {
		return err
	}
	return there.revalidateRules(ctx, s)
}

// in returns the gate of another worktree of the repository, or this one if
// that is gone.
func (g *Gate) in(ctx context.Context, worktree string) (there *Gate, leave func(), err error) {
	if worktree == "" || worktree == cmp.Or(g.Repo.Root, g.Repo.GitDir) {
		return g, func() {}, nil
	}
	repo, err := gitx.OpenAt(ctx, worktree)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, gitx.ErrNotRepository) || err == nil && repo.CommonDir != g.Repo.CommonDir {
		return g, func() {}, nil
	} else if err != nil {
		return nil, nil, err
	}
	return &Gate{Repo: repo, Store: g.Store, Exempt: g.Exempt, Settings: g.Settings}, repo.Close, nil
}

// revalidateSource matters because over HTTP git resolves the source again after
// the hook, and sends whatever it names then.
func (g *Gate) revalidateSource(ctx context.Context, s *Snapshot) error {
	now, err := g.Repo.Commit(ctx, s.Source)
	name := strings.TrimPrefix(s.Source, "refs/heads/")
	switch {
	case err != nil:
		return err
	case now == "":
		return stale("%s no longer names a commit", name)
	case now != s.Head:
		return stale("%s moved from %.12s to %.12s", name, s.Head, now)
	}
	return nil
}

// revalidateIndex runs its two git processes side by side, since every commit
// waits for them.
func (g *Gate) revalidateIndex(ctx context.Context, s *Snapshot) error {
	if err := g.revalidateHead(ctx, s); err != nil {
		return err
	}
	return g.revalidateStaged(ctx, s)
}

func (g *Gate) revalidateHead(ctx context.Context, s *Snapshot) error {
	if branch, err := g.Repo.Branch(ctx); err != nil {
		return err
	} else if cmp.Or(branch, "HEAD") != s.Ref {
		return stale("%s is no longer the current branch", s.Destination())
	}
	if head, err := g.Repo.Commit(ctx, "HEAD"); err != nil {
		return err
	} else if head != s.Base {
		return stale("HEAD moved")
	}
	return nil
}

func (g *Gate) revalidateStaged(ctx context.Context, s *Snapshot) error {
	// Git deletes a temporary index when the hook refuses, so outside the hook
	// the edits stand as they were captured.
	if s.TempIndex != "" && s.TempIndex != g.Repo.Index {
		return nil
	}
	staged, err := g.Repo.StagedEdits(ctx, s.Base)
	if errors.Is(err, gitx.ErrUnmerged) || err == nil && digestEdits(staged) != s.Inputs.Staged {
		return stale("the staged content changed")
	}
	return err
}

func (g *Gate) revalidateRules(ctx context.Context, s *Snapshot) error {
	current, err := g.Rules()
	if err != nil {
		return stale("the rules changed, and cannot be read: %v", err)
	}
	rules, err := g.effectiveRules(ctx, current, s)
	if err != nil {
		return err
	} else if rules == nil {
		return stale("the policy changed")
	}
	if what := changedRule(s.Inputs, rules.inputs()); what != "" {
		return stale("%s", what)
	}
	if s.rules == nil {
		s.rules = rules
	}
	return nil
}

func changedRule(then, now receipts.Inputs) string {
	switch {
	case then.Policy != now.Policy:
		return "the policy changed"
	case then.Ignore != now.Ignore:
		return IgnoreFile + " changed"
	case then.Context != now.Context:
		return ContextFile + " changed"
	}
	return ""
}

// WhyNot says why a receipt for the same branch does not release a snapshot.
func (g *Gate) WhyNot(r *receipts.Receipt, s *Snapshot) string {
	switch rule := changedRule(r.Inputs, s.Inputs); {
	case rule != "":
		return rule
	case r.Remote != s.Remote || r.URL != s.URL:
		return "the remote's URL changed"
	case r.Lineage != s.lineage(g.Repo.CommonDir):
		return "the repository moved"
	case r.Head != s.Head:
		return fmt.Sprintf("the branch moved from %.12s to %.12s", r.Head, s.Head)
	case r.Base != s.Base:
		return s.Destination() + " moved"
	case r.Inputs.Staged != s.Inputs.Staged:
		return "the staged content changed"
	}
	return "it expired"
}
