package gate

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A Check is a snapshot with its scope: the subject of one quiz.
type Check struct {
	Snapshot *Snapshot `json:"snapshot"`
	Scope    *Scope    `json:"scope"`
	// Tracking is the destination's remote-tracking ref when git last asked.
	Tracking string `json:"tracking,omitempty"`
	// Status is as of when the check was opened or listed.
	Status receipts.Status `json:"-"`

	// matched is a saved subject that is known to have this scope. Front ends
	// poll, and the subject of a large change takes long to decode.
	matched atomic.Pointer[json.RawMessage]
}

// Standing is what the stored state says about a snapshot.
type Standing struct {
	// Receipt and Skip are live, or nil.
	Receipt *receipts.Receipt
	Skip    *receipts.Skip
}

// Releases reports whether git may go on.
func (s Standing) Releases() bool {
	if s.Receipt != nil {
		return !s.Receipt.Held
	}
	return s.Skip != nil
}

// Held reports whether the snapshot passed, and waits for the person's word.
func (s Standing) Held() bool { return s.Receipt != nil && s.Receipt.Held }

// accepts reports whether a receipt's examiner satisfies the snapshot's policy.
func (s *Snapshot) accepts(r *receipts.Receipt) bool {
	return r.Outcome != receipts.Passed || r.UsedModel() || s.rules == nil || !s.rules.Policy.RequireModel
}

// StandingIn reads a snapshot's standing within a transaction.
func StandingIn(tx *receipts.Tx, s *Snapshot) (Standing, error) {
	r, err := tx.Receipt(s.ID)
	if err != nil {
		return Standing{}, err
	} else if r != nil && r.Live(tx.Now()) && s.accepts(r) {
		return Standing{Receipt: r}, nil
	}
	saved, err := tx.Check(s.ID)
	if saved != nil && saved.Skip.Live(tx.Now()) {
		return Standing{Skip: saved.Skip}, nil
	}
	return Standing{}, err
}

// Standing reads a snapshot's standing, under the lock that its writer takes.
func (g *Gate) Standing(ctx context.Context, s *Snapshot) (standing Standing, err error) {
	err = g.Store.View(ctx, func(tx *receipts.Tx) error {
		standing, err = StandingIn(tx, s)
		return err
	})
	return standing, err
}

// Open returns the check of a snapshot that has no receipt, and saves it as
// pending. If the scope is empty it passes instead: the check's status is then
// [receipts.StatusPassed], even if the receipt could not be saved.
func (g *Gate) Open(ctx context.Context, s *Snapshot) (*Check, error) {
	return g.open(ctx, s, receipts.StatusPending)
}

// Prepare is like [Gate.Open] for a snapshot that git has not asked about yet.
// Its check is not listed until git does, and an empty scope saves nothing.
func (g *Gate) Prepare(ctx context.Context, s *Snapshot) (*Check, error) {
	return g.open(ctx, s, receipts.StatusPrepared)
}

func (g *Gate) open(ctx context.Context, s *Snapshot, status receipts.Status) (*Check, error) {
	if c, err := g.settledCheck(ctx, s); c != nil || err != nil {
		return c, err
	}
	scope, err := g.Scope(ctx, s)
	if err != nil {
		return nil, err
	}
	c := &Check{Snapshot: s, Scope: scope, Status: status}
	if len(scope.Files) == 0 {
		if c.Status = receipts.StatusPassed; status == receipts.StatusPrepared {
			return c, nil
		}
		return c, g.passUnasked(ctx, c)
	}
	if s.Event == PrePush {
		if c.Tracking, err = g.Repo.Commit(ctx, gitx.TrackingRef(s.Remote, s.Ref)); err != nil {
			return nil, err
		}
	}
	return c, g.Store.Update(ctx, func(tx *receipts.Tx) error { return g.save(tx, c) })
}

// settledCheck returns the saved check of a snapshot that has passed, if it has.
// Worked out anew, its scope would be empty: carried from itself.
func (g *Gate) settledCheck(ctx context.Context, s *Snapshot) (c *Check, err error) {
	err = g.Store.View(ctx, func(tx *receipts.Tx) error {
		standing, err := StandingIn(tx, s)
		if standing.Receipt == nil {
			return err
		}
		saved, err := tx.Check(s.ID)
		if saved != nil {
			if c, _ = decodeCheck(saved); c != nil { // the receipt stands without it
				c.Snapshot, c.Status = s, receipts.StatusPassed
			}
		}
		return err
	})
	return c, err
}

