package assertion

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// maxSteps is more than any question could show.
const maxSteps = 18

// SetUp returns the statements that one of the scene's assertions depends on, in order. It
// reports false if they cannot be shown, or it depends on what the test is given.
func (s Scene) SetUp(a Assertion) (steps []*ir.Node, whole bool) { return s.setUp(a, nil) }

// setUp takes some names to be needed besides: those that a function reads, and a later step gives a value to.
func (s Scene) setUp(a Assertion, ahead []string) (steps []*ir.Node, whole bool) {
	needed, later, holder, objects := map[string]bool{}, a.Subject.Text, holderOf(a.Subject), s.objects()
	need(needed, a.Subject)
	for _, name := range ahead {
		needed[name] = true
	}
	for i, step := range slices.Backward(s.steps[:a.after]) {
		names := Declared(step)
		_, isAsserted := s.asserted[step]
		isNeeded := func(name string) bool { return needed[name] }
		isChanged := func(name string) bool { return needed[name] && s.mayChange(step, name, name == holder, later) }
		// A statement that declares nothing may change anything, through any alias.
		if (len(names) > 0 || isAsserted) && !slices.ContainsFunc(names, isNeeded) && !slices.ContainsFunc(objects, isChanged) {
			continue
		}
		if len(steps) == maxSteps || !CanShow(step) {
			return nil, false
		}
		if name := assignedLater(step, s.steps[i+1:a.after], steps); slices.Contains(ahead, name) {
			return nil, false
		} else if name != "" {
			return s.setUp(a, append(ahead, name))
		}
		if steps = append(steps, step); slices.ContainsFunc(names, isNeeded) {
			later += "\n" + step.Text // a call that is shown for its effect is no query
		}
		if need(needed, step); OnlyDeclares(step) && step.Kid(0).Is(ir.Name) && step.Kid(1) != nil && !walk.Mentions(step.Kid(1).Text, names[0]) {
			delete(needed, names[0]) // an earlier value is gone
		}
	}
	slices.Reverse(steps)
	isGiven := func(name string) bool { return needed[name] && !slices.Contains(s.Tools(), name) }
	return steps, IsFlat(a.Subject.Text) && !strings.Contains(shortText().ReplaceAllString(a.Subject.Text, ""), "/*") && !slices.ContainsFunc(s.parameters(), isGiven) && !s.isTally(a.Subject)
}

// objects returns the variables that a call could change.
func (s Scene) objects() (names []string) {
	for _, step := range s.steps {
		if HoldsObject(step) {
			names = append(names, ir.Names(step.Kid(0))...)
		}
	}
	if names = append(names, s.fixtures()...); s.isInMacro {
		names = append(names, s.parameters()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// assignedLater returns a name that a step's function reads, and that a later step which is not shown
// gives a value to. It returns "" if there is none.
func assignedLater(step *ir.Node, later, shown []*ir.Node) string {
	if !step.Has(ir.Func) {
		return ""
	}
	needed := map[string]bool{}
	need(needed, step)
	for _, other := range later {
		for _, name := range Declared(other) {
			if needed[name] && !slices.Contains(shown, other) {
				return name
			}
		}
	}
	return ""
}

// CanShow reports whether a statement can stand in a set-up.
func CanShow(step *ir.Node) bool {
	return step.Whole != "" && !holdsAssertion(step) && IsFlat(step.Whole)
}

// holdsAssertion reports whether a step asserts something on the way, which could give a key away.
func holdsAssertion(step *ir.Node) (found bool) {
	step.Walk(func(n *ir.Node) bool {
		_, asserts := read(n)
		found = found || asserts && (n == step || n != step.Kid(1))
		return !found
	})
	return found
}

var (
	shortText = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`\\n]*`")
	// needsItsLines matches, outside such texts, a longer one, a comment after code, a tuple of one, or a line that is continued.
	needsItsLines = lazy.Regexp("[\"'`]|[^\\s/] *//|\\S +# |,\\)|\\\\\r?\n")
)

// IsFlat reports whether source means the same on one line.
func IsFlat(source string) bool {
	return !strings.Contains(source, "\n") || !needsItsLines().MatchString(shortText().ReplaceAllString(commentLine().ReplaceAllString(source, ""), "x"))
}

var commentLine = lazy.Regexp(`(?m)^\s*(//|# ).*$`)

// need adds the names that a statement takes from outside. The parameters of its functions are none.
func need(needed map[string]bool, statement *ir.Node) {
	uses := map[string]int{}
	for _, name := range Words(statement.Text) {
		uses[name]++
	}
	for n := range ir.Own(statement) {
		if n.Is(ir.Func) {
			own := ir.Bindings(n.Kid(0))
			for _, name := range Words(n.Text) {
				uses[name] -= min(own[name], 1)
			}
		}
	}
	for name, count := range uses {
		needed[name] = needed[name] || count > 0
	}
}

// isTally reports whether an expression only reads a variable that starts as a literal. What
// fills such a variable in is a callback, and anything may have run that.
func (s Scene) isTally(n *ir.Node) bool {
	for n.Is(ir.Member, ir.Index) {
		n = n.Kid(0)
	}
	return n.Is(ir.Name) && slices.ContainsFunc(s.steps, func(step *ir.Node) bool {
		return step.Is(ir.Assign) && isVariable(step.Kid(0), n.Name) && step.Kid(1) != nil && isWritten(step.Kid(1))
	})
}

func (s Scene) parameters() []string {
	names := slices.Collect(maps.Keys(ir.Bindings(s.test.Kid(0))))
	for _, pattern := range patternsOf(s.test) {
		if strings.HasPrefix(pattern, "{") || strings.HasPrefix(pattern, "[") {
			names = append(names, Words(pattern)...)
		}
	}
	return names
}

// Tools returns the names of what a test is given that is the same for every test.
func (s Scene) Tools() []string {
	if s.isInMacro {
		return s.parameters()
	}
	return append(s.fixtures(), "t")
}

// blankFixtures are those of pytest and its plugins that a test has to fill itself.
const blankFixtures = "tmp_path tmpdir monkeypatch app client"

// fixtures returns the parameters of a Python test that are such a fixture, or one that makes things.
func (s Scene) fixtures() []string {
	if !strings.HasPrefix(s.test.Name, "test") || !s.page.isPython {
		return nil
	}
	return slices.DeleteFunc(s.parameters(), func(name string) bool {
		return !walk.Mentions(blankFixtures, name) && !strings.HasSuffix(name, "_factory") || walk.Mentions(s.test.Type, name)
	})
}
