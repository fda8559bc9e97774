// Package assertion reads what a test expects: an expression, its outcome, and the
// statements that lead up to it.
package assertion

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// The outcomes that are no literal.
const (
	True     = "true"
	False    = "false"
	Fails    = "an error"
	Succeeds = "no error"
	Throws   = "it throws"
	Returns  = "it does not throw"
	Null     = "no value"
	NotNull  = "some value"
)

// An Assertion says that an expression has some outcome.
type Assertion struct {
	// Subject is the expression, and Outcome the source of a literal or one of the
	// constants. It is [Returns] if no more is understood.
	Subject *ir.Node
	Outcome string
	// Loosely is set if [True] and [False] stand for whatever counts as that in a condition.
	Loosely bool
	Line    int
}

// read returns what a statement asserts. The subject is nil if the statement is an
// assertion that is not understood.
func read(n *ir.Node) (a Assertion, asserts bool) {
	switch callee := n.Kid(0); {
	case n.Is(ir.Assert):
		a = holds(n.Kid(0), true)
	case n.Is(ir.With) && strings.Contains(strings.ToLower(callee.Text), "raises("):
		if body := n.Kid(1); len(body.Kids) == 1 && body.Kid(0).Is(ir.Call) {
			a = Assertion{Subject: body.Kid(0), Outcome: Throws}
		}
	case !n.Is(ir.Call):
		return a, false
	case strings.HasPrefix(n.Text, "expect"):
		a = expectation(n)
	case strings.HasPrefix(callee.Name, "assert"), callee.Is(ir.Member) && (callee.Kid(0).Text == "assert" || callee.Kid(0).Text == "require"):
		args := n.Kids[1:]
		if len(args) > 0 && args[0].Text == "t" {
			args = args[1:]
		}
		a = matched(strings.TrimPrefix(strings.ToLower(callee.Name), "assert"), args)
	default:
		return a, false
	}
	a.Line = n.Line
	return a, true
}

// holds reads a condition that is to have some truth.
func holds(n *ir.Node, truth bool) Assertion {
	switch {
	case n.Is(ir.Unary) && n.Name == "!":
		return holds(n.Kid(0), !truth)
	case n.Is(ir.Binary) && (n.Name == "==" || n.Name == "===" || n.Name == "is") && truth:
		return equal(n.Kid(0), n.Kid(1))
	case n.Is(ir.Binary) && (n.Name == "!=" || n.Name == "is not") && truth && n.Kid(1).Is(ir.Null):
		return Assertion{Subject: n.Kid(0), Outcome: NotNull}
	case truth:
		return Assertion{Subject: n, Outcome: True, Loosely: !n.IsTest()}
	}
	return Assertion{Subject: n, Outcome: False, Loosely: !n.IsTest()}
}

// equal reads that two things are equal, of which one may be a literal.
func equal(subject, expected *ir.Node) Assertion {
	if isLiteral(subject) {
		subject, expected = expected, subject
	}
	switch {
	case isLiteral(subject):
		return Assertion{}
	case isLiteral(expected):
		return Assertion{Subject: subject, Outcome: outcomeOf(expected)}
	case subject.Is(ir.Name):
		return Assertion{}
	}
	return Assertion{Subject: subject, Outcome: Returns}
}

func isLiteral(n *ir.Node) bool {
	return n.Is(ir.Number, ir.String, ir.Char, ir.Bool, ir.Null) || n.Is(ir.Unary) && n.Name == "-" && n.Kid(0).Is(ir.Number) ||
		n.Is(ir.List) && !slices.ContainsFunc(n.Kids, func(item *ir.Node) bool { return !isLiteral(item) })
}

func outcomeOf(literal *ir.Node) string {
	switch {
	case literal.Is(ir.Null):
		return Null
	case literal.Is(ir.Bool):
		return strings.ToLower(literal.Name)
	}
	return spell(literal)
}

// spell writes a literal in one way for each value, so that outcomes which read
// differently are different.
func spell(n *ir.Node) string {
	var items []string
	for _, item := range n.Kids {
		items = append(items, spell(item))
	}
	switch value, _, isNumber := n.Value(); {
	case n.Is(ir.String, ir.Char):
		return strconv.Quote(n.Name)
	case n.Is(ir.Number) && isNumber && value < 1<<53:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case n.Is(ir.Unary):
		return "-" + items[0]
	case n.Is(ir.List):
		return "[" + strings.Join(items, ", ") + "]"
	}
	return n.Source()
}

// matched reads an assertion by its name, in lower case and without "assert".
func matched(name string, args []*ir.Node) Assertion {
	// JUnit 4 takes a message first, and the others take it last.
	if len(args) == 0 || args[0].Is(ir.String) && len(args) > 1 && !strings.Contains(name, "equal") {
		return Assertion{}
	}
	switch name {
	case "true", "ok":
		return holds(args[0], true)
	case "false":
		return holds(args[0], false)
	case "null", "nil", "isnone", "undefined":
		return Assertion{Subject: args[0], Outcome: Null}
	case "notnull", "notnil", "isnotnone":
		return Assertion{Subject: args[0], Outcome: NotNull}
	case "same", "notsame":
		if len(args) == 2 {
			test := &ir.Node{Kind: ir.Other, Kids: args[:2], Text: args[0].Text + " == " + args[1].Text, Sum: args[0].Sum ^ args[1].Sum<<1}
			return holds(test, name == "same")
		}
	case "throws", "throw", "throwerror":
		return called(args, Throws)
	case "doesnotthrow", "notthrow", "notthrowerror":
		if len(args) == 1 { // or else it may throw something other than what is named
			return called(args, Returns)
		}
	case "equal", "equals", "strictequal", "deepequal", "deepstrictequal", "be":
		if len(args) == 2 || len(args) == 3 && !args[0].Is(ir.String, ir.Name, ir.Binary) && args[2].Is(ir.String, ir.Template) {
			return equal(args[0], args[1])
		}
	}
	return Assertion{}
}

// called reads what becomes of the function of one expression among some arguments.
func called(args []*ir.Node, outcome string) Assertion {
	i := slices.IndexFunc(args, func(n *ir.Node) bool { return n.Is(ir.Func) })
	if i < 0 || len(args[i].Kid(1).Kids) != 1 {
		return Assertion{}
	}
	only := args[i].Kid(1).Kid(0)
	if only.Is(ir.Return) {
		only = only.Kid(0)
	}
	if !only.Is(ir.Call, ir.New) {
		return Assertion{}
	}
	return Assertion{Subject: only, Outcome: outcome}
}

// expectation reads expect(x).toBe(y) and its kin.
func expectation(n *ir.Node) Assertion {
	matcher, expect := n.Kid(0), n.Kid(0).Kid(0)
	name := strings.TrimPrefix(strings.ToLower(matcher.Name), "to")
	if expect.Is(ir.Member) && expect.Name == "not" {
		name, expect = "not"+name, expect.Kid(0)
	}
	if !matcher.Is(ir.Member) || !expect.Is(ir.Call) || expect.Kid(0).Text != "expect" || expect.Kid(1) == nil {
		return Assertion{}
	}
	if name == "benull" || name == "beundefined" {
		name = name[len("be"):]
	}
	return matched(name, append([]*ir.Node{expect.Kid(1)}, n.Kids[1:]...))
}
