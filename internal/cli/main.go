// Package cli is the command line. Each command parses its arguments, calls the
// packages that do the work, and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// The exit codes.
const (
	exitDone      = 0
	exitFailed    = 1
	exitRefused   = 2
	exitCancelled = 130
)

// An exitCode is an error that ends the program with nothing more to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs the program with its arguments, and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) (code int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	defer a.close()
	// Left alone, a panic exits with 2, which callers would read as a refusal.
	defer func() {
		if p := recover(); p != nil {
			a.complain(hint.Errorf("this is a bug; please report it with the lines above", "internal error: %v\n%s", p, debug.Stack()))
			code = exitFailed
		}
	}()
	err := a.rootFor(args).Run(ctx, append([]string{"git-sphinx"}, args...))
	if err != nil && ctx.Err() != nil {
		err = context.Canceled
	}
	return a.exit(err)
}

func (a *app) exit(err error) int {
	if err == nil {
		return exitDone
	} else if code, silent := errors.AsType[exitCode](err); silent {
		return int(code)
	}
	switch {
	case errors.Is(err, context.Canceled):
		a.say("cancelled")
		return exitCancelled
	case gate.IsStale(err):
		a.complain(hint.Wrap(err, "run the git command again, or 'git sphinx check' for what it would meet now"))
		return exitRefused
	case hint.IsRefusal(err):
		a.complain(err)
		return exitRefused
	}
	a.complain(err)
	return exitFailed
}

// complain prints what went wrong, then what to type.
func (a *app) complain(err error) {
	a.say("%s", err)
	a.advise(hint.Of(err))
}

// say prints a message for the person, on standard error.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stderr, "git sphinx:", safe.Text(fmt.Sprintf(format, args...)))
}

func (a *app) advise(advice string) {
	for line := range strings.Lines(advice) {
		fmt.Fprintln(a.stderr, "hint:", safe.Text(strings.TrimSuffix(line, "\n")))
	}
}
