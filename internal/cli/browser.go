package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/internal/ui/web"
)

// errNoPage means that the page could not be served, as in a sandbox.
var errNoPage = web.ErrNoLoopback

// hasDesktop reports whether a browser can be opened for the person.
func hasDesktop() bool { return web.HasDesktop() }

// inBrowser serves the checks on one page. It returns nil once they are all over
// and none is held, and otherwise [ui.ErrPaused], [errNoPage] or what went wrong.
// If a page is already showing the check, it only brings that back.
func (a *app) inBrowser(ctx context.Context, g *gate.Gate, checks []ui.Check) error {
	snapshot := checks[0].Session.Check().Snapshot
	if url := a.pageOf(ctx, g, snapshot.ID); url != "" {
		a.say("answer at %s", url)
		a.advise("that page was already open for the " + snapshot.Describe())
		web.Launch(url)
		return exitCode(exitDone)
	}
	err := a.servePage(ctx, g, checks, web.Options{})
	if errors.Is(err, errNoPage) {
		return hint.Wrap(err, "run 'git sphinx check' in a terminal instead")
	}
	return err
}

// inBrowserForGit is like inBrowser for a hook, where git waits for the page.
func (a *app) inBrowserForGit(ctx context.Context, g *gate.Gate, open []*gate.Check) error {
	checks, err := a.sessions(ctx, g, viaBrowser, open...)
	if err != nil {
		return err
	}
	return a.servePage(ctx, g, checks, web.Options{GitWaits: true})
}

func (a *app) servePage(ctx context.Context, g *gate.Gate, checks []ui.Check, options web.Options) error {
	page, err := web.Open(ctx, g, checks, options)
	if err != nil {
		return err
	}
	// Editors show little more than the first line, and link the address in it.
	a.say("answer at %s", page.URL())
	if options.GitWaits {
		a.advise(fmt.Sprintf("the %s needs a check; git goes on by itself after the pass", checks[0].Session.Check().Snapshot.Describe()))
	} else {
		a.advise("the page is served until the check is over; Ctrl-C leaves it for later")
	}
	go web.Launch(page.URL()) // if none opens, the address is there to follow
	return page.Wait(ctx)
}

// pageOf returns the address of the live page that shows a check, or "".
func (a *app) pageOf(ctx context.Context, g *gate.Gate, id string) string {
	return web.Find(ctx, g.Store, id)
}
