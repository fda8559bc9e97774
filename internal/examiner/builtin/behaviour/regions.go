package behaviour

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The sizes of a region, in lines.
const (
	shortRegion = 14 // fits beside its question on a small terminal
	longRegion  = 32
)

// A region is a piece of changed code that is short enough to ask about.
type region struct {
	*change
	// before is nil if the code is new, or its old self is not all in one place.
	before, after *walk.Side
	function      string
	// closure is the nameless function that holds it, if they start on one line.
	closure *ir.Node
	// scope and oldScope are the functions that hold its sides, or else their blocks.
	scope, oldScope *ir.Node
	// whole is set if the region is its function's body.
	whole bool
	// partial is set if a premise would stand in for code in view: a changed line above, or
	// a written list that a loop around it goes through.
	partial bool
	// looped is set if a loop around it may run it again.
	looped bool
	// ambiguous is set if it is a condition that shares its line with another, and bounds
	// if it is that of a loop with a counter.
	ambiguous, bounds bool
	// arm is the value that is chosen if the region, a new condition, is true.
	arm *ir.Node
	// owner is what branches on it, if it is a condition.
	owner  *ir.Node
	guards []guard
	// neighbours are the statements just before and after it.
	neighbours []*ir.Node
	// definitions holds the source of what the variables above it were given.
	definitions map[string]string
	// fixed holds the variables that the lines above give a literal, and no premise may.
	fixed map[string]bool
	// results are what a Go call just above it returns, if it starts by checking that call's error.
	results []string
	// bound caches [region.declares], fresh [region.freshTables] and fair [region.mayCompare].
	bound map[string]int
	fresh []string
	fair  *bool
	// undone caches [region.undoneIn] for the function's body.
	undone *ir.Node
	// line and end span what changed in it.
	line, end int
	// added and dropped are the changed tests of the new and the old side.
	added, dropped []*ir.Node
	// promise orders regions before any is run.
	promise int
}

func (r *region) lines() int {
	size := func(side *walk.Side) int { return linesOfEach(side.Code[:side.Leads]) + lines(side.Body()) }
	if r.before == nil {
		return size(r.after)
	}
	return max(size(r.before), size(r.after))
}

func (r *region) oldLine() int {
	if r.before == nil {
		return 0
	}
	return r.before.Body()[0].Line
}

// declares reports whether a variable comes into being within the region.
func (r *region) declares(name string) bool {
	if r.bound == nil {
		r.bound = ir.Bindings(&ir.Node{Kind: ir.Group, Kids: r.after.Code})
	}
	return r.bound[name] > 0 && !slices.Contains(r.after.Parameters, name)
}

// changesOutside reports whether one side's function has a changed node of some sort beside that side.
func (r *region) changesOutside(side *walk.Side, is func(*ir.Node) bool) bool {
	scope := r.scope
	if side == r.before {
		scope = r.oldScope
	}
	return ir.Any(ir.Own(scope.Kids...), func(n *ir.Node) bool { return r.changed[n] && is(n) && !side.Holds(n) })
}

func (r *region) overlaps(other *region) bool { return r.line <= other.end && other.line <= r.end }

func (r *region) sum() (sum uint64) {
	for _, n := range r.after.Code {
		sum = sum*31 + n.Sum
	}
	return sum
}

// maxPlaces bounds the search for regions in a very large edit.
const maxPlaces = 600

