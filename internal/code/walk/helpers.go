package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// maxHelpers is how deep the calls of a side's helpers are followed.
const maxHelpers = 3

// helperOf returns the one of its side's helpers that a call is of, with its parameters, or nil.
func (m *machine) helperOf(call *ir.Node) (helper *ir.Node, parameters []*ir.Node) {
	callee := call.Kid(0)
	if helper = m.side.Helpers[callee.Name]; helper == nil || callee.Is(ir.Member) && !callee.Kid(0).Is(ir.Name) {
		return nil, nil
	}
	if list := helper.Kid(0); list != nil {
		parameters = slices.DeleteFunc(slices.Clone(list.Kids), func(p *ir.Node) bool { return p.Optional || p.Name == "self" || !p.Is(ir.Param) })
	}
	if len(parameters) != len(call.Kids)-1 || slices.ContainsFunc(call.Kids, func(k *ir.Node) bool { return k.Is(ir.Keyword) }) {
		return nil, nil
	}
	return helper, parameters
}

// follow runs a helper in place of its call.
func (m *machine) follow(call, helper *ir.Node, parameters []*ir.Node) (result value) {
	if m.helpers == maxHelpers || helper.Kid(1).Has(ir.Defer) {
		m.refuse()
	}
	args := m.evalAll(call.Kids[1:])
	variables, outer, block := m.variables, m.outer, m.block
	if m.variables, m.helpers = nil, m.helpers+1; m.dialect.floors {
		m.outer = nil // it holds Python's locals
	}
	defer func() {
		if m.variables, m.block, m.helpers = variables, block, m.helpers-1; m.dialect.floors {
			m.outer = outer
		}
	}()
	for i, p := range parameters {
		m.variables = append(m.variables, &variable{p.Name, args[i]})
	}
	switch taken := m.catch(func() { m.eval(helper.Kid(1)) }); {
	case taken == nil:
		return value{kind: null, str: m.dialect.null}
	case taken.kind != ir.Return || taken.failure:
		panic(taken)
	default:
		return taken.value
	}
}
