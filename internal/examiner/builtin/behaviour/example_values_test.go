package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// expressionsOf returns the set-up and the expressions of a question whose outcomes are typed.
func expressionsOf(q quiz.Question) (setUp string, expressions []string) {
	opening, listed, _ := strings.Cut(q.Prompt, "\nExpressions:")
	_, setUp, _ = strings.Cut(opening, "starts afresh from:")
	for line := range strings.SplitSeq(listed, "\n") {
		if _, text, _ := strings.Cut(line, ". "); strings.HasPrefix(line, "  ") {
			expressions = append(expressions, text)
		}
	}
	return setUp, expressions
}

func TestShortOutcomesThatCannotBeSortedAreTyped(t *testing.T) {
	q, ok := exampleOf(t, "test_slug.py", `+def test_slug():
+    slug = Slug("Big  Cat")
+    assert slug.joined("-") == "Big-Cat"
+    assert slug.last() == "Cat"
+    assert slug.explain() == "two words"
`)
	require.True(t, ok)
	assert.NotContains(t, q.Prompt, "explain", "nobody knows a message by heart")
	answer := map[bool]string{true: `Big-Cat, 'Cat'`, false: `"Cat" Big-Cat`}[strings.Contains(q.Prompt, `1. slug.joined("-")`)]
	assert.Equal(t, quiz.Correct, Grade(q, answer).Verdict, render(q))
	assert.Equal(t, quiz.Incorrect, Grade(q, `"Big-Cat", "Big-Cat"`).Verdict)
	assert.Equal(t, quiz.Grade{Verdict: quiz.Ambiguous, Feedback: "Type 2 values with commas between them. Put strings in quotes."}, Grade(q, "Cat"))
}

func TestNoOutcomeIsTypedThatOnlyHasToBeCopiedOrRestsOnWhatIsNotShown(t *testing.T) {
	for name, body := range map[string]string{
		"from its own expression": "+    assert Reply(200, \"hi\").status == 200\n+    assert Reply(200, \"hi\").text == \"hi\"\n",
		"from the set-up":         "+    tag = Tag(\"foo\")\n+    assert tag.name() == \"foo\"\n",
		"whole texts":             "+    tag = Tag(\"foo\", \"bar\")\n+    assert tag.name() == \"foo\"\n+    assert tag.space() == \"bar\"\n",
		"a decorator registers":   "+    @app.route(\"/a\")\n+    def a():\n+        x = 1\n+        return \"b\"\n+    assert get(\"/a b\") == \"b a\"\n",
	} {
		q, ok := exampleOf(t, "test_a.py", "+def test_a():\n"+body)
		assert.False(t, ok && !strings.Contains(q.Prompt, "@app"), "%s: %s", name, q.Prompt)
	}
}

func TestWhatIsTypedOfAnOutcome(t *testing.T) {
	focus := Focus{Changed: "json.required = keys;", Summary: "Keep required keys"}
	for assertion, want := range map[string][2]string{
		`expect(upper({ a: 1, b: 2 })).toEqual({ A: 1, B: 2 })`:                     {`upper({ a: 1, b: 2 })`, `{A: 1, B: 2}`},
		`expect(fix("<p 1a='x'>")).toBe('<p _1a="x">')`:                             {`fix("<p 1a='x'>")`, `'<p _1a="x">'`},
		`expect(expand("::1:db8")).toBe("0000:0001:0db8")`:                          {`expand("::1:db8")`, `"0000:0001:0db8"`},
		`expect(await list("b a")).toBe("a\nb\n")`:                                  {`await list("b a")`, `"a\nb\n"`},
		`expect(link("a.b", "/c")).toBe('<a rel="out" href="a.b/c">')`:              {"link(\"a.b\", \"/c\") has `href=[?]`", `"a.b/c"`},
		`expect(schema("a?", "b")).toEqual({ of: { x: 1 }, required: ["b", "a"] })`: {"schema(\"a?\", \"b\") has `required: [?]`", `["b", "a"]`},
		`expect(grams("abcd")).toEqual(["abc", "bcd"])`:                             {`grams("abcd")`, `["abc", "bcd"]`},
		`expect(out).toContain("12 bytes read")`:                                    {`out.includes("[?] bytes read") is true`, "12"},
		"expect(g('a b')).toMatchInlineSnapshot(``)":                                {},
		`expect(check("a b")).toBe("a b has a space")`:                              {},
		`expect(span("a b")).toBe("1,3:2")`:                                         {},
		`expect(parse({ a: 1 })).toEqual({ a: 1 })`:                                 {},
		`expect(get("/a").status).toBe(404)`:                                        {},
	} {
		var got [2]string
		for _, c := range Examples(editOf(t, "a.test.js", "+test('a', async () => {\n+  "+assertion+";\n+});\n"), focus) {
			q, _ := c.Make(1)
			_, expressions := expressionsOf(q)
			got = [2]string{strings.Join(expressions, "; "), q.Key.Text}
			assert.Equal(t, quiz.Correct, Grade(q, q.Key.Text).Verdict, assertion)
		}
		assert.Equal(t, want, got, assertion)
	}
}

