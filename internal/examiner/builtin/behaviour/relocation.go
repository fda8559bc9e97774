package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A test or a statement that one side of a region lacks may only have gone elsewhere: above
// the region, into a helper, or to another place in the file.

// tradesTests reports whether the tests that one side of a window has to itself may be
// made elsewhere on the other: on the way to the window, or in a call that is new.
func (c *change) tradesTests(old, now place, both cell) bool {
	was, is := old.conditionsAt(both.old[0]), now.conditionsAt(both.now[0])
	before, after := testsIn(both.old), testsIn(both.now)
	lost, gained := surplus(before, after), surplus(after, before)
	return len(gained) > 0 && len(surplus(was, is)) > 0 || len(lost) > 0 && len(surplus(is, was)) > 0 ||
		len(lost) > len(gained) && len(now.funcs) > 0 && len(old.funcs) > 0 && c.callsAnew(old.funcs[len(old.funcs)-1], now.funcs[len(now.funcs)-1])
}

func testsIn(statements []*ir.Node) (tests []*ir.Node) {
	for n := range ir.Own(statements...) {
		if test := n.Condition(); test != nil && !passesErrorOn(n) {
			tests = append(tests, test)
		}
	}
	return tests
}

// surplus returns the nodes of a list that another has no equal of.
func surplus(nodes, others []*ir.Node) []*ir.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *ir.Node) bool {
		return n == nil || slices.ContainsFunc(others, func(other *ir.Node) bool { return other != nil && other.Sum == n.Sum })
	})
}

// callsAnew reports whether a function now has a statement that calls something of which
// it had no word.
func (c *change) callsAnew(was, is *ir.Node) bool {
	for n := range ir.Own(is.Kid(1)) {
		if call := callOf(n); call != nil && c.changed[call] && !walk.Mentions(was.Text, call.Kid(0).Name) && !walk.Evaluates(c.lang, call.Kid(0).Text) {
			return true
		}
	}
	return false
}

// delegates reports whether a side has a call of its own that may do what the other
// spells out: its further tests, or a store to a field.
func (s *study) delegates(spelt, calling footprint, hasMoreTests bool) bool {
	stores := false
	for n := range ir.Own(spelt.Code...) {
		stores = stores || n.Is(ir.Assign) && n.Kid(0).Is(ir.Member) && s.changed[n] && !strings.Contains(calling.text, n.Kid(0).Source()+" =")
	}
	for n := range ir.Own(calling.Code...) {
		if call := callOf(n); call != nil && (stores || hasMoreTests) && s.changed[call] && (!walk.Mentions(spelt.text, call.Kid(0).Name) || s.callsEdited(call) && !s.wraps(call)) &&
			!walk.Evaluates(s.lang, call.Kid(0).Text) && !walk.Stops(s.lang, call.Kid(0).Text) && !s.scene.IsOfOptional(call) && !walk.Sleeps(call) && walk.BuilderOf(s.lang, call) == "" {
			return true
		}
	}
	return false
}

// wraps reports whether a call hands a method's work on to its namesake in another object.
func (r *region) wraps(call *ir.Node) bool {
	callee := call.Kid(0)
	return callee.Is(ir.Member) && callee.Name == r.function && !walk.Mentions("self this super", callee.Kid(0).Text)
}

// leavesToHelper reports whether a side calls an edited function of its file that makes one of some tests.
func (c *change) leavesToHelper(f *file, side *walk.Side, tests []*ir.Node) bool {
	if len(tests) == 0 {
		return false
	}
	for _, helper := range c.helpersOf(f, side) {
		for n := range ir.Own(helper.Kid(1)) {
			if slices.ContainsFunc(tests, func(test *ir.Node) bool { return skeleton(test) == skeleton(n) }) {
				return true
			}
		}
	}
	return false
}

// helpersOf returns the functions of a file, by name, that a side names and the edit touched. Work may have moved to or from them.
func (c *change) helpersOf(f *file, side *walk.Side) map[string]*ir.Node {
	helpers := map[string]*ir.Node{}
	for n := range ir.Own(f.root) {
		if n.Is(ir.Func) && n != side.Function && c.changed[n] && f.bindings[n.Name] == 1 && n.Kid(1) != nil && anyMentions(side.Code, n.Name) {
			helpers[n.Name] = n
		}
	}
	return helpers
}

// isDelegated reports whether a statement also stands in a function that the edit wrote, and
// now calls. To say that it no longer runs would be true of the cited lines alone.
func (r *region) isDelegated(e event) (found bool) {
	if r.before == nil || walk.MainCall(e.node) == nil && !e.node.Kid(0).Is(ir.Call) {
		return false
	}
	for n := range ir.Own(r.after.Code...) {
		if name := n.Kid(0); n.Is(ir.Call) && r.changed[n] && r.edits(name.Name) && !walk.Mentions(sourceOf(r.before), name.Name) {
			r.now.root.Walk(func(fn *ir.Node) bool {
				found = found || fn.Is(ir.Func) && fn.Name == name.Name && fn != r.scope && strings.Contains(fn.Source(), e.key)
				return !found && (fn == r.now.root || r.changed[fn])
			})
		}
	}
	return found
}

// callOf returns the call that a statement makes, stores or returns the result of.
func callOf(n *ir.Node) *ir.Node {
	switch {
	case n.Whole == "":
		return nil
	case n.Is(ir.Return) && n.Kid(0) != nil:
		return walk.MainCall(n.Kid(0))
	}
	return walk.MainCall(n)
}

// movedAway reports whether the edit wrote a test like this one elsewhere in the file.
func (r *region) movedAway(test *ir.Node) bool {
	return len(test.Kids) > 0 && slices.ContainsFunc(r.now.written(r.changed)[skeleton(test)], func(n *ir.Node) bool {
		return !slices.ContainsFunc(r.after.Code, func(s *ir.Node) bool { return s.Line <= n.End && n.Line <= s.End })
	})
}

// wasElsewhere reports whether the edit deleted a test like this one, if not here.
func (r *region) wasElsewhere(test *ir.Node) bool {
	return len(test.Kids) > 0 && len(r.old.written(r.changed)[skeleton(test)]) > 0
}

// written returns the changed expressions of a file by their skeletons.
func (f *file) written(changed map[*ir.Node]bool) map[uint64][]*ir.Node {
	if f.skeletons == nil {
		f.skeletons = map[uint64][]*ir.Node{}
		f.root.Walk(func(n *ir.Node) bool {
			if changed[n] && n.Whole == "" && (n.IsTest() || n.Is(ir.Call, ir.Member)) {
				f.skeletons[skeleton(n)] = append(f.skeletons[skeleton(n)], n)
			}
			return true
		})
	}
	return f.skeletons
}

// skeleton is equal for expressions that differ only in whose fields they read,
// in the arguments of calls, and in whether an equality is negated.
func skeleton(n *ir.Node) uint64 {
	if n == nil {
		return 0
	} else if n.Is(ir.Call) && !n.Kid(1).Is(ir.String) {
		return skeleton(n.Kid(0)) + 1
	}
	var sum uint64
	for _, b := range []byte(strings.Replace(strings.Replace(n.Name, "!=", "==", 1), "is not", "is", 1)) {
		sum = sum*131 + uint64(b)
	}
	for i := 0; i < len(n.Kids) && !n.Is(ir.Member); i++ {
		sum = sum*1099511628211 + skeleton(n.Kids[i])
	}
	return sum
}
