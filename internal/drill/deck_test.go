package drill

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

type fixture struct {
	t     *testing.T
	store *receipts.Store
	now   time.Time
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, store: receipts.Open(t.TempDir()), now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	f.store.Now = func() time.Time { return f.now }
	return f
}

func (f *fixture) close(prompt string, missed bool) error {
	check := &gate.Check{Snapshot: &gate.Snapshot{}, Scope: &gate.Scope{Files: []gate.File{
		{Edit: gitx.Edit{Path: "a.py"}}, {Edit: gitx.Edit{Path: "b.py"}},
	}}}
	question := quiz.Question{Kind: quiz.Text, Prompt: prompt, Path: "b.py", Key: quiz.Key{Text: "3"}, Examiner: quiz.Builtin}
	return Remember(f.t.Context(), f.store, check, question, missed)
}

func (f *fixture) cards() []Card {
	cards, err := Cards(f.t.Context(), f.store)
	require.NoError(f.t, err)
	return cards
}

func TestIntervalsGrowUntilTheCardRetires(t *testing.T) {
	f := newFixture(t)
	var days []int
	for require.NoError(t, f.close("q", false)); len(f.cards()) > 0; require.NoError(t, f.close("q", false)) {
		due := f.cards()[0].Due
		require.NoError(t, f.close("q", false))
		require.Equal(t, due, f.cards()[0].Due, "an early answer changes nothing")
		days, f.now = append(days, int(due.Sub(f.now)/day)), due
	}
	assert.Equal(t, []int{1, 3, 7, 21, 60}, days)
}

func TestAMissComesFirst(t *testing.T) {
	f := newFixture(t)
	for _, prompt := range []string{"a", "b", "c"} {
		require.NoError(t, f.close(prompt, false))
	}
	f.now = f.now.Add(2 * day)
	require.NoError(t, f.close("b", true))
	var order []string
	for _, card := range f.cards() {
		order = append(order, card.Question.Prompt)
		assert.Len(t, card.Files, 1)
	}
	assert.Equal(t, []string{"b", "a", "c"}, order)
}

func TestTheDeckIsBounded(t *testing.T) {
	d := deck{Cards: []Card{{ID: "missed"}}}
	for i := range 2 * mostCards {
		d.add(Card{ID: fmt.Sprint(i), Streak: 1})
	}
	assert.Len(t, d.Cards, mostCards)
	assert.Equal(t, "missed", d.Cards[0].ID)

	f := newFixture(t)
	require.NoError(t, f.close(strings.Repeat("long", largestCard), true))
	assert.Empty(t, f.cards())
}

func TestStoredFormat(t *testing.T) {
	sample, err := os.ReadFile("../../testdata/formats/drill-v1.json")
	require.NoError(t, err)
	f := newFixture(t)
	path := filepath.Join(f.store.Dir(), "drill.json")
	require.NoError(t, os.MkdirAll(f.store.Dir(), 0o700))
	require.NoError(t, os.WriteFile(path, sample, 0o600))
	cards := f.cards()
	require.Len(t, cards, 1)
	assert.Equal(t, "shipping.py", cards[0].Files[0].Edit.Path)
	assert.NotEmpty(t, cards[0].Question.Key.Explanation)
	assert.True(t, cards[0].Missed())

	newer := strings.Replace(string(sample), `"version":1`, `"version":2`, 1)
	require.NoError(t, os.WriteFile(path, []byte(newer), 0o600))
	require.ErrorContains(t, f.close("q", true), "format version 2")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, newer, string(kept))
}
