package builtin

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	maxLinesRead  = 1500 // of one file's diff
	maxQuoted     = 100  // bytes of one line
	passageRadius = 10   // lines of the diff on each side of a passage's key line
	maxPassages   = 4
)

// A reader writes the questions that any text allows: tell what the changed
// lines say from near-misses.
type reader struct {
	*edit
	lines []line
	// added and removed hold all such lines, against which a lie is checked.
	added, removed string
}

// A line is a line of the diff that has something to read.
type line struct {
	diff.Line
	// quote is the part that is shown. cutStart and cutEnd say if there is more.
	quote            string
	cutStart, cutEnd bool
	// rival is the quote's like in the line that this one replaces or gives way to.
	rival string
	// place counts the unchanged lines before it in the file.
	place  int
	weight int
}

func readingTopics(e *edit) []topic {
	if e.file.Old.IsSubmodule() || e.file.New.IsSubmodule() { // its text is only a commit id
		return nil
	}
	r := newReader(e)
	order := make([]int, 0, len(r.lines))
	for i, l := range r.lines {
		if l.Op != diff.Same {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.lines[b].weight, r.lines[a].weight) })
	var topics []topic
	var taken []int
	for _, at := range order[:min(len(order), 100)] {
		key := r.lines[at]
		overlaps := slices.ContainsFunc(taken, func(other int) bool { return max(at-other, other-at) <= passageRadius })
		if overlaps || len(topics) == maxPassages || len(topics) > 0 && key.weight <= 0 {
			continue
		}
		if _, ok := r.claim(key); !ok {
			continue
		}
		taken = append(taken, at)
		topics = append(topics, topic{
			id: topicID(kindReading, e.path, key.quote), worth: key.weight,
			write: func(rng *rand.Rand, variant int) (quiz.Question, bool) { return r.question(rng, at, variant) },
		})
	}
	return topics
}

