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
		{code.Python, "@mock.patch('os.name', 'nt')\n", "%sdef test_f():\n    assert f(1) == 2\n"},
		{code.JavaScript, "{ skip: true }, ", "test('f', %s() => { expect(f(1)).toBe(2) })\n"},
		{code.JavaScript, ".runIf(isWindows)", "test%s('f', () => { expect(f(1)).toBe(2) })\n"},
		{code.JavaScript, "if (isWindows) ", "%stest('f', () => { expect(f(1)).toBe(2) })\n"},
		{code.Java, "@EnabledOnOs(MAC)", "class T {\n@Test %s void is() { assertEquals(2, f(1)); }\n}\n"},
		{code.Go, "t.Skip()\n", "package p\nfunc TestF(t *testing.T) {\n%st.Run(name, func(t *testing.T) { assert.Equal(t, 2, f(1)) })\n}\n"},
		{code.Go, "t.Skip()\n", "package p\nfunc TestF(t *testing.T) {\n%sassert.Equal(t, 2, f(1))\n}\n"},
	} {
		assert.Equal(t, "f(1): 2", outline(t, c.lang, fmt.Sprintf(c.source, "")), c.source)
		assert.Empty(t, outline(t, c.lang, fmt.Sprintf(c.source, c.mark)), c.mark)
	}
}

func TestOnlyTestsOnTheGivenLinesAreRead(t *testing.T) {
	source := pytest("assert f(1)") + pytest("assert f(2)")
	tree, _ := parse(t, code.Python, source)
	if scenes := Scenes(code.Python, ir.Lower(code.Python, tree), source, []int{4}); assert.Len(t, scenes, 1) {
		assert.Equal(t, "f(2)", scenes[0].Assertions[0].Subject.Text)
	}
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
