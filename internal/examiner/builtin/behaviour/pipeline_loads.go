package behaviour

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pipeline"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A search for items draws poolSize of them under each of settings sets of premises, and tries loadsTried choices of each pool.
const settings, poolSize, loadsTried = 4, 20, 24

// pipelineWorth is that of a question whose key shows an edit to a pipeline, and newPipelineWorth that of one about new steps.
const pipelineWorth, newPipelineWorth = 68, 56

var placeLabels = []string{"first", "second", "third", "fourth", "left out"}

// A load is some items, and what becomes of them.
type load struct {
	*loader
	premises *premises
	bounds   map[string]int
	items    []item
	// was and is hold the items that are left after each step. was is nil if the old side is absent or in doubt.
	was, is [][]int
	// isCompared is set if the edit changed which of the items come through, and not just their order.
	isCompared bool
	worth      int
}

// bestLoad returns the items that make the best question, or nil.
func (v conveyor) bestLoad(seed uint64) (best *load) {
	if !v.isComparable() && !slices.EqualFunc(testsOf(v.before), testsOf(v.after), func(a, b *ir.Node) bool { return a.Sum == b.Sum }) {
		v.before = nil // what only its tests read would be clutter
	}
	l, bestScore := v.newLoader(seed), 0
	if l == nil || !l.comparable && !l.intricate {
		return nil
	}
	for setting := 0; setting <= settings && (best == nil || best.worth < goodWorth && len(best.premises.facts) > 0); setting++ {
		shared := &premises{}
		var pool []item
		for range poolSize {
			if it, ok := l.draw(shared); ok {
				pool = append(pool, it)
			}
		}
		for try := 0; try < loadsTried && setting > 0 && len(pool) >= sortedCases; try++ { // the first only teaches the scene
			one := &load{loader: l, premises: shared, bounds: map[string]int{}, items: l.pick(pool)}
			if score := one.rate(); score > bestScore {
				best, bestScore = one, score
			}
		}
	}
	return best
}

// isIntricate reports whether there is more to a pipeline than its tests, which other questions ask about.
func (v conveyor) isIntricate() bool {
	keys, steps := keysOf(v.after), slices.DeleteFunc(slices.Clone(v.after.Steps), func(s pipeline.Step) bool { return s.Op == pipeline.Map })
	if len(keys) == 1 {
		return steps[0].Name != steps[len(steps)-1].Name || keys[0].Descending || len(keysOf(v.before)) > 0
	}
	return len(keys) > 1 || len(testsOf(v.after)) > 0 && slices.ContainsFunc(steps, pipeline.Step.IsPositional)
}

// pick chooses items from a pool. Two may be alike, for want of others or since their places tell them
// apart, unless they are sorted or could be the members of a set.
func (l *loader) pick(pool []item) (items []item) {
	var spare []item
	isPositional := slices.ContainsFunc(stepsIn(l.before, l.after), pipeline.Step.IsPositional)
	for _, it := range shuffled(l.rng, pool) {
		mayRecur := len(l.keys) == 0 && !slices.ContainsFunc(it.facts, func(f walk.Fact) bool { return f.IsScalar() && slices.Contains(l.variables(), f.Label) })
		if isPositional && mayRecur || !slices.ContainsFunc(items, func(other item) bool { return other.text == it.text }) {
			items = append(items, it)
		} else if mayRecur {
			spare = append(spare, it)
		}
	}
	items = append(items, spare...)
	return shuffled(l.rng, items[:min(len(items), sortedCases)])
}

// run sends the items through a pipeline. It returns nil if the outcome is in doubt.
func (l *load) run(p *pipeline.Pipeline) [][]int {
	stages, _ := p.Run(len(l.items), pipeline.Values{
		Passes: func(test *ir.Node, i int) (passes, ok bool) { passes, ok = l.items[i].passes[test]; return passes, ok },
		Rank:   func(key string, i int) (rank float64, ok bool) { rank, ok = l.items[i].ranks[key]; return rank, ok },
		Maps:   func(needs string, i int) bool { return l.items[i].maps[needs] },
		Bound:  func(n *ir.Node) (int, bool) { return l.bound(n, l.bounds) },
	})
	isRefused := l.lang == code.Java || l.isConsumedLazily() // a stream or a sum may fail on a null
	if stages != nil && isRefused && slices.ContainsFunc(resultOf(stages), func(i int) bool { return l.items[i].mayBeAbsent(p) }) {
		return nil
	}
	return stages
}

func resultOf(stages [][]int) []int { return stages[len(stages)-1] }

