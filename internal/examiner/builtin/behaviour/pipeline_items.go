package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pipeline"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// An item is one that a question sends through a pipeline.
type item struct {
	// facts are what the tests read of it, and ranks the values of the keys.
	facts  []walk.Fact
	passes map[*ir.Node]bool
	ranks  map[string]float64
	// text says all that, and maps holds the needs of steps that it is sure to meet.
	text string
	maps map[string]bool
	// isOnEdge is set if a test found two operands equal.
	isOnEdge bool
}

// A loader makes items up for a conveyor.
type loader struct {
	conveyor
	rng   *rand.Rand
	scene *walk.Scene
	side  *walk.Side
	tests []*ir.Node
	// keys has each value that the items are sorted by, once.
	keys []pipeline.Key
	// comparable and intricate cache what the conveyor's methods say.
	comparable, intricate bool
}

// newLoader returns nil if one key could follow from another.
func (v conveyor) newLoader(seed uint64) *loader {
	l := &loader{conveyor: v, rng: rand.New(rand.NewPCG(seed, v.after.Node.Sum)), tests: testsOf(v.after, v.before)}
	l.comparable, l.intricate = v.isComparable(), v.isIntricate()
	for _, key := range keysOf(v.after, v.before) {
		if i := slices.IndexFunc(l.keys, func(other pipeline.Key) bool { return other.Of == key.Of }); i >= 0 {
			l.keys[i].IsNumber = l.keys[i].IsNumber || key.IsNumber
			continue
		} else if walk.IsNamedAsFlag(key.Of) || hasFewValues().MatchString(key.Of) && !namedAsDate().MatchString(key.Of) || slices.ContainsFunc(l.keys, func(other pipeline.Key) bool { return l.areRelated(key.Of, other.Of) }) {
			return nil
		}
		l.keys = append(l.keys, key)
	}
	if len(l.tests) > 0 {
		changed := map[*ir.Node]bool{}
		for n := range ir.Own(l.tests...) {
			changed[n] = true
		}
		l.side = v.now.side(l.tests, []*ir.Node{v.scope})
		delete(l.side.Types, pipeline.Item)
		l.scene = walk.NewScene(v.lang, nil, l.side, changed, l.rng)
	}
	return l
}

// pathOfVariable matches a name, and the field or the entry that is taken of it.
var pathOfVariable = lazy.Regexp(`(^|[^\w.$])([\w$]+)(?:\??\.get\(|\[|\??\.)?["']?(\w*)`)

// fieldsIn returns the fields of an item that some source reads. That of the whole item is "".
func fieldsIn(source string, variables []string) (fields []string) {
	for _, found := range pathOfVariable().FindAllStringSubmatch(source, -1) {
		if name, field := found[2], strings.ToLower(found[3]); name == pipeline.Item {
			fields = append(fields, strings.TrimPrefix(field, "get"))
		} else if slices.Contains(variables, name) {
			fields = append(fields, name)
		}
	}
	return fields
}

func overlap(some, others []string) bool {
	return slices.ContainsFunc(some, func(field string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return field == other || field == "" || other == "" })
	})
}

func (l *loader) areRelated(a, b string) bool {
	return overlap(fieldsIn(a, l.variables()), fieldsIn(b, l.variables()))
}

func (l *loader) isOfItem(f walk.Fact) bool { return len(fieldsIn(f.Label, l.variables())) > 0 }

// draw makes an item up, and adds to the premises what its tests read of anything else.
func (l *loader) draw(shared *premises) (it item, ok bool) {
	open, read := &walk.World{Facts: slices.Clone(shared.facts), Rand: l.rng}, &premises{}
	l.test(open)
	passes, traces := l.test(open.Closed(open.Facts))
	read.add(nil, traces...)
	it = item{passes: passes, ranks: map[string]float64{}, maps: map[string]bool{}}
	it.isOnEdge = slices.ContainsFunc(traces, func(t *walk.Trace) bool { return t.Edge })
	if open.AtOdds() || slices.ContainsFunc(read.facts, l.isUnfit) || len(read.facts)+len(l.keys) > 1 && slices.ContainsFunc(read.facts, l.judgesItem) {
		return it, false
	}
	for _, f := range read.facts {
		if l.isOfItem(f) {
			it.facts = append(it.facts, f)
		}
	}
	shared.add(it.facts, &walk.Trace{Facts: read.facts, Notes: read.notes})
	l.rank(&it)
	for _, s := range stepsIn(l.before, l.after) {
		if s.Op == pipeline.Map {
			it.maps[s.Needs] = l.canMap(it, s.Needs)
		}
	}
	it.text = l.say(it)
	return it, it.text != "" && len(it.text) <= 2*optionWidth && len(it.facts) < maxPremises
}

