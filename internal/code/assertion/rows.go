package assertion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A test that is given rows, or loops over written ones, is read as if it were written out for each.

// maxRows of one test or loop are read, evenly from those on the lines that are asked for, and then from the rest.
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
	if !plainPattern().MatchString(pattern) || pattern[0] == '(' && !strings.Contains(pattern, ",") {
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
func (set rowSet) sample(lines []int) (rows [][]*ir.Node) {
	if len(set.names) == 1 && !slices.ContainsFunc(set.rows, func(row []*ir.Node) bool { return !row[0].Is(ir.Bool) }) {
		return set.rows[:1]
	}
	groups := map[bool][][]*ir.Node{}
	for _, row := range set.rows {
		isAsked := overlaps(lines, row[0].Line, row[len(row)-1].End)
		groups[isAsked] = append(groups[isAsked], row)
	}
	for _, group := range [][][]*ir.Node{groups[true], groups[false]} {
		for i, room := 0, maxRows-len(rows); i < min(len(group), room); i++ {
			rows = append(rows, group[i*max(len(group), room)/room])
		}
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
func (s Scene) unrolled(loop *ir.Node, below []*ir.Node) []*ir.Node {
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
	if !list.Is(ir.List, ir.Tuple) || target == nil || !keepsTypes(loop, list) {
		return nil
	}
	return slices.Concat(s.rounds(rowsFor(target.Text, list.Kids), loop, loop.Kid(2))...)
}

// rounds writes out the body of a test or a loop for each row that is read. It returns nil if there are
// none, or they cannot be taken apart.
func (s Scene) rounds(set rowSet, owner, body *ir.Node) (rounds [][]*ir.Node) {
	if len(set.rows) == 0 || !s.canTakeApart(set, owner) {
		return nil
	}
	for _, row := range set.sample(s.lines) {
		rounds = append(rounds, set.writtenOut(body.Kids, row))
	}
	return rounds
}

// plainItems matches a Go slice whose items have the types that they would have alone, and suffixed a Rust number that lends its type to others.
var plainItems, suffixed = lazy.Regexp(`^\[\](string|int|bool)\{`), lazy.Regexp(`\d_?[iuf](8|16|32|64|128|size)\b`)

// keepsTypes reports whether the items of a loop's list mean the same outside it.
func keepsTypes(loop, list *ir.Node) bool {
	if loop.Name == "range" {
		return plainItems().MatchString(list.Text)
	}
	return !suffixed().MatchString(list.Text) && (loop.Type == "" || !slices.ContainsFunc(list.Kids, func(item *ir.Node) bool { return isConverted(item, loop.Type) }))
}

// isConverted reports whether a Java literal would be turned into a value of some other type.
func isConverted(value *ir.Node, typ string) bool {
	own := map[ir.Kind]string{ir.String: "String", ir.Char: "char", ir.Bool: "boolean", ir.Number: "int", ir.Unary: "int"}[value.Kind]
	return own != "" && own != typ
}

// canTakeApart reports whether each round of a test or a loop could be run alone, after its row. No value may use a name that
// the round binds, and no round may do more than read an object that all share.
func (s Scene) canTakeApart(set rowSet, round *ir.Node) bool {
	bound := ir.Bindings(round)
	isBound := func(word string) bool { return bound[word] > 0 || slices.Contains(set.names, word) }
	isCaptured := func(value *ir.Node) bool { return slices.ContainsFunc(Words(value.Text), isBound) }
	mayChange := func(object string) bool {
		return bound[object] == 0 && worksOn(round, object, func(callee string, _ bool) bool { return !onlyReads().MatchString(callee) })
	}
	return !slices.ContainsFunc(slices.Concat(set.rows...), isCaptured) && !slices.ContainsFunc(s.objects(), mayChange)
}
