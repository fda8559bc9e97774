//go:build oracle

package gate_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	git2go "github.com/libgit2/git2go/v34"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

// TestEditsAndCountsAgreeWithLibgit2 compares every pair of commits in generated
// histories with an implementation that shares nothing with ours.
func TestEditsAndCountsAgreeWithLibgit2(t *testing.T) {
	compared := 0
	for seed := range uint64(8) {
		r, random := gittest.New(t), rand.New(rand.NewPCG(seed, 0))
		var commits []string
		for range 12 {
			for range 1 + random.IntN(5) {
				mutate(t, r.Dir, random)
			}
			r.Git("add", "-A")
			commits = append(commits, r.Commit(nil))
		}
		g := gate.New(r.Open())
		oracle, err := git2go.OpenRepository(r.Dir)
		require.NoError(t, err)
		for _, base := range commits {
			for _, head := range commits {
				ours, err := g.Files(t.Context(), g.Compare(&gate.Rules{}, base, head))
				require.NoError(t, err)
				for i := range ours {
					ours[i].Size = 0
				}
				require.ElementsMatch(t, libgit2Files(t, oracle, base, head), ours, "seed %d", seed)
				compared += len(ours)
			}
		}
	}
	require.Greater(t, compared, 1000)
	t.Logf("%d edits agree", compared)
}

func mutate(t *testing.T, dir string, random *rand.Rand) {
	names := []string{"a.go", "b c.txt", "deep/er/c.py", "deep/d", "café.rs", "*.js", "e.bin"}
	path := filepath.Join(dir, names[random.IntN(len(names))])
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	content, err := os.ReadFile(path)
	switch kind := random.IntN(10); {
	case kind == 0 && err == nil:
		require.NoError(t, os.Remove(path))
		return
	case kind == 1 && err == nil:
		require.NoError(t, os.Chmod(path, []os.FileMode{0o644, 0o755}[random.IntN(2)]))
		return
	}
	lines := slices.Collect(strings.Lines(string(content)))
	for range 1 + random.IntN(12) {
		at := random.IntN(len(lines) + 1)
		line := fmt.Sprintf("line %d%s", random.IntN(40), []string{"\n", "\n", "\n", "\r\n", ""}[random.IntN(5)])
		if filepath.Ext(path) == ".bin" {
			line += "\x00"
		}
		lines = slices.Replace(lines, at, min(at+random.IntN(2), len(lines)), line)
	}
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644))
}

func libgit2Files(t *testing.T, repo *git2go.Repository, base, head string) []gate.File {
	tree := func(id string) *git2go.Tree {
		object, err := repo.RevparseSingle(id + "^{tree}")
		require.NoError(t, err)
		tree, err := object.AsTree()
		require.NoError(t, err)
		return tree
	}
	side := func(f git2go.DiffFile) gitx.Side {
		if f.Mode == 0 {
			return gitx.Side{}
		}
		return gitx.Side{Mode: fmt.Sprintf("%06o", f.Mode), Blob: f.Oid.String()}
	}
	diff, err := repo.DiffTreeToTree(tree(base), tree(head), &git2go.DiffOptions{Flags: git2go.DiffMinimal})
	require.NoError(t, err)
	files := []gate.File{}
	require.NoError(t, diff.ForEach(func(delta git2go.DiffDelta, _ float64) (git2go.DiffForEachHunkCallback, error) {
		files = append(files, gate.File{
			Edit:   gitx.Edit{Path: delta.NewFile.Path, Old: side(delta.OldFile), New: side(delta.NewFile)},
			Binary: delta.Flags&git2go.DiffFlagBinary != 0,
		})
		f := &files[len(files)-1]
		return func(git2go.DiffHunk) (git2go.DiffForEachLineCallback, error) {
			return func(line git2go.DiffLine) error {
				switch line.Origin {
				case git2go.DiffLineAddition:
					f.Added++
				case git2go.DiffLineDeletion:
					f.Deleted++
				}
				return nil
			}, nil
		}, nil
	}, git2go.DiffDetailLines))
	return files
}
