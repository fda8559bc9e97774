package behaviour

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// answersOf returns the label that a sorting question's key gives to each of its cases.
func answersOf(t *testing.T, q quiz.Question) map[string]string {
	cases, _ := Sorted(q.Prompt)
	require.Len(t, q.Key.Points, len(cases))
	_, labels, _ := strings.Cut(q.Prompt, ofCases.lead)
	answers := map[string]string{}
	for i, text := range cases {
		_, label, found := strings.Cut(strings.ReplaceAll(labels, "\n", "  "), "  "+q.Key.Points[i]+". ")
		require.True(t, found, q.Prompt)
		answers[text], _, _ = strings.Cut(label, "  ")
	}
	return answers
}

const newSlugTest = `+test("slug", () => {
+  const slug = rule({ max: 4 });
+  expect(slug.accepts("abcd")).toBe(true);
+  expect(slug.accepts("abcde")).toBe(false);
+  expect(slug.accepts("a-b")).toBe(true);
+  expect(slug.accepts("-ab")).toBe(false);
+  expect(slug.accepts("")).toBe(false);
+});
`

func TestEveryKeyOfAnExampleIsWhatItsTestExpects(t *testing.T) {
	for _, c := range []struct {
		file, edit, setUp string
		want              map[string]string
	}{
		{"slug.test.js", newSlugTest, "Each case starts afresh from:\n  const slug = rule({ max: 4 })", map[string]string{
			`slug.accepts("abcd")`: "true", `slug.accepts("abcde")`: "false", `slug.accepts("a-b")`: "true", `slug.accepts("-ab")`: "false", `slug.accepts("")`: "false",
		}},
		{"test_port.py", `+def test_port():
+    assert port("a") == 80
+    assert port("a:1") == 1
+    with pytest.raises(ValueError):
+        port("a:")
+    with pytest.raises(ValueError):
+        port("a:b")
`, "tests pass.\nCases:", map[string]string{
			`port("a")`: "it does not throw", `port("a:1")`: "it does not throw", `port("a:")`: "it throws", `port("a:b")`: "it throws",
		}},
		{"test_hosts.py", `+def test_hosts():
+    assert hosts("a,b")
+    assert hosts("a,")
+    assert not hosts(",")
+    assert not hosts(" ")
`, "tests pass.\nCases:", map[string]string{`hosts("a,b")`: "truthy", `hosts("a,")`: "truthy", `hosts(",")`: "falsy", `hosts(" ")`: "falsy"}},
		{"port_test.go", ` package p
 func TestPort(t *testing.T) {
 	for _, c := range []struct{ host string; want int }{
 		{"a", 80},
 		{"a:81", 81},
+		{"a:", 80},
+		{"a:0", 80},
 	} {
 		check(t, port(c.host), c.want)
 	}
 }
`, "`TestPort` runs these", map[string]string{`host = "a"`: "80", `host = "a:81"`: "81", `host = "a:"`: "80", `host = "a:0"`: "80"}},
	} {
		found := Examples(editOf(t, c.file, c.edit), Focus{})
		require.NotEmpty(t, found, c.file)
		seen, keys := map[string]string{}, map[string]bool{}
		for seed := range uint64(30) {
			q, ok := found[0].Make(seed)
			require.True(t, ok)
			again, _ := found[0].Make(seed)
			require.Equal(t, q, again)
			require.Contains(t, q.Prompt, c.setUp)
			require.Contains(t, q.Key.Explanation, c.file+":")
			answers := answersOf(t, q)
			require.Subset(t, c.want, answers, q.Prompt)
			maps.Copy(seen, answers)
			keys[q.Key.Text] = true
		}
		assert.Equal(t, c.want, seen)
		assert.GreaterOrEqual(t, len(keys), 4, "the order of the cases varies")
	}
}

