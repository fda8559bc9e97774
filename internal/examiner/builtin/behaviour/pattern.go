package behaviour

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pattern"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	changedPatternWorth, newPatternWorth = 84, 62
	// maxPatternsTried bounds the work for one edit.
	maxPatternsTried = 3
	// A new pattern needs minPatternEdges to be more than eyesight. Beyond
	// maxPatternEdges, only an edit of up to smallPatternEdit characters can be followed.
	minPatternEdges, maxPatternEdges, smallPatternEdit = 3, 30, 24
	// With more than wordyPattern characters to an edge, a pattern is a list of words.
	wordyPattern = 16
	// maxPatternLines and patternWidth are what can be shown of one.
	maxPatternLines, patternWidth = 32, 40
)

// A patternEdit is a regular expression that an edit changed or, if there is
// nothing before, added.
type patternEdit struct {
	change        *change
	before, after *patternSite
}

// patterns asks which texts a changed or new regular expression matches.
func (c *change) patterns() (found []Candidate) {
	after := c.patternSites(c.now.root)
	if len(after) == 0 {
		return nil
	}
	tried := 0
	for _, e := range pairPatterns(c.patternSites(c.old.root), after) {
		if e.change = c; tried == maxPatternsTried || !e.isWorthAsking() {
			continue
		}
		tried++
		if !e.settle() {
			continue
		}
		if candidate, ok := e.candidate(); ok {
			found = append(found, candidate)
		}
	}
	return found
}

func (e patternEdit) isWorthAsking() bool {
	edges := e.after.Edges()
	if e.after.node.End-e.after.node.Line >= maxPatternLines {
		return false
	}
	if e.before == nil {
		old := e.change.old.root.Text
		isCopy := strings.Contains(old, e.after.node.Text) || strings.Contains(old, e.after.Source)
		isWordy := len(e.after.Source) > wordyPattern*edges && !strings.Contains(e.after.Source, "\n")
		return !isCopy && !isWordy && minPatternEdges <= edges && edges <= maxPatternEdges
	}
	here, there := pattern.Difference(e.after.Pattern, e.before.Pattern)
	edges = max(edges, e.before.Edges())
	return edges > 0 && !pattern.Rewords(e.after.Pattern, e.before.Pattern) &&
		(edges <= maxPatternEdges || max(len(here), len(there)) <= smallPatternEdit)
}

// settle gives both sides one anchoring, unless each is applied where it stands. It reports
// false if the old file applied a named pattern in another way.
func (e patternEdit) settle() bool {
	inPlace := e.after.settled
	e.after.settle(e.change.lang, e.change.now.root)
	if e.before == nil || inPlace && e.before.settled {
		return true
	}
	if e.before.settle(e.change.lang, e.change.old.root); e.before.settled && e.after.settled && e.before.how != e.after.how {
		return false
	}
	e.before.how, e.before.settled = e.after.how, e.after.settled
	return true
}

func (e patternEdit) candidate() (Candidate, bool) {
	pool := e.pool(rand.New(rand.NewPCG(0, e.after.node.Sum)))
	if _, ok := e.ask(rand.New(rand.NewPCG(0, 0)), pool); !ok {
		return Candidate{}, false
	}
	oldLine := 0
	if e.before != nil {
		oldLine = e.before.node.Line
	}
	return Candidate{
		Topic: e.topic(), Kind: Boundary, Function: e.after.function, Line: e.after.node.Line, OldLine: oldLine, Worth: e.worth(pool),
		Make: func(seed uint64) (quiz.Question, bool) {
			rng := rand.New(rand.NewPCG(seed, e.after.node.Sum))
			if q, ok := e.ask(rng, e.pool(rng)); ok {
				return q, true
			}
			return e.ask(rng, pool)
		},
	}, true
}

func (e patternEdit) topic() string {
	return fmt.Sprintf("%s:pattern:%s:%x", e.change.path, cmp.Or(e.after.name, e.after.function), e.after.node.Sum&0xffffffff)
}

// worth falls with the ugliness of the texts that are likeliest to be offered.
func (e patternEdit) worth(p textPool) int {
	texts := alternate(p.differing(), alternate(p.matched, p.rejected))
	texts = texts[:min(len(texts), 6)]
	cost := 0
	for _, text := range texts {
		cost += ugliness(text)
	}
	cost = min(24, 2*cost/len(texts))
	if e.before == nil {
		return newPatternWorth - cost
	}
	return changedPatternWorth - cost
}

// A patternForm is one way to ask: the texts to select and the others, and what
// to call each.
type patternForm struct {
	yes, no   []string
	so, notSo string
}