// regions returns the regions of a change, the most promising first.
func (c *change) regions() []*region {
	var found []*region
	visited := 0
	var visit func(old, now place)
	visit = func(old, now place) {
		if visited++; visited > maxPlaces {
			return
		}
		cells := align(old.statements(), now.statements())
		if now.block.Name != ir.Class && (len(now.funcs) > 0 || c.isScripted()) {
			found = append(found, c.regionsOf(old, now, cells)...)
		}
		var before, after []place
		for i, cell := range cells {
			if cell.clean() {
				continue
			}
			for _, s := range cell.old {
				before = append(before, old.below(s, i)...)
			}
			for _, s := range cell.now {
				after = append(after, now.below(s, i)...)
			}
		}
		pairPlaces(before, after, visit)
	}
	visit(place{file: c.old, block: c.old.root}, place{file: c.now, block: c.now.root})
	found = slices.DeleteFunc(found, func(r *region) bool {
		return r.promise <= 0 || r.writesThroughAlias() || r.writesThroughAccessor() || r.storesDoneError() || r.loopsOverFiltered()
	})
	for _, r := range found {
		if c.inlineTests.hold(r.line) {
			r.promise -= 100
		}
	}
	slices.SortStableFunc(found, func(a, b *region) int { return cmp.Compare(b.promise, a.promise) })
	// Spread the work: each further region about one change waits its turn.
	found = found[:min(len(found), 8*maxRegions)]
	for i, r := range found {
		for _, earlier := range found[:i] {
			if earlier.overlaps(r) {
				r.promise -= 4
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *region) int { return cmp.Compare(b.promise, a.promise) })
	return found
}

// regionsOf returns the regions of one block.
func (c *change) regionsOf(old, now place, cells []cell) []*region {
	var found []*region
	var seen [][2]int
	for i, cell := range cells {
		if cell.clean() || len(found) > 2*maxRegions {
			continue
		}
		found = append(found, c.conditions(old, now, cell, c.standsAlone(cells, i))...)
		ranges := windows(cells, i, len(now.funcs) > 0)
		if j := c.firstTestOf(cells, i); j >= 0 && len(now.funcs) > 0 && cells[j].clean() && lines(cells[j].now) <= shortRegion {
			ranges = append(ranges, [2]int{j, j + 1})
		}
		for _, w := range ranges {
			if !slices.Contains(seen, w) {
				seen = append(seen, w)
				found = append(found, c.window(old, now, cells, w)...)
			}
		}
	}
	return found
}

// windows returns ranges of cells around cell i, of several sizes.
func windows(cells []cell, i int, inFunction bool) [][2]int {
	size := func(from, to int) int {
		w := join(cells[from:to])
		return max(lines(w.old), lines(w.now))
	}
	if size(i, i+1) > longRegion {
		return nil
	}
	grow := func(back, total int) [2]int {
		from, to := i, i+1
		for from > 0 && size(from-1, to) <= min(size(i, i+1)+back, total) {
			from--
		}
		for from < i && cells[from].clean() && passesErrorOn(cells[from].now[0]) {
			from++ // its error would be one more premise
		}
		for to < len(cells) && size(from, to+1) <= total {
			to++
		}
		return [2]int{from, to}
	}
	if !inFunction {
		return [][2]int{{i, i + 1}}
	}
	leadIn := grow(8, shortRegion)
	leadIn[1] = i + 1
	all := [][2]int{grow(0, 0), grow(1, shortRegion), leadIn, grow(8, shortRegion+4), grow(4, longRegion-4)}
	if len(cells[i].old) == 0 && i+1 < len(cells) && size(i, i+2) <= longRegion {
		all = append(all, [2]int{i, i + 2}) // the least that has an old side
		if to := i + 2 + slices.IndexFunc(cells[i+1:], cell.acts); to > i+2 && size(i, to) <= shortRegion {
			all = append(all, [2]int{i, to})
		}
	}
	if size(0, len(cells)) <= longRegion-4 {
		all = append(all, [2]int{0, len(cells)})
	}
	return all
}

func join(cells []cell) (joined cell) {
	for _, c := range cells {
		joined.old, joined.now = append(joined.old, c.old...), append(joined.now, c.now...)
	}
	return joined
}

// window makes the regions of a range of cells: as it stands, and with its leads.
func (c *change) window(old, now place, cells []cell, w [2]int) []*region {
	both := join(cells[w[0]:w[1]])
	if len(both.now) == 0 {
		return nil
	}
	r := &region{
		change: c, function: now.function(), guards: now.guardsAt(both.now[0]), after: c.now.side(both.now, now.funcs),
		whole: len(both.now) == len(now.block.Kids) && now.role == "func "+now.function() && now.function() != "",
		added: c.tests(both.now), definitions: now.definitionsAt(both.now[0]), fixed: now.fixedAt(both.now[0]), closure: now.closureAt(both.now[0]),
	}
	for _, i := range []int{w[0] - 1, w[1]} {
		if i >= 0 && i < len(cells) && lines(cells[i].now) <= shortRegion {
			r.neighbours = append(r.neighbours, cells[i].now...)
		}
	}
	if w[0] > 0 {
		r.results = checkedResults(cells[w[0]-1].now, both.now[0])
	}
	r.after.EndsFunction, r.scope = now.ends && w[1] == len(cells), now.scope()
	if len(both.old) > 0 && c.selfContained(cells, w) && !c.tradesTests(old, now, both) {
		r.before, r.dropped = c.old.side(both.old, old.funcs), c.tests(both.old)
		for name, isFixed := range old.fixedAt(both.old[0]) {
			r.fixed[name] = r.fixed[name] || isFixed
		}
		r.before.EndsFunction = old.ends && w[1] == len(cells)
		r.whole, r.oldScope = r.whole && len(both.old) == len(old.block.Kids), old.scope()
	}
	r.locate(cells[w[0]:w[1]])
	r.partial, r.looped = now.listed, now.looped
	if r.line > 0 {
		r.promise = r.estimate()
	}
	var was opening
	if r.before != nil {
		was = old.openingOf(both.old[0], both.old)
	}
	led := r.ledIn(was, now.openingOf(both.now[0], both.now))
	if led == nil {
		return []*region{r}
	} else if led.line == 0 {
		led.line, led.end = led.after.Code[0].Line, led.after.Code[led.after.Leads-1].End
	}
	if led.promise = led.estimate() + 1; slices.ContainsFunc(led.after.Code[:led.after.Leads], c.makesEmpty) {
		return []*region{led} // a premise would fill the collection before its time
	}
	return []*region{led, r}
}

// selfContained reports whether it is fair to compare the two sides of a
// window: nothing has moved in or out, and no rewrite goes on past its edge.
func (c *change) selfContained(cells []cell, w [2]int) bool {
	for _, edge := range [][2]int{{w[0] - 1, w[0]}, {w[1], w[1] - 1}} {
		if out := edge[0]; out >= 0 && out < len(cells) && !cells[out].clean() && !cells[edge[1]].clean() {
			a, b := cells[out], cells[edge[1]]
			if len(a.old) != len(a.now) && len(b.old) != len(b.now) && len(a.old)+len(b.old) > 0 && len(a.now)+len(b.now) > 0 ||
				len(c.tests(a.old)) != len(c.tests(a.now)) && len(c.tests(b.old)) > 0 && len(c.tests(b.now)) > 0 {
				return false
			}
		}
	}
	both := join(cells[w[0]:w[1]])
	stays := func(from, to []*ir.Node) bool {
		sums := map[uint64]int{}
		for n := range ir.Own(to...) {
			sums[n.Sum]++
		}
		for n := range ir.Own(from...) {
			isStatement := n.Whole != "" || n.Is(ir.If, ir.Return)
			if isStatement && sums[n.Sum] == 0 && !c.changed[n] && (!n.Has(ir.Block) || n.Is(ir.If) && sums[n.Kid(1).Sum] == 0) {
				return false
			} else if n.Is(ir.Return) && !c.changed[n] {
				sums[n.Sum]-- // each further one has come from elsewhere
			}
		}
		return true
	}
	return stays(both.old, both.now) && stays(both.now, both.old)
}

// locate finds the lines of the new side that the change is on.
func (r *region) locate(cells []cell) {
	span := func(line, end int) {
		if r.line == 0 {
			r.line = line
		}
		r.line, r.end = min(r.line, line), max(r.end, end)
	}
	for _, test := range r.added {
		span(test.Line, test.End)
	}
	at := r.after.Code[0].Line
	for _, c := range cells {
		if len(c.now) > 0 {
			at = c.now[len(c.now)-1].End
		}
		switch {
		case c.clean() || len(r.added) > 0:
		case len(c.now) > 0:
			span(c.now[0].Line, at)
		default:
			span(at, at)
		}
	}
}

// touchesLogic reports whether the edit changed a test, an exit or a handler here.
func (r *region) touchesLogic() bool {
	for n := range ir.Own(r.after.Code...) {
		if r.isChangedLogic(n) || r.actsAnewOnError(n) {
			return true
		}
	}
	return len(r.added)+len(r.dropped)+len(r.awaitedAnew()) > 0
}

func (r *region) awaitedAnew() []*ir.Node { return walk.AwaitedAnew(r.lang, r.before, r.after) }

// estimate guesses how good a question the region holds. It is 0 or less if the
// region neither decides nor computes anything.
func (r *region) estimate() int {
	var decisions, handling, sums int
	sides := r.after.Code
	if r.before != nil {
		sides = slices.Concat(sides, r.before.Code)
	}
	for n := range ir.Own(sides...) {
		switch {
		case n.Is(ir.Try, ir.Defer, ir.Propagate) && r.changed[n], n.Is(ir.With) && r.changed[n.Kid(2)], r.actsAnewOnError(n):
			handling++
		case testOf(n) != nil, n.Is(ir.Try, ir.Propagate):
			decisions++
		case r.changed[n] && (r.computes(n) || walk.NeedsItems(r.lang, n) || r.lang.IsScript() && walk.ReadsNumber(r.lang, n) || n.Optional && r.after.Holds(n)):
			sums++
		}
	}
	promise := 30*min(len(r.added)+len(r.dropped), 1) + 5*min(len(r.added), 3) + 20*min(handling, 1) + 12*min(sums, 1) + 4*min(decisions, 3)
	if len(r.added) > 0 && len(r.dropped) > 0 {
		promise += 15
	}
	if r.reordered() || r.swapsAssignments() || len(r.awaitedAnew()) > 0 {
		promise += 40
	}
	if promise > 0 && r.before != nil {
		promise += 10
	}
	if promise > 0 {
		promise = max(1, promise-max(0, r.lines()-shortRegion)/2)
	}
	return promise
}

// computes reports whether a node is an operation whose result can be worked out.
func (r *region) computes(n *ir.Node) bool {
	return n.Is(ir.Binary, ir.Slice, ir.Index, ir.Range) || n.Is(ir.Assign) && len(n.Name) > 1 && strings.HasSuffix(n.Name, "=") && !n.Declares() ||
		n.Is(ir.Call) && walk.Evaluates(r.lang, n.Kid(0).Text)
}
