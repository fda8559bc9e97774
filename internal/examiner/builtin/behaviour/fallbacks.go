package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// How many sources a chain needs to have an order worth asking about, and how many can be lettered.
const minSources, maxSources = 3, 5

// chainWorth is that of a question about precedence, and maxChains bounds those of one file.
const chainWorth, maxChains = 56, 2

// A chain is an expression that comes to the first of several sources that has a value.
type chain struct {
	*change
	node, scope *ir.Node
	// sources leaves out a literal or a constant at the end, which is taken if none of them is.
	sources []*ir.Node
	// has says what a source does to be taken.
	has string
}

// chains asks which source wins, where the edit wrote or reordered a row of fallbacks.
func (c *change) chains() (found []Candidate) {
	known := map[string]bool{}
	c.findChains(c.old.root, &ir.Node{}, func(ch chain) { known[ch.order()] = true })
	c.findChains(c.now.root, &ir.Node{}, func(ch chain) {
		if len(found) < maxChains && !known[ch.order()] && !c.inlineTests.hold(ch.node.Line) && ch.isFit() {
			found = append(found, Candidate{Topic: ch.topic(), Kind: Trace, Function: ch.function(), Line: ch.node.Line, Worth: chainWorth, Make: ch.ask})
		}
	})
	return found
}

// findChains visits the changed chains whose values are used, and not just tested.
func (c *change) findChains(n, scope *ir.Node, visit func(chain)) {
	if n.Is(ir.Func) && n.Name != "" {
		scope = n
	}
	for _, kid := range n.Kids {
		if !c.changed[kid] || kid == n.Condition() {
			continue
		} else if sources, has := c.sourcesOf(kid); len(sources) > 1 && !n.Is(ir.Unary) {
			visit(chain{c, kid, scope, slices.DeleteFunc(sources, func(source *ir.Node) bool { return c.isFixed(source, kid.Name) }), has})
		} else {
			c.findChains(kid, scope, visit)
		}
	}
}

// isFixed reports whether the code settles that an operand of a chain has a value, or has none.
func (c *change) isFixed(n *ir.Node, operator string) bool {
	switch callee := n.Kid(0); {
	case n.Is(ir.Name):
		return !ir.IsVariable(code.LastName(n.Name)) || c.now.constants[n.Name] != nil
	case n.Is(ir.Call):
		converts := walk.Converts(callee.Text) || walk.Evaluates(c.lang, callee.Text)
		makesArray := c.lang.IsScript() && callee.Is(ir.Member) && walk.Mentions("map filter", callee.Name) && !hasOptional(n)
		return c.now.unawaited[n] || makesArray || converts && operator == "??" && !hasOptional(n) || c.lang == code.Rust && walk.Mentions("Some Ok Err", callee.Text)
	}
	return isLiteral(n) || n.Is(ir.List, ir.Record, ir.Template, ir.New, ir.Func)
}

// sourcesOf takes a chain apart. Any other expression is its own only source.
func (c *change) sourcesOf(n *ir.Node) (sources []*ir.Node, has string) {
	switch callee := n.Kid(0); {
	case n.Is(ir.Binary) && (n.Name == "??" || n.Name == "||" && c.isScripted()):
		for ; callee.Is(ir.Binary) && callee.Name == n.Name; n, callee = callee, callee.Kid(0) {
			sources = append(sources, n.Kid(1))
		}
		sources = append(sources, n.Kid(1), callee)
		slices.Reverse(sources)
		return sources, map[string]string{"??": "not nullish", "||": "truthy"}[n.Name]
	case c.lang == code.Rust && n.Is(ir.Call) && len(n.Kids) == 2 && callee.Is(ir.Member) && (callee.Name == "or" || callee.Name == "or_else"):
		fallback := n.Kid(1)
		if body := fallback.Kid(1); fallback.Is(ir.Func) && len(body.Kids) == 1 && body.Kid(0).Is(ir.Return) {
			fallback = body.Kid(0).Kid(0)
		} else if fallback.Is(ir.Func) {
			fallback = nil
		}
		sources, _ = c.sourcesOf(callee.Kid(0))
		return append(sources, fallback), "Some or Ok"
	}
	return []*ir.Node{n}, ""
}

