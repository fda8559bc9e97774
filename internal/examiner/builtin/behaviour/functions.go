package behaviour

import (
	"iter"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// editedFunctions yields each named function that the edit wrote or changed, after its old self. That is nil unless
// just one has its name.
func (c *change) editedFunctions() iter.Seq2[*ir.Node, *ir.Node] {
	return func(yield func(was, is *ir.Node) bool) {
		old, kept := namedFunctionsIn(c.old.root), namedFunctionsIn(c.now.root)
		edited := slices.DeleteFunc(slices.Clone(kept), func(fn *ir.Node) bool { return !c.changed[fn] })
		// One that only gained lines is on no changed line of the old side.
		old = slices.DeleteFunc(old, func(fn *ir.Node) bool {
			return !c.changed[fn] && slices.ContainsFunc(kept, func(other *ir.Node) bool { return other.Sum == fn.Sum })
		})
		for _, fn := range edited {
			was, isOne := sole(old, func(other *ir.Node) bool { return other.Name == fn.Name })
			if !isOne {
				was = nil
			}
			if !yield(was, fn) {
				return
			}
		}
	}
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
