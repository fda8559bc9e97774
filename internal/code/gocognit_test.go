//go:build cgo && gocognit

package code

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestAgreesWithGocognit scores every function of the Go project in
// $SPHINX_GO_PROJECT twice. Run it with .ci/lanes/gocognit.
func TestAgreesWithGocognit(t *testing.T) {
	out, err := exec.Command("gocognit", "-json", "-over", "-1", os.Getenv("SPHINX_GO_PROJECT")).Output()
	require.NoError(t, err)
	var theirs []struct {
		FuncName   string
		Complexity int
		Pos        struct {
			Filename string
			Line     int
		}
	}
	require.NoError(t, json.Unmarshal(out, &theirs))

	files := map[string]map[int]int{}
	agreed, branching, agreedBranching := 0, 0, 0
	for _, f := range theirs {
		if files[f.Pos.Filename] == nil {
			files[f.Pos.Filename] = scoresByLine(t, f.Pos.Filename)
		}
		ours, found := files[f.Pos.Filename][f.Pos.Line]
		same := found && ours == f.Complexity
		if same {
			agreed++
		} else {
			t.Logf("%s:%d %s: gocognit %d, ours %d", f.Pos.Filename, f.Pos.Line, f.FuncName, f.Complexity, ours)
		}
		if f.Complexity > 0 {
			if branching++; same {
				agreedBranching++
			}
		}
	}
	t.Logf("agreed on %d of %d functions, and on %d of the %d that score above 0", agreed, len(theirs), agreedBranching, branching)
	require.Greater(t, len(theirs), 100)
	require.GreaterOrEqual(t, float64(agreed), 0.98*float64(len(theirs)))
}

func scoresByLine(t *testing.T, name string) map[int]int {
	src, err := os.ReadFile(name)
	require.NoError(t, err)
	root, _ := ParsePartial(Go, string(src)) // a file that is too large counts as a disagreement
	scores := map[int]int{}
	for _, f := range Functions(Go, root) {
		scores[f.Line] = f.Score().Cognitive
	}
	return scores
}
