package attest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func reasons(r *Report) string {
	var out strings.Builder
	r.Print(&out, r.Uncovered())
	return out.String()
}

func TestTheBaseDecidesWhatCounts(t *testing.T) {
	c := newTeam(t, "--object-format=sha256")
	c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	c.attest()
	require.True(t, c.verify("main", "topic").Verified)

	key := c.Signer.Key.String()
	for _, tc := range []struct{ file, content, want string }{
		{gate.PolicyFile, `{"level": "relaxed"}`, ""},
		{gate.PolicyFile, `{"level": "thorough"}`, "asks for thorough"},
		{gate.PolicyFile, `{"paths": [{"match": "a.src", "level": "thorough"}]}`, "asks for thorough"},
		{gate.PolicyFile, `{"paths": [{"match": "b.src", "level": "thorough"}]}`, ""},
		{gate.PolicyFile, `{"requireModel": true}`, "requires a model"},
		{gate.SignersFile, "", "is not listed"},
		{gate.SignersFile, `dev@example.com valid-before="20200101" ` + key, "has expired"},
		{gate.SignersFile, `dev@example.com namespaces="git" ` + key, "namespace"},
		{gate.SignersFile, key, "line 1: it is not of the form"},
	} {
		c.Git("switch", "-q", "--detach", "main")
		report := c.verify(c.Commit(gittest.Files{tc.file: tc.content}), "topic")
		assert.Equal(t, tc.want == "", report.Verified, tc.content)
		assert.Contains(t, reasons(report), tc.want)
	}
}

func TestAChangedStatementIsRejectedAndSignedAgain(t *testing.T) {
	c := newTeam(t)
	c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	s := c.attest().Signed[0]
	for content, want := range map[string]string{
		string(bytes.Replace(s.encode(), []byte("standard"), []byte("thorough"), 1)): "changed after it was signed",
		string(bytes.Replace(s.encode(), []byte("ion/v1"), []byte("ion/v2"), 1)):     "format version 2",
		"{": "damaged",
	} {
		c.put(map[string][]byte{s.name() + statementExt: []byte(content)})
		report := c.verify("main", "topic")
		assert.False(t, report.Verified)
		assert.Contains(t, reasons(report), want)
	}
	assert.Len(t, c.attest().Signed, 1)
	assert.True(t, c.verify("main", "topic").Verified)
}

func TestAnotherRepositorysStatementIsRejected(t *testing.T) {
	c := newTeam(t)
	c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	c.attest()
	root := c.Git("commit-tree", "-m", "The same files elsewhere", "main^{tree}")
	assert.Contains(t, reasons(c.verify(root, c.Git("commit-tree", "-p", root, "-m", "Change", "topic^{tree}"))), "another repository")
}

func TestAChainStartsAtTheOldBlob(t *testing.T) {
	c := newTeam(t)
	c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	c.attest()
	for _, theirs := range []string{"theirs\n", "a\ntheir comment\n"} {
		c.Git("switch", "-q", "--detach", "main")
		base := c.Commit(gittest.Files{"a.src": theirs})
		assert.Contains(t, reasons(c.verify(base, c.Commit(gittest.Files{"a.src": "a2\n"}))), "not from the version that the base has")
	}
}

func TestARenameLendsNoExemption(t *testing.T) {
	c := newTeam(t)
	c.Commit(gittest.Files{"docs/new.src": "code\n"})
	c.push(builtin)
	c.Git("mv", "docs/new.src", "new.src")
	c.Git("commit", "-qm", "Rename")
	c.push(builtin)
	c.attest()
	assert.Contains(t, reasons(c.verify("main", "topic")), "new.src")
}

func TestADeletionIsFollowedThroughARename(t *testing.T) {
	c := newTeam(t)
	c.Git("mv", "a.src", "renamed.src")
	c.Git("commit", "-qm", "Rename")
	c.push(builtin)
	c.Git("rm", "-q", "renamed.src")
	c.Git("commit", "-qm", "Delete")
	c.push(builtin)
	c.attest()
	assert.Empty(t, reasons(c.verify("main", "topic")))

	c.Git("switch", "-q", "--detach", "main")
	twins := c.Commit(gittest.Files{"twin.src": "a\n"})
	c.Git("rm", "-q", "a.src", "twin.src")
	assert.Len(t, c.verify(twins, c.Commit(nil)).Uncovered(), 1, "one pass covers one deletion")
}

