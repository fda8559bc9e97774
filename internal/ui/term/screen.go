package term

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// A screen is the display that takes the whole terminal. It does so only when it
// has something to ask: until then, keys are left for the shell.
type screen struct {
	terminal *terminal
	stop     context.CancelCauseFunc
	actions  chan action

	// seen is the last outcome that was on the screen.
	seen *outcome
	// endSpinner is set while a line says what is being waited for.
	endSpinner func()
	program    *tea.Program
	ended      chan struct{}
}

func newScreen(t *terminal, stop context.CancelCauseFunc) *screen {
	return &screen{terminal: t, stop: stop, actions: make(chan action, 1)}
}

func (s *screen) show(sc scene) {
	s.stopSpinner()
	s.seen = sc.last
	switch {
	case s.program != nil:
		s.program.Send(sc)
	case sc.phase == working:
		s.endSpinner = spin(s.writer(), sc.work)
	default:
		s.start(sc)
	}
}

func (s *screen) start(first scene) {
	profile := colourProfile()
	s.ended = make(chan struct{})
	s.program = tea.NewProgram(newModel(first, s.actions, s.stop, profile == colorprofile.TrueColor),
		tea.WithInput(s.terminal.in), tea.WithOutput(s.terminal.out), tea.WithColorProfile(profile), tea.WithoutSignalHandler(),
		tea.WithFPS(120)) // the first question waits for the first frame
	go func() {
		defer close(s.ended)
		if _, err := s.program.Run(); errors.Is(err, tea.ErrProgramPanic) {
			s.stop(fmt.Errorf("show the check: %w", err))
		} else if err != nil { // the terminal has gone
			s.stop(fmt.Errorf("%w: %w", context.Canceled, err))
		}
	}()
}

func (s *screen) await(ctx context.Context) (action, error) {
	select {
	case act := <-s.actions:
		return act, nil
	case <-ctx.Done():
		return action{}, context.Cause(ctx)
	}
}

func (s *screen) close(sum summary) {
	if s.stopSpinner(); s.program != nil {
		s.program.Send(tea.QuitMsg{})
		<-s.ended
	}
	var lines []string
	if last := sum.last; last != nil {
		lines = append(lines, last.styled())
		feedback := last.feedback
		if last == s.seen { // a reminder will do
			feedback, _, _ = strings.Cut(feedback, "\n\n")
		}
		if width := min(cmp.Or(s.terminal.width(), 80), 100); feedback != "" {
			lines = append(lines, hang("  ", prose(feedback, plainInk, width-3))...)
		}
	}
	for _, passed := range sum.passed {
		lines = append(lines, goodInk.emboldened().on("✓ ")+strongInk.on(passed))
	}
	if lines != nil {
		fmt.Fprintln(s.writer(), strings.Join(lines, "\n"))
	}
}

func (s *screen) writer() io.Writer {
	return &colorprofile.Writer{Forward: s.terminal.out, Profile: colourProfile()}
}

func (s *screen) stopSpinner() {
	if s.endSpinner != nil {
		s.endSpinner()
		s.endSpinner = nil
	}
}

const (
	frameEvery = 100 * time.Millisecond
	// patience is how long work may take before it is worth a spinner.
	patience = 200 * time.Millisecond
)

// spinner returns a frame of the spinner for work that has taken some time.
func spinner(work string, taken time.Duration) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	line := accentInk.on(string(frames[int(taken/frameEvery)%len(frames)])) + " " + work + "…"
	if taken >= 3*time.Second {
		line += faintInk.on(" " + taken.Truncate(time.Second).String())
	}
	return line
}

// spin keeps a spinner on the current line, until end is called.
func spin(out io.Writer, work string) (end func()) {
	done, ended, began := make(chan struct{}), make(chan struct{}), time.Now()
	go func() {
		defer close(ended)
		for wait := patience; ; wait = frameEvery {
			select {
			case <-time.After(wait):
				fmt.Fprint(out, "\r"+spinner("git sphinx: "+strings.ToLower(work), time.Since(began))+ansi.EraseLineRight)
			case <-done:
				if wait != patience {
					fmt.Fprint(out, "\r"+ansi.EraseLineRight)
				}
				return
			}
		}
	}()
	return func() {
		close(done)
		<-ended
	}
}
