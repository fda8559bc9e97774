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

// likenesses word the values that it can have.
var likenesses = map[code.Language][3]string{
	code.Java: {"does not equal", "equals, but is not the same object as,", "is the same object as"},
	code.Go:   {"neither is nor wraps", "wraps", "is"},
}

// A likening is a test of two objects that one side makes by == and the other by a call.
type likening struct {
	label    string
	operands [2]*ir.Node
}

// findLikenings notes the changed tests that the other side makes in the other way.
func (s *Scene) findLikenings() {
	if _, has := likenesses[s.lang]; !has || s.old == nil || s.now == nil {
		return
	}
	for was := range ir.Own(s.old.Code...) {
		before, isTest := s.objectsOf(was)
		if !isTest {
			continue
		}
		for is := range ir.Own(s.now.Code...) {
			after, isTest := s.objectsOf(is)
			if !isTest || was.Kind == is.Kind || !areSamePair(before, after) {
				continue
			}
			call, named, side := is, after, s.now // which wraps which is the call's to say
			if was.Is(ir.Call) {
				call, named, side = was, before, s.old
			}
			if label := named[0].Source() + likenessMark + named[1].Source(); s.lang == code.Go || areValues(call, named, side) {
				set(&s.likenings, was, likening{label, before})
				set(&s.likenings, is, likening{label, after})
			}
		}
	}
}

func areSamePair(a, b [2]*ir.Node) bool {
	return a[0].Sum == b[0].Sum && a[1].Sum == b[1].Sum || a[0].Sum == b[1].Sum && a[1].Sum == b[0].Sum
}

// objectsOf returns the operands of a changed == or of such a call, if a premise can name them.
func (s *Scene) objectsOf(n *ir.Node) (operands [2]*ir.Node, ok bool) {
	switch {
	case !s.changed[n]:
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
	for _, operand := range l.operands {
		v := m.peek(m.eval(operand))
		switch {
		case v.kind == null && m.scene.lang == code.Go && slices.ContainsFunc(l.operands[:], func(o *ir.Node) bool { return sentinel().MatchString(o.Text) && o != operand }):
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
		return alike > 0
	}
	return (alike == 2) == (n.Name == "==")
}

// isAlsoLike reports whether two facts have one thing be like two others, which says something of those.
func (f Fact) isAlsoLike(other Fact) bool {
	if f.dom.uses&other.dom.uses&asLikeness == 0 || f.Label == other.Label || f.value.num == 0 || other.value.num == 0 {
		return false
	}
	return slices.ContainsFunc(strings.Split(f.Label, likenessMark), func(operand string) bool {
		return slices.Contains(strings.Split(other.Label, likenessMark), operand)
	})
}
