package web

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/ui/uitest"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func diffOf(t testing.TB, before, after string) *evidence.Diff {
	f := uitest.New(t, gittest.Files{"a.py": before})
	f.Repo.Git("push", "-q")
	f.Repo.Commit(gittest.Files{"a.py": after})
	var err error
	f.Check.Snapshot, err = f.Gate.CaptureNextPush(t.Context())
	require.NoError(t, err)
	f.Check.Scope, err = f.Gate.Scope(t.Context(), f.Check.Snapshot)
	require.NoError(t, err)
	d, err := f.Sit("").Change.Diff(t.Context(), "a.py")
	require.NoError(t, err)
	return d
}

// scattered returns a diff with dense changes, sparse ones and long runs of none.
func scattered(t testing.TB) *evidence.Diff {
	random := rand.New(rand.NewPCG(1, 2))
	var before, after strings.Builder
	for i := range 3000 {
		line := fmt.Sprintf("x%d = 1\n", i)
		before.WriteString(line)
		if random.IntN([]int{2, 25, 400}[i/250%3]) == 0 {
			line = strings.Repeat(fmt.Sprintf("x%d = 2\n", i), random.IntN(3))
		}
		after.WriteString(line)
	}
	return diffOf(t, before.String(), after.String())
}

func textOf(r row) (text string) {
	for _, s := range r.Spans {
		text += s.Text
	}
	return text
}

func isGap(r row) bool { return r.Gap != nil }

func TestUnfoldingEveryGapGivesBothSides(t *testing.T) {
	t.Parallel()
	d, c := scattered(t), &diffs{}
	cites := []quiz.Cite{{Start: 2200, End: 2203}, {Old: true, Start: 5, End: 5}}
	rows := c.rows(d, window{Cites: cites})
	assert.Equal(t, 2200, rows[slices.IndexFunc(rows, func(r row) bool { return r.Cite == 1 })].New)

	for up := false; slices.ContainsFunc(rows, isGap); up = !up {
		i := slices.IndexFunc(rows, isGap)
		more := c.rows(d, window{From: rows[i].Gap.From, To: rows[i].Gap.To, Up: up, Cites: cites})
		lines := len(slices.DeleteFunc(slices.Clone(more), isGap))
		require.True(t, lines > 0 && lines <= mostRows, "a gap opened to %d lines", lines)
		rows = slices.Replace(rows, i, i+1, more...)
	}
	var before, after strings.Builder
	for _, r := range rows {
		if r.Op != "+" {
			before.WriteString(textOf(r) + "\n")
		}
		if r.Op != "-" {
			after.WriteString(textOf(r) + "\n")
		}
	}
	assert.Equal(t, d.OldText, before.String())
	assert.Equal(t, d.NewText, after.String())
}

func TestLinesAreCutAndSpelledOut(t *testing.T) {
	t.Parallel()
	rows := (&diffs{}).rows(diffOf(t, "same\r\nend\n", "same\r\nend\r\na\u202eb\xff\nx"+strings.Repeat("é", 100_000)), window{})
	require.Len(t, rows, 5)
	assert.Equal(t, "same", textOf(rows[0]))
	assert.Equal(t, `end\r`, textOf(rows[2]))
	assert.Equal(t, `a\u202eb\xff`, textOf(rows[3]))
	assert.Equal(t, "x"+strings.Repeat("é", 1999), textOf(rows[4]))
	assert.Equal(t, 100_000-1999, rows[4].Cut)
	assert.True(t, rows[4].Unterminated)
}

func FuzzWindow(f *testing.F) {
	d, c := scattered(f), &diffs{}
	f.Add(`{"from":-5,"to":99999999}`)
	f.Add(`{"from":900,"to":20,"up":true}`)
	f.Add(`{"from":3,"to":4,"cites":[{"start":9,"end":-1},{"old":true,"start":0,"end":9223372036854775807}]}`)
	f.Fuzz(func(t *testing.T, query string) {
		var w window
		if json.Unmarshal([]byte(query), &w) == nil {
			assert.LessOrEqual(t, len(slices.DeleteFunc(c.rows(d, w), isGap)), mostRows)
		}
	})
}
