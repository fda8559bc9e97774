package behaviour

import (
	"maps"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A test often reads a variable that is worked out further up. To state its value would give
// that work away, or contradict another premise. So the assignment is run first, as a lead,
// and the lines between are skipped.

// How many leads a side may have, and how many lines they may take.
const (
	maxLeads     = 3
	maxLeadLines = 8
)

// assignmentsAbove returns the assignments of a function that have surely run when one of its
// statements is reached, nearest first, if nothing on the way alters what they store or read.
func assignmentsAbove(fn, statement *ir.Node) (found []*ir.Node) {
	altered := alteredFromAfar(fn)
	pass := func(n *ir.Node) {
		altered = append(slices.AppendSeq(altered, maps.Keys(ir.Bindings(n))), changedInPlace(n)...)
	}
	var climb func(n *ir.Node) bool
	climb = func(n *ir.Node) bool {
		if n == statement || n == nil || n.Line > statement.Line || n.End < statement.Line {
			return n == statement
		}
		at := slices.IndexFunc(n.Kids, climb)
		switch {
		case at < 0:
		case n.Is(ir.Loop, ir.Each):
			pass(n)
		case n.Is(ir.Block):
			for _, s := range slices.Backward(n.Kids[max(0, at-4*maxAbove):at]) {
				if isPlainAssignment(s) && !slices.ContainsFunc(altered, func(name string) bool { return walk.Mentions(s.Text, name) }) {
					found = append(found, s)
				}
				pass(s)
			}
		default:
			pass(&ir.Node{Kind: n.Kind, Name: n.Name, Kids: n.Kids[:at]})
		}
		return at >= 0
	}
	climb(fn.Kid(1))
	return found
}

// alteredFromAfar returns what a function's closures and pointers could write at any time.
func alteredFromAfar(fn *ir.Node) (names []string) {
	for n := range ir.Own(fn.Kid(1)) {
		if n.Is(ir.Borrow) && n.Kid(0) != nil {
			names = append(names, n.Kid(0).Text)
		} else if n.Is(ir.Func) {
			names = append(names, changedInPlace(n)...)
			n.Walk(func(d *ir.Node) bool {
				if d.Is(ir.Assign) && !d.Declares() {
					names = append(names, ir.Names(d.Kid(0))...)
				}
				return true
			})
		}
	}
	return names
}

// changedInPlace returns the fields and objects that some code may write to.
func changedInPlace(code *ir.Node) (names []string) {
	code.Walk(func(n *ir.Node) bool {
		switch target := n.Kid(0); {
		case n.Is(ir.Assign) && target.Is(ir.Member), n.Is(ir.Borrow) && target != nil:
			names = append(names, target.Text)
		case n.Is(ir.Assign) && target.Is(ir.Index), n.Is(ir.Call) && target.Is(ir.Member) && walk.ChangesState(target):
			names = append(names, target.Kid(0).Text)
		}
		return true
	})
	return names
}

// isPlainAssignment recognises one that gives a single variable a value, and does nothing else.
func isPlainAssignment(s *ir.Node) bool {
	if !s.Is(ir.Assign) || s.Name != "=" && !s.Declares() || !s.Kid(0).Is(ir.Name) || s.Kid(1) == nil || s.Kid(2) != nil {
		return false
	}
	for n := range ir.Own(s.Kid(1)) {
		if n.Is(ir.Block, ir.Assign, ir.Propagate, ir.Borrow, ir.Return, ir.Throw) || n.Is(ir.Call) && walk.ChangesState(n.Kid(0)) {
			return false
		}
	}
	return true
}

// worksOut reports whether an assignment computes its value, where others fetch or spell it.
func (c *change) worksOut(assignment *ir.Node) bool {
	v := assignment.Kid(1)
	return v.Is(ir.Binary, ir.Unary, ir.If, ir.Is, ir.Quantifier) && !v.Kid(0).Is(ir.Number) || v.Is(ir.Call) && !walk.IsOpaque(c.lang, v.Kid(0).Text)
}

// makesEmpty reports whether an assignment makes an empty list, set or map of a kind that runs follow.
func (c *change) makesEmpty(assignment *ir.Node) bool {
	made := assignment.Kid(1)
	return walk.MakesTable(c.lang, assignment) || ir.IsEmpty(made) && !ir.IsEmptyTable(made) && (made.Is(ir.List) || c.lang == code.Go)
}

// An opening is one side's code, with the assignments that could lead it in.
type opening struct {
	code, above []*ir.Node
	// tested is the source of its tests.
	tested string
}

// openingOf takes code that starts with, or is the condition of, one of a block's statements.
func (p place) openingOf(first *ir.Node, code []*ir.Node) opening {
	o := opening{code: code}
	if len(p.funcs) == 0 || len(code) == 0 {
		return o
	} else if code[0] != first {
		o.tested = code[0].Text
	}
	for n := range ir.Own(code...) {
		if test := testOf(n); test != nil {
			o.tested += " " + test.Text
		}
	}
	if o.tested != "" {
		o.above = assignmentsAbove(p.scope(), first)
	}
	return o
}

// wanted returns the variables without whose assignments some tests are not fairly asked:
// those that the edit works out, those that follow from what the tests read besides, and empty collections.
func (c *change) wanted(o opening) (names []string) {
	for _, s := range o.above {
		isTested := func(n *ir.Node) bool {
			return n.Is(ir.Name) && ir.IsVariable(n.Name) && n.Name != "self" && n.Name != "this" && !walk.Evaluates(c.lang, n.Name) && walk.Mentions(o.tested, n.Name)
		}
		isWanted := c.makesEmpty(s) || c.worksOut(s) && (c.changed[s] || ir.Any(ir.Own(s.Kid(1)), isTested))
		if name := s.Kid(0).Name; isWanted && walk.Mentions(o.tested, name) {
			names, o.tested = append(names, name), o.tested+" "+s.Kid(1).Text
		}
	}
	return names
}

// unlessFilled returns the assignments above some code, but for those that make a collection of which
// the lines between have a word, or that a loop around the code may have filled.
func (c *change) unlessFilled(o opening, fn *ir.Node) []*ir.Node {
	return slices.DeleteFunc(slices.Clone(o.above), func(s *ir.Node) bool {
		return c.makesEmpty(s) && ir.Any(ir.Own(fn.Kid(1)), func(n *ir.Node) bool {
			isBetween := n.Line >= s.End && n.End <= o.code[0].Line && !s.Holds(n) && !n.Holds(s) && !n.Holds(o.code[0]) && !o.code[0].Holds(n)
			return isBetween && walk.Mentions(n.Text, s.Kid(0).Name) || n.Is(ir.Loop, ir.Each) && n != o.code[0] && n.Holds(o.code[0]) && !n.Holds(s)
		})
	})
}

// leads returns the assignments to some variables that a side reads, in the order of the code.
func (o opening) leads(names []string) (leads []*ir.Node) {
	read := sourceOf(&walk.Side{Code: o.code})
	for _, s := range o.above {
		if name := s.Kid(0).Name; slices.Contains(names, name) && walk.Mentions(read, name) {
			leads, read = slices.Insert(leads, 0, s), read+" "+s.Kid(1).Text
		}
	}
	return leads
}

// lacks reports whether a side reads a variable that neither it nor one of its leads assigns.
func (o opening) lacks(name string, leads []*ir.Node) bool {
	side := &walk.Side{Code: slices.Concat(leads, o.code)}
	return walk.Mentions(sourceOf(side), name) && !binds(side, name)
}

// ledIn returns a region with the leads that it wants, or nil if it wants none or too many.
// If it wants one that the edit wrote, the region as it was is marked as partial.
func (r *region) ledIn(old, now opening) *region {
	old.above, now.above = r.unlessFilled(old, r.oldScope), r.unlessFilled(now, r.scope)
	names := slices.Concat(r.wanted(now), r.wanted(old))
	before, after := old.leads(names), now.leads(names)
	led := *r
	r.partial = r.partial || slices.ContainsFunc(after, func(s *ir.Node) bool { return r.changed[s] })
	if len(after) == 0 || max(len(before), len(after)) > maxLeads || max(linesOfEach(before), linesOfEach(after)) > maxLeadLines {
		return nil
	}
	led.after, led.added = r.after.LedBy(after), slices.Concat(r.tests(after), r.added)
	isOneSided := func(name string) bool { return old.lacks(name, before) || now.lacks(name, after) }
	if slices.ContainsFunc(names, isOneSided) {
		led.before, led.dropped = nil, nil
	} else if r.before != nil {
		led.before, led.dropped = r.before.LedBy(before), slices.Concat(r.tests(before), r.dropped)
	}
	// What a lead reads is an input, whatever it held on reaching the rest.
	led.fixed = nil
	return &led
}

func linesOfEach(statements []*ir.Node) (n int) {
	for _, s := range statements {
		n += s.End - s.Line + 1
	}
	return n
}

// firstTestOf returns the index of the first cell below an edited assignment that tests its
// variable, or -1.
func (c *change) firstTestOf(cells []cell, i int) int {
	for _, s := range cells[i].now {
		if !isPlainAssignment(s) || !c.changed[s] || !c.worksOut(s) {
			continue
		}
		if j := slices.IndexFunc(cells[i+1:], func(below cell) bool { return anyMentions(testsIn(below.now), s.Kid(0).Name) }); j >= 0 {
			return i + 1 + j
		}
	}
	return -1
}

// hidesEditAbove reports whether an edited test reads a variable whose assignment further up
// may make up for that edit: it is another name for what the old side reads, or it is edited too.
func (r *region) hidesEditAbove(f walk.Fact) bool {
	if !f.IsOfVariable() || !r.isTestedAnew(f.Label) {
		return false
	}
	was, is := r.editedAbove(r.oldScope, r.before, f.Label), r.editedAbove(r.scope, r.after, f.Label)
	if was != nil && is != nil {
		return was.Kid(1).Sum != is.Kid(1).Sum
	}
	return is != nil && !is.Kid(1).Is(ir.Bool, ir.Null) && anyMentions(r.dropped, is.Kid(1).Source())
}

// isTestedAnew reports whether an edited test reads a variable, or an edited case is held against it.
func (r *region) isTestedAnew(variable string) bool {
	return anyMentions(slices.Concat(r.added, r.dropped), variable) || ir.Any(ir.Own(r.after.Code...), func(n *ir.Node) bool {
		return n.Is(ir.Switch) && n.Kid(1) != nil && walk.Mentions(n.Kid(1).Text, variable) && slices.ContainsFunc(r.added, n.Holds)
	})
}

// editedAbove returns the last changed assignment to a variable above a side, or nil.
func (c *change) editedAbove(scope *ir.Node, side *walk.Side, name string) (last *ir.Node) {
	for n := range ir.Own(scope.Kids...) {
		if n.End < side.Code[0].Line && c.changed[n] && isPlainAssignment(n) && n.Kid(0).Name == name {
			last = n
		}
	}
	return last
}
