package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// The size of a table of cases.
const (
	maxColumns = 4
	maxRows    = 30
)

// A table is one world with a few of its inputs varied.
type table struct {
	columns []walk.Fact
	failure walk.Failure
	rows    []*row
}

// A row is one case of a table.
type row struct {
	run
	facts  []walk.Fact
	text   string
	mutant *walk.Trace
}

// A target is what a question asks about each case.
type target struct {
	// event is "" for the truth of the condition, or of what is returned.
	event string
	// old asks about the old side, and changed whether the two sides differ.
	old, changed bool
	strength     strength
}

// askCases asks for which of several inputs something happens.
func askCases(s *study) *draft {
	pivots := s.best(2, func(one run) int {
		score := 30 - 2*len(one.new.Facts)
		for _, f := range one.new.Facts {
			score += 2 * f.Heat()
		}
		if len(s.moved(one)) > 0 || s.valueMoved(one) {
			score += 12
		}
		if one.world.Failure.Call != "" {
			score -= 6
		}
		if len(one.world.Facts) == 0 {
			return 0
		}
		return score + 3*min(len(one.new.Tests), 2)
	})
	for _, pivot := range pivots {
		inputs, hot := s.inputsAround(pivot)
		for n := max(1, min(hot, maxColumns-1)); n <= min(len(inputs), maxColumns); n++ {
			t := s.tabulate(pivot, inputs[:n])
			for _, goal := range s.targets(t) {
				if d := s.askAbout(t, goal); d != nil {
					return d
				}
			}
		}
	}
	return nil
}

// inputsAround returns the inputs that could be varied in a run's world, those
// of changed tests first, and how many of those there are. It adds the inputs
// that the run did not need, but would have with slightly other values.
func (s *study) inputsAround(pivot run) (inputs []walk.Fact, hot int) {
	w := pivot.world
	for i := 0; i < len(w.Facts) && i < 2*maxColumns; i++ {
		for try := 0; try < 2 && w.Facts[i].Heat() > 0; try++ {
			s.vary(w, []walk.Fact{s.scene.Redraw(w.Facts[i], s.rng)})
		}
	}
	inputs = slices.DeleteFunc(slices.Clone(w.Facts), func(f walk.Fact) bool { return f.Constant })
	slices.SortStableFunc(inputs, func(a, b walk.Fact) int { return b.Heat() - a.Heat() })
	for _, f := range inputs {
		hot += min(f.Heat(), 1)
	}
	return inputs, hot
}

// vary runs a world with some facts replaced. What else the run needs is added
// to the world, so that all its variations agree on it.
func (s *study) vary(base *walk.World, facts []walk.Fact) (run, bool) {
	w := base.Closed(facts, slices.DeleteFunc(slices.Clone(base.Facts), func(f walk.Fact) bool { return indexOf(facts, f) >= 0 }))
	w.Rand = s.rng
	known := len(w.Facts)
	one, _ := s.run(w, s.probe)
	base.Facts = append(base.Facts, w.Facts[known:]...)
	return one, one.new != nil
}

func (s *study) tabulate(pivot run, columns []walk.Fact) *table {
	base := pivot.world
	t := &table{failure: base.Failure, columns: slices.Clone(columns)}
	slices.SortStableFunc(t.columns, func(a, b walk.Fact) int { return indexOf(base.Facts, a) - indexOf(base.Facts, b) })
	seen, facts := map[string]bool{}, t.columns
	for try := 0; try < 3*maxRows && len(seen) < maxRows && try < 12*len(seen)+1; try++ {
		r := &row{facts: slices.DeleteFunc(slices.Clone(facts), func(part walk.Fact) bool {
			return slices.ContainsFunc(facts, func(f walk.Fact) bool { return f.RulesOut(part) })
		})}
		var texts []string
		for _, f := range r.facts {
			texts = append(texts, f.String())
		}
		if r.text = strings.Join(texts, "; "); !seen[r.text] {
			seen[r.text] = true
			s.fill(t, base, facts, r)
		}
		facts = make([]walk.Fact, len(t.columns))
		for i, f := range t.columns {
			facts[i] = s.scene.Redraw(f, s.rng)
		}
	}
	return t
}

// fill runs a row, and adds it to its table if it is of use.
func (s *study) fill(t *table, base *walk.World, facts []walk.Fact, r *row) {
	var ok bool
	if len(r.text) > 2*optionWidth-30 {
		return
	}
	if r.run, ok = s.vary(base, facts); ok && s.reachable(r.world) {
		if len(t.rows) < 8 {
			r.mutant = s.mutant(r.world, r.new, s.probe)
		}
		t.rows = append(t.rows, r)
	}
}

