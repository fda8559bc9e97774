package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// Gap stands for the outcome in a call of a project's own helper or macro, which compares the two.
const Gap = "?"

// helped reads a call of a helper of the file that asserts one of its parameters to be equal to something.
func (s Scene) helped(call *ir.Node) Assertion {
	if !call.Is(ir.Call) || len(call.Kids) < 3 {
		return Assertion{}
	}
	helper := s.helper(call.Kid(0).Text)
	if helper == nil || len(helper.Kid(0).Kids) != len(call.Kids)-1 {
		return Assertion{}
	}
	for i, parameter := range slices.Backward(helper.Kid(0).Kids) {
		value := call.Kid(i + 1)
		if written := s.valueOf(value); written != nil {
			value = written
		}
		if isLiteral(value) && isExpected(helper, parameter.Name, value.Is(ir.List)) {
			return Assertion{Subject: withGap(call, i), HasGap: true, Outcome: outcomeOf(value), Result: resultOf(value), Line: call.Line}
		}
	}
	return Assertion{}
}

// helper returns the one function of some name in the scene's file, or nil.
func (s Scene) helper(name string) (helper *ir.Node) {
	for fn := range ir.Own(s.file) {
		if fn.Is(ir.Func) && fn.Name == name && name != "" && fn.Kid(0) != nil && fn.Kid(1) != nil {
			if helper != nil {
				return nil
			}
			helper = fn
		}
	}
	return helper
}

// isExpected reports whether a helper is sure to assert that something is equal to a parameter, of which it makes no
// other use. A list may be converted on the way.
func isExpected(helper *ir.Node, parameter string, isList bool) (found bool) {
	for _, statement := range helper.Kid(1).Kids {
		a, _ := read(statement)
		isIt := func(side *ir.Node) bool {
			return side.Text == parameter || isList && walk.Mentions(side.Text, parameter)
		}
		mentionsIt := func(side *ir.Node) bool { return walk.Mentions(side.Text, parameter) }
		switch {
		case len(a.sides) == 2 && slices.ContainsFunc(a.sides, isIt) && mentionsIt(a.sides[0]) != mentionsIt(a.sides[1]):
			found = true
		case mentionsIt(statement) || statement.Has(ir.Return) && !found:
			return false
		}
	}
	return found
}

// withGap returns a call with a [Gap] in the place of an argument.
func withGap(call *ir.Node, at int) *ir.Node {
	n, texts := &ir.Node{Kind: ir.Call, Kids: slices.Delete(slices.Clone(call.Kids), at+1, at+2)}, []string{}
	for _, arg := range n.Kids[1:] {
		texts, n.Sum = append(texts, arg.Text), n.Sum<<1^arg.Sum
	}
	n.Text = call.Kid(0).Text + "(" + strings.Join(slices.Insert(texts, at, Gap), ", ") + ")"
	return n
}
