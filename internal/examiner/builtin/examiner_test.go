package builtin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestMain(m *testing.M) { gittest.Main(m) }

type files = gittest.Files

func changeBetween(t testing.TB, r *gittest.Repo, base, head string) *evidence.Change {
	g := gate.New(r.Open())
	rules, err := g.Rules()
	require.NoError(t, err)
	snapshot := g.Compare(rules, base, head)
	scope, err := g.Scope(t.Context(), snapshot)
	require.NoError(t, err)
	return evidence.New(g.Repo, snapshot, scope)
}

func changeOf(t testing.TB, before, after files) *evidence.Change {
	r := gittest.New(t)
	base := r.Commit(before)
	return changeBetween(t, r, base, r.Commit(after))
}

func write(t testing.TB, e *Examiner, req quiz.Request) []quiz.Question {
	t.Helper()
	questions, err := e.Write(t.Context(), req)
	require.NoError(t, err)
	require.Empty(t, e.Faults())
	return questions
}

// verdicts gathers every statement that many seeds give, and fails if one is
// ever both true and false.
func verdicts(t *testing.T, e *Examiner) map[string]bool {
	t.Helper()
	found := map[string]bool{}
	for seed := range uint64(200) {
		for _, q := range write(t, e, quiz.Request{Count: 3, Seed: seed}) {
			require.GreaterOrEqual(t, len(q.Choices), minClaims)
			require.NotEmpty(t, q.Key.Choices)
			addVerdicts(t, found, q)
		}
	}
	return found
}

// addVerdicts records whether each of a question's statements holds, and fails if one was found otherwise.
func addVerdicts(t *testing.T, found map[string]bool, q quiz.Question) {
	t.Helper()
	for i, choice := range q.Choices {
		holds := slices.Contains(q.Key.Choices, i)
		was, seen := found[choice]
		require.True(t, !seen || was == holds, choice)
		found[choice] = holds
	}
}

func assertVerdicts(t *testing.T, e *Examiner, want map[string]bool) {
	t.Helper()
	found := verdicts(t, e)
	for statement, holds := range want {
		if assert.Contains(t, found, statement) {
			assert.Equal(t, holds, found[statement], statement)
		}
	}
}

const script = "set -e\nif [ \"$count\" -gt 10 ]; then\n  cp \"$src\" \"$dest\"\n  unlock\nfi\nexit 0\n"

func TestReadingTellsLinesFromNearMisses(t *testing.T) {
	after := strings.NewReplacer("-gt", "-ge", "  unlock\n", "").Replace(script)
	assertVerdicts(t, New(changeOf(t, files{"a.sh": script}, files{"a.sh": after})), map[string]bool{
		`adds: if [ "$count" -ge 10 ]; then`: true,
		`adds: if [ "$count" -gt 10 ]; then`: false,
		`adds: if [ "$count" -le 10 ]; then`: false,
		`removes: unlock`:                    true,
		`keeps: unlock`:                      false,
		`keeps: cp "$src" "$dest"`:           true,
		`keeps: cp "$dest" "$src"`:           false,
	})
}

func TestReadingSeesMovesAndIndentation(t *testing.T) {
	assertVerdicts(t, New(changeOf(t, files{"a.mk": "all:\n\tbuild\n\tship\n"}, files{"a.mk": "all:\n\tbuild\nship\n"})),
		map[string]bool{"indents less: ship": true, "indents more: ship": false})
	assertVerdicts(t, New(changeOf(t, files{"a.sh": "pay\nack\nmail\n"}, files{"a.sh": "ack\nmail\npay\n"})),
		map[string]bool{"moves down: pay": true, "moves up: pay": false})
}

func TestALieIsNeverAnotherLineOfTheEdit(t *testing.T) {
	found := verdicts(t, New(changeOf(t, files{"x": "x"}, files{"a.conf": "retry 1\nretry 2\nretry 3\nwait a > b\nwait a < b\n"})))
	for statement, holds := range found {
		if line, ok := strings.CutPrefix(statement, "adds: "); ok {
			assert.Equal(t, slices.Contains([]string{"retry 1", "retry 2", "retry 3", "wait a > b", "wait a < b"}, line), holds, line)
		}
	}
	assert.Greater(t, len(found), 8)
}