func newReader(e *edit) *reader {
	r := &reader{edit: e}
	var added, removed strings.Builder
	deleted := 0
	for _, hunk := range e.hunks {
		rivals := pairLines(hunk.Lines[:min(len(hunk.Lines), max(0, maxLinesRead-len(r.lines)))])
		place := max(hunk.OldStart-1, 0) - deleted
		for i, l := range hunk.Lines {
			switch l.Op {
			case diff.Added:
				added.WriteString(l.Text + "\n")
			case diff.Deleted:
				removed.WriteString(l.Text + "\n")
				deleted++
			default:
				place++
			}
			if len(r.lines) < maxLinesRead && strings.ContainsFunc(l.Text, isLetterOrDigit) {
				r.lines = append(r.lines, r.quote(l, rivals[i], place))
			}
		}
	}
	if r.added, r.removed = added.String(), removed.String(); e.sampled {
		r.added, r.removed = e.after, e.before
	}
	return r
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// weigh says how much a line matters. Comments, imports and secrets get less
// than nothing.
func (r *reader) weigh(l line) int {
	first, _, _ := strings.Cut(l.quote, " ")
	if slices.Contains([]string{"#", "*", "--", ";", "<!--", "import", "from", "use", "using", "package", "#include"}, first) ||
		strings.HasPrefix(first, "//") || strings.HasPrefix(first, "/*") || strings.Contains(l.quote, "REDACTED") {
		return -10
	}
	weight := 1
	for _, miss := range nearMisses(l.quote) {
		weight = max(weight, miss.weight)
	}
	if slices.Contains([]string{"if", "elif", "while", "for", "return", "raise", "throw", "exit", "case", "defer"}, first) {
		weight += 2
	}
	if strings.Contains(l.quote, "err != nil") { // the commonest line in Go, and the least surprising
		weight = 1
	}
	if l.rival != "" {
		weight += 3
	}
	if l.Op == diff.Added {
		weight++
	}
	return weight + r.bonusAt(l.Line)
}

func (r *reader) question(rng *rand.Rand, at, variant int) (quiz.Question, bool) {
	key := r.lines[at]
	others := shuffled(rng, r.lines[max(0, at-passageRadius):min(len(r.lines), at+passageRadius+1)])
	slices.SortStableFunc(others, func(a, b line) int { return cmp.Compare(b.priority(key), a.priority(key)) })
	var claims []claim
	var quoted []string
	for _, l := range append([]line{key}, others...) {
		enough := len(claims) == maxClaims || len(claims) == minClaims && (l.Op == diff.Same || l.weight <= 0)
		if enough || slices.Contains(quoted, l.quote) {
			continue
		}
		if c, ok := r.claim(l); ok {
			claims, quoted = append(claims, c), append(quoted, l.quote)
		}
	}
	if missing := minClaims - len(claims); missing > 0 {
		claims = append(claims, shuffled(rng, r.outlineClaims())[:missing]...)
	}
	place := fmt.Sprintf("`%s` near line %d", r.path, max(key.New, key.Old))
	q, ok := selectAll(rng, fmt.Sprintf(readingPrompts[variant%len(readingPrompts)], place), claims)
	q.Basis = quiz.Reading
	return q, ok
}

var readingPrompts = []string{
	"What does this change really do to %s? Select every exact statement; the rest are near-misses that would behave differently.",
	"Read %s again. Select every statement that matches the change exactly.",
	"Some of these misquote the change to %s. Select those that do not.",
	"Select all that is exactly true of the change to %s.",
	"Compare these with the change to %s, and select the ones that agree with it.",
}

// priority orders the lines around a key line: changed and telling ones first.
// It is coarse, so that a shuffle gives each variant other lines.
func (l line) priority(key line) int {
	switch {
	case l.weight <= 0 || max(l.place-key.place, key.place-l.place) > 2*passageRadius:
		return 0
	case l.Op == diff.Same:
		return 1
	case l.weight < 4 || l.Op == diff.Deleted && l.rival != "":
		return 2
	}
	return 3
}

// claim states what became of a line. A lie is kept only if no line of the
// edit could be taken to make it true.
func (r *reader) claim(l line) (claim, bool) {
	verb, truthOf := "adds", r.added
	cite := quiz.Cite{Path: r.path, Start: l.New, End: l.New}
	switch l.Op {
	case diff.Deleted:
		verb, truthOf = "removes", r.removed
		cite = quiz.Cite{Path: r.path, Old: true, Start: l.Old, End: l.Old}
	case diff.Same:
		verb, truthOf = "keeps", r.after
	}
	if l.Op != diff.Same && l.rival == l.quote || r.twin(l) != nil {
		return r.moveClaim(l, cite)
	}
	c := claim{truth: l.say(verb, l.quote), cite: cite, evidence: fmt.Sprintf("%s:%d %s", r.path, cite.Start, l.say(verb, l.quote))}
	for _, text := range l.slips() {
		if lie := l.say(verb, text); !strings.Contains(truthOf, text) && lie != c.truth {
			c.lies = append(c.lies, lie)
		}
	}
	// A dropped step, or one that is said to be dropped.
	switch {
	case l.Op == diff.Deleted && r.after != "" && !strings.Contains(r.after, l.quote):
		c.lies = append(c.lies, l.say("keeps", l.quote))
	case len(c.lies) == 0 && l.Op != diff.Deleted && !strings.Contains(r.removed, l.quote):
		c.lies = append(c.lies, l.say("removes", l.quote))
	case len(c.lies) == 0 && l.Op == diff.Deleted && !strings.Contains(r.added, l.quote):
		c.lies = append(c.lies, l.say("adds", l.quote))
	}
	return c, len(c.lies) > 0
}

// slips returns the line's most telling near-misses. What it said before is one.
func (l line) slips() []string {
	misses := nearMisses(l.quote)
	best := 0
	for _, miss := range misses {
		best = max(best, miss.weight)
	}
	var texts []string
	for _, miss := range misses {
		if miss.weight >= best-1 {
			texts = append(texts, miss.text)
		}
	}
	if l.rival != "" {
		texts = append(texts, l.rival)
	}
	return texts
}

// twin returns the same line on the other side of the edit, if there is one.
func (r *reader) twin(l line) *line {
	for i, other := range r.lines {
		if l.Op != diff.Same && other.Op != diff.Same && other.Op != l.Op && other.quote == l.quote {
			return &r.lines[i]
		}
	}
	return nil
}

// moveClaim is for a line that the edit both removes and adds.
func (r *reader) moveClaim(l line, cite quiz.Cite) (claim, bool) {
	was := r.twin(l)
	if was == nil || r.sampled || l.Op != diff.Added || strings.Count(r.added, l.quote) != 1 || strings.Count(r.removed, l.quote) != 1 {
		return claim{}, false
	}
	evidence := fmt.Sprintf("%s:%d was line %d", r.path, l.New, was.Old)
	c := either(evidence, l.place < was.place, l.say("moves up", l.quote), l.say("moves down", l.quote))
	if l.place == was.place {
		before, after := indentOf(was.Text), indentOf(l.Text)
		if before == after || !strings.HasPrefix(before, after) && !strings.HasPrefix(after, before) {
			return claim{}, false
		}
		evidence = fmt.Sprintf("%s:%d goes from an indentation of %d to %d", r.path, l.New, len(before), len(after))
		c = either(evidence, len(after) > len(before), l.say("indents more", l.quote), l.say("indents less", l.quote))
	}
	c.cite = cite
	return c, true
}

func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }
