package behaviour

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The words for what code finds out: its tests, patterns and failures.

func (ch *chart) nameTest(p *route.Point) phrase {
	n := p.Node
	if n.Is(ir.Bool) || n.Has(ir.Assign, ir.Block) || p.Shifts || p.Kind == route.Fails && !ch.isHandled(p) || p.Kind == route.Holds && ch.namesOtherError(n) {
		return phrase{}
	}
	return ch.wordTest(p)
}

// namesOtherError reports whether a test is about a Go error whose name the region goes on to give to another.
func (ch *chart) namesOtherError(test *ir.Node) bool {
	return ch.lang == code.Go && slices.ContainsFunc(ir.Names(test), func(name string) bool {
		return walk.IsError(name) && ir.Any(ir.Own(ch.after.Code...), func(n *ir.Node) bool {
			return n.Is(ir.Assign) && n.Line > test.Line && slices.Contains(ir.Names(n.Kid(0)), name)
		})
	})
}

// isHandled reports whether a failure is likely, and what becomes of it can be seen in the region.
func (ch *chart) isHandled(failure *route.Point) bool {
	if strings.Count(sourceOf(ch.after), failure.Node.Source()) > 1 {
		return false // which of them fails?
	} else if isInLoop(failure.Node, ch.after) {
		return false // in which rounds?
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
