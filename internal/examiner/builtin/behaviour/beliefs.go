package behaviour

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A run can be right on its premises, and the premises be at odds with the code around it.

// isIncredible reports whether a question may not rest on a run.
func (s *study) isIncredible(one run) bool {
	return s.distrustsEdit(one) || s.usesFailedResult(one) || s.fillsFreshTable(one) || s.emptiesFilledList(one) || s.findsWhatIsNotThere(one) ||
		s.setsCheckedFlags(one) || one.now.MeasuresFalsy() || one.old.MeasuresFalsy()
}

// checkedResults returns the variables that the last of some statements takes from a call, if
// the next one tests a Go error among them.
func checkedResults(above []*ir.Node, next *ir.Node) []string {
	if len(above) == 0 || !next.Is(ir.If) || next.Kid(0) != nil {
		return nil
	}
	call := above[len(above)-1]
	if !call.Is(ir.Assign) || !call.Kid(1).Is(ir.Call) {
		return nil
	}
	names := ir.Names(call.Kid(0))
	if !slices.ContainsFunc(names, func(name string) bool { return walk.IsError(name) && walk.Mentions(next.Condition().Text, name) }) {
		return nil
	}
	return names
}

// usesFailedResult reports whether a run looks into what the call above returned beside an error.
func (r *region) usesFailedResult(one run) bool {
	failed := slices.ContainsFunc(one.world.Facts, func(f walk.Fact) bool {
		return walk.IsError(f.Label) && slices.Contains(r.results, f.Label) && f.IsPresent()
	})
	return failed && slices.ContainsFunc(one.world.Facts, func(f walk.Fact) bool {
		root, _, isPart := strings.Cut(f.Label, ".")
		return isPart && !walk.IsError(root) && slices.Contains(r.results, root) && one.reads(f)
	})
}

// findsWhatIsNotThere reports whether a premise has Go's v, ok := m[k], x.(T), <-c or os.LookupEnv(k) give a value that is not the zero one though it is not ok.
func (r *region) findsWhatIsNotThere(one run) bool {
	return r.lang == code.Go && slices.ContainsFunc(one.world.Facts, func(ok walk.Fact) bool {
		return ok.Claim == "= false" && ir.Any(ir.Own(r.scope.Kids...), func(n *ir.Node) bool {
			targets := n.Kid(0)
			return n.Is(ir.Assign) && targets.Is(ir.Tuple) && len(targets.Kids) == 2 && targets.Kid(1).Text == ok.Label &&
				(n.Kid(1).Is(ir.Index, ir.Other, ir.Unary) || n.Kid(1).Is(ir.Call) && n.Kid(1).Kid(0).Text == "os.LookupEnv") &&
				slices.ContainsFunc(one.world.Facts, func(v walk.Fact) bool {
					name := targets.Kid(0).Text
					return (v.Label == name || strings.HasPrefix(v.Label, name+".") || strings.HasPrefix(v.Label, name+"[")) && r.after.Bound[name] == 1 && v.FindsEntry()
				})
		})
	})
}

// freshTables returns the sets and maps that are empty when one of the region's loops starts, and
// the variables that the region takes from them.
func (r *region) freshTables() (names []string) {
	for block := range ir.Own(r.scope.Kids...) {
		for i, s := range block.Kids {
			if !block.Is(ir.Block) || !s.Is(ir.Assign) || !s.Kid(0).Is(ir.Name) || !ir.IsEmptyTable(s.Kid(1)) {
				continue
			}
			name, below := s.Kid(0).Name, block.Kids[i+1:]
			at := slices.IndexFunc(below, func(n *ir.Node) bool { return walk.Mentions(n.Text, name) && (!endsEarly(n) || n.Kid(3) != nil) })
			if at >= 0 && below[at].Is(ir.Loop, ir.Each) && r.after.Holds(below[at]) {
				names = append(names, name)
			}
		}
	}
	for n := range ir.Own(r.after.Code...) {
		if n.Is(ir.Assign) && n.Kid(1).Is(ir.Index) && slices.Contains(names, n.Kid(1).Kid(0).Text) {
			names = append(names, ir.Names(n.Kid(0))...)
		}
	}
	return names
}

// fillsFreshTable reports whether a premise has a loop's first round find an entry in an empty table.
func (r *region) fillsFreshTable(one run) bool {
	if r.fresh == nil {
		r.fresh = append([]string{}, r.freshTables()...)
	}
	return slices.ContainsFunc(one.now.Facts, func(f walk.Fact) bool {
		return f.Item <= 1 && slices.ContainsFunc(r.fresh, func(name string) bool { return walk.Mentions(f.Label, name) }) && f.FindsEntry()
	})
}

// emptiesFilledList reports whether a premise has a list be empty that the lines above have just added to.
func (r *region) emptiesFilledList(one run) bool {
	return slices.ContainsFunc(one.world.Facts, func(f walk.Fact) bool { return f.IsEmpty() && one.reads(f) && r.isFilledAbove(f.Label) })
}

// isFilledAbove reports whether, in a block around the region, the last statement above it that names a list adds to that.
func (r *region) isFilledAbove(list string) bool {
	for block := range ir.Own(r.scope.Kids...) {
		if !block.Is(ir.Block) {
			continue
		}
		i := slices.IndexFunc(block.Kids, func(n *ir.Node) bool { return n.Holds(r.after.Code[0]) }) - 1
		for i >= 0 && !walk.Mentions(block.Kids[i].Text, list) {
			i--
		}
		if i >= 0 && addsTo(block.Kids[i], list) {
			return true
		}
	}
	return false
}

// addsTo recognises a statement that puts one more item in a list or a set.
func addsTo(statement *ir.Node, list string) bool {
	call := walk.MainCall(statement)
	if call == nil || len(call.Kids) < 2 || strings.Contains(call.Text, "...") {
		return false
	} else if callee := call.Kid(0); callee.Is(ir.Member) {
		return callee.Kid(0).Text == list && walk.Mentions("append push add push_back", callee.Name)
	}
	return call.Kid(0).Text == "append" && len(call.Kids) > 2 && statement.Kid(0).Text == list
}

// checksFlags matches the name of a function that may refuse a combination of its arguments.
var checksFlags = lazy.Regexp(`(?i)^_?(check|validate|verify|ensure)|exclusive|conflict|(at_?most|only|exactly)_?one`)

// setsCheckedFlags reports whether a premise has two flags be true that a call above the region has checked together.
func (r *region) setsCheckedFlags(one run) bool {
	var set []string
	for _, f := range one.world.Facts {
		if strings.EqualFold(f.Claim, "= true") {
			set = append(set, f.Label)
		}
	}
	return len(set) > 1 && ir.Any(ir.Own(r.scope.Kids...), func(n *ir.Node) bool {
		if !n.Is(ir.Call) || n.End >= r.after.Code[0].Line {
			return false
		}
		flags := 0
		for _, argument := range n.Kids[1:] {
			flags += count(slices.Contains(set, argument.Text))
		}
		return flags > 1 && checksFlags().MatchString(code.LastName(n.Kid(0).Text))
	})
}

// distrustsEdit reports whether new code fails in a run on what a function that the edit
// changed is said to give. The edit has most likely seen to it that it never does.
func (s *study) distrustsEdit(one run) bool {
	return one.now.Crashed() && (one.old == nil || !one.old.Crashed()) && slices.ContainsFunc(one.now.Facts, s.isOfEdited)
}

// isNewFlag reports whether a fact gives a variable that the edit brought in, and sets to true
// or false above the region. Only those lines can say whether the edit shows.
func (r *region) isNewFlag(f walk.Fact) bool {
	if !f.IsOfVariable() || r.before == nil || r.before.Bound[f.Label] > 0 {
		return false
	}
	last := r.editedAbove(r.scope, r.after, f.Label)
	return last != nil && last.Kid(1).Is(ir.Bool)
}

// isOfEdited reports whether a fact gives the result of a function that the edit changed, or
// a variable that holds one.
func (r *region) isOfEdited(f walk.Fact) bool {
	callee, _, isCall := strings.Cut(cmp.Or(r.definitions[f.Label], f.Label), "(")
	return isCall && r.edits(code.LastName(callee))
}
