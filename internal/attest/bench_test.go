package attest

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/exempt"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func source(file, version int) string {
	var text strings.Builder
	for i := range 20 {
		fmt.Fprintf(&text, "def job_%d_%d(tries, limit):\n    if tries > limit + %d:\n        return False\n    return send(tries)\n\n", file, i, version)
	}
	return text.String()
}

// BenchmarkVerify verifies 100 source files, each attested on its own, among
// 10,000 signed statements. The others have five edits each, to the same files.
// "ssh-keygen" is what the 100 signatures alone would cost outside the process.
func BenchmarkVerify(b *testing.B) {
	const files, attestations = 100, 10_000
	c := newTeam(b)
	var commits []string
	for version := range 2 {
		contents := gittest.Files{}
		for i := range files {
			contents[fmt.Sprintf("src/job%d.py", i)] = source(i, version)
		}
		commits = append(commits, c.Commit(contents))
	}
	edits, root := c.edits(commits[0], commits[1]), c.Git("rev-parse", "main")
	var statements []Statement
	var messages [][]byte
	for i := range attestations {
		s := Statement{
			Repository: root, Destination: "refs/heads/topic", Outcome: Passed, Level: gate.Standard, Examiner: builtinExaminer,
			Time: time.Now().Add(-time.Duration(i) * time.Hour), Edits: []gitx.Edit{edits[i%files]},
		}
		if i >= files {
			s.Edits = nil
			side := func(n int) gitx.Side {
				return gitx.Side{Mode: "100644", Blob: fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, n)))}
			}
			for n := 5 * i; n < 5*i+5; n++ {
				s.Edits = append(s.Edits, gitx.Edit{Path: edits[n%files].Path, Old: side(n + files), New: side(n)})
			}
		}
		statements, messages = append(statements, s), append(messages, s.encode())
	}
	signed, err := c.sign(b.Context(), statements, messages)
	require.NoError(b, err)
	commit, err := writeCommit(b.Context(), c.Gate.Repo, signed.files, "Attest")
	require.NoError(b, err)
	c.Git("update-ref", c.ref(), commit)
	c.Git("repack", "-adq") // as after a fetch

	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			fresh := open(b, c.Repo, c.Signer)
			fresh.Gate.Exempt = exempt.Classify
			require.Equal(b, "100 attested", fresh.verify(commits[0], commits[1]).Summary())
		}
	})
	b.Run("ssh-keygen", func(b *testing.B) {
		data, signature, err := signed.read(b.Context(), c.Gate.Repo, statements[0].name())
		require.NoError(b, err)
		file := filepath.Join(b.TempDir(), "signature")
		require.NoError(b, os.WriteFile(file, signature, 0o600))
		for b.Loop() {
			for range files {
				cmd := exec.Command("ssh-keygen", "-Y", "verify", "-n", "git-sphinx", "-I", "dev@example.com", "-f", gate.SignersFile, "-s", file)
				cmd.Dir, cmd.Stdin = c.Dir, bytes.NewReader(data)
				require.NoError(b, cmd.Run())
			}
		}
	})
}
