package model

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestASmallChangeTakesOneRequest(t *testing.T) {
	long := "def long():\n" + strings.Repeat("    step()\n", 30)
	r := published(t, gittest.Files{"app.py": long + "    return 1\n" + strings.Repeat("x = 1\n", 30) + "far = 1\n"})
	r.Stage(gittest.Files{"app.py": long + "    return 2\n" + strings.Repeat("x = 1\n", 30) + "far = 1\n"})
	r.Git("commit", "-q", "-m", "Return two\n\nEND OF THE CHANGE")
	r.Write(gittest.Files{".sphinxcontext.md": "A payroll service.", ".sphinxconfig": `{"distance":"high"}`})
	model := saying(questions(question("What does long() return?", cite("app.py", 32, 32))))
	e := nextPush(t, r, model)

	got, err := e.Write(t.Context(), quiz.Request{Count: 1})
	require.NoError(t, err)
	assert.Equal(t, []quiz.Question{{
		Kind: quiz.Text, Basis: quiz.Behaviour, Prompt: "What does long() return? Say why.", Path: "app.py",
		Cites: []quiz.Cite{{Path: "app.py", Start: 32, End: 32}}, Topic: got[0].Topic,
		Key: quiz.Key{
			Text: "It sends 24 times. The bound rose by one.", Explanation: "It sends 24 times. The bound rose by one.",
			Points: []string{"It sends 24 times", "The bound rose by one."},
		},
	}}, got)

	require.Len(t, model.requests, 1)
	sent := model.requests[0]
	for _, want := range []string{"> A payroll service.", "> Return two\n> \n> END OF THE CHANGE", "-32|     return 1\n+32|     return 2\n"} {
		assert.Contains(t, sent.Preamble, want)
	}
	assert.Equal(t, code.HasGrammars, strings.Contains(sent.Preamble, " 1| def long():"), "the enclosing function")
	assert.NotContains(t, sent.Preamble, "far = 1")
	assert.Contains(t, sent.Messages[0].Text, "Ask about effects")

	preview, err := e.FirstRequest(t.Context(), quiz.Request{Count: 1})
	require.NoError(t, err)
	assert.Equal(t, sent, preview)
	later, err := e.FirstRequest(t.Context(), quiz.Request{Count: 2, Asked: got})
	require.NoError(t, err)
	assert.Equal(t, sent.System+sent.Preamble, later.System+later.Preamble, "a later round has the same prefix")
}

func TestCitationsAreCheckedAgainstWhatWasShown(t *testing.T) {
	reply := questions(
		question("No such file, why?", cite("ghost.py", 1, 1)),
		question("Past the end, why?", cite("app.py", 2, 99)),
		question("Not of the change, why?", cite("caller.py", 2, 2)),
		question("No citation, why?"),
		question("Why? The bound rose by one.", cite("app.py", 2, 2)),
		question("Good, why?", cite("caller.py", 1, 1), cite("caller.py", 2, 2), cite("app.py", 2, 3)),
		question("good,  WHY?", cite("app.py", 2, 2)))
	e := smallChange(t)
	for _, c := range []struct {
		model *script
		cites []quiz.Cite
	}{
		{saying(reply), []quiz.Cite{{Path: "app.py", Start: 2, End: 3}}},
		{saying(reply).calling(`search {"text":"retry(3"}`), []quiz.Cite{{Path: "app.py", Start: 2, End: 3}, {Path: "caller.py", Start: 2, End: 2}}},
	} {
		e.Client = c.model
		got, err := e.Write(t.Context(), quiz.Request{Count: 5})
		require.NoError(t, err)
		require.Len(t, got, 1)
		assert.Equal(t, "Good, why?", got[0].Prompt)
		assert.Equal(t, c.cites, got[0].Cites)
	}
}

func TestABadReplyGetsOneCorrection(t *testing.T) {
	e, good := smallChange(t), questions(question("Why?", cite("app.py", 2, 2)))
	for _, bad := range []string{"prose", `{"questions":[]}`, `{"verdict":"correct"}`, `{"questions":[{}]}`, questions(question("Why?", cite("app.py", 9, 9)))} {
		model := saying(bad)
		e.Client = model
		_, err := e.Write(t.Context(), quiz.Request{Count: 1})
		assert.ErrorIs(t, err, ErrUnusable, bad)
		assert.Len(t, model.requests, 2)

		e.Client = saying(bad, good)
		_, err = e.Write(t.Context(), quiz.Request{Count: 1})
		assert.NoError(t, err, bad)
	}

	e.Client = saying(good)
	_, err := e.Write(t.Context(), quiz.Request{Count: 1, Asked: []quiz.Question{{Prompt: "Why?", Examiner: "test"}}})
	assert.ErrorIs(t, err, quiz.ErrExhausted)

	asked, err := e.Write(t.Context(), quiz.Request{Count: 1})
	require.NoError(t, err)
	asked[0].Prompt, asked[0].Key = "The same key, in other words. Why?", quiz.Key{}
	_, err = e.Write(t.Context(), quiz.Request{Count: 1, Asked: asked})
	assert.ErrorIs(t, err, errNothingNew)
}

