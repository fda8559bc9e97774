// Package hooks makes git call `git sphinx hook`, beside whatever else it
// already calls, and can prove that it does.
//
// There are several routes from git to the program. More than one may be in
// place, because managers come and go and a team shares some of their files.
// Each route names itself on the command line and stands aside while a better
// one is live, so the gate runs once: see [Redundant].
package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-sphinx/git-sphinx/gitx"
)

// Route is one way in which git reaches the program.
type Route string

// The routes, best first.
const (
	File      Route = "file"       // a hook file of ours
	Config    Route = "config"     // hook.* keys, read by git 2.54 and newer
	Husky     Route = "husky"      // a block in husky's tracked script
	Lefthook  Route = "lefthook"   // a script in lefthook's local configuration
	Framework Route = "pre-commit" // an entry in .pre-commit-config.yaml
	Manual    Route = "manual"     // a line that someone wrote themselves
)

// The events that can hold git back.
const (
	PrePush   = "pre-push"
	PreCommit = "pre-commit"
)

var (
	gateEvents    = []string{PrePush, PreCommit}
	prepareEvents = []string{"post-commit", "post-merge", "post-rewrite"}
)

func allEvents() []string { return slices.Concat(gateEvents, prepareEvents) }

func gates(event string) bool { return slices.Contains(gateEvents, event) }

// Hook is one route for one event.
type Hook struct {
	Event string
	Route Route
	Where string // a file or a config key, for people to read
}

// Options says what [Install] writes.
type Options struct {
	Program      string // absolute path of git-sphinx; PATH is the fallback
	ModelProgram string // absolute path of a program that serves as the model, if one does
	Prepare      bool   // also hook the events after which questions can be prepared
	Files        bool   // write hook files even where git reads config hooks
}

// Report says what [Install] or [Uninstall] did.
type Report struct {
	Changed bool
	Hooks   []Hook   // the route that acts, for each event
	Notes   []string // sentences that the user should read
}

// editor carries one run's findings and what it has to report.
type editor struct {
	*layout
	Options
	Report
}

func (e *editor) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(e.Notes, note) {
		e.Notes = append(e.Notes, note)
	}
}

// Install wires this repository's hooks. A second run changes nothing.
func Install(ctx context.Context, repo *gitx.Repo, options Options) (Report, error) {
	e, err := newEditor(ctx, repo, options)
	if err != nil {
		return Report{}, err
	}
	for _, event := range allEvents() {
		if gates(event) || options.Prepare {
			err = e.wire(ctx, event)
		} else {
			err = e.unwire(ctx, event)
		}
		if err != nil {
			return e.Report, err
		}
	}
	err = errors.Join(e.set(ctx, modelProgramKey, options.ModelProgram), e.verify(ctx))
	return e.Report, err
}

// Uninstall removes what [Install] wrote and puts earlier hooks back.
func Uninstall(ctx context.Context, repo *gitx.Repo) (Report, error) {
	e, err := newEditor(ctx, repo, Options{})
	if err != nil {
		return Report{}, err
	}
	var errs []error
	for _, event := range allEvents() {
		errs = append(errs, e.unwire(ctx, event))
		if where := e.byHand(event); where != "" {
			e.note("%s calls git sphinx in a line that install did not write, so it was left alone.", e.shown(where))
		}
	}
	errs = append(errs, e.removeRelay(ctx), e.set(ctx, programKey, ""), e.set(ctx, modelProgramKey, ""))
	return e.Report, errors.Join(errs...)
}

func newEditor(ctx context.Context, repo *gitx.Repo, options Options) (*editor, error) {
	l, err := survey(ctx, repo)
	if err != nil {
		return nil, err
	}
	for _, event := range allEvents() {
		for _, path := range append(l.slots(event), l.relayFile(event)) {
			if err := l.checkFormat(path); err != nil {
				return nil, err
			}
		}
	}
	return &editor{layout: l, Options: options}, nil
}

// wire picks the routes for one event.
func (e *editor) wire(ctx context.Context, event string) error {
	if e.byHand(event) != "" {
		return errors.Join(e.removeConfig(ctx, event), e.removeFiles(event, ""))
	}
	if !e.configHooks {
		return e.wireFiles(ctx, event)
	}
	if err := e.putConfig(ctx, event); err != nil {
		return err
	}
	// Git runs config hooks before the hook file. Someone's own script has to
	// run first, and to be able to stop the quiz, so a file of ours chains it.
	if e.Files || e.liveFile(event) != "" || e.ownScript(event) {
		return e.wireFiles(ctx, event)
	}
	return nil
}

// wireFiles wires an event without the help of config hooks.
func (e *editor) wireFiles(ctx context.Context, event string) error {
	if e.expectsHusky() && gates(event) {
		if err := e.putHusky(ctx, event); err != nil {
			return err
		}
	}
	if e.expectsLefthook(event) {
		if err := e.putLefthook(event); err != nil {
			return err
		}
	}
	switch {
	case e.relayed():
		return e.putRelay(ctx, event)
	case e.huskyRuns(), e.lefthookRuns(event):
		return e.removeFiles(event, "") // one that the manager has put out of use
	case e.theirs == e.private:
		return e.putFile(event)
	default:
		return e.putRelay(ctx, event)
	}
}

func (e *editor) unwire(ctx context.Context, event string) error {
	return errors.Join(e.removeConfig(ctx, event), e.removeFiles(event, ""),
		e.removeRelayHook(event), e.removeHusky(event), e.removeLefthook(event))
}

// verify looks again with git's eyes, so that success is never reported for a
// hook that git will not run.
func (e *editor) verify(ctx context.Context) error {
	after, err := survey(ctx, e.repo)
	if err != nil {
		return err
	}
	for _, event := range allEvents() {
		if live := after.live(ctx, event); len(live) > 0 {
			e.Hooks = append(e.Hooks, live[0])
		} else if gates(event) {
			return after.whyDead(ctx, event)
		}
	}
	return nil
}
