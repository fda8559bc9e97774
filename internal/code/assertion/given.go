package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Each test framework has its own way to give a test its rows.

var (
	methodSource = lazy.Regexp(`@MethodSource\("(\w+)"\)`)
	// valueSource matches the lists that need no conversion to the parameter's type.
	valueSource = lazy.Regexp(`(?s)@ValueSource\(\s*(?:strings|ints|booleans)\s*=\s*(\{(?:` + quoted + `|[^"'}])*\})\s*\)`)
)

// rowsGiven returns the rows that a test gets from Jest's each, pytest's parametrize or JUnit's sources.
func (f *finder) rowsGiven(statement, test *ir.Node) rowSet {
	names, each := patternsOf(test), statement.Kid(0)
	switch {
	case len(names) == 0, slices.ContainsFunc(test.Kid(0).Kids, hasDefault):
		return rowSet{}
	case statement.Is(ir.Call) && slices.Contains(statement.Kids, test) && each.Is(ir.Call) && each.Kid(0).Name == "each" && each.Kid(1).Is(ir.List):
		items := each.Kid(1).Kids
		if len(names) > 1 || slices.ContainsFunc(items, func(item *ir.Node) bool { return item.Is(ir.List) }) {
			return rowsFrom(names, items, true)
		}
		return rowsFor(names[0], items)
	case strings.HasPrefix(test.Type, "@pytest.mark.parametrize("):
		return rowsOfPytest(test.Type[1:], firstLineOf(test))
	}
	return f.rowsOfJUnit(test, names)
}

// rowsOfJUnit has no rows if any would be converted on its way to a parameter.
func (f *finder) rowsOfJUnit(test *ir.Node, names []string) (set rowSet) {
	head := commentLine().ReplaceAllString(heading(f.page.lines, test), "")
	if strings.Contains(test.Kid(0).Text, "@") || strings.Contains(head, "/*") {
		return rowSet{}
	}
	var items []*ir.Node
	for _, found := range methodSource().FindAllStringSubmatch(head, -1) {
		items = append(items, f.providedBy(found[1])...)
	}
	set = rowsFrom(names, items, true)
	if found := valueSource().FindStringSubmatch(head); found != nil {
		set = rowsFrom(names, firstIn(code.Java, "class T { Object[] rows = "+found[1]+"; }", ir.List, 0).Kids, false)
	}
	for _, row := range set.rows {
		for i, value := range row {
			if isConverted(value, test.Kid(0).Kid(i).Type) {
				return rowSet{}
			}
		}
	}
	return set
}

// rowsOfPytest reads a test's decorators, if they are one call of parametrize that gives plain values.
func rowsOfPytest(decorators string, line int) rowSet {
	call := firstIn(code.Python, decorators, ir.Call, line)
	if call.Text != decorators || len(call.Kids) != 3 || !call.Kid(1).Is(ir.String) || !call.Kid(2).Is(ir.List, ir.Tuple) || strings.Contains(decorators, "pytest.param(") {
		return rowSet{}
	}
	names := strings.FieldsFunc(call.Kid(1).Name, func(r rune) bool { return r == ',' || r == ' ' })
	return rowsFrom(names, call.Kid(2).Kids, strings.Contains(call.Kid(1).Name, ","))
}

// firstIn returns the first node of a kind in some source that starts on a line, or else an empty node. If that
// line is 0, its nodes are on none.
func firstIn(lang code.Language, source string, kind ir.Kind, line int) *ir.Node {
	found := &ir.Node{}
	if tree, err := code.Parse(lang, source); err == nil {
		ir.Lower(lang, tree).Walk(func(n *ir.Node) bool {
			if n.Line, n.End = n.Line+line-1, n.End+line-1; line == 0 {
				n.Line, n.End = 0, 0
			}
			if n.Is(kind) && !found.Is(kind) {
				found = n
			}
			return true
		})
	}
	return found
}

// providedBy returns the rows of a Java method that does nothing but return a stream of Arguments.of.
func (f *finder) providedBy(method string) (items []*ir.Node) {
	if ir.Bindings(f.file)[method] != 1 {
		return nil // another class has one of that name
	}
	for fn := range ir.Own(f.file) {
		if only := fn.Kid(1).Kid(0); fn.Is(ir.Func) && fn.Name == method && only.Is(ir.Return) && only.Kid(0).Is(ir.Call) && only.Kid(0).Kid(0).Text == "Stream.of" {
			for _, row := range only.Kid(0).Kids[1:] {
				if row.Is(ir.Call) && walk.Mentions("Arguments.of arguments", row.Kid(0).Text) {
					items = append(items, &ir.Node{Kind: ir.List, Kids: row.Kids[1:]})
				}
			}
		}
	}
	return items
}

func hasDefault(parameter *ir.Node) bool { return parameter.Is(ir.Param) && parameter.Kid(0) != nil }

// patternsOf returns the name of each of a function's parameters, or the pattern that stands for one.
func patternsOf(fn *ir.Node) (patterns []string) {
	for i := 0; fn.Kid(0).Kid(i) != nil; i++ {
		if parameter := fn.Kid(0).Kid(i); parameter.Is(ir.Param) && parameter.Name != "" {
			patterns = append(patterns, parameter.Name)
		} else {
			patterns = append(patterns, parameter.Text)
		}
	}
	return patterns
}

// firstLineOf returns the line of a statement, or of its first decorator.
func firstLineOf(n *ir.Node) int {
	if n.Is(ir.Func) && strings.HasPrefix(n.Type, "@") {
		return n.Line - 1 - strings.Count(n.Type, "\n")
	}
	return n.Line
}
