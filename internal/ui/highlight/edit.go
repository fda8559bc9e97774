package highlight

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/diff"
)

// An Edit colours the lines of one file's diff. It is not safe for concurrent use.
type Edit struct{ Old, New *Source }

// NewEdit returns the colourer for the two whole sides of an edit.
func NewEdit(path, before, after string) Edit {
	return Edit{Old: New(path, before), New: New(path, after)}
}

// Line returns the spans of lines[i], where lines are those of a hunk. If the
// line replaces a similar one, or is replaced by it, the words that differ are
// marked as changed.
func (e Edit) Line(lines []diff.Line, i int) []Span {
	line := lines[i]
	spans := e.New.Line(line.New)
	if line.Op == diff.Deleted {
		spans = e.Old.Line(line.Old)
	}
	for _, p := range pairsAround(lines, i) {
		if p.deleted == i {
			return mark(spans, p.before)
		} else if p.added == i {
			return mark(spans, p.after)
		}
	}
	return spans
}

// A pair is a deleted line and the added line that replaces it.
type pair struct {
	deleted, added int
	before, after  []word
}

// A word is a name, a number, or one byte of anything else.
type word struct {
	text    string
	changed bool
}

const (
	// longestRun is the most changed lines in a row among which pairs are sought.
	longestRun = 40
	// longestPair is the most bytes in a line whose words are compared.
	longestPair = 400
	// lookAhead is how many added lines are tried for each deleted one.
	lookAhead = 4
)

// pairsAround returns the pairs in the run of changed lines that holds lines[i].
func pairsAround(lines []diff.Line, i int) []pair {
	start, end := i, i
	for end < len(lines) && lines[end].Op != diff.Same && end-start <= longestRun {
		end++
	}
	for start > 0 && lines[start-1].Op != diff.Same && end-start <= longestRun {
		start--
	}
	if end == i || end-start > longestRun {
		return nil
	}
	next := start + slices.IndexFunc(lines[start:end], func(l diff.Line) bool { return l.Op == diff.Added })
	var pairs []pair
	for deleted, firstAdded := start, next; deleted < firstAdded; deleted++ {
		best, likeness := pair{}, 0.5
		for added := next; added < min(next+lookAhead, end); added++ {
			if before, after, like := compare(lines[deleted].Text, lines[added].Text); like > likeness {
				best, likeness = pair{deleted, added, before, after}, like
			}
		}
		if best.before != nil {
			pairs, next = append(pairs, best), best.added+1
		}
	}
	return pairs
}

// compare marks the words in which two lines differ, and returns the share of
// their visible text that is the same.
func compare(a, b string) (before, after []word, likeness float64) {
	if max(len(a), len(b)) > longestPair {
		return nil, nil, 0
	}
	before, listedBefore := wordsOf(a)
	after, listedAfter := wordsOf(b)
	deleted, added := diff.Compare(listedBefore, listedAfter).Changed()
	for _, n := range deleted {
		before[n-1].changed = true
	}
	for _, n := range added {
		after[n-1].changed = true
	}
	same, all := 0, 0
	for _, w := range slices.Concat(before, after) {
		size := len(strings.TrimSpace(w.text))
		if all += size; !w.changed {
			same += size
		}
	}
	return before, after, float64(same) / float64(max(all, 1))
}

// wordsOf returns a line's words, and a text that lists them one to a line.
func wordsOf(line string) ([]word, string) {
	var words []word
	var listed strings.Builder
	for line != "" {
		n := wordLength(line)
		words = append(words, word{text: line[:n]})
		listed.WriteString(line[:n])
		listed.WriteByte('\n')
		line = line[n:]
	}
	return words, listed.String()
}

// mark cuts a line's spans where its changed words start and end.
func mark(spans []Span, words []word) []Span {
	var marked []Span
	for i, w := range words {
		// A space between two changed words joins them.
		changed := w.changed || w.text == " " && i > 0 && i+1 < len(words) && words[i-1].changed && words[i+1].changed
		for left := len(w.text); left > 0 && len(spans) > 0; {
			n := min(left, len(spans[0].Text))
			marked = appendSpan(marked, Span{Text: spans[0].Text[:n], Class: spans[0].Class, Changed: changed})
			if left, spans[0].Text = left-n, spans[0].Text[n:]; spans[0].Text == "" {
				spans = spans[1:]
			}
		}
	}
	return marked
}
