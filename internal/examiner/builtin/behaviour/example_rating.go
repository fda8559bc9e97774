package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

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
	if namesFixture().MatchString(l.source()) || s.hidesInputs {
		merit -= 24
	}
	return merit
}

func isMixed(cases []example) bool {
	return slices.ContainsFunc(cases, func(e example) bool { return e.test != cases[0].test })
}

var (
	// asksPlainly matches a call that is named for a yes or no, with one short argument, or one that has a new object spell itself.
	asksPlainly = lazy.Regexp(`^[\w.]*\b(is|has|contains)[A-Z_]\w*\([^(),]{0,16}\)$|^new [\w.]+\(\w*\)\.toString\(\)$`)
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
