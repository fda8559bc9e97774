package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// match evaluates `if let` and matches!.
func (m *machine) match(n *ir.Node) bool {
	pattern, subject := n.Kid(0), m.eval(n.Kid(1))
	if !pattern.Is(ir.Case) {
		return m.matches(pattern, subject)
	}
	depth := len(m.variables)
	matched := m.matches(pattern.Kid(0).Kid(0), subject) && (pattern.Kid(1) == nil || m.test(pattern.Kid(1)))
	m.variables = m.variables[:depth]
	return matched
}

// matches tests a value against a Rust pattern, and declares what that binds.
func (m *machine) matches(p *ir.Node, v value) bool {
	m.tick()
	switch p.Kind {
	case ir.Name:
		if ir.IsVariable(p.Name) {
			m.bind(p.Name, v, true)
			return true
		}
		return m.equal(p, v, m.eval(p), "case")
	case ir.Number, ir.String, ir.Char, ir.Bool, ir.Unary:
		return m.equal(p, v, m.eval(p), "case")
	case ir.Binary:
		return slices.ContainsFunc(p.Kids, func(choice *ir.Node) bool { return m.matches(choice, v) })
	case ir.Range:
		return (p.Kid(0) == nil || m.ordered(p, v, m.eval(p.Kid(0)), ">=")) &&
			(p.Kid(1) == nil || m.ordered(p, v, m.eval(p.Kid(1)), strings.Replace(p.Name, "..", "<", 1)))
	case ir.Tuple:
		return m.matchFields(p.Kids, m.settle(v, 0))
	case ir.Call:
		return m.matchVariant(p, v)
	case ir.Record:
		return m.matchRecord(p, v)
	}
	m.refuse()
	return false
}

func (m *machine) matchFields(patterns []*ir.Node, v value) bool {
	for i, p := range patterns {
		if p.Text == ".." && i == len(patterns)-1 {
			break
		}
		piece := m.item(v, i)
		if !v.known() {
			piece = m.part(v, "."+strconv.Itoa(i))
		}
		if !m.matches(p, piece) {
			return false
		}
	}
	return true
}

func (m *machine) matchVariant(p *ir.Node, v value) bool {
	name := p.Kid(0).Text
	if v = m.settle(v, asVariant); v.kind == unread && v.in.call != "" && (name == "Ok" || name == "Err") {
		inner, good := m.outcome(v, true)
		return good == (name == "Ok") && m.matchFields(p.Kids[1:], compound(tuple, "", inner))
	}
	v, is := m.isVariant(v, compound(variant, name, value{}))
	return is && m.matchFields(p.Kids[1:], v)
}

// matchRecord understands a struct pattern whose fields only bind.
func (m *machine) matchRecord(p *ir.Node, v value) bool {
	if !strings.Contains(p.Name, "::") {
		m.refuse()
	}
	v, is := m.isVariant(v, value{kind: variant, str: p.Name})
	for _, f := range p.Kids {
		if f.Text == ".." || !is {
			continue
		}
		binder := f.Kid(1)
		if !binder.Is(ir.Name) || !ir.IsVariable(binder.Name) {
			m.refuse()
		}
		m.bind(binder.Name, m.part(v, "."+f.Kid(0).Text), true)
	}
	return is
}

// isVariant reads v and reports whether it is the named constant or case.
func (m *machine) isVariant(v, named value) (value, bool) {
	v = m.settle(v, asVariant)
	if v.kind == unread && v.has(constant) && m.dialect.errors == byResult {
		v = value{kind: variant, str: v.in.label}
	}
	if v.in != nil {
		if m.failed(v) {
			m.refuse()
		}
		m.domain(v.in).add(named)
	}
	switch v = m.read(v, asVariant); v.kind {
	case variant:
		return v, m.sameName(v.str, named.str)
	case unlike:
		if slices.ContainsFunc(v.items(), func(n value) bool { return n.str == named.str }) {
			return v, false
		}
	case null:
		return v, false
	}
	m.doubt()
	return v, false
}

func (m *machine) sameName(a, b string) bool {
	if a == b {
		return true
	}
	if m.side.original(a) == m.side.original(b) || m.side.Lineage.AreSynonyms(a, b) {
		m.doubt()
	}
	if x, y := m.side.Constants[a], m.side.Constants[b]; x != nil && y != nil {
		if !differ(x.Kid(1), y.Kid(1)) {
			m.doubt()
		}
	} else if m.dialect.errors != byResult || code.LastName(a) == strings.ToUpper(code.LastName(a)) {
		m.note("differently named constants differ")
	}
	return false
}

// original returns the last name of the constant that a name stands for.
func (s *Side) original(name string) string {
	name = code.LastName(name)
	for range len(s.Aliases) {
		next, isAlias := s.Aliases[name]
		if !isAlias {
			break
		}
		name = next
	}
	return name
}

// differ reports whether two literals surely have different values, however they are spelt.
func differ(a, b *ir.Node) bool {
	if a.Is(ir.Number) && b.Is(ir.Number) {
		x, _, knowsX := a.Value()
		y, _, knowsY := b.Value()
		return knowsX && knowsY && x != y
	}
	return a.Kind == b.Kind && a.Is(ir.String, ir.Char, ir.Bool) && a.Name != b.Name
}

// failed reports whether v is the result of the call that fails.
func (m *machine) failed(v value) bool {
	return v.in != nil && v.in.call != "" && v.in.call == m.world.Failure.Call
}
