package model

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestNoCanaryReachesTheModel(t *testing.T) {
	token := "ghp_" + "Zq8Lm3Vt7Xc1Nb5Rk9Wd2Hs6Jf4Gp0YaTe3U" // made up
	r := published(t, gittest.Files{"app.py": retry("limit"), "old.py": "token = '" + token + "'\n"})
	r.Write(gittest.Files{".sphinxignore": "private/\n", "../outside.txt": "CANARY outside\n"})
	if os.Symlink("../outside.txt", filepath.Join(r.Dir, "link")) == nil {
		r.Git("add", "link")
	}
	r.Commit(gittest.Files{"app.py": retry("limit + 1") + "token = '" + token + "'\n", ".env": "A=CANARY\n", "private/CANARY.py": "CANARY = 1\n"})
	r.Write(gittest.Files{"app.py": "CANARY = 'unstaged'\n", "untracked.py": "CANARY = 1\n"})
	r.Git("remote", "set-url", "origin", "https://me:CANARY@git.test/CANARY.git")

	var refused []string
	for _, path := range []string{".env", "link", "../outside.txt", "untracked.py", ".git/config", "x/../.env", "HEAD:.env"} {
		refused = append(refused, fmt.Sprintf(`read_file {"path":%q}`, path))
	}
	model := saying(questions(question("Why?", cite("app.py", 2, 2))), marked("missing", "", "missing", "")).
		calling(`read_file {"path":"app.py"}`, `read_file {"path":"old.py"}`, `read_diff {"path":"app.py"}`, `read_diff {}`,
			`list_files {"path":""}`, `list_files {"path":"private"}`, `search {"text":"ANAR"}`, `search {"text":"token"}`).
		calling(append(refused, `read_diff {"path":".env"}`)...)
	e := nextPush(t, r, model)
	got, err := e.Write(t.Context(), quiz.Request{Count: 1})
	require.NoError(t, err)
	_, err = e.Grade(t.Context(), quiz.Attempt{Question: got[0], Answer: "it leaks " + token})
	require.NoError(t, err)

	for i, result := range model.results() {
		assert.Equal(t, "Error: no such file.", result, i)
	}
	all := fmt.Sprintf("%+v", model.requests)
	assert.Contains(t, all, "FILE \"old.py\"\n 1| token = 'REDACTED_1'")
	assert.NotContains(t, all, "CANARY")
	assert.NotContains(t, all, token)
}

func TestToolsPageThroughEverything(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "value %d\n", i+1)
	}
	r := published(t, gittest.Files{"app.py": retry("limit")})
	r.Commit(gittest.Files{"big.csv": text.String() + strings.Repeat("x", 100_000) + "\n"})
	change := nextPush(t, r, nil).Change
	next := regexp.MustCompile(`call again with from (\d+)`)

	for _, name := range []string{"read_file", "read_diff"} {
		tools, all := &toolbox{change: change, seen: newShown(), left: 1 << 20}, ""
		for from := []string{"", "1"}; from != nil; {
			out := tools.run(t.Context(), llm.Call{Name: name, Arguments: `{"path":"big.csv","from":` + from[1] + `}`})
			assert.Less(t, len(out), maxPage+100)
			all, from = all+out, next.FindStringSubmatch(out)
		}
		assert.Equal(t, 2000, strings.Count(all, "| value "), name)
		assert.Contains(t, all, "(line cut)")
	}

	tools := &toolbox{change: change, seen: newShown(), left: 2000}
	for _, c := range [][3]string{
		{"rm", `{}`, "the tools are"},
		{"read_file", `[1`, "must be an object"},
		{"read_file", `{"path":"big.csv","from":"99999"}`, "2001 in all"},
		{"search", `{"query":"value 1","from":-4}`, " 1| value 1\n"},
		{"read_file", `{"path":"big.csv"}`, " 1| value 1\n"},
		{"read_file", `{"path":"app.py"}`, "Not run"},
	} {
		assert.Contains(t, tools.run(t.Context(), llm.Call{Name: c[0], Arguments: c[1]}), c[2])
	}
}

func TestTheTutorsCitationsAreChecked(t *testing.T) {
	e := smallChange(t)
	model := saying("The bound moved [app.py:2-3] from [app.py:old:2], so caller.py:2 sends xs[i:2]. See [lib/ghost.py:7].").calling(`read_file {"path":"caller.py"}`)
	e.Client = model
	var activity []string
	got, err := e.Explain(t.Context(), Lesson{
		Question: "And the caller?", Earlier: []Exchange{{"What changed?", "A bound."}},
		Activity: func(text string) { activity = append(activity, text) },
	})
	require.NoError(t, err)
	assert.Equal(t, []quiz.Cite{{Path: "app.py", Start: 2, End: 3}, {Path: "app.py", Old: true, Start: 2, End: 2}, {Path: "caller.py", Start: 2, End: 2}}, got.Cites)
	assert.Equal(t, []quiz.Cite{{Path: "lib/ghost.py", Start: 7, End: 7}}, got.Unverified)
	assert.Equal(t, []string{"read_file caller.py"}, activity)
	assert.Equal(t, "A bound.", model.requests[0].Messages[1].Text)
}
