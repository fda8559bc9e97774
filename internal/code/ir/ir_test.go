package ir_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

func lower(t *testing.T, lang code.Language, src string) *ir.Node {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	tree, err := code.ParsePartial(lang, src)
	require.NoError(t, err)
	return ir.Lower(lang, tree)
}

func first(root *ir.Node, kind ir.Kind) (found *ir.Node) {
	root.Walk(func(n *ir.Node) bool {
		if found == nil && n.Kind == kind {
			found = n
		}
		return found == nil
	})
	return found
}

func TestOneGuardHasOneShapeInEveryLanguage(t *testing.T) {
	want := first(lower(t, code.Go, "package p\nfunc f() int { if a.n > 1 && !g(b) { return 2 } }"), ir.If)
	require.NotNil(t, want)
	for lang, src := range map[code.Language]string{
		code.Python:     "def f():\n  if a.n > 1 and not g(b):  # why\n    return 2\n",
		code.JavaScript: "function f() { if (a.n > 1 && !g(b)) return 2; }",
		code.TSX:        "const f = () => { if ((a!.n as number) > 1 && !g(b)) { return 2 } }",
		code.Rust:       "fn f() -> u8 { if a.n > 1 && !g(&b) { 2 } }",
		code.Java:       "class A { int f() { if (a.n > 1 && !g(b)) return 2; } }",
	} {
		assert.Equal(t, want.Sum, first(lower(t, lang, src), ir.If).Sum, lang)
	}
	assert.NotEqual(t, want.Sum, first(lower(t, code.Go, "package p\nfunc f() int { if a.n >= 1 && !g(b) { return 2 } }"), ir.If).Sum)
}

func TestWhatCannotBeTrustedIsNotLowered(t *testing.T) {
	assert.Nil(t, first(lower(t, code.Python, "x = 'é'\ny = b'a'\nz = '\\x41'\n"), ir.String))
	assert.Nil(t, first(lower(t, code.TypeScript, "if (a && b!.length) f();"), ir.Binary), "the grammar misreads this")

	root := lower(t, code.Java, "class A { void bad() { if (a) f(; } void good() { while (b) g(); } }")
	assert.Nil(t, first(root, ir.If))
	assert.NotNil(t, first(root, ir.Loop))
}

func TestAVariableWithTwoTypesHasNone(t *testing.T) {
	root := lower(t, code.Rust, "const N: u8 = 3; const M: u8 = f(); fn f(a: u8, b: i32) { let a = a as f64; }")
	assert.Equal(t, map[string]string{"a": "", "b": "i32"}, ir.Types(first(root, ir.Func)))
	constants := ir.Constants(root, ir.Bindings(root))
	assert.Contains(t, constants, "N")
	assert.NotContains(t, constants, "M")
}

// Readers of an If slice its slots, so an absent branch must be there as nil.
func TestEveryKindOfBranchHasAllItsSlots(t *testing.T) {
	for lang, src := range map[code.Language]string{
		code.Go:         "package p\nfunc f() { if a { g() }; if b := h(); b { g() } else { k() } }",
		code.Python:     "if a:\n  g()\nelif b:\n  k()\nx = [y for y in z if y]\nw = 1 if a else 2\n",
		code.JavaScript: "if (a) g(); const w = a ? 1 : 2;",
		code.Rust:       "fn f() { if a { g() } if let Some(b) = c { k() } }",
		code.Java:       "class A { void f() { if (a) g(); int w = a ? 1 : 2; } }",
	} {
		var slots []int
		lower(t, lang, src).Walk(func(n *ir.Node) bool {
			if n.Is(ir.If) {
				slots = append(slots, len(n.Kids))
			}
			return true
		})
		assert.GreaterOrEqual(t, len(slots), 2, lang)
		assert.Subset(t, []int{4}, slots, lang)
	}
}

func TestAChainIsJoinedWithoutItsEmptyComments(t *testing.T) {
	assert.Equal(t, "a.of(b).first()", ir.OneLine("a.of(b) //\n\t\t.first()"))
}
