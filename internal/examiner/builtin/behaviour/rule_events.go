package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The words for what code does: its calls, stores and exits.

func (ch *chart) nameEvent(p *route.Point) phrase {
	switch n := p.Node; p.Kind {
	case route.Rejects:
		does, do := walk.Rejects(ch.lang)
		return phrase{subject: ch.itself(), does: does, do: do}
	case route.GivesTrue, route.GivesFalse:
		truth := fmt.Sprint(p.Kind == route.GivesTrue)
		return phrase{subject: ch.itself(), does: "returns " + truth, do: "return " + truth}
	case route.SetsTrue:
		if ch.isOnlyStore(n) && !slices.ContainsFunc(ch.Points, func(t *route.Point) bool { return t.IsTest() && t.Node.Sum == n.Kid(0).Sum }) {
			return passive(short(n.Kid(0)), "set to true", 2)
		}
	case route.Called:
		return ch.nameCalled(n)
	case route.Runs:
		return ch.nameStatement(n)
	}
	return phrase{}
}

func (ch *chart) itself() string {
	if ch.whole {
		return "it"
	}
	return "this code"
}

func (ch *chart) isOnlyStore(n *ir.Node) bool {
	return ch.isOnly(n, n.Kid(0).Name, func(other *ir.Node) bool {
		return other.Is(ir.Assign) && walk.Mentions(other.Kid(0).Text, n.Kid(0).Text)
	})
}

// nameCalled names a call that is the point of its statement.
func (ch *chart) nameCalled(n *ir.Node) phrase {
	isHidden := !ch.isOnly(n, n.Kid(0).Name, func(*ir.Node) bool { return false }) && !n.Has(ir.Func)
	isCopy := ch.lang == code.Rust && walk.Mentions("to_string to_owned to_vec clone into", n.Kid(0).Name)
	if !ch.isAction(n) && walk.Operation(ch.lang, n) != "push" || isHidden || isCopy || n.Kid(0).Has(ir.Call, ir.Other) && len(n.Kid(0).Text) > pointWidth/2 {
		return phrase{}
	}
	for s := range ir.Own(ch.after.Code...) {
		switch isMain := walk.MainCall(s) == n && s.Whole != ""; {
		case isMain && isLogging(n):
			return passive(ch.nameCall(n), "called", 14)
		case isMain && !s.Is(ir.Assign):
			return passive(ch.nameCall(n), "called", 0)
		case n.IsMacro() || ch.lang == code.Go && walk.IsRejection(ch.lang, ch.after, s):
		case s.Is(ir.Return) && s.Kid(0) == n && ch.returnsTest():
		case s.Is(ir.Return) && s.Kid(0) == n:
			return passive(ch.nameCall(n), "called", 3)
		case s.Is(ir.Assign) && walk.MainCall(s) == n && len(n.Kids) > 1:
			return passive(ch.nameCall(n), "called", 8)
		}
	}
	return phrase{}
}

func (ch *chart) nameStatement(n *ir.Node) phrase {
	source := ir.OneLine(n.Whole)
	runs := phrase{subject: quote(walk.Shorten(source, pointWidth)), does: "runs", do: "run", dullness: 6}
	switch target, v := n.Kid(0), n.Kid(1); {
	case n.Declares() || n.Is(ir.Assert) || n.Is(ir.Assign) && v.IsTest() || ch.onlyPassesOn(n) || !ch.isOnly(n, source, func(*ir.Node) bool { return false }):
		return phrase{}
	case walk.IsRejection(ch.lang, ch.after, n):
		return cmp.Or(ch.nameRejection(n), runs)
	case n.Is(ir.Return) && ch.returnsTest():
		return phrase{} // what it returns is the point
	case n.Is(ir.Return) && !strings.HasPrefix(source, "return"):
		return ch.nameReturn(n) // a last expression cannot be said to run
	case n.Is(ir.Return):
		return cmp.Or(ch.nameReturn(n), runs)
	case n.Is(ir.Assign) && v.Is(ir.Call) && len(v.Kids) == 3 && v.Kid(0).Text == "append" && v.Kid(1).Sum == target.Sum:
		return passive(short(v.Kid(2)), "added to "+short(target), 0)
	case n.Is(ir.Assign) && n.Name == "=" && len(source) <= pointWidth && !target.Is(ir.Tuple) &&
		ch.isOnly(n, source, func(other *ir.Node) bool {
			return other.Is(ir.Assign) && other.Kid(0).Sum == target.Sum && other.Name != "="
		}):
		return passive(short(target), "set to "+short(v), 2)
	case n.Is(ir.Assign) && n.Name == "=" && !target.Is(ir.Tuple) && ch.isOnlyStore(n):
		return passive(short(target), "assigned", 6)
	case n.Is(ir.Break) && target == nil && ch.looped && !slices.ContainsFunc(ch.after.Code, func(s *ir.Node) bool { return s.Has(ir.Loop, ir.Each, ir.Switch, ir.Return) }) && !ch.inSwitch():
		return phrase{subject: "`break`", does: "ends the loop", do: "end the loop", dullness: 4}
	case n.Is(ir.Break, ir.Continue):
		runs.dullness = 14
	case n.Is(ir.Call) && ch.nameCalled(n).subject == "":
		runs.dullness = 12
	case !n.Is(ir.Assign, ir.Effect):
		return phrase{} // its call has the better name
	}
	return runs
}