func TestNoExampleIsAskedThatIsOldOrUnfair(t *testing.T) {
	old := strings.ReplaceAll("\n"+newSlugTest, "\n+", "\n ")[1:]
	for why, edit := range map[string]string{
		"the test only got a new layout": strings.ReplaceAll(newSlugTest, "+", "-") + strings.NewReplacer(`"`, `'`, "  ", "\t").Replace(newSlugTest),
		"the edit is another test":       old + "+test('other', () => { run() });\n",
		"all go one way":                 strings.ReplaceAll(newSlugTest, "false", "true"),
		"the test is skipped":            strings.Replace(newSlugTest, "test(", "test.skip(", 1),
		"its set-up is out of sight":     "+let slug;\n" + strings.Replace(newSlugTest, "+  const slug = rule({ max: 4 });\n", "", 1),
		"its set-up is too long":         strings.Replace(newSlugTest, "+  expect", strings.Repeat("+  slug.tighten({ digits: false, dashes: 1, marks: 0 });\n", maxSetUpLines)+"+  expect", 1),
		"a secret was taken out of it":   strings.Replace(newSlugTest, "max: 4", `key: "[REDACTED]"`, 1),
		"each outcome shows in its case": `+test("trim", () => {
+  expect(trim(" ab")).toBe("ab");
+  expect(trim("ab ")).toBe("ab");
+  expect(trim(" cd")).toBe("cd");
+  expect(trim("cd ")).toBe("cd");
+});
`,
	} {
		assert.Empty(t, Examples(editOf(t, "slug.test.js", edit), Focus{}), why)
	}
}

func TestATableThatWasOnlyRespeltGivesNoExample(t *testing.T) {
	const table = "@pytest.mark.parametrize('host, expected', [\n  (u'a', 80),\n  (u'a:81', 81),\n  (u'a:', 80),\n  (u'a:0', 80),\n])\ndef test_port(host, expected):\n  assert port(host) == expected"
	edit := func(after string) string {
		return "-" + strings.ReplaceAll(table, "\n", "\n-") + "\n+" + strings.ReplaceAll(after, "\n", "\n+") + "\n"
	}
	respelt := strings.ReplaceAll(table, "u'", "'")
	assert.Empty(t, Examples(editOf(t, "test_port.py", edit(respelt)), Focus{}))
	assert.NotEmpty(t, Examples(editOf(t, "test_port.py", edit(strings.Replace(respelt, "'a:', 80", "'a:', 81", 1))), Focus{}))
}

func TestRustGivesExamplesOnlyWithinItsTests(t *testing.T) {
	const check = "+fn check() {\n+    assert!(is(1));\n+    assert!(is(2));\n+    assert!(!is(3));\n+    assert!(!is(4));\n+}\n"
	assert.Empty(t, Examples(editOf(t, "lib.rs", check), Focus{}))
	assert.NotEmpty(t, Examples(editOf(t, "lib.rs", "+#[test]\n"+check), Focus{}))
}

func TestAHelperWithTheNameOfTheFunctionShownIsShownToo(t *testing.T) {
	const (
		product = "+fn check(n: u8) -> Result<(), Error> { todo!() }\n+#[cfg(test)]\n+mod tests {\n"
		helper  = "+fn check(n: u8) -> bool { super::check(n).is_err() }\n"
		rust    = "+#[test]\n+fn all() {\n+assert!(check(1));\n+assert!(check(2));\n+assert!(!check(3));\n+assert!(!check(4));\n+}\n+}\n"
		python  = "+def check(n):\n+    return not lib.check(n)\n+def test_all():\n+    assert check(1)\n+    assert check(2)\n+    assert not check(3)\n+    assert not check(4)\n"
	)
	promptOf := func(file, edit, shown string) string {
		prompt, _ := askedOf(t, file, edit, Focus{Names: []string{shown}})
		return prompt
	}
	assert.NotContains(t, promptOf("lib.rs", product+rust, "check"), "fn check")
	assert.Contains(t, promptOf("lib.rs", product+helper+rust, "check"), "from:\n  "+helper[1:])
	assert.NotContains(t, promptOf("test_lib.py", python, "verify"), "def check")
	assert.Contains(t, promptOf("test_lib.py", python, "check"), "from:\n  def check(n):\n      return not lib.check(n)\n")
	assert.Empty(t, Examples(editOf(t, "test_lib.py", strings.Replace(python, "return not", "assert not", 1)), Focus{Names: []string{"check"}}))
}

