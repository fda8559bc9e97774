// Package gitx is the only package that runs git. It reads repositories through
// plumbing commands alone, so that no setting, attribute, replace ref or file
// name can hide a change, start a program or cause a fetch.
package gitx

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// ErrNotRepository means that a folder is in no git repository.
var ErrNotRepository = errors.New("not in a git repository")

// A Repo is one worktree of a repository, or a bare one. It is safe for
// concurrent use, and must be closed. Its paths are absolute.
type Repo struct {
	// Root is the top of the working tree, or "" if there is none.
	Root string
	// GitDir is this worktree's git directory; CommonDir is shared by them all.
	GitDir, CommonDir string
	// Index is the index file that git names, which during "commit -a" or
	// "commit --only" is a temporary one.
	Index   string
	Shallow bool

	sha256   bool
	openedOn string
	env      []string
	staged   atomic.Pointer[stagedReading]

	mu      sync.Mutex
	objects *objectReader
}

// Open opens the repository that git itself would use: the one that a hook's
// variables name, or else the one around the current directory.
func Open(ctx context.Context) (*Repo, error) {
	// Nearly every caller reads an object next, so that git starts meanwhile. It
	// finds the repository as the other does; if it cannot start, a later one says why.
	early := make(chan *objectReader)
	go func() {
		reader, _ := startReader(".", os.Environ())
		early <- reader
	}()
	r, err := open(ctx, ".", os.Environ(), os.Getenv("GIT_INDEX_FILE"))
	if reader := <-early; err == nil {
		r.objects = reader
	} else {
		reader.stop()
	}
	return r, err
}

// OpenAt opens the repository around dir, whatever the environment names.
func OpenAt(ctx context.Context, dir string) (*Repo, error) {
	return open(ctx, dir, foreignEnviron(), "")
}

func open(ctx context.Context, dir string, env []string, index string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("open the repository: %w", err)
	}
	// One process answers everything, since a hook pays for each.
	out, err := run(ctx, dir, env, Call{Args: []string{
		"rev-parse", "--path-format=absolute", "--show-object-format", "--is-shallow-repository", "--is-inside-work-tree",
		"--git-dir", separator, "--git-common-dir", separator, "--show-cdup", separator,
		"--revs-only", "--symbolic-full-name", "HEAD",
	}})
	if e, ok := errors.AsType[*Error](err); ok && strings.Contains(e.Stderr, "not a git repository") {
		return nil, hint.Wrap(ErrNotRepository, "change to a repository, or run 'git sphinx try' for a sample")
	} else if err != nil {
		return nil, err
	}
	r, err := parseLayout(string(out), dir)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(env, func(v string) bool { return strings.HasPrefix(v, "GIT_WORK_TREE=") }) {
		r.Root = r.ownRoot(ctx, dir, env)
	}
	r.Index = filepath.Join(r.GitDir, "index")
	r.env = append(without(env, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"), "GIT_DIR="+r.GitDir)
	if r.Root != "" {
		r.env = append(r.env, "GIT_WORK_TREE="+r.Root)
	}
	if index != "" {
		r.Index = realPath(r.dir(), index)
		r.env = append(r.env, "GIT_INDEX_FILE="+r.Index)
	}
	return r, nil
}

// ownRoot returns the working tree that the git directory belongs to. Git knows
// none when it is run inside that directory, and takes any folder for it when it
// is given --git-dir; the team's rules would then be missed.
func (r *Repo) ownRoot(ctx context.Context, dir string, env []string) string {
	dotGit := r.GitDir
	if link, err := os.ReadFile(filepath.Join(r.GitDir, "gitdir")); err == nil { // a linked worktree
		dotGit = realPath(r.GitDir, strings.TrimSuffix(string(link), "\n"))
	}
	if filepath.Base(dotGit) != ".git" || filepath.Dir(dotGit) == r.Root {
		return r.Root
	}
	if _, err := os.Lstat(filepath.Join(r.Root, ".git")); err == nil && r.Root != "" {
		return r.Root
	}
	config, err := parseConfig(run(ctx, dir, env, listConfig))
	if _, gone := os.Lstat(dotGit); err != nil || gone != nil || config.Get("core.bare") == "true" || config.Get("core.worktree") != "" {
		return r.Root
	}
	return filepath.Dir(dotGit)
}

// separator sets apart paths, which may hold line breaks. Git prints back an
// option that it does not know.
const separator = "--sphinx//next"

func parseLayout(out, dir string) (*Repo, error) {
	parts := strings.Split(out, separator+"\n")
	for i := range parts {
		parts[i] = strings.TrimSuffix(parts[i], "\n")
	}
	first := strings.SplitN(parts[0], "\n", 4)
	if len(parts) != 4 || len(first) != 4 || first[0] != "sha1" && first[0] != "sha256" {
		return nil, hint.New("git did not describe this repository as expected", "git sphinx needs git 2.39 or newer: see 'git version'")
	}
	r := &Repo{
		GitDir: realPath(dir, first[3]), CommonDir: realPath(dir, parts[1]),
		Shallow: first[1] == "true", sha256: first[0] == "sha256", openedOn: parts[3],
	}
	if first[2] == "true" || parts[2] != "" {
		r.Root = realPath(dir, parts[2])
	}
	return r, nil
}

// realPath resolves a path against dir, through the symbolic links of as much
// of it as exists.
func realPath(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(parent, filepath.Base(path))
	}
	return filepath.Clean(path)
}

func (r *Repo) dir() string {
	if r.Root != "" {
		return r.Root
	}
	return r.GitDir
}

// Close ends the git process that reads objects. The repository stays usable.
func (r *Repo) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopReader()
}

// EmptyTree returns the id of the tree with no files.
func (r *Repo) EmptyTree() string {
	if r.sha256 {
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}

// Branch returns the full name of the current branch, which may be unborn, or
// "" if HEAD is detached.
func (r *Repo) Branch(ctx context.Context) (string, error) {
	// Git need not be asked to repeat itself. Under reftable this file names no branch.
	if head, _ := os.ReadFile(filepath.Join(r.GitDir, "HEAD")); r.openedOn != "" && string(head) == "ref: "+r.openedOn+"\n" {
		return r.openedOn, nil
	}
	ref, err := r.Run(ctx, "symbolic-ref", "-q", "HEAD")
	if ExitCode(err) == 1 {
		return "", nil
	}
	return ref, err
}

// BranchAtOpen is like [Repo.Branch] as of when the repository was opened,
// which as a rule takes no git process.
func (r *Repo) BranchAtOpen(ctx context.Context) (string, error) {
	switch r.openedOn {
	case "":
		return r.Branch(ctx)
	case "HEAD":
		return "", nil
	}
	return r.openedOn, nil
}
