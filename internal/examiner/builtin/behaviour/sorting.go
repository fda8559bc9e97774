package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A listing has the words around what a question sorts. The lead starts the line between
// that and the lettered answers.
type listing struct{ noun, heading, lead string }

var (
	ofCases      = listing{"Case", "Cases:", "For each case in turn, type "}
	ofStatements = listing{"Statement", "Statements:", "For each statement in turn, type "}
	ofClaims     = listing{"Claim", "Claims:", "For each claim in turn, type "}
	ofItems      = listing{"Item", "Items:", "For each item in turn, type "}
)

// listingIn returns the listing of a prompt that has one, or else that of cases.
func listingIn(prompt string) listing {
	for _, words := range []listing{ofStatements, ofClaims, ofItems} {
		if strings.Contains(prompt, "\n"+words.heading+"\n") {
			return words
		}
	}
	return ofCases
}

const sortedCases = 4

// A sorting asks for each of a table's cases which way it goes. A way is one or
// more letters.
type sorting struct {
	*table
	style style
	ask   string
	// labels say what each letter stands for.
	labels []string
	wayOf  func(run) (way string, sure bool)
	// minCases is how few cases will do, and minWays how many ways they must go.
	minCases, minWays int
	// goal says which sides of the edit it speaks of.
	goal target
}

func letter(i int) string { return string(rune('A' + i)) }

// inOneLine reports whether the lettered answers are short enough to share a line.
func (o sorting) inOneLine() bool {
	return len(strings.Join(o.labels, "    A. ")) <= optionWidth && o.style != sortPaths
}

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
		if rank[r] = s.rng.IntN(4) + 3*len(beside) - r.clumsiness(); r.isOnEdge() {
			rank[r] += 3
		}
		if s.shows(r.run) || r.turnsOnLibrary {
			rank[r] += 6
		}
		if r.preempts(rest, ways) {
			rank[r] += 8
		}
	}
	var picked []*row
	taken, decided := map[string]bool{}, map[walk.Decision]bool{}
	score := func(r *row) int { return rank[r] + novelty(r.now.Decisions, decided) - 5*r.widens(picked) }
	for len(picked) < sortedCases && len(rest) > 0 {
		next := slices.MaxFunc(rest, func(a, b *row) int { return score(a) - score(b) })
		if len(picked) >= o.minCases && next.pads(picked) {
			break
		}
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
	if len(picked) < o.minCases || len(taken) < o.minWays {
		return nil
	}
	return shuffled(s.rng, picked)
}

// pads reports whether a case would be the first among some that is hard to believe, or the third of its kind.
func (r *row) pads(rows []*row) bool {
	alike := slices.DeleteFunc(slices.Clone(rows), func(other *row) bool { return other.signature() != r.signature() })
	return len(alike) > 1 || r.world.IsStrained() && !slices.ContainsFunc(rows, func(other *row) bool { return other.world.IsStrained() })
}

// widens counts the inputs of unchanged tests in which a case differs from some that all
// agree in them.
func (r *row) widens(rows []*row) (columns int) {
	for i := 0; i < len(r.all) && len(rows) > 0; i++ {
		if !isHot(r.all[i]) && r.differsAt(rows[0], i) && !slices.ContainsFunc(rows, func(other *row) bool { return other.differsAt(rows[0], i) }) {
			columns++
		}
	}
	return columns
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
	st := s.stage(o.table, o.goal, rows)
	if st == nil {
		return nil
	}
	var cases []sortedCase
	for i, r := range rows {
		way, sure := o.wayOf(st.replays[i])
		if want, _ := o.wayOf(r.run); !sure || way != want {
			return nil
		}
		cases = append(cases, sortedCase{st.texts[i], way, s.reason(st.replays[i].now)})
	}
	return s.listCases(o, st, cases)
}

// A sortedCase is a line of a sorting question, its answer, and the reason for that.
type sortedCase struct{ text, way, reason string }

// listCases writes a sorting question, if there is room for it.
func (s *study) listCases(o sorting, st *staging, cases []sortedCase) *draft {
	d := s.draftOf(o.style, o.table, o.goal, st)
	if d == nil || !o.inOneLine() && st.count()+len(o.labels) > maxPremises+1 {
		return nil
	}
	listed, key := o.list(cases)
	d.question = s.pose(quiz.Text, d.premises, o.goal.changed, listed)
	d.question.Key = key
	return d
}

// list returns the end of a sorting question's prompt, and its key.
func (o sorting) list(cases []sortedCase) (string, quiz.Key) {
	words := cmp.Or(map[style]listing{sortEffects: ofStatements, sortClaims: ofClaims, sortItems: ofItems}[o.style], ofCases)
	lines := []string{words.heading}
	var ways, told []string
	for i, c := range cases {
		lines, ways = append(lines, fmt.Sprintf("  %d. %s", i+1, c.text)), append(ways, c.way)
		told = append(told, strings.TrimSpace(fmt.Sprintf("%s %d is %s: %s\n  %s", words.noun, i+1, c.way, o.spell(c.way), c.reason)))
	}
	lines = append(lines, words.lead+o.ask+":")
	for i, label := range o.labels {
		if label = fmt.Sprintf("  %s. %s", letter(i), label); o.inOneLine() && i > 0 {
			lines[len(lines)-1] += "  " + label
		} else {
			lines = append(lines, label)
		}
	}
	return strings.Join(lines, "\n"), quiz.Key{Text: strings.Join(ways, ", "), Points: ways, Explanation: strings.Join(told, "\n")}
}

// Sorted returns the cases of a question that has them sorted by letters, and
// those letters. For any other question both are empty.
func Sorted(prompt string) (cases, letters []string) {
	words := listingIn(prompt)
	_, listed, _ := strings.Cut(prompt, "\n"+words.heading+"\n")
	if listed, labels, found := strings.Cut(listed, "\n"+words.lead); found {
		for line := range strings.SplitSeq(listed, "\n") {
			_, text, _ := strings.Cut(line, ". ")
			cases = append(cases, text)
		}
		_, labels, _ = strings.Cut(labels, "\n")
		for strings.Contains(labels, "  "+letter(len(letters))+". ") {
			letters = append(letters, letter(len(letters)))
		}
	}
	return cases, letters
}
