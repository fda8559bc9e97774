package hooks

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/marked"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// huskyRuns reports whether git's hooks are the stubs that husky 9 generates.
func (l *layout) huskyRuns() bool {
	return filepath.Base(l.theirs) == "_" && executable(filepath.Join(l.theirs, PrePush)) && userfile.Within(l.root, l.theirs)
}

// expectsHusky is also true in a fresh clone, where the first package install
// will point git away from any hook file of ours.
func (l *layout) expectsHusky() bool {
	if l.theirs != l.private {
		return l.huskyRuns() && !l.relayed()
	}
	// Before version 9 each script ran itself again through husky.sh.
	old := strings.Contains(head(l.huskyScript(PrePush))+head(l.huskyScript(PreCommit)), "husky.sh")
	info, err := os.Stat(l.huskyDir())
	return err == nil && info.IsDir() && !old
}

// huskyDir holds the tracked scripts. The generated folder under it is
// rewritten by every package install.
func (l *layout) huskyDir() string {
	if l.huskyRuns() {
		return filepath.Dir(l.theirs)
	}
	return l.absolute(".husky")
}

func (l *layout) huskyScript(event string) string { return filepath.Join(l.huskyDir(), event) }

// huskyBlock goes at the top of the script, and runs the rest of it as a child.
// That way the rest comes first, and can read all of its input or exit early
// without starving or skipping the gate. The file is shared, so a clone that
// has no git sphinx is told so and goes on.
func huskyBlock(event string) string {
	save, replay := "", ""
	if event == PrePush {
		save, replay = "\tlines=$(cat; echo .)\n", `printf %s "${lines%.}" | `
	}
	return marked.Hash(`if [ -z "${SPHINX_REST-}" ]; then
` + save + `	[ -n "${SPHINX_PROBE-}" ] || ` + replay + `SPHINX_REST=1 sh -e "$0" "$@" || exit
	sphinx=$(git config ` + programKey + ` || command -v git-sphinx) || { echo "This project uses git sphinx, which is not installed here." >&2; exit 0; }
	` + findProgram(event, "delete the git-sphinx block in $0") + `
	` + replay + call(event, Husky) + ` "$@"
	exit
fi
unset SPHINX_REST
`)
}

func (e *editor) putHusky(ctx context.Context, event string) error {
	path := e.huskyScript(event)
	changed, err := userfile.Edit(e.root, path, func(text string) (string, error) {
		if marked.Has(text) {
			return marked.Put(text, huskyBlock(event))
		}
		top := 0
		if strings.HasPrefix(text, "#!") {
			line, _, _ := strings.Cut(text, "\n")
			top = min(len(line)+1, len(text))
		}
		return marked.Insert(text, top, huskyBlock(event)), nil
	})
	if err != nil {
		return err
	}
	if changed {
		e.Changed = true
		e.note("Added a block to %s. Commit it to share it with the team.", e.shown(path))
	}
	return e.set(ctx, programKey, filepath.ToSlash(e.Program))
}

func (e *editor) removeHusky(event string) error {
	return e.removeBlocks(e.root, e.huskyScript(event))
}

func (e *editor) removeBlocks(root, path string) error {
	changed, err := userfile.Edit(root, path, marked.Remove)
	e.Changed = e.Changed || changed
	return err
}
