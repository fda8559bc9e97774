package walk

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

var (
	methodReference = lazy.Regexp(`^[A-Z]\w*::(\w+)$`)
	getterName      = lazy.Regexp(`^(get|is|has)[A-Z]`)
	// lastMethod captures the name of the method with which a lambda or a reference ends.
	lastMethod = lazy.Regexp(`(?:\.|::)(\w+)(?:\(\))?$`)
	// neverNull matches the names of the methods that give a primitive, or a text that is always there.
	neverNull = lazy.Regexp(`^((is|has)[A-Z]\w*|toString|size|length|ordinal|(int|long|double)Value)$`)
)

// applyTo calls a lambda of one expression, or a reference to a method.
func (m *machine) applyTo(function *ir.Node, args ...value) (result value) {
	if method := methodReference().FindStringSubmatch(function.Text); method != nil && len(args) == 1 {
		result = m.callByReference(function, method[1], args[0])
	} else if isPlainClosure(function) {
		depth := len(m.variables)
		for _, arg := range args {
			m.bind(function.Kid(0).Kid(0).Name, arg, true)
		}
		result = m.eval(function.Kid(1).Kid(0).Kid(0))
		m.variables = m.variables[:depth]
	} else {
		m.refuse()
	}
	if result.kind == unread && m.side.givesNoNull(function) {
		return result.with(made)
	}
	return result
}

// callByReference calls a method that is computed, or a getter, whose result is the input that a written call would give.
func (m *machine) callByReference(reference *ir.Node, method string, receiver value) value {
	callee := &ir.Node{Kind: ir.Member, Name: method, Text: reference.Text, Kids: []*ir.Node{{Kind: ir.Name}}}
	call := &ir.Node{Kind: ir.Call, Text: reference.Text, Kids: []*ir.Node{callee}, Line: reference.Line, End: reference.End}
	if op := m.dialect.methods[method]; op != "" {
		if v, ok := m.apply(call, op, []value{receiver}); ok {
			return v
		}
		m.refuse()
	} else if !getterName().MatchString(method) || receiver.in == nil || m.peek(receiver).scalar() || strings.HasPrefix(reference.Text, "Optional") {
		m.refuse()
	}
	return inputValue(m.within(receiver)+"."+method+m.occasionOf(call)+"›", reference.Text, 0)
}

// givesNoNull reports whether a lambda or a reference ends in such a method, or in one that the file declares with a primitive result.
func (s *Side) givesNoNull(function *ir.Node) bool {
	method := lastMethod().FindStringSubmatch(function.Text)
	return method != nil && (neverNull().MatchString(method[1]) || ir.Any(ir.Own(s.File), func(n *ir.Node) bool {
		return n.Is(ir.Func) && n.Name == method[1] && Mentions("int long short byte char float double boolean", n.Type)
	}))
}
