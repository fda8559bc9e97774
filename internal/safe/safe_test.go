package safe_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/safe"
)

func TestControlCharactersAreSpeltOut(t *testing.T) {
	const hostile = "é\x1b[2J\u009b\u202e\xff\r\t\r\n"
	require.Equal(t, `é\x1b[2J\u009b\u202e\xff\r`+"\t\n", safe.Text(hostile))
	require.Equal(t, `é\x1b[2J\u009b\u202e\xff\r\t\r\n`, safe.Line(hostile))
}

func TestAShellReadsOneWord(t *testing.T) {
	for _, word := range []string{"", "origin/main", "it's $(true) `x`; * \\\n", "~", "a=b"} {
		out, err := exec.Command("sh", "-c", "printf '<%s>' "+safe.Shell(word)).Output()
		require.NoError(t, err)
		require.Equal(t, "<"+word+">", string(out))
	}
}
