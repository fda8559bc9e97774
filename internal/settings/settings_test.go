package settings_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/settings"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestAFlagBeatsAVariableWhichBeatsGitConfig(t *testing.T) {
	r := gittest.New(t)
	r.Git("config", "sphinx.receiptLife", "2d")
	r.Git("config", "sphinx.trunk", "upstream/main")
	r.Git("config", "--add", "sphinx.trunk", "develop, next")
	s, err := settings.Load(t.Context(), r.Open())
	require.NoError(t, err)
	require.Equal(t, []string{"upstream/main", "develop", "next"}, s.List("trunk"))

	life := func() time.Duration {
		d, err := s.ReceiptLife()
		require.NoError(t, err)
		return d
	}
	require.Equal(t, 48*time.Hour, life())
	t.Setenv("SPHINX_RECEIPT_LIFE", "90 m")
	require.Equal(t, 90*time.Minute, life())
	s.Override("receiptLife", "1s")
	require.Equal(t, time.Second, life())
}

func TestABadValueNamesItsSource(t *testing.T) {
	for _, value := range []string{"5", "-1s", "0s", "999999999d"} {
		t.Setenv("SPHINX_TIMEOUT", value)
		_, err := (&settings.Settings{}).Timeout()
		require.ErrorContains(t, err, "SPHINX_TIMEOUT is")
	}
}
