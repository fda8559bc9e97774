// Package walk runs a piece of code on concrete values, without the rest of its
// program. Each value that the piece takes from outside is an input: a
// variable, a field, the result of a call. An input gets a value only when the
// run needs one, and that value is recorded as a [Fact], so the facts of a run
// are just the assumptions under which its [Trace] is true.
//
// Where the real language could behave otherwise than this package would, the
// run is given up. It never guesses.
package walk

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A Side is the old or the new version of a piece of code.
type Side struct {
	// Path names the file of the code.
	Path string
	// Code is a run of statements. If IsCondition is set, the last is a condition.
	Code        []*ir.Node
	IsCondition bool
	// EndsFunction is set if nothing of the function comes after the code.
	EndsFunction bool
	// Types has an entry for every variable in scope, from [ir.Types].
	Types map[string]string
	// Locals is the part of Types that functions declare, and Results lists the
	// function's named results.
	Locals  map[string]string
	Results []string
	// Parameters are the names that the function's caller gives values to.
	Parameters []string
	// Returns is the function's declared result. Overridden is set if a finally or a deferred
	// closure outside the code may put another in place of what the code returns.
	Returns    string
	Overridden bool
	// Unchecked is set if Java's compiler would let no checked exception out of the code.
	Unchecked bool
	// Shared are the variables that the code writes, and a closure that it names does too.
	Shared []string
	// Declared, if the code defers anything, are the variables that its own block already has.
	Declared []string
	// Unawaited holds the file's calls that only give a promise, from [ir.Unawaited].
	Unawaited map[*ir.Node]bool
	// Above is the source of the few statements before the code.
	Above string
	// Bound counts the bindings of each variable in the function.
	Bound map[string]int
	// Constants and Bindings are the file's.
	Constants map[string]*ir.Node
	Bindings  map[string]int
	// Globals are its declarations, outside functions, of names that it binds once.
	Globals map[string]*ir.Node
	// Alternatives, if set, returns the texts that the file compares a name with.
	Alternatives func(name string) []string
}

// Statements returns a side's code, of which an absent side has none.
func (s *Side) Statements() []*ir.Node {
	if s == nil {
		return nil
	}
	return s.Code
}

// Condition returns the condition that a side ends in, or nil.
func (s *Side) Condition() *ir.Node {
	if !s.IsCondition {
		return nil
	}
	return s.Code[len(s.Code)-1]
}

// A Scene is the two sides of a piece of code, and what runs have learnt about
// their inputs. It is not safe for concurrent use.
type Scene struct {
	// Failures lists the calls whose failure some run could have handled.
	Failures []Failure

	lang     code.Language
	dialect  *dialect
	old, now *Side
	changed  map[*ir.Node]bool
	domains  map[string]*domain
	labels   map[*ir.Node]string
	free     map[freeVariable]*input
	events   map[*ir.Node]string
	// sites counts the calls of each callee, on the side that has more.
	sites map[string]int
	// polls holds the calls that a loop makes for a new result each round.
	polls map[*ir.Node]bool
	// bound counts the bindings of each variable, likewise.
	bound map[string]int
	// offset and words vary the values that no literal suggests.
	offset int
	words  [2]string
	// anyType caches [Scene.takesAnyType].
	anyType map[string]bool
	// searches caches [machine.searchOf].
	searches map[*ir.Node]*search
	// substitutions caches [machine.substitutionOf].
	substitutions map[*ir.Node]*substitution
	// constants caches the names that [Scene.hasManyConstants] counts.
	constants map[string]bool
}

// NewScene prepares to run two sides, of which one may be nil. changed holds
// the nodes that only one side has.
func NewScene(lang code.Language, old, now *Side, changed map[*ir.Node]bool, rng *rand.Rand) *Scene {
	words := [][2]string{{"foo", "bar"}, {"abc", "xyz"}, {"bar", "baz"}, {"one", "two"}}
	s := &Scene{
		lang: lang, dialect: dialects()[lang], old: old, now: now, changed: changed,
		domains: map[string]*domain{}, bound: map[string]int{},
		offset: 1 + rng.IntN(4), words: words[rng.IntN(len(words))],
	}
	s.nameCalls()
	s.findPolls()
	for _, side := range s.sides() {
		for name, n := range ir.Bindings(&ir.Node{Kind: ir.Group, Kids: side.Code}) {
			s.bound[name] = max(s.bound[name], n)
		}
	}
	return s
}

