package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-sphinx/git-sphinx/receipts"
)

// A Waiter gives a person the chance to pass the open checks. It returns nil
// when it is worth looking again, which is all that its word counts for, and an
// error to give up. Its context ends early if a snapshot goes stale, or if
// the checks are settled from elsewhere.
type Waiter func(ctx context.Context, open []*Check) error

// ErrSettled is the cause with which a [Waiter]'s context ends when git may go on.
var ErrSettled = errors.New("the checks are settled")

// A Release says why git may go on with one snapshot.
type Release struct {
	Snapshot *Snapshot
	Standing Standing
	// Empty is the scope, if it was found just now to have nothing to ask about.
	Empty *Scope
	// Unchecked is set if git goes on with neither a pass nor a skip.
	Unchecked receipts.Action
	// Err is what stood in the way of a check in advisory mode.
	Err error
}

// An operation is the snapshots of one run of git, on their way to a decision.
type operation struct {
	gate     *Gate
	releases []Release
}

// Decide returns without error only if git may go on with all the snapshots of
// one operation. For those that have no receipt it saves a check and calls wait.
func (g *Gate) Decide(ctx context.Context, snapshots []*Snapshot, wait Waiter) ([]Release, error) {
	op := &operation{gate: g}
	for _, s := range snapshots {
		op.releases = append(op.releases, Release{Snapshot: s})
	}
	for settled := false; !settled; {
		var err error
		if settled, err = op.step(ctx, wait); err == nil {
			continue
		}
		if settled = ctx.Err() == nil && !errors.Is(err, context.Canceled) && op.excuse(ctx, err); !settled {
			return nil, err
		}
	}
	op.logUnchecked(ctx)
	return op.releases, nil
}

// step looks once and, unless git may go on, waits until it is worth another.
func (op *operation) step(ctx context.Context, wait Waiter) (settled bool, err error) {
	if err := op.revalidate(ctx); err != nil {
		return false, err
	}
	if settled, err := op.read(ctx); settled || err != nil {
		return settled, err
	}
	open, err := op.open(ctx)
	if err != nil || len(open) == 0 {
		return false, err
	}
	return false, op.wait(ctx, open, wait)
}

// revalidate covers every snapshot, since one that passed earlier can go stale
// while another is answered.
func (op *operation) revalidate(ctx context.Context) error {
	for _, r := range op.releases {
		if err := op.gate.Revalidate(ctx, r.Snapshot); IsStale(err) {
			return fmt.Errorf("the %s changed while Git was waiting: %w", r.Snapshot.Describe(), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// read takes every standing from the store at one instant, and reports whether
// git may go on.
func (op *operation) read(ctx context.Context) (settled bool, err error) {
	err = op.gate.Store.View(ctx, func(tx *receipts.Tx) error {
		pause, err := tx.Pause()
		for i := range op.releases {
			r := &op.releases[i]
			if err == nil {
				r.Standing, err = StandingIn(tx, r.Snapshot)
			}
			switch {
			case r.Standing != Standing{}:
				r.Unchecked = ""
			case r.Snapshot.rules.Policy.Mode == OnDemand:
				r.Unchecked = receipts.ActionOnDemand
			case pause != nil:
				r.Unchecked = receipts.ActionPaused
			}
		}
		return err
	})
	return err == nil && !slices.ContainsFunc(op.releases, Release.blocks), err
}

func (r Release) blocks() bool {
	return r.Standing.Held() || !r.Standing.Releases() && r.Empty == nil && r.Unchecked == ""
}

// open saves a check for each snapshot that blocks git, and returns those that
// need a person.
func (op *operation) open(ctx context.Context) ([]*Check, error) {
	var open []*Check
	for i := range op.releases {
		r := &op.releases[i]
		if !r.blocks() {
			continue
		}
		c, err := op.gate.Open(ctx, r.Snapshot)
		switch {
		case err != nil:
			return nil, err
		case r.Standing.Held() || c.unfinished():
			open = append(open, c)
		case len(c.Scope.Files) == 0:
			r.Empty = c.Scope
		}
	}
	return open, nil
}

// Watching reads the store often, since that is cheap, and revalidates at every
// few looks.
const (
	lookEvery       = 100 * time.Millisecond
	revalidateEvery = 5
)

func (op *operation) wait(ctx context.Context, open []*Check, wait Waiter) error {
	waitCtx, stop := context.WithCancelCause(ctx)
	watcher := &operation{gate: op.gate, releases: slices.Clone(op.releases)}
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		stop(watcher.watch(waitCtx))
	}()
	err := wait(waitCtx, open)
	cause := context.Cause(waitCtx)
	stop(nil)
	<-watched
	if errors.Is(cause, ErrSettled) || IsStale(err) && IsStale(op.revalidate(ctx)) {
		return nil // the next look tells which
	} else if cause != nil {
		return cause
	}
	return err
}

// watch returns when there is no more to wait for.
func (op *operation) watch(ctx context.Context) error {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for look := 1; ; look++ {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		// Not ctx: cancelling a read would end the object reader, which is shared.
		quiet := context.WithoutCancel(ctx)
		if look%revalidateEvery == 0 {
			if err := op.revalidate(quiet); err != nil {
				return err
			}
		}
		if settled, _ := op.read(ctx); settled { // an error shows at the last look
			return ErrSettled
		}
	}
}

// excuse reports whether git may go on although something stood in the way. That
// takes a mode that refuses nothing, both at capture and now, for each snapshot
// that has no pass; and a pass that is held is never excused.
func (op *operation) excuse(ctx context.Context, cause error) bool {
	_, unread := op.read(ctx)
	current, err := op.gate.Rules()
	excused := false
	for i := range op.releases {
		r := &op.releases[i]
		s := r.Snapshot
		switch mode := s.rules.Policy.Mode; {
		case err != nil || r.Standing.Held():
			return false
		case mode == Block || current.Policy.Mode == Block && s.coveredBy(current.Policy):
			if unread != nil || r.blocks() || op.gate.Revalidate(ctx, s) != nil {
				return false
			}
		case !r.Standing.Releases() || IsStale(cause):
			r.Standing, r.Unchecked, r.Err, excused = Standing{}, receipts.Action(mode), cause, true
		}
	}
	return excused
}

func (op *operation) logUnchecked(ctx context.Context) {
	for _, r := range op.releases {
		if r.Unchecked != "" {
			op.gate.log(ctx, r.Snapshot.entry(r.Unchecked, ""))
		}
	}
}

// log does its best: a way out is no use if a full disk closes it.
func (g *Gate) log(ctx context.Context, entry receipts.Entry) {
	err := g.Store.Update(ctx, func(tx *receipts.Tx) error { return tx.Log(entry) })
	if err != nil && g.Store.Warn != nil {
		g.Store.Warn(err)
	}
}

// A captureError is a failure to capture a snapshot whose mode is known.
type captureError struct {
	error
	mode Mode
}

func (e captureError) Unwrap() error { return e.error }

// Waives reports whether git may go on although capture failed with err, since
// the gate is paused or its mode refuses nothing. It logs that.
func (g *Gate) Waives(ctx context.Context, err error) bool {
	entry := receipts.Entry{Reason: err.Error()}
	if failed, ok := errors.AsType[captureError](err); ok && failed.mode != Block {
		entry.Action = receipts.Action(failed.mode)
	} else if pause, _ := g.Paused(ctx); pause != nil {
		entry.Action = receipts.ActionPaused
	} else {
		return false
	}
	g.log(ctx, entry)
	return true
}