func TestAStatusIsTypedBesideOtherOutcomes(t *testing.T) {
	q, ok := exampleOf(t, "test_app.py", `+def test_range(app, client):
+    @app.get("/")
+    def page():
+        return ranged("abcdef")
+    reply = client.get("/", range="1-2")
+    assert reply.status_code == 206
+    assert reply.text == "bc"
+    assert reply.size == 2
`)
	require.True(t, ok)
	assert.Contains(t, q.Prompt, "\n  @app.get(\"/\")\n  def page():\n      return ranged(\"abcdef\")\n")
	assert.Equal(t, `206, "bc", 2`, q.Key.Text)
}

func TestWhatALaterExpressionTakesForGrantedIsNotAsked(t *testing.T) {
	q, ok := exampleOf(t, "a.test.js", `+test("paths", () => {
+  const result = check({ left: 1, right: 2 });
+  expect(result.success).toBe(false);
+  expect(result.error.paths).toEqual(["right", "left"]);
+});
`)
	require.True(t, ok)
	assert.NotContains(t, q.Prompt, "success")
}

func TestATypedOutcomeIsReadWhateverItsQuotesAndSpaces(t *testing.T) {
	for _, c := range []struct {
		key     []string
		answers map[string]quiz.Verdict
	}{
		{[]string{`'<p a="1" />'`, "null"}, map[string]quiz.Verdict{
			`<p a='1'/>, null`: quiz.Correct, `"<p a=\"1\" />", None`: quiz.Correct, `<p a=1 />, NULL`: quiz.Correct,
			`<p a="2" />, null`: quiz.Incorrect, `<P a="1" />, null`: quiz.Incorrect, `'<p a="1" />'`: quiz.Ambiguous, `'<p a="2" />'`: quiz.Ambiguous,
		}},
		{[]string{`{A: 1, B: "x"}`}, map[string]quiz.Verdict{`{ "B": 'x', "A": 1 }`: quiz.Correct, `{A:1,B:x}`: quiz.Correct, `{a: 1, b: "x"}`: quiz.Incorrect, ` `: quiz.Ambiguous}},
		{[]string{`"a\nb\n"`, `""`}, map[string]quiz.Verdict{`a b, ""`: quiz.Correct, `"a\nb", ''`: quiz.Correct, `b a, ""`: quiz.Incorrect, `"", a b`: quiz.Incorrect}},
		{[]string{`["a b", "c"]`, "2"}, map[string]quiz.Verdict{
			`vec!["a b", "c"], 2.0`: quiz.Correct, `1. List.of("a b", "c") 2. 2`: quiz.Correct, `[a b, c], 2`: quiz.Correct,
			`["a", "b c"], 2`: quiz.Incorrect, `["a", "b", "c"], 2`: quiz.Incorrect, `["a b", "c"], "2"`: quiz.Incorrect, `["a b", "c"]`: quiz.Ambiguous,
		}},
		{[]string{`"a, b  "`, `{a: [2], b: []}`}, map[string]quiz.Verdict{
			`'a, b  ', {b: [], a: [2]}`: quiz.Correct, `"a, b", {a: [2], b: []}`: quiz.Incorrect, `"a b  ", {a: [2], b: []}`: quiz.Incorrect,
		}},
		{[]string{`"it's, b"`, "1"}, map[string]quiz.Verdict{`it's, b, 1`: quiz.Correct, `it's b, 1`: quiz.Incorrect}},
		{[]string{"1", "23"}, map[string]quiz.Verdict{"1 23": quiz.Correct, "12, 3": quiz.Incorrect, "1, 2, 3": quiz.Ambiguous}},
	} {
		for answer, want := range c.answers {
			assert.Equal(t, want, Grade(quiz.Question{Prompt: inTurn, Key: quiz.Key{Points: c.key}}, answer).Verdict, answer)
		}
	}
}

func TestARowThatIsAddedToAnOldTestIsAnExample(t *testing.T) {
	q, ok := exampleOf(t, "test_url.py", ` @pytest.mark.parametrize("given, want", [
     ("a.com", "http://a.com"),
+    ("a.com:80", "http://a.com:80"),
 ])
 def test_scheme(given, want):
     assert with_scheme(given, "http") == want
`)
	require.True(t, ok)
	assert.Equal(t, `"http://a.com:80"`, q.Key.Text, q.Prompt)
	assert.Contains(t, q.Key.Explanation, "test_url.py:3")
}
