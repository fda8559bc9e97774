package behaviour

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// What of a test fits beside code on a terminal of 80 by 24.
const (
	maxSetUpLines = 6
	lineWidth     = 76
)

// An exampleSet is assertions of one test that ask the same thing of several inputs.
type exampleSet struct {
	assertion.Scene
	test Input
	// helpers are the functions of the test's file, which a question cannot show.
	helpers map[string]bool
}

// Examples returns questions on the real inputs of the assertions that an edit adds to
// tests. Their keys hold if those tests pass. They cite no code, since the tests would
// give the keys away; Function holds the names that they use.
func Examples(test Input) (found []Candidate) {
	if test.NewTree == nil {
		return nil
	}
	file, helpers := ir.Lower(code.LanguageOf(test.Path), test.NewTree), map[string]bool{}
	file.Walk(func(n *ir.Node) bool {
		helpers[n.Name] = helpers[n.Name] || n.Is(ir.Func)
		return !n.Is(ir.Func)
	})
	for _, scene := range assertion.Scenes(file, test.New, test.NewChanged) {
		for _, scene.Assertions = range families(scene.Assertions) {
			set := exampleSet{scene, test, helpers}
			if q, worth := set.ask(0); worth > 0 {
				line := scene.Assertions[0].Line
				found = append(found, Candidate{
					Topic: fmt.Sprint(test.Path, ":", line), Kind: Example, Function: q.Prompt, Line: line, Worth: worth,
					Make: func(seed uint64) (quiz.Question, bool) {
						q, worth := set.ask(seed)
						return q, worth > 0
					},
				})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Candidate) int { return b.Worth - a.Worth })
	return found
}

// families groups assertions whose outcomes are of one sort, so that no case can be told
// by its form. It leaves out calls that change what the next one gives.
func families(all []assertion.Assertion) (groups [][]assertion.Assertion) {
	index := map[string]int{}
	add := func(family string, a assertion.Assertion) {
		if _, known := index[family]; !known {
			index[family], groups = len(groups), append(groups, nil)
		}
		if !slices.ContainsFunc(groups[index[family]], func(b assertion.Assertion) bool { return a.Subject.Sum == b.Subject.Sum }) {
			groups[index[family]] = append(groups[index[family]], a)
		}
	}
	for _, a := range all {
		if walk.Mutates(a.Subject) {
			break
		}
		switch a.Outcome {
		case assertion.True, assertion.False:
			add("is", a)
		case assertion.Throws, assertion.Returns, assertion.NotNull:
		default:
			add("gives "+accessor(a.Subject), a)
		}
		if a.Outcome != assertion.Throws {
			a.Outcome = assertion.Returns
		}
		add("calls "+accessor(a.Subject), a)
	}
	return groups
}

// accessor returns the name of the last call or field of an expression.
func accessor(n *ir.Node) string {
	if n.Is(ir.Call) {
		return n.Kid(0).Name
	}
	return n.Name
}

// pick draws the cases: one of each outcome in turn, and the added before the others.
func (e exampleSet) pick(rng *rand.Rand) (cases []assertion.Assertion) {
	rest := slices.DeleteFunc(shuffled(rng, e.Assertions), func(a assertion.Assertion) bool {
		return len(a.Subject.Source()) > maxCaseWidth || len(a.Outcome) > codeWidth || strings.Contains(a.Subject.Text, "REDACTED")
	})
	for len(cases) < sortedCases && len(rest) > 0 {
		cost := func(a assertion.Assertion) (n int) {
			if len(cases) < 2 && slices.ContainsFunc(cases, func(b assertion.Assertion) bool { return a.Outcome == b.Outcome }) {
				n += 2
			}
			if !e.isAdded(a) {
				n++
			}
			return n
		}
		next := slices.MinFunc(rest, func(a, b assertion.Assertion) int { return cost(a) - cost(b) })
		cases, rest = append(cases, next), slices.DeleteFunc(rest, func(a assertion.Assertion) bool { return a == next })
	}
	return shuffled(rng, cases)
}

func (e exampleSet) isAdded(a assertion.Assertion) bool {
	return slices.Contains(e.test.NewChanged, a.Line)
}

// ask writes a question, and returns its worth. That is 0 if there is nothing to ask.
func (e exampleSet) ask(seed uint64) (quiz.Question, int) {
	cases := e.pick(rand.New(rand.NewPCG(seed, uint64(e.Assertions[0].Line))))
	var outcomes []string
	var subjects []*ir.Node
	added, echoes := 0, 0
	for _, a := range cases {
		outcomes, subjects = append(outcomes, a.Outcome), append(subjects, a.Subject)
		if e.isAdded(a) {
			added++
		}
		if a.Outcome[0] == '"' && strings.Contains(a.Subject.Text, strings.Trim(a.Outcome, `"`)) {
			echoes++
		}
	}
	outcomes = slices.Compact(slices.Sorted(slices.Values(outcomes)))
	setUp, texts, ok := e.stage(subjects)
	if !ok || len(outcomes) < 2 || len(cases) < sortedCases-1 || added < 2 || 2*echoes >= len(cases) {
		return quiz.Question{}, 0
	}
	o := sorting{ask: "the letter of its outcome", style: sortExamples, labels: outcomes}
	var sorted []sortedCase
	for i, a := range cases {
		reason := fmt.Sprintf("%s:%d expects that", e.test.Path, a.Line)
		sorted = append(sorted, sortedCase{texts[i], letter(slices.Index(outcomes, a.Outcome)), reason})
	}
	q := quiz.Question{Kind: quiz.Text, Basis: quiz.Behaviour, Prompt: "Assume that the change's own tests pass."}
	if len(setUp) > 0 {
		q.Prompt += " One of them starts:\n  " + strings.Join(setUp, "\n  ")
	}
	listed, key := o.list(sorted)
	q.Prompt, q.Key = q.Prompt+"\n"+listed, key
	worth := baseWorth[sortExamples] - 2*len(setUp) - 8*(sortedCases-len(cases))
	if slices.ContainsFunc(assertion.Words(strings.Join(slices.Concat(setUp, texts), "\n")), func(word string) bool { return e.helpers[word] }) {
		worth -= 8
	}
	return q, worth
}

// stage writes the set-up of some subjects, and each of them. A variable that only
// starts a subject is replaced by its value. It reports false if there is no room.
func (e exampleSet) stage(subjects []*ir.Node) (setUp, texts []string, ok bool) {
	steps, whole := e.SetUp(subjects)
	for _, subject := range subjects {
		texts = append(texts, subject.Source())
	}
	lines := 0
	for _, step := range slices.Backward(steps) {
		name, value := step.Kid(0), step.Kid(1)
		if step.Is(ir.Assign) && name.Is(ir.Name) && value.Is(ir.Call) && !slices.ContainsFunc(setUp, func(line string) bool { return !strings.Contains(line, "=") }) &&
			inline(texts, setUp, name.Name, value.Source()) {
			continue
		}
		line := ir.OneLine(cmp.Or(step.Whole, step.Text))
		setUp, lines = slices.Insert(setUp, 0, line), lines+1+len(line)/lineWidth
	}
	return setUp, texts, whole && lines <= maxSetUpLines && allDifferent(texts) && !strings.Contains(strings.Join(setUp, ""), "REDACTED")
}

// inline puts a variable's value in its place, if just one text has it, at its start.
func inline(texts, setUp []string, name, value string) bool {
	uses := slices.DeleteFunc(assertion.Words(strings.Join(slices.Concat(texts, setUp), "\n")), func(word string) bool { return word != name })
	i := slices.IndexFunc(texts, func(text string) bool { return text == name || strings.HasPrefix(text, name+".") })
	if len(uses) != 1 || i < 0 || len(value)+len(texts[i])-len(name) > maxCaseWidth {
		return false
	}
	texts[i] = value + texts[i][len(name):]
	return true
}
