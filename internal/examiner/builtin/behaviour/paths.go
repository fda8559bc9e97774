package behaviour

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// maxMarks is how many statements a question about paths names.
const maxMarks = 4

const noMark = "none of these"

// A junction is a table of cases, and the statements by which their ways part.
type junction struct {
	*table
	// marks are in the order of the code.
	marks []event
}

// wayOf returns the letters of the marks that a run passes. The letter after the
// last stands for none of them.
func (j junction) wayOf(one run) (way string, sure bool) {
	for i, e := range j.marks {
		did, sure := happened(one.now, e.key)
		if !sure || one.now.Crashed() && !has(j.marks, one.now.Exit) {
			return "", false
		} else if did {
			way += letter(i)
		}
	}
	return cmp.Or(way, letter(len(j.marks))), true
}

// sortingOf returns the question of which marks each case passes.
func (s *study) sortingOf(j junction) sorting {
	o := sorting{table: j.table, style: sortPaths, minCases: sortedCases - 1, minWays: 3, ask: "the letters of what runs", wayOf: j.wayOf}
	for _, e := range j.marks {
		if o.labels = append(o.labels, e.key); e.node != nil {
			o.labels[len(o.labels)-1] = s.name(e.key)
		}
	}
	if slices.ContainsFunc(j.rows, j.missesAll) {
		o.labels, o.goal.dullness = append(o.labels, noMark), 8
	}
	return o
}

func (j junction) missesAll(r *row) bool {
	way, _ := j.wayOf(r.run)
	return way == letter(len(j.marks))
}

// askPaths asks which way each of several cases goes, through code that has three
// or more. It finds out whether a reader knows which test wins.
func askPaths(s *study) *draft {
	ways := map[string]bool{}
	for _, one := range s.runs {
		ways[strings.Join(one.now.Ran, "\n")] = true
	}
	if s.after.IsCondition || len(ways) < 2 || len(s.newEvents) < 2 || len(s.added) == 0 || s.branchesOnAfterwards() {
		return nil
	}
	plain := *s
	plain.probe = walk.Probe{}
	var best *draft
	for _, pivot := range s.best(2, s.promiseAsPivot) {
		inputs, _ := plain.inputsAround(pivot)
		most := min(len(inputs), maxColumns)
		for n := most; n >= max(1, most-1) && (best == nil || best.worth < goodWorth); n-- {
			best = better(best, plain.askAtJunction(pivot, inputs[:n]))
		}
	}
	return best
}

// branchesOnAfterwards reports whether the region goes on to tests that the edit
// left alone. They would add ways, and nothing about the edit.
func (r *region) branchesOnAfterwards() bool {
	for _, statement := range slices.Backward(r.after.Code) {
		if len(r.tests([]*ir.Node{statement})) > 0 {
			return false
		} else if statement.Is(ir.If, ir.Switch, ir.Select, ir.Loop, ir.Each) {
			return true
		}
	}
	return false
}

func (s *study) askAtJunction(pivot run, columns []walk.Fact) *draft {
	if _, whole := walk.Merge(columns); !whole {
		return nil
	}
	t := s.tabulate(pivot, columns)
	if t.rows = slices.DeleteFunc(t.rows, func(r *row) bool { return r.now.Crashed() || r.now.Blocked() }); len(t.rows) < sortedCases-1 {
		return nil
	}
	j := s.junctionOf(t, s.newEvents)
	o := s.sortingOf(j)
	rows := s.pickWays(o)
	if rows == nil || !t.isMetIn(rows) {
		return nil
	}
	if linked := s.interacting(j, columns); len(linked) == 0 {
		return nil
	} else if len(linked) < len(columns) {
		return s.askAtJunction(pivot, linked)
	}
	hand := &table{columns: t.columns, rows: rows}
	if closer := s.junctionOf(hand, s.newEvents); slices.ContainsFunc(rows, j.missesAll) && !slices.ContainsFunc(rows, closer.missesAll) {
		j, o = closer, s.sortingOf(closer)
	}
	for _, e := range j.marks {
		o.goal.strength = max(o.goal.strength, s.strengthOf(hand, target{event: e.key}, e))
	}
	if o.goal.strength < mutated {
		return nil
	}
	d := s.shownFor(t, target{event: j.marks[len(j.marks)-1].key}).askToSort(o, rows)
	if d != nil && len(rows) < sortedCases {
		d.worth = min(d.worth-8, goodWorth-1) // each goes a way of its own, so the last is given away
	}
	return d
}