// rate runs a load, and says how good a question it makes, or 0 if none. It is better the more steps have a say.
func (l *load) rate() (score int) {
	if l.is = l.run(l.after); l.before != nil {
		l.was = l.run(l.before)
	}
	if l.is == nil || len(l.items) < sortedCases-count(len(l.keys) == 0) || len(resultOf(l.is)) == 0 || len(l.premises.facts)+len(l.premises.notes)+len(l.bounds) >= maxPremises {
		return 0
	}
	l.isCompared = l.was != nil && l.comparable && !slices.Equal(slices.Sorted(slices.Values(resultOf(l.was))), slices.Sorted(slices.Values(resultOf(l.is))))
	ways := distinctIn(l.ways())
	switch shows := l.was != nil && !slices.Equal(resultOf(l.was), resultOf(l.is)); {
	case l.isCompared && ways > 1:
		l.worth = pipelineWorth
	case l.isCompared, l.ignoresOrder(), slices.Equal(resultOf(l.is), l.is[0]):
		return 0
	case shows && (l.comparable || l.intricate):
		l.worth = pipelineWorth - 4
	case l.intricate && (l.before == nil || !slices.Equal(readings(l.before), readings(l.after))):
		l.worth = newPipelineWorth
	default:
		return 0
	}
	var texts []string
	for _, it := range l.items {
		texts = append(texts, it.text)
	}
	if !l.isCompared && len(resultOf(l.is)) == 1 {
		return 0 // a guess would pass one time in four
	} else if distinctIn(texts) == 2 && ways == 2 {
		l.worth = min(l.worth, goodWorth-1) // one yes or no decides
	}
	for i := range l.after.Steps {
		score += 6 * count(!slices.Equal(l.is[i], l.is[i+1]))
	}
	hasEdge := slices.ContainsFunc(l.items, func(it item) bool { return it.isOnEdge })
	return 10*l.worth + score + ways + 2*distinctIn(texts) + 4*count(l.hasTie()) + 4*count(hasEdge)
}

// hasTie reports whether a second key has a say.
func (l *load) hasTie() bool {
	firsts := map[float64]bool{}
	for _, i := range resultOf(l.is) {
		if len(l.keys) > 1 {
			firsts[l.items[i].ranks[l.keys[0].Of]] = true
		}
	}
	return len(firsts) > 1 && len(firsts) < len(resultOf(l.is))
}

// ways returns the answer for each item.
func (l *load) ways() (ways []string) {
	for i := range l.items {
		place := slices.Index(resultOf(l.is), i)
		switch {
		case l.isCompared:
			ways = append(ways, whenLetter(slices.Contains(resultOf(l.was), i), place >= 0))
		case place < 0:
			ways = append(ways, letter(len(placeLabels)-1))
		default:
			ways = append(ways, letter(place))
		}
	}
	return ways
}

func (v conveyor) ask(seed uint64) (quiz.Question, bool) {
	l := v.bestLoad(seed)
	if l == nil {
		l = v.bestLoad(0) // the one that was found
	}
	after := &walk.Side{Code: []*ir.Node{v.after.Node}}
	where, cites := span(after), []quiz.Cite{v.cite(after.Code, false)}
	o := sorting{style: sortItems, ask: "a letter for its place among those that " + strings.Repeat("now ", count(v.before != nil)) + "get to " + v.destination(), labels: placeLabels}
	if v.after.Node.Whole != "" {
		o.ask = "a letter for its place afterwards"
	}
	if !slices.ContainsFunc(v.after.Steps, func(s pipeline.Step) bool { return s.Test != nil || s.Op == pipeline.Slice }) {
		o.labels = placeLabels[:sortedCases]
	}
	if l.isCompared {
		before := &walk.Side{Code: []*ir.Node{v.before.Node}}
		where, cites = v.spans(before, after), append(cites, v.cite(before.Code, true))
		if o.ask, o.labels = "a letter for when it gets to "+v.destination(), whenLabels; v.after.Node.Whole != "" {
			o.ask = "a letter for when it is still there afterwards"
		}
	}
	var cases []sortedCase
	for i, way := range l.ways() {
		reason := fate(v.path, v.after, l.is, i)
		if l.isCompared {
			reason += "\n  Before, " + fate(v.old.path, v.before, l.was, i)
		}
		cases = append(cases, sortedCase{l.items[i].text, way, reason})
	}
	listed, key := o.list(cases)
	return quiz.Question{
		Kind: quiz.Text, Basis: quiz.Behaviour, Topic: v.topic(), Path: v.path, Key: key, Cites: cites,
		Prompt: fmt.Sprintf("Take the steps on %s of %s, where:\n%s%s", where, quote(walk.Shorten(v.scope.Name, 40)), l.setting(), listed),
	}, true
}

// setting lists a load's premises, a line each.
func (l *load) setting() string {
	lines := l.premises.lines()
	for _, name := range slices.Sorted(maps.Keys(l.bounds)) {
		lines = append(lines, fmt.Sprintf("%s = %d", quote(name), l.bounds[name]))
	}
	lines = append(lines, quote(l.after.Source.Source())+" has just these items, in this order")
	if slices.ContainsFunc(stepsIn(l.before, l.after), func(s pipeline.Step) bool { return s.Needs != "" }) {
		lines = append(lines, "no step fails on any of them")
	}
	return "  " + strings.Join(lines, "\n  ") + "\n"
}

// fate tells what each step does to an item.
func fate(path string, p *pipeline.Pipeline, stages [][]int, i int) string {
	var told []string
	for at, s := range p.Steps {
		name := s.Name
		if !strings.HasPrefix(name, "the ") {
			name = quote(name)
		}
		switch place := slices.Index(stages[at+1], i); {
		case place < 0:
			return strings.Join(append(told, fmt.Sprintf("%s:%d %s leaves it out", path, s.Line, name)), "\n  ")
		case s.Op == pipeline.Map:
		case s.Op == pipeline.Sort || s.Op == pipeline.Reverse:
			told = append(told, fmt.Sprintf("%s:%d %s puts it %s", path, s.Line, name, placeLabels[place]))
		default:
			told = append(told, fmt.Sprintf("%s:%d %s keeps it", path, s.Line, name))
		}
	}
	return cmp.Or(strings.Join(told, "\n  "), fmt.Sprintf("%s:%d keeps every item", path, p.Node.Line))
}