func TestAnExplainedExampleIsNotAskedAgain(t *testing.T) {
	best := Examples(editOf(t, "slug.test.js", newSlugTest), Focus{})[0]
	first, _ := best.Make(0)
	for seed := range uint64(8) {
		later, _ := best.Make(seed + 1)
		assert.True(t, Repeats(first, later), "five examples leave no two new cases")
	}
}

// testsToFuzz holds each way to write an example.
var testsToFuzz = map[string]string{
	"a.test.js":  strings.ReplaceAll(newSlugTest, "+", ""),
	"test_a.py":  "@p.parametrize('a, out', [(1, 2), (3, 2), (4, -5), (6, [])])\ndef test_f(a, out):\n  with raises(E): f(out)\n  assert not a is None\n",
	"a_test.go":  "package p\nfunc TestF(t *T) { for _, c := range map[string]struct{ a, want int }{`x`: {1, 2}, `y`: {a: 3}} { assert.Equal(t, c.want, 1) } }",
	"lib.rs":     "#[test]\nfn f() { let a = g(); assert_eq!(a.0, 1); assert!(!a.is(2), \"why\"); }",
	"ATest.java": "class T { @Test void f() { A a; assertSame(a, a.b()); assertThrows(E.class, () -> {}); assertEquals(); } }",
}

// exampleOf returns the best question about a new test, if there is one.
func exampleOf(t *testing.T, file, edit string) (quiz.Question, bool) {
	found := Examples(editOf(t, file, edit), Focus{})
	if len(found) == 0 {
		return quiz.Question{}, false
	}
	return found[0].Make(1)
}

func TestNoExampleComesOfABranchThatNeedNotRun(t *testing.T) {
	const test = "+test('f', () => {\n+  const r = f('a b');\n+  %s\n+  if (%s) {\n+    expect(r.name).toBe('b-a');\n+  }\n+});\n"
	_, ok := exampleOf(t, "f.test.js", fmt.Sprintf(test, "expect(r.ok).toBe(false);", "!r.ok"))
	assert.True(t, ok, "this one is sure to")
	for asserted, tested := range map[string]string{
		"expect(r.kind).toBe(Kind.A);": "r.kind === Kind.B", "expect(r.v).toBeUndefined();": "r.v === null", "assert.ok(r.ok);": "r.ok === true",
	} {
		q, _ := exampleOf(t, "f.test.js", fmt.Sprintf(test, asserted, tested))
		assert.NotContains(t, q.Prompt, "name", tested)
	}
}

func TestAssertionsOfSeveralSortsAreAskedAsClaims(t *testing.T) {
	q, ok := exampleOf(t, "copy.test.js", `+test("copy", () => {
+  const result = copy(tags);
+  expect(result.ok).toBe(true);
+  if (result.ok) {
+    expect(result.find("a")).toBeNull();
+    expect(result.has("b")).toBe(false);
+  }
+  if (result.big) {
+    expect(result.find("c")).toBeNull();
+  }
+  expect(() => result.seal()).toThrow();
+});
`)
	require.True(t, ok)
	assert.Equal(t, map[string]string{
		"result.ok": "true", `result.find("a") is null`: "true", `result.has("b")`: "false", "result.seal() throws": "true",
	}, answersOf(t, q))
}

// askedOf returns the answers of the best question about a new test.
func askedOf(t *testing.T, file, edit string, focus Focus) (prompt string, answers map[string]string) {
	found := Examples(editOf(t, file, edit), focus)
	require.NotEmpty(t, found)
	q, ok := found[0].Make(1)
	require.True(t, ok)
	return q.Prompt, answersOf(t, q)
}

