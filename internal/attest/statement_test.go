package attest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/sshsig"
)

func sample(t testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join("..", "..", "testdata", "formats", "attestations", name))
	require.NoError(t, err)
	return content
}

var samples = map[Outcome]string{
	Passed: "2026-12-25/3d844ef25149958b84cb8b493e51f839", Skipped: "2026-12-25/397287fada9d14620a84f43dc15a53a7",
	Exempt: "2026-12-25/1218019bb19957f3f9ff15f8b7f9feab", pruned: "pruned/2026-12-25",
}

// The same bytes and the same name must come back, or a server would refuse the
// statements of a client of another release.
func TestTheFirstFormatStillReads(t *testing.T) {
	signers := sshsig.ParseSigners(sample(t, "signers"))
	for outcome, name := range samples {
		file := "1-" + string(outcome)
		data := sample(t, file+statementExt)
		s, err := decode(data)
		require.NoError(t, err)
		assert.Equal(t, outcome, s.Outcome)
		assert.Equal(t, string(data), string(s.encode()))
		assert.Equal(t, name, s.name())

		key, err := sshsig.Verify(data, sample(t, file+signatureExt))
		require.NoError(t, err)
		signer, err := signers.Identify(key, time.Now())
		require.NoError(t, err)
		assert.Equal(t, "dev@example.com", signer)
	}
}

func FuzzDecode(f *testing.F) {
	for outcome := range samples {
		f.Add(sample(f, "1-"+string(outcome)+statementExt))
	}
	f.Add([]byte(`{"predicateType":"` + predicateType + `2","predicate":[]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := decode(data)
		if err != nil {
			return
		}
		again, err := decode(s.encode())
		require.NoError(t, err)
		require.Equal(t, s.encode(), again.encode())
		require.Regexp(t, `^(\d{4}-\d\d-\d\d/[0-9a-f]{32}|pruned/\d{4}-\d\d-\d\d)$`, s.name())
	})
}
