package walk

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Escapes is the event of a failure that the code does not handle.
const Escapes = "that error itself propagates out of this code"

// Returned is the event of Go code returning the very error that a call gave it.
const Returned = "that error itself is returned"

// Crashes starts the event of a null or an index that ends a run.
const Crashes = "it crashes on "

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
	// Only [Scene.Compare] sets Called, which names the callee of each call that is not
	// computed, and Visited, which holds the nodes that the run came to.
	Called  []string
	Visited map[*ir.Node]bool
	// Exit is the event that ended the run early, if one did.
	Exit string
	// CrashedAt is the expression that met a null or a bad index, if that was the exit.
	CrashedAt *ir.Node
	// PicksBlindly is set if an item was taken from the result of an edited call, which may not have had it.
	PicksBlindly bool
	// Verdict says whether the run ended in an error.
	Verdict Verdict
	// Value is the source form of the condition's truth or of the probed value,
	// or "". Derived is set if an operation produced it.
	Value   string
	Derived bool
	// Pieces counts the texts that were added to the probe's builder.
	Pieces int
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

// Crashed reports whether a run was ended by no statement, but by a null or an index.
func (t *Trace) Crashed() bool { return t.CrashedAt != nil }

// Blocked reports whether a run was ended by a channel.
func (t *Trace) Blocked() bool { return t != nil && t.Exit == Blocks }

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

func (m *machine) note(s string) {
	if !slices.Contains(m.trace.Notes, s) {
		m.trace.Notes = append(m.trace.Notes, s)
	}
}

func (m *machine) explain(n *ir.Node, source, result string) {
	m.trace.Steps = append(m.trace.Steps, Step{Line: n.Line, Code: source, Result: result})
}
