package assertion

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// cases writes each assertion of a file that can be shown, after its steps.
func cases(t *testing.T, lang code.Language, source string) string {
	var lines []string
	for _, s := range scenesIn(t, lang, source) {
		for _, a := range s.Assertions {
			steps, whole := s.SetUp(a)
			line := ""
			for _, step := range steps {
				line += step.Whole + "; "
			}
			if whole {
				lines = append(lines, line+a.Subject.Source()+": "+a.Outcome)
			}
		}
	}
	return strings.Join(lines, "\n")
}

func TestRowsAreReadAsIfWrittenOut(t *testing.T) {
	const both = "s = \"a\"; f(s): 1\ns = \"b\"; f(s): 2"
	for _, c := range []struct {
		lang         code.Language
		source, want string
	}{
		{code.JavaScript, `test.each([["a", 1], ["b", 2]])("f", (s, n) => { expect(f(s)).toBe(n) })`, both},
		{code.JavaScript, `test("f", () => { for (const [s, n] of [["a", 1], ["b", 2]]) { expect(f(s)).toBe(n) } })`, both},
		{code.JavaScript, `it.each([{ s: "a", n: 1 }, { n: 2, s: "b" }])("f", ({ s, n }) => { expect(f(s)).toBe(n) })`, both},
		{code.TypeScript, `it.each([{ s: "a", n: 1 }, { n: 2, s: "b" }])("f", ({ s, n }: Row) => { expect(f(s)).toBe(n) })`, both},
		{code.JavaScript, `test.each([true, false])("f", (fast) => { expect(f(1, fast)).toBe(2) })`, "fast = true; f(1, fast): 2"},
		{code.Python, "@pytest.mark.parametrize(\"s, n\", [(\"a\", 1), (\"b\", 2)])\ndef test_f(s, n):\n    assert f(s) == n\n", both},
		{code.Python, "@pytest.mark.parametrize(\"n, s\", [(1, \"a\"), (2, \"b\")])\ndef test_f(s, n):\n    assert f(s) == n\n", both},
		{code.Python, "def test_f():\n    rows = [(\"a\", 1), (\"b\", 2)]\n    for s, n in rows:\n        assert f(s) == n\n", both},
		{code.Go, "package p\nfunc TestF(t *testing.T) {\nfor _, s := range []string{\"a\", \"b\"} {\nassert.True(t, f(s))\n}\n}\n", "s = \"a\"; f(s): true\ns = \"b\"; f(s): true"},
		{code.Java, "class T {\n@ParameterizedTest\n@ValueSource(strings = {\"a\", \"}\"})\nvoid is(String s) { assertTrue(f(s)); }\n}\n", "s = \"a\"; f(s): true\ns = \"}\"; f(s): true"},
		{code.Java, "class T {\n@ParameterizedTest\n@MethodSource(\"rows\")\nvoid is(int n, String s) { assertEquals(n, f(s)); }\n\n" +
			"static Stream<Arguments> rows() { return Stream.of(Arguments.of(1, \"a\"), Arguments.of(2, \"b\")); }\n}\n", both},
	} {
		assert.Equal(t, c.want, cases(t, c.lang, c.source), c.source)
	}
}

func TestRowsThatMayMeanSomethingElseAreNotRead(t *testing.T) {
	for _, c := range []struct {
		lang   code.Language
		source string
	}{
		{code.JavaScript, `test.skip.each([["a", 1]])("f", (s, n) => { expect(f(s)).toBe(n) })`},
		{code.JavaScript, `test.each([["a", 1], ...more])("f", (s, n) => { expect(f(s)).toBe(n) })`},
		{code.JavaScript, `test.each([{ s: "a" }, {}])("f", ({ s }) => { expect(f(s)).toBe(1) })`},
		{code.JavaScript, `test.each([{ s: "a" }])("f", ({ s = "b" }) => { expect(f(s)).toBe(1) })`},
		{code.JavaScript, `test("f", () => { for (const i in ["a", "b"]) { expect(f(i)).toBe(1) } })`},
		{code.JavaScript, `test("f", () => { for (const s of ["a", "b"]) { if (slow) continue; expect(f(s)).toBe(1) } })`},
		{code.JavaScript, `test("f", () => { for (const s of ["a", "b"]) { expect(seen.add(s)).toBe(1) } })`},
		{code.Python, "@pytest.mark.parametrize(\"s\", [\"a\"], indirect=True)\ndef test_f(s):\n    assert f(s) == 1\n"},
		{code.Python, "@pytest.mark.parametrize(\"s\", [pytest.param(\"a\", id=\"x\")])\ndef test_f(s):\n    assert f(s) == 1\n"},
		{code.JavaScript, `test("f", () => { const l = limiter(1); for (const s of ["a", "b"]) { const got = l.admit(s); expect(got).toBe(1) } })`},
		{code.JavaScript, `const l = limiter(1); test.each(["a", "b"])("f", (s) => { expect(l.admit(s)).toBe(1) })`},
		{code.JavaScript, `test.each([["a", undefined]])("f", (s, radix = 10) => { expect(f(s, radix)).toBe(1) })`},
		{code.Python, "@pytest.mark.parametrize(\"s\", [root + \"a\"])\ndef test_f(s):\n    root = \"b\"\n    assert f(root, s) == 1\n"},
		{code.Python, "def test_f():\n    for (s) in [(\"a\", 1)]:\n        assert f(s) == 1\n"},
		{code.Go, "package p\nfunc TestF(t *testing.T) {\nfor _, n := range []float64{1} {\nassert.True(t, f(n/2))\n}\n}\n"},
		{code.Rust, "#[test]\nfn f() { for n in [1u8, 2] { assert_eq!(size_of_val(&n), 1); } }\n"},
		{code.Java, "class T {\n@ParameterizedTest\n// @ValueSource(strings = {\"a\"})\n@CsvSource(\"b\")\nvoid is(String s) { assertTrue(f(s)); }\n}\n"},
		{code.Java, "class T {\n@ParameterizedTest\n@ValueSource(strings = {\"a\"})\nvoid is(@ConvertWith(R.class) String s) { assertTrue(f(s)); }\n}\n"},
		{code.Java, "class T {\n@MethodSource(\"rows\")\nvoid is(double x) { assertTrue(f(x / 2)); }\n\nstatic S rows() { return Stream.of(Arguments.of(1)); }\n}\n"},
		{code.Java, "class T {\n@MethodSource(\"rows\")\nvoid is(int n) { assertTrue(f(n)); }\n\nstatic S rows() { return Stream.of(Arguments.of(1)); }\n" +
			"class U { static S rows() { return Stream.of(Arguments.of(2)); } }\n}\n"},
		{code.Go, "package p\nfunc TestF(t *testing.T) {\nfor i := range []string{\"a\"} {\nassert.True(t, f(i))\n}\n}\n"},
		{code.Java, "class T {\n@ParameterizedTest\n@ValueSource(strings = {\"1\"})\nvoid is(File s) { assertTrue(f(s)); }\n}\n"},
	} {
		assert.Empty(t, cases(t, c.lang, c.source), c.source)
	}
}

func TestTheRowsThatAreAskedForAreReadHoweverManyThereAre(t *testing.T) {
	source := "@pytest.mark.parametrize('n', [\n"
	for n := range 10 * maxRows {
		source += fmt.Sprintf("    %d,\n", n)
	}
	source += "])\ndef test_f(n):\n    assert f(n)\n"
	tree, _ := parse(t, code.Python, source)
	var lines []int
	for _, s := range Scenes(code.Python, ir.Lower(code.Python, tree), source, []int{9}) {
		lines = append(lines, s.Assertions[0].Line)
	}
	assert.Len(t, lines, maxRows)
	assert.Contains(t, lines, 9)
}
