package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A Pass says how a check was passed.
type Pass struct {
	Examiners []string
	Via       string
	Misses    int
	// Hold keeps git waiting until [Gate.Release]. A pass that carries from a held
	// one is held regardless.
	Hold bool
}

// Pass puts a check's receipt in the transaction that saves its last answer. The
// caller has revalidated the snapshot.
func (g *Gate) Pass(ctx context.Context, tx *receipts.Tx, c *Check, pass Pass) error {
	r, err := g.newReceipt(ctx, tx, c)
	if err != nil {
		return err
	}
	r.Outcome, r.Examiner = receipts.Passed, joinNames(pass.Examiners)
	r.Via, r.Misses, r.Held = pass.Via, pass.Misses, pass.Hold || r.Held
	if err := tx.PutReceipt(r); err != nil {
		return err
	}
	return tx.Prune()
}

// newReceipt returns a receipt for a check that expires no later than those it
// carries from, and that is held if one of them is.
func (g *Gate) newReceipt(ctx context.Context, tx *receipts.Tx, c *Check) (*receipts.Receipt, error) {
	settings, err := g.settings(ctx)
	if err != nil {
		return nil, err
	}
	s, now := c.Snapshot, tx.Now().UTC()
	r := &receipts.Receipt{
		ID: s.ID, Outcome: receipts.Exempt, Event: string(s.Event), Remote: s.Remote, URL: s.URL, Ref: s.Ref,
		Base: s.Base, Head: s.Head, Inputs: s.Inputs, Lineage: s.lineage(g.Repo.CommonDir), Level: string(c.Scope.Level),
		Edits: c.Scope.Edits(), Carried: c.Scope.Carried, Parents: c.Scope.Parents,
		PassedAt: now, ExpiresAt: now.Add(settings.ReceiptLife),
	}
	var examiners []string
	for _, id := range r.Parents {
		parent, err := tx.Receipt(id)
		if err != nil {
			return nil, err
		} else if parent == nil {
			r.ExpiresAt = now
			continue
		}
		if parent.EditsExpiry().Before(r.ExpiresAt) {
			r.ExpiresAt = parent.EditsExpiry()
		}
		r.Outcome, r.Held = receipts.Carried, r.Held || parent.Held
		examiners = append(examiners, strings.Split(parent.Examiner, "+")...)
	}
	if own := now.Add(settings.ReceiptLife); len(r.Edits) > 0 && own.After(r.ExpiresAt) {
		r.EditsExpireAt = own
	}
	r.Examiner = joinNames(examiners)
	return r, nil
}

func joinNames(names []string) string { return strings.Join(set(slices.Clone(names)), "+") }

// passUnasked records the pass of an empty scope. That pass follows from the
// content alone, so it stands even if the store cannot be written, unless it
// carries from a pass that is held.
func (g *Gate) passUnasked(ctx context.Context, c *Check) error {
	var r *receipts.Receipt
	derive := func(tx *receipts.Tx) (err error) {
		r, err = g.newReceipt(ctx, tx, c)
		return err
	}
	err := g.Store.Update(ctx, func(tx *receipts.Tx) error {
		if standing, err := StandingIn(tx, c.Snapshot); err != nil || standing.Receipt != nil {
			return err
		}
		if err := derive(tx); err != nil {
			return err
		}
		if err := tx.PutReceipt(r); err != nil || !r.Held {
			return cmp.Or(err, tx.Prune())
		}
		return putCheck(tx, &receipts.Check{ID: r.ID, Status: receipts.StatusPassed, CreatedAt: tx.Now(), AskedAt: tx.Now()}, c)
	})
	if errors.Is(err, receipts.ErrNotSaved) && g.Store.View(ctx, derive) == nil && !r.Held {
		return nil
	}
	return err
}

// Release lets git go on with a pass that was held, and with those that it
// carries from.
func (g *Gate) Release(ctx context.Context, id string) error {
	return g.Store.Update(ctx, func(tx *receipts.Tx) error {
		for ids := []string{id}; len(ids) > 0; ids = ids[1:] {
			r, err := tx.Receipt(ids[0])
			if err != nil {
				return err
			} else if r == nil || !r.Held {
				continue
			}
			r.Held, ids = false, append(ids, r.Parents...)
			if err := tx.PutReceipt(r); err != nil {
				return err
			}
		}
		return nil
	})
}

// Skip lets one check's snapshot through unchecked, and logs why. It is no pass:
// it leaves no receipt, and nothing carries from it.
func (g *Gate) Skip(ctx context.Context, c *Check, reason string) error {
	if reason = strings.TrimSpace(reason); reason == "" {
		return hint.New("a skip needs a reason", `say why, as in: git sphinx skip --reason "production is down"`)
	}
	settings, err := g.settings(ctx)
	if err != nil {
		return err
	}
	return g.Store.Update(ctx, func(tx *receipts.Tx) error {
		if standing, err := StandingIn(tx, c.Snapshot); err != nil || standing.Releases() {
			return err
		} else if standing.Held() {
			return hint.New("this check has passed, and is held", "run 'git sphinx check' to let git go on")
		}
		now := tx.Now().UTC()
		saved := &receipts.Check{
			ID: c.Snapshot.ID, Status: receipts.StatusSkipped, CreatedAt: now, AskedAt: now,
			Skip: &receipts.Skip{Reason: reason, At: now, ExpiresAt: now.Add(settings.ReceiptLife)},
		}
		if err := tx.Log(c.Snapshot.entry(receipts.ActionSkip, reason)); err != nil {
			return err
		}
		return putCheck(tx, saved, c)
	})
}

func (s *Snapshot) entry(action receipts.Action, reason string) receipts.Entry {
	return receipts.Entry{Action: action, ID: s.ID, Event: string(s.Event), Ref: s.Ref, Head: s.Head, Reason: reason}
}

// Pause switches the gate off for a time or, given 0, until [Gate.Resume].
func (g *Gate) Pause(ctx context.Context, length time.Duration, reason string) error {
	return g.Store.Update(ctx, func(tx *receipts.Tx) error {
		pause := &receipts.Pause{Reason: reason, At: tx.Now().UTC()}
		if length > 0 {
			pause.Until = pause.At.Add(length)
		}
		return cmp.Or(tx.Log(receipts.Entry{Action: receipts.ActionPause, Reason: reason}), tx.SetPause(pause))
	})
}

// Resume ends a pause, and reports whether there was one.
func (g *Gate) Resume(ctx context.Context) (resumed bool, err error) {
	err = g.Store.Update(ctx, func(tx *receipts.Tx) error {
		pause, err := tx.Pause()
		if resumed = pause != nil; !resumed {
			return err
		}
		return cmp.Or(tx.Log(receipts.Entry{Action: receipts.ActionResume}), tx.SetPause(nil))
	})
	return resumed, err
}

// Paused returns the pause in force, or nil.
func (g *Gate) Paused(ctx context.Context) (pause *receipts.Pause, err error) {
	err = g.Store.View(ctx, func(tx *receipts.Tx) error {
		pause, err = tx.Pause()
		return err
	})
	return pause, err
}
