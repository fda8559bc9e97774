package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-sphinx/git-sphinx/gitx"
)

func (s *Snapshot) coveredBy(p Policy) bool { return p.Covers(s.Event, s.Remote, s.Ref) }

// effectiveRules returns the rules that a snapshot is checked under, or nil if
// it is not covered. They are the current ones, unless the change edits the rule
// files and the policy before it would have held it more firmly.
func (g *Gate) effectiveRules(ctx context.Context, current *Rules, s *Snapshot) (*Rules, error) {
	covered := s.coveredBy(current.Policy)
	holdsFirmer := func(p Policy) bool { return s.coveredBy(p) && (!covered || current.Policy.weakerThan(p)) }
	before, err := g.firmerPolicyBefore(ctx, s, holdsFirmer)
	switch {
	case err != nil:
		return nil, err
	case before != nil && covered:
		return current.under(current.Policy.firmedBy(*before)), nil
	case before != nil:
		return current.under(*before), nil
	case covered || s.Requested:
		return current, nil
	}
	return nil, nil
}

// firmerPolicyBefore returns the policy before a change, if that holds firmer
// and the change edits the rule files. A policy that a partial clone lacks might,
// so then it fails. As a rule it starts no git process but the object reader.
func (g *Gate) firmerPolicyBefore(ctx context.Context, s *Snapshot, holdsFirmer func(Policy) bool) (*Policy, error) {
	before, isBase, err := g.commitBefore(ctx, s)
	if err != nil {
		return nil, err
	}
	policy, unknown := g.policyAt(ctx, before)
	if unknown == nil && !holdsFirmer(policy) {
		return nil, nil
	}
	if edited, err := g.editsRuleFiles(ctx, s, before, isBase); err != nil || !edited {
		return nil, err
	}
	return &policy, unknown
}

func (g *Gate) editsRuleFiles(ctx context.Context, s *Snapshot, before string, isBase bool) (bool, error) {
	if s.Event == PreCommit {
		return slices.ContainsFunc(s.Staged, func(e gitx.Edit) bool { return isRuleFile(e.Path) }), nil
	}
	edited, err := g.ruleFilesDiffer(ctx, before, s.Head)
	if !edited && err == nil || before == "" || isBase {
		return edited, err
	}
	// The difference may be the trunk's own doing.
	if before, err = g.Repo.MergeBase(ctx, s.Head, before); err != nil {
		return false, err
	}
	return g.ruleFilesDiffer(ctx, before, s.Head)
}

// commitBefore returns the base or, if that of a push is empty or unknown here,
// the tip of the remote's trunk, if it has one.
func (g *Gate) commitBefore(ctx context.Context, s *Snapshot) (id string, isBase bool, err error) {
	if s.Event == PreCommit {
		return s.Base, true, nil
	}
	found, err := g.Repo.Stat(ctx, append([]string{s.Base}, trunkCandidates(s.Remote)...)...)
	i := slices.IndexFunc(found, func(o gitx.Object) bool { return o.Type == "commit" })
	if i < 0 {
		return "", false, err
	}
	return found[i].ID, i == 0, err
}

// A committedPolicy is the policy in one commit, which cannot change.
type committedPolicy struct {
	commit string
	policy Policy
}

// policyAt returns the policy in a commit, given by the id of one that exists or
// as "". In place of a faulty one the default applies, so that the change which
// mends it is checked. It fails only if the clone lacks the policy.
func (g *Gate) policyAt(ctx context.Context, commit string) (Policy, error) {
	if commit == "" {
		return DefaultPolicy(), nil
	} else if last := g.lastPolicy.Load(); last != nil && last.commit == commit {
		return last.policy, nil
	}
	policy, _, err := readPolicy(committedFiles(ctx, g.Repo, commit))
	if err == nil {
		g.lastPolicy.Store(&committedPolicy{commit, policy})
	} else if !errors.Is(err, gitx.ErrMissing) {
		return DefaultPolicy(), nil
	}
	return policy, err
}

func (g *Gate) ruleFilesDiffer(ctx context.Context, base, head string) (bool, error) {
	before, err := g.Repo.RootFiles(ctx, cmp.Or(base, g.Repo.EmptyTree()), ruleFiles...)
	if err != nil {
		return false, err
	}
	after, err := g.Repo.RootFiles(ctx, head, ruleFiles...)
	return !slices.Equal(before, after), err
}
