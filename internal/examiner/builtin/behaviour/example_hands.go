package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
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

// likeness is the share of their words and marks that two examples have in common, from 0 to 100. The more alike
// two are that go different ways, the less a guess helps.
func (e example) likeness(other example) int {
	common := 0
	for token := range e.tokens {
		common += count(other.tokens[token])
	}
	return 200 * common / max(1, len(e.tokens)+len(other.tokens))
}

func tokensOf(source string) map[string]bool {
	tokens := map[string]bool{}
	for _, found := range token().FindAllString(source, -1) {
		tokens[found] = true
	}
	return tokens
}

// contrastIn returns the likeness of the two nearest cases that go different ways.
func contrastIn(cases []example) (nearest int) {
	for i, e := range cases {
		for _, other := range cases[:i] {
			nearest = max(nearest, e.likeness(other)*count(e.Outcome != other.Outcome))
		}
	}
	return nearest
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
	q := s.opening(l)
	listed, key := o.list(sorted)
	q.Prompt, q.Key = q.Prompt+"\n"+listed, key
	return q, worth
}

// opening starts a question with what its cases need set up.
func (s exampleSet) opening(l layout) quiz.Question {
	q := quiz.Question{Kind: quiz.Text, Basis: quiz.Behaviour, Prompt: "Assume that the change's own tests pass."}
	if s.test != "" {
		q.Prompt += " " + quote(walk.Shorten(s.test, 32)) + " runs these."
	}
	if slices.ContainsFunc(l.texts, func(text string) bool { return strings.Contains(text, " "+assertion.Gap+")") }) {
		q.Prompt += " " + quote(assertion.Gap) + " is the outcome."
	}
	if rows := slices.DeleteFunc(l.lines(), func(row string) bool { return row == "" }); len(rows) > 0 {
		q.Prompt += " Each case starts afresh from:\n  " + strings.Join(rows, "\n  ")
	}
	return q
}

var quotedText = lazy.Regexp(`"[^"]*"|'[^']*'`)

// echoes reports whether an outcome is a number, a constant or a part of a text in its case, or
// holds the case's last text.
func (e example) echoes(text string) bool {
	inner := strings.Trim(e.Outcome, `"[]`)
	if inner == e.Outcome {
		return len(inner) > 2 && (inner[0] <= '9' && walk.Mentions(text, inner) || !ir.IsVariable(inner) && strings.Contains(text, code.LastName(inner)))
	}
	texts, last := quotedText().FindAllString(text, -1), ""
	if len(texts) > 0 {
		last = strings.Trim(texts[len(texts)-1], `"'`)
	}
	written := strings.NewReplacer(`\n`, "", `\r`, "", `\t`, "").Replace(strings.Join(texts, ", "))
	return strings.Contains(written, inner) || strings.Contains(text, e.Outcome) || len(last) > 3 && strings.Contains(inner, last)
}

// rate returns the worth of some cases, or 0 if they could be matched to their outcomes
// by eye or by luck.
func (s exampleSet) rate(cases []example, outcomes []string, l layout) int {
	fresh, echoes, plain, telling := 0, 0, 0, 0
	for i, e := range cases {
		fresh, echoes, plain, telling = fresh+count(e.isNew), echoes+count(e.echoes(l.texts[i])), plain+count(e.isPlain), telling+e.telling
	}
	wordy := slices.DeleteFunc(slices.Clone(outcomes), plainOutcome().MatchString)
	if len(cases) < sortedCases-1 || len(outcomes) < 2 || fresh == 0 || fresh == 1 && isMixed(cases) || 2*echoes >= len(cases) || plain == len(cases) ||
		len(outcomes) == len(cases) && len(wordy) > 1 {
		return 0
	}
	worth := baseWorth[sortExamples] + s.merit(cases, l) - 14*(sortedCases-len(cases)) - 7*(len(cases)-fresh) - 8*echoes + (contrastIn(cases)-80)/3
	if cases[0].part != "" {
		worth -= 12 + 6*plain // a part that is in the input is looked for there
	}
	return max(minWorth, worth+telling/len(cases))
}

// merit is what some examples add to the worth of a question, however it is answered.
func (s exampleSet) merit(cases []example, l layout) int {
	const mostBearing = 9
	best, sum := 0, 0
	for _, e := range cases {
		best, sum = max(best, min(e.bearing, mostBearing)), sum+min(e.bearing, mostBearing)
	}
	merit := 3*best + sum/len(cases) - len(l.lines()) - 2*l.idle - 8*count(isMixed(cases)) - 4*count(s.usesHelper(l))
	if !slices.ContainsFunc(cases, func(e example) bool { return !e.isSelfEvident() }) {
		merit -= 24
	}
	if namesFixture().MatchString(l.source()) {
		merit -= 24
	}
	return merit
}

func isMixed(cases []example) bool {
	return slices.ContainsFunc(cases, func(e example) bool { return e.test != cases[0].test })
}

var (
	// asksPlainly matches a call that is named for a yes or no, with one short argument.
	asksPlainly = lazy.Regexp(`^[\w.]*\b(is|has|contains)[A-Z_]\w*\([^(),]{0,16}\)$`)
	// namesFixture matches the path of a file that a question cannot show.
	namesFixture = lazy.Regexp(`["'][^"' ]*(test[^"' ]*/|fixtures?/)[^"' ]*\.\w+["']`)
)

// isSelfEvident reports whether the name of what an example calls all but gives its outcome.
func (e example) isSelfEvident() bool {
	return e.Subject != nil && asksPlainly().MatchString(e.Subject.Text)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// usesHelper reports whether some examples call a function of their file that is not shown.
func (s exampleSet) usesHelper(l layout) bool {
	source := l.source()
	return slices.ContainsFunc(assertion.Words(source), func(word string) bool {
		isShown := func(step *ir.Node) bool { return slices.Contains(assertion.Declared(step), word) }
		return s.bindings[word] > 0 && strings.Contains(source, word+"(") && !slices.ContainsFunc(l.setUp, isShown)
	})
}

// plainOutcome matches the outcomes that say nothing about their input.
var plainOutcome = lazy.Regexp(`^(-?[\d.]+|true|false|null|nil|None|undefined|it .*|.. error)$`)
