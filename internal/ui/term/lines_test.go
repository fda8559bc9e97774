package term

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

func replies(t *testing.T, in io.Reader) (all []string) {
	for r := (&lineReader{in: in}); ; {
		reply, err := r.reply(t.Context())
		if err != nil {
			require.ErrorIs(t, err, io.EOF)
			return all
		}
		all = append(all, reply)
	}
}

func TestReplies(t *testing.T) {
	require.Equal(t, []string{"one", "two\nlines", "", "last"}, replies(t, strings.NewReader("one\r\ntwo\\\nlines\n\nlast")))
}

func FuzzRepliesDoNotDependOnHowInputArrives(f *testing.F) {
	f.Add("a\\\r\nb\n\x1b[200~c\x1b[201~\n\\")
	f.Fuzz(func(t *testing.T, input string) {
		require.Equal(t, replies(t, strings.NewReader(input)), replies(t, iotest.OneByteReader(strings.NewReader(input))))
	})
}