func TestAHeldPassWaitsForItsRelease(t *testing.T) {
	c := newTeam(t)
	c.Commit(gittest.Files{"a.src": "a2\n"})
	s := c.push(gate.Pass{Examiners: []string{"builtin", "ollama"}, Misses: 3, Hold: true})
	assert.Equal(t, Result{Held: 1}, c.attest())
	require.NoError(t, c.Gate.Release(t.Context(), s.ID))
	assert.Equal(t, modelExaminer, c.attest().Signed[0].Examiner)
	assert.Equal(t, Result{Known: 1}, c.attest())
}

func TestAnotherBranchsPassIsNotSigned(t *testing.T) {
	c := newTeam(t)
	c.Commit(gittest.Files{"private.src": "draft\n"})
	c.push(builtin)
	c.Git("switch", "-q", "-c", "other", "main")
	c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	signed := c.attest().Signed
	require.Len(t, signed, 1)
	assert.Equal(t, c.edits("main", "other"), signed[0].Edits)
}

func TestALargeChangeIsSplit(t *testing.T) {
	c, files := newTeam(t), gittest.Files{}
	for i := range maxEdits + 1 {
		files[fmt.Sprintf("%d.src", i)] = "the same\n"
	}
	c.Commit(files)
	c.push(builtin)
	assert.Len(t, c.attest().Signed, 2)
	assert.True(t, c.verify("main", "topic").Verified)
}

// TestWhatTheGateLetsThroughVerifies does random everyday work on a branch.
// SPHINX_TEST_SEEDS sets how many branches it tries.
func TestWhatTheGateLetsThroughVerifies(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("SPHINX_TEST_SEEDS"))
	for seed := range max(seeds, 4) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			c, random := newTeam(t), rand.New(rand.NewPCG(uint64(seed), 0))
			for step := range 10 {
				t.Log(work(c, random, strconv.Itoa(step)))
				if random.IntN(4) > 0 {
					t.Log("push")
					c.push(builtin)
				}
			}
			c.push(builtin)
			c.attest()
			c.publish()
			require.Empty(t, reasons(c.ci()))

			c.Commit(gittest.Files{"unasked.src": "unasked\n"})
			c.attest()
			require.Len(t, c.verify("origin/main", "topic").Uncovered(), 1)
		})
	}
}

// work takes one step, and says which.
func work(c clone, random *rand.Rand, step string) string {
	files := slices.DeleteFunc(strings.Fields(c.Git("ls-files")), gate.IsRuleFile)
	file := files[random.IntN(len(files))]
	content, err := os.ReadFile(filepath.Join(c.Dir, file))
	require.NoError(c.t, err)
	logic, comment, _ := strings.Cut(string(content), "\n")
	kinds := []string{"edit", "edit", "comment", "comment", "rename", "add", "delete", "squash", "merge"}
	kind := kinds[random.IntN(len(kinds))]
	switch kind {
	case "edit":
		c.Stage(gittest.Files{file: step + "\n" + comment})
	case "comment":
		c.Stage(gittest.Files{file: logic + "\n" + step})
	case "rename":
		c.Git("mv", file, step+".src")
	case "add":
		c.Stage(gittest.Files{step + ".src": step + "\n"})
	case "delete":
		if len(files) > 1 {
			c.Git("rm", "-q", file)
		}
	case "squash":
		c.Git("reset", "-q", "--soft", "main")
	case "merge":
		c.Git("switch", "-q", "main")
		c.Commit(gittest.Files{"trunk" + step + ".src": "trunk " + step + "\n"})
		c.Git("push", "-q", "origin", "main")
		c.Git("switch", "-q", "topic")
		c.Git("merge", "-q", "main")
	}
	c.Git("commit", "-q", "--allow-empty", "-m", step)
	return kind + " " + file
}
