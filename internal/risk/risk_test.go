//go:build cgo

package risk

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/exempt"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

type files = gittest.Files

func changeOf(t *testing.T, before, after files) *evidence.Change {
	r := gittest.New(t)
	base, head := r.Commit(before), r.Commit(after)
	g := gate.New(r.Open())
	g.Exempt = exempt.Classify
	rules, err := g.Rules()
	require.NoError(t, err)
	snapshot := g.Compare(rules, base, head)
	scope, err := g.Scope(t.Context(), snapshot)
	require.NoError(t, err)
	return evidence.New(g.Repo, snapshot, scope).Local()
}

// nested returns a function of depth ifs, whose complexity is 1+2+…+depth.
func nested(name string, depth int) string {
	src := "def " + name + "(x):\n"
	for i := 1; i <= depth; i++ {
		src += fmt.Sprintf("%sif x > %d:\n", strings.Repeat(" ", i), i)
	}
	return src + strings.Repeat(" ", depth+1) + "act(x)\n"
}

func TestRanking(t *testing.T) {
	r, err := Rank(t.Context(), changeOf(t,
		files{"a/plain.py": nested("f", 1) + nested("same", 3), "b/auth.py": nested("f", 1), "c/deep.py": nested("f", 1)},
		files{
			"a/plain.py": nested("f", 2) + nested("same", 3), "b/auth.py": nested("f", 2), "c/deep.py": nested("f", 5),
			"tests/helper.py": nested("f", 9), "vendor/v.py": nested("f", 9), "notes.cfg": "a\n",
			"tests/test_plain.py": "def test_f():\n    assert f(1)\n",
		}))
	require.NoError(t, err)
	var order []string
	for _, f := range r.Files {
		order = append(order, f.Path)
	}
	assert.Equal(t, []string{"c/deep.py", "b/auth.py", "a/plain.py", "notes.cfg", "tests/helper.py", "vendor/v.py"}, order)
	require.Len(t, r.Functions, 5, "an unchanged function is not listed")
	assert.Equal(t, []string{"complexity rose from 1 to 15", "nested 5 deep", "a condition changed", "no test changed beside it"}, r.Functions[0].Reasons)
	assert.Contains(t, r.Functions[1].Reasons, "on a risk path")
	assert.NotContains(t, r.Functions[2].Reasons, "no test changed beside it", "an added test counts, though it is exempt")
}

func TestRankIsBoundedAndRankAllIsNot(t *testing.T) {
	many := files{}
	for i := range 30 {
		many[fmt.Sprintf("m%d.py", i)] = nested(fmt.Sprint("f", i), 1)
	}
	change := changeOf(t, files{"x": ""}, many)
	quick, err := Rank(t.Context(), change)
	require.NoError(t, err)
	all, err := RankAll(t.Context(), change)
	require.NoError(t, err)
	assert.Equal(t, []int{30, 24, 6}, []int{len(quick.Files), len(quick.Functions), quick.Unmeasured})
	assert.Equal(t, []int{30, 30, 0}, []int{len(all.Files), len(all.Functions), all.Unmeasured})
}

func TestCeilings(t *testing.T) {
	ceilings := gate.Ceilings{CognitiveComplexity: 6}
	for name, c := range map[string]struct {
		before, after string
		breaches      int
	}{
		"up to the ceiling": {nested("f", 2), nested("f", 3), 0},
		"over it":           {nested("f", 3), nested("f", 4), 1},
		"new and over":      {"", nested("f", 4), 1},
		"worse above it":    {nested("f", 4), nested("f", 5), 1},
		"better above it":   {nested("f", 5), nested("f", 4), 0},
		"old debt, edited":  {nested("f", 4), nested("f", 4) + " more()\n", 0},
		"old debt, renamed": {nested("f", 4), nested("g", 4), 0},
		"old debt, copied":  {nested("f", 4), nested("f", 4) + nested("g", 4), 1},
		"generated":         {"", "# DO NOT EDIT\n" + nested("f", 4), 0},
	} {
		assert.Len(t, CheckFile("a.py", c.before, c.after, ceilings), c.breaches, name)
	}
	breaches := CheckFile("a.py", nested("f", 1), nested("f", 2), gate.Ceilings{NestingDepth: 1})
	require.Len(t, breaches, 1)
	assert.Equal(t, "a.py:1 f: nesting depth goes from 1 to 2, over the ceiling of 1\n"+
		"    line 2     +1  if\n    line 3     +2  if (2 deep)\n", breaches[0].String())
}

func TestOverloadsKeepTheirOwnDebt(t *testing.T) {
	class := func(methods ...string) string { return "class A {\n" + strings.Join(methods, "\n") + "\n}" }
	deep := "void f(int a) {\nif (a > 0)\nif (a > 1)\ng(%d);\n}"
	before, after := class(fmt.Sprintf(deep, 1)), class("void f() {\nh();\n}", fmt.Sprintf(deep, 2))
	assert.Empty(t, CheckFile("A.java", before, after, gate.Ceilings{CognitiveComplexity: 1}))
}

func TestDebtFollowsAFunctionToAnotherFile(t *testing.T) {
	r, err := RankAll(t.Context(), changeOf(t, files{"a.py": "a = 1\n" + nested("f", 4)}, files{"a.py": "a = 1\n", "b.py": nested("f", 4) + " more()\n"}))
	require.NoError(t, err)
	require.Len(t, r.Functions, 1)
	assert.Empty(t, r.Breaches(gate.Ceilings{CognitiveComplexity: 6}))
}