func TestSettingsAreComparedByStructure(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want          map[string]bool
	}{
		"ci.yml": {
			"on: [push]\npermissions:\n  contents: read\ntimeout: 30s\nstrict: true\n",
			"on:\n  push:\n  pull_request_target:\npermissions: {contents: write}\ntimeout: 9s\nstrict: false\n",
			map[string]bool{
				"it starts running on `pull_request_target`": true, "it stops running on `pull_request_target`": false,
				"`permissions.contents` allows more": true, "`permissions.contents` allows less": false,
				"`timeout` goes down": true, "`timeout` goes up": false, "`strict` is switched off": true,
			},
		},
		"package.json": {
			`{"version": "1.0.0", "dependencies": {"a": "^1.9.0", "b": "1.0.0", "c": "2.9.0"}}`,
			`{"version": "1.1.0", "dependencies": {"a": "^2.0.0", "c": "2.10.0", "d": "1.0.0"}}`,
			map[string]bool{
				"`dependencies` gains `d`": true, "`dependencies` loses `b`": true, "`dependencies` gains `b`": false,
				"`dependencies.a` moves to a newer major version": true, "`dependencies.c` changes within its major version": true,
			},
		},
		"app.toml": {
			"[[user]]\nname = 'ada'\nroles = ['dev']\n[limits]\nrate = 5\nburst = 10\n",
			"[limits]\nburst = 10\nrate = 50\n[[user]]\nname = 'ada'\nroles = ['dev', 'admin']\n",
			map[string]bool{"`user[ada].roles` gains `admin`": true, "`limits.rate` goes up": true, "`limits.burst` stays the same": true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := New(changeOf(t, files{name: c.before}, files{name: c.after}))
			assertVerdicts(t, e, c.want)
			assert.Equal(t, quiz.Behaviour, write(t, e, quiz.Request{Count: 1})[0].Basis)
		})
	}
}

func TestASettingIsNotMisreadByItsSpelling(t *testing.T) {
	before := `{"python": "3.9", "strict": "false", "rate": 1.5, "burst": 2, "quiet": true}`
	after := `{"python": "3.12", "strict": false, "rate": 2.25, "burst": 1, "quiet": false}`
	found := verdicts(t, New(changeOf(t, files{"a.json": before}, files{"a.json": after})))
	assert.True(t, found["`rate` goes up"])
	assert.NotContains(t, found, "`python` goes down")
	assert.NotContains(t, found, "`strict` stays as it was")
}

func TestASettingIsNotMisreadByItsName(t *testing.T) {
	before := "debug: off\ndeny: read\nrate: 1\nburst: 2\non:\n  size: 1\nsteps:\n- run: make test\n"
	after := "debug: 'off'\ndeny: write\nrate: 3\nburst: 1\non:\n  size: 1\n  level: 3\nsteps:\n- name: Test\n  run: make test\n"
	found := verdicts(t, New(changeOf(t, files{"a.yml": before}, files{"a.yml": after})))
	assert.True(t, found["`on.level` is new"])
	for _, claim := range []string{"`debug` stays as it was", "`deny` allows more", "it starts running on `level`", "`steps[make test]` is dropped"} {
		assert.NotContains(t, found, claim)
	}
}

func TestEveryEditHasQuestions(t *testing.T) {
	index := func(mode, id string) func(*gittest.Repo) {
		return func(r *gittest.Repo) {
			r.Git("update-index", "--add", "--cacheinfo", mode+","+r.Git("rev-parse", id)+",a")
		}
	}
	text := func(content string) func(*gittest.Repo) {
		return func(r *gittest.Repo) { r.Stage(files{"a": content}) }
	}
	for name, c := range map[string]struct {
		edit  func(*gittest.Repo)
		truth string
	}{
		"binary":      {text("\x00\x01"), "the edit involves binary content"},
		"oversized":   {text(strings.Repeat("a", gate.MaxDiffSize+1)), "the edit involves a file of over 8 MiB"},
		"mode":        {index("100755", "HEAD:a"), "the file is executable afterwards"},
		"symlink":     {index("120000", "HEAD:a"), "it is a symbolic link"},
		"submodule":   {index("160000", "HEAD"), "it is a submodule"},
		"line ending": {text("one\r\n"), "the file gains CRLF line endings"},
		"blank line":  {text("one\n\n"), "the file's content changes"},
		"one word":    {text("two\n"), "adds: two"},
		"not UTF-8":   {text("caf\xe9\n"), "adds: caf?"},
		"long line":   {text(strings.Repeat("é", 1<<19)), "adds: " + strings.Repeat("é", maxQuoted/2) + "…"},
		"many lines":  {text(strings.Repeat("go 1\n", maxHunkLines+1)), "adds: go 1"},
		"deleted":     {func(r *gittest.Repo) { r.Git("rm", "-q", "a") }, "removes: one"},
	} {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t)
			base := r.Commit(files{"a": "one\n"})
			c.edit(r)
			e := New(changeBetween(t, r, base, r.Commit(nil)))
			assertVerdicts(t, e, map[string]bool{c.truth: true})
			assert.Len(t, exhaust(t, e, nil, 0), maxVariants, "enough for two misses")
		})
	}
}

