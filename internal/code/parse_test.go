//go:build cgo

package code

import (
	"os"
	"slices"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func ownSource(t testing.TB) string {
	src, err := os.ReadFile("complexity.go")
	require.NoError(t, err)
	return string(src)
}

// throughTheBinding copies a tree node by node, as the binding offers.
func throughTheBinding(t testing.TB, src string) *Node {
	root, err := sitter.ParseCtx(t.Context(), []byte(src), golang.GetLanguage())
	require.NoError(t, err)
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	var visit func(parent *Node) *Node
	visit = func(parent *Node) *Node {
		at := cursor.CurrentNode()
		n := &Node{
			Type: at.Type(), Field: cursor.CurrentFieldName(), Named: at.IsNamed(), Broken: at.HasError(),
			Text: src[at.StartByte():at.EndByte()], Start: int(at.StartByte()),
			Line: int(at.StartPoint().Row) + 1, EndLine: int(at.EndPoint().Row) + 1, Parent: parent,
		}
		if cursor.GoToFirstChild() {
			for more := true; more; more = cursor.GoToNextSibling() {
				n.Children = append(n.Children, visit(n))
			}
			n.bare = !slices.ContainsFunc(n.Children, func(c *Node) bool { return c.Field != "" })
			cursor.GoToParent()
		}
		return n
	}
	return visit(nil)
}

func TestTreeMatchesTheBinding(t *testing.T) {
	src := ownSource(t) + "func broken( {"
	root, err := ParsePartial(Go, src)
	require.NoError(t, err)
	assert.True(t, assert.ObjectsAreEqual(throughTheBinding(t, src), root))
}

func TestParseRefusals(t *testing.T) {
	for want, src := range map[error][]string{
		ErrSyntax:   {"f(", "a\x00b c"},
		ErrTooLarge: {strings.Repeat(" ", MaxSource+1), strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth)},
	} {
		for _, text := range src {
			_, err := Parse(JavaScript, text)
			assert.Equal(t, want, err)
		}
	}
	_, err := Parse(LanguageOf("a.rb"), "")
	assert.Equal(t, ErrNoGrammar, err)
}

func TestAnErrorCostsOnlyItsFunction(t *testing.T) {
	root, err := ParsePartial(Go, "package a\nfunc a() { x := }\nfunc b() {}\n")
	require.NoError(t, err)
	functions := Functions(Go, root)
	assert.True(t, root.Broken)
	assert.Equal(t, "b", functions[len(functions)-1].Name)
	assert.False(t, functions[len(functions)-1].Node.Broken)
}

func TestVarianceParsesAndKeepsItsText(t *testing.T) {
	src := "interface A<in out T, out U,\n  /** why */\n  out V> {}\nconst s = 'a, out B';\n"
	root, err := Parse(TypeScript, src)
	require.NoError(t, err)
	assert.Equal(t, src, root.Text)
}

func TestTreesAreSharedUntilEvicted(t *testing.T) {
	first, _ := Parse(Python, "a = 1\n")
	again, _ := Parse(Python, "a = 1\n")
	assert.Same(t, first, again)
	for i := range 3 {
		_, _ = Parse(Python, "#"+strings.Repeat("a", MaxSource-9+i))
	}
	again, _ = Parse(Python, "a = 1\n")
	assert.NotSame(t, first, again)
}

func FuzzScore(f *testing.F) {
	f.Add(uint8(0), "package a\nfunc (s *S) f() { if a && (b || c) { s.f() } else {} }")
	f.Add(uint8(1), "def f():\n  for a in b: pass\n  else: f()")
	f.Add(uint8(2), "x = <in T>() => a ? b : c")
	f.Fuzz(func(t *testing.T, which uint8, src string) {
		lang := []Language{Go, Python, TypeScript, TSX, JavaScript, Rust, Java}[which%7]
		root, _ := ParsePartial(lang, src)
		for _, fn := range Functions(lang, root) {
			score, sum := fn.Score(), 0
			for _, step := range score.Trail {
				sum += step.Cost
				require.True(t, fn.Line <= step.Line && step.Line <= fn.EndLine)
			}
			require.Equal(t, sum, score.Cognitive)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	src := ownSource(b)
	b.Run("one call", func(b *testing.B) {
		for b.Loop() {
			_, _ = parse(Go, src)
		}
	})
	b.Run("node by node", func(b *testing.B) {
		for b.Loop() {
			throughTheBinding(b, src)
		}
	})
}
