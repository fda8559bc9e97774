package assertion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A test that is given rows, or loops over written ones, is read as if it were written out for each.

// maxRows of one test or loop are read, evenly from all.
const maxRows = 24

// A rowSet names some variables, and has a value for each in every row.
type rowSet struct {
	names []string
	rows  [][]*ir.Node
}

// rowsFrom gives each item to one name, or if it spreads its parts to several. There are no rows unless all fit.
func rowsFrom(names []string, items []*ir.Node, spreads bool) rowSet {
	set := rowSet{names: names}
	for _, item := range items {
		row := []*ir.Node{item}
		if spreads {
			row = item.Kids
		}
		if spreads && !item.Is(ir.List, ir.Tuple) || len(row) < len(names) || slices.ContainsFunc(row, isSpread) || slices.ContainsFunc(names, isPattern) {
			return rowSet{}
		}
		set.rows = append(set.rows, row[:len(names)])
	}
	return set
}

// plainPattern matches names that take a list, a tuple or an object apart, with no default or other name for any.
var plainPattern = lazy.Regexp(`^[\[({]?\s*(\w+\s*(,\s*|[\])}]$|$))+[\])}]?$`)

// rowsFor gives each item to a name or to such a pattern.
func rowsFor(pattern string, items []*ir.Node) rowSet {
	names := Words(strings.Trim(pattern, "{}"))
	if !plainPattern().MatchString(pattern) {
		return rowSet{}
	} else if pattern[0] != '{' {
		return rowsFrom(names, items, pattern != names[0])
	}
	var rows []*ir.Node
	for _, item := range items {
		row := &ir.Node{Kind: ir.List}
		for _, name := range names {
			isField := func(n *ir.Node) bool { return strings.HasPrefix(n.Text, name+":") && len(n.Kids) == 2 }
			if at := slices.IndexFunc(item.Kids, isField); at >= 0 && item.Is(ir.Record) && !slices.ContainsFunc(item.Kids, isSpread) {
				row.Kids = append(row.Kids, item.Kids[at].Kid(1))
			}
		}
		rows = append(rows, row)
	}
	return rowsFrom(names, rows, true)
}

func isSpread(n *ir.Node) bool {
	return strings.HasPrefix(n.Text, "...") || strings.HasPrefix(n.Text, "*")
}

func isPattern(name string) bool { return !plainKey().MatchString(name) }

// sample returns the rows to read. Of those that only switch a mode on and off, one will do.
func (set rowSet) sample() (rows [][]*ir.Node) {
	if len(set.names) == 1 && !slices.ContainsFunc(set.rows, func(row []*ir.Node) bool { return !row[0].Is(ir.Bool) }) {
		return set.rows[:min(1, len(set.rows))]
	}
	for i := range min(len(set.rows), maxRows) {
		rows = append(rows, set.rows[i*max(len(set.rows), maxRows)/maxRows])
	}
	return rows
}

// writtenOut returns a body for one row. Each variable gets its value just before its first use, and
// from there on the statements are the row's own. An assertion is placed on the row's line.
func (set rowSet) writtenOut(body, row []*ir.Node) (statements []*ir.Node) {
	var sum uint64
	given := map[string]bool{}
	for _, statement := range body {
		for i, name := range set.names {
			if !given[name] && walk.Mentions(statement.Text, name) {
				step := assignmentOf(name, row[i], statement.Line)
				statements, given[name], sum = append(statements, step), true, sum*31+step.Sum
			}
		}
		if len(given) > 0 {
			own := *statement
			if _, asserts := read(statement); asserts && row[0].Line > 0 {
				own.Line = row[0].Line
			}
			own.Sum, statement = own.Sum^sum, &own
		}
		statements = append(statements, statement)
	}
	return statements
}

func assignmentOf(name string, value *ir.Node, line int) *ir.Node {
	text := name + " = " + value.Text
	n := &ir.Node{Kind: ir.Assign, Name: "=", Kids: []*ir.Node{{Kind: ir.Name, Name: name, Text: name}, value}, Text: text, Whole: text, Line: line, End: line}
	n.Salt(nil)
	return n
}

