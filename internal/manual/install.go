package manual

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// WriteManPages puts pages in the folder man1 below root.
func WriteManPages(root string, pages map[string]string) error {
	dir := filepath.Join(root, "man1")
	err := os.MkdirAll(dir, 0o755)
	for name, text := range pages {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)
		}
	}
	if err != nil {
		return hint.Errorf("name a folder that you can write to with --dir", "install the man pages: %w", err)
	}
	return nil
}

// An Installation says what [InstallManPages] did.
type Installation struct {
	// Root is the folder that holds man1.
	Root string
	// ListedIn is man's own settings file, if Root had to be added to it.
	ListedIn string
	// Advice is what the person must still do before man finds the pages, or "".
	Advice string
}

// InstallManPages puts pages where man finds them for this user. It writes
// nothing outside their home and data folders.
func InstallManPages(ctx context.Context, pages map[string]string) (Installation, error) {
	if runtime.GOOS == "windows" {
		return Installation{}, hint.New("Windows has no man", "use 'git sphinx help' and 'git sphinx docs'")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return Installation{}, hint.Wrap(err, "name a folder with --dir")
	}
	done := Installation{Root: userManRoot(home)}
	if err := WriteManPages(done.Root, pages); err != nil {
		return done, err
	}
	if _, err := exec.LookPath("man"); err != nil {
		done.Advice = "install the man program to read them; 'git sphinx help' needs none"
		return done, nil
	}
	// Only man-db, the man of most Linux systems, has settings for each user.
	if !manFinds(ctx, done.Root) && runtime.GOOS == "linux" && os.Getenv("MANPATH") == "" {
		done.ListedIn = filepath.Join(home, ".manpath")
		if err := addLine(done.ListedIn, "MANDATORY_MANPATH "+done.Root); err != nil {
			return done, err
		}
	}
	if !manFinds(ctx, done.Root) {
		done.Advice = "for man to find them, add this to your shell's profile: export MANPATH=" + safe.Shell(done.Root) + `:"$MANPATH"`
	}
	return done, nil
}

// userManRoot prefers a folder that man searches unasked: one on MANPATH, or
// share/man beside a bin folder on PATH.
func userManRoot(home string) string {
	isOwn := func(dir string) bool { return strings.HasPrefix(filepath.Clean(dir), home+string(filepath.Separator)) }
	searched := filepath.SplitList(os.Getenv("MANPATH"))
	if i := slices.IndexFunc(searched, isOwn); i >= 0 {
		return searched[i]
	}
	program, _ := os.Executable() // unknown, it is beside nothing
	for _, bin := range []string{filepath.Join(home, ".local", "bin"), filepath.Dir(program)} {
		if filepath.Base(bin) == "bin" && isOwn(bin) && slices.Contains(filepath.SplitList(os.Getenv("PATH")), bin) {
			return filepath.Join(filepath.Dir(bin), "share", "man")
		}
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "man")
	}
	return filepath.Join(home, ".local", "share", "man")
}

func manFinds(ctx context.Context, root string) bool {
	out, _ := exec.CommandContext(ctx, "man", "-aw", "git-sphinx").Output() // a failure lists nothing
	written, err := os.Stat(filepath.Join(root, "man1", "git-sphinx.1"))
	return err == nil && slices.ContainsFunc(strings.Split(string(out), "\n"), func(path string) bool {
		found, err := os.Stat(path)
		return err == nil && os.SameFile(found, written)
	})
}

// addLine appends a line to a file, unless it is there.
func addLine(path, line string) error {
	content, _ := os.ReadFile(path) // what keeps it from being read shows on opening it
	if slices.Contains(strings.Split(string(content), "\n"), line) {
		return nil
	} else if len(content) > 0 && content[len(content)-1] != '\n' {
		line = "\n" + line
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, line)
	return errors.Join(err, file.Close())
}
