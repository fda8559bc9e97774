package behaviour

import (
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// pointWidth is how much of a piece of code a claim quotes.
const pointWidth = 52

const theError = `the error "`

// A phrase has the words for a point. For a test they say that it holds, and that it does not.
// For an event they are its subject and its verb, as in "is called" and "be called".
type phrase struct {
	yes, no           string
	subject, does, do string
	// dullness is what a claim loses by naming it.
	dullness int
}

func (p phrase) String() string { return p.yes + p.subject + p.does }

func passive(subject, done string, dullness int) phrase {
	return phrase{subject: subject, does: "is " + done, do: "be " + done, dullness: dullness}
}

// namePoints finds words for the points that are worth naming, and can be told apart.
func (ch *chart) namePoints() {
	ch.names = map[*route.Point]phrase{}
	uses := map[string]int{}
	for _, p := range ch.Points {
		words := ch.nameEvent(p)
		if p.IsTest() {
			words = ch.nameTest(p)
		}
		if strings.Contains(words.String(), "…") && !strings.HasPrefix(words.subject, theError) {
			words.dullness += 30
		}
		if p.Looped {
			words.dullness += 6
		}
		ch.names[p] = words
		uses[words.String()]++
		uses[words.no]++
	}
	// Of points that always go together, one will do.
	best := map[string]*route.Point{}
	for _, p := range ch.Points {
		outcomes, words := ch.outcomesOf(p), ch.names[p].String()
		if other := best[outcomes]; words == "" || uses[words] > 1 || other != nil && ch.appeal(other) >= ch.appeal(p) {
			delete(ch.names, p)
		} else {
			delete(ch.names, other)
			best[outcomes] = p
		}
	}
}

func (ch *chart) outcomesOf(p *route.Point) string {
	outcomes := []byte(strconv.FormatBool(p.IsTest()))
	for _, r := range ch.Routes {
		switch {
		case r.Has(route.Fact{Point: p, Is: true}):
			outcomes = append(outcomes, '+')
		case r.Has(route.Fact{Point: p}):
			outcomes = append(outcomes, '-')
		default:
			outcomes = append(outcomes, ' ')
		}
	}
	return string(outcomes)
}

func (ch *chart) appeal(p *route.Point) int {
	if ch.isOwnPoint(p) {
		return 9 - ch.names[p].dullness
	}
	return -ch.names[p].dullness
}

func short(n *ir.Node) string { return quote(walk.Shorten(n.Source(), pointWidth)) }

// isOnly reports whether all the nodes that fit, in the region and its closures, are spelt like one.
// Code that is not understood counts against it if it has a word of the name.
func (ch *chart) isOnly(n *ir.Node, name string, fits func(*ir.Node) bool) bool {
	only := true
	for _, statement := range ch.after.Code {
		statement.Walk(func(other *ir.Node) bool {
			isHidden := other.Is(ir.Func) || other.Is(ir.Other) && len(other.Kids) == 0
			only = only && (!fits(other) || other.Sum == n.Sum) && (!isHidden || !walk.Mentions(other.Text, name))
			return only
		})
	}
	return only
}

// nameCall gives a callee alone, if the region calls it in no other way.
func (ch *chart) nameCall(n *ir.Node) string {
	callee := n.Kid(0)
	if n.Is(ir.Call) && len(n.Source()) > 24 && ch.isOnly(n, callee.Name, func(other *ir.Node) bool { return other.Is(ir.Call) && other.Kid(0).Sum == callee.Sum }) {
		return short(callee)
	}
	return short(n)
}
