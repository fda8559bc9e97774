package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// readsNumber recognises a call that makes a number of a decimal text.
func (s *Scene) readsNumber(call *ir.Node) bool {
	return call.Is(ir.Call) && (len(call.Kids) == 2 || len(call.Kids) == 3 && call.Kid(2).Text == "10") && slices.Contains(s.dialect.parsers, call.Kid(0).Text)
}

// isReadAsNumber reports whether the code makes a number of an input, or of a variable that it takes from that.
func (s *Scene) isReadAsNumber(label string) bool {
	names := []string{label}
	isNamed := func(n *ir.Node) bool {
		return n != nil && slices.ContainsFunc(names, func(name string) bool { return Mentions(n.Text, name) })
	}
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			if n.Is(ir.Assign) && n.Kid(0).Is(ir.Name) && isNamed(n.Kid(1)) {
				names = append(names, n.Kid(0).Name)
			} else if s.readsNumber(n) && isNamed(n.Kid(1)) {
				return true
			}
		}
	}
	return false
}

// parsed evaluates such a call on a text that is known. No premise may then say what it gives, nor
// may the run go on as if it had taken a text that is no number.
func (m *machine) parsed(call *ir.Node, args []value) (value, bool) {
	if !m.scene.readsNumber(call) || m.shadowed(call.Kid(0).Text) {
		return value{}, false
	}
	subject := m.peek(args[0])
	if subject.kind != text {
		return value{}, false
	}
	n, err := strconv.ParseInt(subject.str, 10, 32)
	isNumber, isSaidToFail := err == nil, m.world.Failure.Call == m.scene.labels[call]
	switch {
	case m.dialect.script && isNoNumber(subject.str):
		return derived(value{kind: notFinite, str: "NaN"}), true
	case isNumber == isSaidToFail || subject.str == "-0":
		m.refuse()
	}
	return derived(index(int(n))), isNumber
}

// isNoNumber reports whether a text has nothing that JavaScript could read as a number, as it does a blank or Infinity.
func isNoNumber(text string) bool {
	return strings.TrimSpace(text) != "" && !strings.ContainsAny(text, "0123456789") && !strings.Contains(text, "Infinity")
}
