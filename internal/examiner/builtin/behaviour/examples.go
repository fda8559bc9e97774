package behaviour

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// maxExamples bounds the work for one file.
const maxExamples = 200

const ofOutcome = "the letter of the outcome that they expect"

// An example is an assertion, with the statements of its test that it needs.
type example struct {
	assertion.Assertion
	steps []*ir.Node
	// texts write it with the steps from each one on, or are empty where those do not fit.
	// The claim follows any of them.
	texts []string
	claim string
	// outline is equal for examples that differ in nothing but digits.
	outline string
	// tokens are the words and marks of its code.
	tokens map[string]bool
	// test tells its test from others, and isNew whether the edit wrote it.
	test  int
	isNew bool
	// earlier is what the same assertion expected before the edit.
	earlier assertion.Result
	// isAltered is set if that was something else, and isLast if its test asserts nothing after it.
	isAltered, isLast bool
	// title is that of its test, and bearing how much it seems to be about the edit.
	title   string
	bearing int
	// blank is what has to be typed of its outcome.
	blank blank
	// part is what its result is said to contain, if that is what it asks. Telling is how much
	// that says about the edit, and isPlain is set if the part is there just as it is in the input.
	part    string
	telling int
	isPlain bool
}

// A Focus is the product's code that examples should be about.
type Focus struct {
	// Changed are the lines that the edit wrote, and Cited the functions around them.
	Changed, Cited string
	// Summary is what the author says of the edit, in a line for each commit.
	Summary string
	// Names are those of the functions.
	Names []string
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
func Examples(test Input, focus Focus) (found []ExampleCandidate) {
	lang := code.LanguageOf(test.Path)
	if test.NewTree == nil {
		return nil
	}
	isTestLine := func(int) bool { return true }
	if lang == code.Rust && !code.IsTestFile(test.Path) {
		isTestLine = inlineTestsOf(test.NewTree).hold
	}
	test.NewChanged = slices.DeleteFunc(slices.Clone(test.NewChanged), func(line int) bool { return !isTestLine(line) })
	if len(test.NewChanged) == 0 {
		return nil
	}
	file := ir.Lower(lang, test.NewTree)
	for _, set := range slices.Concat(assertedSets(lang, test, file, focus, isTestLine), tabledSets(lang, test, file)) {
		if !slices.ContainsFunc(set.examples, func(e example) bool { return e.isNew }) {
			continue
		} else if _, worth := set.best(0); worth > 0 {
			first := set.examples[0]
			found = append(found, ExampleCandidate{Source: strings.Join(set.sources(), "\n"), Candidate: Candidate{
				Topic: fmt.Sprint(test.Path, ":", first.Line, first.Outcome, first.claim, set.asked), Kind: Example, Line: first.Line, Worth: worth,
				Make: func(seed uint64) (quiz.Question, bool) {
					q, worth := set.best(seed)
					return q, worth > 0
				},
			}})
		}
	}
	slices.SortStableFunc(found, func(a, b ExampleCandidate) int { return b.Worth - a.Worth })
	seen := map[string]int{}
	return slices.DeleteFunc(found, func(c ExampleCandidate) bool { seen[c.Topic]++; return seen[c.Topic] > 1 })
}

// assertedSets returns the examples that a file's tests assert one by one.
func assertedSets(lang code.Language, test Input, file *ir.Node, focus Focus, isTestLine func(int) bool) (sets []exampleSet) {
	scenes := assertion.Scenes(lang, file, test.New, test.NewChanged)
	if len(scenes) == 0 {
		return nil
	}
	base := exampleSet{path: test.Path, bindings: ir.Bindings(file)}
	namesakes := namesakesIn(file, focus.Names, isTestLine)
	all := examplesIn(lang, test, scenes, base.bindings, namesakes)
	theme := themeOf(focus)
	for i := range all {
		all[i].bearing = theme.bearingOf(all[i])
	}
	for _, family := range families(all) {
		sets = append(sets, base.asking(family, ofOutcome))
	}
	sets = append(append(sets, partSets(base, all, focus)...), unchangedSet(base, all))
	return append(sets, typedSet(base, all, theme))
}

// namesakesIn returns the functions of the tests' own that have one of some names. Unless one is
// in the set-up, a call of it would be taken for a call of the function that is shown.
func namesakesIn(file *ir.Node, names []string, isTestLine func(int) bool) (found []*ir.Node) {
	file.Walk(func(n *ir.Node) bool {
		if n.Is(ir.Func) && slices.Contains(names, n.Name) && isTestLine(n.Line) {
			n.Whole = cmp.Or(n.Whole, n.Text)
			found = append(found, n)
		}
		return true
	})
	return found
}

func (s exampleSet) asking(examples []example, asked string) exampleSet {
	s.examples, s.asked = examples, asked
	return s
}

// examplesIn returns the assertions that can be shown.
func examplesIn(lang code.Language, test Input, scenes []assertion.Scene, bindings map[string]int, namesakes []*ir.Node) (all []example) {
	old, known, results := ir.Lower(lang, test.OldTree), map[uint64]bool{}, map[string]assertion.Assertion{}
	if old != nil {
		for e := range staged(assertion.Scenes(lang, old, test.Old, linesAround(test)), nil) {
			results[spelling(e.source())] = e.Assertion
		}
	}
	old.Walk(func(n *ir.Node) bool { known[n.Sum] = true; return true })
	oldText, lines := unformatted(test.Old), strings.Split(test.New, "\n")
	for e, scene := range staged(scenes, namesakes) {
		if !e.readsUnseen(bindings, scene.Tools()) {
			was, wasThere := results[spelling(e.source())]
			e.Loosely, e.earlier = e.Loosely && (lang == code.Python || lang.IsScript()), was.Result
			e.isAltered = wasThere && (e.earlier.IsLike(e.Result) && e.earlier != e.Result || was.IsValue() && e.IsValue() && was.Outcome != e.Outcome)
			written := scene.Source()
			if scene.IsOfRow(e.Assertion) {
				written = lines[e.Line-1]
			}
			isRespelt := wasThere && was.Outcome == e.Outcome && was.Result == e.Result || strings.Contains(oldText, unformatted(written))
			e.isNew = e.isAltered || slices.Contains(test.NewChanged, e.Line) && !isRespelt && (!known[e.Subject.Sum] || !known[scene.Sum()] || scene.IsOfRow(e.Assertion))
			e.outline, e.tokens = outlineOf(e.source()), tokensOf(e.source())
			all = append(all, e)
		}
	}
	for i := range all {
		all[i].isLast = i+1 == len(all) || all[i+1].test != all[i].test
	}
	return all
}

// staged yields those of the first assertions of some scenes that can be written as a case.
func staged(scenes []assertion.Scene, namesakes []*ir.Node) iter.Seq2[example, assertion.Scene] {
	return func(yield func(example, assertion.Scene) bool) {
		tried := 0
		for _, scene := range scenes {
			for _, a := range scene.Assertions {
				e := example{Assertion: a, test: scene.Line(), title: scene.Title}
				if tried++; tried > maxExamples || e.stage(scene, namesakes) && !yield(e, scene) {
					return
				}
			}
		}
	}
}

// linesAround returns the old lines that an edit deletes, or adds something after.
func linesAround(test Input) []int {
	lines, line := slices.Clone(test.OldChanged), 0
	for now, added := 1, test.NewChanged; len(added) > 0; now++ {
		if now == added[0] {
			lines, added = append(lines, line), added[1:]
			continue
		}
		for line++; slices.Contains(test.OldChanged, line); {
			line++
		}
	}
	slices.Sort(lines)
	return lines
}

// unformatted drops from source what a formatter may change.
func unformatted(source string) string {
	return strings.NewReplacer("(u'", `("`, `(u"`, `("`, " u'", `"`, ` u"`, `"`, "'", `"`, " ", "", "\t", "", "\r", "", "\n", "", ",", "").Replace(source)
}

// tabledSets returns the examples that are rows of a table.
func tabledSets(lang code.Language, test Input, file *ir.Node) (sets []exampleSet) {
	tables := append(assertion.Tables(lang, test.NewTree, test.NewChanged), assertion.MacroTables(file, test.New, test.NewChanged)...)
	if len(tables) == 0 {
		return nil
	}
	old, lines := unformatted(test.Old), strings.Split(test.New, "\n")
	earlier := assertion.Tables(lang, test.OldTree, test.OldChanged)
	for _, table := range tables {
		if slices.ContainsFunc(earlier, table.ExpectsAs) {
			continue // its rows were only respelt
		}
		set := exampleSet{path: test.Path, test: table.Test, hidesInputs: table.HasOwnInputs, asked: "the letter of what it expects as " + quote(table.Column)}
		if table.Column == assertion.Gap {
			set.test, set.asked = "", ofOutcome
		}
		for _, r := range table.Rows[:min(len(table.Rows), maxExamples)] {
			if len(r.Inputs) <= maxExampleWidth && len(r.Outcome) <= codeWidth {
				written := unformatted(strings.Join(lines[r.Line-1:r.End], ""))
				set.examples = append(set.examples, example{
					Assertion: assertion.Assertion{Outcome: r.Outcome, Line: r.Line, HasGap: table.Column == assertion.Gap}, texts: []string{r.Inputs}, outline: outlineOf(r.Inputs), tokens: tokensOf(r.Inputs),
					isNew: !strings.Contains(old, written), bearing: rowBearing,
				})
			}
		}
		if len(set.examples) > 0 {
			sets = append(sets, set)
		}
	}
	return sets
}

var (
	plainName = lazy.Regexp(`[\w$]+`)
	// longNumber is one that nobody could work out, such as a hash.
	longNumber = lazy.Regexp(`^-?\d{6,}$`)
)

// callee returns the name of what an example calls or reads last, or "" for a row of a table.
func (e example) callee() string {
	n := e.Subject
	for _, step := range slices.Backward(e.steps) {
		if n.Is(ir.Name) && step.Is(ir.Assign) && step.Kid(1) != nil && slices.Contains(assertion.Declared(step), n.Name) {
			n = step.Kid(1)
		}
	}
	if n.Is(ir.Call) {
		n = n.Kid(0)
	} else if n == nil {
		return ""
	}
	return n.Name
}

// asClaim turns an example that has one of two outcomes into one that is true or false, so
// that it can stand beside the others of its test.
func (e example) asClaim() (example, bool) {
	switch {
	case e.IsNull():
		e.claim, e.Outcome = " is "+e.Outcome, assertion.True
	case strings.HasPrefix(e.Outcome, assertion.Not):
		e.claim, e.Outcome = " is "+strings.TrimPrefix(e.Outcome, assertion.Not), assertion.False
	case e.Outcome == assertion.Throws:
		e.claim, e.Outcome = " throws", assertion.True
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
		last := e.callee()
		if e.Outcome == assertion.True || e.Outcome == assertion.False {
			add("is "+last, e)
			add("is", e)
		} else if e.Outcome == assertion.Fails || e.Outcome == assertion.Succeeds {
			add("fails "+last, e)
		} else if e.IsValue() && len(e.Outcome) <= codeWidth && !longNumber().MatchString(e.Outcome) {
			add(fmt.Sprint("gives ", last, e.IsNamed), e) // a name may stand for one of the literals
		}
		if claim, ok := e.asClaim(); ok {
			add(fmt.Sprint("claims ", e.test), claim)
		}
		if e.Loosely = false; e.Outcome != assertion.Throws {
			e.Outcome = assertion.Returns
		}
		if add("calls "+last, e); e.Subject.Is(ir.Call) {
			add("calls", e)
		}
	}
	return groups
}