func TestAClaimAboutContentDoesNotStandBesideOneAboutDeletion(t *testing.T) {
	found := verdicts(t, New(changeOf(t, files{"a.bin": "\x00"}, files{"a.bin": "\x00\x01"})))
	assert.True(t, found["the file's content changes"])
	for statement := range found {
		assert.NotRegexp(t, "creates|deletes|existing", statement)
	}
}

func TestClaimsAmongLinesNameTheirSubject(t *testing.T) {
	found := verdicts(t, New(changeOf(t, files{"a": "one\n"}, files{"a": "two\n"})))
	assert.True(t, found["the change edits an existing file"])
	for statement := range found {
		assert.NotRegexp(t, `\bits?\b`, statement)
	}
}

// exhaust asks until the round is over, and returns every question so far.
func exhaust(t *testing.T, e *Examiner, asked []quiz.Question, round int) []quiz.Question {
	t.Helper()
	for {
		batch, err := e.Write(t.Context(), quiz.Request{Count: 2, Asked: asked, Round: round, Seed: uint64(len(asked))})
		if err != nil {
			require.ErrorIs(t, err, quiz.ErrExhausted)
			return asked
		}
		for _, q := range batch {
			q.Round, q.Key = round, quiz.Key{}
			asked = append(asked, q)
		}
		require.Less(t, len(asked), 200)
	}
}

func TestQuestionsDifferAndReturnInALaterRound(t *testing.T) {
	e := New(changeOf(t, files{"a.sh": script}, files{"a.sh": strings.Replace(script, "-gt", "-ge", 1)}))
	first := exhaust(t, e, nil, 0)
	prompts := map[string]bool{}
	for _, q := range first {
		prompts[q.Prompt] = true
	}
	assert.Len(t, prompts, len(first))
	both := exhaust(t, e, first, 1)
	require.Greater(t, len(both), len(first))
	assert.False(t, slices.ContainsFunc(first, func(q quiz.Question) bool { return isRepeat(q, both[len(first)]) }))
}

func TestEveryAnswerIsEquallyLikely(t *testing.T) {
	e := New(changeOf(t, files{"a.sh": script}, files{"a.sh": strings.Replace(script, "-gt", "-ge", 1)}))
	const draws, answers = 3000, 1<<minClaims - 1
	keys, longest := map[string]int{}, 0
	for seed := range uint64(draws) {
		q := write(t, e, quiz.Request{Count: 1, Seed: seed})[0]
		keys[fmt.Sprint(q.Key.Choices)]++
		if len(q.Key.Choices) == 1 && q.Choices[q.Key.Choices[0]] == slices.MaxFunc(q.Choices, func(a, b string) int { return len(a) - len(b) }) {
			longest++
		}
	}
	require.Len(t, keys, answers)
	for key, n := range keys {
		assert.InEpsilon(t, draws/answers, n, 0.25, key)
	}
	assert.Less(t, longest, draws/answers*5/4)
}

func TestTheOrderOfTopics(t *testing.T) {
	guard := func(name, operator string) string {
		return "def " + name + "(count, limit):\n    if count " + operator + " limit:\n        raise Full()\n    enqueue(count)\n"
	}
	config := func(n int) string { return fmt.Sprintf("a: %d\nb: 1\nc: true\nd: x\n", n) }
	before := files{"a.sh": script, "b.sh": script, "c.yml": config(1), "logo.png": "\x00", "tests/test_q.py": guard("test_q", ">"), "q.py": guard("q", ">")}
	after := files{"a.sh": script + "x 1\n", "b.sh": script + "y 2\n", "logo.png": "\x00\x00", "tests/test_q.py": guard("test_q", ">=")}
	kinds := func() (found []string) {
		for _, q := range write(t, New(changeOf(t, before, after)), quiz.Request{Count: 5}) {
			found = append(found, string(q.Basis)+" "+q.Path)
		}
		return found
	}
	assert.Equal(t, []string{"reading a.sh"}, kinds(), "one reading question is enough, and product code goes first")
	after["c.yml"] = config(2)
	assert.Equal(t, []string{"behaviour c.yml"}, kinds(), "no reading question beside a better")
	if code.HasGrammars {
		after["q.py"] = guard("q", ">=")
		assert.Equal(t, []string{"behaviour q.py", "behaviour c.yml"}, kinds(), "one changed condition is one thing to ask")
	}
}

