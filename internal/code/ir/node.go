// Package ir lowers a syntax tree into one shape for every language: few kinds
// of node, each with fixed slots. A language is a table of rules. Whatever has
// no rule becomes [Other], so that nothing is mistaken for what it is not.
package ir

import (
	"iter"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Kind says what a node is, and with it what its slots hold.
type Kind uint8

// The kinds of node. Brackets list the slots; an absent part is nil.
const (
	Other      Kind = iota // not understood; [its parts...]
	Nop                    // does nothing when it runs
	Number                 // Name is the literal
	String                 // Name is the decoded text, which is ASCII
	Char                   // Name is the decoded character
	Bool                   // Name is the literal
	Null                   // Name is the literal
	Name                   // a variable, a constant or a path
	Member                 // [object]; Name is the field
	Index                  // [object, index]
	Slice                  // [object, from, to]
	Call                   // [callee, arguments...]
	Keyword                // [value]; Name is the parameter
	New                    // [arguments...]; Name is the type
	Record                 // [fields...]; a literal struct, map or object
	List                   // [items...]
	Tuple                  // [items...]
	Template               // [parts...]; an interpolated string
	Range                  // [from, to]; Name is .. or ..=
	Unary                  // [operand]; Name is the operator
	Binary                 // [left, right]; Name is the operator, spelt as in C
	Borrow                 // [operand]; lends it for writing
	Propagate              // [operand]; returns early if it is an error
	Is                     // [operand]; Name is the type that it is tested for
	Quantifier             // [variable, collection, test]; Name is any or all
	Match                  // [pattern or Case, value]
	Func                   // [List of Param, Block]
	Param                  // [default]
	Block                  // [statements...]; its value is that of the last
	Group                  // [statements...] that share the enclosing scope
	Assign                 // [target, value, else]; Name is the operator
	If                     // [init, condition, then, else]
	Loop                   // [init, condition, post, body, else]; Name may be "do"
	Each                   // [target, collection, body, else]; Name is the keyword
	Switch                 // [init, subject, Case...]
	Case                   // [List of patterns, guard, body]; no pattern is the default
	Return                 // [value]
	Throw                  // [value, cause]
	Break                  // [label]
	Continue               // [label]
	Assert                 // [condition]
	Defer                  // [call]
	Try                    // [body, else, finally, Catch...]
	Catch                  // [body, types...]; Name is the variable
	With                   // [List of resources, body, Group from [Node.Release]]
	Effect                 // [parts...]; a statement that acts elsewhere and goes on
	Select                 // [Case...]; Go's, whose patterns are sends and receives
)

// Operators of an [Assign] that bring a variable into being.
const (
	Declare  = ":="    // in the enclosing block
	Constant = "const" // likewise, and never assigned again
)

// As starts the operator of a [Unary] that converts to the type after it.
const As = "as "

// Marks that a node's Name can hold.
const (
	Falls   = "falls" // a Case that runs on into the next
	Binds   = "binds" // a Case whose patterns declare variables
	Class   = "class" // a Block of members
	OfTypes = "types" // a Switch whose patterns are types

	communicates = "communicates" // a Case of a Select, other than its default
)

// A Node is one expression or statement.
type Node struct {
	Kind Kind
	// Optional is set on a Member, Index or Call that is written with ?.
	// and on a Param that is a named result.
	Optional bool
	// Awaited is set on the operand of an await.
	Awaited bool
	// Opens counts the resources that start the body of a Try.
	Opens int32
	Name  string
	// Type is the declared type of a Param or an Assign, or in Go, Rust and Java a Func's result, as written.
	Type string
	Kids []*Node
	// Text is the source, from Line to End. Whole is the source of the
	// statement, if the node is one.
	Text, Whole string
	Line, End   int
	// Sum is equal for nodes that differ only in layout and comments.
	Sum uint64
}

// Kid returns slot i, or nil.
func (n *Node) Kid(i int) *Node {
	if n == nil || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}

// Is reports whether n is present and of one of the kinds.
func (n *Node) Is(kinds ...Kind) bool {
	if n == nil {
		return false
	}
	for _, k := range kinds {
		if n.Kind == k {
			return true
		}
	}
	return false
}

// Walk calls visit on n and, wherever visit returns true, on what is below.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, k := range n.Kids {
			k.Walk(visit)
		}
	}
}

