package route

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// match evaluates `if let` and matches!.
func (r *run) match(n *ir.Node) bool {
	pattern, subject := n.Kid(0), r.eval(n.Kid(1))
	if !pattern.Is(ir.Case) {
		return r.matches(pattern, subject, n.Kid(1))
	}
	depth := len(r.scope)
	matched := r.matches(pattern.Kid(0).Kid(0), subject, n.Kid(1)) && (pattern.Kid(1) == nil || r.decide(pattern.Kid(1)))
	r.scope = r.scope[:depth]
	return matched
}

// matches tests a term against a Rust pattern, and declares what that binds. source is the
// expression that gave the term, or nil if it is a part of one.
func (r *run) matches(p *ir.Node, t term, source *ir.Node) bool {
	tested := func(is bool) bool {
		if source != nil {
			r.tested(Matches, p, source, is)
		}
		return is
	}
	switch {
	case p.Text == "..", p.Is(ir.Name) && p.Name == "_":
		return true
	case p.Is(ir.Name) && ir.IsVariable(p.Name):
		r.bind(p.Name, t, p, true)
		return true
	case p.Is(ir.Name, ir.Number, ir.String, ir.Char, ir.Bool, ir.Unary):
		a, as := r.equality(t, r.eval(p), "===")
		return tested(r.learn(a) == as)
	case p.Is(ir.Binary):
		return slices.ContainsFunc(p.Kids, func(choice *ir.Node) bool { return r.matches(choice, t, source) })
	case p.Is(ir.Range):
		return tested((p.Kid(0) == nil || r.learn(r.ordering(t, r.eval(p.Kid(0)), ">="))) &&
			(p.Kid(1) == nil || r.learn(r.ordering(t, r.eval(p.Kid(1)), strings.Replace(p.Name, "..", "<", 1)))))
	case p.Is(ir.Tuple):
		return r.matchFields(p.Kids, t, source)
	case p.Is(ir.Call), p.Is(ir.Record) && strings.Contains(p.Name, "::"):
		a := variantAtom(p, t)
		is := r.learn(a)
		if t.call != nil && walk.Mentions("Ok Err", a.with.text) {
			r.fails(t.call, "", is == (a.with.text == "Err"))
		} else {
			tested(is)
		}
		return is && r.matchParts(p, t)
	}
	r.refuse()
	return false
}

func variantAtom(p *ir.Node, t term) atom {
	name := p.Name
	if p.Is(ir.Call) {
		name = p.Kid(0).Text
	}
	return atom{t, "==", value{sort: variant, text: code.LastName(name)}}
}

// matchParts goes on with the fields of a variant.
func (r *run) matchParts(p *ir.Node, t term) bool {
	if p.Is(ir.Call) {
		return r.matchFields(p.Kids[1:], t, nil)
	}
	return !slices.ContainsFunc(p.Kids, func(field *ir.Node) bool {
		return field.Is(ir.Tuple) && !r.matches(field.Kid(1), t.part(field.Kid(0).Text), nil)
	})
}

func (r *run) matchFields(patterns []*ir.Node, t term, source *ir.Node) bool {
	for i, p := range patterns {
		var part *ir.Node
		if source.Is(ir.Tuple) {
			part = source.Kid(i)
		}
		if p.Text == ".." && i < len(patterns)-1 {
			r.refuse()
		} else if !r.matches(p, t.item(i), part) {
			return false
		}
	}
	return true
}
