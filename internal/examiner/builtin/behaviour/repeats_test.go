package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestRepeats(t *testing.T) {
	ask := func(prompt, choices string) quiz.Question {
		return quiz.Question{Prompt: prompt, Choices: strings.Fields(choices)}
	}
	const fails = "Run line 2, where:\n  `pay()` raises\n"
	order := ask(fails+inOrder+"`ack`, `mail`.", "")
	cases := ask("Run line 2.\nSelect every case in which it now returns true.", "0 1 2 3 4")
	for name, c := range map[string]struct {
		earlier, later quiz.Question
		want           bool
	}{
		"shuffled names":  {order, ask(fails+inOrder+"`mail`, `ack`.", ""), true},
		"the same run":    {order, ask(fails+"Select everything that now runs.", "a b c d"), true},
		"another failure": {order, ask(strings.Replace(order.Prompt, "pay", "book", 1), ""), false},
		"the complement":  {cases, ask("Run line 2 (before: line 3).\nSelect every case in which it now returns false.", "4 3 2 1 0"), true},
		"one new case":    {cases, ask(cases.Prompt, "0 1 2 3 5"), true},
		"two new cases":   {cases, ask(cases.Prompt, "0 1 2 5 6"), false},
	} {
		assert.Equal(t, c.want, Repeats(c.earlier, c.later), name)
	}
}

func TestNoCaseContradictsItself(t *testing.T) {
	for patch, odd := range map[string][2]string{
		" function f(o, on) {\n-  if (on && o.k) use(o);\n+  if (on && \"k\" in o) use(o);\n }\n":                    {`"k" in o is false`, "o.k is truthy"},
		" function f(v, on) {\n+  if (!on || typeof v !== \"object\" || Array.isArray(v)) return;\n   use(v);\n }\n": {`typeof v = "number"`, "Array.isArray(v) is truthy"},
	} {
		found := Candidates(editOf(t, "a.js", patch))
		require.NotEmpty(t, found, patch)
		for seed := range uint64(20) {
			q, _ := found[0].Make(seed)
			for _, choice := range q.Choices {
				told := strings.ReplaceAll(q.Prompt, "`", "") + choice
				assert.False(t, strings.Contains(told, odd[0]) && strings.Contains(told, odd[1]), render(q))
			}
		}
	}
}

func TestMovingATestIntoAHelperIsNotCalledAChange(t *testing.T) {
	const patch = " def f(n):\n-    if n < 1 or n > 9:\n+    if outside(n):\n         return\n     use(n)\n"
	for _, c := range Candidates(editOf(t, "a.py", patch)) {
		for seed := range uint64(10) {
			q, _ := c.Make(seed)
			assert.NotContains(t, q.Prompt, "the edit changes")
			assert.NotContains(t, q.Key.Explanation, "before,")
		}
	}
}
