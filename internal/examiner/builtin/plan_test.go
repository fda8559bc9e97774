package builtin

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

func TestOnlyWhatAChangeAddsToItsTestsGivesLiterals(t *testing.T) {
	const test = "def test_a():\n    assert f('old')\n"
	p := plan{change: changeOf(t, files{"tests/test_a.py": test}, files{
		"a.py":            "x = 'product'\n",
		"tests/test_a.py": test + "    assert f('new')\n",
		"src/lib.rs":      "const A: &str = \"product\";\n#[cfg(test)]\nmod tests { const B: &str = \"inline\"; }\n",
	})}
	assert.ElementsMatch(t, []walk.Literal{{Name: "f", Text: "new"}, {Name: "str", Text: "inline"}}, p.testLiterals(t.Context()))
}
