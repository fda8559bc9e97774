package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// pointWidth is how much of a piece of code a claim quotes.
const pointWidth = 52

const theError = `the error "`

// A phrase has the words for a point. For a test they say that it holds, and that it does not.
// For an event they are its subject and its verb, as in "is called" and "be called".
type phrase struct {
	yes, no           string
	subject, does, do string
	// dullness is what a claim loses by naming it.
	dullness int
}

func (p phrase) String() string { return p.yes + p.subject + p.does }

func passive(subject, done string, dullness int) phrase {
	return phrase{subject: subject, does: "is " + done, do: "be " + done, dullness: dullness}
}

// namePoints finds words for the points that are worth naming, and can be told apart.
func (ch *chart) namePoints() {
	ch.names = map[*route.Point]phrase{}
	uses := map[string]int{}
	for _, p := range ch.Points {
		words := ch.nameEvent(p)
		if p.IsTest() {
			words = ch.nameTest(p)
		}
		if strings.Contains(words.String(), "…") && !strings.HasPrefix(words.subject, theError) {
			words.dullness += 30
		}
		if p.Looped {
			words.dullness += 6
		}
		ch.names[p] = words
		uses[words.String()]++
		uses[words.no]++
	}
	// Of points that always go together, one will do.
	best := map[string]*route.Point{}
	for _, p := range ch.Points {
		outcomes, words := ch.outcomesOf(p), ch.names[p].String()
		if other := best[outcomes]; words == "" || uses[words] > 1 || other != nil && ch.appeal(other) >= ch.appeal(p) {
			delete(ch.names, p)
		} else {
			delete(ch.names, other)
			best[outcomes] = p
		}
	}
}

func (ch *chart) outcomesOf(p *route.Point) string {
	outcomes := []byte(strconv.FormatBool(p.IsTest()))
	for _, r := range ch.Routes {
		switch {
		case r.Has(route.Fact{Point: p, Is: true}):
			outcomes = append(outcomes, '+')
		case r.Has(route.Fact{Point: p}):
			outcomes = append(outcomes, '-')
		default:
			outcomes = append(outcomes, ' ')
		}
	}
	return string(outcomes)
}

func (ch *chart) appeal(p *route.Point) int {
	if ch.isOwnPoint(p) {
		return 9 - ch.names[p].dullness
	}
	return -ch.names[p].dullness
}

func short(n *ir.Node) string { return quote(walk.Shorten(n.Source(), pointWidth)) }

// isOnly reports whether all the nodes that fit, in the region and its closures, are spelt like one.
// Code that is not understood counts against it if it has a word of the name.
func (ch *chart) isOnly(n *ir.Node, name string, fits func(*ir.Node) bool) bool {
	only := true
	for _, statement := range ch.after.Code {
		statement.Walk(func(other *ir.Node) bool {
			isHidden := other.Is(ir.Func) || other.Is(ir.Other) && len(other.Kids) == 0
			only = only && (!fits(other) || other.Sum == n.Sum) && (!isHidden || !walk.Mentions(other.Text, name))
			return only
		})
	}
	return only
}

func (ch *chart) nameTest(p *route.Point) phrase {
	n := p.Node
	if n.Is(ir.Bool) || n.Has(ir.Assign, ir.Block) || p.Shifts || p.Kind == route.Fails && !ch.isHandled(p) {
		return phrase{}
	}
	return ch.wordTest(p)
}

// isHandled reports whether a failure is likely, and what becomes of it can be seen in the region.
func (ch *chart) isHandled(failure *route.Point) bool {
	if strings.Count(sourceOf(ch.after), failure.Node.Source()) > 1 {
		return false // which of them fails?
	} else if !walk.Raises(ch.lang) {
		return ch.lang != code.Go || ch.after.EndsFunction || ch.events(route.Fact{}, func(e route.Fact) bool {
			return ch.depth(e, route.Fact{Point: failure, Is: true}) >= 0 || ch.depth(e, route.Fact{Point: failure}) >= 0
		})
	}
	call := failure.Node
	for s := range ir.Own(ch.after.Code...) {
		if s.Whole != "" && (s == call || (s.Is(ir.Assign) && s.Kid(1) == call || s.Is(ir.Return) && s.Kid(0) == call) && len(call.Kids) > 1) {
			return call.Is(ir.Call) && ch.isAction(call)
		} else if s.Is(ir.Assign) && s.Kid(1) == call && call.Is(ir.New) {
			return true
		}
	}
	return false
}

func either(subject, yes, no string) phrase {
	return phrase{yes: subject + " " + yes, no: subject + " " + no}
}

func (ch *chart) wordTest(p *route.Point) phrase {
	switch n := p.Node; {
	case p.Kind == route.Fails && p.Raises != "":
		does, _ := walk.Rejects(ch.lang)
		return phrase{yes: ch.nameCall(n) + " " + does + " " + quote(p.Raises)}
	case p.Kind == route.Fails:
		return phrase{yes: ch.nameCall(n) + " fails"}
	case p.Kind == route.Matches:
		return wordPattern(p)
	case p.Kind == route.IsNullish:
		return either(short(n), "is nullish", "is not nullish")
	case n.Is(ir.Is) && !strings.ContainsAny(n.Name, "( "):
		return either(short(n.Kid(0)), "is an instance of "+quote(n.Name), "is no instance of "+quote(n.Name))
	case n.Is(ir.Binary) && n.IsTest():
		return ch.wordComparison(n)
	case n.Is(ir.Call) && len(n.Kids) == 1 && n.Kid(0).Is(ir.Member) && walk.Mentions("isEmpty isSome isNone", walk.Operation(ch.lang, n)):
		words := map[string][2]string{"isEmpty": {"empty", "not empty"}, "isSome": {"`Some`", "`None`"}, "isNone": {"`None`", "`Some`"}}[walk.Operation(ch.lang, n)]
		return either(short(n.Kid(0).Kid(0)), "is "+words[0], "is "+words[1])
	case ch.sized(n) != nil:
		return either(short(ch.sized(n)), "is not empty", "is empty")
	case n.IsTest() || ch.lang != code.Python && !ch.lang.IsScript() || walk.IsPredicate(ch.lang, n) || walk.IsNamedAsFlag(n.Source()):
		return either(short(n), "is true", "is false")
	default:
		return either(short(n), "is truthy", "is falsy")
	}
}

