package attest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/sshsig"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// A clone is one person's, with a key that the trunk lists.
type clone struct {
	*gittest.Repo
	*Attester
	t testing.TB
}

// firstLineMatters stands in for the grammars: the rest of a file is a comment.
func firstLineMatters(path string, load func() (before, after []byte, err error)) string {
	before, after, _ := load()
	old, _, _ := strings.Cut(string(before), "\n")
	now, _, _ := strings.Cut(string(after), "\n")
	if old == now || strings.HasPrefix(path, "docs/") {
		return "comments"
	}
	return ""
}

func newSigner(t testing.TB) *sshsig.Signer {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("needs ssh-keygen")
	}
	file := filepath.Join(t.TempDir(), "key")
	require.NoError(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file).Run())
	signer, err := sshsig.NewSigner(t.Context(), nil, file, "")
	require.NoError(t, err)
	return signer
}

func open(t testing.TB, r *gittest.Repo, signer *sshsig.Signer) clone {
	g := gate.New(r.Open())
	g.Exempt = firstLineMatters
	return clone{r, &Attester{Gate: g, Signer: signer}, t}
}

// newTeam returns a clone on the new branch "topic". The options go to "git init".
func newTeam(t testing.TB, options ...string) clone {
	c := open(t, gittest.New(t, options...), newSigner(t))
	c.Commit(gittest.Files{
		gate.SignersFile: "dev@example.com " + c.Signer.Key.String() + "\n", gate.PolicyFile: `{"branches": ["*"]}`,
		"a.src": "a\n", "b.src": "b\n",
	})
	c.Git("push", "-q", "origin", "main")
	c.Git("switch", "-q", "-c", "topic")
	return c
}

// another clones the remote, for the same key.
func (c clone) another() clone {
	dir := c.t.TempDir()
	c.Git("clone", "-q", "--no-local", "--template=", c.Remote, dir)
	return open(c.t, c.At(dir), c.Signer)
}

// push takes the branch through the gate, passing whatever it asks.
func (c clone) push(pass gate.Pass) *gate.Snapshot {
	ctx := c.t.Context()
	s, err := c.Gate.CaptureNextPush(ctx)
	if require.NoError(c.t, err); s == nil {
		return nil
	}
	check, err := c.Gate.Open(ctx, s)
	require.NoError(c.t, err)
	if check.Status != receipts.StatusPassed {
		require.NoError(c.t, c.Gate.Store.Update(ctx, func(tx *receipts.Tx) error { return c.Gate.Pass(ctx, tx, check, pass) }))
	}
	c.Git("push", "-q", "-f", "origin", "HEAD")
	return s
}

var builtin = gate.Pass{Examiners: []string{"builtin"}}

func (c clone) attest() Result {
	b, err := CurrentBranch(c.t.Context(), c.Gate)
	require.NoError(c.t, err)
	result, err := c.Attest(c.t.Context(), b)
	require.NoError(c.t, err)
	return result
}

func (c clone) publish() {
	_, err := c.Publish(c.t.Context(), "origin")
	require.NoError(c.t, err)
}

func (c clone) verify(base, head string) *Report {
	r, err := ResolveRange(c.t.Context(), c.Gate, base, head)
	require.NoError(c.t, err)
	report, err := (&Verifier{Gate: c.Gate}).Verify(c.t.Context(), r)
	require.NoError(c.t, err)
	return report
}

// ci verifies the published branch in a fresh clone.
func (c clone) ci() *Report {
	fresh := c.another()
	require.NoError(c.t, Fetch(c.t.Context(), fresh.Gate.Repo, "origin"))
	return fresh.verify("origin/main", "origin/topic")
}

func (c clone) shelf() shelf {
	s, err := readShelf(c.t.Context(), c.Gate.Repo, c.ref())
	require.NoError(c.t, err)
	return s
}

// put commits files to the key's ref as they are.
func (c clone) put(contents map[string][]byte) {
	ctx, repo, current := c.t.Context(), c.Gate.Repo, c.shelf()
	added, err := writeBlobs(ctx, repo, contents)
	require.NoError(c.t, err)
	files, err := merged(ctx, repo, c.Signer.Key.ID(), current, added)
	require.NoError(c.t, err)
	commit, err := writeCommit(ctx, repo, files, "Put", current.commit)
	require.NoError(c.t, err)
	require.NoError(c.t, moveRef(ctx, repo, c.ref(), current.commit, commit))
}

func (c clone) edits(from, to string) []gitx.Edit {
	edits, err := c.Gate.Repo.Edits(c.t.Context(), from, to)
	require.NoError(c.t, err)
	return edits
}
