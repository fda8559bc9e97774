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
	// real are the texts that tests and comments have for it.
	real []string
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
		e.real = e.realTexts()
		if candidate, ok := e.groupCandidate(); ok {
			found = append(found, candidate)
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
	if !slices.Equal(e.after.reshapings(), e.before.reshapings()) {
		return false // the text that it is given has changed with it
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

func (e patternEdit) ask(rng *rand.Rand, p textPool) (quiz.Question, bool) {
	if e.before == nil {
		return e.askToSelect(rng, p)
	}
	return e.askWhen(rng, p)
}

// askToSelect asks which texts a new pattern matches.
func (e patternEdit) askToSelect(rng *rand.Rand, p textPool) (quiz.Question, bool) {
	h, ok := deal(rng, p.matched, p.rejected, true)
	if !ok {
		return quiz.Question{}, false
	}
	q := e.pose(quiz.Choices, "Select every case that it "+map[bool]string{false: "matches.", true: "does NOT match."}[h.inverted], h.options)
	q.Key = quiz.Key{Choices: h.key, Explanation: e.summary()}
	for _, text := range h.options {
		q.Choices = append(q.Choices, e.after.spell(text))
		q.Key.Explanation += "\n  " + e.after.spell(text) + map[bool]string{false: " does not match", true: " matches"}[slices.Contains(p.matched, text)]
	}
	return q, true
}

// askWhen asks of each text whether a changed pattern matched it before, and whether it does now.
func (e patternEdit) askWhen(rng *rand.Rand, p textPool) (quiz.Question, bool) {
	texts := map[string][]string{bothTimes: p.matched, onlyBefore: p.lost, onlyNow: p.gained, neitherTime: p.rejected}
	results := map[string]string{
		bothTimes: "matches, as before", onlyBefore: "used to match, and no longer does", onlyNow: "now matches, and did not before", neitherTime: "does not match, as before",
	}
	var cases []sortedCase
	var shown []string
	for _, way := range drawWays(rng, texts) {
		text := e.after.spell(texts[way][0])
		cases, shown, texts[way] = append(cases, sortedCase{text, way, text + " " + results[way]}), append(shown, text), texts[way][1:]
	}
	if len(cases) < sortedCases {
		return quiz.Question{}, false
	}
	listed, key := sorting{style: sortWhen, ask: "a letter for when it matches", labels: whenLabels}.list(shuffled(rng, cases))
	q := e.pose(quiz.Text, listed, shown)
	q.Key, q.Key.Explanation = key, e.summary()+"\n"+key.Explanation
	return q, true
}

// drawWays draws the letters of a key that some texts can fill. Each way in which the edit shows
// comes once or twice, and no letter more often than that.
func drawWays(rng *rand.Rand, texts map[string][]string) []string {
	var ways, spare []string
	for _, way := range []string{bothTimes, onlyBefore, onlyNow, neitherTime} {
		copies := slices.Repeat([]string{way}, min(len(texts[way]), 2))
		if len(copies) > 0 && (way == onlyBefore || way == onlyNow) {
			ways, copies = append(ways, way), copies[1:]
		}
		spare = append(spare, copies...)
	}
	if len(ways) == 0 {
		return nil
	}
	ways = append(ways, shuffled(rng, spare)...)
	return ways[:min(len(ways), sortedCases)]
}

// pose starts a question that shows some texts.
func (e patternEdit) pose(kind quiz.Kind, ask string, texts []string) quiz.Question {
	subject := e.subject()
	if strings.Contains(strings.Join(texts, ""), `\`) {
		subject += " A backslash in a text is just a backslash."
	}
	q := quiz.Question{
		Kind: kind, Basis: quiz.Behaviour, Path: e.change.path, Topic: e.topic(), Prompt: subject + "\n" + ask,
		Cites: []quiz.Cite{e.change.cite([]*ir.Node{e.after.node}, false)},
	}
	if e.before != nil {
		q.Cites = append(q.Cites, e.change.cite([]*ir.Node{e.before.node}, true))
	}
	return q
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

// summary says where the edit is, and what it did.
func (e patternEdit) summary() string {
	return fmt.Sprintf("%s:%d %s", e.change.path, e.after.node.Line, e.action())
}

func (e patternEdit) action() string {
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
