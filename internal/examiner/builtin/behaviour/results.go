package behaviour

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// askResults asks for each of a few cases what is returned, or what a variable ends with. It serves
// new code that maps its inputs to a few values, where the result says more than the way to it.
func askResults(s *study) (best *draft) {
	if s.after.IsCondition || len(s.added) < 2 || s.differs || s.branchesOnAfterwards() {
		return nil
	}
	for _, probe := range s.valueProbes() {
		if probe.TakesNames = true; probe.Result || probe.Variable != "" && !s.steersLoop(probe.Variable) {
			best = better(best, s.probing(probe, false).sortByResult())
		}
	}
	return best
}

// steersLoop reports whether the condition of one of a region's loops reads a variable.
func (r *region) steersLoop(variable string) bool {
	return ir.Any(ir.Own(r.after.Code...), func(n *ir.Node) bool {
		return n.Is(ir.Loop) && n.Kid(1) != nil && walk.Mentions(n.Kid(1).Text, variable)
	})
}

func (s *study) sortByResult() (best *draft) {
	for _, pivot := range s.best(2, func(one run) int { return s.promiseAsPivot(one) * count(hasResult(one)) }) {
		inputs, _ := s.inputsAround(pivot)
		columns := inputs[:min(len(inputs), maxColumns)]
		if _, whole := walk.Merge(columns); !whole || len(columns) == 0 {
			continue
		}
		t := s.tabulate(pivot, columns)
		t.rows = withOneMadeText(slices.DeleteFunc(t.rows, func(r *row) bool { return !hasResult(r.run) || s.tangles(r.now.Facts) > 0 }))
		if rows := s.pickWays(s.sortingByResult(t)); rows != nil && s.resultsTell(t, rows) && s.valueDependsOnAll(t) {
			best = better(best, s.askToSort(s.sortingByResult(&table{columns: t.columns, rows: rows}), rows))
		}
	}
	return best
}

// hasResult reports whether a run gives a value that would do as an answer.
func hasResult(one run) bool {
	value := one.now.Value
	return value != "" && len(value) <= codeWidth/2 && !isYesOrNo(value) && !one.meetsFailure() && !one.now.Crashed()
}

// withOneMadeText keeps just the first case that puts a text together or hands one back. Several could be matched to their results by eye.
func withOneMadeText(rows []*row) []*row {
	made := 0
	return slices.DeleteFunc(rows, func(r *row) bool {
		isMade := (r.now.Derived || r.returnsInput()) && strings.Contains(r.now.Value, `"`)
		made += count(isMade)
		return isMade && made > 1
	})
}

// sortingByResult letters the results of a table's cases, in an order that tells nothing of them.
func (s *study) sortingByResult(t *table) sorting {
	var values []string
	for _, r := range t.rows {
		values = append(values, r.now.Value)
	}
	values = slices.Compact(slices.SortedFunc(slices.Values(values), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }))
	o := sorting{table: t, style: sortResults, goal: target{strength: mutated}, minCases: sortedCases, minWays: 3, ask: "the letter of what " + s.returner() + " returns"}
	if !s.probe.Result {
		o.ask = "the letter of what " + quote(s.probe.Variable) + " ends with"
	}
	if !s.probe.Result && s.probe.Field == nil {
		o.goal.dullness = 20 // a local is only a step on the way
	}
	for _, value := range values {
		o.labels = append(o.labels, quote(value))
	}
	o.wayOf = func(one run) (string, bool) {
		at := slices.Index(values, one.now.Value)
		return letter(at), at >= 0
	}
	return o
}

var namesConstant = lazy.Regexp(`^[\w.:]*[A-Z]\w*$`)

// resultsTell reports whether the results of some cases are distinct, turn on the edit, and are not each just one of their inputs.
func (s *study) resultsTell(t *table, rows []*row) bool {
	for _, a := range rows {
		if slices.ContainsFunc(rows, func(b *row) bool { return s.mayBeOneValue(a.now.Value, b.now.Value) }) {
			return false
		}
	}
	return slices.ContainsFunc(t.rows, (*row).hasAlteredValue) && slices.ContainsFunc(rows, func(r *row) bool { return !r.returnsInput() })
}

func (r *row) returnsInput() bool {
	return slices.ContainsFunc(r.facts, func(f walk.Fact) bool { return f.Claim == "= "+r.now.Value })
}

// mayBeOneValue reports whether two spellings could stand for the same result: a constant and a literal, a character
// and a number, or two constants of one last name, or of which the file sets one to the other.
func (c *change) mayBeOneValue(a, b string) bool {
	switch {
	case a == b || ir.IsNullWord(a) || ir.IsNullWord(b):
		return false
	case !namesConstant().MatchString(a):
		return a[0] == '\'' && b[0] != '\'' && b[0] != '"'
	case !namesConstant().MatchString(b):
		return true
	}
	a, b = code.LastName(a), code.LastName(b)
	return a == b || regexp.MustCompile(`\b`+a+`\b[\w\t :.]*= *[\w.:]*\b`+b+`\b`).MatchString(c.now.root.Text)
}