// unrolled returns the rounds of a loop over a written list that does nothing but assert, or nil. The statements
// below must not use its names.
func (s Scene) unrolled(loop *ir.Node, below []*ir.Node) (statements []*ir.Node) {
	if !loop.Is(ir.Each) || loop.Kid(3) != nil || !onlyAsserts(loop) || mutates(loop) || loop.Has(ir.Break, ir.Continue, ir.Return) {
		return nil
	}
	target, list := loop.Kid(0), cmp.Or(s.valueOf(loop.Kid(1)), loop.Kid(1))
	if loop.Name == "range" && target.Is(ir.Tuple) && target.Kid(0).Text == "_" {
		target = target.Kid(1)
	} else if loop.Name != "of" {
		return nil
	}
	for name := range ir.Bindings(loop) {
		if isUsedIn(below, name) {
			return nil
		}
	}
	if !list.Is(ir.List, ir.Tuple) || target == nil {
		return nil
	}
	set := rowsFor(target.Text, list.Kids)
	for _, row := range set.sample() {
		statements = append(statements, set.writtenOut(loop.Kid(2).Kids, row)...)
	}
	return statements
}

var (
	methodSource = lazy.Regexp(`@MethodSource\("(\w+)"\)`)
	// valueSource matches the lists that need no conversion to the parameter's type.
	valueSource = lazy.Regexp(`(?s)@ValueSource\(\s*(?:strings|ints|booleans)\s*=\s*(\{(?:` + quoted + `|[^"'}])*\})\s*\)`)
)

// rowsGiven returns the rows that a test gets from Jest's each, pytest's parametrize or JUnit's sources.
func (f *finder) rowsGiven(statement, test *ir.Node) rowSet {
	var names []string
	for i := 0; test.Kid(0).Kid(i) != nil; i++ {
		names = append(names, patternOf(test.Kid(0).Kid(i)))
	}
	each := statement.Kid(0)
	switch {
	case len(names) == 0:
		return rowSet{}
	case statement.Is(ir.Call) && slices.Contains(statement.Kids, test) && each.Is(ir.Call) && each.Kid(0).Name == "each" && each.Kid(1).Is(ir.List):
		items := each.Kid(1).Kids
		if len(names) > 1 || slices.ContainsFunc(items, func(item *ir.Node) bool { return item.Is(ir.List) }) {
			return rowsFrom(names, items, true)
		}
		return rowsFor(names[0], items)
	case strings.HasPrefix(test.Type, "@pytest.mark.parametrize("):
		return rowsOfPytest(test.Type[1:])
	}
	head := heading(f.text, test)
	if found := valueSource().FindStringSubmatch(head); found != nil && len(names) == 1 && walk.Mentions("String int boolean", test.Kid(0).Kid(0).Type) {
		return rowsFrom(names, firstIn(code.Java, "class T { Object[] rows = "+found[1]+"; }", ir.List).Kids, false)
	}
	var items []*ir.Node
	for _, found := range methodSource().FindAllStringSubmatch(head, -1) {
		items = append(items, f.providedBy(found[1])...)
	}
	return rowsFrom(names, items, true)
}

// rowsOfPytest reads a test's decorators, if they are one call of parametrize that gives plain values.
func rowsOfPytest(decorators string) rowSet {
	call := firstIn(code.Python, decorators, ir.Call)
	if call.Text != decorators || len(call.Kids) != 3 || !call.Kid(1).Is(ir.String) || !call.Kid(2).Is(ir.List, ir.Tuple) || strings.Contains(decorators, "pytest.param(") {
		return rowSet{}
	}
	names := strings.FieldsFunc(call.Kid(1).Name, func(r rune) bool { return r == ',' || r == ' ' })
	return rowsFrom(names, call.Kid(2).Kids, strings.Contains(call.Kid(1).Name, ","))
}

// firstIn returns the first node of a kind in some source, on no line, or else an empty node.
func firstIn(lang code.Language, source string, kind ir.Kind) *ir.Node {
	found := &ir.Node{}
	if tree, err := code.Parse(lang, source); err == nil {
		ir.Lower(lang, tree).Walk(func(n *ir.Node) bool {
			if n.Line, n.End = 0, 0; n.Is(kind) && !found.Is(kind) {
				found = n
			}
			return true
		})
	}
	return found
}

// providedBy returns the rows of a Java method that does nothing but return a stream of Arguments.of.
func (f *finder) providedBy(method string) (items []*ir.Node) {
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

// patternOf returns the name of a parameter, or the pattern that stands for one.
func patternOf(parameter *ir.Node) string {
	if parameter.Is(ir.Param) && parameter.Name != "" {
		return parameter.Name
	}
	return parameter.Text
}
