package receipts_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// The sample is the state folder of a repository at /tmp/sample/work in which
// one push was passed, one skipped, one left after a miss, and the gate paused.
// It must never be written anew: it is what people have on disk.
func TestVersion1StateOpensWhole(t *testing.T) {
	g := &gate.Gate{Store: receipts.Open(t.TempDir())}
	require.NoError(t, os.CopyFS(g.Store.Dir(), os.DirFS(filepath.Join("..", "testdata", "formats", "state-1"))))
	g.Store.Warn = func(err error) { t.Error(err) }
	require.Empty(t, view(t, g.Store, (*receipts.Tx).Faults))

	all := view(t, g.Store, (*receipts.Tx).Receipts)
	require.Len(t, all, 1)
	r := all[0]
	require.Equal(t, []any{receipts.Passed, "pre-push", "refs/heads/main", "command", "app.py", 168 * time.Hour},
		[]any{r.Outcome, r.Event, r.Ref, r.Examiner, r.Edits[0].Path, r.ExpiresAt.Sub(r.PassedAt)})
	g.Store.Now = func() time.Time { return r.PassedAt.Add(time.Minute) }

	require.NoError(t, g.Store.View(t.Context(), func(tx *receipts.Tx) error {
		require.Len(t, tx.Passes(r.Lineage)("app.py", r.Edits[0].Old), 1)
		require.Equal(t, "production is down", tx.Entries()[0].Reason)
		require.True(t, tx.Checks()[1].Skip.Live(tx.Now()))
		pause, err := tx.Pause()
		require.Equal(t, "holiday", pause.Reason)
		return err
	}))

	// The id still follows from the saved inputs, and the default rules still hash
	// as they did. Only the repository is missing, so that error comes last.
	open := view(t, g.Store, (*receipts.Tx).Checks)[0]
	g.Repo = &gitx.Repo{CommonDir: "/tmp/sample/work/.git", Root: "/tmp/sample/work"}
	c, err := g.Find(t.Context(), open.ID)
	require.False(t, gate.IsStale(err), err)
	rules, err := gate.LoadRules(t.TempDir())
	require.NoError(t, err)
	require.Equal(t, c.Snapshot.Inputs, g.Compare(rules, "", "head").Inputs)

	v, err := quiz.Open(g, c, quiz.Options{Examiner: numbered{}}).View(t.Context())
	require.NoError(t, err)
	require.Equal(t, []any{receipts.StatusActive, 1, 2, quiz.Text}, []any{v.Status, v.Misses, v.Total, v.Question.Kind})
}
