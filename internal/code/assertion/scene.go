package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A Scene is a run of assertions in one test, with nothing between them that could
// change their outcomes.
type Scene struct {
	Assertions []Assertion
	// steps are the other statements of the test, up to the last assertion, after the
	// declarations of its file.
	steps []*ir.Node
	// asserted are all the statements of the test that assert something, so far.
	asserted []*ir.Node
	test     *ir.Node
	// isInMacro is set if a macro runs the test.
	isInMacro bool
}

// doesNotCount finds the marks of a test that may be skipped, or is meant to fail.
var doesNotCount = lazy.Regexp(`\b([sS]kip\w*|todo|xfail|fails|failing|x(it|test|describe)|Disabled\w*|should_panic|expectedFailure)\b|@Ignore|#\[ignore|expected *=`)

// waivesModule finds such a mark that pytest gives to every test of a file or a class.
var waivesModule = lazy.Regexp(`(?m)^\s*pytestmark *= *(\[[^\]]*)?[\w.]*\b(skip|xfail)`)

// Scenes returns the scenes of the tests in a file that overlap some lines. A test that
// may be skipped, or is meant to fail, has none.
func Scenes(file *ir.Node, source string, lines []int) (scenes []Scene) {
	if waivesModule().MatchString(source) {
		return nil
	}
	text := strings.Split(source, "\n")
	var visit func(block *ir.Node, around []*ir.Node)
	visit = func(block *ir.Node, around []*ir.Node) {
		for _, statement := range block.Kids {
			statement.Walk(func(n *ir.Node) bool {
				switch {
				case (n == statement || n.Is(ir.Func) && n.Name != "") && (!overlaps(lines, n.Line, n.End) || doesNotCount().MatchString(heading(text, n))):
					return false
				case n.Is(ir.Func) && n.Kid(1) != nil:
					scenes = append(scenes, scenesOf(Scene{steps: slices.Clone(around), test: n, isInMacro: statement.IsMacro()})...)
				case n.Is(ir.Block):
					visit(n, slices.Clip(around))
				}
				return !n.Is(ir.Block)
			})
			if _, asserts := read(statement); statement.Is(ir.Assign) && len(Declared(statement)) > 0 || block != file && !asserts && !statement.Has(ir.Func) {
				around = append(around, statement)
			}
		}
	}
	openMacros(file, lines)
	visit(file, nil)
	return scenes
}

// overlaps reports whether one of some sorted lines lies in a range.
func overlaps(lines []int, first, last int) bool {
	at, _ := slices.BinarySearch(lines, first)
	return at < len(lines) && lines[at] <= last
}

// heading returns the code of a statement up to its body or its title, with the
// attributes above it.
func heading(text []string, statement *ir.Node) string {
	head := statement.Text[:max(0, strings.IndexAny(statement.Text, "{:\"'`"))]
	if statement.Is(ir.Func) {
		head, _, _ = strings.Cut(statement.Text, statement.Name+"(")
	}
	above := ""
	for line := statement.Line - 1; line > max(0, statement.Line-maxAttributeLines); line-- {
		code := strings.TrimSpace(text[line-1])
		if above += "\n" + code; code == "" || code == "}" {
			break
		} else if strings.HasPrefix(code, "@") || strings.HasPrefix(code, "#[") {
			head, above = head+above, ""
		}
	}
	return head
}

const maxAttributeLines = 40

// scenesOf divides a test into scenes, of which the first starts as s.
func scenesOf(s Scene) (scenes []Scene) {
	end := func() {
		if len(s.Assertions) > 0 {
			scenes = append(scenes, s)
		}
		s.Assertions, s.steps = nil, slices.Clip(s.steps)
	}
	for rest := s.test.Kid(1).Kids; len(rest) > 0; rest = rest[1:] {
		if s.narrows(rest[0]) && !s.isScoped(rest[0].Kid(2), rest[1:]) {
			rest = slices.Concat(rest[:1], rest[0].Kid(2).Kids, rest[1:])
			continue
		}
		statement := rest[0]
		a, asserts := read(statement)
		a = s.resolve(a)
		switch asserts = asserts || onlyAsserts(statement); {
		case asserts && s.contradicts(a):
			return scenes // the assertions themselves change something
		case asserts && a.isStep(statement):
			s.Assertions = append(s.Assertions, a)
			end()
			step := *a.Subject
			step.Whole = step.Text
			s.steps = append(s.steps, &step)
		case asserts && mutates(statement), statement.Has(ir.Return), waives(statement):
			end() // no set-up could show what the rest depends on
			return scenes
		case asserts && a.Subject != nil && a.Subject.Text != "":
			s.Assertions = append(s.Assertions, a)
			fallthrough
		case asserts:
			s.asserted = append(s.asserted, statement)
		case len(Declared(statement)) == 0 || slices.ContainsFunc(Declared(statement), s.binds):
			end()
			fallthrough
		default:
			s.steps = append(s.steps, statement)
		}
	}
	end()
	return scenes
}

