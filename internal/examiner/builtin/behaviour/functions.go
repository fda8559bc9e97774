package behaviour

import (
	"iter"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A revision is a named function that the edit wrote or changed, and its old self. That is nil unless just one has its name.
type revision struct{ was, is *ir.Node }

// editedFunctions yields each revision of a file.
func (c *change) editedFunctions() iter.Seq2[*ir.Node, *ir.Node] {
	if c.revisions == nil {
		c.revisions = c.findRevisions()
	}
	return func(yield func(was, is *ir.Node) bool) {
		for _, r := range c.revisions {
			if !yield(r.was, r.is) {
				return
			}
		}
	}
}

func (c *change) findRevisions() []revision {
	old, kept, found := namedFunctionsIn(c.old.root), namedFunctionsIn(c.now.root), []revision{}
	// One that only gained lines is on no changed line of the old side.
	old = slices.DeleteFunc(old, func(fn *ir.Node) bool {
		return !c.changed[fn] && slices.ContainsFunc(kept, func(other *ir.Node) bool { return other.Sum == fn.Sum })
	})
	for _, fn := range slices.DeleteFunc(kept, func(fn *ir.Node) bool { return !c.changed[fn] }) {
		was, isOne := sole(old, func(other *ir.Node) bool { return other.Name == fn.Name })
		if !isOne {
			was = nil
		}
		found = append(found, revision{was, fn})
	}
	return found
}

func namedFunctionsIn(file *ir.Node) (found []*ir.Node) {
	file.Walk(func(n *ir.Node) bool {
		if n.Is(ir.Func) && n.Name != "" {
			found = append(found, n)
		}
		return true
	})
	return found
}

func functionsByName(file *ir.Node) map[string][]*ir.Node {
	functions := map[string][]*ir.Node{}
	for n := range ir.Own(file) {
		if n.Is(ir.Func) && n.Name != "" {
			functions[n.Name] = append(functions[n.Name], n)
		}
	}
	return functions
}

// sole returns the one item that fits, if just one does.
func sole[T any](items []T, fits func(T) bool) (item T, ok bool) {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return items[i], !slices.ContainsFunc(items[i+1:], fits)
	}
	return item, false
}
