package hooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// keptSuffix marks a hook that was there before ours, and still runs first.
const keptSuffix = ".before-sphinx"

// slots lists where a hook file of ours can be: the pre-commit framework
// renames it to .legacy and runs it, lefthook renames it to .old and does not.
func (l *layout) slots(event string) []string {
	path := filepath.Join(l.private, event)
	return []string{path, path + ".legacy", path + ".old"}
}

func (l *layout) kept(event string) string { return filepath.Join(l.private, event+keptSuffix) }

// slot returns the file in dir that receives git's arguments and every line.
func slot(dir, event string) string {
	path := filepath.Join(dir, event)
	if executable(path) && isFramework(path) {
		return path + ".legacy"
	}
	return path
}

// liveFile returns the hook file of ours that git runs for event, or "".
func (l *layout) liveFile(event string) string {
	if path := slot(l.effective, event); executable(path) && isOurs(path) {
		return path
	}
	return ""
}

func (e *editor) putFile(event string) error {
	path, kept := slot(e.private, event), e.kept(event)
	if userfile.Exists(path) && !isOurs(path) {
		if err := e.keep(path, kept); err != nil {
			return err
		}
	}
	earlier, undo := `"${0%/*}/`+event+keptSuffix+`"`, `"rm '$0'"`
	if userfile.Exists(kept) {
		undo = `"mv '${0%/*}/` + event + keptSuffix + `' '$0'"`
		if readsOwnName(kept) && e.mirror() == nil {
			earlier = `"${0%/*}/../hooks` + keptSuffix + "/" + event + `"`
		}
	}
	if err := e.writeScript(event, path, script(event, e.Program, earlier, undo)); err != nil {
		return errors.Join(err, e.restoreOrphan(event))
	}
	return e.removeFiles(event, path)
}

// keep moves someone's hook out of the way of ours.
func (e *editor) keep(path, kept string) error {
	if userfile.Exists(kept) && head(kept) != head(path) {
		aside := unusedName(kept)
		if err := os.Rename(kept, aside); err != nil {
			return err
		}
		e.note("%s had been replaced since the last install. The hook from before that is now %s and does not run.", e.shown(path), e.shown(aside))
	}
	if executable(path) {
		e.note("The existing %s hook still runs, first: it is now %s.", filepath.Base(path), e.shown(kept))
	}
	return os.Rename(path, kept)
}

func (e *editor) writeScript(event, path, text string) error {
	if head(path) == text && executable(path) {
		return nil
	}
	if err := e.saveEdits(event, path); err != nil {
		return err
	}
	e.Changed = true
	return userfile.Write(path, text, 0o755)
}

// saveEdits copies a hook file of ours that someone has added to, before it goes.
func (e *editor) saveEdits(event, path string) error {
	if !isOurs(path) {
		return nil
	}
	text, err := userfile.Read(path)
	if err != nil || !edited(event, text) {
		return err
	}
	saved := unusedName(path + ".edited")
	e.note("%s had been edited. Those lines no longer run; a copy is in %s.", e.shown(path), e.shown(saved))
	return userfile.Write(saved, text, 0o644)
}

// removeFiles removes our hook files for event, all but spare. With none
// spared, the kept hook takes the place of the first.
func (e *editor) removeFiles(event, spare string) error {
	if userfile.Resolve(e.private) != e.private {
		return nil // a link to a shared folder: what is in it is not this repository's
	}
	kept := e.kept(event)
	for _, path := range e.slots(event) {
		if path == spare || !isOurs(path) {
			continue
		}
		if err := e.saveEdits(event, path); err != nil {
			return err
		}
		e.Changed = true
		if err := os.Remove(path); err != nil {
			return err
		}
		if spare == "" && userfile.Exists(kept) {
			if err := os.Rename(kept, path); err != nil {
				return err
			}
			e.note("%s is back as it was.", e.shown(path))
		}
	}
	if spare != "" {
		return nil
	}
	return errors.Join(e.restoreOrphan(event), e.removeMirror())
}

// restoreOrphan deals with a kept hook whose shim was deleted or overwritten.
func (e *editor) restoreOrphan(event string) error {
	path, kept := slot(e.private, event), e.kept(event)
	switch {
	case !userfile.Exists(kept):
		return nil
	case userfile.Exists(path):
		e.note("Another hook has taken the place of %s, so the one from before is still in %s.", e.shown(path), e.shown(kept))
		return nil
	}
	e.Changed = true
	e.note("%s is back as it was.", e.shown(path))
	return os.Rename(kept, path)
}

// readsOwnName guesses whether a hook would notice being renamed, as one
// script or program that serves several events does.
func readsOwnName(path string) bool {
	text := head(path)
	return slices.ContainsFunc([]string{"basename", "${0", "$0.", `$0".`, "BASH_SOURCE", "__FILE__", "__file__", "__filename", "argv[", "PROGRAM_NAME", "\x00"},
		func(sign string) bool { return strings.Contains(text, sign) })
}

// mirror builds a folder of links beside the hooks folder, in which kept hooks
// have their old names, their old neighbours and their old depth.
func (l *layout) mirror() error {
	entries, err := os.ReadDir(l.private)
	if err != nil {
		return err
	}
	dir := l.private + keptSuffix
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasSuffix(name, ".sample") || slices.Contains(allEvents(), name) {
			continue
		}
		link := filepath.Join(dir, strings.TrimSuffix(name, keptSuffix))
		if err := os.Symlink(filepath.Join("..", "hooks", name), link); err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

// removeMirror deletes the links once no hook is kept.
func (l *layout) removeMirror() error {
	if slices.ContainsFunc(allEvents(), func(event string) bool { return userfile.Exists(l.kept(event)) }) {
		return nil
	}
	dir := l.private + keptSuffix
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type() == os.ModeSymlink {
			if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	_ = os.Remove(dir) // it stays if a hook has written something of its own there
	return nil
}

func unusedName(path string) string {
	name := path
	for n := 1; userfile.Exists(name); n++ {
		name = fmt.Sprintf("%s.%d", path, n)
	}
	return name
}
