package quiz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A keeper holds a check's book.
type keeper interface {
	view(ctx context.Context, read func(*book) error) error
	// update calls after with the book as change and its saving leave it.
	update(ctx context.Context, change func(*book) error, after func(*book)) error
	// lock guards slow work, during which the book stays free.
	lock(ctx context.Context, work string) (unlock func(), err error)
}

// The kinds of slow work. They have a lock each, so that a question can be
// answered while more are written.
const (
	writing = "write"
	grading = "grade"
)

const ledgerRecord = "ledger"

// storeKeeper keeps the book in the repository's store.
type storeKeeper struct {
	gate  *gate.Gate
	check *gate.Check
}

func (k *storeKeeper) load(tx *receipts.Tx) (*book, *receipts.Check, error) {
	b := &book{now: tx.Now().UTC(), edits: k.check.Scope.Edits(), most: k.check.Scope.Questions()}
	var err error
	if b.standing, err = gate.StandingIn(tx, k.check.Snapshot); err != nil {
		return nil, nil, err
	}
	if _, err := tx.Get(ledgerRecord, &b.ledger); err != nil {
		return nil, nil, err
	}
	saved, err := tx.Check(k.check.Snapshot.ID)
	switch {
	case err != nil:
		return nil, nil, err
	case !b.over() && !k.check.IsOpenIn(saved):
		return nil, nil, hint.Refuse(errors.New("the check has expired or was replaced"), "run 'git sphinx check' to start it again")
	case saved != nil && saved.Quiz != nil:
		if err := json.Unmarshal(saved.Quiz, &b.progress); err != nil {
			return nil, nil, fmt.Errorf("read check %.12s: %w", saved.ID, err)
		}
	}
	return b, saved, nil
}

func (k *storeKeeper) view(ctx context.Context, read func(*book) error) error {
	return k.gate.Store.View(ctx, func(tx *receipts.Tx) error {
		b, _, err := k.load(tx)
		if err != nil {
			return err
		}
		return read(b)
	})
}

func (k *storeKeeper) update(ctx context.Context, change func(*book) error, after func(*book)) error {
	return k.gate.Store.Update(ctx, func(tx *receipts.Tx) error {
		b, saved, err := k.load(tx)
		if err != nil {
			return err
		}
		defer after(b)
		wasOver := b.over()
		if err := change(b); err != nil || wasOver {
			return err
		}
		// The receipt goes first, then the marks: a writer that is killed half-way
		// has then lost neither a pass nor a miss.
		if b.pass != nil {
			if err := k.gate.Pass(ctx, tx, k.check, *b.pass); err != nil {
				return err
			}
			if b.standing, err = gate.StandingIn(tx, k.check.Snapshot); err != nil {
				return err
			}
		}
		if err := tx.Put(ledgerRecord, b.ledger); err != nil {
			return err
		}
		if status := b.status(); status != receipts.StatusPending {
			saved.Status = status
		}
		if saved.Quiz, err = json.Marshal(b.progress); err != nil {
			return err
		}
		return tx.PutCheck(saved)
	})
}

func (k *storeKeeper) lock(ctx context.Context, work string) (func(), error) {
	return k.gate.Store.Lock(ctx, work+"-"+k.check.Snapshot.ID)
}

// memoryKeeper keeps the book of a practice session.
type memoryKeeper struct {
	mu   sync.Mutex
	book book
	work sync.Map
}

func (k *memoryKeeper) view(ctx context.Context, read func(*book) error) error {
	return k.update(ctx, read, func(*book) {})
}

func (k *memoryKeeper) update(_ context.Context, change func(*book) error, after func(*book)) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	defer after(&k.book)
	k.book.now = time.Now()
	return change(&k.book)
}

func (k *memoryKeeper) lock(_ context.Context, work string) (func(), error) {
	held, _ := k.work.LoadOrStore(work, &sync.Mutex{})
	mu := held.(*sync.Mutex)
	mu.Lock()
	return mu.Unlock, nil
}
