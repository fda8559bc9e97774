package behaviour

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// mergeWorth is that of a question about which object's entry wins, and maxSpreads how many objects it can be about.
const mergeWorth, maxSpreads = 70, 3

// maxMerges bounds the questions about one file.
const maxMerges = 2

// A layer is one part of an object or a dict that is written out: another that is spread into it, or an entry.
type layer struct {
	// spread is the source of that other one. Or else key is the entry's, and source all of it.
	spread, key, source string
}

// A merge is such an object, before and now, and a layer of it that wins in other cases than it did.
type merge struct {
	*change
	function      string
	before, after *walk.Side
	// was and is are the layers that can have a say in one key, and spreads the names of all that may lack it.
	was, is []layer
	spreads []string
	target  layer
}

var (
	spreadOf = lazy.Regexp(`^(?:\.\.\.|\*\*)([\w$.]+)$`)
	keyOf    = lazy.Regexp(`^(?:([\w$]+)|["']([\w./-]+)["'])\s*(:|$)`)
)

// layersOf takes an object apart. It returns nil if it spreads nothing, or has a part whose key is not plain or not its own.
func (c *change) layersOf(object *ir.Node) (layers []layer) {
	if !object.Is(ir.Record) || !strings.HasPrefix(object.Text, "{") {
		return nil
	}
	for _, part := range object.Kids {
		var l layer
		if found := spreadOf().FindStringSubmatch(part.Source()); found != nil {
			l.spread = found[1]
		} else if found := keyOf().FindStringSubmatch(part.Source()); found != nil && (c.lang != code.Python || found[1] == "" && found[3] != "") {
			l.key, l.source = found[1]+found[2], part.Source()
		}
		if l == (layer{}) || l.key == "__proto__" || slices.ContainsFunc(layers, func(other layer) bool { return other.key == l.key && other.spread == l.spread }) {
			return nil
		}
		layers = append(layers, l)
	}
	if !slices.ContainsFunc(layers, layer.isSpread) {
		return nil
	}
	return layers
}

func (l layer) isSpread() bool { return l.spread != "" }

// merges asks whose entry an object ends up with, where the edit changed the order of what is spread into it.
func (c *change) merges() (found []Candidate) {
	if !c.isScripted() {
		return nil
	}
	objectIn := func(fn, other *ir.Node) (*ir.Node, bool) {
		return sole(slices.Collect(ir.Own(fn.Kid(1))), func(n *ir.Node) bool {
			return c.layersOf(n) != nil && !ir.Any(ir.Own(other.Kid(1)), func(kept *ir.Node) bool { return kept.Sum == n.Sum })
		})
	}
	for was, fn := range c.editedFunctions() {
		if was == nil || len(found) == maxMerges {
			continue
		}
		before, wasOne := objectIn(was, fn)
		after, isOne := objectIn(fn, was)
		if !wasOne || !isOne || !slices.Equal(casesAround(was, before), casesAround(fn, after)) {
			continue
		}
		m := merge{change: c, function: fn.Name, before: c.old.side([]*ir.Node{before}, []*ir.Node{was}), after: c.now.side([]*ir.Node{after}, []*ir.Node{fn})}
		if m, ok := m.aimed(); ok {
			found = append(found, Candidate{Topic: m.topic(), Kind: Trace, Function: fn.Name, Line: after.Line, OldLine: before.Line, Worth: mergeWorth, Make: m.ask})
		}
	}
	return found
}

// casesAround returns the sums of the patterns of each case that holds an object. Objects of different cases are not one.
func casesAround(fn, object *ir.Node) (sums []uint64) {
	for n := range ir.Own(fn.Kid(1)) {
		if n.Is(ir.Case) && n.Holds(object) {
			sums = append(sums, n.Kid(0).Sum)
		}
	}
	return sums
}

// aimed returns a merge with a target: a layer of both sides on which the edit shows.
func (m merge) aimed() (merge, bool) {
	before, after := m.layersOf(m.before.Code[0]), m.layersOf(m.after.Code[0])
	for _, l := range slices.Concat(before, after) {
		if l.isSpread() && !slices.Contains(m.spreads, l.spread) {
			m.spreads = append(m.spreads, l.spread)
		}
	}
	if !m.isFair(before, after) {
		return m, false
	}
	for _, target := range after {
		isAside := func(l layer) bool { return !l.isSpread() && l != target }
		m.target, m.was, m.is = target, slices.DeleteFunc(slices.Clone(before), isAside), slices.DeleteFunc(slices.Clone(after), isAside)
		if slices.Contains(before, target) && m.couldAllHave(target) && slices.ContainsFunc(m.holders(), m.shows) {
			return m, true
		}
	}
	return m, false
}

