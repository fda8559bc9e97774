package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A wording is the parts of a sentence about a target.
type wording struct {
	// subject does something in the third person, and can be said to do it.
	subject, does, do string
	// opposite stands for "does NOT do", if there is a plainer way to say that.
	opposite string
}

func (s *study) wordingOf(event string) wording {
	statement, fails := strings.CutSuffix(event, " fails")
	switch {
	case event == "" && s.arm != nil:
		return wording{quote(walk.Shorten(s.arm.Source(), codeWidth)), "is chosen", "be chosen", "is NOT chosen"}
	case event == "" && s.after.IsCondition:
		return wording{"the condition", "is true", "be true", "is false"}
	case event == "" && s.probe.Callee != "":
		return wording{quote(walk.Shorten(s.probe.Callee, codeWidth)), "is called", "be called", "is NOT called"}
	case event == finishes:
		return wording{"it", "gets past every assertion", "get past every assertion", ""}
	case event == rejects:
		does, do := walk.Rejects(s.lang)
		return wording{"this code", does, do, ""}
	case event == "" && s.probe.Variable != "":
		return wording{quote(s.probe.Variable), "ends up true", "end up true", "ends up false"}
	case event == "":
		return wording{s.returner(), "returns true", "return true", "returns false"}
	case event == walk.Escapes:
		return wording{"a stated error itself", "propagates out of this code", "propagate out of this code", ""} // some cases have none
	case event == walk.Blocks:
		return wording{"it", "blocks on a channel that is not ready", "block on a channel that is not ready", ""}
	case isCrash(event):
		on := strings.TrimPrefix(event, walk.Crashes)
		return wording{"it", "crashes on " + on, "crash on " + on, ""}
	case fails:
		return wording{quote(walk.Shorten(statement, codeWidth)), "fails", "fail", ""}
	case len(linesOfEvent(s.after, statement)) > 1:
		return wording{s.name(statement), "runs (on any line)", "run (on any line)", ""}
	}
	return wording{s.name(statement), "runs", "run", ""}
}

// returner names what a return in the region leaves. The question's first line names the function around
// one that has no name, unless it shows that one.
func (r *region) returner() string {
	if r.scope.Is(ir.Func) && r.scope.Name == "" && r.closure == nil && r.function != "" {
		return "the inner function"
	}
	return "it"
}

// name writes a statement as code, with its line if it looks like another.
func (s *study) name(statement string) string {
	if assertion, fails := strings.CutSuffix(statement, " fails"); fails {
		return quote(walk.Shorten(assertion, codeWidth)) + " fails"
	}
	name := quote(s.clip(statement))
	if line := s.lineOf(statement); line > 0 && s.hasLookalike(statement) {
		return fmt.Sprint(name, " on line ", line)
	}
	return name
}

// clip shortens a statement. If that would cut off what tells it from another in view, it leaves out what they share instead.
func (s *study) clip(statement string) string {
	if len(statement) <= codeWidth {
		return statement
	}
	inView := s.statementsInView()
	clipped := clipAmong(statement, inView)
	if slices.ContainsFunc(inView, func(other string) bool { return other != statement && clipAmong(other, inView) == clipped }) {
		return walk.Shorten(statement, codeWidth)
	}
	return clipped
}

// statementsInView returns the statements of both sides, and those beside the new one.
func (r *region) statementsInView() (statements []string) {
	for n := range ir.Own(slices.Concat(r.neighbours, r.after.Code, r.before.Statements())...) {
		if event := walk.Event(n); event != "" {
			statements = append(statements, event)
		}
	}
	return statements
}

func clipAmong(statement string, others []string) string {
	shared := 0
	for _, other := range others {
		if !strings.HasPrefix(other, statement) {
			shared = max(shared, sharedStart(statement, other))
		}
	}
	return walk.ShortenPast(statement, shared, codeWidth)
}

func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// canName reports whether a statement's name would leave no doubt. A line number leaves some if the old side
// has the statement twice.
func (s *study) canName(statement string) bool {
	if s.lineOf(statement) == 0 {
		return !s.startsAlike(statement)
	}
	return !s.comparable || len(linesOfEvent(s.before, statement)) < 2 || !s.hasLookalike(statement)
}

// lineOf returns the line of a statement that the new side has just once, or 0.
func (s *study) lineOf(statement string) int {
	if found := linesOfEvent(s.after, statement); len(found) == 1 {
		return found[0]
	}
	return 0
}

func linesOfEvent(side *walk.Side, statement string) (found []int) {
	for n := range ir.Own(side.Code...) {
		if n.Whole != "" && walk.Event(n) == statement {
			found = append(found, n.Line)
		}
	}
	return found
}

