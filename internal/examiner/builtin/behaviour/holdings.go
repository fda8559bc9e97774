package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/hold"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// holdingWorth is that of a question about what a lock covers, and maxHoldings bounds those about one file.
const holdingWorth, maxHoldings = 54, 2

// A holding is a lock or a transaction that covers other statements of a function than it did.
type holding struct {
	*change
	hold.Hold
	was, is *ir.Node
	// statements are those that both sides have just once, each in a state that is sure.
	statements []covered
}

// A covered is such a statement, and the letter that says on which sides it is covered.
type covered struct {
	was, is *ir.Node
	way     string
}

func (c covered) name() string { return quote(walk.Shorten(walk.Event(c.is), codeWidth)) }

func (c covered) isMoved() bool { return c.way == onlyBefore || c.way == onlyNow }

// holdings asks which statements run under a lock or within a transaction, where the edit changed that.
func (c *change) holdings() (found []Candidate) {
	for was, fn := range c.editedFunctions() {
		if was == nil || c.lang == code.Python && was.Type != fn.Type { // a decorator may have taken its place
			continue
		}
		before, after := hold.In(c.lang, was), hold.In(c.lang, fn)
		lost := slices.DeleteFunc(slices.Clone(before), func(h hold.Hold) bool { return slices.Contains(after, h) })
		if len(lost) > 0 && len(before)-len(lost) < len(after) {
			continue // one may be the other by a new name
		}
		for _, held := range slices.Concat(after, lost) {
			h := holding{change: c, Hold: held, was: was, is: fn}
			if len(found) == maxHoldings {
				return found
			} else if h.statements = h.comparable(); h.pick(rand.New(rand.NewPCG(0, 0))) != nil {
				line := h.statements[slices.IndexFunc(h.statements, covered.isMoved)]
				found = append(found, Candidate{Topic: h.topic(), Kind: Order, Function: fn.Name, Line: line.is.Line, OldLine: line.was.Line, Worth: holdingWorth, Make: h.ask})
			}
		}
	}
	return found
}

func (h holding) topic() string { return fmt.Sprintf("%s:holding:%s:%s", h.path, h.is.Name, h.Name) }

// comparable returns the statements that can be asked about: those near the first that the edit bears on.
func (h holding) comparable() (found []covered) {
	if h.MayHandOver(h.was, h.is) || h.MayHandOver(h.is, h.was) {
		return nil
	}
	before, after := h.States(h.lang, h.was), h.States(h.lang, h.is)
	isSure := func(state hold.State) bool { return state == hold.Free || state == hold.Held }
	old, now := slices.Collect(ir.Own(h.was.Kid(1))), slices.Collect(ir.Own(h.is.Kid(1)))
	for _, is := range now {
		if !isSure(after[is]) || !actsThere(is) {
			continue
		}
		looksAlike := func(n *ir.Node) bool {
			return n.Whole != "" && walk.Shorten(walk.Event(n), codeWidth) == walk.Shorten(walk.Event(is), codeWidth)
		}
		was, wasOne := sole(old, looksAlike)
		if _, isOne := sole(now, looksAlike); wasOne && isOne && isSure(before[was]) {
			found = append(found, covered{was, is, whenLetter(before[was] == hold.Held, after[is] == hold.Held)})
		}
	}
	first := slices.IndexFunc(found, covered.isMoved)
	if first < 0 {
		return nil
	}
	line := found[first].is.Line
	return slices.DeleteFunc(found, func(c covered) bool { return max(c.is.Line-line, line-c.is.Line) > shortRegion })
}

// actsThere reports whether a statement may do something to what others share, and does all of that where it stands.
func actsThere(n *ir.Node) bool {
	acts := n.Has(ir.Call, ir.Member, ir.Index, ir.Effect) || n.Is(ir.Assign) && !n.Declares()
	return acts && walk.Event(n) != "" && !n.Has(ir.Func) && !n.Is(ir.Assert, ir.Throw) && n.Name != "go"
}

// pick returns three or four statements, which go as many ways as they can and fit in view, or nil.
func (h holding) pick(rng *rand.Rand) []covered {
	var first, rest []covered
	for _, c := range shuffled(rng, h.statements) {
		if slices.ContainsFunc(first, func(other covered) bool { return other.way == c.way }) {
			rest = append(rest, c)
		} else {
			first = append(first, c)
		}
	}
	picked := slices.Concat(first, rest)[:min(len(h.statements), sortedCases)]
	if was, is := h.shown(picked); len(first) < 2 || len(picked) < sortedCases-1 || max(lines(was), lines(is)) > longRegion {
		return nil
	}
	return shuffled(rng, picked)
}

// shown returns the outermost statements of each side, from the first that bears on some picked ones to the last of those.
func (h holding) shown(picked []covered) (was, is []*ir.Node) {
	around := func(fn *ir.Node) []*ir.Node {
		holdsOne := func(n *ir.Node) bool {
			return slices.ContainsFunc(picked, func(c covered) bool { return n.Holds(c.was) || n.Holds(c.is) })
		}
		body := fn.Kid(1).Kids
		for len(body) > 0 && !holdsOne(body[len(body)-1]) {
			body = body[:len(body)-1]
		}
		for len(body) > 0 && !holdsOne(body[0]) && !walk.Mentions(body[0].Source(), h.Name) {
			body = body[1:]
		}
		// A method of Java's takes its object in its head.
		if len(body) > 0 && h.Name == "this" {
			return append([]*ir.Node{{Line: fn.Line, End: fn.Line}}, body...)
		}
		return body
	}
	return around(h.was), around(h.is)
}

func (h holding) ask(seed uint64) (quiz.Question, bool) {
	picked := h.pick(rand.New(rand.NewPCG(seed, h.is.Sum)))
	if picked == nil {
		picked = h.pick(rand.New(rand.NewPCG(0, 0)))
	}
	premise, asked, states := "No caller holds %s, and no other function takes or releases it.", "runs while %s is held", [2]string{"is not held", "is held"}
	if h.IsTransaction {
		premise, asked, states = "Only its own %s counts.", "runs within %s", [2]string{"is not open", "is open"}
	}
	name := quote(walk.Shorten(h.Name, codeWidth))
	var cases []sortedCase
	for _, c := range picked {
		reason := fmt.Sprintf("%s:%d %s %s\n  Before, %s:%d it %s", h.path, c.is.Line, name, states[count(c.way == bothTimes || c.way == onlyNow)],
			h.old.path, c.was.Line, states[count(c.way == bothTimes || c.way == onlyBefore)])
		cases = append(cases, sortedCase{c.name(), c.way, reason})
	}
	listed, key := sorting{style: sortEffects, ask: "a letter for when it " + fmt.Sprintf(asked, name), labels: whenLabels}.list(cases)
	was, is := h.shown(picked)
	return quiz.Question{
		Kind: quiz.Text, Basis: quiz.Behaviour, Topic: h.topic(), Path: h.path, Key: key,
		Prompt: fmt.Sprintf("Take %s of %s.\n%s\n%s", h.spans(&walk.Side{Code: was}, &walk.Side{Code: is}), quote(walk.Shorten(h.is.Name, 40)), fmt.Sprintf(premise, name), listed),
		Cites:  []quiz.Cite{h.cite(is, false), h.cite(was, true)},
	}, true
}
