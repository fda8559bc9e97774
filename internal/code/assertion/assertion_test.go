package assertion

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// parse returns a file's tree, and all its lines.
func parse(t *testing.T, lang code.Language, source string) (tree *code.Node, lines []int) {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	tree, err := code.Parse(lang, source)
	require.NoError(t, err, source)
	for line := range strings.Count(source, "\n") + 1 {
		lines = append(lines, line+1)
	}
	return tree, lines
}

func scenesIn(t *testing.T, lang code.Language, source string) []Scene {
	tree, lines := parse(t, lang, source)
	return Scenes(lang, ir.Lower(lang, tree), source, lines)
}

// outline writes each scene of a file on a line.
func outline(t *testing.T, lang code.Language, source string) string {
	var lines []string
	for _, s := range scenesIn(t, lang, source) {
		var said []string
		for _, a := range s.Assertions {
			said = append(said, a.Subject.Source()+": "+a.Outcome)
		}
		lines = append(lines, strings.Join(said, "; "))
	}
	return strings.Join(lines, "\n")
}

var testAround = map[code.Language]string{
	code.Go:         "package p\nfunc TestF(t *testing.T) {\n%s\n}\n",
	code.Python:     "def test_f():\n    %s\n",
	code.JavaScript: "test('f', () => {\n%s\n});\n",
	code.Rust:       "#[test]\nfn f_works() {\n%s;\n}\n",
	code.Java:       "class T {\n@Test void works() {\n%s;\n}\n}\n",
}

func TestWhatAnAssertionExpects(t *testing.T) {
	for lang, cases := range map[code.Language]map[string]string{
		code.Go: {
			`assert.Equal(t, 3, f("a"))`:                        `f("a"): 3`,
			`require.Equal(t, -1, f(x), "why")`:                 `f(x): -1`,
			`assert.False(t, f(1))`:                             `f(1): false`,
			`assert.Nil(t, f(1))`:                               `f(1): nil`,
			`assert.NotEqual(t, 3, f(1))`:                       ``,
			`require.NoError(t, f(1))`:                          `f(1): no error`,
			`assert.ErrorIs(t, f(1), ErrGone)`:                  `f(1): an error`,
			`if f(1) != "a" { t.Error("no") }`:                  `f(1): "a"`,
			`if !f(1) { t.Fatal() }`:                            `f(1): true`,
			`if got := f(1); got != 2 { t.Errorf("%d", got) }`:  `f(1): 2`,
			`if err := f(1); err == nil { t.Fatal() }`:          `f(1): an error`,
			`if err := f(1); err != nil { t.Fatal(err) }`:       `f(1): no error`,
			`if got := f(1); got.n != 2 { t.Fatal() }`:          ``,
			`if f(1) == 2 { t.Fatal() }`:                        ``,
			`if f(1) != 2 && g() { t.Fatal() }`:                 ``,
			`if f(1) != 2 { t.Log("slow") }`:                    ``,
			`assert.Equal(t, want, f(1))`:                       ``,
			`assert.Contains(t, f(1), "needle")`:                `Contains(f(1), "needle"): true`,
			`assert.NotContains(t, f(1), "needle")`:             `Contains(f(1), "needle"): false`,
			`assert.Len(t, f(1), 2)`:                            `len(f(1)): 2`,
			`w := f(1); assert.Equal(t, http.StatusOK, w.Code)`: `w.Code: http.StatusOK`,
		},
		code.Python: {
			`assert f(1) == 'a'`:                    `f(1): "a"`,
			`assert 0x10 == f(1)`:                   `f(1): 16`,
			`assert f(1) == [1, 'b']`:               `f(1): [1, "b"]`,
			`assert f(1) is None`:                   `f(1): None`,
			`assert f(1) is not None`:               `f(1): not None`,
			`assert f(1) is False`:                  `f(1): false`,
			`assert not f(1)`:                       `f(1): false`,
			`assert f(1) != 2`:                      `f(1) != 2: true`,
			`assert not f(1) == 2`:                  `f(1) == 2: false`,
			`assert f(1) == g(1)`:                   `f(1): it does not throw`,
			`self.assertEqual(f(1), 2.0)`:           `f(1): 2`,
			`with pytest.raises(E): f(1)`:           `f(1): it throws`,
			`with pytest.raises(E): prepare(); f()`: ``,
		},
		code.JavaScript: {
			`expect(f(1)).toBe(true)`:                      `f(1): true`,
			`expect(f(1)).toEqual("a")`:                    `f(1): "a"`,
			`expect(f(1)).toBeUndefined()`:                 `f(1): undefined`,
			`expect(() => f(1)).toThrow()`:                 `f(1): it throws`,
			`expect(() => f(1)).not.toThrow()`:             `f(1): it does not throw`,
			`expect(() => f(1)).not.toThrow(E)`:            ``,
			`expect(f(1)).not.toBe(2)`:                     ``,
			`expect(f(1)).resolves.toBe(2)`:                ``,
			`assert.strictEqual(f(1), 2)`:                  `f(1): 2`,
			`expect(() => { g(); f() }).toThrow()`:         ``,
			`expect(f(1)).toHaveLength(2)`:                 `f(1).length: 2`,
			`expect(a || b).toHaveLength(2)`:               ``,
			`expect(f(1)).not.toHaveLength(2)`:             ``,
			`expect(f(1)).not.toContain("a")`:              `f(1).includes("a"): false`,
			`expect(f(1)).not.toBeNull()`:                  `f(1): not null`,
			`expect(f(1)).to.deep.equal([1])`:              `f(1): [1]`,
			`expect(f(1)).to.not.equal(2)`:                 ``,
			`t.is(f(1), 2)`:                                `f(1): 2`,
			`t.not(f(1), 2)`:                               ``,
			`t.same(f(1), [2])`:                            `f(1): [2]`,
			`t.assert.strictEqual(f(1), 2)`:                `f(1): 2`,
			`try { expect(f(1)).toBe(2) } finally { g() }`: `f(1): 2`,
			`try { expect(f(1)).toBe(2) } catch { g() }`:   ``,
		},
		code.Rust: {
			`assert!(!f(1))`:        `f(1): false`,
			`assert_eq!(f(1), "a")`: `f(1): "a"`,
			`eq_pretty!("a", f(1))`: `f(1): "a"`,
			`assert_eq!(f(1), vec!["a".to_string(), String::from("b")])`: `f(1): ["a", "b"]`,
			`assert_eq!(vec![], f(1))`:                                   `f(1): []`,
			`assert_eq!(f(1), vec![0; 2])`:                               `f(1): it does not throw`,
			`assert_eq!(f(1), vec![a])`:                                  `f(1): it does not throw`,
			`assert_ne!(f(1), "a")`:                                      ``,
		},
		code.Java: {
			`assertEquals("a", f(1))`:                          `f(1): "a"`,
			`assertEquals(2, f(1), "why")`:                     `f(1): 2`,
			`assertEquals("why", 2, f(1))`:                     ``,
			`assertEquals(2.0, f(1), 0.5)`:                     ``,
			`assertEquals(Kind.A, f(1))`:                       `f(1): Kind.A`,
			`assertNotNull(f(1))`:                              `f(1): not null`,
			`assertTrue("why", f(1))`:                          ``,
			`assertNotSame(a, f(a))`:                           `a == f(a): false`,
			`assertThrows(E.class, () -> new F(1))`:            `new F(1): it throws`,
			`E e = assertThrows(E.class, () -> f(1))`:          `f(1): it throws`,
			`assertThrows(E.class, () -> a.add(a))`:            `a.add(a): it throws`,
			`assertThat(f(1)).isEqualTo("a")`:                  `f(1): "a"`,
			`assertEquals(List.of(1, 2), f(1))`:                `f(1): [1, 2]`,
			`assertThat(f(1)).isFalse()`:                       `f(1): false`,
			`assertThat(f(1)).hasSize(2)`:                      `f(1).size(): 2`,
			`assertThat(f(1)).doesNotContain("a")`:             `f(1).contains("a"): false`,
			`assertThat(f(1)).isNotEqualTo(2)`:                 ``,
			`assertThat(f(1)).hasMessageThat().isEqualTo("a")`: ``,
			`assertThatThrownBy(() -> f(1)).hasMessage("a")`:   `f(1): it throws`,
			`assertThat(f(1), is(equalTo(2)))`:                 `f(1): 2`,
			`assertThat(f(1), is(nullValue()))`:                `f(1): null`,
			`assertThat(f(1), is(not(2)))`:                     ``,
			`assertThat(f(1), greaterThan(2))`:                 ``,
		},
	} {
		for statement, want := range cases {
			assert.Equal(t, want, outline(t, lang, fmt.Sprintf(testAround[lang], statement)), statement)
		}
	}
}