func (s *Scene) sides() []*Side {
	return slices.DeleteFunc([]*Side{s.old, s.now}, func(side *Side) bool { return side == nil })
}

func (s *Scene) changedConstant(name string) bool {
	if s.old == nil || s.now == nil {
		return false
	}
	before, after := s.old.Constants[name], s.now.Constants[name]
	return before != nil && after != nil && before.Sum != after.Sum
}

// A Probe asks more of a run than its path.
type Probe struct {
	// Result asks for the returned value, and Variable for the value that a
	// variable ends with. Either may need more facts.
	Result   bool
	Variable string
	// Field is set if that variable is a field.
	Field *ir.Node
	// IsFlag has it read as a boolean, if nothing else has read it.
	IsFlag bool
	// Callee asks whether a function or a method of that name is called, or with
	// Counts how often, or with Argument, which counts from 1, what it is given.
	Callee   string
	Counts   bool
	Argument int
	// Until is an event after which nothing matters, so that no more facts are needed.
	Until string
	// Mutant is a test to negate, or a sum to raise by one.
	Mutant *ir.Node
	// Omitted is a call of the library that is to give its operand back as it is.
	Omitted *ir.Node
}

func (p Probe) asksForValue() bool { return p.Result || p.Variable != "" || p.Argument > 0 }

// Escapes is the event of a failure that the code does not handle.
const Escapes = "that error itself propagates out of this code"

// Returned is the event of Go code returning the very error that a call gave it.
const Returned = "that error itself is returned"

// Crashes starts the event of a null or an index that ends a run.
const Crashes = "it fails on "

// A Trace is what happened in a run.
type Trace struct {
	// Path is that of the side that ran.
	Path string
	// Ran lists the [Event] of each statement that completed, in order. Unsure
	// lists those of which "it ran" would be neither true nor false.
	Ran, Unsure []string
	// Instances are the calls in loops that completed, with their arguments.
	Instances []string
	// Calls names the statement calls that completed, in order.
	Calls []string
	// Exit is the event that ended the run early, if one did. Crashed is set if
	// that was no statement but a null or an index.
	Exit    string
	Crashed bool
	// Value is the source form of the condition's truth or of the probed value,
	// or "". Derived is set if an operation produced it.
	Value   string
	Derived bool
	// Failed is set if the world's failing call was made.
	Failed bool
	// Edge is set if a changed comparison met equal operands.
	Edge bool
	// Tests are the changed tests and sums that were evaluated.
	Tests []*ir.Node
	// Decisions are all the tests that were evaluated, taken apart at && and ||.
	Decisions []Decision
	// Facts and Notes are the assumptions that the run used.
	Facts []Fact
	Notes []string
	Steps []Step

	// edges are the values that would have made a changed comparison equal.
	edges []edge
}

// A Decision is the outcome of a test that holds no other.
type Decision struct {
	Test  *ir.Node
	Holds bool
	// Margin is how near an ordering came to going the other way.
	Margin Margin
	// Searched is set if it applied a regular expression.
	Searched bool
}

// A Margin says how far apart the operands of an ordering are.
type Margin uint8

// The margins.
const (
	Wide Margin = iota
	ByOne
	Equal
)

// A Step is one line of a trace's explanation.
type Step struct {
	Line         int
	Code, Result string
}

// Event returns the words by which a statement is known in a [Trace], or "" if
// it holds other statements. Equal statements are one event.
func Event(n *ir.Node) string {
	if n.Whole == "" || n.DeferredBody() != nil || n.Has(ir.Block) {
		return ""
	}
	switch n.Kind {
	case ir.Defer:
		return n.Kid(0).Source()
	case ir.Assert:
		return ir.OneLine(n.Whole) + " fails"
	case ir.Call, ir.Assign, ir.Return, ir.Throw, ir.Break, ir.Continue, ir.Effect, ir.Propagate, ir.New:
		return ir.OneLine(n.Whole)
	}
	return ""
}

// maxSteps bounds the work of one run.
const maxSteps = 1500

