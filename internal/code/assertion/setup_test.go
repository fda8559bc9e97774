package assertion

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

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
	steps, whole := s.SetUp(s.Assertions[0])
	var shown []string
	for _, step := range steps {
		shown = append(shown, step.Whole)
	}
	assert.Equal(t, []string{"SIZE = 3", "jar = build(SIZE)", "alias = jar", "alias.fill()"}, shown)
	assert.True(t, whole)

	_, whole = s.SetUp(s.Assertions[1])
	assert.False(t, whole, "a fixture cannot be shown")
}

// setUpOfLast returns the set-up of the last assertion of a test.
func setUpOfLast(t *testing.T, lang code.Language, source string) (shown string, whole bool) {
	scenes := scenesIn(t, lang, source)
	s := scenes[len(scenes)-1]
	steps, whole := s.SetUp(s.Assertions[len(s.Assertions)-1])
	for _, step := range steps {
		shown += step.Whole + "; "
	}
	return shown, whole
}

func TestASetUpHoldsWhatMayHaveLeftATraceInItsSubject(t *testing.T) {
	shown, whole := setUpOfLast(t, code.Python, pytest("p = Parser()", "a = parse('<', p)", "b = p.feed('&')", "c = other()", "assert p.errors() == 2"))
	assert.Equal(t, "p = Parser(); a = parse('<', p); b = p.feed('&'); ", shown)
	assert.True(t, whole)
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

func TestASetUpHoldsEveryCallThatMayHaveChangedItsSubject(t *testing.T) {
	for lang, cases := range map[code.Language]map[string]string{
		code.Go: {
			"c := New(); if err := c.Login(1); err != nil { t.Fatal(err) }; assert.True(t, c.Can(2))": "c := New(); c.Login(1); ",
			"c := Config{}; err := Unmarshal(text, &c); assert.True(t, c.Has(2))":                     "c := Config{}; err := Unmarshal(text, &c); ",
		},
		code.Python: {
			"s = Store(); key = s.create(1); assert s.has(1)":                       "s = Store(); key = s.create(1); ",
			"s = Store(); assert s.drop(1); assert not s.has(1)":                    "s = Store(); s.drop(1); ",
			"out = Buffer(); assert render(out) is None; assert out.full()":         "out = Buffer(); render(out); ",
			"s = Store(); assert s.drop(1); old = s.drop(2); assert s.has(1)":       "s = Store(); s.drop(1); old = s.drop(2); ",
			"s = Store(); old = s.get(1); assert s.accepts(1); assert s.accepts(2)": "s = Store(); ",
		},
		code.JavaScript: {
			"const base = [1]; expect(f([...base])).toBe(1)":                                              "const base = [1]; ",
			"const lexer = lex(); expect(lexer.token().kind).toBe(1); expect(lexer.token().size).toBe(2)": "const lexer = lex(); lexer.token().kind; ",
		},
		code.Rust: {
			`let h = "a"; assert_eq!(port(&format!("//{h}")), 1)`:         `let h = "a"; `,
			`let mut p = new(); assert!(p.eat("a")); assert!(p.eat("b"))`: `let mut p = new(); p.eat("a"); `,
		},
	} {
		for body, want := range cases {
			shown, whole := setUpOfLast(t, lang, fmt.Sprintf(testAround[lang], body))
			assert.Equal(t, want, shown)
			assert.True(t, whole, body)
		}
	}
}

func TestNoSetUpIsWholeThatCannotBeShown(t *testing.T) {
	for why, body := range map[string]string{
		"a callback fills it in":   "const seen = []; const h = hook((x) => seen.push(x)); expect(h.fire(1)).toBe(true); expect(seen).toEqual([1])",
		"its text needs its lines": "const src = `\n a:\n  b`; expect(depth(src)).toBe(2)",
		"a step asserts":           "const r = rule(); all.forEach((s) => expect(r.accepts(s)).toBe(true)); expect(r.accepts('a')).toBe(true)",
	} {
		_, whole := setUpOfLast(t, code.JavaScript, fmt.Sprintf(testAround[code.JavaScript], body))
		assert.False(t, whole, why)
	}
	assert.False(t, IsFlat("depth(\n(1,),\n)"), "its tuple would be lost")
	assert.True(t, IsFlat("depth(\n// why\n'http://a', 2,\n)"))
}

func TestWhatStandsAroundATestIsPartOfItsSetUp(t *testing.T) {
	const test = "test('f', () => { expect(r.accepts('_')).toBe(true) })"
	shown, _ := setUpOfLast(t, code.JavaScript, "const r = rule();\nr.allow('_');\nwarmUp();\n"+test)
	assert.Equal(t, "const r = rule(); r.allow('_'); ", shown)
	shown, _ = setUpOfLast(t, code.JavaScript, "const r = rule();\nbeforeEach(() => { r.allow('_') });\n"+test)
	assert.Empty(t, shown, "with a hook at work on it, the variable is out of sight")
	shown, _ = setUpOfLast(t, code.Rust, "#[cfg(test)]\nmod tests {\n#[cfg(windows)]\n#[test]\nfn t() { assert!(f(1)); }\n}")
	assert.Equal(t, "#[cfg(windows)]; ", shown)
}

func TestASetUpHoldsWhatAFunctionInItReadsLater(t *testing.T) {
	const body = "let max = 2; const fits = (s) => within(s, max); max = 4; expect(fits('abc')).toBe(true)"
	shown, whole := setUpOfLast(t, code.JavaScript, fmt.Sprintf(testAround[code.JavaScript], body))
	assert.Equal(t, "let max = 2; const fits = (s) => within(s, max); max = 4; ", shown)
	assert.True(t, whole)
}

func TestAStepWithoutBracesKeepsItsLines(t *testing.T) {
	for _, lines := range [][]string{
		{"for i in range(3):", "    if i:", "        s.push(i)"},
		{"if wide:", "    s.push(1)", "else:", "    s.push(2)"},
		{"for n in [1,", "          2]:", "    s.push(n)"},
		{"class P(", "    Base", "):", "    x = 1"},
		{"@s.on('push')", "def seen(n):", "    return n"},
	} {
		body := slices.Concat([]string{"s = Stack()"}, slices.Insert(slices.Clone(lines), len(lines)-1, "    #why", ""), []string{"assert s.size(P) == 4"})
		s := scenesIn(t, code.Python, pytest(body...))[0]
		steps, whole := s.SetUp(s.Assertions[0])
		assert.True(t, whole)
		assert.Equal(t, lines, Lines(steps[1]))
	}
}

func TestAFixtureThatStartsBlankNeedNotBeShown(t *testing.T) {
	const test = "def test_f(%[1]s):\n    page = make(%[1]s, 'a')\n    assert page.size == 1\n"
	for fixture, want := range map[string]bool{"tmp_path": true, "client_factory": true, "sample": false} {
		_, whole := setUpOfLast(t, code.Python, fmt.Sprintf(test, fixture))
		assert.Equal(t, want, whole, fixture)
	}
	_, whole := setUpOfLast(t, code.Python, "@pytest.mark.parametrize('app', apps())\n"+fmt.Sprintf(test, "app"))
	assert.False(t, whole, "this one differs from row to row")
}

func TestAStepIsShownWithoutTheCommentsThatEndItsLines(t *testing.T) {
	const body = "const r = rule({\n max: 4, // inclusive\n at: 'a // b' }); expect(r.ok).toBe(true)"
	shown, whole := setUpOfLast(t, code.JavaScript, fmt.Sprintf(testAround[code.JavaScript], body))
	assert.Equal(t, "const r = rule({\n max: 4,\n at: 'a // b' }); ", shown)
	assert.True(t, whole)
	shown, _ = setUpOfLast(t, code.Python, pytest("r = rule(", "    n // 2,", "    3)", "assert r.ok"))
	assert.NotContains(t, shown, "n\n", "that is a division")
}

func TestASetUpHoldsWhatLeftATraceByAnotherWay(t *testing.T) {
	for _, step := range []string{"first = c.post('/a')", "user = create_user(name='b', db=c)"} {
		shown, whole := setUpOfLast(t, code.Python, pytest("c = Client()", step, "assert c.post('/a', 1) == 409"))
		assert.Equal(t, "c = Client(); "+step+"; ", shown)
		assert.True(t, whole)
	}
	_, whole := setUpOfLast(t, code.Python, pytest("b = Breaker()", "with pytest.raises(IOError): b.call(boom)", "assert b.failures == 1"))
	assert.False(t, whole, "a call that throws cannot be shown")
	shown, _ := setUpOfLast(t, code.JavaScript, "beforeEach(() => { setLocale('de') });\ntest('f', () => { expect(f(1.5)).toBe('1,5') })")
	assert.Equal(t, "beforeEach(() => { setLocale('de') }); ", shown)
}

func TestStatementsThatOnlyALineBreakPartsKeepTheirLines(t *testing.T) {
	s := scenesIn(t, code.Go, fmt.Sprintf(testAround[code.Go], "\tfor range 2 {\n\t\tadd(1) /* twice */\n\t\tflush()\n\t}\n\tassert.Equal(t, 2, size())"))[0]
	steps, _ := s.SetUp(s.Assertions[0])
	assert.Equal(t, []string{"for range 2 {", "    add(1)", "    flush()", "}"}, Lines(steps[0]))
}
