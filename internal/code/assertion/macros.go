package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Rust projects often write tests with macros of their own: one that takes the test as a
// closure, or one that takes a row of a table.

// openMacros reads the arguments of the macros on some lines, and of those that stand as
// statements in a function there.
func openMacros(file *ir.Node, lines []int) {
	file.Walk(func(n *ir.Node) bool {
		if n.IsMacro() && overlaps(lines, n.Line, n.End) {
			n.OpenMacro()
		} else if n.Is(ir.Func) && overlaps(lines, n.Line, n.End) {
			n.Walk(func(inner *ir.Node) bool {
				if inner.IsMacro() && inner.Whole != "" {
					inner.OpenMacro()
				}
				return true
			})
		}
		return !n.Is(ir.Func)
	})
}

// MacroTables returns a table for each macro that is called outside any function with a name,
// some inputs and an outcome. It has the rows on some lines, and those just beside them. A last
// argument that is a text may as well be an input, so it counts as no outcome.
func MacroTables(file *ir.Node, source string, lines []int) (tables []Table) {
	const beside = 4
	text := strings.Split(source, "\n")
	for n := range ir.Own(file) {
		if !n.IsMacro() || !overlaps(lines, n.Line-beside, n.End+beside) || doesNotCount().MatchString(heading(text, n)) {
			continue
		}
		n.OpenMacro()
		args := n.Kids[1:]
		if len(args) < 3 || !args[0].Is(ir.Name) || !isWritten(args[1]) {
			continue
		}
		i := slices.IndexFunc(tables, func(t Table) bool { return t.Test == n.Kid(0).Name })
		if i < 0 {
			i, tables = len(tables), append(tables, Table{Test: n.Kid(0).Name, Column: Gap})
		}
		if last := args[len(args)-1]; last.Is(ir.Bool, ir.Number) || last.Is(ir.Name) && strings.Contains(last.Name, "::") {
			unnamed := &ir.Node{Kids: slices.Delete(slices.Clone(n.Kids), 1, 2)}
			tables[i].Rows = append(tables[i].Rows, Row{ir.OneLine(withGap(unnamed, len(args)-2).Text), last.Source(), n.Line, n.End})
		}
	}
	return tables
}
