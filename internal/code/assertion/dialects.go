package assertion

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// Each library of assertions has its own way to say the same few things. They are all read as
// the names that [matched] knows.

// synonyms are by their spelling in lower case.
var synonyms = map[string]string{
	// Truth and AssertJ
	"isequalto": "equal", "istrue": "true", "isfalse": "false", "isnull": "null", "isnotnull": "notnull", "hassize": "size", "contains": "holds",
	"issameinstanceas": "same", "issameas": "same", "isnotsameinstanceas": "notsame", "isnotsameas": "notsame", "doesnotcontain": "notholds",
	// Hamcrest
	"is": "equal", "equalto": "equal", "nullvalue": "null", "notnullvalue": "notnull", "containsstring": "holds",
	// Jest and Chai
	"benull": "null", "beundefined": "undefined", "notbenull": "notnull", "betruthy": "true", "befalsy": "false", "eql": "equal",
	// AVA and tap
	"truthy": "true", "falsy": "false", "notok": "false", "notthrows": "notthrow", "strictsame": "equal",
}

func synonymOf(name string) string {
	name = strings.ToLower(name)
	if known, ok := synonyms[name]; ok {
		return known
	}
	return name
}

// isFluent reports whether a call ends a chain that starts with assertThat or one of its kin.
func isFluent(n *ir.Node) bool {
	return strings.HasPrefix(n.Text, "assert") && n.Kid(0).Is(ir.Member) && n.Kid(0).Kid(0).Is(ir.Call)
}

// fluent reads assertThat(x).isEqualTo(y) and its kin. A longer chain is about some part of x, and is not understood.
func fluent(n *ir.Node) Assertion {
	start := n.Kid(0).Kid(0)
	switch {
	case len(start.Kids) != 2:
	case start.Kid(0).Text == "assertThat":
		return matched(synonymOf(n.Kid(0).Name), append([]*ir.Node{start.Kid(1)}, n.Kids[1:]...))
	case start.Kid(0).Text == "assertThatThrownBy":
		return called(start.Kids[1:], Throws)
	}
	return Assertion{}
}

// hamcrest reads the arguments of assertThat(x, is(y)).
func hamcrest(args []*ir.Node) Assertion {
	if len(args) != 2 || !args[1].Is(ir.Call) {
		return Assertion{}
	}
	matcher := args[1]
	if inner := matcher.Kid(1); matcher.Kid(0).Name == "is" && inner.Is(ir.Call) {
		matcher = inner
	}
	name, isKnown := synonyms[strings.ToLower(matcher.Kid(0).Name)]
	if !isKnown {
		return Assertion{}
	}
	return matched(name, append(args[:1:1], matcher.Kids[1:]...))
}

// expectation reads Jest's expect(x).toBe(y), and Chai's expect(x).to.equal(y).
func expectation(n *ir.Node) Assertion {
	matcher, expect := n.Kid(0), n.Kid(0).Kid(0)
	name := strings.TrimPrefix(strings.ToLower(matcher.Name), "to")
	for ; expect.Is(ir.Member) && walk.Mentions("not to be deep", expect.Name); expect = expect.Kid(0) {
		if expect.Name == "not" {
			name = "not" + name
		}
	}
	if !matcher.Is(ir.Member) || !expect.Is(ir.Call) || expect.Kid(0).Text != "expect" || expect.Kid(1) == nil {
		return Assertion{}
	}
	return matched(synonymOf(name), append([]*ir.Node{expect.Kid(1)}, n.Kids[1:]...))
}

// ofContext has the assertions that AVA and tap put on a test's t.
const ofContext = "is not true false truthy falsy ok notOk equal notEqual deepEqual notDeepEqual same notSame strictSame like match notMatch " +
	"regex notRegex throws throwsAsync notThrows notThrowsAsync rejects resolves snapshot assert plan pass fail end"

// isOfContext reports whether a callee is such an assertion, or one of those that Node puts there.
func isOfContext(callee *ir.Node) bool {
	return callee.Is(ir.Member) && (callee.Kid(0).Text == "t.assert" || callee.Kid(0).Text == "t" && walk.Mentions(ofContext, callee.Name))
}

// contextual reads a call of one.
func contextual(n *ir.Node) Assertion {
	name := synonymOf(n.Kid(0).Name)
	if name == "same" {
		name = "equal" // tap compares what is in them
	}
	return matched(name, n.Kids[1:])
}

// derived returns an expression that asks something of a subject, which is written in place of the X in a pattern.
// It returns nil if the subject would need brackets there.
func derived(subject *ir.Node, pattern string, others ...*ir.Node) *ir.Node {
	if !subject.Is(ir.Name, ir.Call, ir.Member, ir.Index) || strings.HasPrefix(pattern, "X") && (subject.Awaited || IsCast(subject) || strings.HasPrefix(subject.Text, "(")) {
		return nil
	}
	n := &ir.Node{Kind: ir.Other, Kids: append([]*ir.Node{subject}, others...), Text: strings.Replace(pattern, "X", subject.Text, 1), Sum: subject.Sum << 1}
	for _, other := range others {
		n.Sum ^= other.Sum
	}
	return n
}

// measured reads that a subject has a written size.
func measured(pattern string, args []*ir.Node) Assertion {
	if subject := derived(args[0], pattern); subject != nil && len(args) > 1 && args[1].Is(ir.Number) {
		return equal(subject, args[1])
	}
	return Assertion{}
}

// containing reads that a subject holds a written text or item, or does not.
func containing(pattern string, args []*ir.Node, outcome string) Assertion {
	if len(args) != 2 || !isScalar(args[1]) {
		return Assertion{}
	}
	return Assertion{Subject: derived(args[0], pattern+args[1].Text+")", args[1]), Outcome: outcome}
}
