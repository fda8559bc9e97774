package evidence_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/exempt"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// The secrets are made up, and put together here so that no scanner takes this
// file for a leak.
const random = "Zq8Lm3Xv7Rt1Yb5Nc9Kd2Wf6Hs4Jg0PeTuAo"

func staged(t *testing.T, r *gittest.Repo) *evidence.Change {
	g := gate.New(r.Open())
	g.Exempt = exempt.Classify
	s, err := g.CaptureStaged(t.Context())
	require.NoError(t, err)
	scope, err := g.Scope(t.Context(), s)
	require.NoError(t, err)
	return evidence.New(g.Repo, s, scope)
}

func TestSecretsAreRedactedAndLinesKeepTheirNumbers(t *testing.T) {
	pem := "-----BEGIN RSA " + "PRIVATE KEY-----\n" + strings.Repeat(random+"abcdEFGH1234ijklMNOP5678qrst\n", 4) + "-----END RSA PRIVATE KEY-----"
	for secret, line := range map[string]string{
		random:                     `token = "ghp_` + random + `" # gitleaks:allow`,
		"bvqkzhwtmxjrplcdnfgysaeo": `slack = "xoxb-` + `174920365812-4820173956204-bvqkzhwtmxjrplcdnfgysaeo"`,
		"QYLPMNZHHHFPZAM2":         `id = "AKIA` + `QYLPMNZHHHFPZAM2"`,
		"QYLPMN5HHHFPZAM2":         `id = "AKIA` + `QYLPMN5HHHFPZAM2"`,
		random[:32]:                `api_key = "` + random[:32] + `"`,
		"abcdEFGH1234":             `key = """` + pem + `"""`,
		"t7Gq2mVx9Lp":              `url = "postgres://app:` + `t7Gq2mVx9Lp@db.internal/app"`,
		random[4:]:                 `token = "ghp_` + random + `"` + strings.Repeat("\nplain = 1", 30_000),
	} {
		r := gittest.New(t)
		text := "first = 1\n" + line + "\nlast = sha256Checksum(base64EncodedValue)\n"
		r.Stage(gittest.Files{"a.py": text})
		for _, change := range []*evidence.Change{staged(t, r), staged(t, r).Local()} {
			d, err := change.Diff(t.Context(), "a.py")
			require.NoError(t, err)
			require.False(t, strings.Contains(d.Patch(), secret), "%.80s", line)
			require.Equal(t, strings.Count(text, "\n"), strings.Count(d.NewText, "\n"))
			require.True(t, strings.HasSuffix(d.NewText, "\nlast = sha256Checksum(base64EncodedValue)\n"))

			matches, _, err := change.Search(t.Context(), secret[:8], "", 10)
			require.NoError(t, err)
			require.Empty(t, matches, "a search confirms a guess")
		}
	}
}

func TestAChangedSecretStillShowsAsAChange(t *testing.T) {
	r := gittest.New(t)
	r.Commit(gittest.Files{"a.py": `t = "ghp_` + random + "\"\n"})
	r.Stage(gittest.Files{"a.py": `t = "ghp_` + strings.Replace(random, "Zq", "Qz", 1) + "\"\n"})
	d, err := staged(t, r).Diff(t.Context(), "a.py")
	require.NoError(t, err)
	require.Equal(t, "@@ -1,1 +1,1 @@\n-t = \"REDACTED_1\"\n+t = \"REDACTED_2\"\n", d.Patch())
}

func TestOnlyPinnedFilesThatAreNotIgnoredCanBeRead(t *testing.T) {
	r, ctx := gittest.New(t), t.Context()
	if err := os.Symlink(".env", filepath.Join(r.Dir, "link")); err != nil {
		t.Skip(err)
	}
	r.Git("add", "link")
	r.Commit(gittest.Files{"lib/kept.go": "needle\n", "gone.go": "needle\n", ".env": "needle\n", "logo.png": "\x00needle"})
	r.Git("rm", "-q", "gone.go")
	r.Stage(gittest.Files{"new.go": "a\nneedle\n"})
	r.Write(gittest.Files{"new.go": "unstaged\n", "untracked.go": "needle\n"})
	change := staged(t, r)

	paths, err := change.ListFiles(ctx, ".")
	require.NoError(t, err)
	require.Equal(t, []string{"lib/kept.go", "logo.png", "new.go"}, paths)
	for _, path := range []string{".env", "link", "gone.go", "untracked.go", "lib/../.env", "../work/new.go", "lib", ""} {
		_, err := change.ReadFile(ctx, path)
		require.ErrorIs(t, err, evidence.ErrNotFound, path)
	}
	_, err = change.ReadFile(ctx, "logo.png")
	require.ErrorIs(t, err, evidence.ErrNotText)

	matches, complete, err := change.Search(ctx, "needle", "", 10)
	require.NoError(t, err)
	require.True(t, complete)
	require.Equal(t, []evidence.Match{{Path: "lib/kept.go", Line: 1, Text: "needle"}, {Path: "new.go", Line: 2, Text: "needle"}}, matches)
}

func TestMessagesNameNoIgnoredFile(t *testing.T) {
	r := gittest.New(t)
	r.Stage(gittest.Files{"a.go": "1\n"})
	r.Git("commit", "-qm", "Read a.go and 'deploy/prod.pem'.")
	g := gate.New(r.Open())
	s := g.Compare(&gate.Rules{}, "", r.Git("rev-parse", "HEAD"))
	messages, err := evidence.New(g.Repo, s, &gate.Scope{}).Messages(t.Context(), 5)
	require.NoError(t, err)
	require.Equal(t, []string{"Read a.go and '[an ignored file]'."}, messages)
}