func TestWhatOneCaseAloneNeedsIsWrittenInThatCase(t *testing.T) {
	prompt, answers := askedOf(t, "test_tag.py", `+def test_known():
+    tag = Tag("x")
+    assert tag.known() is False
+    tag.mark(BLOCK)
+    assert tag.known() is True
+    twin = tag.copy()
+    assert twin.known() is True
+    tag.wipe()
+    assert tag.known() is False
`, Focus{})
	assert.Contains(t, prompt, "starts afresh from:\n  tag = Tag(\"x\")\nCases:")
	assert.Equal(t, map[string]string{
		"tag.known()": "false", "tag.mark(BLOCK); tag.known()": "true", "tag.mark(BLOCK); tag.copy().known()": "true",
		"tag.mark(BLOCK); tag.wipe(); tag.known()": "false",
	}, answers)
}

const newSchemaTests = `+test("closed", () => {
+  expect(schema(pair())).toEqual({ kind: "list", max: 2 });
+  expect(schema(pair().rest())).toEqual({ kind: "list" });
+});
+test("others", () => {
+  expect(schema(triple())).toEqual({ kind: "list", max: 3 });
+  expect(schema(list())).toEqual({ kind: "list" });
+});
`

func TestALongOutcomeIsAskedAboutByAPartThatTheEditSpeaksOf(t *testing.T) {
	prompt, answers := askedOf(t, "schema.test.js", newSchemaTests, Focus{Changed: "if (closed) json.max = size;"})
	assert.Contains(t, prompt, "whether it contains `max: …`")
	assert.Equal(t, map[string]string{"schema(pair())": "yes", "schema(pair().rest())": "no", "schema(triple())": "yes", "schema(list())": "no"}, answers)

	assert.Empty(t, Examples(editOf(t, "schema.test.js", newSchemaTests), Focus{Changed: "json.kind = kindOf(s);"}), "all have that")
	echoed := strings.NewReplacer("(pair())", "(pair({ max: 2 }))", "(triple())", "(triple({ max: 3 }))").Replace(newSchemaTests)
	assert.Empty(t, Examples(editOf(t, "schema.test.js", echoed), Focus{Changed: "json.max = size;"}), "it can be read off the input")
	hinted := strings.NewReplacer("(pair())", "(pair().describe())", "(triple())", "(triple().describe())", "max", "description").Replace(newSchemaTests)
	assert.Empty(t, Examples(editOf(t, "schema.test.js", hinted), Focus{Changed: "json.description = text;"}), "a call's name gives it away")
}

func TestALongOutcomeIsAskedAboutByWhatTheEditAltersInIt(t *testing.T) {
	prompt, answers := askedOf(t, "clean.test.js", ` test("links", () => {
   expect(clean(link("/a"))).toBe('<a href="/a">one</a> and more, so much that it cannot be sorted');
   expect(clean(link("//b"))).toBe('<a href="//b" rel="out">two</a> and more, too much to be sorted');
   expect(clean(link("/c"))).toBe(
-    '<a href="/c" rel="out">three</a> and more, so much that it cannot be sorted',
+    '<a href="/c">three</a> and more, so much that it cannot be sorted',
   );
 });
`, Focus{})
	assert.Contains(t, prompt, "contains `rel=\"out\"`")
	assert.Equal(t, map[string]string{`clean(link("/a"))`: "no", `clean(link("//b"))`: "yes", `clean(link("/c"))`: "no"}, answers)
}

func TestNobodyIsAskedForAHash(t *testing.T) {
	assert.Empty(t, Examples(editOf(t, "test_a.py", `+def test_a():
+    assert digest("a") == 93847561
+    assert digest("A") == 93847561
+    assert digest("b") == 11029384
+    assert digest("B") == 11029384
`), Focus{}))
}

func TestANameAndALiteralAreNeverBothOffered(t *testing.T) {
	q, _ := exampleOf(t, "test_a.py", `+def test_a():
+    assert port("a") == DEFAULT_PORT
+    assert port("b") == DEFAULT_PORT
+    assert port("c:") == 80
+    assert port("d:") == 80
`)
	assert.NotContains(t, q.Prompt, "DEFAULT_PORT", "it may be 80")
}