// save stores a check, with the quiz of any unfinished check of the same edits:
// its own from before, or one that an amend or a rebase has replaced.
func (g *Gate) save(tx *receipts.Tx, c *Check) error {
	standing, err := StandingIn(tx, c.Snapshot)
	switch { // it may have been settled meanwhile, from elsewhere
	case err != nil:
		return err
	case standing.Receipt != nil:
		c.Status = receipts.StatusPassed
		return nil
	case standing.Skip != nil:
		c.Status = receipts.StatusSkipped
		return nil
	}
	saved := &receipts.Check{ID: c.Snapshot.ID, CreatedAt: tx.Now(), AskedAt: tx.Now()}
	for _, other := range tx.Checks() {
		before, err := decodeCheck(other)
		if err != nil {
			continue
		}
		own := other.ID == saved.ID
		if was := before.Snapshot; was.Ref == c.Snapshot.Ref && was.Head == c.Snapshot.Head && was.hash(g.Repo.CommonDir) != was.ID {
			c.Scope.Notes = set(append(c.Scope.Notes, "the repository has moved, so its earlier checks and receipts no longer apply"))
		}
		if g.continues(c, before) && (own || saved.Quiz == nil) {
			saved.Quiz = other.Quiz
		}
		if own && before.unfinished() {
			saved.CreatedAt, c.Status = other.CreatedAt, furthest(other.Status, c.Status)
		}
		if !own && c.replaces(before) || !own && isSpent(tx, other) {
			if err := tx.DeleteCheck(other.ID); err != nil {
				return err
			}
		}
	}
	saved.Status = c.Status
	return putCheck(tx, saved, c)
}

func putCheck(tx *receipts.Tx, saved *receipts.Check, c *Check) (err error) {
	var subject json.RawMessage
	if subject, err = json.Marshal(c); err != nil {
		return err
	}
	saved.Subject = subject
	c.matched.Store(&subject)
	return tx.PutCheck(saved)
}

func furthest(a, b receipts.Status) receipts.Status {
	order := []receipts.Status{receipts.StatusPrepared, receipts.StatusPending, receipts.StatusActive}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

func (c *Check) unfinished() bool { return isUnfinished(c.Status) }

func isUnfinished(status receipts.Status) bool {
	return status != receipts.StatusPassed && status != receipts.StatusSkipped
}

// continues reports whether the quiz of an earlier check serves for c.
func (g *Gate) continues(c, before *Check) bool {
	s, dir := c.Snapshot, g.Repo.CommonDir
	return before.unfinished() && (before.Snapshot.ID == s.ID || s.rules.Policy.CarryOver) &&
		before.Snapshot.lineage(dir) == s.lineage(dir) && slices.Equal(before.Scope.Edits(), c.Scope.Edits())
}

// replaces reports whether nobody will come back to an earlier check, although
// it may not be stale: it was only prepared, or its base has moved.
func (c *Check) replaces(before *Check) bool {
	a, b := before.Snapshot, c.Snapshot
	if !before.unfinished() || a.Event != b.Event || a.URL != b.URL || a.Ref != b.Ref || a.Worktree != b.Worktree || a.Requested != b.Requested {
		return false
	}
	return before.Status == receipts.StatusPrepared ||
		c.Status != receipts.StatusPrepared && a.Head == b.Head && a.Base != b.Base
}

// isSpent reports whether a check passed so long ago that its receipt is enough.
func isSpent(tx *receipts.Tx, saved *receipts.Check) bool {
	if saved.Status != receipts.StatusPassed || tx.Now().Sub(saved.AskedAt) < 24*time.Hour {
		return false
	}
	r, err := tx.Receipt(saved.ID)
	return err == nil && (r == nil || !r.Held)
}

func decodeCheck(saved *receipts.Check) (*Check, error) {
	c := &Check{Status: saved.Status}
	if err := json.Unmarshal(saved.Subject, c); err != nil {
		return nil, err
	} else if c.Snapshot == nil || c.Scope == nil || c.Snapshot.ID != saved.ID {
		return nil, fmt.Errorf("check %.12s has no snapshot", saved.ID)
	}
	return c, nil
}

// IsOpenIn reports whether a saved check, which may be nil, is unfinished and
// still about this scope.
func (c *Check) IsOpenIn(saved *receipts.Check) bool {
	if saved == nil || !isUnfinished(saved.Status) {
		return false
	}
	subject := saved.Subject
	if known := c.matched.Load(); known != nil && saved.ID == c.Snapshot.ID && bytes.Equal(*known, subject) {
		return true
	}
	stored, err := decodeCheck(saved)
	if err != nil || !slices.Equal(stored.Scope.Edits(), c.Scope.Edits()) {
		return false
	}
	c.matched.Store(&subject)
	return true
}
