package behaviour

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A cell holds old statements and the new ones that took their place.
type cell struct{ old, now []*ir.Node }

func (c cell) clean() bool {
	return len(c.old) == 1 && len(c.now) == 1 && c.old[0].Sum == c.now[0].Sum
}

// align lines up two lists of statements: first the equal ones, then among the
// rest those that look alike.
func align(old, now []*ir.Node) []cell {
	var cells []cell
	for _, c := range split(cell{old, now}, func(n *ir.Node) uint64 { return n.Sum }) {
		if c.clean() {
			cells = append(cells, c)
			continue
		}
		for _, c := range split(c, likeness) {
			if len(c.old) > 0 && len(c.now) > 0 && (len(c.old)+len(c.now) == 2 || max(lines(c.old), lines(c.now)) <= longRegion) {
				cells = append(cells, c)
				continue
			}
			cells = append(cells, c.apart()...)
		}
	}
	return cells
}

// apart gives each statement a cell of its own, but for two that end the sides with one branch.
func (c cell) apart() (cells []cell) {
	var last []cell
	if o, n := len(c.old)-1, len(c.now)-1; o >= 0 && n >= 0 && c.old[o].Is(ir.If) && c.now[n].Is(ir.If) && c.old[o].Kid(2).Sum == c.now[n].Kid(2).Sum {
		last, c = []cell{{c.old[o:], c.now[n:]}}, cell{c.old[:o], c.now[:n]}
	}
	for i := range c.old {
		cells = append(cells, cell{old: c.old[i : i+1]})
	}
	for i := range c.now {
		cells = append(cells, cell{now: c.now[i : i+1]})
	}
	return append(cells, last...)
}

// likeness is equal for a statement and, most often, its edited self.
func likeness(n *ir.Node) uint64 {
	var part *ir.Node
	switch {
	case n.Is(ir.Assign, ir.Call):
		part = n.Kid(0)
	case n.Is(ir.If):
		part = n.Kid(1)
	}
	sum := uint64(n.Kind)
	if part != nil {
		return sum + part.Sum
	}
	for _, b := range []byte(n.Name) {
		sum = sum*131 + uint64(b)
	}
	return sum
}

// maxAlignment bounds the table of split. Past it, what is left is one cell.
const maxAlignment = 1 << 18

// split cuts a cell at a longest common subsequence of its statements' keys.
func split(c cell, key func(*ir.Node) uint64) []cell {
	var head, tail []cell
	for len(c.old) > 0 && len(c.now) > 0 && key(c.old[0]) == key(c.now[0]) {
		head, c = append(head, cell{c.old[:1], c.now[:1]}), cell{c.old[1:], c.now[1:]}
	}
	for o, n := len(c.old)-1, len(c.now)-1; o >= 0 && n >= 0 && key(c.old[o]) == key(c.now[n]); o, n = o-1, n-1 {
		tail, c = append(tail, cell{c.old[o:], c.now[n:]}), cell{c.old[:o], c.now[:n]}
	}
	slices.Reverse(tail)
	if len(c.old)*len(c.now) > maxAlignment {
		return slices.Concat(head, []cell{c}, tail)
	}
	return slices.Concat(head, splitMiddle(c, key), tail)
}

func splitMiddle(c cell, key func(*ir.Node) uint64) []cell {
	width := len(c.now) + 1
	best := make([]int, (len(c.old)+1)*width)
	for i, o := range slices.Backward(c.old) {
		for j, n := range slices.Backward(c.now) {
			if best[i*width+j] = max(best[(i+1)*width+j], best[i*width+j+1]); key(o) == key(n) {
				best[i*width+j] = best[(i+1)*width+j+1] + 1
			}
		}
	}
	var cells []cell
	var i, j, fromOld, fromNew int
	flush := func(i, j int) {
		if i > fromOld || j > fromNew {
			cells = append(cells, cell{c.old[fromOld:i], c.now[fromNew:j]})
		}
		fromOld, fromNew = i, j
	}
	for i < len(c.old) && j < len(c.now) {
		switch {
		case key(c.old[i]) == key(c.now[j]):
			flush(i, j)
			i, j = i+1, j+1
			flush(i, j)
		case best[(i+1)*width+j] >= best[i*width+j+1]:
			i++
		default:
			j++
		}
	}
	flush(len(c.old), len(c.now))
	return cells
}

func lines(statements []*ir.Node) int {
	if len(statements) == 0 {
		return 0
	}
	return statements[len(statements)-1].End - statements[0].Line + 1
}