// outcome returns a target's answer for one trace, if it is sure.
func (g target) outcome(t *walk.Trace) (yes, sure bool) {
	if g.event != "" || t == nil {
		return happened(t, g.event)
	}
	yes = strings.EqualFold(t.Value, "true")
	return yes, yes || strings.EqualFold(t.Value, "false")
}

func (g target) splits(a, b *walk.Trace) bool {
	x, sureX := g.outcome(a)
	y, sureY := g.outcome(b)
	return sureX && sureY && x != y
}

// answer returns a target's answer for a case, if it is sure.
func (g target) answer(one run) (yes, sure bool) {
	before, sureBefore := g.outcome(one.old)
	after, sureAfter := g.outcome(one.new)
	switch {
	case g.changed:
		return before != after, sureBefore && sureAfter
	case g.old:
		return before, sureBefore
	}
	return after, sureAfter
}

// targets returns what could be asked about a table, best first.
func (s *study) targets(t *table) []target {
	if len(t.rows) < 4 {
		return nil
	}
	var goals []target
	events := shuffled(s.rng, s.newEvents)
	slices.SortStableFunc(events, func(a, b event) int { return s.interest(b) - s.interest(a) })
	if s.after.IsCondition || s.probe.Result {
		events = append([]event{{}}, events...)
	}
	for _, e := range events {
		g := target{event: e.key}
		if g.strength = s.strengthOf(t, g, e); g.strength == moved && s.rng.IntN(2) == 0 {
			goals = append(goals, target{event: e.key, changed: true, strength: moved})
		}
		if g.strength != unrelated {
			goals = append(goals, g)
		}
	}
	for _, e := range s.oldEvents {
		if len(s.added) == 0 && len(s.dropped) > 0 && s.changed[e.node] && e.node.Is(ir.Return, ir.Throw, ir.Continue, ir.Break, ir.Assert) && !has(s.newEvents, e.key) {
			goals = slices.Insert(goals, 0, target{event: e.key, old: true, strength: moved})
		}
	}
	slices.SortStableFunc(goals, func(a, b target) int { return int(b.strength - a.strength) })
	return goals[:min(len(goals), 6)]
}

func (s *study) strengthOf(t *table, g target, e event) strength {
	shared := e.key == "" || has(s.oldEvents, e.key)
	switch {
	case shared && slices.ContainsFunc(t.rows, func(r *row) bool { return s.compares(r.run) && g.splits(r.old, r.new) }):
		return moved
	case !slices.ContainsFunc(t.rows, func(r *row) bool { return g.splits(r.mutant, r.new) }):
		if !shared && s.isInserted(e) {
			return inserted
		}
		return unrelated
	case !shared && s.differs && len(s.dropped) == 0:
		return moved // a new guard: its exit is the thing to ask about
	}
	return mutated
}

// askAbout writes the question for one target, if its cases allow.
func (s *study) askAbout(t *table, g target) *draft {
	yes, no := s.pools(t, g)
	h, ok := deal(s.rng, yes, no, !g.changed)
	if !ok || !t.everyColumnCounts(g) {
		return nil
	}
	p := &premises{failure: t.failure}
	for _, r := range h.options {
		if !g.old {
			p.add(t.columns, r.new)
		}
		if g.old || g.changed {
			p.add(t.columns, r.old)
		}
	}
	var choices, told []string
	for i, r := range h.options {
		replay, _ := s.run(p.world(r.facts...), s.probe)
		if answer, sure := g.answer(replay); !sure || (answer != h.inverted) != slices.Contains(h.key, i) {
			return nil
		}
		choices, told = append(choices, r.text), append(told, s.explainCase(g, r.text, replay))
	}
	d := &draft{kind: Boundary, worth: s.worth(g.strength) - p.burden() + s.tableWorth(t, h, min(len(yes), len(no)))}
	if g.old || len(s.added) == 0 && len(s.dropped) > 0 {
		d.kind = Removed
	} else if t.failure.Call != "" {
		d.kind = Failure
	}
	d.question = s.pose(quiz.Choices, p, g.old || g.changed, s.wordTarget(g, h.inverted))
	d.question.Choices, d.question.Key = choices, quiz.Key{Choices: h.key, Explanation: strings.Join(told, "\n")}
	return d
}