// judgesItem reports whether a fact is what one of the file's functions says of an item, which may follow from any other.
func (l *loader) judgesItem(f walk.Fact) bool {
	callee, isOfItem := strings.CutSuffix(f.Label, "("+pipeline.Item+")")
	return isOfItem && l.now.bindings[callee] > 0
}

func (l *loader) isUnfit(f walk.Fact) bool {
	return f.Guessed || f.Item > 0 || f.IsNegative() || !l.isOfItem(f) && l.isWrittenOut(f.Label)
}

// test applies every test to the item of a world. One that crashes, or is not understood, has no outcome.
func (l *loader) test(w *walk.World) (passes map[*ir.Node]bool, traces []*walk.Trace) {
	passes = map[*ir.Node]bool{}
	for _, test := range l.tests {
		side := *l.side
		side.Code, side.IsCondition = []*ir.Node{test}, true
		if t := l.scene.Run(&side, w, walk.Probe{}); t != nil && t.Value != "" {
			passes[test], traces = strings.EqualFold(t.Value, "true"), append(traces, t)
		}
	}
	return passes, traces
}

// rank gives an item a value for each key, unless a test has read one, or what rules one out.
func (l *loader) rank(it *item) {
	for i, key := range l.keys {
		related := slices.DeleteFunc(slices.Clone(it.facts), func(f walk.Fact) bool { return !l.areRelated(f.Label, key.Of) })
		isSaidToBeThere := func(f walk.Fact) bool { return f.Label == key.Of && (f.IsPresent() || f.IsTruthy()) }
		if !slices.ContainsFunc(related, func(f walk.Fact) bool { return !isSaidToBeThere(f) && (!f.IsPresent() || f.Label != pipeline.Item) }) {
			it.facts, it.ranks[key.Of] = slices.DeleteFunc(it.facts, isSaidToBeThere), float64(1+l.rng.IntN(l.spread(i)))
		} else if n, isNumber := related[0].Number(); isNumber && len(related) == 1 && related[0].Label == key.Of {
			it.ranks[key.Of] = n
		}
	}
}

// tellsShape matches a field that says which others an item has.
var tellsShape = lazy.Regexp(`(?i)\b(get|is)?(type|kind|tag|status|ok|success)\b`)

// canMap reports whether nothing that is said of an item would make a map fail. A filter is often
// there to spare a later step a null, a zero, a missing key or a text that does not parse.
func (l *loader) canMap(it item, needs string) bool {
	failsTest := slices.ContainsFunc(l.tests, func(test *ir.Node) bool { return !it.passes[test] })
	return !slices.ContainsFunc(it.facts, func(f walk.Fact) bool {
		_, isNumber := f.Number()
		isHarmless := isNumber && !strings.ContainsAny(needs, "/%([") || f.IsPresent() || f.IsTruthy() || !failsTest && !f.IsScalar() && !f.IsBlank() && !f.MayBeNull()
		return failsTest && needs != "" && tellsShape().MatchString(f.Label) || !isHarmless && (l.areRelated(f.Label, needs) || slices.Contains(fieldsIn(f.Label, nil), ""))
	})
}

// mayBeAbsent reports whether what a pipeline makes of an item, or a part of that, may be a null.
func (it item) mayBeAbsent(p *pipeline.Pipeline) bool {
	taking, isOne := sole(p.Steps, func(s pipeline.Step) bool { return s.Op == pipeline.Map })
	return slices.ContainsFunc(it.facts, func(f walk.Fact) bool {
		isLeftBehind := isOne && taking.Field != "" && strings.HasPrefix(f.Label, pipeline.Item+".") && !walk.Mentions(f.Label, taking.Field)
		return f.IsAbsent() && !isLeftBehind
	})
}

