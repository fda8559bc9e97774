// Package trial makes a throwaway clone, with a remote that lacks one commit and
// the hook installed, so that a real push can be tried. It only reads the
// repository that it copies.
package trial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/install"
)

const branch = "refs/heads/main"

// A Trial is a temporary folder that holds a clone and its remote.
type Trial struct {
	// Dir is the folder, and Work the clone's working tree within it.
	Dir, Work string
	// Commit is the one that the remote lacks.
	Commit Commit
}

// A Commit is a change to push. Base is "" for a root commit.
type Commit struct{ ID, Base, Subject string }

// New makes the empty folder of a trial.
func New() (*Trial, error) {
	dir, err := os.MkdirTemp("", "git-sphinx-try-")
	if err != nil {
		return nil, fmt.Errorf("make a temporary folder: %w", err)
	}
	return &Trial{Dir: dir, Work: filepath.Join(dir, "work")}, nil
}

// Remove deletes all of the trial.
func (t *Trial) Remove() error { return os.RemoveAll(t.Dir) }

func (t *Trial) remote() string { return filepath.Join(t.Dir, "remote.git") }

// script runs git commands in a folder, until one fails. They ignore the person's
// settings, so that no template, filter or signing key comes into play.
func script(ctx context.Context, dir string, commands ...[]string) error {
	env := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env = append(env, "GIT_"+role+"_NAME=git sphinx", "GIT_"+role+"_EMAIL=try@example.com")
	}
	for _, args := range commands {
		if _, err := gitx.Git(ctx, dir, gitx.Call{Args: args, Env: env}); err != nil {
			return err
		}
	}
	return nil
}

// create makes the two repositories. Each names its own hooks folder, in case the
// person has set one for all repositories.
func (t *Trial) create(ctx context.Context, objectFormat string) error {
	init := []string{"init", "-q", "--template=", "--initial-branch=main", "--object-format=" + objectFormat}
	return script(ctx, t.Dir,
		append(init, "work"),
		append(init, "--bare", "remote.git"),
		[]string{"-C", "remote.git", "config", "core.hooksPath", "hooks"},
		[]string{"-C", "work", "config", "core.hooksPath", filepath.Join(t.Work, ".git", "hooks")},
		[]string{"-C", "work", "remote", "add", "origin", filepath.Join("..", "remote.git")},
		[]string{"-C", "work", "config", "branch.main.remote", "origin"},
		[]string{"-C", "work", "config", "branch.main.merge", branch},
	)
}

// Clone fills the trial with a commit of source. It borrows the objects, as
// "git clone --shared" does, and so takes no longer for a long history.
func (t *Trial) Clone(ctx context.Context, source *gitx.Repo, commit Commit) error {
	t.Commit = commit
	format, err := source.Run(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	if err := t.create(ctx, format); err != nil {
		return err
	}
	for _, gitDir := range []string{filepath.Join(t.Work, ".git"), t.remote()} {
		alternates := filepath.ToSlash(filepath.Join(source.CommonDir, "objects")) + "\n"
		if err := errors.Join(
			os.WriteFile(filepath.Join(gitDir, "objects", "info", "alternates"), []byte(alternates), 0o600),
			copyIfThere(filepath.Join(source.CommonDir, "shallow"), filepath.Join(gitDir, "shallow")),
		); err != nil {
			return err
		}
	}
	commands := [][]string{{"update-ref", branch, commit.ID}}
	if commit.Base != "" {
		commands = append(commands,
			[]string{"update-ref", gitx.TrackingRef("origin", branch), commit.Base},
			[]string{"--git-dir", t.remote(), "update-ref", branch, commit.Base})
	}
	if err := script(ctx, t.Work, commands...); err != nil {
		return err
	}
	// The files are only there to be looked at, and a partial clone may lack some.
	_ = script(ctx, t.Work, []string{"read-tree", "--reset", "-u", "HEAD"})
	return ctx.Err()
}

// A Setup says what a trial takes over from the repository that it copies.
type Setup struct {
	// Rules, if set, are those of the working tree at Root.
	Rules *gate.Rules
	Root  string
	// Settings are the person's own. Those under "sphinx." are copied.
	Settings gitx.Config
	// Program is the git-sphinx for the hook to run, or "" for this one.
	Program string
}

// Arm installs the hook, under a policy that is sure to hold the push.
func (t *Trial) Arm(ctx context.Context, setup Setup) error {
	if err := t.writeRules(setup); err != nil {
		return err
	}
	for key, values := range setup.Settings {
		if !strings.HasPrefix(key, "sphinx.") {
			continue
		}
		if err := script(ctx, t.Work, []string{"config", "--", key, values[len(values)-1]}); err != nil {
			return err
		}
	}
	repo, err := gitx.OpenAt(ctx, t.Work)
	if err != nil {
		return err
	}
	defer repo.Close()
	_, err = install.Install(ctx, repo, install.Options{Files: true, Program: setup.Program})
	return err
}

// writeRules keeps what the rules say about questions and about what no examiner
// may see, and drops what they say about when to ask.
func (t *Trial) writeRules(setup Setup) error {
	policy := gate.DefaultPolicy()
	if setup.Rules != nil {
		own := setup.Rules.Policy
		policy.Level, policy.Distance, policy.Paths, policy.Exclude = own.Level, own.Distance, own.Paths, own.Exclude
	}
	for _, name := range []string{".sphinxconfig", ".sphinx.json", ".sphinxignore", ".sphinxcontext.md"} {
		if err := os.RemoveAll(filepath.Join(t.Work, name)); err != nil {
			return err
		}
	}
	for _, name := range []string{".sphinxignore", ".sphinxcontext.md"} {
		if setup.Rules == nil {
			break
		}
		if err := copyIfThere(filepath.Join(setup.Root, name), filepath.Join(t.Work, name)); err != nil {
			return err
		}
	}
	content, err := json.MarshalIndent(policy, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(t.Work, ".sphinxconfig"), append(content, '\n'), 0o600)
}

// Push runs "git push" as a person would, with more variables.
func (t *Trial) Push(ctx context.Context, output io.Writer, env ...string) error {
	_, err := gitx.Git(ctx, t.Work, gitx.Call{
		Args:   []string{"push", "--no-signed", "--no-follow-tags", "--recurse-submodules=no", "origin", "main"},
		Stdout: output, Stderr: output, Env: env, AsUser: true,
	})
	return err
}

// KeepProgram copies the running program into the trial and returns the copy's
// path, for when the trial will outlast a program that "go run" built.
func (t *Trial) KeepProgram() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	kept := filepath.Join(t.Dir, "bin", "git-sphinx")
	if strings.EqualFold(filepath.Ext(running), ".exe") {
		kept += ".exe"
	}
	if err := os.Mkdir(filepath.Dir(kept), 0o700); err != nil {
		return "", err
	}
	return kept, copyIfThere(running, kept)
}

// copyIfThere copies a file with its permissions, unless there is none.
func copyIfThere(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode().Perm())
}