// keepsState matches the name of something that remembers what it was given, or how far it got.
var keepsState = lazy.Regexp(`(?i)(decoder|encoder|reader|stream|queue|scanner|lexer|tokeni[sz]er|cursor|counter|limiter|iter(ator)?)$`)

// isStep reports whether the subject of an assertion changes something, and nothing else in it
// does. What follows in its test then depends on it.
func (a Assertion) isStep(statement *ir.Node) bool {
	if !a.Subject.Is(ir.Call) || !a.IsValue() || a.Subject.Awaited || !strings.Contains(statement.Text, a.Subject.Text) {
		return false
	}
	receiver := a.Subject.Kid(0).Kid(0)
	return mutates(a.Subject) || receiver.Is(ir.Name) && ir.IsVariable(receiver.Name) && keepsState().MatchString(receiver.Name)
}

// narrows reports whether a statement is an if whose condition the scene has asserted, as is
// done to satisfy a type checker. What it holds is sure to run.
func (s Scene) narrows(n *ir.Node) bool {
	if !n.Is(ir.If) || n.Kid(0) != nil || !n.Kid(2).Is(ir.Block) || !onlyAsserts(n) {
		return false
	}
	want := holds(n.Kid(1), true)
	isExact := want.IsValue() && !want.IsNull() // a test for no value may hold of several
	return want.Subject != nil && isExact && slices.ContainsFunc(s.Assertions, func(a Assertion) bool {
		return a.Subject.Sum == want.Subject.Sum && a.Outcome == want.Outcome && (want.Loosely || !a.Loosely)
	})
}

// isScoped reports whether a block declares a name that means something else above or below it.
func (s Scene) isScoped(block *ir.Node, below []*ir.Node) bool {
	isUsedOutside := func(name string) bool {
		return s.binds(name) || slices.ContainsFunc(below, func(n *ir.Node) bool { return walk.Mentions(n.Text, name) && ir.Bindings(n)[name] == 0 })
	}
	return slices.ContainsFunc(block.Kids, func(inner *ir.Node) bool { return slices.ContainsFunc(Declared(inner), isUsedOutside) })
}

func (s Scene) contradicts(a Assertion) bool {
	return a.Subject != nil && a.Outcome != Returns && slices.ContainsFunc(s.Assertions, func(other Assertion) bool {
		return other.Subject.Sum == a.Subject.Sum && other.Outcome != a.Outcome && other.Outcome != Returns && !strings.HasPrefix(other.Outcome, Not)
	})
}

// waives reports whether a statement may skip the rest of its test.
func waives(statement *ir.Node) bool {
	for n := range ir.Own(statement) {
		if n.Is(ir.Call) && (doesNotCount().MatchString(n.Kid(0).Name) || strings.HasPrefix(n.Kid(0).Name, "assume")) {
			return true
		}
	}
	return false
}

// onlyAsserts reports whether a branch or a loop holds nothing but assertions and
// variables of its own.
func onlyAsserts(n *ir.Node) bool {
	found, only := false, n.Is(ir.If, ir.Each, ir.Block)
	for block := range ir.Own(n) {
		for i := 0; block.Is(ir.Block) && i < len(block.Kids); i++ {
			_, asserts := read(block.Kids[i])
			found, only = found || asserts, only && (asserts || block.Kids[i].Declares() || block.Kids[i].Has(ir.Block))
		}
	}
	return found && only
}

func (s Scene) binds(name string) bool {
	return slices.ContainsFunc(s.steps, func(step *ir.Node) bool { return slices.Contains(Declared(step), name) })
}

// Declared returns the names that a statement gives a value to, if it does nothing else.
func Declared(step *ir.Node) []string {
	switch {
	case step.Is(ir.Assign) && (!mutates(step) || step.Kid(1).Is(ir.Func)):
		return ir.Names(step.Kid(0))
	case step.Is(ir.Func) && !strings.HasPrefix(step.Type, "@"): // a decorator may register it
		return []string{step.Name}
	}
	return nil
}

// OnlyDeclares reports whether a statement brings something into being, and changes nothing.
func OnlyDeclares(step *ir.Node) bool {
	return len(Declared(step)) > 0 && (step.Is(ir.Func) || step.Declares() || step.Name == "=" && !walk.Mentions(step.Kid(1).Text, step.Kid(0).Text))
}

// mutates reports whether a statement holds a call that is named as one which changes its
// receiver, or gives another result each time.
func mutates(statement *ir.Node) (found bool) {
	statement.Walk(func(n *ir.Node) bool {
		found = found || n.Is(ir.Call) && walk.ChangesState(n.Kid(0))
		return !found
	})
	return found
}

// Line is where the scene's test starts.
func (s Scene) Line() int { return s.test.Line }

// Sum is equal for scenes of tests that differ only in layout and comments.
func (s Scene) Sum() uint64 { return s.test.Sum }
