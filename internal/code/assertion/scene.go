package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A Scene is a run of assertions in one test, with nothing between them that is sure to
// change their outcomes.
type Scene struct {
	Assertions []Assertion
	// steps are the statements of the test up to the last assertion, after the declarations of
	// its file. Of an assertion there is only the subject.
	steps []*ir.Node
	// asserted has the assertions behind the steps that most likely change nothing.
	asserted   map[*ir.Node]Assertion
	file, test *ir.Node
	page       page
	// lines are those that it was asked for.
	lines []int
	// Title is the test's name, or what its framework is told that it checks.
	Title string
	// isInMacro is set if a macro runs the test.
	isInMacro bool
}

// maxStatements of one test are read.
const maxStatements = 200

// scenesOf divides the body of a test into scenes, of which the first starts as s.
func scenesOf(s Scene, body []*ir.Node) (scenes []Scene) {
	end := func() {
		if len(s.Assertions) > 0 {
			scenes = append(scenes, s)
		}
		s.Assertions = nil
	}
	s.asserted, s.steps = map[*ir.Node]Assertion{}, slices.Clip(s.steps)
	for rest := body[:min(len(body), maxStatements)]; len(rest) > 0; rest = rest[1:] {
		if s.narrows(rest[0]) && !s.isScoped(rest[0].Kid(2), rest[1:]) {
			rest = slices.Concat(rest[:1], rest[0].Kid(2).Kids, rest[1:])
			continue
		} else if body := guardedBy(rest[0]); body != nil && !s.isScoped(body, nil) {
			rest = slices.Concat(rest[:1], body.Kids) // what follows depends on the clean-up
			continue
		} else if rounds := s.unrolled(rest[0], rest[1:]); rounds != nil && len(s.steps)+len(rounds) <= 2*maxStatements {
			rest = slices.Concat(rest[:1], rounds, rest[1:])
			continue
		}
		statement := rest[0]
		a, asserts := s.read(statement)
		isStep := asserts && s.isStep(a, statement)
		switch {
		case asserts && !isStep && s.contradicts(a):
			return scenes // the assertions themselves change something
		case asserts && !isStep && mutates(statement), !asserts && statement.Has(ir.Return), waives(statement):
			if a.Outcome == Throws && a.Subject != nil {
				s.add(a, statement, false)
			}
			end() // no set-up could show what the rest depends on
			return scenes
		case asserts:
			if s.add(a, statement, isStep); isStep {
				end()
			}
		case len(Declared(statement)) == 0 || slices.ContainsFunc(Declared(statement), s.binds):
			end()
			fallthrough
		default:
			s.steps = append(s.steps, s.page.tidied(statement))
		}
	}
	end()
	return scenes
}

// read returns what a statement of the test asserts, with what is known of its names.
func (s Scene) read(statement *ir.Node) (a Assertion, asserts bool) {
	a, asserts = read(statement)
	if a = s.resolve(a); a.Subject == nil && asserts {
		a = s.helped(statement)
	} else if a.Subject != nil && a.Subject.Text == "" {
		a = Assertion{}
	}
	a.after = len(s.steps)
	return a, asserts || onlyAsserts(statement) && !statement.Has(ir.Return)
}

// add notes an assertion. Its subject, or else all of it, is a step for those that follow.
func (s *Scene) add(a Assertion, statement *ir.Node, isSure bool) {
	step := *statement
	if a.Subject != nil {
		s.Assertions = append(s.Assertions, a)
		if !a.HasGap {
			step = *a.doing()
			if step.Whole = step.Text; a.Outcome == Throws {
				step.Whole = "" // no set-up can show it
			} else if step.Awaited {
				step.Whole = "await " + step.Text
			}
		}
	}
	if s.steps = append(s.steps, &step); !isSure {
		s.asserted[&step] = a
	}
}

// doing returns the part of a subject that may do something: of a call that is compared with a variable, just that call.
func (a Assertion) doing() *ir.Node {
	if n := a.Subject; n.Is(ir.Other) && len(n.Kids) == 2 && n.Kid(0).Is(ir.Name) && n.Kid(1).Is(ir.Call) {
		return n.Kid(1)
	}
	return a.Subject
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

// guardedBy returns the body of a try that only cleans up, or nil.
func guardedBy(n *ir.Node) *ir.Node {
	if !n.Is(ir.Try) || n.Promised() != nil || n.Kid(3) != nil || !holdsAssertion(n) {
		return nil
	}
	return n.Kid(0)
}

// isScoped reports whether a block declares a name that means something else above or below it.
func (s Scene) isScoped(block *ir.Node, below []*ir.Node) bool {
	isUsedOutside := func(name string) bool { return s.binds(name) || isUsedIn(below, name) }
	return slices.ContainsFunc(block.Kids, func(inner *ir.Node) bool { return slices.ContainsFunc(Declared(inner), isUsedOutside) })
}

// isUsedIn reports whether one of some statements has a name that it does not bind.
func isUsedIn(statements []*ir.Node, name string) bool {
	return slices.ContainsFunc(statements, func(n *ir.Node) bool { return walk.Mentions(n.Text, name) && ir.Bindings(n)[name] == 0 })
}

func (s Scene) contradicts(a Assertion) bool {
	return a.Subject != nil && a.Outcome != Returns && slices.ContainsFunc(s.Assertions, func(other Assertion) bool {
		return other.Subject.Sum == a.Subject.Sum && other.Outcome != a.Outcome && other.Outcome != Returns && !strings.HasPrefix(other.Outcome, Not)
	})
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

// Line is where the scene's test starts.
func (s Scene) Line() int { return s.test.Line }

// Source returns the code of the scene's test.
func (s Scene) Source() string { return s.test.Text }

// IsOfRow reports whether an assertion stands for a row that its test is given.
func (s Scene) IsOfRow(a Assertion) bool { return a.Line < s.test.Line || a.Line > s.test.End }

// Sum is equal for scenes of tests that differ only in layout and comments.
func (s Scene) Sum() uint64 { return s.test.Sum }
