package behaviour

import (
	"maps"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// upTo returns the study without the statements after the last that holds an
// event. They cannot alter whether it happens, and may need premises.
func (s *study) upTo(event string) *study {
	trim := func(side *walk.Side) *walk.Side {
		if side == nil {
			return nil
		}
		last := -1
		for i, statement := range side.Code {
			for n := range ir.Own(statement) {
				if n.Is(ir.Defer) {
					return side
				} else if walk.Event(n) == event {
					last = i
				}
			}
		}
		if last < side.Leads || last == len(side.Code)-1 {
			return side
		}
		short := *side
		short.Code, short.EndsFunction = side.Code[:last+1], false
		return &short
	}
	if event == "" {
		return s
	}
	r, short := *s.region, *s
	r.before, r.after = trim(r.before), trim(r.after)
	r.whole, short.region = r.whole && r.after == s.after, &r
	return &short
}

// fromFirstBearingOn returns the study without the branches at the start of both sides that
// cannot alter whether an event happens. Their tests would need premises.
func (s *study) fromFirstBearingOn(event string) *study {
	if s.before == nil || !has(s.newEvents, event) || s.after.Leads+s.before.Leads > 0 {
		return s
	}
	before, after := *s.before, *s.after
	for isIdle(before.Code, event) && isIdle(after.Code, event) && len(s.tests(after.Code[1:])) > 0 {
		before.Code, after.Code = before.Code[1:], after.Code[1:]
	}
	if len(after.Code) == len(s.after.Code) {
		return s
	}
	r, short := *s.region, *s
	r.before, r.after, r.whole, short.region = &before, &after, false, &r
	return &short
}

// isIdle reports whether code starts with an if that neither leaves, nor holds an event, nor
// names in its branches anything that a test below it reads.
func isIdle(code []*ir.Node, event string) bool {
	if len(code) < 2 || !code[0].Is(ir.If) || code[0].Has(ir.Return, ir.Throw, ir.Break, ir.Continue, ir.Assert, ir.Propagate, ir.Defer, ir.Func, ir.Select, ir.Other) {
		return false
	}
	written := slices.AppendSeq(changedInPlace(code[0]), maps.Keys(ir.Bindings(code[0])))
	for n := range ir.Own(code[0]) {
		if walk.Event(n) == event || n.Is(ir.Call) && n.Whole != "" {
			return false
		}
	}
	return !slices.ContainsFunc(testsIn(code[1:]), func(test *ir.Node) bool {
		return slices.ContainsFunc(written, func(name string) bool { return walk.Mentions(test.Text, name) })
	})
}
