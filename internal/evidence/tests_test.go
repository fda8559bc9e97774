package evidence_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func TestAddedTestsAreReadAsStagedRedactedAndUnlessIgnored(t *testing.T) {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	const first, second = "def test_a():\n    assert f(1)\n", "def test_b():\n    assert f(2)\n"
	r := gittest.New(t)
	r.Commit(gittest.Files{".sphinxignore": "test_private.py\n", "f.py": "n = 1\n", "test_grown.py": first, "test_changed.py": first})
	r.Stage(gittest.Files{
		"f.py": "n = 2\n", "test_grown.py": first + second, "test_changed.py": second, "test_private.py": first,
		"test_new.py": "def test_c():\n    assert f('ghp_" + random + "')\n",
	})
	r.Write(gittest.Files{"test_grown.py": "unstaged = 1\n"})
	change := staged(t, r)

	tests, err := change.Tests(t.Context(), 10)
	require.NoError(t, err)
	var paths []string
	for _, d := range tests {
		paths = append(paths, d.Path)
	}
	require.Equal(t, []string{"test_changed.py", "test_new.py", "test_grown.py"}, paths, "by what they gain")
	require.Equal(t, []string{first, first + second}, []string{tests[2].OldText, tests[2].NewText})
	require.Equal(t, []int{3, 4}, tests[2].NewChanged)
	require.Contains(t, tests[1].NewText, "REDACTED")
	require.NotContains(t, tests[1].NewText, random)

	tests, err = change.Tests(t.Context(), 1)
	require.NoError(t, err)
	require.Len(t, tests, 1)
}
