package hooks

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

const frameworkConfig = ".pre-commit-config.yaml"

// liveFramework reports whether the pre-commit framework runs an entry of ours.
func (l *layout) liveFramework(event string) bool {
	if !gates(event) || !isFramework(filepath.Join(l.theirs, event)) {
		return false
	}
	config := head(filepath.Join(l.root, frameworkConfig))
	return strings.Contains(config, "sphinx-"+event) || callsGate(config, event)
}

// Push is what git would have given a pre-push hook.
type Push struct{ Remote, URL, Lines string }

// FrameworkPush rebuilds a push from the variables of the pre-commit framework,
// which keeps git's input to itself and describes the first ref only.
func FrameworkPush(ctx context.Context, repo *gitx.Repo, getenv func(string) string) (Push, error) {
	get := func(name string) string { return getenv("PRE_COMMIT_" + name) }
	resolve := func(revision string) string {
		out, _ := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
		return out
	}
	remote, url, source, destination := get("REMOTE_NAME"), get("REMOTE_URL"), get("LOCAL_BRANCH"), get("REMOTE_BRANCH")
	// There is no range when the push includes the root commit.
	tip, base := resolve(cmp.Or(get("TO_REF"), source)), get("FROM_REF")
	if remote == "" || destination == "" || tip == "" {
		return Push{}, hint.New("the pre-commit framework did not describe a push", "run this hook in the pre-push stage, or run 'git sphinx install'")
	}
	// For a new branch FROM_REF is a guess at the fork point, where git says zeros.
	if base == "" || remote != url && resolve("refs/remotes/"+remote+"/"+strings.TrimPrefix(destination, "refs/heads/")) == "" {
		base = strings.Repeat("0", len(tip))
	}
	return Push{remote, url, fmt.Sprintf("%s %s %s %s\n", source, tip, destination, base)}, nil
}
