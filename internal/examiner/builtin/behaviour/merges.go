package behaviour

import (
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

// A layer is one part of an object or a dict that is written out: another that is spread into it, or an entry.
type layer struct {
	// spread is the source of that other one, or else key is the entry's.
	spread, key string
}

// A merge is such an object, before and now, and a layer of it that wins in other cases than it did.
type merge struct {
	*change
	function      string
	before, after *ir.Node
	// was and is are the layers that can have a say in one key, and spreads the names of all that may lack it.
	was, is []layer
	spreads []string
	target  layer
}

var (
	spreadOf = lazy.Regexp(`^(?:\.\.\.|\*\*)([\w$.]+(?:\(\))?)$`)
	keyOf    = lazy.Regexp(`^(?:([\w$]+)|["']([\w./-]+)["'])\s*(:|$)`)
)

// layersOf takes an object apart. It returns nil if it spreads nothing, or has a part whose key is not plain or not its own.
func (c *change) layersOf(object *ir.Node) (layers []layer) {
	if !object.Is(ir.Record) || !c.changed[object] || !strings.HasPrefix(object.Text, "{") {
		return nil
	}
	for _, part := range object.Kids {
		var l layer
		if found := spreadOf().FindStringSubmatch(part.Source()); found != nil {
			l.spread = found[1]
		} else if found := keyOf().FindStringSubmatch(part.Source()); found != nil && (c.lang != code.Python || found[1] == "" && found[3] != "") {
			l.key = found[1] + found[2]
		}
		if l == (layer{}) || l.key == "__proto__" || slices.Contains(layers, l) {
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
	objectIn := func(fn *ir.Node) (*ir.Node, bool) {
		return sole(slices.Collect(ir.Own(fn.Kid(1))), func(n *ir.Node) bool { return c.layersOf(n) != nil })
	}
	old := c.functionsIn(c.old)
	for _, fn := range c.functionsIn(c.now) {
		was, isOne := sole(old, func(other *ir.Node) bool { return other.Name == fn.Name })
		if !isOne || len(found) == maxChains {
			continue
		}
		before, wasOne := objectIn(was)
		after, isOne := objectIn(fn)
		if m := (merge{change: c, function: fn.Name, before: before, after: after}); wasOne && isOne && m.findTarget(was, fn) {
			found = append(found, Candidate{Topic: m.topic(), Kind: Trace, Function: fn.Name, Line: after.Line, OldLine: before.Line, Worth: mergeWorth, Make: m.ask})
		}
	}
	return found
}

// findTarget looks for a layer of both sides on which the edit shows. An object that only one side spreads
// must be unknown to the other's function, where it might be merged in another way.
func (m *merge) findTarget(oldFunction, function *ir.Node) bool {
	before, after := m.layersOf(m.before), m.layersOf(m.after)
	lost, gained := 0, 0
	for _, l := range slices.Concat(before, after) {
		if !l.isSpread() || slices.Contains(m.spreads, l.spread) {
			continue
		}
		m.spreads = append(m.spreads, l.spread)
		isLost, isGained := !slices.Contains(after, l), !slices.Contains(before, l)
		if isLost && walk.Mentions(function.Kid(1).Text, l.spread) || isGained && walk.Mentions(oldFunction.Kid(1).Text, l.spread) {
			return false
		}
		lost, gained = lost+count(isLost), gained+count(isGained)
	}
	if len(m.spreads) > maxSpreads || lost > 0 && gained > 0 || max(lines([]*ir.Node{m.before}), lines([]*ir.Node{m.after})) > longRegion {
		return false
	}
	for _, m.target = range after {
		isAside := func(l layer) bool { return !l.isSpread() && l != m.target }
		m.was, m.is = slices.DeleteFunc(slices.Clone(before), isAside), slices.DeleteFunc(slices.Clone(after), isAside)
		if slices.Contains(before, m.target) && slices.ContainsFunc(m.holders(), m.shows) {
			return true
		}
	}
	return false
}

// holders returns each set of the spread objects that could have the key, so that the result has it too.
func (m merge) holders() (sets [][]string) {
	for bits := count(m.target.isSpread()); bits < 1<<len(m.spreads); bits++ {
		var set []string
		for i, name := range m.spreads {
			if bits>>i&1 == 1 {
				set = append(set, name)
			}
		}
		sets = append(sets, set)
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
	return fmt.Sprintf("%s:merge:%s:%x", m.path, m.function, m.after.Sum&0xffffffff)
}

// ask lists a case on which the edit shows, the same with a null that wins all the same, and others that go other ways.
func (m merge) ask(seed uint64) (quiz.Question, bool) {
	rng := rand.New(rand.NewPCG(seed, m.after.Sum))
	sets := shuffled(rng, m.holders())
	shown := sets[slices.IndexFunc(sets, m.shows)]
	cases := []sortedCase{m.caseOf(shown), m.caseOf(shown)}
	rival := winner(m.is, shown)
	if rival == m.target {
		rival = winner(m.was, shown)
	}
	cases[1].text += fmt.Sprintf(", and in %s it is %s", rival.spread, map[bool]string{true: "None", false: "undefined"}[m.lang == code.Python])
	for _, set := range sets {
		if c := m.caseOf(set); len(cases) < sortedCases && !slices.ContainsFunc(cases, func(other sortedCase) bool { return other.way == c.way }) {
			cases = append(cases, c)
		}
	}
	key, asked := "a key that is not written out", "the result takes its value from "+quote(m.target.spread)
	if !m.target.isSpread() {
		key, asked = "the key "+quote(m.target.key), "the result has the value that is written out"
	}
	before, after := &walk.Side{Code: []*ir.Node{m.before}}, &walk.Side{Code: []*ir.Node{m.after}}
	listed, answer := sorting{style: sortWhen, ask: "a letter for when " + asked, labels: whenLabels}.list(shuffled(rng, cases))
	return quiz.Question{
		Kind: quiz.Text, Basis: quiz.Behaviour, Topic: m.topic(), Path: m.path, Key: answer,
		Prompt: fmt.Sprintf("Take the merge on %s of %s, and %s.\nOf what is spread, only those that a case names have that key.\n%s",
			m.spans(before, after), quote(walk.Shorten(m.function, 40)), key, listed),
		Cites: []quiz.Cite{m.cite(after.Code, false), m.cite(before.Code, true)},
	}, true
}

func (m merge) caseOf(holders []string) sortedCase {
	text := "none has it"
	if len(holders) == 1 {
		text = holders[0] + " has it"
	} else if len(holders) > 1 {
		text = strings.Join(holders, " and ") + " have it"
	}
	last := func(layers []layer) string {
		if l := winner(layers, holders); l.isSpread() {
			return quote(l.spread) + " is the last to have it"
		} else if l.key != "" {
			return "the written entry is the last to have it"
		}
		return "nothing has it"
	}
	reason := fmt.Sprintf("%s:%d %s\n  Before, %s:%d %s", m.path, m.after.Line, last(m.is), m.old.path, m.before.Line, last(m.was))
	return sortedCase{text, m.way(holders), reason}
}