func TestADeclarationWhoseTypeMattersIsNotFolded(t *testing.T) {
	q, _ := exampleOf(t, "lib.rs", `+#[test]
+fn widths() {
+    let a: u8 = parse("x");
+    assert_eq!(width(a), 8);
+    let b: u16 = parse("y");
+    assert_eq!(width(b), 16);
+    assert_eq!(width(0u16), 16);
+}
`)
	assert.Contains(t, q.Prompt, `let a: u8 = parse("x"); width(a)`)
}

func TestWhatEscapesATextIsAskedWhichItLeavesAlone(t *testing.T) {
	found := Examples(editOf(t, "ident.test.js", `+test.each([
+  ["a0b", "a0b"],
+  ["0ab", "%30ab"],
+  ["-0ab", "-%30ab"],
+  ["--ab", "--ab"],
+])("escape", (name, want) => {
+  expect(escape(name)).toBe(want);
+});
`), Focus{})
	require.NotEmpty(t, found)
	q, _ := found[0].Make(1)
	assert.Contains(t, q.Prompt, "whether it gives its text back unchanged")
	assert.Equal(t, map[string]string{`escape("a0b")`: "yes", `escape("0ab")`: "no", `escape("-0ab")`: "no", `escape("--ab")`: "yes"}, answersOf(t, q))
	assert.Contains(t, q.Key.Explanation, "ident.test.js:3 expects that")
	for _, c := range Examples(editOf(t, "test_clean.py", `+def test_clean():
+    assert clean("foo" * 2) == "foo"
+    assert clean("bar" * 3) == "bar"
+    assert clean("baz ") == "baz"
+    assert clean(" qux") == "qux"
`), Focus{}) {
		q, _ := c.Make(1)
		assert.NotContains(t, q.Prompt, "unchanged", "the function is not given the text that is written")
	}
}

func TestACastIsNotFoldedAway(t *testing.T) {
	found := Examples(editOf(t, "NodeTest.java", `+class NodeTest {
+  @Test void blank() {
+    Text first = (Text) parse("a");
+    assertFalse(first.isBlank());
+    assertTrue(parse(" ").isBlank());
+    assertTrue(parse("").isBlank());
+  }
+}
`), Focus{})
	require.NotEmpty(t, found)
	q, _ := found[0].Make(1)
	assert.Contains(t, q.Prompt, `Text first = (Text) parse("a"); first.isBlank()`)
}

func TestAVariableThatItsOwnFunctionReadsIsNotFolded(t *testing.T) {
	_, answers := askedOf(t, "tree.test.js", `+test("tree", () => {
+  const tree = lazy(() => list(tree));
+  expect(tree.accepts([[]])).toBe(true);
+  expect(list().accepts([1])).toBe(true);
+  expect(list().accepts(1)).toBe(false);
+});
`, Focus{})
	assert.Contains(t, answers, "const tree = lazy(() => list(tree)); tree.accepts([[]])")
}

func TestExamplesComeFirstFromTheTestThatTheEditIsFor(t *testing.T) {
	test := func(title, callee string) string {
		return strings.NewReplacer(`"slug"`, title, "accepts", callee).Replace(newSlugTest)
	}
	edit := test(`"dashes at the start"`, "allows") + test(`"digits in names"`, "admits")
	for summary, want := range map[string]string{"Refuse a leading dash": "allows", "Let a name have digits": "admits"} {
		prompt, _ := askedOf(t, "slug.test.js", edit, Focus{Summary: summary})
		assert.Equal(t, sortedCases, strings.Count(prompt, want), prompt)
	}
}

func TestAnExampleWhoseOutcomeTheEditAltersIsWorthMore(t *testing.T) {
	kept := strings.ReplaceAll("\n"+newSlugTest, "\n+", "\n ")[1:]
	const line = `  expect(slug.accepts("a-b")).toBe(`
	added := Examples(editOf(t, "slug.test.js", strings.Replace(kept, " "+line, "+"+line, 1)), Focus{})
	altered := Examples(editOf(t, "slug.test.js", strings.Replace(kept, " "+line, "-"+line+"false);\n+"+line, 1)), Focus{})
	assert.Greater(t, altered[0].Worth, added[0].Worth+10)
}
