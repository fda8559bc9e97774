package behaviour

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Both sides of a region start from the same values. That is unfair if the edit also changed which
// values get there: a loop now counts from 1, a filter moved into its head, a clamp was further up.

// startsOtherwise reports whether edited code reads a variable that reaches the two sides in different ways.
func (r *region) startsOtherwise() bool {
	was, is := upstreamOf(r.oldScope, r.before), upstreamOf(r.scope, r.after)
	edited := r.editedSource()
	isRead := func(name string) bool { return walk.Mentions(edited, name) }
	return was.heads != is.heads && slices.ContainsFunc(slices.Concat(was.variables, is.variables), isRead) ||
		slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Keys(was.updates)), maps.Keys(is.updates)), func(name string) bool {
			return was.updates[name] != is.updates[name] && isRead(name) && walk.Mentions(r.oldScope.Text, name) && walk.Mentions(r.scope.Text, name)
		})
}

// editedSource joins the changed tests and simple statements of both sides.
func (r *region) editedSource() string {
	var source strings.Builder
	for n := range ir.Own(slices.Concat(r.before.Code, r.after.Code)...) {
		if r.changed[n] && (n.Whole != "" && !n.Has(ir.Block) || n.IsTest()) || slices.Contains(r.added, n) || slices.Contains(r.dropped, n) {
			source.WriteString(n.Text + "\n")
		}
	}
	return source.String()
}

// An upstream has the shapes of the code that narrows or shifts values before a side is reached.
type upstream struct {
	// heads are those of the loops and handlers around it, and variables what they give it.
	heads     string
	variables []string
	// updates has the assignments that do more than fetch a variable's first value, and the calls that may alter it.
	updates map[string]string
}

func upstreamOf(scope *ir.Node, side *walk.Side) upstream {
	u, bound, first := upstream{updates: map[string]string{}}, slices.Clone(side.Parameters), side.Body()[0]
	for n := range ir.Own(scope.Kids...) {
		switch target := n.Kid(0); {
		case n.Is(ir.Each) && n.Kid(2).Holds(first):
			u.heads, u.variables = u.heads+shapeOf(n.Kid(1))+u.updates[n.Kid(1).Text], append(u.variables, ir.Names(target)...)
		case n.Is(ir.Loop) && n.Kid(3).Holds(first) && target.Is(ir.Assign):
			u.heads, u.variables = u.heads+shapeOf(n.Kid(1))+shapeOf(n.Kid(2)), append(u.variables, ir.Names(target.Kid(0))...)
		case n.Is(ir.Catch) && target.Holds(first):
			for _, class := range n.Kids[1:] {
				u.heads += class.Text
			}
			u.variables = append(u.variables, n.Name)
		case n.End < first.Line && n.Whole != "" && n.Is(ir.Call, ir.Effect):
			for i, name := range alteredBy(n) {
				u.updates[name] += "altered as " + strconv.Itoa(i)
			}
		case n.End < first.Line && n.Is(ir.Call):
			for name, i := range lentTo(n) {
				u.updates[name] += "lent as " + strconv.Itoa(i)
			}
		case n.Is(ir.Assign) && n.End <= first.Line && target.Is(ir.Name, ir.Member) && n.Kid(1) != nil && !walk.IsError(target.Name):
			isUpdate := slices.Contains(bound, target.Text) || walk.Mentions(n.Kid(1).Text, target.Text) || n.Name != "=" && !n.Declares()
			if (isUpdate || n.Kid(1).Is(ir.Number)) && !side.Holds(n) {
				u.updates[target.Text] += n.Name + shapeOf(n.Kid(1))
			}
			bound = append(bound, target.Text)
		}
	}
	return u
}

// lentTo returns the place among a call's arguments of each thing that it is lent for writing.
func lentTo(call *ir.Node) map[string]int {
	places := map[string]int{}
	for i, argument := range call.Kids {
		if call.Is(ir.Call) && argument.Is(ir.Borrow) {
			places[argument.Kid(0).Text] = i
		}
	}
	return places
}

// alteredBy returns what a statement tells to do something, sends on, or lends to a call.
func alteredBy(statement *ir.Node) (names []string) {
	for i, part := range statement.Kids {
		switch {
		case part.Is(ir.Borrow), i == 0 && statement.Is(ir.Call) && part.Is(ir.Member):
			part = part.Kid(0)
		case i > 0 || statement.Name != "send":
			continue
		}
		if part.Is(ir.Name, ir.Member) && part.Text != "self" && part.Text != "this" {
			names = append(names, part.Text)
		}
	}
	return names
}

var pathOrCallee = lazy.Regexp(`[A-Za-z_][\w.]*\(?|[.() ]`)

// shapeOf keeps of an expression its literals, its operators, and the calls that may alter which values it has.
func shapeOf(n *ir.Node) string {
	if n == nil {
		return ""
	}
	return pathOrCallee().ReplaceAllStringFunc(n.Source(), func(word string) string {
		if callee, isCalled := strings.CutSuffix(word, "("); isCalled && !walk.Mentions("enumerate iter into_iter", code.LastName(callee)) {
			return code.LastName(callee)
		} else if word == "if" {
			return word
		}
		return ""
	})
}

// lendsOtherwise reports whether both sides lend a variable to one function, as different arguments. It gets other values from that.
func (r *region) lendsOtherwise() bool {
	places := func(side *walk.Side) map[string]int {
		at := map[string]int{}
		for n := range ir.Own(side.Code...) {
			for name, i := range lentTo(n) {
				at[n.Kid(0).Text+" "+name] = i
			}
		}
		return at
	}
	was := places(r.before)
	for lent, i := range places(r.after) {
		if was[lent] != 0 && was[lent] != i {
			return true
		}
	}
	return false
}
