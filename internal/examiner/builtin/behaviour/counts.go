package behaviour

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// maxCounted is how many of a loop's calls are tried.
const maxCounted = 2

// howOften has the answers to a question about counts. The last is for all higher ones.
var howOften = []string{"never", "once", "twice", "3 times", "more"}

// askCount asks how often a loop makes a call: the number of retries, of prompts, of
// items that get through. It shows a bound that is off by one, which no single round does.
func askCount(s *study) *draft {
	var best *draft
	for _, callee := range s.repeatedCallees() {
		counted := s.probing(walk.Probe{Callee: callee, Counts: true}, s.before != nil && isSoleUse(callsByName(s.before)[callee], s.oldScope))
		d := counted.compareCounts()
		if d == nil {
			d = counted.sortByCount()
		} else if len(callsByName(s.after)[callee]) > 1 {
			d.worth += 12 // whether any of several calls is made says less
		}
		best = better(best, d)
	}
	if best != nil {
		return best
	}
	if statement := cmp.Or(s.firstOfEditedLoop(), s.cutShortByEdit()); statement != "" {
		return s.probing(walk.Probe{Repeated: statement, Counts: true}, true).compareCounts()
	} else if statement := s.workOfNewLoop(); statement != "" {
		return s.probing(walk.Probe{Repeated: statement, Counts: true}, false).sortByCount()
	}
	return nil
}

// workOfNewLoop returns the last statement that stores or calls in a new loop which only a test within it ends. It
// returns "" if there is none.
func (s *study) workOfNewLoop() (last string) {
	for loop := range ir.Own(s.after.Code...) {
		if s.before != nil || !loop.Is(ir.Loop) || !s.changed[loop] || loop.Kid(2) != nil {
			continue
		}
		for _, n := range loop.Kid(3).Kids {
			if key := walk.Event(n); n.Is(ir.Assign, ir.Call) && !n.Declares() && has(s.newEvents, key) && s.isNamedByText(key) {
				last = key
			}
		}
	}
	return last
}

// firstOfEditedLoop returns the statement that starts each round, before and now, of a loop whose
// head the edit changed. It returns "" if there is none.
func (s *study) firstOfEditedLoop() string {
	for n := range ir.Own(s.after.Code...) {
		if !s.comparable || !n.Is(ir.Loop) || !slices.ContainsFunc(n.Kids[:3], func(part *ir.Node) bool { return s.changed[part] }) || n.Kid(3).Kid(0) == nil {
			continue
		}
		if first := walk.Event(n.Kid(3).Kid(0)); s.canCount(first) {
			return first
		}
	}
	return ""
}

// cutShortByEdit returns the last statement, other than a jump, of a loop in which the edit added or removed a break.
// It returns "" if there is none.
func (s *study) cutShortByEdit() (last string) {
	if !s.comparable || !slices.ContainsFunc(slices.Concat(s.oldEvents, s.newEvents), func(e event) bool { return e.node.Is(ir.Break) && s.changed[e.node] }) {
		return ""
	}
	bodies := s.changedLoops()
	for _, e := range s.newEvents {
		if e.node.Is(ir.Assign, ir.Call) && !e.node.Declares() && s.canCount(e.key) && slices.ContainsFunc(bodies, func(body *ir.Node) bool { return body.Holds(e.node) }) {
			last = e.key
		}
	}
	return last
}

// canCount reports whether both sides have a statement, and its text alone names it.
func (s *study) canCount(statement string) bool {
	return has(s.newEvents, statement) && has(s.oldEvents, statement) && s.isNamedByText(statement)
}

func (s *study) isNamedByText(statement string) bool {
	return len(statement) <= codeWidth && s.lineOf(statement) > 0 && !s.hasLookalike(statement)
}

// repeatedCallees returns the names that a region calls within a loop, for an effect or for the next result. The edit
// changed the loop and it has the only such call, or wrote that call once more beside it.
func (s *study) repeatedCallees() (names []string) {
	if s.after.IsCondition || len(s.added)+len(s.dropped) == 0 && !s.changesSum() {
		return nil
	}
	byName := callsByName(s.after)
	for loop := range ir.Own(s.after.Code...) {
		for n := range ir.Own(bodyOf(loop)) {
			call := callOf(n)
			if call == nil || n.Is(ir.Assign) && !s.scene.Polls(call) || !s.isAction(call) || walk.BuilderOf(s.lang, call) != "" && len(s.builderProbes()) > 0 {
				continue
			}
			name := call.Kid(0).Name
			if (s.changed[loop] && len(byName[name]) == 1 || s.repeatsOnceMore(byName[name])) && areAllUses(byName[name], s.scope) && !slices.Contains(names, name) && len(names) < maxCounted {
				names = append(names, name)
			}
		}
	}
	return names
}

// repeatsOnceMore reports whether two calls are one statement, of which the edit wrote the second.
func (s *study) repeatsOnceMore(calls []*ir.Node) bool {
	return s.comparable && len(calls) == 2 && calls[0].Sum == calls[1].Sum && calls[0].Whole != "" && len(callsByName(s.before)[calls[0].Kid(0).Name]) == 1 &&
		!slices.ContainsFunc(s.after.Code, func(n *ir.Node) bool { return n.Has(ir.Func, ir.Defer) })
}

