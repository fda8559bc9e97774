package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A regression test seldom has enough assertions of one sort to be sorted. Its outcomes can
// be typed, if they are short and made of nothing but what the test shows.

// inTurn ends the question about such outcomes.
const inTurn = "Type the value that they expect of each, in turn."

// maxTypedCases is how many values a person is asked to type, and typedWorth what that is worth.
const maxTypedCases, typedWorth = 3, 62

// askValues draws a few new examples of one scene, and asks for their outcomes.
func (s exampleSet) askValues(rng *rand.Rand) (quiz.Question, int) {
	var cases []example
	for _, e := range shuffled(rng, s.examples) {
		clashes := func(other example) bool { return other.Outcome == e.Outcome || other.scene != e.scene }
		if len(cases) < maxTypedCases && e.isNew && e.isTypeable() && e.fitsBeside(cases) && !slices.ContainsFunc(cases, clashes) {
			cases = append(cases, e)
		}
	}
	q, shown := s.opening(cases)
	q.Prompt += "\nExpressions:"
	var told []string
	for i, e := range cases {
		q.Prompt += fmt.Sprintf("\n  %d. %s", i+1, e.text)
		q.Key.Points, shown = append(q.Key.Points, e.Outcome), append(shown, e.text)
		told = append(told, fmt.Sprintf("Expression %d is %s\n  %s:%d expects that", i+1, quote(e.Outcome), s.path, e.Line))
	}
	q.Prompt += "\n" + inTurn
	q.Key.Text, q.Key.Explanation = strings.Join(q.Key.Points, ", "), strings.Join(told, "\n")
	return q, s.rateValues(cases, strings.Join(shown, "\n"))
}

var plainWord = lazy.Regexp(`[A-Za-z]+|[0-9]+`)

// isTypeable reports whether an outcome is short, and each of its words and numbers stands in the
// example. No message or count of the library's own is, which nobody has to know by heart.
func (e example) isTypeable() bool {
	switch e.Outcome {
	case assertion.True, assertion.False, assertion.Throws, assertion.Returns, assertion.NotNull, assertion.Null:
		return false
	}
	if !typeable(e.Outcome) || strings.ContainsAny(e.Outcome, "'`<") {
		return false
	}
	shown := plainWord().FindAllString(e.source(), -1)
	return !slices.ContainsFunc(plainWord().FindAllString(e.Outcome, -1), func(word string) bool { return !slices.Contains(shown, word) })
}

func (e example) source() string {
	source := e.text
	for _, step := range e.setUp {
		source += "\n" + step.Text
	}
	return source
}

// rateValues returns the worth of some examples to type, or 0 if all could just be copied:
// each from its own expression, or a lone one from anywhere.
func (s exampleSet) rateValues(cases []example, source string) int {
	isWorkedOut := func(e example) bool {
		within := e.text
		if len(cases) == 1 {
			within = source
		}
		return !strings.Contains(within, strings.Trim(e.Outcome, `"[]`))
	}
	if !slices.ContainsFunc(cases, isWorkedOut) || strings.Contains(source, "REDACTED") || s.usesHelper(cases, source) {
		return 0
	}
	return typedWorth - 2*linesOf(setUpOf(cases)) - 6*(maxTypedCases-len(cases))
}
