package pattern_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pattern"
)

// lower returns an expression as a node.
func lower(t testing.TB, lang code.Language, expression string) (value *ir.Node) {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	file, ok := map[code.Language]string{
		code.Go: "package p\nvar v = %s\n", code.Java: "class A { Object v = %s; }", code.Rust: "fn f() { let v = %s; }",
	}[lang]
	if !ok {
		file = "v = %s\n"
	}
	tree, err := code.Parse(lang, fmt.Sprintf(file, expression))
	require.NoError(t, err, expression)
	ir.Lower(lang, tree).Walk(func(n *ir.Node) bool {
		if n.Is(ir.Assign) {
			value = n.Kid(1)
		}
		return value == nil
	})
	return value
}

func script(t testing.TB, expression string) *pattern.Pattern {
	p := pattern.Of(code.JavaScript, lower(t, code.JavaScript, expression))
	require.NotNil(t, p, expression)
	return p
}

func TestEachLanguageIsReadByItsOwnRules(t *testing.T) {
	for _, c := range []struct {
		lang                code.Language
		expression, yes, no string
	}{
		{code.JavaScript, `/^a\/[^]$/i`, "A/]", "a/"},
		{code.JavaScript, `/^[\w-.]+{x}$/`, "a-.{x}", "a,{x}"},
		{code.JavaScript, `/^\p{Lu}$/u`, "Q", "q"},
		{code.JavaScript, `/^(?!\.)(?!.*\.\.)[a-z.]+$/`, "a.b.", "a..b"},
		{code.TypeScript, `new RegExp("^\d\\d" + '$', "i")`, "D1", "11"},
		{code.TypeScript, "RegExp(`^a\\\\.b`)", "a.b", "axb"},
		{code.Python, `re.compile(r"^a{,2}\Z", flags=re.I | re.S)`, "AA", "aaa"},
		{code.Python, `re.compile("^\d" r'\.' "\x41")`, "1.A", "1xA"},
		{code.Python, "re.compile(r'''^a +  # some\n [ ]b''', re.VERBOSE)", "aa b", "aab"},
		{code.Python, `re.compile(rb"^[]a]$")`, "]", "a]"},
		{code.Go, "regexp.MustCompile(`^[[:upper:]](?i)b\\z`)", "AB", "ab"},
		{code.Go, `regexp.Compile("^(?P<n>\\d{2,3})$")`, "123", "1234"},
		{code.Java, `Pattern.compile("^\\p{Alpha}" + "(?-i:b)", Pattern.CASE_INSENSITIVE)`, "Ab", "AB"},
		{code.Rust, `Regex::new(r#"^"\w+?"$"#).unwrap()`, `"a_1"`, `"a-1"`},
		{code.Rust, `regex::Regex::new("\\bgo\\b").expect("valid")`, "to go", "ago"},
	} {
		p := pattern.Of(c.lang, lower(t, c.lang, c.expression))
		require.NotNil(t, p, c.expression)
		for text, want := range map[string]bool{c.yes: true, c.no: false} {
			got, sure := p.Match(text, pattern.Anywhere)
			assert.True(t, sure && got == want, "%s on %q", c.expression, text)
		}
	}
}

func TestWhatEnginesReadDifferentlyIsRefused(t *testing.T) {
	for lang, expressions := range map[code.Language][]string{
		code.JavaScript: {
			`/a/y`, `/[a]/v`, `/(a)\1/`, `/\Aa/`, `/a{,2}/`, `/\p{L}/`, `/\-/u`, `/(?<=a)b/`, `/a(?=b)/`, `/^(?!a)b|c/`,
			`/[\u017f]/iu`, `/😀?/`, "new RegExp(`a${b}`)", `new RegExp("a", flags)`, `new RegExp()`, `new RegExp(("a", "b"))`, `{a: 1}`,
		},
		code.Python: {
			`re.compile(f"a{b}")`, `re.compile("a", flags)`, `re.compile("a", *rest)`, `re.compile(r"a\z")`, `re.compile("a++")`,
			`re.compile("a(?i)b")`, `re.compile(r"[\w-.]")`, `re.compile("a" % b)`, `re.compile()`, `other.compile("a")`,
		},
		code.Go:   {"regexp.MustCompile(`a\\Z`)", "regexp.MustCompile(`^(?=a)`)", "regexp.MustCompile(`a{01}`)", "regexp.MustCompilePOSIX(`a`)"},
		code.Java: {`Pattern.compile("[a-z&&[^b]]")`, `Pattern.compile("a", Pattern.LITERAL)`, `Pattern.compile("{a")`, `Pattern.compile("(^|a){2}")`},
		code.Rust: {`Regex::new(r"[a-z--b]")`, `Regex::new(r"[a[b]]")`, `Regex::new(r"\<a")`, `Regex::new(r"(?x)a b")`, `Regex::new(&text)`},
	} {
		for _, expression := range expressions {
			assert.Nil(t, pattern.Of(lang, lower(t, lang, expression)), expression)
		}
		assert.Nil(t, pattern.Of(lang, nil))
		assert.Nil(t, pattern.Literal(lang, nil))
	}
}

