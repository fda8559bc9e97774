package behaviour

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

func patternsOf(t testing.TB, path, patch string) []Candidate {
	return readChange(editOf(t, path, patch)).patterns()
}

const signedAmount = ` const limit = 9;
-const amount = /^\d{1,3}(\.\d\d)?$/;
+const amount = /^-?\d{1,3}(\.\d\d)?$/;
`

func TestAChangedPatternIsAskedAboutFirstAndOnATextThatItChanges(t *testing.T) {
	best := Candidates(editOf(t, "a.ts", signedAmount))[0]
	assert.Equal(t, []any{Boundary, 2, changedPatternWorth}, []any{best.Kind, best.Line, best.Worth})
	keys, repeats := map[string]int{}, 0
	first, _ := best.Make(0)
	const hands = 120
	for seed := range uint64(hands) {
		q, ok := best.Make(seed)
		require.True(t, ok)
		again, _ := best.Make(seed)
		assert.Equal(t, q, again)
		assert.Equal(t, best.Topic, q.Topic)
		assert.Equal(t, []quiz.Cite{{Path: "a.ts", Start: 2, End: 2}, {Path: "a.ts", Old: true, Start: 2, End: 2}}, q.Cites)
		assert.True(t, strings.HasPrefix(q.Prompt, "Take the pattern `amount` on line 2.\nCases:\n"), q.Prompt)
		assert.True(t, strings.HasPrefix(q.Key.Explanation, "a.ts:2 adds `-?` to the pattern."), q.Key.Explanation)
		assert.Contains(t, q.Key.Explanation, "now matches, and did not before")
		cases, _ := Sorted(q.Prompt)
		assert.Equal(t, 2*len(cases), strings.Count(q.Key.Explanation, "\n"), "two lines for each case")
		assert.True(t, allDifferent(cases))
		assert.Equal(t, quiz.Correct, Grade(q, q.Key.Text).Verdict)
		if keys[q.Key.Text]++; Repeats(first, q) {
			repeats++
		}
	}
	for key, n := range keys {
		assert.LessOrEqual(t, n*minAnswers, hands, key)
	}
	assert.Less(t, repeats, hands/10, "other seeds bring other texts")
}

func TestTheLookOfATextSeldomGivesAPatternsKeyAway(t *testing.T) {
	best, passed := patternsOf(t, "a.ts", signedAmount)[0], 0
	for seed := range uint64(60) {
		q, _ := best.Make(seed)
		cases, _ := Sorted(q.Prompt)
		if slices.EqualFunc(cases, q.Key.Points, func(text, way string) bool { return strings.Contains(text, "-") == (way == onlyNow) }) {
			passed++
		}
	}
	assert.Less(t, passed, 10)
}

func TestAPatternQuestionSaysWhichPatternAndHowItIsApplied(t *testing.T) {
	for _, c := range []struct{ path, patch, want string }{
		{"a.go", " package a\n-var tag = regexp.MustCompile(`^v\\d+`)\n+var tag = regexp.MustCompile(`^v\\d+$`)\n", "`tag` on line 2, searched for anywhere in a text."},
		{"a.py", "-ok = re.match(r'[a-z]+\\d', s)\n+ok = re.match(r'[a-f]+\\d', s)\n", "`[a-f]+\\d` on line 1, tried at the start of a text."},
		{"a.py", "-ok = re.match(r'[a-z]+\\d', s)\n+ok = re.fullmatch(r'[a-z]+\\d', s)\n", "`[a-z]+\\d` on line 1, as each side applies it."},
		{"a.py", "+ID = re.compile(r'[a-z]+-\\d{2}')\n def f(s):\n     return ID.fullmatch(s)\n", "`ID` on line 1, tried on a whole text."},
		{"a.py", "+ID = re.compile(r'[a-z]+-\\d{2}')\n ID.search(s)\n ID.match(s)\n", "`ID` on line 1."},
		{"A.java", " class A { boolean f(String s) {\n+return s.matches(\"[a-z]+-\\\\d{2}\");\n }}\n", "`[a-z]+-\\d{2}` on line 2, tried on a whole text."},
		{"a.js", " const rules = {\n-  code: /^[A-Z]{2}$/,\n   n: 1,\n+  code: /^[A-Z]{2}$/i,\n };\n", "`code` on line 3 (before: line 2)."},
		{
			"a.rs", " use a;\n lazy_static! {\n-  static ref ID: Regex = Regex::new(r\"^\\d{2}$\").unwrap();\n+  static ref ID: Regex = Regex::new(r\"^\\d{2,4}$\").unwrap();\n }\n",
			"`ID` on line 3.",
		},
	} {
		found := patternsOf(t, c.path, c.patch)
		require.Len(t, found, 1, c.patch)
		q, _ := found[0].Make(1)
		assert.Equal(t, "Take the pattern "+c.want, strings.Split(q.Prompt, "\n")[0])
	}
}

