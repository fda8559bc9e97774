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
	// Not starts an outcome that is anything but the word for no value which follows.
	Not = "not "
)

// nulls has each language's words for no value, by the assertion that is named for them.
var nulls = map[string]string{"null": "null", "nil": "nil", "isnone": "None", "undefined": "undefined"}

// An Assertion says that an expression has some outcome.
type Assertion struct {
	// Subject is the expression, and Outcome the source of a literal or one of the
	// constants. It is [Returns] if no more is understood.
	Subject *ir.Node
	Outcome string
	// Loosely is set if [True] and [False] stand for whatever counts as that in a condition.
	Loosely bool
	// IsNamed is set if the outcome is a constant or a variable, whose value is not known.
	IsNamed bool
	// HasGap is set if the subject is a call with a [Gap].
	HasGap bool
	// Result is the outcome in full, if that is a text or a structure.
	Result Result
	Line   int
	// sides are two things that are said to be equal, if neither is written out.
	sides []*ir.Node
	// after is how many steps of its scene come before it.
	after int
}

// IsNull reports whether the outcome is a word for no value.
func (a Assertion) IsNull() bool { return ir.IsNullWord(a.Outcome) }

// IsValue reports whether the outcome is one value.
func (a Assertion) IsValue() bool {
	return a.Outcome != Throws && a.Outcome != Returns && !strings.HasPrefix(a.Outcome, Not)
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
	case isCheck(n):
		a = checked(n)
	case n.Declares() && n.Kid(1).Is(ir.Call) && n.Kid(1).Kid(0).Name == "assertThrows":
		a = called(n.Kid(1).Kids[1:], Throws)
	case !n.Is(ir.Call):
		return a, false
	case isFluent(n):
		a = fluent(n)
	case isOfContext(callee):
		a = contextual(n)
	case strings.HasPrefix(n.Text, "expect"):
		a = expectation(n)
	case strings.HasPrefix(callee.Name, "assert"), n.IsMacro() && strings.HasPrefix(callee.Name, "eq"), callee.Is(ir.Member) && (callee.Kid(0).Text == "assert" || callee.Kid(0).Text == "require"):
		args := n.Kids[1:]
		if len(args) > 0 && args[0].Text == "t" {
			args = args[1:]
		}
		name := strings.Trim(strings.TrimPrefix(strings.ToLower(callee.Name), "assert"), "_!")
		if a = matched(name, args); a.Subject == nil && callee.Is(ir.Name) && len(args) == 2 && strings.HasPrefix(name, "eq") {
			a = equal(args[0], args[1]) // a project's own
		} else if callee.Name == "equal" && a.IsNull() {
			a = Assertion{} // it takes null for undefined
		}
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
	case n.Is(ir.Binary) && n.Name == "==" && (n.Kid(1).Name == "null" || n.Kid(1).Name == "undefined") && n.Kid(1).Is(ir.Null):
		return Assertion{Subject: n, Outcome: strconv.FormatBool(truth)} // it holds of both
	case n.Is(ir.Binary) && (n.Name == "==" || n.Name == "===" || n.Name == "is") && truth:
		return equal(n.Kid(0), n.Kid(1))
	case n.Is(ir.Binary) && (n.Name == "!=" || n.Name == "is not") && truth && n.Kid(1).Is(ir.Null):
		return Assertion{Subject: n.Kid(0), Outcome: Not + n.Kid(1).Name}
	case truth:
		return Assertion{Subject: n, Outcome: True, Loosely: !n.IsTest()}
	}
	return Assertion{Subject: n, Outcome: False, Loosely: !n.IsTest()}
}

// equal reads that two things are equal, of which one may be written out.
func equal(subject, expected *ir.Node) Assertion {
	if subject, expected = asLiteral(subject), asLiteral(expected); isWritten(subject) {
		subject, expected = expected, subject
	}
	switch {
	case isWritten(subject):
		return Assertion{}
	case isLiteral(expected):
		return Assertion{Subject: subject, Outcome: outcomeOf(expected), Result: resultOf(expected)}
	case isWritten(expected):
		return Assertion{Subject: subject, Outcome: Returns, Result: resultOf(expected)}
	case subject.Is(ir.Name):
		return Assertion{sides: []*ir.Node{subject, expected}}
	}
	return Assertion{Subject: subject, Outcome: Returns, sides: []*ir.Node{subject, expected}}
}

func isWritten(n *ir.Node) bool { return isLiteral(n) || resultOf(n) != Result{} }

func isScalar(n *ir.Node) bool {
	return n.Is(ir.Number, ir.String, ir.Char, ir.Bool, ir.Null) || n.Is(ir.Unary) && n.Name == "-" && n.Kid(0).Is(ir.Number)
}

func isLiteral(n *ir.Node) bool {
	return isScalar(n) || n.Is(ir.List) && !slices.ContainsFunc(n.Kids, func(item *ir.Node) bool { return !isLiteral(item) })
}

func outcomeOf(literal *ir.Node) string {
	switch {
	case literal.Is(ir.Null):
		return literal.Name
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
		return Assertion{Subject: args[0], Outcome: nulls[name]}
	case "notnull", "notnil", "isnotnone":
		return Assertion{Subject: args[0], Outcome: Not + nulls[strings.Replace(name, "not", "", 1)]}
	case "noerror":
		return Assertion{Subject: args[0], Outcome: Succeeds}
	case "error", "errorcontains", "erroris", "erroras", "equalerror":
		return Assertion{Subject: args[0], Outcome: Fails}
	case "same", "notsame":
		if len(args) == 2 {
			test := &ir.Node{Kind: ir.Other, Kids: args[:2], Text: args[0].Text + " == " + args[1].Text, Sum: args[0].Sum ^ args[1].Sum<<1}
			return holds(test, name == "same")
		}
	case "that":
		return hamcrest(args)
	case "havelength", "size", "len":
		return measured(map[string]string{"havelength": "X.length", "size": "X.size()", "len": "len(X)"}[name], args)
	case "contain", "notcontain", "holds", "notholds", "contains", "notcontains":
		kind, isDenied := strings.CutPrefix(name, "not")
		return containing(map[string]string{"contain": "X.includes(", "holds": "X.contains(", "contains": "Contains(X, "}[kind], args, strconv.FormatBool(!isDenied))
	case "throws", "throw", "throwerror":
		return called(args, Throws)
	case "doesnotthrow", "notthrow", "notthrowerror":
		if len(args) == 1 { // or else it may throw something other than what is named
			return called(args, Returns)
		}
	case "matchinlinesnapshot":
		if snapshot, isPlain := strings.CutPrefix(args[len(args)-1].Text, "`"); isPlain && len(args) == 2 && !strings.Contains(snapshot, "${") {
			return Assertion{Subject: args[0], Outcome: Returns, Result: snapshotResult(strings.TrimSuffix(snapshot, "`"))}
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
