//go:build unix

package stories

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
	"golang.org/x/term"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

const (
	enter, escape, ctrlC, ctrlJ = "\r", "\x1b[27u", "\x03", "\n"
	// prompt is in each of the scripted examiner's questions.
	prompt = "What happens to the job?"
)

// A desk is a repository with the hook installed and one commit to push.
type desk struct {
	*gittest.Repo
	t   *testing.T
	env []string
}

func newDesk(t *testing.T, env ...string) *desk {
	t.Parallel()
	r := gittest.New(t)
	work := filepath.Dir(r.Dir)
	for _, dir := range []string{"home", "tmp"} {
		require.NoError(t, os.Mkdir(filepath.Join(work, dir), 0o700))
	}
	d := &desk{Repo: r, t: t, env: slices.Concat(environment(work), []string{
		"PATH=" + os.Getenv("PATH"), "TMPDIR=" + filepath.Join(work, "tmp"), "TERM=xterm-256color", "SPHINX_UI=auto",
	}, env)}
	r.Commit(gittest.Files{"app.py": "def job(tries):\n    return tries > 1\n"})
	r.Git("push", "-q", "-u", "origin", "main")
	r.Commit(gittest.Files{"app.py": "def job(tries):\n    return tries > 2\n"})
	d.run("git sphinx install")
	return d
}

func (d *desk) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = d.Dir, d.env
	return cmd
}

// run runs a script, which must succeed, with no terminal.
func (d *desk) run(script string) string {
	d.t.Helper()
	cmd := d.command(script)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	out, err := cmd.CombinedOutput()
	require.NoError(d.t, err, "%s", out)
	return string(out)
}

func (d *desk) pushed() bool {
	return d.Git("rev-parse", "HEAD") == d.Git("--git-dir", d.Remote, "rev-parse", "main")
}

// A console is a script running on a pseudo-terminal that answers no query.
type console struct {
	t         *testing.T
	cmd       *exec.Cmd
	keys, tty *os.File
	modes     *term.State

	mu     sync.Mutex
	output []byte
	// typedAt is how much output there was when a key was last pressed.
	typedAt int
}

func (d *desk) start(script string) *console {
	keys, tty, err := pty.Open()
	require.NoError(d.t, err)
	require.NoError(d.t, pty.Setsize(keys, &pty.Winsize{Cols: 80, Rows: 24}))
	// The shell outlives the script, as a person's does, and tells its exit code.
	c := &console{t: d.t, cmd: d.command("trap : INT; " + script + `; echo "exit=$?."; read -r _`), keys: keys, tty: tty}
	c.modes, err = term.GetState(int(tty.Fd()))
	require.NoError(d.t, err)
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = tty, tty, tty
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	require.NoError(d.t, c.cmd.Start())
	d.t.Cleanup(func() {
		_ = syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL)
		_ = errors.Join(c.cmd.Wait(), tty.Close(), keys.Close())
	})
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			n, err := keys.Read(buffer)
			c.mu.Lock()
			c.output = append(c.output, buffer[:n]...)
			c.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return c
}

func (c *console) raw() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.output)
}

func (c *console) isFullScreen() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return bytes.LastIndex(c.output, []byte(ansi.SetModeAltScreenSaveCursor)) > bytes.LastIndex(c.output, []byte(ansi.ResetModeAltScreenSaveCursor))
}

func (c *console) press(keys ...string) {
	c.typedAt = len(c.raw())
	_, err := c.keys.WriteString(strings.Join(keys, ""))
	require.NoError(c.t, err)
}

// sees waits for a text to be written after the last key. A full screen writes
// only what differs and skips spaces, so it is asked to draw itself afresh.
func (c *console) sees(text string) {
	c.t.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(ansi.Strip(s)), "") }
	for look, deadline := 1, time.Now().Add(time.Minute); time.Now().Before(deadline); look++ {
		if strings.Contains(squeeze(c.raw()[c.typedAt:]), squeeze(text)) {
			return
		}
		if time.Sleep(25 * time.Millisecond); look%8 == 0 && c.isFullScreen() {
			_, _ = c.keys.WriteString("\x0c")
		}
	}
	require.FailNow(c.t, "the terminal never showed "+text, ansi.Strip(c.raw()))
}

// exits waits for the script to end with a code and the terminal as it found it.
func (c *console) exits(code string) {
	c.t.Helper()
	c.sees("exit=")
	c.sees("exit=" + code + ".")
	c.isRestored()
}

func (c *console) isRestored() {
	c.t.Helper()
	modes, err := term.GetState(int(c.tty.Fd()))
	require.NoError(c.t, err)
	require.Equal(c.t, c.modes, modes)
	require.False(c.t, c.isFullScreen())
	raw := c.raw()
	require.GreaterOrEqual(c.t, strings.LastIndex(raw, ansi.ShowCursor), strings.LastIndex(raw, ansi.HideCursor))
	require.GreaterOrEqual(c.t, strings.LastIndex(raw, ansi.ResetModeBracketedPaste), strings.LastIndex(raw, ansi.SetModeBracketedPaste))
}
