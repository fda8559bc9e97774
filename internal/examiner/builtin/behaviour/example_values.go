package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A regression test seldom has enough assertions of one sort to be sorted. Its outcomes can
// be typed, if they are short and made of nothing but what the test shows.

// inTurn ends the question about such outcomes.
const inTurn = "Type the value that they expect of each, in turn."

// maxTypedCases is how many values a person is asked to type, and typedWorth what that is worth.
const maxTypedCases, typedWorth = 3, 50

// askValues draws a few examples of one test, and asks for their outcomes.
func (s exampleSet) askValues(rng *rand.Rand) (quiz.Question, int) {
	var cases []example
	for _, e := range shuffled(rng, s.examples) {
		clashes := func(other example) bool { return other.Outcome == e.Outcome || other.test != e.test }
		if len(cases) < maxTypedCases && !slices.ContainsFunc(cases, clashes) && e.fitsBeside(cases) {
			cases = append(cases, e)
		}
	}
	l, _ := layOut(cases)
	q := s.opening(l)
	q.Prompt += "\nExpressions:"
	var told []string
	for i, e := range cases {
		q.Prompt += fmt.Sprintf("\n  %d. %s", i+1, l.texts[i])
		q.Key.Points = append(q.Key.Points, e.Outcome)
		told = append(told, fmt.Sprintf("Expression %d is %s\n  %s:%d expects that", i+1, quote(e.Outcome), s.path, e.Line))
	}
	q.Prompt += "\n" + inTurn
	q.Key.Text, q.Key.Explanation = strings.Join(q.Key.Points, ", "), strings.Join(told, "\n")
	return q, s.rateValues(cases, l)
}

var (
	plainWord = lazy.Regexp(`[A-Za-z]+|[0-9]+`)
	// smallNumbers can be worked out from an input that fits on a line.
	smallNumbers = lazy.Regexp(`^(1?\d|\[\d(, \d)+\])$`)
	// plainOutcome matches the outcomes that say nothing about their input.
	plainOutcome = lazy.Regexp(`^(-?[\d.]+|true|false|null|nil|None|undefined|it .*|.. error)$`)
)

// isTypeable reports whether an outcome is a small number, or else short, with each of its words
// and numbers in the example. No message of the library's own is, which nobody has to know by heart.
func (e example) isTypeable() bool {
	if !typeable(e.Outcome) || strings.ContainsAny(e.Outcome, "'`<\\") || !strings.ContainsAny(e.Outcome[:1], `"[-0123456789`) {
		return false
	}
	source := e.source()
	shown := plainWord().FindAllString(source, -1)
	return smallNumbers().MatchString(e.Outcome) && strings.ContainsAny(source, `"'`) ||
		!slices.ContainsFunc(plainWord().FindAllString(e.Outcome, -1), func(word string) bool { return !slices.Contains(shown, word) })
}

// rateValues returns the worth of some examples to type, or 0 if all could just be copied: each
// from its own expression, and a lone one or a whole text from anywhere. A lone digit or list of words could be guessed.
func (s exampleSet) rateValues(cases []example, l layout) int {
	worked, source := 0, l.source()
	for i, e := range cases {
		within := l.texts[i]
		if len(cases) == 1 {
			within = source
		}
		isObvious := len(cases) == 1 && (len(e.Outcome) == 1 || strings.HasPrefix(e.Outcome, `["`))
		isGiven := e.Outcome[0] == '"' && strings.Contains(source, e.Outcome)
		worked += count(!strings.Contains(within, strings.Trim(e.Outcome, `"[]`)) && !isObvious && !isGiven)
	}
	if worked == 0 || s.usesHelper(l) {
		return 0
	}
	return typedWorth - 2*len(l.lines()) - 6*(maxTypedCases-len(cases))
}
