package marked

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", "\n", "one", "one\n", "one\r\ntwo\r\n", "one\r", "# git-sphinx end\n", "a\n\n\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if Has(text) {
			t.Skip()
		}
		once, err := Put(text, HTML("words\n"))
		require.NoError(t, err)
		twice, err := Put(once, HTML("words\n"))
		require.NoError(t, err)
		assert.Equal(t, once, twice)
		removed, err := Remove(once)
		require.NoError(t, err)
		assert.Equal(t, text, removed)
	})
}

func TestPutReplacesInPlace(t *testing.T) {
	text, err := Put("a\n"+Hash("old\n")+"b\n", Hash("new\n"))
	require.NoError(t, err)
	assert.Equal(t, "a\n"+Hash("new\n")+"b\n", text)
}

func TestDamagedAndNewerBlocksAreRefused(t *testing.T) {
	_, err := Remove(strings.Replace(Hash("ours\n"), endWords, "", 1) + "mine\n")
	assert.ErrorIs(t, err, ErrUnclosed)
	_, err = Put(strings.Replace(Hash("ours\n"), "format 1", "format 7", 1), Hash(""))
	assert.ErrorContains(t, err, "format 7")
}
