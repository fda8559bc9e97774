package assertion

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

func pytest(statements ...string) string {
	return fmt.Sprintf(testAround[code.Python], strings.Join(statements, "\n    "))
}

func TestASceneEndsWhereAnOutcomeCouldChange(t *testing.T) {
	for between, want := range map[string]string{
		"b = other()":            "f(a): 1; g(a): 2",
		"a.reset()":              "f(a): 1\ng(a): 2",
		"a = other()":            "f(a): 1\ng(a): 2",
		"b = a.pop()":            "f(a): 1\ng(a): 2",
		"assert a.pop() == 3":    "f(a): 1; a.pop(): 3\ng(a): 2",
		"assert a.pop() == b":    "f(a): 1",
		"if slow: return":        "f(a): 1",
		"if slow: pytest.skip()": "f(a): 1",
		"assert f(a) == 5":       "",
	} {
		assert.Equal(t, want, outline(t, code.Python, pytest("a = new()", "assert f(a) == 1", between, "assert g(a) == 2")), between)
	}
}

func TestATestThatNeedNotPassHasNoScene(t *testing.T) {
	for _, c := range []struct {
		lang         code.Language
		mark, source string
	}{
		{code.Python, "@pytest.mark.xfail\n", "%sdef test_f():\n    assert f(1) == 2\n"},
		{code.Python, "@pytest.mark.skipif(\n    slow,\n)\n", "%sclass TestF:\n    def test_f(self):\n        assert f(1) == 2\n"},
		{code.Python, "pytestmark = [pytest.mark.slow, pytest.mark.xfail]\n", "%sdef test_f():\n    assert f(1) == 2\n"},
		{code.JavaScript, ".skip", "test%s('f', () => { expect(f(1)).toBe(2) })\n"},
		{code.JavaScript, "x", "%sdescribe('f', () => { it('is', () => { expect(f(1)).toBe(2) }) })\n"},
		{code.Rust, "#[should_panic]\n", "#[test]\n%sfn is() { assert_eq!(f(1), 2); }\n"},
		{code.Rust, "#[ignore]\n", "#[test]\n%sfn is() { assert_eq!(f(1), 2); }\n"},
		{code.Java, "@Disabled", "class T {\n@Test %s void is() { assertEquals(2, f(1)); }\n}\n"},
		{code.Java, "(expected = E.class)", "class T {\n@Test%s void is() { assertEquals(2, f(1)); }\n}\n"},
		{code.Go, "t.Skip()\n", "package p\nfunc TestF(t *testing.T) {\n%sassert.Equal(t, 2, f(1))\n}\n"},
	} {
		assert.Equal(t, "f(1): 2", outline(t, c.lang, fmt.Sprintf(c.source, "")), c.source)
		assert.Empty(t, outline(t, c.lang, fmt.Sprintf(c.source, c.mark)), c.mark)
	}
}

func TestOnlyTestsOnTheGivenLinesAreRead(t *testing.T) {
	source := pytest("assert f(1)") + pytest("assert f(2)")
	tree, _ := parse(t, code.Python, source)
	if scenes := Scenes(ir.Lower(code.Python, tree), source, []int{4}); assert.Len(t, scenes, 1) {
		assert.Equal(t, "f(2)", scenes[0].Assertions[0].Subject.Text)
	}
}

func TestASetUpHoldsWhatItsSubjectDependsOn(t *testing.T) {
	s := scenesIn(t, code.Python, `SIZE = 3
OTHER = 4
def test_f(fixture):
    unused = build("jar")
    jar = build(SIZE)
    alias = jar
    alias.fill()
    assert jar.unused == 1
    assert fixture.size == 2
`)[0]
	steps, whole := s.SetUp(s.Assertions[0].Subject)
	var shown []string
	for _, step := range steps {
		shown = append(shown, step.Whole)
	}
	assert.Equal(t, []string{"SIZE = 3", "jar = build(SIZE)", "alias = jar", "alias.fill()"}, shown)
	assert.True(t, whole)

	_, whole = s.SetUp(s.Assertions[1].Subject)
	assert.False(t, whole, "a fixture cannot be shown")
}

func TestAVariableStandsForItsValueOnlyIfNothingCanHaveChangedThat(t *testing.T) {
	for between, want := range map[string]string{
		"pass":           "f(1): [1, 2]",
		"want.append(3)": "f(1): it does not throw",
		"want += [3]":    "f(1): it does not throw",
		"want = g()":     "f(1): it does not throw",
		"b = fill(want)": "f(1): it does not throw",
	} {
		assert.Equal(t, want, outline(t, code.Python, pytest("want = [1, 2]", between, "assert f(1) == want")), between)
	}
}

// setUpOfLast returns the set-up of the last assertion of a test.
func setUpOfLast(t *testing.T, lang code.Language, source string) (shown string, whole bool) {
	scenes := scenesIn(t, lang, source)
	s := scenes[len(scenes)-1]
	steps, whole := s.SetUp(s.Assertions[len(s.Assertions)-1].Subject)
	for _, step := range steps {
		shown += step.Whole + "; "
	}
	return shown, whole
}

func TestASetUpHoldsWhatMayHaveLeftATraceInItsSubject(t *testing.T) {
	shown, whole := setUpOfLast(t, code.Python, pytest("p = Parser()", "a = parse('<', p)", "b = p.feed('&')", "c = other()", "assert p.errors() == 2"))
	assert.Equal(t, "p = Parser(); a = parse('<', p); b = p.feed('&'); ", shown)
	assert.True(t, whole)

	for why, test := range map[string]string{
		"an assertion wrote to it": pytest("out = Buffer()", "assert render(out) is None", "assert out.text() == 'a'"),
		"a callback fills it in":   pytest("seen = []", "hook = Hook(seen.append)", "assert hook.fire(1) is None", "assert seen == [1]"),
	} {
		_, whole = setUpOfLast(t, code.Python, test)
		assert.False(t, whole, why)
	}
}

func TestASetUpLeavesOutANamesake(t *testing.T) {
	shown, _ := setUpOfLast(t, code.JavaScript, "const n = 1;\ntest('f', () => { const s = f((n) => n > 2); expect(s.ok).toBe(true) })")
	assert.Equal(t, "const s = f((n) => n > 2); ", shown)
	shown, _ = setUpOfLast(t, code.Rust, "#[test]\nfn t() {\nlet got = f(1);\nassert_eq!(got, 1);\nlet got = f(2);\nassert_eq!(got, 2);\n}")
	assert.Equal(t, "let got = f(2); ", shown)
}

func TestAnAssertionThatChangesSomethingIsAStepOfTheNext(t *testing.T) {
	for _, call := range []string{"q.pop()", "decoder.decode('a')"} {
		shown, whole := setUpOfLast(t, code.Python, pytest("q, decoder = new()", "assert "+call+" == 1", "assert "+call+" == 2"))
		assert.Equal(t, "q, decoder = new(); "+call+"; ", shown)
		assert.True(t, whole)
	}
}