// A guard is a condition that has to hold, or not, for code to be reached.
type guard struct {
	condition *ir.Node
	holds     bool
}

// A place is a block, and how it is reached.
type place struct {
	block *ir.Node
	// funcs are the functions around it, outermost first.
	funcs  []*ir.Node
	guards []guard
	// conditions are those of the branches and loops around it, within its function.
	conditions []*ir.Node
	// definitions are those that [place.definitionsAt] gives for the block's statement.
	definitions map[string]string
	// ends is set if nothing of the function comes after the block.
	ends bool
	// listed is set within a loop over a written list, whose items a question
	// about the block alone would have to make up.
	listed bool
	// looped is set within the body of a loop of its function.
	looped bool
	// role says what the block is to its statement, and header tells it from
	// others in that role.
	role, header string
	// taker is the name of the function that is given its closure, if any.
	taker string
	// cell is the index of its statement's cell in the enclosing block.
	cell int
}

func (p place) statements() []*ir.Node {
	if p.block == nil {
		return nil
	}
	return p.block.Kids
}

// scope returns the innermost function, or the block if it is in none.
func (p place) scope() *ir.Node {
	if len(p.funcs) == 0 {
		return p.block
	}
	return p.funcs[len(p.funcs)-1]
}

// function returns the name of the innermost function that has one.
func (p place) function() string {
	for _, fn := range slices.Backward(p.funcs) {
		if fn.Name != "" {
			return ir.OneLine(fn.Name)
		}
	}
	return ""
}

// closureAt returns the innermost function, if it has no name and starts on the
// line of a node. A line number would not tell that node from what is around it.
func (p place) closureAt(n *ir.Node) *ir.Node {
	if last := len(p.funcs) - 1; last >= 0 && p.funcs[last].Name == "" && p.funcs[last].Line == n.Line {
		return p.funcs[last]
	}
	return nil
}

// guardsAt returns the guards of one of the block's statements: those of the
// block and its early exits, less any whose variables were assigned since.
func (p place) guardsAt(statement *ir.Node) []guard {
	guards := slices.Clone(p.guards)
	for _, s := range p.block.Kids {
		if s == statement {
			break
		}
		if body := s.Kid(2); s.Is(ir.If) && s.Kid(0) == nil && body.Is(ir.Block) && body.Kid(max(0, len(body.Kids)-1)).Is(ir.Return, ir.Throw, ir.Break, ir.Continue) {
			guards = append(guards, guard{s.Kid(1), false})
		} else if s.Is(ir.Assert) {
			guards = append(guards, guard{s.Kid(0), true})
		}
		for n := range ir.Own(s) {
			if n.Is(ir.Assign) && len(guards) > 0 {
				targets := append(ir.Names(n.Kid(0)), n.Kid(0).Source())
				guards = slices.DeleteFunc(guards, func(g guard) bool {
					return slices.ContainsFunc(targets, func(t string) bool { return walk.Mentions(g.condition.Text, t) })
				})
			}
		}
		if fillsIn(s) {
			guards = append(guards, guard{s.Kid(1), false})
		}
	}
	if limit := p.limitBelow(statement); limit != nil {
		guards = append(guards, guard{limit, false})
	}
	return guards
}

// limitBelow returns the test of `if len(xs) == limit { break }`, if that ends a loop's body and
// xs grows between a statement and there. No round starts with it true.
func (p place) limitBelow(statement *ir.Node) *ir.Node {
	last := p.block.Kids[len(p.block.Kids)-1]
	test := last.Kid(1)
	if !p.looped || !last.Is(ir.If) || !last.Kid(2).Kid(0).Is(ir.Break) || !test.Is(ir.Binary) || !test.Kid(0).Has(ir.Call, ir.Member) || !slices.Contains([]string{"==", "===", ">="}, test.Name) {
		return nil
	}
	between := p.block.Kids[slices.Index(p.block.Kids, statement):]
	for n := range ir.Own(between...) {
		if n.Is(ir.Assign) && n.Kid(1).Is(ir.Call) && n.Kid(1).Kid(0).Text == "append" && walk.Mentions(test.Kid(0).Text, n.Kid(0).Text) {
			return test
		}
	}
	return nil
}

// fillsIn recognises `if x == "" { x = … }`, after which its condition no longer holds.
func fillsIn(s *ir.Node) bool {
	test := s.Kid(1)
	if !s.Is(ir.If) || s.Kid(3) != nil || !s.Kid(2).Is(ir.Block) || !test.Kid(0).Is(ir.Name) {
		return false
	}
	isBlank := test.Is(ir.Binary) && (test.Name == "==" || test.Name == "===" || test.Name == "is") && test.Kid(1).Is(ir.Null, ir.String)
	return isBlank && assignsSurely(s.Kid(2), test.Kid(0).Name)
}

