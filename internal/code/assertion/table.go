package assertion

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A Table is the rows that one test runs, each with what it expects in one column.
type Table struct {
	Test, Column string
	Rows         []Row
	// HasOwnInputs is set if the test gives a text of its own to a variable or a field, beside those of the rows.
	HasOwnInputs bool
}

// ExpectsAs reports whether two tables are of one test, and expect the same of each row.
func (t Table) ExpectsAs(other Table) bool {
	return t.Test == other.Test && t.Column == other.Column && slices.EqualFunc(t.Rows, other.Rows, func(a, b Row) bool { return a.Outcome == b.Outcome })
}

// A Row is the inputs of one case, by their names, and its outcome.
type Row struct {
	Inputs, Outcome string
	Line, End       int
}

// A record is the cells of a row by column, as it is written.
type record struct {
	*code.Node
	cells map[string]*code.Node
}

var (
	expects   = lazy.Regexp(`(?i)^(want|expect|should)|^(err(or)?_?(msg|message)|out|output|result|std(out|err))$`)
	isError   = lazy.Regexp(`(?i)^(wants?|expect(s|ed)?|should)_?(err|error|fail)$`)
	givesText = lazy.Regexp(`\w( :?= |: +)["'][^"']`)
	isTitle   = lazy.Regexp(`(?i)^(test_?)?(name|desc|description|title|about|scenario|id)$`)
)

// Tables returns the tables of Go's tests and of pytest's parametrize that overlap some lines.
func Tables(lang code.Language, tree *code.Node, lines []int) (tables []Table) {
	if tree == nil || waivesModule().MatchString(tree.Text) {
		return nil
	}
	for _, fn := range code.Functions(lang, tree) {
		test, name := fn.Node, code.LastName(fn.Name)
		if test.Parent.Is("decorated_definition") {
			test = test.Parent
		}
		if !strings.HasPrefix(strings.ToLower(name), "test") || !overlaps(lines, test.Line, test.EndLine) || isWaived(test) {
			continue
		}
		test.Walk(func(n *code.Node) bool {
			columns, records := goTable(n)
			if columns == nil {
				columns, records = pytestTable(n)
			}
			hasOwn := columns != nil && givesText().MatchString(test.Text[:n.Start-test.Start]+test.Text[n.End()-test.Start:])
			for _, column := range columns {
				// A column that the test never reads, or asserts to differ, expects nothing.
				body := test.Text[n.End()-test.Start:]
				if expects().MatchString(column) && walk.Mentions(body, column) && !mustDiffer(lang, body, column) {
					tables = append(tables, Table{name, column, rowsOf(lang, columns, records, column), hasOwn})
				}
			}
			return columns == nil
		})
	}
	return tables
}

// mustDiffer reports whether the body of a test may fail where an outcome is that of a column.
func mustDiffer(lang code.Language, body, column string) bool {
	if lang != code.Go {
		return walk.Mentions(body, "!= "+column)
	}
	return slices.ContainsFunc(equalsField().FindAllStringSubmatch(body, -1), func(found []string) bool { return found[1] == column })
}

var equalsField = lazy.Regexp(`== \w+\.(\w+) \{\s*t\.`)

// isWaived reports whether a test, or the class around it, may be skipped or is meant to fail.
func isWaived(test *code.Node) (waived bool) {
	test.Walk(func(n *code.Node) bool {
		waived = waived || n.Is("field_identifier", "attribute") && doesNotCount().MatchString(n.Text)
		return !waived
	})
	for up := test.Within("decorated_definition"); up != nil; up = up.Within("decorated_definition") {
		waived = waived || doesNotCount().MatchString(up.Text[:up.Child("definition").Start-up.Start])
	}
	return waived
}

