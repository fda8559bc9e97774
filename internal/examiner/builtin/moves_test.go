package builtin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	admit = `def admit(size, used, quota):
    audit(size)
    if used + size > quota:
        raise Full(size)
    reserve(size)
    return store(size)
`
	route = `def route(hops, limit, urgent):
    if hops < 0 or hops > limit:
        raise Lost(hops)
    if urgent and hops < 3:
        return direct(hops)
    return relay(hops)
`
	ping = "def ping():\n    return send()\n"
)

// examinerOf examines a change that leaves no files but those in after.
func examinerOf(t *testing.T, before, after files) *Examiner {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	r := gittest.New(t)
	base := r.Commit(before)
	r.Git("rm", "-qr", ".")
	return New(changeBetween(t, r, base, r.Commit(after)))
}

func behaviourQuestions(t *testing.T, before, after files) (asked []quiz.Question) {
	for _, q := range write(t, examinerOf(t, before, after), quiz.Request{Count: 3, Seed: 1}) {
		if q.Basis == quiz.Behaviour {
			asked = append(asked, q)
		}
	}
	require.NotEmpty(t, asked)
	return asked
}

func TestAFunctionThatMovedIsComparedWithItsEarlierSelf(t *testing.T) {
	moved := route + strings.Replace(admit, ">", ">=", 1)
	for how, after := range map[string]files{
		"its file is renamed": {"other.py": ping, "new.py": ping + moved},
		"its file is split":   {"old.py": ping, "other.py": ping, "new.py": "def pong():\n    pass\n" + moved},
		"it joins a file":     {"old.py": ping, "other.py": ping + moved},
	} {
		asked := behaviourQuestions(t, files{"old.py": admit + route + ping, "other.py": ping}, after)
		for _, q := range asked {
			assert.Contains(t, q.Prompt, "`admit`", how)
		}
		first := asked[0]
		require.Len(t, first.Cites, 2, how)
		now, before := first.Cites[0], first.Cites[1]
		assert.True(t, now.Path != "old.py" && now.Start <= 11 && 11 <= now.End, "%s: %v", how, now)
		assert.True(t, before.Path == "old.py" && before.Old && before.Start <= 3 && 3 <= before.End, "%s: %v", how, before)
		assert.Contains(t, first.Prompt, " in `old.py`)", how)
		assert.Regexp(t, `is [BC]: only`, first.Key.Explanation, how)
	}
}

func TestAMovedMethodIsNotComparedWithANamesake(t *testing.T) {
	const bucket = "func (b *Bucket) Admit(size, quota int) bool {\n\treturn size < quota\n}\n"
	const store = "func (s *Store) Admit(size, quota int) bool {\n\taudit(size)\n\tcount(size)\n\tlock(size)\n\tnote(quota)\n\treturn size > quota\n}\n"
	edited := strings.NewReplacer("*Store", "Store", ">", ">=").Replace(store)
	before := files{"old.go": "package p\n" + bucket + store}
	for _, q := range behaviourQuestions(t, before, files{"bucket.go": "package p\n" + bucket, "store.go": "package p\n" + edited}) {
		for _, cite := range q.Cites {
			assert.False(t, q.Path == "store.go" && cite.Old && cite.Start < 5, "%v\n%s", cite, q.Prompt)
		}
	}
}

func TestAFileThatKeepsItsNameIsToldByItsFolder(t *testing.T) {
	q := behaviourQuestions(t, files{"a/util.py": admit}, files{"b/util.py": strings.Replace(admit, ">", ">=", 1)})[0]
	assert.Contains(t, q.Prompt, " in `a/util.py`)")
}

func TestAnExplanationOfTheOldSideNamesTheOldFile(t *testing.T) {
	const delay = "function delay(seconds) {\n  audit();\n  tick();\n  return seconds ?? 30;\n}\n"
	q := behaviourQuestions(t, files{"old.js": delay}, files{"new.js": "\n" + strings.Replace(delay, "??", "||", 1)})[0]
	assert.Regexp(t, `(?s)Now:\s+new\.js:5 .*Before:\s+old\.js:4 `, q.Key.Explanation)
}

func TestCodeThatOnlyMovedComesAfterAnEdit(t *testing.T) {
	const wait = "def wait(quiet, late):\n    if quiet and late:\n        return None\n    return sleep()\n"
	first := func(before, after string) string {
		return behaviourQuestions(t, files{"old.py": before}, files{"old.py": ping, "new.py": after})[0].Prompt
	}
	require.Contains(t, first(ping, route+wait), "`route`", "where both are new")
	assert.Contains(t, first(route+ping, route+wait), "`wait`")
	assert.Contains(t, first(route+ping, route), "`route`", "where there is nothing else")
}

func TestATestThatOnlyMovedGivesNoExample(t *testing.T) {
	const tests = "#[test]\nfn check() {\n    assert!(is(1));\n    assert!(is(2));\n    assert!(!is(3));\n    assert!(!is(4));\n}\n"
	const is = "fn is(n: u8) -> bool {\n    note(n);\n    let all = load();\n    all.has(n)\n}\n"
	after := files{"b.rs": strings.Replace(is, "has", "holds", 1) + tests}
	require.Equal(t, behaviour.Example, KindOf(behaviourQuestions(t, files{"a.rs": is}, after)[0]))
	for _, q := range write(t, examinerOf(t, files{"a.rs": is + tests}, after), quiz.Request{Count: 3, Seed: 1}) {
		assert.NotEqual(t, behaviour.Example, KindOf(q))
	}
}