// assignsSurely reports whether every way through a block ends by assigning a variable.
func assignsSurely(block *ir.Node, name string) bool {
	last := block.Kid(max(0, len(block.Kids)-1))
	if last.Is(ir.If) {
		return last.Kid(3).Is(ir.Block) && assignsSurely(last.Kid(2), name) && assignsSurely(last.Kid(3), name)
	}
	return last.Is(ir.Assign) && last.Name == "=" && last.Kid(0).Is(ir.Name) && last.Kid(0).Name == name && !last.Kid(1).Is(ir.Call, ir.Index, ir.Member)
}

// conditionsAt returns the conditions that decide whether one of the block's statements
// is reached.
func (p place) conditionsAt(statement *ir.Node) []*ir.Node {
	conditions := slices.Clone(p.conditions)
	for _, g := range p.guardsAt(statement) {
		conditions = append(conditions, g.condition)
	}
	return conditions
}

// maxAbove is how many statements above a region are searched for what it reads.
const maxAbove = 16

// definitionsAt returns the source of what the few statements above one of the
// block's give to variables.
func (p place) definitionsAt(statement *ir.Node) map[string]string {
	i, definitions := slices.Index(p.block.Kids, statement), map[string]string{}
	maps.Copy(definitions, p.definitions)
	for _, s := range p.block.Kids[max(0, i-maxAbove):i] {
		if s.Is(ir.Assign) && s.Kid(0).Is(ir.Name) && s.Kid(1) != nil {
			definitions[s.Kid(0).Name] = s.Kid(1).Text
		}
	}
	return definitions
}

// fixedAt returns the variables that are sure to hold a literal when one of the block's
// statements is reached.
func (p place) fixedAt(statement *ir.Node) map[string]bool {
	fixed := map[string]bool{}
	i := slices.Index(p.block.Kids, statement)
	above := p.block.Kids[max(0, i-maxAbove):i]
	for j, s := range above {
		for name := range ir.Bindings(s) {
			mayAlter := func(later *ir.Node) bool { return walk.Mentions(later.Text, name) }
			fixed[name] = s.Is(ir.Assign) && (s.Name == "=" || s.Declares()) &&
				(s.Kid(1).Is(ir.Number, ir.String, ir.Bool, ir.Null) || (ir.IsCollection(s.Kid(1)) || startsEmpty(s.Kid(1)) || s.Kid(1).Is(ir.New) && walk.MakesEmpty(s.Kid(1))) && !slices.ContainsFunc(above[j+1:], mayAlter))
		}
	}
	return fixed
}

// startsEmpty recognises [] and make([]T, 0, n).
func startsEmpty(n *ir.Node) bool {
	return n.Is(ir.List) && len(n.Kids) == 0 || n.Is(ir.Call) && n.Kid(0).Text == "make" && n.Kid(2).Is(ir.Number) && n.Kid(2).Name == "0"
}

// below returns the blocks that lie directly within one of p's statements.
func (p place) below(statement *ir.Node, cell int) []place {
	inner := place{funcs: p.funcs, conditions: p.conditions, cell: cell, listed: p.listed, looped: p.looped, ends: p.ends && statement == p.block.Kids[len(p.block.Kids)-1]}
	if len(p.funcs) > 0 {
		inner.guards, inner.definitions = p.guardsAt(statement), p.definitionsAt(statement)
	}
	return inner.collect(nil, statement)
}

