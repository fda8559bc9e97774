package builtin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	slugBefore = "def other(x):\n    return scale(x)\n\ndef is_slug(text):\n    return words.check(text)\n"
	slugTest   = `def test_slug():
    assert is_slug("a-b") is True
    assert is_slug("ab") is True
    assert is_slug("-ab") is False
    assert is_slug("a--b") is False
`
)

// firstAbout returns the first question about a change to slug.py that comes with slugTest.
func firstAbout(t *testing.T, before, after string) quiz.Question {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	change := changeOf(t, files{"slug.py": before}, files{"slug.py": after, "tests/test_slug.py": slugTest})
	return write(t, New(change), quiz.Request{Count: 1, Seed: 1})[0]
}

func TestAnExampleStandsBesideTheFunctionThatItCalls(t *testing.T) {
	q := firstAbout(t, slugBefore, strings.NewReplacer("words.check", "slugs.check", "scale", "resize").Replace(slugBefore))
	require.True(t, strings.HasPrefix(q.Topic, behaviour.Example), q.Prompt)
	assert.Equal(t, []quiz.Cite{{Path: "slug.py", Start: 4, End: 5}}, q.Cites, "the test would give the key away")
	assert.Equal(t, "slug.py", q.Path)
}

func TestAFineComputedQuestionComesBeforeAnExample(t *testing.T) {
	const before = "def is_slug(text, limit):\n    if len(text) > limit:\n        raise TooLong(text)\n    return words.check(text)\n"
	q := firstAbout(t, before, strings.Replace(before, ">", ">=", 1))
	assert.True(t, strings.HasPrefix(q.Topic, behaviour.Boundary), q.Prompt)
}

func TestAnExampleSpeaksBetterForALargeChange(t *testing.T) {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	const before = "def slug(text):\n    if banned(text):\n        warn(text)\n    return words.check(text)\n"
	after := strings.Replace(before, "banned(text)", "banned(text) and not legacy_slug", 1)
	first := func() quiz.Question {
		change := changeOf(t, files{"slug.py": before}, files{"slug.py": after, "tests/test_slug.py": strings.ReplaceAll(slugTest, "is_slug", "slug")})
		return write(t, New(change), quiz.Request{Count: 1, Seed: 1})[0]
	}
	q := first()
	assert.True(t, strings.HasPrefix(q.Topic, behaviour.Boundary), q.Prompt)
	for n := range 100 {
		after += fmt.Sprintf("\ndef part%d(x):\n    return other(x, %d)\n", n, n)
	}
	q = first()
	assert.True(t, strings.HasPrefix(q.Topic, behaviour.Example), q.Prompt)
}
