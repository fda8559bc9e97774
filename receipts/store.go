// Package receipts keeps all of a repository's state under
// <common git dir>/sphinx: receipts, checks, logs and locks. Records are
// versioned, checksummed, readable by their owner alone and written atomically.
// Readers take the lock that writers take, so they see a transaction whole or
// not at all.
package receipts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// A Store is the state of one repository, shared by its worktrees. It is safe
// for concurrent use, by processes too. Reading never creates anything.
type Store struct {
	// Now tells the time. It may be replaced before first use.
	Now func() time.Time
	// Warn, if set, is told once of each record that cannot be read.
	Warn func(error)

	dir       string
	warned    sync.Map
	lastCheck atomic.Pointer[decodedCheck]
	// beforeWrite runs before each step that changes a file, so that a test can
	// fail or die at every one.
	beforeWrite func() error
}

// Open returns the store of the repository with the given common git directory.
func Open(commonDir string) *Store {
	return &Store{Now: time.Now, dir: filepath.Join(commonDir, "sphinx"), beforeWrite: func() error { return nil }}
}

// Dir returns the folder that holds the state.
func (s *Store) Dir() string { return s.dir }

// lockPatience bounds the wait for the store's lock, which is only ever held
// for a few file operations.
const lockPatience = time.Minute

// View runs read under a shared lock. It works in a read-only repository.
func (s *Store) View(ctx context.Context, read func(*Tx) error) error {
	lock := flock.New(filepath.Join(s.dir, "lock"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	// A writer creates the lock file before any record. Without one, the
	// records were copied here, or there are none.
	if err := s.wait(ctx, lock.TryRLockContext); err != nil && !isAbsent(err) {
		return hint.Errorf("check who owns "+s.dir, "read the state: %w", err)
	}
	return read(&Tx{store: s})
}

// Update runs change under the exclusive lock, and saves what it put only if it
// returns nil and ctx is still live.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	lock, err := s.newLock("lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := s.wait(ctx, lock.TryLockContext); err != nil {
		return s.writeError(err)
	}
	tx := &Tx{store: s, writable: true}
	if err := change(tx); err != nil {
		return err
	}
	return s.writeError(tx.commit(ctx))
}

func (s *Store) wait(ctx context.Context, try func(context.Context, time.Duration) (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience, hint.New(
		"another git sphinx has held the lock for a minute", "end or resume it ('jobs' lists stopped ones), then try again"))
	defer cancel()
	_, err := try(ctx, 2*time.Millisecond)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Lock waits for a named lock, for work that must not be done twice, such as a
// request to a model. The system frees the lock if its holder dies.
func (s *Store) Lock(ctx context.Context, name string) (unlock func(), err error) {
	lock, err := s.newLock("locks/" + name)
	if err != nil {
		return nil, err
	}
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, s.writeError(err)
	}
	// Pruning spares the lock files that were used lately.
	_ = os.Chtimes(lock.Path(), time.Time{}, s.Now())
	return func() { _ = lock.Close() }, nil
}

// TryLock is like [Store.Lock], but returns a nil unlock if the lock is taken.
func (s *Store) TryLock(name string) (unlock func(), err error) {
	lock, err := s.newLock("locks/" + name)
	if err != nil {
		return nil, err
	}
	if locked, err := lock.TryLock(); !locked {
		return nil, s.writeError(err)
	}
	_ = os.Chtimes(lock.Path(), time.Time{}, s.Now())
	return func() { _ = lock.Close() }, nil
}

func (s *Store) newLock(name string) (*flock.Flock, error) {
	path := s.path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, s.writeError(err)
	}
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o600)), nil
}

func (s *Store) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

// ErrNotSaved marks a failure to write the state, such as a full disk or a
// read-only repository.
var ErrNotSaved = errors.New("cannot save the state")

func (s *Store) writeError(err error) error {
	_, inFile := errors.AsType[*fs.PathError](err)
	_, inRename := errors.AsType[*os.LinkError](err)
	if !inFile && !inRename {
		return err
	}
	return hint.Wrap(fmt.Errorf("%w: %w", ErrNotSaved, err), "make sure that "+s.dir+" is writable and its disk has room, then try again")
}

func (s *Store) warn(name string, err error) {
	if _, again := s.warned.LoadOrStore(name, true); !again && s.Warn != nil {
		s.Warn(err)
	}
}

// isAbsent also allows for a file in place of one of the state's folders.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
