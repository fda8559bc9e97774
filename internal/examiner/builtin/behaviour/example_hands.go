package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// An exampleSet is examples that ask the same thing of several inputs.
type exampleSet struct {
	examples []example
	// test names the one test that they are all from, if they are the rows of a table.
	path, test, asked string
	// bindings are the names that the test's file gives a meaning to.
	bindings map[string]int
	// hidesInputs is set if that test has inputs of its own, which no row shows.
	hidesInputs bool
	// isTyped is set if their outcomes are to be typed, and not sorted.
	isTyped bool
}

// sources returns the code of the new examples.
func (s exampleSet) sources() []string {
	sources := []string{strings.TrimLeft(s.test[min(len(s.test), len("test")):], "_")}
	for _, e := range s.examples {
		if e.isNew {
			sources = append(sources, e.source())
		}
	}
	return sources
}

// best returns the best of a few questions, and its worth. That is 0 if there is none.
func (s exampleSet) best(seed uint64) (best quiz.Question, worth int) {
	const tries = 12
	rng := rand.New(rand.NewPCG(seed, uint64(s.examples[0].Line)))
	for range min(tries, 2*len(s.examples)) {
		if q, w := s.draw(rng); w > worth+2 {
			best, worth = q, w
		}
	}
	return best, worth
}

func (s exampleSet) draw(rng *rand.Rand) (quiz.Question, int) {
	if s.isTyped {
		return s.askValues(rng)
	}
	return s.ask(shuffled(rng, s.pick(rng)))
}

// pick draws a new example, and then those that are most like the ones drawn: first one
// with another outcome, and the new before the others.
func (s exampleSet) pick(rng *rand.Rand) (cases []example) {
	const patience = 24
	rest := shuffled(rng, s.examples)
	for misfits := 0; len(cases) < sortedCases && len(rest) > 0 && misfits < patience; {
		best := 0
		for i, e := range rest {
			if e.appealBeside(cases) > rest[best].appealBeside(cases) {
				best = i
			}
		}
		if rest[best].fitsBeside(cases) {
			cases = append(cases, rest[best])
		} else {
			misfits++
		}
		rest = slices.Delete(rest, best, best+1)
	}
	return cases
}

func (e example) appealBeside(cases []example) (appeal int) {
	if appeal = e.telling + e.bearing/2; e.isNew {
		appeal += 4
	}
	if len(cases) > 0 && e.test == cases[0].test {
		appeal += 2
	}
	alike, nearest := 0, 0
	for _, other := range cases {
		if other.Outcome != e.Outcome {
			nearest = max(nearest, e.likeness(other))
		}
		if other.Outcome == e.Outcome {
			alike++
		}
		if other.Outcome == e.Outcome && other.outline == e.outline {
			appeal -= 3
		}
	}
	if alike > 0 && alike == len(cases) {
		return appeal - 12
	}
	return appeal + nearest/25 - count(alike > 1 && e.part != "")
}

var digits = lazy.Regexp(`\d`)

func outlineOf(source string) string { return digits().ReplaceAllString(source, "0") }

// fitsBeside reports whether an example can be shown with some others, and asks something else.
// Claims about several parts keep to one test.
func (e example) fitsBeside(cases []example) bool {
	isAsked := func(other example) bool {
		field, _, isField := strings.Cut(e.part, ": ")
		return isField && other.Line == e.Line && strings.HasPrefix(other.part, field+": ") || e.part != "" && e.claim != "" && other.test != e.test
	}
	_, fits := layOut(append(slices.Clip(cases), e))
	return fits && !slices.ContainsFunc(cases, isAsked)
}

// ask writes the question about some cases, and returns its worth.
func (s exampleSet) ask(cases []example) (quiz.Question, int) {
	o := sorting{style: sortExamples, ask: s.asked}
	for _, e := range cases {
		o.labels = append(o.labels, e.Outcome)
	}
	o.labels = slices.Compact(slices.Sorted(slices.Values(o.labels)))
	l, _ := layOut(cases)
	worth := s.rate(cases, o.labels, l)
	if worth <= 0 {
		return quiz.Question{}, 0
	}
	var sorted []sortedCase
	for i, e := range cases {
		sorted = append(sorted, sortedCase{l.texts[i], letter(slices.Index(o.labels, e.Outcome)), fmt.Sprintf("%s:%d expects that", s.path, e.Line)})
	}
	if slices.ContainsFunc(cases, func(e example) bool { return e.Loosely }) {
		o.labels = []string{"falsy", "truthy"}
	}
	q := s.opening(cases, l)
	listed, key := o.list(sorted)
	q.Prompt, q.Key = q.Prompt+"\n"+listed, key
	return q, worth
}

// opening starts a question with what its cases need set up.
func (s exampleSet) opening(cases []example, l layout) quiz.Question {
	q := quiz.Question{Kind: quiz.Text, Basis: quiz.Behaviour, Prompt: "Assume that the change's own tests pass."}
	if s.test != "" {
		q.Prompt += " " + quote(walk.Shorten(s.test, 32)) + " runs these."
	}
	if slices.ContainsFunc(cases, func(e example) bool { return e.HasGap }) {
		q.Prompt += " " + quote(assertion.Gap) + " is the outcome."
	}
	if rows := slices.DeleteFunc(l.lines(), func(row string) bool { return row == "" }); len(rows) > 0 {
		q.Prompt += " Each case starts afresh from:\n  " + strings.Join(rows, "\n  ")
	}
	return q
}
