// Package gittest makes real repositories for tests, apart from the settings of
// whoever runs them.
package gittest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gitx"
)

// Env returns the variables that give git a home folder and an identity of its
// own.
func Env(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "LANG=C.UTF-8",
		"GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com",
		"GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com",
	}
}

// Main runs a package's tests with an emptied environment and a temporary home
// folder. Call it from TestMain.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "sphinx-home-")
	if err != nil {
		panic(err)
	}
	env := Env(home)
	for _, v := range os.Environ() {
		name, _, _ := strings.Cut(v, "=")
		switch strings.ToUpper(name) {
		case "PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "PATHEXT", "GOCOVERDIR":
			env = append(env, v)
		}
		if strings.HasPrefix(name, "SPHINX_TEST_") {
			env = append(env, v)
		}
	}
	os.Clearenv()
	for _, v := range env {
		name, value, _ := strings.Cut(v, "=")
		_ = os.Setenv(name, value)
	}
	code := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(code)
}

// Files maps paths to their content.
type Files map[string]string

// A Repo is a repository on the branch main, with a bare remote "origin".
type Repo struct {
	Dir, Remote string
	t           testing.TB
}

// New makes a repository with no commits. The options go to "git init".
func New(t testing.TB, options ...string) *Repo {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	r := &Repo{Dir: root, Remote: filepath.Join(root, "remote.git"), t: t}
	init := append([]string{"init", "-q", "-b", "main", "--template="}, options...)
	r.Git(append(init, "--bare", r.Remote)...)
	r.Git(append(init, "work")...)
	r.Dir = filepath.Join(root, "work")
	r.Git("remote", "add", "origin", r.Remote)
	return r
}

// At returns a handle for another working tree with the same remote.
func (r *Repo) At(dir string) *Repo { return &Repo{Dir: dir, Remote: r.Remote, t: r.t} }

// Git runs git, which must succeed, and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := gitx.Git(r.t.Context(), r.Dir, gitx.Call{Args: args, AsUser: true, Env: Env(filepath.Dir(r.Remote))})
	require.NoError(r.t, err)
	return strings.TrimSpace(string(out))
}

// Write puts files in the working tree.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, name)
		require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(r.t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// Stage writes files and adds them to the index.
func (r *Repo) Stage(files Files) {
	r.t.Helper()
	r.Write(files)
	args := []string{"--literal-pathspecs", "add", "-f", "--"}
	for name := range files {
		args = append(args, name)
	}
	r.Git(args...)
}

// Commit stages files, commits the index and returns the commit's id.
func (r *Repo) Commit(files Files) string {
	r.t.Helper()
	r.Stage(files)
	r.Git("commit", "-q", "--no-verify", "--allow-empty", "-m", "Change things")
	return r.Git("rev-parse", "HEAD")
}

// Open opens the repository until the test ends.
func (r *Repo) Open() *gitx.Repo {
	r.t.Helper()
	repo, err := gitx.OpenAt(r.t.Context(), r.Dir)
	require.NoError(r.t, err)
	r.t.Cleanup(repo.Close)
	return repo
}