// inSwitch reports whether a break in the region may only leave a switch or a select around it.
func (ch *chart) inSwitch() bool {
	for n := range ir.Own(ch.scope.Kid(1)) {
		if n.Is(ir.Switch, ir.Select) && n.Holds(ch.after.Code[0]) && ch.lang != code.Rust {
			return true
		}
	}
	return false
}

// nameRejection names an error by its class, or else by how its message starts.
func (ch *chart) nameRejection(n *ir.Node) phrase {
	done := "returned"
	if does, _ := walk.Rejects(ch.lang); walk.Raises(ch.lang) {
		done = map[string]string{"raises": "raised", "throws": "thrown"}[does]
	}
	classOf := func(throw *ir.Node) string {
		if made := throw.Kid(0); made.Is(ir.New) {
			return made.Name
		} else if made.Is(ir.Call) && !ir.IsVariable(code.LastName(made.Kid(0).Text)) {
			return made.Kid(0).Text
		}
		return ""
	}
	class := classOf(n)
	if n.Is(ir.Throw) && class != "" && class != "Error" && !slices.ContainsFunc(ch.Points, func(p *route.Point) bool { return p.Raises == class }) &&
		ch.isOnly(n, class, func(other *ir.Node) bool {
			return other.Is(ir.Assert) || other.Is(ir.Throw) && cmp.Or(classOf(other), class) == class
		}) {
		return passive(quote(class), done, 1)
	}
	for part := range ir.Own(n) {
		if literal := strings.TrimLeft(part.Source(), "f"); part.Is(ir.String, ir.Template) && strings.Count(literal, " ") > 1 {
			message := strings.Trim(literal, literal[:1])
			if start, _, isCut := strings.Cut(walk.Shorten(message+")", 36), "…"); isCut {
				message = strings.TrimSpace(start) + "…"
			}
			return passive(theError+strings.ReplaceAll(message, "`", "'")+`"`, done, 3)
		}
	}
	return phrase{}
}

// nameReturn names a return by what it gives, unless another might give the same.
func (ch *chart) nameReturn(n *ir.Node) phrase {
	result := n.Kid(0)
	isOther := func(other *ir.Node) bool { return other.Is(ir.Return) }
	switch {
	case result == nil && ch.isOnly(n, "return", isOther) && ch.after.Code[len(ch.after.Code)-1] != n:
		return phrase{subject: ch.itself(), does: "returns early", do: "return early", dullness: 8}
	case result == nil || len(result.Source()) > pointWidth || result.Is(ir.Null) && ch.isScripted():
		return phrase{}
	case !ch.isOnly(n, "return", func(other *ir.Node) bool {
		return other.Is(ir.Assign) && other.Kid(1) != nil && other.Kid(1).Sum == result.Sum
	}):
		return phrase{}
	case isConstantValue(result) && !ch.isOnly(n, "return", func(other *ir.Node) bool {
		return other.Is(ir.Propagate) && result.Name == "None" || isOther(other) && !walk.IsRejection(ch.lang, ch.after, other) && mayGive(other.Kid(0), result)
	}):
		return phrase{}
	case !isConstantValue(result) && result.Is(ir.Name, ir.Binary) && !ch.isOnly(n, "return", func(other *ir.Node) bool { return isOther(other) && other.Kid(0).Is(ir.Number, ir.Unary) }):
		return phrase{} // it may well come to that number
	}
	return passive(short(result), "returned", 4)
}

// isConstantValue recognises a value that is written out or named as a constant, such as -1, Ok(()) or io.EOF.
func isConstantValue(n *ir.Node) bool {
	if n.Is(ir.Name, ir.Member) {
		return !ir.IsVariable(code.LastName(n.Name))
	}
	return n.Is(ir.Null, ir.Bool, ir.Number, ir.String, ir.Char, ir.Unary, ir.Tuple, ir.List, ir.Call) &&
		!slices.ContainsFunc(n.Kids, func(part *ir.Node) bool { return part != nil && !isConstantValue(part) })
}

// mayGive reports whether an expression that is spelt otherwise could have a fixed value.
func mayGive(n, fixed *ir.Node) bool {
	switch {
	case n == nil || n.Is(ir.Null):
		return fixed.Is(ir.Null)
	case n.Is(ir.Call) && n.Kid(0).Name == "Some":
		return fixed.Name != "None"
	}
	return !n.Is(ir.New) && (!isConstantValue(n) || n.Is(ir.Name, ir.Member) != fixed.Is(ir.Name, ir.Member))
}

func (ch *chart) onlyPassesOn(exit *ir.Node) bool {
	for n := range ir.Own(ch.after.Code...) {
		if passesErrorOn(n) && n.Kid(2).Kid(0).Sum == exit.Sum {
			return true
		}
	}
	return false
}
