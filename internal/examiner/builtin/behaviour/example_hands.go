package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// An exampleSet is examples that ask the same thing of several inputs.
type exampleSet struct {
	examples []example
	// test names the one test that they are all from, if they are the rows of a table.
	path, test, asked string
	// bindings are the names that the test's file gives a meaning to.
	bindings map[string]int
	// isTyped is set if their outcomes are to be typed, and not sorted.
	isTyped bool
}

// sources returns the code of the new examples.
func (s exampleSet) sources() []string {
	code := []string{strings.TrimLeft(s.test[min(len(s.test), len("test")):], "_")}
	for _, e := range s.examples {
		if e.isNew {
			code = append(code, e.text)
			for _, step := range e.setUp {
				code = append(code, step.Text)
			}
		}
	}
	return code
}

// best returns the best of a few questions, and its worth. That is 0 if there is none.
func (s exampleSet) best(seed uint64) (best quiz.Question, worth int) {
	const tries = 12
	rng := rand.New(rand.NewPCG(seed, uint64(s.examples[0].Line)))
	for range tries {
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
	rest := shuffled(rng, s.examples)
	for len(cases) < sortedCases {
		rest = slices.DeleteFunc(rest, func(e example) bool { return !e.fitsBeside(cases) })
		if len(rest) == 0 {
			break
		}
		cases = append(cases, slices.MaxFunc(rest, func(a, b example) int { return a.appealBeside(cases) - b.appealBeside(cases) }))
	}
	return cases
}

func (e example) appealBeside(cases []example) (appeal int) {
	if e.isNew {
		appeal += 4
	}
	if len(cases) > 0 && e.scene == cases[0].scene {
		appeal += 2
	}
	if len(cases) > 0 && !slices.ContainsFunc(cases, func(other example) bool { return other.Outcome != e.Outcome }) {
		appeal -= 8
	}
	return appeal
}

// fitsBeside reports whether one set-up can serve an example and some others. Across
// tests, or the steps of one, that may only declare things, and each name once.
func (e example) fitsBeside(cases []example) bool {
	if slices.ContainsFunc(cases, func(other example) bool { return other.text == e.text }) {
		return false
	}
	all := append(slices.Clip(cases), e)
	steps, names := setUpOf(all), map[string]bool{}
	for _, step := range steps {
		if slices.ContainsFunc(cases, func(other example) bool { return other.scene != e.scene }) && (!step.Is(ir.Assign) || !step.Kid(0).Is(ir.Name) || names[step.Kid(0).Name]) {
			return false
		} else if step.Is(ir.Assign) {
			names[step.Kid(0).Name] = true
		}
	}
	return linesOf(steps) <= maxSetUpLines
}

// setUpOf returns the statements that some examples need, once each, in the order of the file.
func setUpOf(cases []example) (steps []*ir.Node) {
	for _, e := range slices.SortedFunc(slices.Values(cases), func(a, b example) int { return a.Line - b.Line }) {
		earlier := len(steps)
		for _, step := range e.setUp {
			if !slices.ContainsFunc(steps[:earlier], func(other *ir.Node) bool { return other == step || other.Sum == step.Sum && step.Declares() }) {
				steps = append(steps, step)
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b *ir.Node) int { return a.Line - b.Line })
	return steps
}

// ask writes the question about some cases, and returns its worth.
func (s exampleSet) ask(cases []example) (quiz.Question, int) {
	o := sorting{style: sortExamples, ask: "the letter of " + s.asked}
	for _, e := range cases {
		o.labels = append(o.labels, e.Outcome)
	}
	o.labels = slices.Compact(slices.Sorted(slices.Values(o.labels)))
	q, shown := s.opening(cases)
	var sorted []sortedCase
	for _, e := range cases {
		reason := fmt.Sprintf("%s:%d expects that", s.path, e.Line)
		sorted, shown = append(sorted, sortedCase{e.text, letter(slices.Index(o.labels, e.Outcome)), reason}), append(shown, e.text)
	}
	worth := s.rate(cases, o.labels, strings.Join(shown, "\n"))
	if slices.ContainsFunc(cases, func(e example) bool { return e.Loosely }) {
		o.labels = []string{"falsy", "truthy"}
	}
	listed, key := o.list(sorted)
	q.Prompt, q.Key = q.Prompt+"\n"+listed, key
	return q, worth
}

// opening starts a question with what its cases need set up, and returns those statements.
func (s exampleSet) opening(cases []example) (q quiz.Question, shown []string) {
	q = quiz.Question{Kind: quiz.Text, Basis: quiz.Behaviour, Prompt: "Assume that the change's own tests pass."}
	if s.test != "" {
		q.Prompt += " " + quote(walk.Shorten(s.test, 32)) + " runs these."
	}
	for _, step := range setUpOf(cases) {
		shown = append(shown, ir.OneLine(step.Whole))
	}
	if len(shown) > 0 {
		q.Prompt += " They set up:\n  " + strings.Join(shown, "\n  ")
	}
	return q, shown
}

// echoes reports whether an outcome is a part of its case, or holds the case's last text.
func (e example) echoes() bool {
	inner, parts := strings.Trim(e.Outcome, `"[]`), strings.FieldsFunc(e.text+" ", func(r rune) bool { return r == '"' || r == '\'' })
	return inner != e.Outcome && (strings.Contains(e.text, inner) || len(parts) > 2 && len(parts[len(parts)-2]) > 3 && strings.Contains(inner, parts[len(parts)-2]))
}

// rate returns the worth of some cases, or 0 if they could be matched to their outcomes
// by eye or by luck.
func (s exampleSet) rate(cases []example, outcomes []string, source string) int {
	fresh, echoes := 0, 0
	for _, e := range cases {
		if e.isNew {
			fresh++
		}
		if e.echoes() {
			echoes++
		}
	}
	mixed := slices.ContainsFunc(cases, func(e example) bool { return e.scene != cases[0].scene })
	isLong := func(outcome string) bool { return len(outcome) > len("false") && outcome[0] != 'i' }
	if len(cases) < sortedCases-1 || len(outcomes) < 2 || fresh == 0 || fresh == 1 && mixed || 2*echoes >= len(cases) || strings.Contains(source, "REDACTED") ||
		len(outcomes) == len(cases) && slices.ContainsFunc(outcomes, isLong) {
		return 0
	}
	steps := setUpOf(cases)
	worth := baseWorth[sortExamples] - 2*linesOf(steps) - 8*(sortedCases-len(cases)) - 2*(len(cases)-fresh)
	if fresh == 1 {
		worth -= 12 // the rest could be answered before the change
	}
	if mixed {
		worth -= 3 * len(steps) // each case needs only a part of it
	}
	if s.usesHelper(cases, source) {
		worth -= 8
	}
	return worth
}

// usesHelper reports whether some examples call a function of their file that is not shown.
func (s exampleSet) usesHelper(cases []example, source string) bool {
	return slices.ContainsFunc(assertion.Words(source), func(word string) bool {
		isShown := func(step *ir.Node) bool { return step.Kid(0).Is(ir.Name) && step.Kid(0).Name == word }
		return s.bindings[word] > 0 && strings.Contains(source, word+"(") && !slices.ContainsFunc(setUpOf(cases), isShown)
	})
}