// isFair reports whether the edit only reordered layers, or else did nothing to the function but spread more
// or fewer objects. Each object must come from outside as it is, and at most one be written in the file.
func (m merge) isFair(before, after []layer) bool {
	lost := slices.DeleteFunc(slices.Clone(before), func(l layer) bool { return slices.Contains(after, l) })
	gained := slices.DeleteFunc(slices.Clone(after), func(l layer) bool { return slices.Contains(before, l) })
	around := func(side *walk.Side) string {
		return strings.Replace(side.Function.Kid(1).Text, side.Code[0].Text, "", 1)
	}
	mayBeMergedOtherwise := func(l layer) bool { return !l.isSpread() || around(m.before) != around(m.after) }
	written := 0
	for _, name := range m.spreads {
		root, _, _ := strings.Cut(name, ".")
		isOwn := func(side *walk.Side) bool { return side.Bound[root] > 0 && !side.LeavesAlone(root) }
		if written += count(m.now.globals[name] != nil); isOwn(m.before) || isOwn(m.after) {
			return false
		}
	}
	return len(m.spreads) <= maxSpreads && written <= 1 && min(len(lost), len(gained)) == 0 && max(lines(m.before.Code), lines(m.after.Code)) <= longRegion &&
		!slices.ContainsFunc(slices.Concat(lost, gained), mayBeMergedOtherwise)
}

// couldAllHave reports whether each spread object could have a layer's key, with a value other than the layer's.
func (m merge) couldAllHave(l layer) bool {
	return !slices.ContainsFunc(m.spreads, func(name string) bool {
		global, head := cmp.Or(m.now.globals[name], m.old.globals[name]).Kid(1), m.after.Function.Kid(0)
		takesTheRest := head != nil && !l.isSpread() && walk.Mentions(head.Text, l.key) && (strings.Contains(head.Text, "**"+name) || strings.Contains(head.Text, "..."+name))
		return takesTheRest || walk.Mentions(l.source, name) || global.Is(ir.Record) && (len(global.Kids) == 0 || !l.isSpread() && !walk.Mentions(global.Text, l.key))
	})
}

// holders returns each set of the spread objects that could have the key, so that the result has it too.
func (m merge) holders() [][]string {
	sets := [][]string{nil}
	for _, name := range m.spreads {
		for _, set := range sets {
			sets = append(sets, append(slices.Clip(set), name))
		}
	}
	if m.target.isSpread() {
		return sets[1:]
	}
	return sets
}

// winner returns the last of some layers that has the key.
func winner(layers []layer, holders []string) (last layer) {
	for _, l := range layers {
		if !l.isSpread() || slices.Contains(holders, l.spread) {
			last = l
		}
	}
	return last
}

func (m merge) way(holders []string) string {
	return whenLetter(winner(m.was, holders) == m.target, winner(m.is, holders) == m.target)
}

func (m merge) shows(holders []string) bool {
	return m.way(holders) == onlyBefore || m.way(holders) == onlyNow
}

func (m merge) topic() string {
	return fmt.Sprintf("%s:merge:%s:%x", m.path, m.function, m.after.Code[0].Sum&0xffffffff)
}

// ask lists a case on which the edit shows, the same with a null that wins all the same, and others that go other ways.
func (m merge) ask(seed uint64) (quiz.Question, bool) {
	rng := rand.New(rand.NewPCG(seed, m.after.Code[0].Sum))
	sets := shuffled(rng, m.holders())
	shown := sets[slices.IndexFunc(sets, m.shows)]
	cases := []sortedCase{m.caseOf(shown), m.caseWithNull(shown)}
	for _, set := range sets {
		if c := m.caseOf(set); len(cases) < sortedCases && !slices.ContainsFunc(cases, func(other sortedCase) bool { return other.way == c.way }) {
			cases = append(cases, c)
		}
	}
	key, asked := "a key that is not written out", "the result takes its value from "+quote(m.target.spread)
	if !m.target.isSpread() {
		key, asked = "the key "+quote(m.target.key), "the result has the value that is written out"
	}
	listed, answer := sorting{style: sortWhen, ask: "a letter for when " + asked, labels: whenLabels}.list(shuffled(rng, cases))
	return quiz.Question{
		Kind: quiz.Text, Basis: quiz.Behaviour, Topic: m.topic(), Path: m.path, Key: answer,
		Prompt: fmt.Sprintf("Take the merge on %s of %s, and %s.\nOf what is spread, only those that a case names have that key.\n%s",
			m.spans(m.before, m.after), quote(walk.Shorten(m.function, 40)), key, listed),
		Cites: []quiz.Cite{m.cite(m.after.Code, false), m.cite(m.before.Code, true)},
	}, true
}

// caseWithNull gives the key no value in the object that wins on one side, and is not the target.
func (m merge) caseWithNull(holders []string) sortedCase {
	c, rival, null := m.caseOf(holders), winner(m.is, holders), "undefined"
	if rival == m.target {
		rival = winner(m.was, holders)
	}
	if m.lang == code.Python {
		null = "None"
	}
	c.text += ", and in " + rival.spread + " it is " + null
	return c
}

func (m merge) caseOf(holders []string) sortedCase {
	text := "none has it"
	if len(holders) == 1 {
		text = holders[0] + " has it"
	} else if len(holders) > 1 {
		text = strings.Join(holders[:len(holders)-1], ", ") + " and " + holders[len(holders)-1] + " have it"
	}
	last := func(layers []layer) string {
		if l := winner(layers, holders); l.isSpread() {
			return quote(l.spread) + " is the last to have it"
		} else if l.key != "" {
			return "the written entry is the last to have it"
		}
		return "nothing has it"
	}
	reason := fmt.Sprintf("%s:%d %s\n  Before, %s:%d %s", m.path, m.after.Code[0].Line, last(m.is), m.old.path, m.before.Code[0].Line, last(m.was))
	return sortedCase{text, m.way(holders), reason}
}
