package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// An edit often puts Java's equals, or Go's errors.Is, in the place of ==. One premise then says how alike the two
// operands are, and both tests follow from that.

// likenessMark stands for the verb in the label of such a premise.
const likenessMark = " ≈ "

// How alike they can be.
const (
	unequal = iota
	equalOnly
	identical
)

// likenesses word that.
var likenesses = map[code.Language][3]string{
	code.Java: {unequal: "does not equal", equalOnly: "equals, but is not the same object as,", identical: "is the same object as"},
	code.Go:   {unequal: "neither is nor wraps", equalOnly: "wraps", identical: "is"},
}

// A likening is a test of two objects that are compared both by == and by a call.
type likening struct {
	label    string
	operands [2]*ir.Node
}

// findLikenings notes the tests of each pair that the edit compares in both ways.
func (s *Scene) findLikenings() {
	if _, has := likenesses[s.lang]; !has || s.old == nil || s.now == nil {
		return
	}
	for _, side := range s.sides() {
		for call := range ir.Own(side.Code...) {
			if !call.Is(ir.Call) {
				continue
			}
			if named, ok := s.objectsOf(call); ok && s.canLiken(call, named, side) {
				s.likenPair(named)
			}
		}
	}
}

// canLiken reports whether a call's operands can be equal and not the same, and are on both sides what they were.
func (s *Scene) canLiken(call *ir.Node, operands [2]*ir.Node, side *Side) bool {
	if s.lang == code.Java && !areValues(call, operands, side) || s.lang == code.Go && sentinel().MatchString(operands[0].Text) {
		return false
	}
	return !slices.ContainsFunc(operands[:], func(o *ir.Node) bool { return s.isRetyped(o) || s.isReplaced(o) })
}

// isRetyped reports whether the edit gave an operand, or a function of its name, another type.
func (s *Scene) isRetyped(operand *ir.Node) bool {
	if !operand.Is(ir.Call) {
		return s.old.typeOf(operand) != s.now.typeOf(operand)
	}
	results := func(side *Side) (types []string) {
		for fn := range ir.Own(side.File) {
			if fn.Is(ir.Func) && fn.Name == operand.Kid(0).Name {
				types = append(types, fn.Type)
			}
		}
		return types
	}
	return !slices.Equal(results(s.old), results(s.now))
}

// isReplaced reports whether the edit changed what a variable is given, or it is given something that is made from it.
func (s *Scene) isReplaced(operand *ir.Node) bool {
	return operand.Is(ir.Name, ir.Member) && slices.ContainsFunc(s.sides(), func(side *Side) bool {
		return ir.Any(ir.Own(side.Function.Kid(1)), func(n *ir.Node) bool {
			return n.Is(ir.Assign) && slices.Contains(ir.Names(n.Kid(0)), operand.Name) && (s.changed[n] || n.Kid(1) != nil && Mentions(n.Kid(1).Text, operand.Name))
		})
	})
}

// likenPair notes all tests of a pair, if one is by == and one has changed. Go's calls must agree on which wraps which.
func (s *Scene) likenPair(named [2]*ir.Node) {
	tests, hasIdentity, isEdited := map[*ir.Node]likening{}, false, false
	for n := range ir.Own(slices.Concat(s.old.Code, s.now.Code)...) {
		if operands, ok := s.objectsOf(n); ok && areSamePair(operands, named) {
			if s.lang == code.Go && n.Is(ir.Call) && operands[0].Sum != named[0].Sum {
				return
			}
			tests[n] = likening{named[0].Source() + likenessMark + named[1].Source(), operands}
			hasIdentity, isEdited = hasIdentity || n.Is(ir.Binary), isEdited || s.changed[n]
		}
	}
	if !hasIdentity || !isEdited {
		return
	}
	for n, l := range tests {
		set(&s.likenings, n, l)
	}
}

func areSamePair(a, b [2]*ir.Node) bool {
	return a[0].Sum == b[0].Sum && a[1].Sum == b[1].Sum || a[0].Sum == b[1].Sum && a[1].Sum == b[0].Sum
}

// objectsOf returns the operands of an == or of such a call, if a premise can name them.
func (s *Scene) objectsOf(n *ir.Node) (operands [2]*ir.Node, ok bool) {
	switch {
	case !n.Is(ir.Binary, ir.Call):
		return operands, false
	case n.Is(ir.Binary) && (n.Name == "==" || n.Name == "!="):
		operands = [2]*ir.Node{n.Kid(0), n.Kid(1)}
	case n.Is(ir.Call) && len(n.Kids) == 3 && (Operation(s.lang, n) == "equalsSafely" || n.Kid(0).Text == "errors.Is"):
		operands = [2]*ir.Node{n.Kid(1), n.Kid(2)}
	case n.Is(ir.Call) && len(n.Kids) == 2 && n.Kid(0).Is(ir.Member) && Operation(s.lang, n) == "equals":
		operands = [2]*ir.Node{n.Kid(0).Kid(0), n.Kid(1)}
	}
	if s.lang == code.Go {
		return operands, operands[0].Is(ir.Name, ir.Member) && operands[1].Is(ir.Name, ir.Member)
	}
	return operands, !slices.ContainsFunc(operands[:], func(o *ir.Node) bool {
		isObject := o.Is(ir.Name, ir.Member) && ir.IsVariable(o.Name) || o.Is(ir.Call) && IsOpaque(s.lang, o.Kid(0).Text) && o.Kid(0).Name != "intern"
		return !isObject && !o.Is(ir.String) || len(o.Text) > longLabel
	})
}

// areValues reports whether Java's operands are known to be of a class whose objects can be equal and not
// the same: a text, or a box that is held against another or against what equals is called on.
func areValues(call *ir.Node, operands [2]*ir.Node, side *Side) bool {
	isBox := func(o *ir.Node) bool {
		return o.Is(ir.Name) && Mentions("Integer Long Short Double", side.Types[o.Name])
	}
	isText := func(o *ir.Node) bool { return o.Is(ir.String) || o.Is(ir.Name) && side.Types[o.Name] == "String" }
	return slices.ContainsFunc(operands[:], isText) || isBox(operands[1]) && (isBox(operands[0]) || len(call.Kids) == 2)
}

// liken evaluates such a test. That is sound only while no fact gives an operand a value.
func (m *machine) liken(n *ir.Node, l likening) bool {
	var origins []string
	for i, operand := range l.operands {
		v := m.peek(m.eval(operand))
		switch {
		case v.kind == null && m.scene.lang == code.Go && sentinel().MatchString(l.operands[1-i].Text):
			return n.Name == "!="
		case operand.Is(ir.String), v.isFailure():
		case v.kind != unread && v.kind != present || v.has(beyond|spelt|made|broken):
			m.doubt()
		}
		origins = append(origins, v.origin())
	}
	if origins[0] == origins[1] {
		m.doubt()
	}
	alike := m.read(inputValue(slices.Min(origins)+likenessMark+slices.Max(origins), l.label, 0), asLikeness).num
	if n.Is(ir.Call) {
		return alike != unequal
	}
	return (alike == identical) == (n.Name == "==")
}

// isAlsoLike reports whether two facts have one thing be like two others, which says something of those.
func (f Fact) isAlsoLike(other Fact) bool {
	if f.dom.uses&other.dom.uses&asLikeness == 0 || f.Label == other.Label || f.value.num == unequal || other.value.num == unequal {
		return false
	}
	return slices.ContainsFunc(strings.Split(f.Label, likenessMark), func(operand string) bool {
		return slices.Contains(strings.Split(other.Label, likenessMark), operand)
	})
}
