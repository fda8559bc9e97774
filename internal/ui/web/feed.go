package web

import (
	"context"
	"reflect"
	"sync"
	"time"
)

// A feed carries the state to the tabs by long polling. Timers would not do,
// since a browser slows them in a hidden tab, which would then miss the ending.
// Nor would a stream: a browser allows six connections, and so only five tabs.
type feed struct {
	mu      sync.Mutex
	edition edition
	// changed is closed when the edition is replaced.
	changed chan struct{}
	polled  time.Time
	// served is the newest version that a tab has asked for and been given.
	served int
}

// An edition is a state with its number, by which a tab drops one that is late.
type edition struct {
	Version int `json:"version"`
	state
}

const (
	longestPoll = 2 * time.Second
	// endingGrace is the most that git is kept for a tab that is between polls.
	endingGrace = 500 * time.Millisecond
)

func (f *feed) publish(s state) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if reflect.DeepEqual(s, f.edition.state) {
		return
	}
	if f.changed != nil {
		close(f.changed)
	}
	f.edition, f.changed = edition{Version: f.edition.Version + 1, state: s}, make(chan struct{})
}

// after returns the first edition that is newer than version or, if none comes
// soon, the current one.
func (f *feed) after(ctx context.Context, version int) edition {
	f.mu.Lock()
	current, changed := f.edition, f.changed
	f.polled = time.Now()
	f.mu.Unlock()
	if current.Version == version && current.Ending == nil {
		select {
		case <-changed:
		case <-ctx.Done():
		case <-time.After(longestPoll):
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if ctx.Err() == nil {
		f.served = f.edition.Version
	}
	return f.edition
}

// awaitEnding returns once a tab has the last edition, and at once if none is open.
func (f *feed) awaitEnding() {
	for start := time.Now(); time.Since(start) < endingGrace; time.Sleep(5 * time.Millisecond) {
		f.mu.Lock()
		done := f.served == f.edition.Version || time.Since(f.polled) > longestPoll+endingGrace
		f.mu.Unlock()
		if done {
			return
		}
	}
}
