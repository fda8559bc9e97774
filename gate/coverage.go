package gate

import (
	"context"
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
// and the change edits the rule files. As a rule it starts no git process but
// the object reader.
func (g *Gate) firmerPolicyBefore(ctx context.Context, s *Snapshot, holdsFirmer func(Policy) bool) (*Policy, error) {
	if s.Event == PreCommit {
		policy := g.policyAt(ctx, s.Base)
		if holdsFirmer(policy) && slices.ContainsFunc(s.Staged, func(e gitx.Edit) bool { return isRuleFile(e.Path) }) {
			return &policy, nil
		}
		return nil, nil
	}
	before, isBase, err := g.commitBefore(ctx, s)
	if err != nil {
		return nil, err
	}
	policy := g.policyAt(ctx, before)
	if !holdsFirmer(policy) {
		return nil, nil
	}
	edited, err := g.ruleFilesDiffer(ctx, before, s.Head)
	if edited && before != "" && !isBase { // the difference may be the trunk's own doing
		if before, err = g.Repo.MergeBase(ctx, s.Head, before); err == nil {
			edited, err = g.ruleFilesDiffer(ctx, before, s.Head)
		}
	}
	if err != nil || !edited {
		return nil, err
	}
	return &policy, nil
}

// commitBefore returns the base of a push or, if that is empty or unknown here,
// the tip of the remote's trunk, if it has one.
func (g *Gate) commitBefore(ctx context.Context, s *Snapshot) (id string, isBase bool, err error) {
	found, err := g.Repo.Stat(ctx, append([]string{s.Base}, trunkCandidates(s.Remote)...)...)
	i := slices.IndexFunc(found, func(o gitx.Object) bool { return o.Type == "commit" })
	if i < 0 {
		return "", false, err
	}
	return found[i].ID, i == 0, err
}

// policyAt returns the policy in a commit. With none that can be read, the
// default applies, so that the change which mends it is checked.
func (g *Gate) policyAt(ctx context.Context, commit string) Policy {
	if commit != "" {
		if policy, _, err := readPolicy(committedFiles(ctx, g.Repo, commit)); err == nil {
			return policy
		}
	}
	return DefaultPolicy()
}

func (g *Gate) ruleFilesDiffer(ctx context.Context, base, head string) (bool, error) {
	if base == "" {
		base = g.Repo.EmptyTree()
	}
	var names []string
	for _, commit := range []string{base, head} {
		for _, file := range ruleFiles {
			names = append(names, commit+":"+file)
		}
	}
	found, err := g.Repo.Stat(ctx, names...)
	return !slices.Equal(found[:len(ruleFiles)], found[len(ruleFiles):]), err
}
