package hooks

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/marked"
)

// A hook file is a stored format: testdata/formats/hooks holds a sample of
// each one released. Everything that differs between two installations is in
// the assignments at the top.
const (
	scriptMark   = "#!/bin/sh\n# git-sphinx hook (format "
	scriptHeader = scriptMark + "1): 'git sphinx uninstall' removes it.\n"
)

// runFirst is for events with nothing on standard input.
const runFirst = `
if [ -x "$earlier" ] && [ -z "$SPHINX_PROBE" ]; then
	"$earlier" "$@" || exit
fi
`

// runFirstWithInput gives the same lines to both readers. A here-document,
// unlike a pipe, lets the program replace the shell as git's child.
const runFirstWithInput = `
replay() {
	[ -z "$lines" ] || exec <<END
$lines
END
}
first() {
	[ -z "$SPHINX_PROBE" ] || return 0
	lines=$(cat)
	replay
	"$@" || exit
	replay
}
if [ -x "$earlier" ]; then
	first "$earlier" "$@"
`

// runLFS covers Git LFS arriving later: it will not replace a hook file, and
// without its hook a push would upload none of the large files.
const runLFS = `elif [ -d "${0%/*}/../lfs/objects" ]; then
	if command -v git-lfs >/dev/null; then
		first git lfs pre-push "$@"
	else
		echo "git sphinx: git-lfs is not on PATH, so this push uploads no Git LFS files." >&2
	fi
`

// script returns a hook file. earlier and undo are shell words: the hook to
// run first, and the command that removes this one by hand.
func script(event, program, earlier, undo string) string {
	text := scriptHeader + "sphinx=" + programWord(program) + "\nearlier=" + earlier + "\nundo=" + undo + "\n"
	switch event {
	case PrePush:
		text += runFirstWithInput + runLFS + "fi\n"
	case "post-rewrite":
		text += runFirstWithInput + "fi\n"
	default:
		text += runFirst
	}
	return text + "\n" + findProgram(event, "$undo") + "\n" + call(event, File) + " \"$@\"\n"
}

// findProgram is one line of shell that falls back from $sphinx to PATH. A
// gate with no program refuses; any other hook has nothing to do.
func findProgram(event, undo string) string {
	line := `[ -x "$sphinx" ] || sphinx=$(command -v git-sphinx) || `
	if !gates(event) {
		return line + "exit 0"
	}
	return line + `{ printf '%s\n' "git sphinx: the git-sphinx program was not found, here or on PATH." ` +
		`"Install it again, or remove this hook: ` + undo + `" >&2; exit 1; }`
}

func call(event string, route Route) string {
	return fmt.Sprintf(`exec "$sphinx" hook %s --route %s`, event, route)
}

func programWord(program string) string {
	if strings.ContainsAny(program, "\r\n") {
		program = "" // it could not stay on its line; PATH will have to do
	}
	return quote(filepath.ToSlash(program))
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func isOurs(path string) bool { return strings.HasPrefix(head(path), scriptMark) }

// edited reports whether someone has changed a hook file of ours.
func edited(event, text string) bool {
	return withoutSettings(text) != withoutSettings(script(event, "", "", ""))
}

func withoutSettings(text string) string {
	var rest strings.Builder
	for line := range strings.Lines(text) {
		if name, _, _ := strings.Cut(line, "="); name != "sphinx" && name != "earlier" && name != "undo" {
			rest.WriteString(line)
		}
	}
	return rest.String()
}

// checkFormat refuses a hook file that a newer release wrote.
func (l *layout) checkFormat(path string) error {
	rest, ours := strings.CutPrefix(head(path), scriptMark)
	if !ours {
		return nil
	}
	if err := marked.CheckFormat(rest); err != nil {
		return hint.Wrap(fmt.Errorf("%s was left alone: %w", l.shown(path), err), "upgrade git sphinx, or uninstall with the newer one")
	}
	return nil
}
