package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// maxClaim is two rows.
const maxClaim = 2 * optionWidth

func (ch *chart) say(f route.Fact) string {
	switch words := ch.names[f.Point]; {
	case !f.IsTest():
		return words.subject + " " + words.does
	case f.Is:
		return words.yes
	default:
		return words.no
	}
}

func (ch *chart) width(c claim) int { return max(len(ch.word(c, true)), len(ch.word(c, false))) }

// word writes that a claim's facts are never so at once, or else that they can be. Only a
// claim whose event happens has the second wording.
func (ch *chart) word(c claim, never bool) string {
	e, words, first := c.event(), ch.names[c.event().Point], c.facts[0]
	var given []string
	for _, f := range c.given() {
		given = append(given, ch.say(f))
	}
	if c.isCalm {
		given = append(given, "no call fails")
	}
	when := strings.Join(given, " and ")
	with := func(adverb string) string {
		if rest, isPassive := strings.CutPrefix(words.does, "is "); isPassive {
			return words.subject + " is " + adverb + " " + rest
		}
		return words.subject + " " + adverb + " " + words.does
	}
	switch {
	case when == "":
		return with("always")
	case !e.Is:
		return "whenever " + when + ", " + ch.say(e)
	case !first.IsTest() && never:
		return ch.names[first.Point].subject + " and " + words.subject + " are never both called"
	case !first.IsTest():
		return ch.names[first.Point].subject + " and " + words.subject + " can both be called"
	case !never:
		return words.subject + " can " + words.do + " even if " + when
	case ch.depth(e, first.Not()) >= 0 && ch.say(first.Not()) != "":
		return ch.say(e) + " only if " + ch.say(first.Not())
	}
	return "if " + when + ", " + with("never")
}

// explain tells a route that shows a claim's facts, or else one that shows what happens in their place.
func (ch *chart) explain(c claim) string {
	shown, lead := c.witness, "For instance:"
	if !c.isPossible() {
		_, shown = ch.Find(c.otherwise()...)
		lead = "No way through the code goes otherwise. For instance:"
	}
	var steps []string
	step := func(line int, what string) { steps = append(steps, fmt.Sprintf("%s:%d %s", ch.path, line, what)) }
	for _, f := range shown.Steps {
		switch isNamed := slices.ContainsFunc(c.facts, func(g route.Fact) bool { return g.Point == f.Point }); {
		case f.IsTest() && (f.Kind != route.Fails || f.Is):
			if words := ch.wordTest(f.Point); f.Is {
				step(f.Node.Line, words.yes)
			} else if words.no != "" {
				step(f.Node.Line, words.no)
			}
		case isNamed && f.Node != nil && f.Node != shown.Exit && !f.IsTest():
			step(f.Node.Line, ch.say(f))
		}
	}
	if exit := shown.Exit; exit != nil && exit.Text != "" && !exit.Is(ir.Call, ir.New) {
		step(exit.Line, quote(walk.Shorten(ir.OneLine(cmp.Or(exit.Whole, exit.Text)), codeWidth))+" leaves")
	}
	return strings.Join(append([]string{lead}, steps[max(0, len(steps)-5):]...), "\n  ")
}
