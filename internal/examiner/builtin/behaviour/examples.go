package behaviour

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// What of a test fits beside code on a terminal of 80 by 24.
const (
	maxSetUpLines = 6
	lineWidth     = 76
)

// maxExamples bounds the work for one file.
const maxExamples = 200

// An example is an assertion, with the statements of its test that it needs.
type example struct {
	assertion.Assertion
	text  string
	setUp []*ir.Node
	// scene tells its run of assertions from others, and isNew whether the edit wrote it.
	scene int
	isNew bool
}

// An ExampleCandidate is a question on an edit's tests. It cites no code, since those
// would give the key away.
type ExampleCandidate struct {
	Candidate
	// Source is the code of its examples.
	Source string
}

// Examples returns questions on the real inputs of the assertions that an edit adds to
// tests, best first. Their keys hold if those tests pass.
func Examples(test Input) (found []ExampleCandidate) {
	lang := code.LanguageOf(test.Path)
	if test.NewTree == nil {
		return nil
	}
	file, known := ir.Lower(lang, test.NewTree), map[uint64]bool{}
	ir.Lower(lang, test.OldTree).Walk(func(n *ir.Node) bool { known[n.Sum] = true; return true })
	var all []example
	for i, scene := range assertion.Scenes(file, test.New, test.NewChanged) {
		for _, a := range scene.Assertions {
			e := example{Assertion: a, scene: i}
			if e.stage(scene) && len(all) < maxExamples {
				e.isNew = slices.Contains(test.NewChanged, a.Line) && (!known[a.Subject.Sum] || !known[scene.Sum()])
				all = append(all, e)
			}
		}
	}
	for _, family := range families(all) {
		set := exampleSet{family, test.Path, ir.Bindings(file)}
		if _, worth := set.best(0); worth > 0 {
			found = append(found, ExampleCandidate{Source: strings.Join(set.sources(), "\n"), Candidate: Candidate{
				Topic: fmt.Sprint(test.Path, ":", family[0].Line, family[0].Outcome), Kind: Example, Line: family[0].Line, Worth: worth,
				Make: func(seed uint64) (quiz.Question, bool) {
					q, worth := set.best(seed)
					return q, worth > 0
				},
			}})
		}
	}
	slices.SortStableFunc(found, func(a, b ExampleCandidate) int { return b.Worth - a.Worth })
	return found
}

// stage finds an example's text and set-up. A subject that only reads the result of
// the last call has that call in its place. It reports false if it cannot be shown.
func (e *example) stage(scene assertion.Scene) (ok bool) {
	e.text = e.Subject.Source()
	if e.setUp, ok = scene.SetUp(e.Subject); ok && len(e.setUp) > 0 {
		last := e.setUp[len(e.setUp)-1]
		if name, value := last.Kid(0), last.Kid(1); last.Is(ir.Assign) && name.Is(ir.Name) && value.Is(ir.Call) && isFieldOf(e.Subject, name) {
			e.text, e.setUp = value.Source()+strings.TrimPrefix(e.text, name.Name), e.setUp[:len(e.setUp)-1]
		}
	}
	return ok && len(e.text) <= maxCaseWidth && len(e.Outcome) <= codeWidth && linesOf(e.setUp) <= maxSetUpLines
}

// isFieldOf reports whether an expression is a variable, or only reads a part of it.
func isFieldOf(n, variable *ir.Node) bool {
	return strings.HasPrefix(n.Text, variable.Name) && (n.Sum == variable.Sum || (n.Is(ir.Member) || n.Is(ir.Index) && n.Kid(1).Is(ir.Number)) && isFieldOf(n.Kid(0), variable))
}

func linesOf(steps []*ir.Node) (n int) {
	for _, step := range steps {
		n += 1 + len(ir.OneLine(step.Whole))/lineWidth
	}
	return n
}

// families groups examples whose outcomes are of one sort, so that no case can be told
// by its form.
func families(all []example) (groups [][]example) {
	index := map[string]int{}
	add := func(family string, e example) {
		if _, known := index[family]; !known {
			index[family], groups = len(groups), append(groups, nil)
		}
		groups[index[family]] = append(groups[index[family]], e)
	}
	for _, e := range all {
		last := e.Subject.Name
		if e.Subject.Is(ir.Call) {
			last = e.Subject.Kid(0).Name
		}
		if e.Outcome != assertion.Throws && e.Outcome != assertion.Returns && e.Outcome != assertion.NotNull {
			add("gives "+last, e)
		}
		if e.Outcome == assertion.True || e.Outcome == assertion.False {
			add("is", e)
		}
		if e.Outcome != assertion.Throws {
			e.Outcome = assertion.Returns
		}
		add("calls "+last, e)
	}
	return groups
}