func TestThePolicyIsAskedAboutBeforeComments(t *testing.T) {
	e := New(changeOf(t, files{"a": "a"}, files{".sphinxconfig": "{\n  \"branches\": [\"*\"]\n}\n", ".sphinxignore": "# Never read 1 of these.\n"}))
	assert.Equal(t, ".sphinxconfig", write(t, e, quiz.Request{Count: 1})[0].Path)
	for statement := range verdicts(t, e) {
		assert.NotRegexp(t, "binary|executable", statement)
	}
}

func TestADisputeLearnsNothing(t *testing.T) {
	e := New(changeOf(t, files{"a": "1\n"}, files{"a": "2\n"}))
	q := quiz.Question{Kind: quiz.Text, Key: quiz.Key{Text: "42", Points: []string{"42"}, Explanation: "It is 42."}}
	right, err := e.Grade(t.Context(), quiz.Attempt{Question: q, Answer: "42", Dispute: "unfair"})
	require.NoError(t, err)
	wrong, err := e.Grade(t.Context(), quiz.Attempt{Question: q, Answer: "7", Dispute: "unfair"})
	require.NoError(t, err)
	assert.Equal(t, wrong, right)
	assert.False(t, right.BadQuestion)
	assert.NotContains(t, right.Feedback, "42")
}

func FuzzReadingAndSettings(f *testing.F) {
	f.Add("a: 1\nb: [x, y]\n", "a: 2\nb: [y]\non: push\n")
	f.Add("if !a(b, c) {\n", "\xff if a(c, b) { // 1\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		e := editOf("a.yml", before, after)
		b := newBatch(quiz.Request{Count: 100})
		topics := append(settingsTopics(e), readingTopics(e)...)
		require.True(t, b.addFresh(append(topics, natureTopic(e))))
		for _, q := range b.questions {
			assert.GreaterOrEqual(t, len(q.Choices), minClaims)
			assert.Len(t, slices.Compact(slices.Sorted(slices.Values(q.Choices))), len(q.Choices))
		}
	})
}

func editOf(path, before, after string) *edit {
	side := gitx.Side{Mode: "100644", Blob: "1"}
	return &edit{file: evidence.File{Path: path, Old: side, New: side}, path: path, before: before, after: after, hunks: diff.Compare(before, after).Hunks(4)}
}

func BenchmarkFirstQuestion(b *testing.B) {
	module := func(n int, operator string) string {
		var src strings.Builder
		for i := range n {
			fmt.Fprintf(&src, "def admit%d(count, limit):\n    if count %s limit:\n        raise Full()\n    enqueue(count)\n\n", i, operator)
			operator = ">"
		}
		return src.String()
	}
	spread := func(count, functions int, operator string) files {
		all := files{}
		for i := range count {
			all[fmt.Sprintf("pkg%d/m%d.py", i%100, i)] = module(functions, operator) + fmt.Sprintf("ID = %d\n", i)
		}
		return all
	}
	long := strings.Repeat("f(a,b);", 5<<20/7)
	for name, sides := range map[string]func() (before, after files){
		"3 files of 300 lines": func() (files, files) { return spread(3, 60, ">"), spread(3, 60, ">=") },
		"10000 files":          func() (files, files) { return spread(10_000, 3, ">"), spread(10_000, 3, ">=") },
		"one 5 MB line":        func() (files, files) { return files{"a.js": long + "g(1)"}, files{"a.js": long + "g(2)"} },
	} {
		b.Run(name, func(b *testing.B) {
			before, after := sides()
			change := changeOf(b, before, after)
			b.ReportAllocs()
			for b.Loop() {
				code.ForgetTrees()
				write(b, New(change), quiz.Request{Count: 3})
			}
		})
	}
}

func TestTheProductComesBeforeWhatOnlyStandsBesideIt(t *testing.T) {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	const fine = "def admit(size, quota):\n    if size < 0 or size > quota:\n        raise Full(size)\n    return store(size)\n"
	for path, first := range map[string]bool{"lib/a.py": true, "examples/a.py": false, "httpmock/a.py": false, "testutil/a.py": false} {
		change := changeOf(t, files{path: fine}, files{path: strings.Replace(fine, ">", ">=", 1), "route.py": route})
		assert.Equal(t, first, write(t, New(change), quiz.Request{Count: 1, Seed: 1})[0].Path == path, path)
	}
}