// isFit reports whether any of a chain's sources can have a value while the others have none,
// and each has a name of its own.
func (ch chain) isFit() bool {
	if ch.lang == code.Rust && !strings.HasPrefix(ch.scope.Type, "Option") && !strings.Contains(ch.scope.Text, "unwrap_or") {
		return false // filters and parsers have an or too
	}
	last := ch.node.Kid(1)
	for i, source := range ch.sources {
		isPartOf := func(other *ir.Node) bool {
			return other != source && other != nil && walk.Mentions(unmarked(other), unmarked(source))
		}
		if source == nil || source.IsTest() || source.Is(ir.Binary, ir.If, ir.Assign) || walk.IsPredicate(ch.lang, source) || walk.IsNamedAsFlag(source.Source()) || slices.ContainsFunc(ch.sources, isPartOf) {
			return false
		} else if i > 0 && source.Has(ir.Return, ir.Propagate) && !source.Has(ir.Func) {
			return false
		}
	}
	all, _ := ch.sourcesOf(ch.node)
	return len(ch.sources) >= minSources && len(ch.sources) <= maxSources && allDifferent(ch.names()) && ch.node.End-ch.node.Line < longRegion &&
		(len(all) == len(ch.sources) || len(all) == len(ch.sources)+1 && ch.isFixed(last, ch.node.Name))
}

func unmarked(n *ir.Node) string {
	return strings.NewReplacer("?.[", "[", "?.", ".", "!.", ".").Replace(n.Source())
}

func (ch chain) names() (names []string) {
	for _, source := range ch.sources {
		if source != nil {
			names = append(names, quote(walk.Shorten(source.Source(), codeWidth)))
		}
	}
	return names
}

// order is equal for chains that try the same things in turn, whoever's fields those are.
func (ch chain) order() (order string) {
	for _, source := range ch.sources {
		order += fmt.Sprint(skeleton(source), " ")
	}
	return order
}

func (ch chain) function() string { return ir.OneLine(ch.scope.Name) }

func (ch chain) topic() string {
	return fmt.Sprintf("%s:chain:%s:%x", ch.path, ch.function(), ch.node.Sum&0xffffffff)
}

// ask letters the sources in random order, and gives a value to two of them in each case.
func (ch chain) ask(seed uint64) (quiz.Question, bool) {
	rng, names := rand.New(rand.NewPCG(seed, ch.node.Sum)), ch.names()
	o, place := sorting{style: sortPaths, ask: "the letter of the one that is taken", labels: make([]string, len(names))}, rng.Perm(len(names))
	var pairs [][2]int
	for first := range names {
		o.labels[place[first]] = names[first]
		for second := first + 1; second < len(names); second++ {
			pairs = append(pairs, [2]int{first, second})
		}
	}
	var cases []sortedCase
	for _, pair := range shuffled(rng, pairs)[:min(len(pairs), sortedCases)] {
		letters := []string{letter(place[pair[0]]), letter(place[pair[1]])}
		reason := fmt.Sprintf("%s:%d tries it before %s", ch.path, ch.sources[pair[0]].Line, names[pair[1]])
		cases = append(cases, sortedCase{fmt.Sprintf("only %s are %s", strings.Join(slices.Sorted(slices.Values(letters)), " and "), ch.has), letters[0], reason})
	}
	where := span(&walk.Side{Code: []*ir.Node{ch.node}})
	if ch.function() != "" {
		where += " of " + quote(walk.Shorten(ch.function(), 40))
	}
	listed, key := o.list(cases)
	return quiz.Question{
		Kind: quiz.Text, Basis: quiz.Behaviour, Topic: ch.topic(), Path: ch.path, Key: key,
		Prompt: "Take the fallbacks on " + where + ", which are lettered below.\n" + listed, Cites: []quiz.Cite{ch.cite([]*ir.Node{ch.node}, false)},
	}, true
}
