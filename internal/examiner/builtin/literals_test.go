package builtin

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestTheTextsOfAChangesTestsReachItsQuestions(t *testing.T) {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	for text, edit := range map[string][2]string{
		"release-2.10": {"TAG = re.compile(r'^[a-z]+-\\d\\.\\d$')\n", "TAG = re.compile(r'^[a-z]+-\\d\\.\\d+$')\n"},
		"forward": {
			"def step(direction, n):\n    if n > 3:\n        stop()\n",
			"def step(direction, n):\n    if n > 3 and direction != 'back':\n        stop()\n",
		},
	} {
		const test = "def test_a():\n    check('release-2.10', direction='forward')\n"
		change := changeOf(t, files{"a.py": edit[0]}, files{"a.py": edit[1], "tests/test_a.py": test})
		assert.Contains(t, write(t, New(change), quiz.Request{Count: 1, Seed: 1})[0].Prompt, text)
	}
}