func TestTruthIsLooseUnlessItIsThatOfAComparison(t *testing.T) {
	found := scenesIn(t, code.Python, "def test_f():\n    assert f(1)\n    assert f(2) > 1\n    assert f(3) is True\n")[0].Assertions
	assert.Equal(t, []bool{true, false, false}, []bool{found[0].Loosely, found[1].Loosely, found[2].Loosely})
}

func TestAHelperSaysWhatIsExpectedOnlyIfItAssertsEquality(t *testing.T) {
	const test = "fn assert_found(w: Walk, want: &[&str]) { %s; }\n#[test]\nfn t() { assert_found(walk(2), &[\"a\", \"b\"]); }"
	assert.Contains(t, outline(t, code.Rust, fmt.Sprintf(test, "assert_eq!(w.all(), sorted(want))")), `assert_found(walk(2), ?): ["a", "b"]`)
	assert.NotContains(t, outline(t, code.Rust, fmt.Sprintf(test, "assert!(w.any(want))")), Gap)
}

func TestAHelperMayTakeWhatItExpectsInAnyPlace(t *testing.T) {
	const test = "class T {\nvoid assertEscaped(String want, String given) { %s; }\n@Test void works() { assertEscaped(\"a%%20\", \"a \"); }\n}"
	for body, want := range map[string]string{
		"Codec c = codec(); assertEquals(want, c.escape(given))":                 `assertEscaped(?, "a "): "a%20"`,
		"assertEquals(want + suffix(), escape(given))":                           ``,
		"assertEquals(want, escape(given, want))":                                ``,
		"if (off) return; assertEquals(want, escape(given))":                     ``,
		"want = want.trim(); assertEquals(want, escape(given))":                  ``,
		"assertEquals(want, escape(given)); assertEquals(given, unescape(want))": ``,
	} {
		got := strings.Split(outline(t, code.Java, fmt.Sprintf(test, body)), "\n")
		assert.Equal(t, want != "", slices.ContainsFunc(got, func(line string) bool { return strings.Contains(line, Gap) }), body)
		assert.Contains(t, append(got, ""), want, body)
	}
}