func TestAnchorings(t *testing.T) {
	p := pattern.Literal(code.Python, lower(t, code.Python, `r"a|\d+"`))
	for text, want := range map[string][3]bool{"12": {true, true, true}, "a1": {true, true}, "x1": {true}, "x": {}} {
		for how := range pattern.Whole + 1 {
			got, sure := p.Match(text, how)
			assert.True(t, sure && got == want[how], "%q under %d", text, how)
		}
	}
}

func TestMatchSaysWhenItIsNotSure(t *testing.T) {
	for expression, text := range map[string]string{`/a$/`: "a\n", `/\w/`: "é", `/\B/`: "", `/a/g`: "a", `/(a{900}){900}/`: "a"} {
		_, sure := script(t, expression).Match(text, pattern.Anywhere)
		assert.False(t, sure, expression)
	}
	matches, sure := script(t, `/a/g`).Fresh().Match("a", pattern.Anywhere)
	assert.True(t, matches && sure)
}

func TestSamplesLieOnBothSidesOfEachEdge(t *testing.T) {
	samples := script(t, `/^v[1-5]{2,3}$/`).Samples(rand.New(rand.NewPCG(1, 2)), 60)
	for what, holds := range map[string]func(string) bool{
		"one too few":    func(s string) bool { return len(s) == 2 },
		"one too many":   func(s string) bool { return s == "v1234" },
		"the last digit": func(s string) bool { return strings.Contains(s, "5") },
		"the next digit": func(s string) bool { return strings.Contains(s, "6") },
		"the other case": func(s string) bool { return strings.HasPrefix(s, "V") },
		"a lead-in":      func(s string) bool { return strings.Index(s, "v") > 0 },
	} {
		assert.True(t, slices.ContainsFunc(samples, holds), "%s in %q", what, samples)
	}
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(samples))), len(samples))
}

func TestSamplesFindASmallEditInALongPattern(t *testing.T) {
	const long = "/^(ab|cd|ef|g(h|i|j[0-9a-z!#$%%&*=?^{|}%s]+))(-[a-z]+)*$/"
	before, after := script(t, fmt.Sprintf(long, "")), script(t, fmt.Sprintf(long, "~"))
	samples := after.SamplesAgainst(before, rand.New(rand.NewPCG(1, 2)), 20)
	assert.True(t, slices.ContainsFunc(samples, func(s string) bool {
		was, _ := before.Match(s, pattern.Anywhere)
		is, _ := after.Match(s, pattern.Anywhere)
		return is && !was
	}), samples)
}

func TestSpellingAndWordingAreToldFromMeaning(t *testing.T) {
	assert.Equal(t, script(t, `/(?<n>[0-9])+?\-/`).Canonical(), script(t, `/\d{1,}-/`).Canonical())
	assert.NotEqual(t, script(t, `/^(?!a)./`).Canonical(), script(t, `/^(?=a)./`).Canonical())
	assert.True(t, pattern.Rewords(script(t, `/^old-\d+/`), script(t, `/^fresh-\d+/`)))
	assert.False(t, pattern.Rewords(script(t, `/^[a-f]\d/`), script(t, `/^[a-z]\d/`)))
	assert.False(t, pattern.Rewords(script(t, `/^a\d/`), script(t, `/^a\w/`)))
}

func FuzzAnyPatternIsReadOrRefused(f *testing.F) {
	for _, seed := range []string{`^(?!.*\.\.)[\w.]+$`, `((|a)*){9}[^\s\S]`, `[\`, `(?x) a #`, `\p{`, `[[:a`, `a{1,`, `(((a*){99}){99}){99}`, `.`, ``} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for lang, text := range map[code.Language]string{code.Python: `r"%s"`, code.Go: "`%s`", code.Rust: `r"%s"`, code.Java: `"%s"`, code.TSX: `"%s"`} {
			p := pattern.Literal(lang, &ir.Node{Kind: ir.Template, Text: fmt.Sprintf(text, source)})
			if p == nil {
				continue
			}
			for _, sample := range p.Samples(rand.New(rand.NewPCG(1, 2)), 8) {
				whole, _ := p.Match(sample, pattern.Whole)
				found, _ := p.Match(sample, pattern.Anywhere)
				assert.True(t, found || !whole, "%q on %q", source, sample)
			}
		}
	})
}
