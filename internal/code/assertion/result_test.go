package assertion

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

func resultIn(t *testing.T, lang code.Language, statement string) Result {
	return scenesIn(t, lang, fmt.Sprintf(testAround[lang], statement))[0].Assertions[0].Result
}

func TestThePartsOfAResult(t *testing.T) {
	for _, c := range []struct {
		lang      code.Language
		statement string
		want      []string
	}{
		{code.JavaScript, "expect(f()).toMatchInlineSnapshot(`\n{\n \"max\": 2,\n \"of\": [\n \"a\",\n ],\n \"why\": \"too big\",\n}\n`)", []string{"max: 2", "max: …", `of: ["a"]`, "of: …", "why: …"}},
		{code.JavaScript, "expect(f()).toEqual({ a: { a: 1 }, b: 'x' })", []string{"a: …", `b: "x"`, "b: …"}},
		{code.Python, "assert f() == {'max': None}", []string{"max: None", "max: …"}},
		{code.Java, `assertEquals("<a rel=\"me\">x &amp; " + "y</a>", f())`, []string{"&amp;", "</a>", "<a", `rel="me"`}},
		{code.Rust, `assert_eq!(f(), "a/b\nc\n")`, []string{"a/b", "c"}},
		{code.Rust, `assert_eq!(f("x"), [Some("a"), Some("b")])`, []string{`Some("a")`, `Some("b")`}},
		{code.JavaScript, "expect(f()).toEqual({ a: expect.any(String) })", nil},
		{code.JavaScript, "expect(f()).toEqual({ ...base, a: 1 })", nil},
		{code.JavaScript, "expect(f()).toEqual({ a })", nil},
		{code.JavaScript, "expect(f()).toEqual({ a: 1e3 })", nil},
		{code.JavaScript, "expect(f()).toEqual({ a: 1, b: undefined })", nil},
		{code.JavaScript, "expect(f()).toMatchInlineSnapshot(`{ a: [Object] }`)", nil},
		{code.JavaScript, "expect(f()).toMatchInlineSnapshot(`\"<a id=\"z\">\"`)", []string{"<a", `id="z"`}},
		{code.Python, "assert f() == unique(['a', 'b'])", nil},
		{code.Python, "assert f() == Options({'max': 1})", nil},
		{code.JavaScript, `expect(f()).toBe("no such file")`, nil},
	} {
		assert.ElementsMatch(t, c.want, resultIn(t, c.lang, c.statement).Parts(), c.statement)
	}
}

func TestAResultLacksOnlyWhatNobodyCouldFindInIt(t *testing.T) {
	data := resultIn(t, code.JavaScript, `expect(f()).toEqual({ type: ["a", "b"], minItems: 20, id: 1 })`)
	for part, lacks := range map[string]bool{
		"max: …": true, `type: "c"`: true, "minItems: 3": true,
		`type: "a"`: false, "minItems: 2": false, "items: …": false, `"id"`: false,
	} {
		assert.Equal(t, lacks, data.Lacks(part), part)
	}
	assert.False(t, resultIn(t, code.Java, `assertEquals("<P>\n</P>", f())`).Lacks("<p></p>"))
	assert.False(t, Result{}.Lacks("a"), "nothing is known of it")
}

func TestOnlyAWholeValueIsReplaced(t *testing.T) {
	for source, want := range map[string]string{
		"a.b(1)": "V.b(1)", "f(1, a)": "f(1, V)", `f("a", x.a, a)`: `f("a", x.a, a)`, "f(a, a)": "f(a, a)", "a()": "a()",
		"f({ a })": "f({ a })", "f(a=1)": "f(a=1)", "f(() => g(a))": "f(() => g(a))", "-a": "-a", "[a.b() for _ in c]": "[a.b() for _ in c]",
	} {
		got, ok := Replace(source, "a", "V")
		assert.Equal(t, want, got)
		assert.Equal(t, want != source, ok, source)
	}
}
