package hooks

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// probeRefs is how many refs the trial push names: with one, a route that
// passes on only the first would look whole.
const probeRefs = 2

// Prove has git really fire event in this worktree, and returns the route by
// which that reached the program exactly once, with every ref line and with
// the power to stop git. Otherwise the error says what is wrong and its hint
// what to do. Nothing is pushed or committed, and other people's hooks are
// kept from running wherever their manager allows it.
func Prove(ctx context.Context, repo *gitx.Repo, event string) (Hook, error) {
	l, err := survey(ctx, repo)
	if err != nil {
		return Hook{}, err
	}
	live := l.live(ctx, event)
	if len(live) == 0 {
		return Hook{}, l.whyDead(ctx, event)
	}
	hook, last := live[0], live[len(live)-1]
	switch {
	case last.Route == Manual && len(live) > 1:
		return hook, hint.Errorf("remove that line, or run 'git sphinx install' to keep it alone",
			"the %s hook runs twice: from %s, and from a line in %s", event, hook.Where, last.Where)
	case hook.Route == Framework && event == PrePush:
		return hook, hint.New("the pre-commit framework shows the gate only the first ref of a push, and skips some pushes", "run 'git sphinx install'")
	}
	dir, err := os.MkdirTemp("", "git-sphinx-doctor-")
	if err != nil {
		return hook, err
	}
	defer os.RemoveAll(dir)
	return hook, l.fire(ctx, hook, dir)
}

func (l *layout) fire(ctx context.Context, hook Hook, dir string) error {
	log := filepath.Join(dir, "calls")
	args, env := l.isolate(ctx, hook, dir)
	wantLines := 0
	if hook.Event == PrePush {
		// Deleting refs that do not exist needs no commit, and no remote but this.
		args = append(args, "-c", "protocol.file.allow=always", "push", "--dry-run", "--no-signed", "--no-follow-tags", "--recurse-submodules=no", l.common)
		for wantLines < probeRefs {
			wantLines++
			args = append(args, fmt.Sprint(":refs/heads/git-sphinx-doctor-", wantLines))
		}
	} else {
		args = append(args, "hook", "run", hook.Event)
	}
	var said strings.Builder
	_, refusal := l.repo.Do(ctx, gitx.Call{Args: args, Env: append(env, "SPHINX_PROBE="+log), AsUser: true, Stdout: &said, Stderr: &said})
	if ctx.Err() != nil {
		return refusal
	}
	record, err := userfile.Read(log)
	if err != nil {
		return err
	}
	remedy := "run 'git sphinx install'"
	if hook.Route == Manual {
		remedy = "remove the git sphinx line from " + hook.Where + ", then " + remedy
	}
	switch fields := strings.Fields(record); {
	case len(fields) == 0:
		return hint.Errorf(remedy, "the %s hook in %s did not reach the program: %s", hook.Event, hook.Where, cmp.Or(telling(said.String()), "it said nothing"))
	case len(fields) > 2:
		return hint.Errorf(remedy, "the %s hook runs %d times for one operation", hook.Event, len(fields)/2)
	case !slices.Equal(fields, []string{hook.Event, strconv.Itoa(wantLines)}):
		return hint.Errorf(remedy, "the %s hook in %s passed on %s of %d ref lines", hook.Event, hook.Where, fields[len(fields)-1], wantLines)
	case refusal == nil:
		return hint.Errorf(remedy, "the %s hook in %s runs, but git goes on when it refuses", hook.Event, hook.Where)
	}
	return nil
}

// telling picks the line of a hook's output that says most. A manager's first
// line may be only the frame of its banner.
func telling(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	named := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "sphinx") && strings.Contains(line, ": ") })
	return strings.Trim(lines[max(named, 0)], " │")
}

// isolate returns the options and variables with which git fires hook alone.
// Our own scripts need none: they skip the earlier hook during a probe.
func (l *layout) isolate(ctx context.Context, hook Hook, dir string) (args, env []string) {
	for _, name := range l.configured(ctx, hook.Event) {
		if name != configName(hook.Event) {
			args = append(args, "-c", "hook."+name+".enabled=false")
		}
	}
	switch file := l.liveFile(hook.Event); {
	case hook.Route == Config:
		args = append(args, "-c", "core.hooksPath="+dir)
	case strings.HasSuffix(file, ".legacy") && hook.Event == PreCommit:
		// The framework would go on to stash the working tree and run its own
		// hooks. It runs none for a push that only deletes.
		if os.Symlink(file, filepath.Join(dir, hook.Event)) == nil {
			args = append(args, "-c", "core.hooksPath="+dir)
		}
	case hook.Route == Lefthook:
		var others []string
		for _, path := range append(l.lefthookConfigs(""), l.lefthookLocal()) {
			others = append(others, jobNames(head(path), hook.Event)...)
		}
		others = slices.DeleteFunc(others, func(name string) bool { return name == lefthookJob || name == "" })
		env = append(env, "LEFTHOOK_EXCLUDE="+strings.Join(others, ","))
	}
	return args, env
}

// Installed reports whether git takes some route to the program for event.
// Unlike [Prove] it runs no hook.
func Installed(ctx context.Context, repo *gitx.Repo, event string) bool {
	l, err := locate(ctx, repo)
	return err == nil && len(l.live(ctx, event)) > 0
}
