package background

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/git-sphinx/git-sphinx/receipts"
)

// A Debouncer turns a burst of events in one worktree, from any number of
// processes, into one piece of work.
type Debouncer struct {
	store *receipts.Store
	name  string
}

// NewDebouncer returns the debouncer of the worktree with the given git directory.
func NewDebouncer(store *receipts.Store, gitDir string) Debouncer {
	sum := sha256.Sum256([]byte(gitDir))
	return Debouncer{store, fmt.Sprintf("prepare-%x", sum[:8])}
}

// Poke notes an event. The caller then starts a process that calls [Debouncer.Do].
func (d Debouncer) Poke(ctx context.Context) error {
	return d.store.Update(ctx, func(tx *receipts.Tx) error { return tx.Put(d.name, rand.Text()) })
}

// Do runs work once there has been no event for a while, and after any earlier
// work has ended. It returns at once if another process is waiting to do so.
func (d Debouncer) Do(ctx context.Context, quiet time.Duration, work func() error) error {
	for {
		stopWaiting, err := d.store.TryLock(d.name + "-waiting")
		if stopWaiting == nil {
			return err
		}
		before := d.latest(ctx)
		select {
		case <-time.After(quiet):
		case <-ctx.Done():
		}
		stopWorking, err := d.store.Lock(ctx, d.name+"-working")
		// The lock goes before the second look. An event after that look then
		// finds nobody waiting, and is not lost.
		stopWaiting()
		if err != nil {
			return err
		}
		settled := d.latest(ctx) == before
		if settled {
			err = work()
		}
		if stopWorking(); settled {
			return err
		}
	}
}

// latest names the last event. One that cannot be read only ends the wait early.
func (d Debouncer) latest(ctx context.Context) (event string) {
	_ = d.store.View(ctx, func(tx *receipts.Tx) error {
		_, err := tx.Get(d.name, &event)
		return err
	})
	return event
}