// forms puts the texts on which old and new differ first, so that every hand has one.
func (e patternEdit) forms(p textPool) []patternForm {
	if e.before == nil {
		return []patternForm{{p.matched, p.rejected, "that it matches", "that it does NOT match"}}
	}
	if len(p.differing()) == 0 {
		return nil
	}
	compared := patternForm{p.differing(), alternate(p.rejected, p.matched), "on which the edit changes the result", "on which the result is the SAME as before"}
	switch {
	case len(p.lost) == 0:
		compared.so = "that it now matches and did not before"
	case len(p.gained) == 0:
		compared.so = "that it used to match and no longer does"
	}
	return []patternForm{compared, {alternate(p.gained, p.matched), alternate(p.lost, p.rejected), "that it now matches", "that it does NOT match now"}}
}

func (e patternEdit) ask(rng *rand.Rand, p textPool) (quiz.Question, bool) {
	for _, f := range shuffled(rng, e.forms(p)) {
		h, ok := deal(rng, f.yes, f.no, true)
		if !ok {
			continue
		}
		if h.inverted {
			f.so = f.notSo
		}
		q := quiz.Question{
			Kind: quiz.Choices, Basis: quiz.Behaviour, Path: e.change.path, Topic: e.topic(),
			Prompt: e.subject() + "\nSelect every case " + f.so + ".",
			Cites:  []quiz.Cite{e.change.cite([]*ir.Node{e.after.node}, false)},
			Key:    quiz.Key{Choices: h.key, Explanation: e.explain(p, h.options)},
		}
		if e.before != nil {
			q.Cites = append(q.Cites, e.change.cite([]*ir.Node{e.before.node}, true))
		}
		for _, text := range h.options {
			q.Choices = append(q.Choices, e.after.spell(text))
		}
		if strings.Contains(strings.Join(h.options, ""), `\`) {
			q.Prompt += " A backslash in a case is just a backslash."
		}
		return q, true
	}
	return quiz.Question{}, false
}

// subject names the pattern, and says how it is applied if that matters.
func (e patternEdit) subject() string {
	text := fmt.Sprintf("Take the pattern %s on line %d", quote(cmp.Or(e.after.name, excerptOf(e.after.Source))), e.after.node.Line)
	old := cmp.Or(e.before, e.after)
	if old.node.Line != e.after.node.Line {
		text += fmt.Sprintf(" (before: line %d)", old.node.Line)
	}
	ways := [...]string{
		pattern.Anywhere: "searched for anywhere in a text", pattern.AtStart: "tried at the start of a text", pattern.Whole: "tried on a whole text",
	}
	switch {
	case !e.after.settled, e.after.IsAnchored() && old.IsAnchored():
		return text + "."
	case old.how != e.after.how:
		return text + ", as each side applies it."
	}
	return text + ", " + ways[e.after.how] + "."
}

// excerptOf shortens a pattern, or a part of one, to a line.
func excerptOf(source string) string {
	line, _, cut := strings.Cut(strings.TrimLeft(source, "\n"), "\n")
	if runes := []rune(line); cut || len(runes) > patternWidth {
		return string(runes[:min(len(runes), patternWidth)]) + "…"
	}
	return line
}

// explain says what the edit did, and what becomes of each option.
func (e patternEdit) explain(p textPool, options []string) string {
	text := fmt.Sprintf("%s:%d %s", e.change.path, e.after.node.Line, e.summary())
	results := [...]string{"now matches, and did not before", "used to match, and no longer does", "matches, as before", "does not match, as before"}
	if e.before == nil {
		results[2], results[3] = "matches", "does not match"
	}
	for _, option := range options {
		for i, texts := range [][]string{p.gained, p.lost, p.matched, p.rejected} {
			if slices.Contains(texts, option) {
				text += "\n  " + e.after.spell(option) + " " + results[i]
			}
		}
	}
	return text
}

func (e patternEdit) summary() string {
	if e.before == nil {
		return "adds the pattern " + quote(excerptOf(e.after.Source)) + "."
	}
	switch here, there := pattern.Difference(e.after.Pattern, e.before.Pattern); {
	case here == "" && there == "":
		return "applies the same pattern in another way, or with other flags."
	case there == "":
		return "adds " + quote(excerptOf(here)) + " to the pattern."
	case here == "":
		return "drops " + quote(excerptOf(there)) + " from the pattern."
	case max(len(e.after.Source), len(e.before.Source)) <= patternWidth:
		return "changes the pattern from " + quote(excerptOf(e.before.Source)) + " to " + quote(excerptOf(e.after.Source)) + "."
	case max(len(here), len(there)) <= smallPatternEdit:
		return "has " + quote(excerptOf(here)) + " where the pattern had " + quote(excerptOf(there)) + "."
	}
	return "rewrites the pattern."
}
