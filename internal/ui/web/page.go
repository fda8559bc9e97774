// Package web shows checks on a page in the person's browser. The page is served
// on loopback, behind a token, for as long as git or the command waits.
//
// The server holds everything that the page shows, so a reload or a second tab
// loses nothing. The page sends actions and draws the [state] that comes back.
package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// Options say what the page stands in for.
type Options struct {
	// GitWaits is set in a hook, where the gate watches the snapshots and git goes
	// on after the pass. Otherwise the page watches them itself.
	GitWaits bool
}

// A Page is a running server for the checks of one operation.
type Page struct {
	gate    *gate.Gate
	checks  []ui.Check
	options Options
	server  *server
	diffs   diffs
	// withdraw takes the address out of the store.
	withdraw func()

	// Work for the examiner runs under life rather than under a request, so that
	// a reload neither abandons nor repeats it.
	life    context.Context
	endLife context.CancelFunc
	work    sync.WaitGroup
	wake    chan struct{}

	mu    sync.Mutex
	views []quiz.View
	// turn counts the actions taken. Each must quote it, so none is taken twice.
	turn     int
	judging  *judging
	writing  bool
	paused   bool
	failure  *failure
	last     *outcome
	deadline time.Time
	ending   *ending
	feed     feed
}

// Open starts serving the checks. Call [Page.Wait] next, which also closes it.
func Open(ctx context.Context, g *gate.Gate, checks []ui.Check, options Options) (*Page, error) {
	p := &Page{gate: g, checks: checks, options: options, wake: make(chan struct{}, 1)}
	if err := p.look(ctx); err != nil {
		return nil, err
	}
	var err error
	if p.server, err = listen(); err != nil {
		return nil, err
	}
	p.life, p.endLife = context.WithCancel(context.WithoutCancel(ctx))
	p.withdraw = p.announce(ctx)
	p.publish()
	p.server.serve(p.routes())
	return p, nil
}

// URL returns the page's address. Whoever has it can answer, so it is for the
// person's eyes only.
func (p *Page) URL() string { return p.server.url() }

const (
	lookEvery       = 150 * time.Millisecond
	revalidateEvery = time.Second
)

// Wait returns nil once every check is passed or skipped, [ui.ErrPaused] if the
// person leaves it for later, and otherwise the cause of ctx or what went wrong.
// Before it returns, the page is shown the ending and the server is closed.
func (p *Page) Wait(ctx context.Context) error {
	p.mu.Lock()
	p.deadline, _ = ctx.Deadline()
	p.mu.Unlock()
	err := p.run(ctx)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	p.close(context.WithoutCancel(ctx), err)
	return err
}

func (p *Page) run(ctx context.Context) error {
	for revalidated := time.Now(); ; {
		started := time.Now()
		if done, err := p.step(ctx); done || err != nil {
			return err
		}
		if !p.options.GitWaits && time.Since(revalidated) > revalidateEvery {
			if err := p.revalidate(ctx); err != nil {
				return err
			}
			revalidated = time.Now()
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(max(lookEvery, min(5*time.Since(started), revalidateEvery))): // a huge check is slow to read
		case <-p.wake:
		}
	}
}

// step takes in what any front end has done, and has a question written if the
// current check lacks one.
func (p *Page) step(ctx context.Context) (done bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.look(ctx); err != nil {
		return true, err
	}
	i := p.current()
	switch {
	case i < 0:
		return true, nil
	case p.paused:
		return true, ui.ErrPaused
	}
	p.advance()
	return false, nil
}

// advance does what the latest views call for, and tells the page.
func (p *Page) advance() {
	i := p.current()
	if i < 0 {
		return // the ending is the next thing to tell
	}
	view := p.views[i]
	if f := p.failure; f != nil && (f.check != i || f.question != questionID(view)) {
		p.failure = nil // another front end got past it
	}
	if view.Question == nil && !view.Over() && !p.writing && p.judging == nil && p.failure == nil && p.life.Err() == nil {
		p.writing = true
		p.work.Go(func() { p.write(i) })
	}
	p.publish()
}

func (p *Page) write(i int) {
	err := recovering(func() error {
		_, err := p.checks[i].Session.Next(p.life)
		return err
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.writing = false; err != nil && p.life.Err() == nil {
		p.failure = newFailure(i, "", err)
	}
	p.nudge()
}

// recovering makes an examiner's panic a failure like any other. Away from the
// main goroutine it would end the hook, or leave the page grading for ever.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

func (p *Page) nudge() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// look reads where every check stands.
func (p *Page) look(ctx context.Context) error {
	views := make([]quiz.View, len(p.checks))
	for i, c := range p.checks {
		var err error
		if views[i], err = c.Session.View(ctx); err != nil {
			return err
		}
	}
	p.views = views
	return nil
}

// current returns the first check that needs the person, or -1.
func (p *Page) current() int {
	return slices.IndexFunc(p.views, func(v quiz.View) bool { return !v.Over() || v.Held })
}

func questionID(v quiz.View) string {
	if v.Question == nil {
		return ""
	}
	return v.Question.ID
}

func (p *Page) revalidate(ctx context.Context) error {
	for i, c := range p.checks {
		p.mu.Lock()
		practice := p.views[i].Practice
		p.mu.Unlock()
		if practice {
			continue
		}
		if err := p.gate.Revalidate(ctx, c.Session.Check().Snapshot); err != nil {
			return err
		}
	}
	return nil
}

// close lets the action under way finish first, since the gate can notice a pass
// before the answer that earned it has returned with its feedback.
func (p *Page) close(ctx context.Context, cause error) {
	p.mu.Lock()
	p.endLife()
	p.mu.Unlock()
	p.work.Wait()
	p.withdraw()

	p.mu.Lock()
	_ = p.look(ctx) // failing that, the last views serve
	if errors.Is(cause, gate.ErrSettled) {
		cause = nil
	}
	p.ending = p.endingFor(cause)
	p.publish()
	p.mu.Unlock()

	p.feed.awaitEnding()
	p.server.close()
}
