package diff

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func randomText(r *rand.Rand, lines, alphabet int) string {
	var text strings.Builder
	for range lines {
		text.WriteString(string(rune('a'+r.IntN(alphabet))) + "\n")
	}
	if r.IntN(5) == 0 {
		return strings.TrimSuffix(text.String(), "\n")
	}
	return text.String()
}

func longestCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for i := range a {
		diagonal := 0
		for j := range b {
			if a[i] == b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], max(diagonal, row[j], row[j+1])
		}
	}
	return row[len(b)]
}

func apply(t *testing.T, before string, hunks []Hunk) string {
	var out strings.Builder
	lines, next := split(before), 0
	for _, h := range hunks {
		start := h.OldStart - min(h.OldCount, 1)
		out.WriteString(strings.Join(lines[next:start], ""))
		next = start + h.OldCount
		for _, line := range h.Lines {
			text := line.Text
			if !line.Unterminated {
				text += "\n"
			}
			if line.Op != Added {
				require.Equal(t, lines[line.Old-1], text)
			}
			if line.Op != Deleted {
				out.WriteString(text)
			}
		}
	}
	return out.String() + strings.Join(lines[next:], "")
}

func TestScriptsAreShortestAndApply(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		before, after := randomText(r, r.IntN(25), 1+r.IntN(6)), randomText(r, r.IntN(25), 1+r.IntN(6))
		script := Compare(before, after)
		deleted, added := script.Changed()
		common := longestCommon(split(before), split(after))
		require.Len(t, deleted, len(split(before))-common, "%q to %q", before, after)
		require.Len(t, added, len(split(after))-common, "%q to %q", before, after)
		require.Equal(t, after, apply(t, before, script.Hunks(r.IntN(4))))
	}
}

func TestAScriptStillAppliesWhenTheSearchSettles(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	before, after := randomText(r, 20_000, 20), randomText(r, 20_000, 20)
	require.Equal(t, after, apply(t, before, Compare(before, after).Hunks(3)))
}

func TestUnifiedFormat(t *testing.T) {
	hunks := Compare("a\nb\nc\nd\ne\nf\ng", "a\nB\nc\nd\ne\nf\ng\n").Hunks(1)
	require.Len(t, hunks, 2)
	require.Equal(t, "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", hunks[0].String())
	require.Equal(t, "@@ -6,2 +6,2 @@\n f\n-g\n\\ No newline at end of file\n+g\n", hunks[1].String())
	require.Equal(t, "@@ -0,0 +1,1 @@\n+a\n", Compare("", "a\n").Hunks(3)[0].String())
}
