package background

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/receipts"
)

func TestABurstIsOnePieceOfWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := NewDebouncer(receipts.Open(t.TempDir()), "worktree")
		var workers sync.WaitGroup
		started := make(chan time.Duration, 6)
		began := time.Now()
		event := func() {
			assert.NoError(t, d.Poke(t.Context()))
			workers.Go(func() {
				assert.NoError(t, d.Do(t.Context(), 2*time.Second, func() error {
					started <- time.Since(began).Round(time.Second)
					time.Sleep(10 * time.Second)
					return nil
				}))
			})
			time.Sleep(700 * time.Millisecond)
		}
		for range 5 {
			event()
		}
		time.Sleep(5 * time.Second)
		event() // while the work is under way
		workers.Wait()
		close(started)
		assert.Equal(t, []time.Duration{6 * time.Second, 16 * time.Second, 0}, []time.Duration{<-started, <-started, <-started})
	})
}