// hasLookalike reports whether a statement could be taken for something else in view:
// its twin beside the region or in a loop's head, its declaration, a long one that starts alike, or any raise for a bare one.
func (s *study) hasLookalike(statement string) bool {
	for n := range ir.Own(slices.Concat(s.neighbours, s.after.Code)...) {
		if n.Is(ir.Loop) && n.Kid(2) != nil && n.Kid(2).Source() == statement || n.Is(ir.Throw) && strings.HasPrefix(walk.Event(n), statement+" ") ||
			n.Declares() && strings.HasSuffix(walk.Event(n), " "+statement) {
			return true
		}
	}
	return s.hasTwin(statement) || s.startsAlike(statement)
}

func (r *region) hasTwin(statement string) bool {
	return ir.Any(ir.Own(r.neighbours...), func(n *ir.Node) bool { return walk.Event(n) == statement })
}

// startsAlike reports whether a statement is cut so short that it looks like another in view.
func (s *study) startsAlike(statement string) bool {
	const alike = 2 * codeWidth / 3
	return len(statement) > codeWidth && slices.ContainsFunc(s.statementsInView(), func(other string) bool {
		return other != statement && sharedStart(statement, other) >= alike
	})
}

func (s *study) wordTarget(g target) string {
	w, now, does, did := s.wordingOf(g.event), "", "does", "did"
	if s.before != nil {
		now = "now "
	}
	if strings.HasPrefix(w.do, "be ") {
		does, did = "is", "was"
	}
	what, isResult := "", g.event == "" && s.arm == nil && s.probe.Variable+s.probe.Callee == ""
	switch {
	case g.changed && isResult && g.direction == 0:
		what = "the edit changes the result"
	case g.changed && g.direction == 0:
		what = "the edit changes whether " + w.subject + " " + w.does
	case g.changed && g.direction > 0:
		what = w.subject + " now " + w.does + ", but " + did + " not before"
	case g.changed:
		what = w.subject + " used to " + w.do + ", but no longer " + does
	case g.old && g.inverted:
		what = w.subject + " did NOT " + w.do + " before"
	case g.old:
		what = w.subject + " used to " + w.do
	case g.inverted:
		what = w.subject + " " + now + cmp.Or(w.opposite, "does NOT "+w.do)
	default:
		what = w.subject + " " + now + w.does
	}
	return "Select every case in which " + strings.Replace(what, w.subject+" now is ", w.subject+" is now ", 1) + "."
}

// explainCase says why a case has its answer.
func (s *study) explainCase(g target, text string, one run) string {
	w := s.wordingOf(g.event)
	word := func(t *walk.Trace) string {
		if yes, _ := g.outcome(t); yes {
			return w.does
		}
		return strings.Replace(cmp.Or(w.opposite, "does NOT "+w.do), "NOT", "not", 1)
	}
	shown, verdict := one.now, "it "+word(one.now)
	switch {
	case g.old:
		shown, verdict = one.old, "in the old code it "+word(one.old)
	case s.compares(one) && g.splits(one.old, one.now) && (g.event == "" || g.event == finishes || g.event == rejects || g.event == walk.Escapes || g.event == walk.Blocks || isCrash(g.event) || has(s.oldEvents, g.event)):
		verdict += ", unlike before"
	case g.changed:
		verdict += ", as before"
	}
	return text + ": " + verdict + "\n  " + s.reason(shown)
}

// reason gives the last tests of a trace, or else its last steps.
func (s *study) reason(t *walk.Trace) string {
	tests, limit := &walk.Trace{Path: t.Path}, 2
	if slices.ContainsFunc(t.Facts, isOfItem) {
		limit = 4
	}
	for i, d := range t.Decisions {
		if d.Test.Is(ir.List) || coalesces(d.Test) || t.Failed || t.Crashed() || t.Blocked() {
			tests.Steps = nil
			break
		}
		// Of a && b or a || b as a value, it is a that decided whether to go on.
		if d.Test.Is(ir.Binary) && (d.Test.Name == "&&" || d.Test.Name == "||") {
			d.Test, d.Holds = d.Test.Kid(0), d.Holds == (d.Test.Name == "&&")
		}
		step := walk.Step{Line: d.Test.Line, Code: d.Test.Source(), Result: "is " + strconv.FormatBool(d.Holds)}
		if i == 0 || limit > 2 || tests.Steps[len(tests.Steps)-1] != step {
			tests.Steps = append(tests.Steps, step)
		}
	}
	straight := &walk.Trace{Path: s.path, Steps: []walk.Step{{Line: s.after.Code[0].Line, Result: "runs straight through"}}}
	return cmp.Or(tell(tests, limit), tell(t, 2), tell(straight, 1))
}
