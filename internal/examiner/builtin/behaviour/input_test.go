package behaviour

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/diff"
)

func needGrammars(t testing.TB) {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
}

func inputOf(t testing.TB, path, before, after string) Input {
	needGrammars(t)
	in := Input{Path: path, Old: before, New: after}
	var err error
	in.OldTree, in.NewTree, err = code.ParseBoth(code.LanguageOf(path), before, after)
	require.NoError(t, err)
	in.OldChanged, in.NewChanged = diff.Compare(before, after).Changed()
	return in
}
