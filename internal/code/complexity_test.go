//go:build cgo

package code

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func functionsOf(t *testing.T, lang Language, src string) []Function {
	t.Helper()
	root, err := Parse(lang, src)
	require.NoError(t, err, src)
	return Functions(lang, root)
}

func trail(score Score) string {
	var steps []string
	for _, step := range score.Trail {
		steps = append(steps, fmt.Sprintf("%s+%d", step.What, step.Cost))
	}
	return strings.Join(steps, " ")
}

func TestOneFunctionScoresAlikeInEveryLanguage(t *testing.T) {
	script := "function f() { for (x of y) { if (a && b && c || d) { switch (x) { case 1: g() } } else if (e) { g() } else { while (a) {} } } }"
	for lang, src := range map[Language]string{
		JavaScript: script, TypeScript: script, TSX: script,
		Go:     "package a\nfunc f() { for range y { if a && b && c || d { switch x { case 1: g() } } else if e { g() } else { for a {} } } }",
		Rust:   "fn f() { for x in y { if a && b && c || d { match x { 1 => g() } } else if e { g() } else { while a {} } } }",
		Java:   "class A { void f() { for (X x : y) { if (a && b && c || d) { switch (x) { case 1: g(); } } else if (e) { g(); } else { while (a) {} } } } }",
		Python: "def f():\n for x in y:\n  if a and b and c or d:\n   match x:\n    case 1: g()\n  elif e: g()\n  else:\n   while a: pass\n",
	} {
		score := functionsOf(t, lang, src)[0].Score()
		assert.Equal(t, 13, score.Cognitive, "%s: %s", lang, trail(score))
		assert.Equal(t, 3, score.Nesting, lang)
	}
}

func TestTrails(t *testing.T) {
	for _, c := range []struct {
		lang      Language
		src, want string
	}{
		{Go, "package a\nfunc (s S) f() { go func() { if a { s.f(); s.f() } }(); other.f() }", "if+2 recursion+1"},
		{Go, "package a\nfunc f() { L: for { select { default: break L }; break } }", "for+1 select+2 break to a label+1"},
		{Go, "package a\nfunc f() bool { return a && (b && c) && !(d && e) }", "&&+1 &&+1"},
		{Python, "def f():\n try: g()\n except E:\n  x = a if b else c\n", "except+1 conditional+2"},
		{Python, "class A:\n def f(self): f()\n", ""},
		{JavaScript, "const f = () => { try { f2() } catch { do {} while (a) } }", "catch+1 do+2"},
		{Rust, "fn f() { 'a: loop { if let A = b { continue 'a } } }", "loop+1 if+2 continue to a label+1"},
		{Java, "class A { void f() { a: for (;;) { g(() -> b ? c : d); continue a; } } }", "for+1 conditional+3 continue to a label+1"},
	} {
		assert.Equal(t, c.want, trail(functionsOf(t, c.lang, c.src)[0].Score()), c.src)
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		lang      Language
		src, want string
	}{
		{Go, "package a\nfunc (s *S[T]) M() { func() {}() }\nvar v = func() {}\nfunc external()", "S.M v"},
		{Python, "class A:\n class B:\n  @d\n  def m(self):\n   def inner(): pass\n", "A.B.m"},
		{TypeScript, "class A { m() {} p = () => 1 }\nconst o = { k: function () {} }\ntest('t', () => {})", "A.m A.p o.k test('t')"},
		{Rust, "mod m { impl<T> Tr for S<T> { fn f() {} } trait T { fn g(); } }", "m.S.f"},
		{Java, "class A { A() {} interface I { void n(); } class B { void m() {} } }", "A.A A.B.m"},
	} {
		var names []string
		for _, f := range functionsOf(t, c.lang, c.src) {
			names = append(names, f.Name)
		}
		assert.Equal(t, c.want, strings.Join(names, " "))
	}
}

func TestTellingTestsFromTheProduct(t *testing.T) {
	for name := range strings.FieldsSeq("a_test.go x/test_a.py a.spec.tsx src/test/java/A.java tests/a.rs") {
		assert.True(t, IsTestFile(name), name)
	}
	for name := range strings.FieldsSeq("latest.go contest.py tests/conftest.py src/main/java/ABTest.java attest.ts") {
		assert.False(t, IsTestFile(name), name)
	}
	functions := functionsOf(t, Rust, "fn a() {}\n#[cfg(test)]\nmod t { fn b() {} }\n#[cfg(not(test))]\nfn c() {}\n#[tokio::test]\nfn d() {}")
	for i, want := range []bool{false, true, false, true} {
		assert.Equal(t, want, InRustTest(functions[i].Node), functions[i].Name)
	}
}
