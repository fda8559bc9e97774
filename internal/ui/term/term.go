// Package term shows checks on the controlling terminal, either on a full screen
// or as plain lines. It never reads a hook's standard input, which is git's.
package term

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	xterm "golang.org/x/term"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/ui"
)

// Options say how checks are shown.
type Options struct {
	// Plain asks for lines of text, as do TERM=dumb and ACCESSIBLE.
	Plain bool
	// Title, if set, names what a check is about, in place of its destination.
	Title func(check int) string
}

// Available reports whether there is a terminal to ask on: it opens, and this
// process is in its foreground.
func Available() bool {
	t, err := openTerminal()
	if err == nil {
		t.close()
	}
	return err == nil
}

// Run takes a person through the checks in turn. It returns nil once they are
// over and none is held, [ui.ErrPaused] if the person leaves one for later, and
// [context.Canceled] on Ctrl-C or a signal. If ctx ends, it returns the cause,
// unless that is the gate's word that all is settled. However it ends, the
// terminal is as it was, but for a summary.
func Run(ctx context.Context, checks []ui.Check, options Options) error {
	t, err := openTerminal()
	if err != nil {
		return hint.Refuse(err, "run 'git sphinx check' in a terminal")
	}
	defer t.close()
	return run(ctx, checks, options, func(stop context.CancelCauseFunc) display {
		if options.Plain || !t.suitsFullScreen() {
			return newPlain(&lineReader{in: t.in, pasted: t.pasted}, t.out, t.width())
		}
		return newScreen(t, stop)
	})
}

// RunLines is like [Run] in plain mode, on any streams. Each line of input is one
// reply, and the end of the input is a pause.
func RunLines(ctx context.Context, checks []ui.Check, options Options, in io.Reader, out io.Writer) error {
	return run(ctx, checks, options, func(context.CancelCauseFunc) display {
		return newPlain(&lineReader{in: in}, out, 0)
	})
}

func run(ctx context.Context, checks []ui.Check, options Options, open func(stop context.CancelCauseFunc) display) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	go func() {
		select {
		case <-signals:
			stop(context.Canceled)
		case <-ctx.Done():
		}
	}()
	f := &flow{checks: checks, title: options.Title, display: open(stop)}
	defer func() { f.display.close(f.summary(context.WithoutCancel(ctx))) }()
	return f.run(ctx)
}

// A terminal is the controlling terminal, opened apart from the standard streams.
type terminal struct{ in, out *os.File }

var errNoTerminal = errors.New("there is no terminal to ask on")

func (t *terminal) close() {
	_ = t.in.Close()
	_ = t.out.Close()
}

// width returns the number of columns, or 0 if that is unknown.
func (t *terminal) width() int {
	width, _, _ := xterm.GetSize(int(t.out.Fd()))
	return width
}

func (t *terminal) suitsFullScreen() bool {
	kind := os.Getenv("TERM")
	if kind == "dumb" || kind == "" && runtime.GOOS != "windows" || os.Getenv("ACCESSIBLE") != "" {
		return false
	}
	// A terminal that has never been given a size is taken to be 80 by 24.
	width, height, err := xterm.GetSize(int(t.out.Fd()))
	return err == nil && (width == 0 || width >= 40 && height >= 14)
}