// goTable reads a slice or a map of a struct that is declared on the spot.
func goTable(n *code.Node) (columns []string, records []record) {
	typ := n.Child("type")
	row := typ.Child("element")
	if typ.Is("map_type") {
		row = typ.Child("value")
	}
	if !n.Is("composite_literal") || !row.Is("struct_type") {
		return nil, nil
	}
	for _, field := range row.ChildOfType("field_declaration_list").Parts() {
		for _, name := range field.Children {
			if name.Field == "name" {
				columns = append(columns, name.Text)
			}
		}
	}
	for _, item := range n.Child("body").Parts() {
		r := record{item, map[string]*code.Node{}}
		cells := last(last(item))
		if item.Is("literal_element") {
			cells = last(item)
		}
		for i, cell := range cells.Parts() {
			if cell.Is("keyed_element") {
				r.cells[cell.Parts()[0].Text] = last(last(cell))
			} else if len(cells.Parts()) == len(columns) {
				r.cells[columns[i]] = last(cell)
			}
		}
		if cells.Is("literal_value") {
			records = append(records, r)
		}
	}
	return columns, records
}

func last(n *code.Node) *code.Node {
	if parts := n.Parts(); len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return nil
}

// pytestTable reads parametrize("a, b", [(1, 2), …]).
func pytestTable(n *code.Node) (columns []string, records []record) {
	args := n.Child("arguments").Parts()
	if !n.Is("call") || !strings.HasSuffix(n.Child("function").Source(), ".parametrize") || len(args) < 2 || !args[1].Is("list", "tuple") {
		return nil, nil
	}
	columns = strings.FieldsFunc(args[0].Text, func(r rune) bool { return strings.ContainsRune("\"'()[], \r\n", r) })
	for _, item := range args[1].Parts() {
		if cells := item.Parts(); item.Is("tuple", "list") && len(cells) == len(columns) {
			r := record{item, map[string]*code.Node{}}
			for i, column := range columns {
				r.cells[column] = cells[i]
			}
			records = append(records, r)
		}
	}
	return columns, records
}

// rowsOf returns the rows that give a literal in one column, without the inputs that all
// of them share. A row that expects an error has no other outcome.
func rowsOf(lang code.Language, columns []string, records []record, asked string) (rows []Row) {
	shared := map[string]int{}
	for _, r := range records {
		for _, input := range r.inputs(lang, columns) {
			shared[input]++
		}
	}
	for _, r := range records {
		inputs := slices.DeleteFunc(r.inputs(lang, columns), func(input string) bool { return shared[input] == len(records) })
		outcome := literalIn(lang, r.cells[asked])
		if isError().MatchString(asked) && lang == code.Go {
			outcome = map[bool]string{true: Fails, false: Succeeds}[isSet(r.cells[asked])]
		}
		for _, column := range columns {
			if column != asked && isError().MatchString(column) && isSet(r.cells[column]) {
				outcome = ""
			}
		}
		if outcome != "" && len(inputs) > 0 && !slices.ContainsFunc(columns, r.needsItsLines) {
			rows = append(rows, Row{strings.Join(inputs, "; "), outcome, r.Line, r.EndLine})
		}
	}
	return rows
}

func (r record) needsItsLines(column string) bool {
	return r.cells[column] != nil && !expects().MatchString(column) && !IsFlat(r.cells[column].Text)
}

// inputs writes the cells that neither name a row nor expect something. Go's tests
// often wrap theirs in a struct, whose fields are written instead.
func (r record) inputs(lang code.Language, columns []string) (inputs []string) {
	for _, column := range columns {
		switch cell := r.cells[column]; {
		case cell == nil, expects().MatchString(column), lang == code.Go && isTitle().MatchString(column):
		case cell.Child("type").Source() == column && last(cell.Child("body")).Is("keyed_element"):
			for _, field := range cell.Child("body").Parts() {
				inputs = append(inputs, strings.Split(field.Text, ":")[0]+" = "+ir.OneLine(last(field).Source()))
			}
		default:
			inputs = append(inputs, column+" = "+ir.OneLine(cell.Text))
		}
	}
	return inputs
}

// isSet reports whether a cell holds anything but its type's zero.
func isSet(cell *code.Node) bool {
	return cell != nil && !slices.Contains([]string{"false", "nil", strconv.Quote(""), "``", "False", "None"}, cell.Text)
}

// literalIn spells the literal in a cell, or returns "".
func literalIn(lang code.Language, cell *code.Node) string {
	if n := ir.Expression(lang, cell); isLiteral(n) {
		return outcomeOf(n)
	}
	return ""
}
