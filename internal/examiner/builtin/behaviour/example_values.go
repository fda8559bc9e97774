package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A regression test seldom has enough assertions of one sort to be sorted. Its outcomes can
// be typed, as far as they are short and made of nothing but what the question shows.

// inTurn ends the question about such outcomes. Before it comes inGaps if some are typed in part, and anyLayout if some have quotes or lines.
const (
	inTurn    = "Type the value that they expect of each, in turn."
	inGaps    = "Where there is a " + gapMark + ", only that is asked for."
	anyLayout = "Any quotes will do, and a space for a line break."
)

const (
	// maxTypedCases is how many values a person is asked to type, with maxTypedText characters in all.
	maxTypedCases, maxTypedText = 3, 80
	// minGuesses is how many answers must seem alike to someone who does not know the code.
	minGuesses = 12
)

// typedWorth is where a question starts, by how many values it asks for.
var typedWorth = [maxTypedCases + 1]int{1: 32, 2: 46, 3: 54}

// typedSet returns the new examples whose outcomes can be typed.
func typedSet(base exampleSet, all []example, t theme) exampleSet {
	base.isTyped, base.examples = true, nil
	for _, e := range all {
		if b, ok := t.blankOf(e); ok && e.isNew && (b.effort > eitherOr || !e.isPrelude(all)) {
			if e.blank, e.claim = b, b.frame; b.within != "" {
				e.texts = slices.Clone(e.texts)
				for i, text := range e.texts {
					if at := strings.LastIndex(text, b.within); at >= 0 {
						e.texts[i] = text[:at] + strings.Replace(text[at:], b.answer, gapMark, 1)
					}
				}
			}
			base.examples = append(base.examples, e)
		}
	}
	return base
}

// isPrelude reports whether an example only makes sure of what a thing is, or of what its test goes on to look into,
// as that a result has an error.
func (e example) isPrelude(all []example) bool {
	subject := e.Subject
	if e.Outcome == assertion.True && (subject.Is(ir.Is) || subject.Is(ir.Other) && strings.Contains(subject.Text, " == ")) {
		return true // nobody writes the opposite
	} else if subject.Is(ir.Member) {
		subject = subject.Kid(0)
	}
	return subject.Is(ir.Name) && slices.ContainsFunc(all, func(later example) bool {
		isBelow := later.test == e.test && later.Line > e.Line
		return isBelow && later.Subject.Kid(0) != nil && later.Subject.Kid(0).Text != subject.Name && slices.ContainsFunc(later.steps, func(step *ir.Node) bool {
			return slices.Contains(assertion.Declared(step), subject.Name)
		})
	})
}

// pickValues draws the examples to type. Once they are hard to guess, it adds only those that are as much to the point.
func (s exampleSet) pickValues(rng *rand.Rand) (cases []example) {
	appeal := map[int]int{}
	for _, e := range s.examples {
		appeal[e.Line] = e.bearing + 2*int(e.blank.effort) + rng.IntN(4)
	}
	rest := shuffled(rng, s.examples)
	for typed := 0; len(cases) < maxTypedCases && len(rest) > 0; {
		score := func(e example) int { return appeal[e.Line] + 4*count(len(cases) > 0 && e.test == cases[0].test) }
		best := 0
		for i, e := range rest {
			if score(e) > score(rest[best]) {
				best = i
			}
		}
		e := rest[best]
		rest = slices.Delete(rest, best, best+1)
		isLike := func(other example) bool {
			isSame := spelling(other.blank.answer) == spelling(e.blank.answer)
			return isSame && (len(cases) == 1 || e.blank.effort != picked || e.callee() == other.callee() && e.outline == other.outline) || other.givesAway(e) || e.givesAway(other)
		}
		isPadding := guessesOf(cases) >= minGuesses && (e.bearing+2 < cases[0].bearing || e.test != cases[0].test && len(e.steps) > 1 && e.blank.effort < workedOut)
		if typed+len(e.blank.answer) <= maxTypedText && !isPadding && !slices.ContainsFunc(cases, isLike) && e.fitsBeside(cases) {
			cases, typed = append(cases, e), typed+len(e.blank.answer)
		}
	}
	return cases
}

// givesAway reports whether an example shows the answer of another, or asks for a part of it.
func (e example) givesAway(other example) bool {
	answer := spelling(other.blank.answer)
	if _, sought, isCount := strings.Cut(other.Subject.Text, other.blank.within); isCount && other.blank.within != "" && strings.Contains(e.Subject.Text, sought) {
		return true
	}
	isPartOf := other.blank.frame == "" && e.test == other.test && e.Subject.Is(ir.Member, ir.Index) && e.Subject.Kid(0).Text == other.Subject.Text
	return isPartOf || other.blank.effort == workedOut && len(answer) > 1 && strings.Contains(" "+spelling(e.source()+e.claim)+" ", " "+answer+" ")
}

func guessesOf(cases []example) int {
	guesses := 1
	for _, e := range cases {
		guesses *= e.blank.guesses()
	}
	return guesses
}

// askValues draws a few examples, and asks for their outcomes.
func (s exampleSet) askValues(rng *rand.Rand) (quiz.Question, int) {
	cases := s.pickValues(rng)
	slices.SortStableFunc(cases, func(a, b example) int { return a.Line - b.Line })
	l, _ := layOut(cases)
	q := s.opening(cases, l)
	q.Prompt += "\nExpressions:"
	var told []string
	for i, e := range cases {
		q.Prompt += fmt.Sprintf("\n  %d. %s", i+1, l.texts[i])
		q.Key.Points = append(q.Key.Points, e.blank.answer)
		told = append(told, fmt.Sprintf("Answer %d is %s\n  %s:%d expects that", i+1, quote(e.blank.answer), s.path, e.Line))
	}
	if slices.ContainsFunc(cases, func(e example) bool { return e.blank.frame != "" }) {
		q.Prompt += "\n" + inGaps
	} else if slices.ContainsFunc(q.Key.Points, func(answer string) bool { return answer[0] == '\'' || strings.Contains(answer, `\n`) }) {
		q.Prompt += "\n" + anyLayout
	}
	q.Prompt += "\n" + inTurn
	q.Key.Text, q.Key.Explanation = strings.Join(q.Key.Points, ", "), strings.Join(told, "\n")
	return q, s.rateValues(cases, l)
}

// rateValues returns the worth of some examples to type, or 0 if they could be guessed.
func (s exampleSet) rateValues(cases []example, l layout) int {
	if guessesOf(cases) < minGuesses {
		return 0
	}
	worth := typedWorth[len(cases)] + s.merit(cases, l)
	for _, e := range cases {
		worth += 4*count(e.blank.effort > eitherOr) - 12*count(e.blank.frame != "")
	}
	if len(cases) == 1 && plainOutcome().MatchString(cases[0].Outcome) && cases[0].blank.frame == "" {
		worth -= 12 // a lone number says little of how it came about
	}
	return max(worth, minWorth)
}
