package risk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// measured is a function on one side of an edit. It keeps no syntax tree alive.
type measured struct {
	path, name, text string
	line, endLine    int
	inTest           bool
	score            code.Score
}

// measureEdit measures the functions that are not the same on both sides of an
// edit. It leaves out any whose name has a syntax error under it on either side,
// and whole reports that there was none.
func measureEdit(path, oldText, newText string) (before, after []measured, whole bool) {
	lang := code.LanguageOf(path)
	oldRoot, newRoot, err := code.ParseBoth(lang, oldText, newText)
	if err != nil {
		return nil, nil, false
	}
	type identity struct{ name, text string }
	sides := [2][]code.Function{code.Functions(lang, oldRoot), code.Functions(lang, newRoot)}
	surplus, broken := map[identity]int{}, map[string]bool{}
	for side, functions := range sides {
		for _, f := range functions {
			surplus[identity{f.Name, f.Node.Text}] += 2*side - 1
			broken[f.Name] = broken[f.Name] || f.Node.Broken
		}
	}
	var changed [2][]measured
	for side, functions := range sides {
		for _, f := range functions {
			if surplus[identity{f.Name, f.Node.Text}]*(2*side-1) > 0 && !broken[f.Name] {
				changed[side] = append(changed[side], measured{
					path: path, name: f.Name, text: strings.Clone(f.Node.Text), line: f.Line, endLine: f.EndLine,
					inTest: lang == code.Rust && code.InRustTest(f.Node), score: f.Score(),
				})
			}
		}
	}
	return changed[0], changed[1], !newRoot.Broken
}

// A pairing is one function before and after. Either may be nil.
type pairing struct{ before, after *measured }

func (p pairing) latest() *measured {
	if p.after != nil {
		return p.after
	}
	return p.before
}

// maxComparisons bounds each search for a function's earlier self.
const maxComparisons = 20_000

// pair finds what each function was before: its namesake in the same file, or
// else a deleted function that it mostly repeats. So moving or renaming one does
// not make its complexity new.
func pair(before, after []measured) []pairing {
	type place struct{ path, name string }
	namesakes := map[place][]int{}
	for i, f := range before {
		namesakes[place{f.path, f.name}] = append(namesakes[place{f.path, f.name}], i)
	}
	m := matchmaker{before: before, lines: make([]lineCounts, len(before)), taken: make([]bool, len(before))}
	pairs := make([]pairing, len(after))
	// Overloads share a name, so the likest choose first.
	for _, least := range []float64{0.7, 0.3, 0} {
		for i := range after {
			if f := &after[i]; pairs[i].before == nil {
				pairs[i] = pairing{m.take(f, namesakes[place{f.path, f.name}], least), f}
			}
		}
	}
	var everyone []int
	for i := range before {
		if !m.taken[i] {
			everyone = append(everyone, i)
		}
	}
	m.spent = 0
	for i := range pairs {
		if pairs[i].before == nil {
			pairs[i].before = m.take(&after[i], everyone, 0.6)
		}
	}
	for _, i := range everyone {
		if !m.taken[i] {
			pairs = append(pairs, pairing{before: &before[i]})
		}
	}
	return pairs
}

func (p pairing) onlyMoved() bool {
	return p.before != nil && p.after != nil && p.before.text == p.after.text
}

type matchmaker struct {
	before []measured
	lines  []lineCounts
	taken  []bool
	spent  int
}

// take claims the free candidate that is most like f, if it is alike enough.
func (m *matchmaker) take(f *measured, candidates []int, least float64) *measured {
	best := -1
	var lines lineCounts
	for _, i := range candidates {
		if m.taken[i] {
			continue
		}
		if m.spent++; m.spent > maxComparisons {
			if least == 0 {
				best = i
			}
			break
		}
		if lines == nil {
			lines = countLines(f.text)
		}
		if m.lines[i] == nil {
			m.lines[i] = countLines(m.before[i].text)
		}
		if alike := lines.likeness(m.lines[i]); alike > least || best < 0 && alike == least {
			best, least = i, alike
		}
	}
	if best < 0 {
		return nil
	}
	m.taken[best] = true
	return &m.before[best]
}

// lineCounts counts a text's lines, without their indentation. Comments and
// lone brackets do not count.
type lineCounts map[string]int

func countLines(text string) lineCounts {
	counts := lineCounts{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) > 2 && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, "* ") {
			counts[line]++
		}
	}
	return counts
}

// likeness is the share of distinct lines that both have, from 0 to 1.
func (a lineCounts) likeness(b lineCounts) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	shared := 0
	for line := range a {
		if b[line] > 0 {
			shared++
		}
	}
	return float64(shared) / float64(max(len(b), 1))
}

// changedLines returns the lines that one side has more often than the other.
func (p pairing) changedLines() []string {
	counts := countLines(p.latest().text)
	if p.before != nil && p.after != nil {
		for line, n := range countLines(p.before.text) {
			counts[line] -= n
		}
	}
	var changed []string
	for line, n := range counts {
		if n != 0 {
			changed = append(changed, line)
		}
	}
	slices.Sort(changed)
	return changed
}
