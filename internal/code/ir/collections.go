package ir

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Members returns the items of a collection that is written out in texts and numbers, or
// nil. It reports whether they are in order, as those of a set are not.
func Members(n *Node) (items []*Node, ordered bool) {
	switch callee := n.Kid(0); {
	case n.Is(List):
		items, ordered = n.Kids, true
	case n.Is(Record) && strings.HasPrefix(n.Text, "{"):
		items = n.Kids
	case n.Is(New) && n.Name == "Set" && len(n.Kids) == 1:
		items, _ = Members(n.Kid(0))
	case !n.Is(Call):
	case callee.Text == "Set.of", callee.Text == "List.of", callee.Text == "Arrays.asList":
		items, ordered = n.Kids[1:], callee.Text != "Set.of"
	case (callee.Text == "frozenset" || callee.Text == "set") && len(n.Kids) == 2 && n.Kid(1).Is(List, Tuple, Record):
		items = n.Kid(1).Kids
	}
	if slices.ContainsFunc(items, func(item *Node) bool { return !item.Is(String, Number, Char) }) {
		return nil, false
	}
	return items, ordered
}

// IsCollection reports whether a node has [Members].
func IsCollection(n *Node) bool {
	items, _ := Members(n)
	return len(items) > 0
}

// TypeMadeBy names the type of a new set or date, which has operators that look like those of numbers. Else it returns "".
func TypeMadeBy(n *Node) string {
	if n.Is(Call) && (n.Kid(0).Text == "set" || n.Kid(0).Text == "frozenset" || n.Kid(0).Text == "Counter") {
		return "set"
	} else if n.Is(New) && n.Name == "Date" {
		return n.Name
	}
	return ""
}

var (
	emptyTable = lazy.Regexp(`^(\{\}|(set|dict|Counter)\(\)|defaultdict\(\w*\)|Object\.create\(null\)|make\(map\[.*|map\[.*\{\}|` +
		`new \w*(Set|Map)(<.*>)?\(\d*\)|[\w:]*(Set|Map)::(<.*>::)?(new|default|with_capacity)\(.*)$`)
	emptySequence = lazy.Regexp(`^(\[\]|(list|deque|List\.of|Set\.of|Collections\.empty(List|Set)|(Vec|VecDeque|String)::new)\(\)|make\(\[\][^,]*, 0(, .*)?\)|` +
		`new (ArrayList|ArrayDeque|LinkedList|StringBuilder)(<.*>)?\(\))$`)
)

// IsEmptyTable recognises the making of a set or a map with nothing in it.
func IsEmptyTable(n *Node) bool { return mayMakeCollection(n) && emptyTable().MatchString(n.Source()) }

// IsEmpty recognises the making of any collection with nothing in it.
func IsEmpty(n *Node) bool {
	if !mayMakeCollection(n) {
		return false
	}
	source := n.Source()
	return emptyTable().MatchString(source) || emptySequence().MatchString(source)
}

// mayMakeCollection spares most calls a search, since runs ask this of each.
func mayMakeCollection(n *Node) bool {
	if !n.Is(Call) {
		return n.Is(New, Record, List)
	}
	callee := n.Kid(0)
	return callee.Is(Name) && (len(n.Kids) == 1 || callee.Name == "make" || callee.Name == "defaultdict" || strings.Contains(callee.Name, "::")) || callee.Text == "Object.create" ||
		len(n.Kids) == 1 && (callee.Name == "of" || strings.HasPrefix(callee.Name, "empty"))
}