// sized returns what an expression gives the length of, or nil.
func (ch *chart) sized(n *ir.Node) *ir.Node {
	switch {
	case !n.Is(ir.Call, ir.Member) || n.Optional || walk.Operation(ch.lang, n) != "len":
		return nil
	case n.Is(ir.Member):
		return n.Kid(0)
	}
	return cmp.Or(n.Kid(1), n.Kid(0).Kid(0))
}

func (ch *chart) wordComparison(n *ir.Node) (words phrase) {
	left, right := n.Kid(0), n.Kid(1)
	isEquality, isNegated := slices.Contains([]string{"==", "===", "is"}, n.Name), slices.Contains([]string{"!=", "!==", "is not"}, n.Name)
	if (isEquality || isNegated) && left.Is(ir.Null, ir.String, ir.Number, ir.Char) {
		left, right = right, left
	}
	isLoose := ch.lang.IsScript() && len(n.Name) == 2
	switch isZero := right.Is(ir.Number) && right.Name == "0"; {
	case ch.sized(left) != nil && isZero && (isEquality || isNegated || n.Name == ">"):
		words, isNegated = either(short(ch.sized(left)), "is empty", "is not empty"), !isEquality
	case n.Name == "in" || n.Name == "not in":
		words, isNegated = either(short(left), "is in "+short(right), "is not in "+short(right)), n.Name != "in"
	case right.Is(ir.Null) && isLoose && (isEquality || isNegated):
		words = either(short(left), "is nullish", "is not nullish")
	case !isEquality && !isNegated || isLoose || ch.lang == code.Java && right.Is(ir.String):
		return phrase{yes: short(n), no: short(n) + " is false"}
	case right.Is(ir.Null, ir.String, ir.Number, ir.Char):
		words = either(short(left), "is "+right.Source(), "is not "+right.Source())
	case ch.lang == code.Python && strings.HasSuffix(n.Name, "="):
		words = either(short(left), "equals "+short(right), "does not equal "+short(right))
	default:
		words = either(short(left), "is "+short(right), "is not "+short(right))
	}
	if isNegated {
		words.yes, words.no = words.no, words.yes
	}
	return words
}

// wordPattern leaves out a pattern's fields, which are tests of their own. That a value does
// not match one of many cases is nothing that anyone would say.
func wordPattern(p *route.Point) phrase {
	pattern := walk.Shorten(p.Node.Source(), pointWidth)
	if p.Node.Is(ir.Call) {
		pattern = p.Node.Kid(0).Text
	} else if p.Node.Is(ir.Record) {
		pattern = p.Node.Name
	}
	words := either(short(p.Subject), "is "+quote(pattern), "is not "+quote(pattern))
	if other := map[string]string{"Some": "None", "None": "Some", "Ok": "Err", "Err": "Ok"}[pattern]; other != "" {
		words.no = short(p.Subject) + " is " + quote(other)
	} else if p.Condition.Is(ir.Case) {
		words.no = ""
	}
	return words
}

// nameCall gives a callee alone, if the region calls it in no other way.
func (ch *chart) nameCall(n *ir.Node) string {
	callee := n.Kid(0)
	if n.Is(ir.Call) && len(n.Source()) > 24 && ch.isOnly(n, callee.Name, func(other *ir.Node) bool { return other.Is(ir.Call) && other.Kid(0).Sum == callee.Sum }) {
		return short(callee)
	}
	return short(n)
}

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
	if !ch.isAction(n) && walk.Operation(ch.lang, n) != "push" || isHidden || n.Kid(0).Has(ir.Call, ir.Other) && len(n.Kid(0).Text) > pointWidth/2 {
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

// inSwitch reports whether a break in the region may only leave a switch around it.
func (ch *chart) inSwitch() bool {
	for n := range ir.Own(ch.scope.Kid(1)) {
		if n.Is(ir.Switch) && n.Holds(ch.after.Code[0]) && ch.lang != code.Rust {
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
		if message := strings.Trim(strings.TrimLeft(part.Source(), "f"), "\"'`"); part.Is(ir.String, ir.Template) && strings.Count(message, " ") > 1 {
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
	case result.Is(ir.Null, ir.Bool, ir.Number, ir.String) && !ch.isOnly(n, "return", func(other *ir.Node) bool {
		return isOther(other) && !other.Kid(0).Is(ir.Bool, ir.Number, ir.String, ir.New) && !walk.IsRejection(ch.lang, ch.after, other)
	}):
		return phrase{}
	}
	return passive(short(result), "returned", 4)
}

func (ch *chart) onlyPassesOn(exit *ir.Node) bool {
	for n := range ir.Own(ch.after.Code...) {
		if passesErrorOn(n) && n.Kid(2).Kid(0).Sum == exit.Sum {
			return true
		}
	}
	return false
}
