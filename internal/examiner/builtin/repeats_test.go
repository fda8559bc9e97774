package builtin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

func TestAScenarioIsNotAskedAgainInOtherWords(t *testing.T) {
	const before = "def f(job):\n    reserve(job)\n    charge(job)\n    ack(job)\n    email(job)\n"
	if _, _, err := code.ParseBoth(code.Python, before, before); err != nil {
		t.Skip("this build has no grammars")
	}
	after := strings.NewReplacer("charge", "ack", "ack", "charge").Replace(before)
	e := New(changeOf(t, files{"a.py": before}, files{"a.py": after}))
	first := exhaust(t, e, nil, 0)
	require.Equal(t, "order", KindOf(first[0]))
	asked := 0
	for _, q := range exhaust(t, e, first, 1)[:len(first)+3] {
		asked += strings.Count(q.Prompt, "`charge(job)` raises")
	}
	assert.Equal(t, 1, asked)
}
