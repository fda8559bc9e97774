package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/marked"
)

// Redundant reports whether the git that called through route also calls
// through a better one, so that this call should do nothing. Only routes that
// nothing but git can skip are relied on, and any doubt means false: running
// twice is a nuisance, but not running is a hole.
func Redundant(ctx context.Context, repo *gitx.Repo, event string, route Route) bool {
	switch route {
	case Config, Husky, Lefthook, Framework:
		l, err := locate(ctx, repo)
		return err == nil && (l.liveFile(event) != "" || route != Config && l.liveConfig(ctx, event))
	default:
		return false
	}
}

// live lists the routes that git takes for event, best first.
func (l *layout) live(ctx context.Context, event string) []Hook {
	var found []Hook
	add := func(live bool, route Route, where string) {
		if live {
			found = append(found, Hook{event, route, l.shown(where)})
		}
	}
	file, manual := l.liveFile(event), l.byHand(event)
	add(file != "", File, file)
	add(l.liveConfig(ctx, event), Config, configSection(event))
	add(l.huskyRuns() && marked.Has(head(l.huskyScript(event))), Husky, l.huskyScript(event))
	add(l.liveLefthook(event), Lefthook, l.lefthookLocal())
	add(l.liveFramework(event), Framework, frameworkConfig)
	add(manual != "", Manual, manual)
	return found
}

// byHand returns a script that git runs for event and that calls the gate in
// a line of someone's own, or "".
func (l *layout) byHand(event string) string {
	var candidates []string
	for _, path := range []string{slot(l.theirs, event), l.kept(event)} {
		if executable(path) && (path != l.kept(event) || l.theirs == l.private) {
			candidates = append(candidates, path)
		}
	}
	if l.huskyRuns() {
		candidates = append(candidates, l.huskyScript(event))
	}
	if l.lefthookRuns(event) {
		scripts, _ := filepath.Glob(filepath.Join(l.root, ".lefthook", event, "*"))
		candidates = append(candidates, scripts...)
	}
	for _, path := range candidates {
		if callsGate(head(path), event) {
			return path
		}
	}
	return ""
}

func callsGate(text, event string) bool {
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		if strings.Contains(code, "sphinx hook "+event) && !strings.Contains(code, "--route") {
			return true
		}
	}
	return false
}

// hooksPath returns core.hooksPath and the scope that sets it, or "" for both.
func (l *layout) hooksPath(ctx context.Context) (scope, value string) {
	origin, _ := l.git(ctx, "config", "--show-scope", "--get", "core.hooksPath")
	scope, value, _ = strings.Cut(origin, "\t")
	return scope, value
}

// whyDead explains why git takes no route for event.
func (l *layout) whyDead(ctx context.Context, event string) error {
	const again = "run 'git sphinx install'"
	fault := func(remedy, format string, args ...any) error {
		return hint.Wrap(fmt.Errorf("git does not run the %s hook: %s", event, fmt.Sprintf(format, args...)), remedy)
	}
	for _, key := range []string{configSection(event) + ".enabled", "hook." + event + ".enabled"} {
		if value, _ := l.git(ctx, "config", "--type=bool", key); value == "false" && l.configHooks {
			return fault("run 'git config "+key+" true'", "%s is false", key)
		}
	}
	scope, value := l.hooksPath(ctx)
	switch path := filepath.Join(l.effective, event); {
	case scope == "command":
		return fault("run this from a shell that does not set it", "this shell's environment sets core.hooksPath to %q", value)
	case scope == "worktree":
		return fault("run 'git config --worktree --unset core.hooksPath', then 'git sphinx install'", "this worktree sets core.hooksPath to %s", value)
	case !l.configHooks && l.get(ctx, configSection(event)+".command") != "":
		return fault(again+" with this git", "it is a config hook, which git reads from version 2.54")
	case isOurs(path):
		return fault(again, "%s is not executable", l.shown(path))
	case l.huskyRuns():
		return fault(again, "husky runs the hooks here, and %s does not call git sphinx", l.shown(l.huskyScript(event)))
	case l.lefthookRuns(event):
		return fault(again, "lefthook runs the hooks here, and has no job for git sphinx in this worktree")
	case scope != "":
		return fault(again, "core.hooksPath is %s, where it is not installed", value)
	case executable(path):
		return fault(again, "%s does not call git sphinx", l.shown(path))
	default:
		return fault(again, "it is not installed")
	}
}
