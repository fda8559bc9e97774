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
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

type machine struct {
	scene   *Scene
	dialect *dialect
	side    *Side
	world   *World
	probe   Probe
	trace   *Trace
	// conduct is set if the run is observed, by [Scene.Compare].
	conduct *conduct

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
	// tables holds the sets and maps that the code has made, by variable.
	tables map[string]*table
	// instance maps an input to the type that it was assumed to have.
	instance map[string]string

	statement *ir.Node
	deferred  []postponed
	handlers  []*ir.Node // the enclosing Try nodes
	caught    *exit
	built     string   // what was added to the probe's builder
	series    string   // the origin of the list whose items are told apart
	looping   []string // the variables of the innermost loop over a list
	rounds    []int    // the round that each running loop is in
	calls     int      // how often the probe's callee was called
	failures  int      // how often the failing call was made
	testing   int      // how many conditions are being evaluated
	arguments int      // how many lists of arguments or items are being evaluated
	helpers   int      // how many helpers are being run
	loops     int      // how many loops have been entered
	block     int      // where the innermost block's variables start
	steps     int
	serial    int
	heat      int
	searched  bool
	// hasTransferred is set once the case that is ready has been taken.
	hasTransferred bool
	// passesRejectionOn is set once the failing call's promise is returned without an await.
	passesRejectionOn bool
	margin            Margin // of the latest ordering
}

// An exit leaves the statements being run. Like a doubt, it travels as a panic,
// because any expression can cause one.
type exit struct {
	kind  ir.Kind // Return, Throw, Break or Continue, or Select for a run that blocks
	event string
	value value
	// raises is a thrown exception's type, if that is known.
	raises string
	// failure marks the world's failure, and crash is what met a null or a bad index.
	failure bool
	crash   *ir.Node
	// passedOn is what Rust's ? returns.
	passedOn value
	// rejects marks a statement that is written to return an error.
	rejects bool
	// labelled marks a jump that leaves every loop being run.
	labelled bool
	// resumes marks a run that blocks only for a time.
	resumes bool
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
	if probe.Omitted != nil {
		s = s.forgetful() // a text may now stand where a number or a boolean belongs
	}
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
	m, got := s.forgetful().machine(side, w.Closed(w.Facts), Probe{}), want
	doubted(func() {
		m.catch(func() {
			for _, lead := range side.Code[:side.Leads] {
				m.eval(lead)
			}
			got = m.test(condition)
		})
	})
	return got != want
}

// forgetful returns a scene whose runs teach this one nothing about its inputs.
func (s *Scene) forgetful() *Scene {
	other := *s
	other.domains, other.free = map[string]*domain{}, nil
	return &other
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
		} else if m.probe.Result && m.side.EndsFunction && m.side.IsPlain && m.dialect.dynamic {
			m.explain(m.side.Code[len(m.side.Code)-1], "", "is the last statement, and returns nothing")
			m.report(value{kind: null, str: m.dialect.null})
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
	m.didLeave(e)
	m.trace.Exit, m.trace.CrashedAt, m.trace.Verdict = e.event, e.crash, m.verdictOn(e)
	if e.failure || e.crash != nil || e.kind == ir.Select {
		m.trace.Ran = append(m.trace.Ran, e.event)
	}
	if e.kind == ir.Return && m.dialect.errors == byErrorValue && m.trace.Failed {
		m.noteReturned(e.value)
	} else if e.kind == ir.Return && m.dialect.errors == byResult && m.failed(e.value) {
		m.trace.Unsure = append(m.trace.Unsure, Escapes) // it is returned, as ? would do
	}
	if e.kind == ir.Return && !e.failure && m.probe.Field != nil && m.probe.IsFlag && len(m.deferred) == 0 && !m.side.Overridden {
		m.report(m.probed()) // a field outlives the call
	}
	if e.kind == ir.Return && m.probe.Result && (m.side.Overridden || m.catch(func() { m.report(e.value) }) != nil) {
		m.refuse()
	}
}

// crash ends the run as a null or a bad index would. Which handler would catch
// that is not modelled.
func (m *machine) crash(n *ir.Node, on string) {
	if len(m.handlers) > 0 || m.side.IsHandled {
		m.refuse()
	}
	m.explain(n, n.Source(), "crashes on "+on)
	panic(&exit{kind: ir.Throw, crash: n, event: Crashes + on})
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