func TestAPatternIsPairedOnlyWithItsOldSelf(t *testing.T) {
	for patch, want := range map[string][][]int{
		"-a = /^\\d{2}$/\n-b = /^\\d{3}$/\n+b = /^\\d{2,3}$/\n+a = /^\\d{3,4}$/\n": {{1, 2}, {2, 1}},
		"-if (/^[a-z]+$/.test(s)) f()\n+if (/^\\w{2}\\d$/.test(s)) f()\n":          {{1, 1}},
		"-if (/^[a-z]+$/.test(s)) f()\n+x = /^\\w{2}\\d$/.test(t)\n":               {{1}},
	} {
		var got [][]int
		for _, c := range patternsOf(t, "a.js", patch) {
			q, _ := c.Make(1)
			var lines []int
			for _, cite := range q.Cites {
				lines = append(lines, cite.Start)
			}
			got = append(got, lines)
		}
		assert.Equal(t, want, got, patch)
	}
}

func TestSomePatternsAreNotWorthAQuestion(t *testing.T) {
	long := strings.Repeat(`[a-z]?\d?`, 9)
	for why, patch := range map[string]string{
		"moved":       "-a = /^\\d{2}-\\w+$/\n f()\n+g(/^\\d{2}-\\w+$/)\n",
		"copied":      " a = /^\\d{2}-\\w+$/\n+b = /^\\d{2}-\\w+$/\n",
		"respelt":     "-a = /^[0-9]{2}-\\w+$/\n+a = /^(\\d{2})\\-\\w+?$/\n",
		"equivalent":  "-a = /^\\d\\d*-\\w+$/\n+a = /^\\d+-\\w+$/\n",
		"reworded":    "-a = /^old-\\d+$/\n+a = /^new-\\d+$/\n",
		"trivial":     "+a = /\\s+/\n",
		"a word list": "+a = /^(?:alpha-release|beta-release|candidate|nightly-build|stable)s?\\d/\n",
		"too long":    "+a = /^" + long + "$/\n",
		"unknown":     "+a = /^(\\w+)-\\1\\d{2}$/\n",
	} {
		assert.Empty(t, patternsOf(t, "a.js", patch), why)
	}
	assert.Len(t, patternsOf(t, "a.js", "-a = /^"+long+"$/\n+a = /^"+long+"-?$/\n"), 1, "a small edit of a long pattern")
	assert.Empty(t, patternsOf(t, "a.py", "-TAG = re.compile(r'\\d+')\n+TAG = re.compile(r'-?\\d+')\n-TAG.search(s)\n+TAG.fullmatch(s)\n"), "applied in another way")
	assert.Empty(t, patternsOf(t, "A.java", " class A { boolean f() {\n+return element.matches(\"a[href].b[c]\");\n }}\n"), "a selector")
}

func BenchmarkPatterns(b *testing.B) {
	c := readChange(editOf(b, "a.ts", signedAmount))
	for b.Loop() {
		c.patterns()
	}
}