// pools sorts the cases by their answer. Those on which the edit shows come
// first, then those on an edge, though not so many that the rest are crowded out.
func (s *study) pools(t *table, g target) (yes, no []*row) {
	rank := map[*row]int{}
	for _, r := range t.rows {
		rank[r] = s.rng.IntN(4) - len(r.new.Facts)/3
		if r.new.Edge {
			rank[r] += 3
		}
		if s.compares(r.run) && g.splits(r.old, r.new) {
			rank[r] += 8
		} else if g.splits(r.mutant, r.new) {
			rank[r]++
		}
	}
	rows := slices.Clone(t.rows)
	slices.SortStableFunc(rows, func(a, b *row) int { return rank[b] - rank[a] })
	for _, r := range rows {
		if answer, sure := g.answer(r.run); !sure || g.changed && !s.compares(r.run) {
			continue
		} else if answer {
			yes = append(yes, r)
		} else {
			no = append(no, r)
		}
	}
	for _, pool := range [][]*row{yes, no} {
		if len(pool) > 3 {
			copy(pool[2:], shuffled(s.rng, pool[2:]))
		}
	}
	return yes, no
}

// everyColumnCounts reports whether each input that no changed test reads can
// alter the answer. Otherwise it only pads the question.
func (t *table) everyColumnCounts(g target) bool {
	for _, column := range t.columns {
		answers, counts := map[string]bool{}, column.Heat() > 0 && len(t.rows) >= maxRows/2
		for _, r := range t.rows {
			rest := ""
			for _, f := range r.facts {
				if f.Label != column.Label {
					rest += f.String() + ";"
				}
			}
			answer, _ := g.answer(r.run)
			earlier, seen := answers[rest]
			counts = counts || seen && earlier != answer || len(r.facts) < len(t.columns)
			answers[rest] = answer
		}
		if !counts {
			return false
		}
	}
	return true
}

// tableWorth rates a hand of cases. rarest is the size of its smaller pool.
func (s *study) tableWorth(t *table, h hand[*row], rarest int) int {
	worth, widest := h.answers/10, 0
	for _, f := range t.columns {
		worth -= awkwardness(f)
	}
	for _, r := range h.options {
		widest = max(widest, len(r.text))
	}
	if widest > optionWidth {
		worth -= 8 + (widest-optionWidth)/4
	}
	if slices.ContainsFunc(h.options, func(r *row) bool { return r.new.Edge }) {
		worth += 4
	}
	edited := len(s.added) > 0 && len(s.dropped) > 0 && s.differs
	switch {
	case edited:
		worth += 8
	case len(t.columns) == 1 && rarest == 1:
		worth -= 42 // such as which of five lengths is zero
	case len(t.columns) == 1:
		worth -= 8
	}
	return worth
}

func (s *study) wordTarget(g target, inverted bool) string {
	const every = "Select every case in which "
	pick := func(plain, opposite string) string {
		if inverted {
			return opposite
		}
		return plain
	}
	now := ""
	if s.before != nil {
		now = "now "
	}
	statement, fails := strings.CutSuffix(g.event, " fails")
	statement = quote(walk.Shorten(statement, codeWidth))
	switch {
	case g.event == "" && g.changed:
		return every + "the edit changes the result."
	case g.event == "" && s.after.IsCondition:
		return every + "it is " + now + pick("true.", "false.")
	case g.event == "":
		return every + "it " + now + "returns " + pick("true.", "false.")
	case g.changed:
		return every + "the edit changes whether " + statement + map[bool]string{true: " fails.", false: " runs."}[fails]
	case g.old && fails:
		return every + statement + pick(" used to fail.", " did NOT fail before.")
	case g.old:
		return every + statement + pick(" used to run.", " did NOT run before.")
	case fails:
		return every + statement + " " + now + pick("fails.", "does NOT fail.")
	}
	return every + statement + " " + now + pick("runs.", "does NOT run.")
}

// explainCase says why a case has its answer.
func (s *study) explainCase(g target, text string, one run) string {
	word := func(t *walk.Trace) string {
		if yes, _ := g.outcome(t); g.event == "" {
			return t.Value
		} else if yes {
			return "happens"
		}
		return "does not happen"
	}
	shown, verdict := one.new, ""
	switch {
	case g.old:
		shown, verdict = one.old, "before, it "+word(one.old)
	case s.compares(one) && g.splits(one.old, one.new) && (g.event == "" || has(s.oldEvents, g.event)):
		verdict = "now " + word(one.new) + "; before, " + word(one.old)
	default:
		verdict = word(one.new)
	}
	told := s.tell(shown, 2)
	if told == "" {
		told = s.tell(&walk.Trace{Steps: []walk.Step{{Line: s.after.Code[0].Line, Result: "runs straight through"}}}, 1)
	}
	return text + ": " + verdict + "\n  " + told
}
