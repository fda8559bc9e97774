package behaviour

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// inEachCase starts the line between the cases of a sorting question and its
// lettered answers, and so marks one.
const inEachCase = "For cases 1 to 4 in turn, type "

const casesHeading = "Cases:"

const sortedCases = 4

// A sorting asks for each of a table's cases which way it goes. A way is one or
// more letters.
type sorting struct {
	*table
	ask string
	// labels say what each letter stands for.
	labels []string
	wayOf  func(run) (way string, sure bool)
	// minWays is how many ways its cases must go.
	minWays int
	// goal says which sides of the edit it speaks of.
	goal target
}

func letter(i int) string { return string(rune('A' + i)) }

// spell says what a way's letters stand for.
func (o sorting) spell(way string) string {
	var labels []string
	for _, r := range way {
		labels = append(labels, o.labels[r-'A'])
	}
	return strings.Join(labels, " and ")
}

// pickWays returns the cases to ask about, in random order, or nil. It prefers those
// on which the edit shows, and those that a small change would send another way.
func (s *study) pickWays(o sorting) []*row {
	ways, rank := map[*row]string{}, map[*row]int{}
	rest := slices.DeleteFunc(slices.Clone(o.rows), func(r *row) bool {
		way, sure := o.wayOf(r.run)
		ways[r] = way
		return !sure
	})
	for _, r := range rest {
		beside := map[string]bool{ways[r]: true}
		for _, other := range rest {
			if r.isBeside(other) {
				beside[ways[other]] = true
			}
		}
		if rank[r] = s.rng.IntN(4) + 3*len(beside) - len(r.text)/12; r.isOnEdge() {
			rank[r] += 3
		}
		if s.shows(r.run) {
			rank[r] += 6
		}
		if r.preempts(rest, ways) {
			rank[r] += 8
		}
	}
	var picked []*row
	taken, decided := map[string]bool{}, map[walk.Decision]bool{}
	score := func(r *row) int { return rank[r] + novelty(r.now.Decisions, decided) }
	for len(picked) < sortedCases && len(rest) > 0 {
		next := slices.MaxFunc(rest, func(a, b *row) int { return score(a) - score(b) })
		picked, rest, taken[ways[next]] = append(picked, next), slices.DeleteFunc(rest, func(r *row) bool { return r == next }), true
		for _, d := range next.now.Decisions {
			decided[d] = true
		}
		for _, r := range rest {
			if ways[r] == ways[next] {
				rank[r] -= 18
			}
			if r.signature() == next.signature() {
				rank[r] -= 12
			}
		}
	}
	if len(picked) < sortedCases || len(taken) < o.minWays {
		return nil
	}
	return shuffled(s.rng, picked)
}

// novelty rates a case by the outcomes of tests that no case before it has shown,
// and most by those on an edge.
func novelty(decisions []walk.Decision, shown map[walk.Decision]bool) (score int) {
	for _, d := range decisions {
		if !shown[d] {
			score += [...]int{walk.Wide: 3, walk.ByOne: 4, walk.Equal: 8}[d.Margin]
		}
	}
	return min(score, 14)
}

// preempts reports whether a case leaves early with a fact unread that would have
// mattered: one that no case has which goes the last way.
func (r *row) preempts(rows []*row, ways map[*row]string) bool {
	last := ways[slices.MaxFunc(rows, func(a, b *row) int { return strings.Compare(ways[a], ways[b]) })]
	return slices.ContainsFunc(r.facts, func(f walk.Fact) bool {
		return indexOf(r.now.Facts, f) < 0 && !slices.ContainsFunc(rows, func(other *row) bool {
			i := indexOf(other.now.Facts, f)
			return ways[other] == last && i >= 0 && other.now.Facts[i].Class() == f.Class()
		})
	})
}

// askToSort writes the question about some of a sorting's cases.
func (s *study) askToSort(o sorting, rows []*row) *draft {
	p, shared := s.premisesOf(o.table, o.goal, rows)
	lines := []string{casesHeading}
	var ways, told []string
	for i, r := range rows {
		replay, ok := s.replay(o.table, p, r)
		way, sure := o.wayOf(replay)
		if want, _ := o.wayOf(r.run); !ok || !sure || way != want {
			return nil
		}
		lines, ways = append(lines, fmt.Sprintf("  %d. %s", i+1, r.textWithout(shared))), append(ways, way)
		told = append(told, fmt.Sprintf("Case %d is %s: %s\n  %s", i+1, way, o.spell(way), s.reason(replay.now)))
	}
	d := &draft{kind: Boundary, worth: s.worth(o.goal.strength) - p.burden() + s.tableWorth(o.table, o.goal, rows, p)}
	if len(slices.Compact(slices.Sorted(slices.Values(ways)))) < 3 {
		d.worth -= 6
	}
	d.worth -= 2 * max(0, len(strings.Join(ways, ""))-len(ways)-1)
	if o.failure.Call != "" {
		d.kind = Failure
	}
	lines = append(lines, inEachCase+o.ask+":")
	for i, label := range o.labels {
		lines = append(lines, fmt.Sprintf("  %s. %s", letter(i), label))
	}
	if p.facts = append(p.facts, shared...); p.count()+len(o.labels) > maxPremises+1 {
		return nil
	}
	d.question = s.pose(quiz.Text, p, o.goal.changed, strings.Join(lines, "\n"))
	d.question.Key = quiz.Key{Text: strings.Join(ways, ", "), Points: ways, Explanation: strings.Join(told, "\n")}
	return d
}

// askWhen asks for each case whether something happened before the edit, and
// whether it does now.
func (s *study) askWhen(t *table, g target) *draft {
	w := s.wordingOf(g.event)
	o := sorting{
		table: t, goal: g, minWays: 2, ask: "a letter for when " + w.subject + " " + w.does,
		labels: []string{"both before the edit and now", "only before", "only now", "neither before nor now"},
		wayOf: func(one run) (string, bool) {
			before, sureBefore := g.outcome(one.old)
			now, sureNow := g.outcome(one.now)
			way := map[[2]bool]string{{true, true}: "A", {true, false}: "B", {false, true}: "C", {false, false}: "D"}[[2]bool{before, now}]
			return way, sureBefore && sureNow && s.compares(one)
		},
	}
	rows := s.pickWays(o)
	if !slices.ContainsFunc(rows, func(r *row) bool { return g.splits(r.old, r.now) }) || !s.failureAlters(t, g, rows) ||
		!slices.ContainsFunc(rows, (*row).needsWorkingOut) {
		return nil
	}
	d := s.shownFor(t, g).askToSort(o, rows)
	if d != nil && len(s.added) == 0 && len(s.dropped) > 0 {
		d.kind = Removed
	}
	return d
}

// needsWorkingOut reports whether a case does more than state the outcome of one
// test on each side.
func (r *row) needsWorkingOut() bool {
	return len(r.now.Facts) != 1 || len(r.old.Facts) != 1 || r.now.Facts[0].Label == r.old.Facts[0].Label || r.now.Facts[0].Varies() || r.old.Facts[0].Varies()
}

// Sorted returns the cases of a question that has them sorted by letters, and
// those letters. For any other question both are empty.
func Sorted(prompt string) (cases, letters []string) {
	before, after, found := strings.Cut(prompt, "\n"+inEachCase)
	if lines := strings.Split(before, "\n"); found && len(lines) > sortedCases {
		for _, line := range lines[len(lines)-sortedCases:] {
			_, text, _ := strings.Cut(line, ". ")
			cases = append(cases, text)
		}
		for i := range strings.Count(after, "\n") {
			letters = append(letters, letter(i))
		}
	}
	return cases, letters
}