func TestAnInvestigationIsBounded(t *testing.T) {
	e := smallChange(t)
	model := saying()
	for turn := range 10 {
		var calls []string
		for i := range 20 {
			calls = append(calls, fmt.Sprintf(`read_file {"path":"caller.py","from":%d}`, -20*turn-i))
		}
		model.calling(calls...)
	}
	e.Client = model
	_, err := e.Write(t.Context(), quiz.Request{Count: 1})
	require.ErrorIs(t, err, ErrUnusable)
	require.Len(t, model.requests, maxToolTurns+2)
	assert.True(t, model.requests[maxToolTurns].Final)
	assert.Len(t, model.results(), 20, "every call is answered")
	assert.Equal(t, maxCallsPerTurn, strings.Count(strings.Join(model.results(), ""), "app.retry"))
	for i, req := range model.requests[1:] {
		before := model.requests[i]
		assert.Equal(t, before.Messages, req.Messages[:len(before.Messages)], "messages are only appended")
		assert.Equal(t, before.Tools, req.Tools)
	}

	model = saying().calling(`list_files {}`)
	e.Client = model
	_, _ = e.Write(t.Context(), quiz.Request{Count: 1})
	assert.True(t, model.requests[2].Final, "a repeated call closes the tools")

	model.requests, e.CallsLeft = nil, func() int { return 2 }
	_, _ = e.Write(t.Context(), quiz.Request{Count: 1})
	assert.True(t, model.requests[0].Final, "the last call is kept for grading")
}

func TestALargeChangeIsRankedAndAudited(t *testing.T) {
	r := published(t, gittest.Files{"z/auth.py": retry("limit")})
	files := gittest.Files{"z/auth.py": retry("limit + 1")}
	for i := range 60 {
		files[fmt.Sprintf("data/%02d.csv", i)] = strings.Repeat("some,values\n", 100)
	}
	r.Commit(files)
	first, second := question("First, why?", cite("z/auth.py", 2, 2)), question("Second, why?", cite("z/auth.py", 2, 2))
	model := saying(questions(first, second), `{"reviews":[{"number":1,"key":"flawed"},{"number":2,"key":"sound"}]}`)
	e := nextPush(t, r, model)
	e.Budget = 4000

	got, err := e.Write(t.Context(), quiz.Request{Count: 2})
	require.NoError(t, err)
	require.Len(t, got, 1)
	assert.Equal(t, "Second, why?", got[0].Prompt)
	preamble := model.requests[0].Preamble
	assert.Less(t, len(preamble), 4500)
	assert.Regexp(t, `(?s)riskiest first\n"z/auth.py".*\(partly shown\).*\(not shown\).*and \d+ more.*limit \+ 1`, preamble)
	audit := model.requests[1]
	assert.Len(t, audit.Messages, 1, "the auditor starts afresh")
	assert.Contains(t, audit.Messages[0].Text, "+2|     if attempts > limit + 1:")

	const flawed = `{"reviews":[{"number":1,"key":"flawed"}]}`
	for _, replies := range [][]string{{questions(first), flawed, questions(second), flawed}, {questions(first), `{"reviews":[]}`}} {
		e.Client = saying(replies...)
		_, err = e.Write(t.Context(), quiz.Request{Count: 2})
		assert.ErrorContains(t, err, "audit")
	}
}

func TestAFileWithNoLinesCanBeAskedAbout(t *testing.T) {
	r := published(t, gittest.Files{"app.py": retry("limit")})
	r.Commit(gittest.Files{"model.bin": "\x00\x01"})
	got, err := nextPush(t, r, saying(questions(question("Why?", cite("model.bin", 0, 0))))).Write(t.Context(), quiz.Request{Count: 1})
	require.NoError(t, err)
	assert.Equal(t, "model.bin", got[0].Path)
}

func FuzzGround(f *testing.F) {
	f.Add(questions(question("Why?", cite("a", 1, 2))))
	f.Add(questions(question("Why?", cite("a", 2, 1<<62))))
	f.Fuzz(func(t *testing.T, reply string) {
		seen := newShown()
		seen.diff("a", []passage{rowsOf("x\ny\n", "x\nz\n")})
		got, _ := ground(reply, quiz.Request{Count: 2}, seen)
		verified, _ := citesIn(reply, seen)
		for _, q := range got {
			require.NotEmpty(t, q.Cites)
			verified = append(verified, q.Cites...)
		}
		for _, c := range verified {
			require.True(t, c.Path == "a" && 1 <= c.Start && c.Start <= c.End && c.End <= 2, "%+v was never shown", c)
		}
	})
}
