package walk

import (
	"iter"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A call that is longer than longCall is named without its arguments, unless they are so short
// that little would be saved.
const longCall, shortArguments = 36, 18

// nameCalls gives every call the label by which a question names it. Arguments
// are left out if they are long or changed, and the callee alone says enough. It does not if
// the two sides' tests ask it about different things.
func (s *Scene) nameCalls() {
	s.labels, s.sites = map[*ir.Node]string{}, map[string]int{}
	spellings := map[string][]string{}
	for _, side := range s.sides() {
		sites := map[string]int{}
		for n := range s.evaluated(side) {
			if n.Is(ir.Call, ir.New) {
				callee := calleeOf(n)
				sites[callee]++
				s.sites[callee] = max(s.sites[callee], sites[callee])
				s.labels[n] = spellCall(n)
				if !slices.Contains(spellings[callee], s.labels[n]) {
					spellings[callee] = append(spellings[callee], s.labels[n])
				}
			}
		}
	}
	for n, label := range s.labels {
		callee := calleeOf(n)
		isLong := len(label) > longCall && (len(label)-len(callee) > shortArguments || len(label) > 2*longLabel)
		isRespelt := len(spellings[callee]) > 1
		if s.sites[callee] == 1 && (isRespelt && !s.asksOtherwise(callee) || !isRespelt && isLong && !strings.HasSuffix(label, "()")) {
			label = callee + "(…)"
		}
		s.labels[n] = Shorten(plain(label), 2*longLabel)
	}
}

// asksOtherwise reports whether a test of each side calls a function, and gives it another literal
// or another of the variables that both sides' functions have.
func (s *Scene) asksOtherwise(callee string) bool {
	testedIn := func(side *Side) (call *ir.Node) {
		for n := range ir.Own(side.Statements()...) {
			test := n.Condition()
			if n.IsTest() || n == side.Condition() {
				test = n
			}
			for part := range ir.Own(test) {
				if part.Is(ir.Call) && calleeOf(part) == callee {
					call = part
				}
			}
		}
		return call
	}
	was, is := testedIn(s.old), testedIn(s.now)
	isDistinct := func(n *ir.Node, other *Side) bool {
		return n.Is(ir.String, ir.Char, ir.Number, ir.Bool) || !ir.IsVariable(n.Name) || other.Function != nil && Mentions(other.Function.Text, n.Text)
	}
	return was != nil && is != nil && len(was.Kids) == len(is.Kids) && !slices.EqualFunc(was.Kids[1:], is.Kids[1:], func(a, b *ir.Node) bool {
		return a.Sum == b.Sum || !isDistinct(a, s.now) || !isDistinct(b, s.old)
	})
}

// spellCall writes a call on one line, without the comments among its arguments.
func spellCall(n *ir.Node) string {
	source := n.Source()
	if !n.Is(ir.Call) || !strings.Contains(n.Text, "\n") || !strings.Contains(source, " # ") && !strings.Contains(source, "// ") {
		return source
	}
	var arguments []string
	for _, argument := range n.Kids[1:] {
		arguments = append(arguments, argument.Source())
	}
	return calleeOf(n) + "(" + strings.Join(arguments, ", ") + ")"
}

// evaluated yields the nodes that a run of a side may come to. In Rust that takes
// in closures, which the methods of Option call.
func (s *Scene) evaluated(side *Side) iter.Seq[*ir.Node] {
	code := side.Code
	for _, helper := range side.Helpers {
		code = append(slices.Clip(code), helper.Kid(1))
	}
	for i := 0; i < len(code); i++ { // it grows
		for n := range ir.Own(code[i]) {
			if closure := n.Kid(max(len(n.Kids), 1) - 1); n.Is(ir.Call) && closure.Is(ir.Func) && s.runsClosureOf(n.Kid(0).Name) {
				code = append(slices.Clip(code), closure.Kid(1))
			}
		}
	}
	return ir.Own(code...)
}

// runsClosureOf reports whether a method may be one of Rust's Option or Java's Optional that is computed.
func (s *Scene) runsClosureOf(method string) bool {
	return s.dialect.errors == byResult && takesClosure(method) || s.optionals != nil && Mentions(optionalsOwn+" "+optionalsChains, method)
}

func calleeOf(n *ir.Node) string {
	if n.Is(ir.New) {
		return "new " + n.Name
	}
	return n.Kid(0).Source()
}

// Label returns the name of a call in facts and failures.
func (s *Scene) Label(call *ir.Node) string { return s.labels[call] }

// instanceLabel names a call whose only argument is a loop's variable by that
// variable's value, so that each round can have an outcome of its own.
func (m *machine) instanceLabel(call *ir.Node) (string, bool) {
	if len(call.Kids) != 2 || !call.Kid(1).Is(ir.Name) || !slices.Contains(m.looping, call.Kid(1).Name) || m.scene.sites[calleeOf(call)] != 1 ||
		m.scene.UsesTable(call) {
		return "", false
	}
	v := m.variable(call.Kid(1).Name)
	spelling, ok := m.dialect.spell(v)
	return calleeOf(call) + "(" + spelling + ")", ok && v.scalar()
}

// instanceOf returns the label of the call that a statement is, in this round.
func (m *machine) instanceOf(n *ir.Node) string {
	if call := MainCall(n); call != nil && (!n.Is(ir.Assign) || m.dialect.errors == byErrorValue) {
		if label, ok := m.instanceLabel(call); ok {
			return label
		}
	}
	return ""
}