// spread is how many values a key takes. A further key has a say only where the first is equal.
func (l *loader) spread(key int) int {
	if key == 0 && len(l.keys) > 1 {
		return 2
	}
	return len(sortedTexts)
}

var (
	sortedTexts = []string{"apple", "cherry", "fig", "lime", "pear", "plum"}
	// These match a field or a getter by its last word.
	namedAsText = lazy.Regexp(`^[\w.\["']*(\b|_)(name|title|label|path|email|slug)["'\]]*(\(\))?(\.\w*([Ll]ower|[Uu]pper|fold)\w*\(\))?$|^[\w.]*(Name|Title|Label|Path|Email)(\(\))?$`)
	namedAsDate = lazy.Regexp(`^[\w.\["']*((\b|_)(at|date|created|updated|modified|deadline)|[a-z.](At|Date|Created|Updated|Modified|Deadline))["'\]]*(\(\))?$`)
	// hasFewValues matches a key that is most likely a yes or a no, or is looked up in a table.
	hasFewValues = lazy.Regexp(`^(Number|int|bool)\(|([^e]ed|[Dd]one)["'\]()]*$|^[A-Z]\w*[\[.]`)
)

// say words all that is assumed of an item.
func (l *loader) say(it item) string {
	var parts []string
	if len(it.facts) > 0 {
		parts = []string{say(it.facts)}
	}
	for _, key := range l.keys {
		rank, has := it.ranks[key.Of]
		switch isTested := slices.ContainsFunc(l.tests, func(test *ir.Node) bool { return l.ordersBy(test, key.Of) }); {
		case !has || slices.ContainsFunc(it.facts, func(f walk.Fact) bool { return f.Label == key.Of }):
		case !isTested && (!key.IsNumber || l.lang.IsScript()) && namedAsDate().MatchString(key.Of):
			parts = append(parts, fmt.Sprintf("%s is %v May", key.Of, rank))
		case !isTested && !key.IsNumber && (key.IsText || namedAsText().MatchString(key.Of)):
			parts = append(parts, fmt.Sprintf("%s = %q", key.Of, sortedTexts[int(rank)-1]))
		case !isTested && !key.IsNumber && slices.Contains(l.variables(), key.Of):
			parts = append(parts, fmt.Sprintf("%s sorts as %v does", key.Of, rank))
		default:
			parts = append(parts, fmt.Sprintf("%s = %v", key.Of, rank))
		}
	}
	return strings.Join(parts, "; ")
}

// ordersBy reports whether a test may read a key as a number.
func (l *loader) ordersBy(test *ir.Node, key string) bool {
	return ir.Any(ir.Own(test), func(n *ir.Node) bool {
		return n.Is(ir.Binary) && n.Name != "&&" && n.Name != "||" && !n.Has(ir.Null) && walk.Mentions(n.Text, key)
	})
}

// bound works out where a slice starts or ends. A variable is given a small value, which goes into some bounds.
func (l *loader) bound(n *ir.Node, bounds map[string]int) (int, bool) {
	switch {
	case n.Is(ir.Number):
		value, isWhole, ok := n.Value()
		return int(value), ok && isWhole
	case n.Is(ir.Unary) && n.Name == "-" && l.isScripted():
		value, ok := l.bound(n.Kid(0), bounds)
		return -value, ok
	case n.Is(ir.Binary) && strings.Contains("+-*", n.Name):
		a, knowsA := l.bound(n.Kid(0), bounds)
		b, knowsB := l.bound(n.Kid(1), bounds)
		value := map[string]int{"+": a + b, "-": a - b, "*": a * b}[n.Name]
		return value, knowsA && knowsB && value >= 0
	case n.Is(ir.Name) && l.now.constants[n.Name] != nil:
		value, ok := l.bound(l.now.constants[n.Name].Kid(1), nil)
		if ok = ok && bounds != nil && (l.before == nil || sumOf(l.old.constants[n.Name]) == l.now.constants[n.Name].Sum); ok {
			bounds[n.Name] = value
		}
		return value, ok
	case !n.Is(ir.Name, ir.Member) || bounds == nil || !l.isFree(n):
		return 0, false
	case bounds[n.Text] == 0:
		bounds[n.Text] = 1 + l.rng.IntN(3)
	}
	return bounds[n.Text], true
}
