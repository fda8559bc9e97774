package behaviour

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// literalsIn stands for a change that adds all of a test's lines.
func literalsIn(test string) func() []walk.Literal {
	var lines []int
	for i := range strings.Split(test, "\n") {
		lines = append(lines, i+1)
	}
	return func() []walk.Literal { return LiteralsIn(test, lines) }
}

func patternsWith(in Input, literals func() []walk.Literal) []Candidate {
	in.Literals = literals
	return readChange(in).patterns()
}

func TestLiteralsAreReadWithTheirNames(t *testing.T) {
	assert.Equal(t, []walk.Literal{{Name: "host", Text: "a.org"}, {Name: "parse", Text: "it's\n"}, {Text: `a\d`}, {Text: "1e-10"}}, literalsIn(`
test("reads hosts", () => {
  // "a comment"
  f({ host: "a.org", token: "REDACTED_1", city: "Zürich" }, parse('it\'s\n'), r"a\d", 1e-10, 7)
  fail("this is a sentence about it", "got %s")`)())
	assert.Equal(t, []walk.Literal{{Text: "b"}}, LiteralsIn("'a'\n'b'\n'c'", []int{2}))
}

func TestAPatternIsTriedOnTheTextsOfTestsAndComments(t *testing.T) {
	const edit = ` // Matches XML types, such as image/svg+xml.
-const xml = /^\w+\/\w*\+?xml/;
+const xml = /^\w+\/([\w.]+\+)?xml$/;
`
	tests := literalsIn(`check("text/xmlish", "application/vnd.api+xml", "text/html", "Some title", "index.html")`)
	seen := ""
	for seed := range uint64(12) {
		q, _ := patternsWith(editOf(t, "a.js", edit), tests)[0].Make(seed)
		assert.Contains(t, q.Prompt, `"text/xmlish"`)
		assert.Contains(t, q.Prompt, `"application/vnd.api+xml"`)
		seen += q.Prompt
	}
	assert.Contains(t, seen, `"image/svg+xml"`)
	assert.Contains(t, seen, `"text/html"`)
	assert.NotRegexp(t, `Some title|index\.html|types`, seen)
}

func TestTestsAreNotReadWithoutAPattern(t *testing.T) {
	patternsWith(editOf(t, "a.py", movedEdge), func() []walk.Literal { panic("they were read") })
}

func TestMadeUpTextsAreOfWholeWords(t *testing.T) {
	best := patternsOf(t, "a.js", "+const entry = /^[a-z][a-z_]*=[\\w.]+$/;\n")[0]
	for seed := range uint64(20) {
		q, _ := best.Make(seed)
		for _, word := range regexp.MustCompile(`[A-Za-z]+`).FindAllString(strings.Join(q.Choices, " "), -1) {
			assert.NotRegexp(t, `[a-z][A-Z][a-z]|^.([aeio][dlmnrst]i|[dlmnrst][aeio][lmnrs])$`, word, q.Choices)
		}
	}
}

func TestAnEditedGroupIsAskedByWhatItTakes(t *testing.T) {
	const edit = "-const digits = text.match(/e-(\\d?)/)[1];\n+const digits = text.match(/e-(\\d+)/)[1];\n"
	q, _ := patternsWith(editOf(t, "a.js", edit), literalsIn("step(1e-9, 1e-10)"))[0].Make(1)
	assert.True(t, strings.HasSuffix(q.Prompt, "The text is \"1e-10\".\nType, in quotes, what group 1 took before, then what it takes now."), q.Prompt)
	assert.Equal(t, quiz.Correct, Grade(q, `1, "10"`).Verdict)
	assert.Equal(t, quiz.Incorrect, Grade(q, `10, 10`).Verdict)

	for why, edit := range map[string]string{
		"it is only tested": "-ok = /e-(\\d?)/.test(s);\n+ok = /e-(\\d+)/.test(s);\n s.match(x);\n",
		"it is lazy":        "-s.match(/e-(\\d?)/);\n+s.match(/e-(\\d+?)/);\n",
		"it is repeated":    "-s.match(/(?:-(\\d?))+/);\n+s.match(/(?:-(\\d+))+/);\n",
	} {
		found := patternsOf(t, "a.js", edit)
		require.NotEmpty(t, found, why)
		assert.Equal(t, Boundary, found[0].Kind, why)
	}
}

func TestNoGroupIsAskedAboutWhereTheLongestMatchWins(t *testing.T) {
	needGrammars(t)
	for _, c := range Candidates(editOf(t, "f.go", ` package p
-var re = regexp.MustCompile("v(a|ab)")
+var re = regexp.MustCompile("v(ab|a)")
 func init() { re.Longest() }
 func f(s string) string { return re.FindStringSubmatch(s)[1] }
`)) {
		q, _ := c.Make(0)
		assert.NotContains(t, q.Prompt, "group 1")
	}
}
