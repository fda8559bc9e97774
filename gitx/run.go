package gitx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// A Call describes one run of git.
type Call struct {
	Args  []string
	Stdin io.Reader
	// Stdout and Stderr, if set, get git's output in place of the result and
	// the [Error].
	Stdout, Stderr io.Writer
	// Env holds more variables, as NAME=value.
	Env []string
	// AsUser runs git as the person would: with hooks, replace refs and lazy
	// fetching. It is for pushing, fetching and reading settings, never for
	// reading a change.
	AsUser bool
}

// An Error is a run of git that failed.
type Error struct {
	Args []string
	// ExitCode is -1 if git did not start or was killed. 1 often means "no".
	ExitCode int
	Stderr   string
	Err      error
}

func (e *Error) Error() string {
	reason := strings.TrimPrefix(strings.TrimSpace(e.Stderr), "fatal: ")
	if reason == "" {
		reason = e.Err.Error()
	}
	return fmt.Sprintf("git %s: %s", e.Args[0], reason)
}

// Unwrap returns the error of the process.
func (e *Error) Unwrap() error { return e.Err }

// ExitCode returns the exit code of the git run behind err, or -1.
func ExitCode(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.ExitCode
	}
	return -1
}

// Git runs git in dir, detached from any repository that the environment names.
// It is for commands such as init and clone.
func Git(ctx context.Context, dir string, call Call) ([]byte, error) {
	return run(ctx, dir, foreignEnviron(), call)
}

// Do runs git in the repository and returns its standard output.
func (r *Repo) Do(ctx context.Context, call Call) ([]byte, error) {
	return run(ctx, r.dir(), r.env, call)
}

// Run runs a git command that reads, and returns its output less the last line
// break. No setting of the repository can make it run a program or fetch.
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	out, err := r.Do(ctx, Call{Args: args})
	return strings.TrimSuffix(string(out), "\n"), err
}

func run(ctx context.Context, dir string, env []string, call Call) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := command(ctx, dir, env, call)
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return stdout.Bytes(), failure(call.Args, stderr.String(), err)
	}
	return stdout.Bytes(), nil
}

func failure(args []string, stderr string, err error) error {
	e := &Error{Args: args, ExitCode: -1, Stderr: stderr, Err: err}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		e.ExitCode = exit.ExitCode()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return hint.Wrap(e, "install git 2.39 or newer and put it on PATH")
	}
	return e
}

func command(ctx context.Context, dir string, env []string, call Call) *exec.Cmd {
	args := call.Args
	if !call.AsUser {
		// Git 2.39 lets core.useReplaceRefs override the flag, so both are set.
		args = append([]string{
			"--no-replace-objects", "--literal-pathspecs", "--no-optional-locks",
			"-c", "core.useReplaceRefs=false", "-c", "core.fsmonitor=false",
			"-c", "core.hooksPath=" + os.DevNull, "-c", "core.quotePath=false",
			"-c", "log.showSignature=false",
		}, args...)
		env = without(env, "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
		env = append(env, "GIT_GRAFT_FILE=", "GIT_NO_LAZY_FETCH=1", "GIT_FLUSH=1", "LC_ALL=C")
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(env, call.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = call.Stdin, call.Stdout, call.Stderr
	// An interrupt lets git remove its lock files. Windows can send none, and kills.
	if runtime.GOOS != "windows" {
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	}
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

// foreignEnviron is the environment less the variables with which git points a
// hook at its repository.
func foreignEnviron() []string {
	return without(os.Environ(), "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
		"GIT_IMPLICIT_WORK_TREE", "GIT_SHALLOW_FILE")
}

// EnvironWithoutGit returns the environment for a program that is not git: it
// has no GIT_* variable, so the program cannot act on a hook's repository.
func EnvironWithoutGit() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
}

func without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(names, name)
	})
}