type machine struct {
	scene   *Scene
	dialect *dialect
	side    *Side
	world   *World
	probe   Probe
	trace   *Trace

	variables []*variable
	// outer holds the variables that are assigned here and declared elsewhere.
	outer map[string]value
	// fields holds what was assigned to fields and elements, by origin.
	fields map[string]field
	// epoch counts the times that an input may have been changed in place.
	epoch map[string]int
	// captured holds the variables that a closure may write at any time.
	captured map[string]bool
	// meant maps the label of each fact in use to the input that it stood for.
	meant map[string]string
	// polled counts the times that each of a loop's polls has been made.
	polled map[*ir.Node]int
	// instance maps an input to the type that it was assumed to have.
	instance map[string]string

	statement *ir.Node
	deferred  []postponed
	handlers  []*ir.Node // the enclosing Try nodes
	caught    *exit
	series    string   // the origin of the list whose items are told apart
	looping   []string // the variables of the innermost loop over a list
	rounds    []int    // the round that each running loop is in
	calls     int      // how often the probe's callee was called
	failures  int      // how often the failing call was made
	testing   int      // how many conditions are being evaluated
	arguments int      // how many lists of arguments or items are being evaluated
	loops     int      // how many loops have been entered
	block     int      // where the innermost block's variables start
	steps     int
	serial    int
	heat      int
	searched  bool
	margin    Margin // of the latest ordering
}

// An exit leaves the statements being run. Like a doubt, it travels as a panic,
// because any expression can cause one.
type exit struct {
	kind  ir.Kind // Return, Throw, Break or Continue
	event string
	value value
	// raises is a thrown exception's type, if that is known.
	raises string
	// failure marks the world's failure, and crash a null or a bad index.
	failure, crash bool
	// labelled marks a jump that leaves every loop being run.
	labelled bool
}

// A doubt gives a run up. A mild one says only that a value is unknown, so the
// run may go on if nothing needs the value.
type doubt struct {
	mild bool
	// answered marks no doubt at all, but the end of what the probe asks.
	answered bool
}

func (m *machine) doubt()  { panic(doubt{mild: true}) }
func (m *machine) refuse() { panic(doubt{}) }

func (m *machine) tick() {
	if m.steps++; m.steps > maxSteps {
		m.refuse()
	}
}

// catch runs f and returns the exit that it took, or nil.
func (m *machine) catch(f func()) (taken *exit) {
	depth, handlers, statement, heat, block, looping := len(m.variables), len(m.handlers), m.statement, m.heat, m.block, m.looping
	defer func() {
		if r := recover(); r != nil {
			e, ok := r.(*exit)
			if !ok {
				panic(r)
			}
			m.variables, m.handlers, m.statement, m.heat = m.variables[:depth], m.handlers[:handlers], statement, heat
			taken, m.block, m.looping = e, block, looping
		}
	}()
	f()
	return nil
}

// doubted runs f and returns the doubt that stopped it, or nil.
func doubted(f func()) (stopped *doubt) {
	defer func() {
		if r := recover(); r != nil {
			d, ok := r.(doubt)
			if !ok {
				panic(r)
			}
			stopped = &d
		}
	}()
	f()
	return nil
}

// Run runs one side in a world. It returns nil if it cannot be sure of what the
// real code would do. Only a run in a closed world is fit to be a key: an open
// one may learn late what an earlier statement should have known.
func (s *Scene) Run(side *Side, w *World, probe Probe) *Trace {
	m := s.machine(side, w, probe)
	if d := doubted(m.run); d != nil && !d.answered {
		return nil
	}
	return m.trace
}

// Contradicts reports whether a world's facts settle that a condition does not
// have the wanted truth.
func (s *Scene) Contradicts(side *Side, w *World, condition *ir.Node, want bool) bool {
	if joint := map[bool]string{true: "&&", false: "||"}[want]; condition.Is(ir.Binary) && condition.Name == joint {
		return s.Contradicts(side, w, condition.Kid(0), want) || s.Contradicts(side, w, condition.Kid(1), want)
	}
	quiet := *s
	quiet.domains, quiet.free = map[string]*domain{}, nil
	m, got := quiet.machine(side, w.Closed(w.Facts), Probe{}), want
	doubted(func() { m.catch(func() { got = m.test(condition) }) })
	return got != want
}