func (p place) collect(found []place, n *ir.Node) []place {
	if n == nil {
		return found
	}
	if n.Kind == ir.Block {
		p.block = n
		return append(found, p)
	}
	for i, k := range n.Kids {
		inner := p
		inner.role, inner.ends = strconv.Itoa(int(n.Kind))+"."+strconv.Itoa(i), p.ends && n.Is(ir.If)
		if n.Is(ir.If, ir.Loop) {
			inner.conditions = append(slices.Clip(p.conditions), n.Condition())
		}
		inner.looped = n.Is(ir.Loop, ir.Each) || p.looped && !n.Is(ir.Func)
		if n.Is(ir.Call) && k.Is(ir.Func) {
			inner.taker = code.LastName(n.Kid(0).Text)
		}
		switch n.Kind {
		case ir.Func:
			inner.funcs, inner.guards, inner.conditions, inner.ends = append(slices.Clip(p.funcs), n), nil, nil, true
			inner.role, inner.header = "func "+n.Name, p.header+firstLine(n.Text)
		case ir.If:
			inner.guards, inner.header = append(slices.Clip(p.guards), guard{n.Kid(1), i == 2}), n.Kid(1).Text
			if init := n.Kid(0); init.Is(ir.Assign) && init.Kid(0).Is(ir.Name) && init.Kid(1) != nil && p.definitions != nil {
				inner.definitions = maps.Clone(p.definitions)
				inner.definitions[init.Kid(0).Name] = init.Kid(1).Text
			}
		case ir.Loop, ir.Each:
			inner.listed = p.listed || n.Is(ir.Each) && n.Kid(1).Is(ir.List, ir.Tuple)
			if k.Is(ir.Block) && !slices.ContainsFunc(n.Kids[:i], func(earlier *ir.Node) bool { return earlier.Is(ir.Block) }) {
				inner.guards = slices.Concat(p.guards, loopGuards(n))
			}
		case ir.Case, ir.Catch, ir.Other, ir.Call:
			inner.header += firstLine(n.Text)
		}
		found = inner.collect(found, k)
	}
	return found
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line[:min(len(line), 80)]
}

// pairPlaces calls visit for every new block that differs from its old self,
// or has none.
func pairPlaces(old, now []place, visit func(old, now place)) {
	partners := make([]place, len(now))
	for _, alike := range []func(a, b place) bool{
		func(a, b place) bool { return a.block.Sum == b.block.Sum && a.header == b.header },
		func(a, b place) bool { return a.header == b.header && a.sharesBodyWith(b) },
		func(a, b place) bool { return a.sharesBodyWith(b) && a.receiver() == b.receiver() },
		func(a, b place) bool {
			return a.header == b.header && (a.cell == b.cell || strings.HasPrefix(a.role, "func "))
		},
		func(a, b place) bool { return a.block.Sum == b.block.Sum },
		func(a, b place) bool {
			return a.cell == b.cell || len(a.role) > len("func ") && strings.HasPrefix(a.role, "func ")
		},
	} {
		for j, n := range now {
			if partners[j].block != nil {
				continue
			}
			if i := slices.IndexFunc(old, func(o place) bool { return o.role == n.role && alike(o, n) }); i >= 0 {
				partners[j] = old[i]
				old = slices.Delete(old, i, i+1)
			}
		}
	}
	for j, n := range now {
		if o := partners[j]; o.block != nil && (o.isStrangerTo(n) || o.answersOtherThan(n)) {
			visit(place{}, n)
		} else if o.block == nil || o.block.Sum != n.block.Sum {
			visit(o, n)
		}
	}
}

// isStrangerTo reports whether two branches only stand in the same spot: they are
// taken on other conditions, and share no statement.
func (p place) isStrangerTo(other place) bool {
	return p.header != other.header && len(p.guards) > 0 && !strings.HasPrefix(p.role, "func ") &&
		!slices.ContainsFunc(p.block.Kids, func(n *ir.Node) bool {
			return slices.ContainsFunc(other.block.Kids, func(o *ir.Node) bool { return likeness(n) == likeness(o) })
		})
}

// answersOtherThan reports whether two closures that are one test each are given to different
// functions, as to some and to every. Their answers need not mean the same.
func (p place) answersOtherThan(other place) bool {
	isTest := func(p place) bool { return p.taker != "" && len(p.block.Kids) == 1 && p.block.Kid(0).Kid(0).IsTest() }
	return p.taker != other.taker && isTest(p) && isTest(other)
}

// sharesBodyWith reports whether two functions have most of their statements in common. That
// tells an overload that took over a body from the one that kept the signature.
func (p place) sharesBodyWith(other place) bool {
	if len(p.role) <= len("func ") || !strings.HasPrefix(p.role, "func ") {
		return false
	}
	was, is := p.statements(), other.statements()
	kept := len(is) - len(surplus(is, was))
	return kept > 2 && 2*kept > max(len(was), len(is))
}

// receiver returns the type of the Go method whose body a place is, or "". Methods of one name
// on two types are no overloads.
func (p place) receiver() string {
	rest, isMethod := strings.CutPrefix(p.funcs[len(p.funcs)-1].Text, "func (")
	if !isMethod {
		return ""
	}
	receiver, _, _ := strings.Cut(rest, ")")
	return receiver[strings.LastIndexAny(receiver, " *")+1:]
}
