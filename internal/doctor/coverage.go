package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
)

// Describe says what a policy covers, as the end of a sentence about it.
func Describe(p gate.Policy) string {
	if !p.Enabled || len(p.Events) == 0 || len(p.Branches) == 0 {
		return "switches the gate off"
	}
	var acts []string
	if slices.Contains(p.Events, gate.PrePush) {
		acts = append(acts, "pushes to")
	}
	if slices.Contains(p.Events, gate.PreCommit) {
		acts = append(acts, "commits on")
	}
	text := "covers " + strings.Join(acts, " and ") + " " + patterns(p.Branches, "every branch")
	if !slices.Equal(p.Remotes, []string{"*"}) && slices.Contains(p.Events, gate.PrePush) {
		text += ", at " + patterns(p.Remotes, "every remote")
	}
	if p.Mode != gate.Block {
		text += ", in " + string(p.Mode) + " mode, which never refuses"
	}
	return text
}

func patterns(all []string, everything string) string {
	var in, out []string
	for _, pattern := range all {
		if rest, leftOut := strings.CutPrefix(pattern, "!"); leftOut {
			out = append(out, rest)
		} else {
			in = append(in, pattern)
		}
	}
	if len(in) == 0 || slices.Contains(in, "*") {
		in = []string{everything}
	}
	if len(out) > 0 {
		return list(in) + " but " + list(out)
	}
	return list(in)
}

func list(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// Coverage says whether a plain push of the current branch, or a commit on it,
// would meet the gate.
func Coverage(ctx context.Context, repo *gitx.Repo, p gate.Policy) (covered bool, message string, err error) {
	branch, err := repo.Branch(ctx)
	if err != nil || branch == "" {
		return false, "HEAD is detached, so there is no current branch to cover", err
	}
	target, err := repo.PushTarget(ctx, branch)
	if err != nil {
		return false, "", err
	}
	if target.Remote == "" {
		target.Remote = "origin"
	}
	pushes := p.Covers(gate.PrePush, target.Remote, target.Ref)
	message = "the current branch, " + strings.TrimPrefix(branch, "refs/heads/") + ", is "
	switch {
	case pushes && target.Ref != branch:
		return true, message + "covered, as it is pushed to " + strings.TrimPrefix(target.Ref, "refs/heads/"), nil
	case pushes || p.Covers(gate.PreCommit, "", branch):
		return true, message + "covered", nil
	}
	return false, message + "not covered", nil
}
