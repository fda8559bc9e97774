//go:build unix

package stories

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

// A gated is a repository with the hooks installed and a commit to push.
type gated struct {
	*gittest.Repo
	t    *testing.T
	env  []string
	user *syscall.Credential
}

func newGated(t *testing.T) *gated {
	t.Parallel()
	g := &gated{Repo: gittest.New(t), t: t}
	g.env = append(environment(filepath.Dir(g.Dir)), "PATH="+os.Getenv("PATH"))
	g.Commit(gittest.Files{"app.py": "limit = 0\n"})
	g.Git("push", "-q", "-u", "origin", "main")
	g.must(g.Dir, "sphinx", "install")
	g.Commit(gittest.Files{"app.py": "limit = 1\n"})
	return g
}

func (g *gated) command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, g.env, &syscall.SysProcAttr{Setsid: true, Credential: g.user}
	return cmd
}

func (g *gated) must(dir string, args ...string) []byte {
	var stderr strings.Builder
	cmd := g.command(dir, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	assert.NoError(g.t, err, "%v: %s", args, &stderr)
	return out
}

// passNext passes the check of what a worktree would push.
func (g *gated) passNext(dir string, which ...string) {
	var c check
	assert.NoError(g.t, json.Unmarshal(g.must(dir, append([]string{"sphinx", "check", "--json"}, which...)...), &c))
	g.must(dir, "sphinx", "answer", c.ID, "--question", c.Question.ID, "--text", rightAnswer)
}

func (g *gated) pending() (open []check) {
	assert.NoError(g.t, json.Unmarshal(g.must(g.Dir, "sphinx", "pending", "--json"), &open))
	return open
}

func TestTwentyPushesAndAnswersAtOnce(t *testing.T) {
	const pushes = 20
	g := newGated(t)
	g.env = append(g.env, "SPHINX_WAIT=10m")
	var gits []*exec.Cmd
	for i := range pushes {
		name := fmt.Sprint("topic", i)
		dir := filepath.Join(g.Dir, "..", name)
		g.Git("worktree", "add", "-q", "-b", name, dir, "origin/main")
		g.At(dir).Commit(gittest.Files{name + ".py": "limit = 1\n"})
		g.At(dir).Write(gittest.Files{".sphinxconfig": `{"branches": "*"}`})
		gits = append(gits, g.command(dir, "push", "-q", "origin", name))
	}
	var all sync.WaitGroup
	for i, git := range gits {
		all.Go(func() {
			out, err := git.CombinedOutput()
			assert.NoError(t, err, string(out))
		})
		all.Go(func() {
			line := fmt.Sprintf("HEAD %s refs/heads/topic%d %040d\n", g.At(git.Dir).Git("rev-parse", "HEAD"), i, 0)
			snapshot := g.command(git.Dir, "sphinx", "snapshot", "--push", "origin", g.Remote)
			snapshot.Stdin = strings.NewReader(line)
			out, _ := snapshot.Output()
			id, _, _ := strings.Cut(string(out), " ")
			assert.Eventually(t, func() bool {
				_, err := os.Stat(filepath.Join(g.Dir, ".git/sphinx/checks", id+".json"))
				return err == nil
			}, 5*time.Minute, 20*time.Millisecond)
			g.passNext(git.Dir, "--id", id)
		})
	}
	all.Wait()
	require.Equal(t, pushes, strings.Count(string(g.must(g.Dir, "sphinx", "receipts")), " passed "))
	require.Equal(t, pushes, strings.Count(g.Git("ls-remote", "origin"), "topic"))
	require.Empty(t, g.pending())
}

func TestTheHookEndsWhenItsGitIsKilled(t *testing.T) {
	g := newGated(t)
	g.env = append(g.env, "SPHINX_WAIT=1h")
	// The hook holds the pipe's other end for as long as it lives.
	git := g.command(g.Dir, "push")
	output, input, err := os.Pipe()
	require.NoError(t, err)
	git.Stderr = input
	require.NoError(t, git.Start())
	require.NoError(t, input.Close())
	require.Eventually(t, func() bool { return len(g.pending()) == 1 }, time.Minute, 50*time.Millisecond)

	require.NoError(t, git.Process.Kill())
	require.NoError(t, output.SetReadDeadline(time.Now().Add(time.Minute)))
	for err == nil {
		_, err = output.Read(make([]byte, 1024))
	}
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
	require.Error(t, git.Wait())
	require.Len(t, g.pending(), 1, "the check outlives it")
}

func TestASignalEndsTheExaminerToo(t *testing.T) {
	for _, provider := range []string{"command", "claude"} {
		t.Run(provider+"/interrupt", func(t *testing.T) { signalWhileExamining(t, provider, os.Interrupt, 130) })
		t.Run(provider+"/kill", func(t *testing.T) { signalWhileExamining(t, provider, os.Kill, -1) })
	}
}

func signalWhileExamining(t *testing.T, provider string, signal os.Signal, exitCode int) {
	g := newGated(t)
	dir := t.TempDir()
	pidFile, program := filepath.Join(dir, "pid"), filepath.Join(dir, "stand-in")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\nsleep 100 & echo $! > '"+pidFile+"'; wait\n"), 0o755))
	g.env = append(g.env, "SPHINX_PROVIDER="+provider, "SPHINX_COMMAND='"+program+"'", "SPHINX_PROGRAM="+program, "TMPDIR="+dir)
	sphinx := exec.Command("git-sphinx", "check", "--json")
	sphinx.Dir, sphinx.Env = g.Dir, g.env
	require.NoError(t, sphinx.Start())
	pid := 0
	require.Eventually(t, func() bool {
		content, _ := os.ReadFile(pidFile)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(content)))
		return pid != 0
	}, time.Minute, 20*time.Millisecond)

	require.NoError(t, sphinx.Process.Signal(signal))
	require.Error(t, sphinx.Wait())
	require.Equal(t, exitCode, sphinx.ProcessState.ExitCode())
	require.Eventually(t, func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	}, time.Minute, 20*time.Millisecond)
}