// Own yields the nodes that run as part of the given ones. That leaves out the
// inside of a nested function, unless the function is deferred.
func Own(nodes ...*Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more := true
		var visit func(*Node) bool
		visit = func(n *Node) bool {
			more = more && yield(n)
			if body := n.DeferredBody(); more && body != nil {
				body.Walk(visit)
				return false
			}
			return more && n.Kind != Func
		}
		for _, n := range nodes {
			n.Walk(visit)
		}
	}
}

// Any reports whether one of some nodes passes a test.
func Any(nodes iter.Seq[*Node], passes func(*Node) bool) bool {
	for n := range nodes {
		if passes(n) {
			return true
		}
	}
	return false
}

// Has reports whether a node of one of the kinds runs as part of n.
func (n *Node) Has(kinds ...Kind) bool {
	return Any(Own(n), func(d *Node) bool { return d.Is(kinds...) })
}

// Holds reports whether a node is n, or lies anywhere below it.
func (n *Node) Holds(part *Node) (found bool) {
	n.Walk(func(d *Node) bool {
		found = found || d == part
		return !found
	})
	return found
}

// DeferredBody returns the body of `defer func() { ... }()`, or nil.
func (n *Node) DeferredBody() *Node {
	if call := n.Kid(0); n.Is(Defer) && call.Is(Call) && len(call.Kids) == 1 && call.Kid(0).Is(Func) {
		return call.Kid(0).Kid(1)
	}
	return nil
}

// Condition returns the test that a node branches on, or nil.
func (n *Node) Condition() *Node {
	switch n.Kind {
	case If, Loop, Case:
		return n.Kid(1)
	case Assert:
		return n.Kid(0)
	}
	return nil
}

// Communication returns the send or the receive of a Case of a Select, with any assignment of it, or nil.
func (n *Node) Communication() *Node {
	if n.Is(Case) && n.Name == communicates {
		return n.Kid(0).Kid(0)
	}
	return nil
}

// Declares reports whether n brings a variable into being.
func (n *Node) Declares() bool {
	return n.Is(Assign) && (n.Name == Declare || n.Name == Constant)
}

// IsTest reports whether n compares values or combines tests.
func (n *Node) IsTest() bool {
	if n.Is(Is, Match, Quantifier) {
		return true
	}
	if n.Is(Unary, Binary) {
		switch n.Name {
		case "!", "&&", "||", "==", "!=", "===", "!==", "<", "<=", ">", ">=", "in", "not in", "is", "is not":
			return true
		}
	}
	return false
}

// Source returns the node's text on one line.
func (n *Node) Source() string { return OneLine(n.Text) }

// keptApart matches an empty comment in a chain of calls, which only keeps a formatter from joining the lines.
var keptApart = lazy.Regexp(`\s*//\s*\n\s*\.`)

// OneLine joins the lines of a piece of source, without whole-line comments.
func OneLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	var b strings.Builder
	last := byte('(')
	if strings.Contains(text, "//") { // runs ask for a source all the time
		text = keptApart().ReplaceAllString(text, "\n.")
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") {
			continue
		}
		if last != '(' && last != '[' && last != '.' && !strings.ContainsRune(").]", rune(line[0])) {
			b.WriteByte(' ')
		}
		b.WriteString(line)
		last = line[len(line)-1]
	}
	return strings.ReplaceAll(b.String(), ",)", ")")
}

// Salt mixes a number into the Sum of every use of the given names, and of all
// that holds one, so that a changed constant shows wherever it is used.
func (n *Node) Salt(names map[string]uint64) { n.seal(names) }

// seal computes Sum, from the leaves up.
func (n *Node) seal(salt map[string]uint64) uint64 {
	const prime = 1099511628211
	if n == nil {
		return prime
	}
	sum := uint64(n.Kind) + uint64(n.Opens)<<9 + 14695981039346656037
	if n.Optional {
		sum += 128
	}
	if n.Awaited {
		sum += 256
	}
	if n.Kind == Name {
		sum += salt[n.Name]
	}
	for i := range len(n.Name) {
		sum = (sum*prime ^ uint64(n.Name[i])) * prime
	}
	for _, k := range n.Kids {
		sum = (sum*prime ^ k.seal(salt)) * prime
		sum ^= sum >> 29
	}
	n.Sum = sum
	return sum
}
