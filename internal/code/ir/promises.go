package ir

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// awaited drops an await, and marks what it waits for.
func awaited(l *lowerer, src *code.Node, n *Node) *Node {
	n = unwrap(l, src, n)
	n.Awaited = true
	return n
}

// asyncHead matches that word after nothing but other modifiers, such as Rust's pub(crate).
var asyncHead = lazy.Regexp(`^(\w+(\([\w: ]+\))?\s+)*async\b`)

// IsAsync reports whether a node is a function that is declared async.
func (n *Node) IsAsync() bool { return n.Is(Func) && asyncHead().MatchString(n.Text) }

// bodyReaders are the methods of a fetched response, each of which gives a promise.
var bodyReaders = []string{"json", "text", "blob", "arrayBuffer", "formData"}

// Unawaited returns the calls in some versions of a file that give a promise, and are not
// awaited on the spot. Such a call has neither finished nor failed when the next line runs.
func Unawaited(versions ...*Node) map[*Node]bool {
	if !slices.ContainsFunc(versions, func(file *Node) bool {
		return strings.Contains(file.Text, "await") || strings.Contains(file.Text, "async") || strings.Contains(file.Text, ".catch(")
	}) {
		return nil
	}
	all, pending := &Node{Kind: Group, Kids: versions}, map[*Node]bool{}
	promising := promisingNames(all)
	fetches := promising["fetch()"]
	mark := func(n *Node) {
		if n.Is(Call) && !n.Awaited {
			pending[n] = true
		}
	}
	all.Walk(func(n *Node) bool {
		switch callee := n.Kid(0); {
		case n.Is(Assign) && callee.Is(Name) && promising[callee.Name]:
			mark(n.Kid(1))
		case n.Is(Member) && (n.Name == "then" || n.Name == "catch" || n.Name == "finally"):
			mark(n.Kid(0))
		case !n.Is(Call):
		case promising[callee.Text+"()"], fetches && (callee.Text == "fetch" || len(n.Kids) == 1 && callee.Is(Member) && slices.Contains(bodyReaders, callee.Name)):
			mark(n)
		case strings.HasPrefix(callee.Text, "Promise.") || strings.HasPrefix(callee.Text, "asyncio."):
			for argument := range Own(n.Kids[1:]...) {
				mark(argument)
			}
		}
		return true
	})
	return pending
}

// promisingNames returns the variables that are awaited, and with "()" the callees that are
// awaited somewhere or declared async.
func promisingNames(file *Node) map[string]bool {
	names := map[string]bool{}
	file.Walk(func(n *Node) bool {
		switch {
		case n.Awaited && n.Is(Name):
			names[n.Name] = true
		case n.Awaited && n.Is(Call):
			names[n.Kid(0).Text+"()"] = true
		case n.Name != "" && n.IsAsync():
			names[n.Name+"()"], names["this."+n.Name+"()"], names["self."+n.Name+"()"] = true, true, true
		}
		return true
	})
	return names
}