// interacting returns the columns that bear on the same marks as the first that
// bears on any. The rest belong to another question, or to none.
func (s *study) interacting(j junction, columns []walk.Fact) []walk.Fact {
	bearing := make([]map[string]bool, len(columns))
	for i, column := range columns {
		bearing[i] = map[string]bool{}
		for one, other := range s.variations(column, j.rows) {
			for _, e := range j.marks {
				if disagree(one.now, other.now, e.key) {
					bearing[i][e.key] = true
				}
			}
		}
	}
	reached, linked := map[string]bool{}, map[string]bool{}
	for range columns {
		for i, marks := range bearing {
			if len(marks) > 0 && (len(reached) == 0 || slices.ContainsFunc(j.marks, func(e event) bool { return marks[e.key] && reached[e.key] })) {
				maps.Copy(reached, marks)
				linked[columns[i].Label] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(columns), func(f walk.Fact) bool { return !linked[f.Label] })
}

// junctionOf chooses the marks one by one, each to tell more cases apart.
func (s *study) junctionOf(t *table, events []event) junction {
	events = slices.DeleteFunc(slices.Clone(events), func(e event) bool {
		return !s.canName(e.key) || e.node.Declares() ||
			slices.ContainsFunc(t.rows, func(r *row) bool { _, sure := happened(r.now, e.key); return !sure })
	})
	slices.SortStableFunc(events, func(a, b event) int { return s.interest(b) - s.interest(a) })
	j := junction{t, slices.DeleteFunc(slices.Clone(events), func(e event) bool { return !isCrash(e.key) })}
	for ways, _ := j.spread(); len(j.marks) < maxMarks; {
		var best event
		bestWays, bestScore := 0, 0
		for _, e := range events {
			more, letters := junction{t, append(slices.Clone(j.marks), e)}.spread()
			ran := slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool { return !slices.Contains(r.now.Ran, e.key) })
			// A statement that few cases reach is less likely to share them with another.
			if score := 200 + 2*s.interest(e) - (60*letters+16*len(ran))/len(t.rows); more > ways && score > bestScore {
				best, bestWays, bestScore = e, more, score
			}
		}
		if bestWays == 0 {
			break
		}
		j.marks, ways = append(j.marks, best), bestWays
	}
	// A statement reads better than "none of these", if just those cases reach it.
	for _, e := range events {
		differs := func(r *row) bool { return slices.Contains(r.now.Ran, e.key) != j.missesAll(r) }
		if len(j.marks) < maxMarks && slices.ContainsFunc(t.rows, j.missesAll) && !slices.ContainsFunc(t.rows, differs) {
			j.marks = append(j.marks, e)
		}
	}
	if at := slices.IndexFunc(events, j.isReachedRegardless); at >= 0 && len(j.marks) < maxMarks && slices.ContainsFunc(t.rows, j.missesAll) {
		j.marks = append(j.marks, events[at])
	}
	slices.SortStableFunc(j.marks, func(a, b event) int { return a.line() - b.line() })
	return j
}

// isReachedRegardless reports whether a statement below all marks runs in each case that passes
// none of them, and also after a failure. That the code goes on is then the thing to know.
func (j junction) isReachedRegardless(e event) bool {
	runs := func(r *row) bool { return slices.Contains(r.now.Ran, e.key) }
	return e.node != nil && !slices.ContainsFunc(j.marks, func(mark event) bool { return mark.node != nil && mark.line() >= e.line() }) &&
		!slices.ContainsFunc(j.rows, func(r *row) bool { return j.missesAll(r) && !runs(r) }) &&
		slices.ContainsFunc(j.rows, func(r *row) bool { return r.now.Failed && runs(r) })
}

// spread counts the ways that the cases go, and the letters that they take to type.
func (j junction) spread() (ways, letters int) {
	seen := map[string]bool{}
	for _, r := range j.rows {
		way, _ := j.wayOf(r.run)
		seen[way], letters = true, letters+len(way)
	}
	return len(seen), letters
}