func (s *Scene) machine(side *Side, w *World, probe Probe) *machine {
	return &machine{
		scene: s, dialect: s.dialect, side: side, world: w, probe: probe,
		trace: &Trace{Path: side.Path, Facts: make([]Fact, 0, len(w.Facts)), Steps: make([]Step, 0, 4)},
		meant: map[string]string{},
	}
}

func (m *machine) run() {
	for _, name := range m.side.Shared {
		set(&m.captured, name, true)
	}
	taken := m.catch(func() {
		if m.side.IsCondition {
			m.statements(m.side.Code[:len(m.side.Code)-1])
			m.trace.Value = m.dialect.booleans[int(truth(m.decide(m.side.Condition())).num)]
			return
		}
		m.statements(m.side.Code)
		if m.probe.Variable != "" {
			m.report(m.probed())
		}
	})
	if taken != nil {
		m.leave(taken)
	}
	m.runDeferred(taken)
	m.reportCalls()
}

func (m *machine) leave(e *exit) {
	if e.failure && m.side.Unchecked && m.isChecked(e.raises) {
		m.refuse()
	}
	m.trace.Exit, m.trace.Crashed = e.event, e.crash
	if e.failure || e.crash {
		m.trace.Ran = append(m.trace.Ran, e.event)
	}
	if e.kind == ir.Return && m.dialect.errors == byErrorValue && m.trace.Failed {
		m.noteReturned(e.value)
	}
	if e.kind == ir.Return && m.probe.Result && (m.side.Overridden || m.catch(func() { m.report(e.value) }) != nil) {
		m.refuse()
	}
}

// probed returns what the probe's variable holds.
func (m *machine) probed() (v value) {
	if m.probe.Field == nil {
		v = m.variable(m.probe.Variable)
	} else if m.catch(func() { v = m.eval(m.probe.Field) }) != nil {
		m.refuse()
	}
	if m.probe.IsFlag {
		return m.readAs(v, asBool)
	}
	return v
}

// report puts a value in the trace, if it can be known exactly.
func (m *machine) report(v value) {
	v = m.resolve(v)
	if spelling, ok := m.dialect.spell(v); ok {
		m.trace.Value, m.trace.Derived = spelling, v.derived
	}
}

// resolve reads a value and its parts as far as their types are known.
func (m *machine) resolve(v value) value {
	v = m.peek(m.settle(v, 0))
	if v.kind == unread && (v.in.literal != nil || m.domain(v.in).scalarUses() != 0) {
		v = m.read(v, 0)
	}
	if v.in != nil && m.epoch[v.in.origin] > 0 {
		return value{}
	}
	if v.seq != nil && !v.seq.lost && v.kind != unlike {
		items := make([]value, len(v.seq.items))
		for i, item := range v.seq.items {
			m.tick()
			items[i] = m.resolve(item)
			v.derived = v.derived || items[i].derived
		}
		v.seq = &sequence{items: items}
	}
	return v
}

func (m *machine) note(s string) {
	if !slices.Contains(m.trace.Notes, s) {
		m.trace.Notes = append(m.trace.Notes, s)
	}
}

func (m *machine) explain(n *ir.Node, source, result string) {
	m.trace.Steps = append(m.trace.Steps, Step{Line: n.Line, Code: source, Result: result})
}

// crash ends the run as a null or a bad index would. Which handler would catch
// that is not modelled.
func (m *machine) crash(n *ir.Node, on string) {
	if len(m.handlers) > 0 {
		m.refuse()
	}
	m.explain(n, n.Source(), "fails on "+on)
	panic(&exit{kind: ir.Throw, crash: true, event: Crashes + on})
}

func set[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// Mentions reports whether source holds a name or a path as a whole word.
func Mentions(source, name string) bool {
	isWord := func(i int) bool {
		return i >= 0 && i < len(source) && (source[i] == '_' || source[i] >= '0' && source[i] <= '9' || source[i]|32 >= 'a' && source[i]|32 <= 'z')
	}
	for from := 0; name != ""; {
		i := strings.Index(source[from:], name)
		if i < 0 {
			break
		}
		if from += i + 1; !isWord(from-2) && !isWord(from-1+len(name)) {
			return true
		}
	}
	return false
}