func isSoleUse(calls []*ir.Node, in ...*ir.Node) bool {
	return len(calls) == 1 && areAllUses(calls, in...)
}

// areAllUses reports whether there are calls, all of one callee, and some code has no other word
// of it: another call, a closure or a callback could add to the count.
func areAllUses(calls []*ir.Node, in ...*ir.Node) bool {
	if len(calls) == 0 || slices.ContainsFunc(calls, func(call *ir.Node) bool { return call.Kid(0).Sum != calls[0].Kid(0).Sum }) {
		return false
	}
	callee, uses := calls[0].Kid(0), 0
	for _, statement := range in {
		statement.Walk(func(n *ir.Node) bool {
			for _, k := range n.Kids {
				// A field of that name that is only computed with, as in res.status(err.status || 500), is none.
				if k.Is(callee.Kind) && k.Name == callee.Name && (!n.Is(ir.Binary) || k.Sum == callee.Sum) {
					uses++
				}
			}
			return true
		})
	}
	return uses == len(calls)
}

// changedLoops returns the bodies of the region's loops in which anything changed.
func (r *region) changedLoops() (bodies []*ir.Node) {
	for n := range ir.Own(r.after.Code...) {
		if body := bodyOf(n); body != nil && r.changed[n] {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// bodyOf returns what a loop repeats, or nil if a node is none.
func bodyOf(loop *ir.Node) *ir.Node {
	switch loop.Kind {
	case ir.Loop:
		return loop.Kid(3)
	case ir.Each:
		return loop.Kid(2)
	}
	return nil
}

// isAction reports whether a node is a call that is not computed, does not end the run, and
// does not just construct a value.
func (c *change) isAction(n *ir.Node) bool {
	callee := n.Kid(0)
	return n.Is(ir.Call) && walk.IsOpaque(c.lang, callee.Text) && !walk.IsPredicate(c.lang, n) && (c.lang == code.Go || ir.IsVariable(code.LastName(callee.Name)))
}

// countIn returns a trace's count, or -1.
func countIn(t *walk.Trace) int {
	if t == nil || t.Crashed() {
		return -1
	}
	n, _ := strconv.Atoi(t.Value)
	return n
}

// compareCounts asks for the count before and now, where it has changed and is more than
// a yes or no.
func (s *study) compareCounts() *draft {
	for try := 0; s.comparable && try < hunts; try++ {
		if one, ok := s.run(s.newWorld(), s.probe); ok {
			s.runs = append(s.runs, one)
		}
	}
	var best *draft
	for _, one := range s.best(3, func(one run) int {
		if before, now := countIn(one.old), countIn(one.now); min(before, now) < 0 || max(before, now) < 2 {
			return 0
		}
		return s.promiseAsWitness(one)
	}) {
		if d := s.askFor(one, s.probe); d != nil && d.twoSided {
			best = better(best, d)
		}
	}
	return best
}

// sortByCount asks for the count in each of a few cases. Without a changed test in the loop,
// that would only be the number of its items.
func (s *study) sortByCount() *draft {
	if len(s.tests(s.changedLoops())) == 0 {
		return nil
	}
	counted := quote(s.probe.Callee) + " is called"
	if s.probe.Repeated != "" {
		counted = quote(s.probe.Repeated) + " runs"
	}
	for _, pivot := range s.best(4, func(one run) int { return s.promiseAsPivot(one) * max(0, min(countIn(one.now), len(howOften)-1)) }) {
		inputs, _ := s.inputsAround(pivot)
		columns := inputs[:min(len(inputs), 2*maxColumns)]
		if _, whole := walk.Merge(columns); !whole {
			continue
		}
		o := sorting{
			table: s.tabulate(pivot, columns), style: sortCounts, goal: target{strength: mutated}, minCases: sortedCases, minWays: 3,
			ask: "a letter for how often " + counted, labels: howOften,
			wayOf: func(one run) (string, bool) {
				n := countIn(one.now)
				return letter(min(n, len(howOften)-1)), n >= 0
			},
		}
		if rows := s.pickWays(o); rows != nil && slices.ContainsFunc(o.rows, (*row).hasAlteredValue) && o.isMetIn(rows) && s.valueDependsOnAll(o.table) {
			if d := s.askToSort(o, rows); d != nil {
				return d
			}
		}
	}
	return nil
}

// valueDependsOnAll reports whether each input of a table can alter the probed value. Of a series,
// one round will do.
func (s *study) valueDependsOnAll(t *table) bool {
	bears := map[string]bool{}
	for _, column := range t.columns {
		for one, other := range s.variations(column, t.rows) {
			if bears[column.Subject] = bears[column.Subject] || one.now.Value != other.now.Value; bears[column.Subject] {
				break
			}
		}
	}
	return !slices.ContainsFunc(t.columns, func(column walk.Fact) bool { return !bears[column.Subject] })
}
