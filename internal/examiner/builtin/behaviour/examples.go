package behaviour

import (
	"fmt"
	"slices"
	"strconv"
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
	// maxExampleWidth is two rows.
	maxExampleWidth = 2*optionWidth - 30
)

// maxExamples bounds the work for one file.
const maxExamples = 200

// An example is an assertion, with the statements of its test that it needs.
type example struct {
	assertion.Assertion
	text string
	// setUp is shown above the cases, and needs is all the code that it takes.
	setUp, needs []*ir.Node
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
	} else if lang == code.Rust && !code.IsTestFile(test.Path) {
		inline := inlineTestsOf(test.NewTree)
		test.NewChanged = slices.DeleteFunc(slices.Clone(test.NewChanged), func(line int) bool { return !inline.hold(line) })
	}
	for _, set := range slices.Concat(assertedSets(lang, test), tabledSets(lang, test)) {
		if _, worth := set.best(0); worth > 0 {
			first := set.examples[0]
			found = append(found, ExampleCandidate{Source: strings.Join(set.sources(), "\n"), Candidate: Candidate{
				Topic: fmt.Sprint(test.Path, ":", first.Line, first.Outcome, set.isTyped), Kind: Example, Line: first.Line, Worth: worth,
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

// assertedSets returns the examples that a file's tests assert one by one.
func assertedSets(lang code.Language, test Input) (sets []exampleSet) {
	if len(test.NewChanged) == 0 {
		return nil
	}
	file, known := ir.Lower(lang, test.NewTree), map[uint64]bool{}
	ir.Lower(lang, test.OldTree).Walk(func(n *ir.Node) bool { known[n.Sum] = true; return true })
	bindings := ir.Bindings(file)
	var all []example
	for i, scene := range assertion.Scenes(file, test.New, test.NewChanged) {
		for _, a := range scene.Assertions {
			e := example{Assertion: a, scene: i}
			if len(all) < maxExamples && e.stage(scene) && !e.readsUnseen(bindings) {
				e.Loosely = e.Loosely && (lang == code.Python || lang.IsScript())
				e.isNew = slices.Contains(test.NewChanged, a.Line) && (!known[a.Subject.Sum] || !known[scene.Sum()])
				all = append(all, e)
			}
		}
	}
	for _, family := range families(all) {
		sets = append(sets, exampleSet{examples: family, path: test.Path, asked: "the outcome that they expect", bindings: bindings})
	}
	if len(all) > 0 {
		sets = append(sets, exampleSet{examples: all, path: test.Path, bindings: bindings, isTyped: true})
	}
	return sets
}

// tabledSets returns the examples that are rows of a table.
func tabledSets(lang code.Language, test Input) (sets []exampleSet) {
	tables := assertion.Tables(lang, test.NewTree, test.NewChanged)
	if len(tables) == 0 {
		return nil
	}
	unformat := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", ",", "", "'", `"`)
	old, lines := unformat.Replace(test.Old), strings.Split(test.New, "\n")
	earlier := assertion.Tables(lang, test.OldTree, test.OldChanged)
	for _, table := range tables {
		if slices.ContainsFunc(earlier, table.ExpectsAs) {
			continue // its rows were only respelt
		}
		set := exampleSet{path: test.Path, test: table.Test, asked: "what it expects as " + quote(table.Column)}
		for _, r := range table.Rows[:min(len(table.Rows), maxExamples)] {
			if len(r.Inputs) <= maxExampleWidth && len(r.Outcome) <= codeWidth {
				written := unformat.Replace(strings.Join(lines[r.Line-1:r.End], ""))
				set.examples = append(set.examples, example{
					Assertion: assertion.Assertion{Outcome: r.Outcome, Line: r.Line}, text: r.Inputs, isNew: !strings.Contains(old, written),
				})
			}
		}
		if len(set.examples) > 0 {
			sets = append(sets, set)
		}
	}
	return sets
}

// readsUnseen reports whether an example reads a variable of its file that its set-up
// gives no value.
func (e example) readsUnseen(bindings map[string]int) (unseen bool) {
	shown := &ir.Node{Kind: ir.Group, Kids: e.needs}
	given, callee := ir.Bindings(shown), &ir.Node{}
	shown.Walk(func(n *ir.Node) bool {
		if n.Is(ir.Call) {
			callee = n.Kid(0)
		}
		unseen = unseen || n != callee && n.Is(ir.Name) && ir.IsVariable(n.Name) && bindings[n.Name] > 0 && given[n.Name] == 0 && n.Name != "t" ||
			n.Declares() && n.Kid(1) == nil
		return !unseen
	})
	return unseen
}

// stage finds an example's text and set-up. A subject that only reads the result of
// the last call has that call in its place. It reports false if it cannot be shown.
func (e *example) stage(scene assertion.Scene) (ok bool) {
	e.text = e.Subject.Source()
	e.setUp, ok = scene.SetUp(e.Subject)
	if e.needs = append(slices.Clip(e.setUp), e.Subject); ok && len(e.setUp) > 0 {
		last := e.setUp[len(e.setUp)-1]
		if name, value := last.Kid(0), last.Kid(1); last.Is(ir.Assign) && name.Is(ir.Name) && value.Is(ir.Call) && isFieldOf(e.Subject, name) {
			e.text, e.setUp = value.Source()+strings.TrimPrefix(e.text, name.Name), e.setUp[:len(e.setUp)-1]
		}
	}
	return ok && len(e.text) <= maxExampleWidth && len(e.Outcome) <= codeWidth && linesOf(e.setUp) <= maxSetUpLines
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

// asClaim turns an example that has one of two outcomes into one that is true or false, so
// that it can stand beside the others of its test.
func (e example) asClaim() (example, bool) {
	switch e.Outcome {
	case assertion.Null, assertion.NotNull:
		e.text, e.Outcome = e.text+" has no value", strconv.FormatBool(e.Outcome == assertion.Null)
	case assertion.Throws:
		e.text, e.Outcome = e.text+" throws", assertion.True
	}
	return e, !e.Loosely && (e.Outcome == assertion.True || e.Outcome == assertion.False)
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
		switch e.Outcome {
		case assertion.True, assertion.False:
			add("is "+last, e)
			add("is", e)
		case assertion.Throws, assertion.Returns, assertion.NotNull:
		default:
			add("gives "+last, e)
		}
		if claim, ok := e.asClaim(); ok {
			add(fmt.Sprint("claims ", e.scene), claim)
		}
		if e.Loosely = false; e.Outcome != assertion.Throws {
			e.Outcome = assertion.Returns
		}
		add("calls "+last, e)
	}
	return groups
}