// readOnly runs a function with the git directory as an agent's sandbox has it.
// Root could write regardless, so it acts as another user.
func (g *gated) readOnly(do func()) {
	work := filepath.Dir(g.Dir)
	chmodAll := func(root string, change func(fs.FileMode) fs.FileMode) {
		require.NoError(g.t, filepath.Walk(root, func(path string, info fs.FileInfo, _ error) error {
			return os.Chmod(path, change(info.Mode()))
		}))
	}
	if os.Getuid() == 0 {
		program, err := exec.LookPath("git-sphinx")
		require.NoError(g.t, err)
		for _, dir := range []string{filepath.Dir(work), filepath.Dir(program), filepath.Dir(filepath.Dir(program))} {
			require.NoError(g.t, os.Chmod(dir, 0o755))
		}
		chown := func(owner string) { require.NoError(g.t, exec.Command("chown", "-R", owner, work).Run()) }
		chown("65534")
		g.user = &syscall.Credential{Uid: 65534, Gid: 65534}
		defer func() { g.user = nil; chown("0") }()
	}
	chmodAll(filepath.Join(g.Dir, ".git"), func(mode fs.FileMode) fs.FileMode { return mode &^ 0o222 })
	defer chmodAll(filepath.Join(g.Dir, ".git"), func(mode fs.FileMode) fs.FileMode { return mode | 0o200 })
	do()
}

func TestAReadOnlyRepository(t *testing.T) {
	g := newGated(t)
	push := func() (string, error) {
		cmd := g.command(g.Dir, "push", "--dry-run")
		cmd.Env = append(cmd.Env, "CODEX_SANDBOX=seatbelt")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	allowed := func() {
		out, err := push()
		require.NoError(t, err, out)
	}
	g.readOnly(func() {
		out, err := push()
		require.Error(t, err)
		require.Contains(t, out, "needs a check")
		require.Contains(t, out, "ask the person to run 'git sphinx check'")
		require.Contains(t, out, "permission denied")
	})
	g.passNext(g.Dir)
	g.readOnly(allowed)
	g.Commit(gittest.Files{"README.md": "Carried and exempt, with nowhere to say so.\n"})
	g.readOnly(allowed)
}
