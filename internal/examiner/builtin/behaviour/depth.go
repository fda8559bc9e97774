package behaviour

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The depth of a question counts the steps at which a hurried reader could go wrong.
// A plain test is one. So is each edge, text operation or blank value that it meets.

// path is equal for cases that take one way through the code.
func (r run) path() string {
	var b []byte
	for _, t := range []*walk.Trace{r.now, r.old} {
		if t != nil {
			for _, d := range t.Decisions {
				b = strconv.AppendBool(append(b, byte(d.Test.Sum), byte(d.Test.Sum>>8), byte(d.Margin)), d.Holds)
			}
			b = append(b, t.Exit...)
		}
	}
	return string(b)
}

// signature is equal for cases that have one path, and values of one class.
func (r *row) signature() string {
	signature := r.path() + r.world.Failure.Call + r.world.Failure.Raises + ";"
	for _, f := range r.facts {
		signature += f.Class() + ";"
	}
	return signature
}

// A turn is what was seen of one test in the cases of a question.
type turn struct {
	test             *ir.Node
	held, failed     bool
	onEdge, searches bool
}

// countSteps counts the edit's own tests, and what makes them harder. Those around
// them only lift a lone one.
func (v *view) countSteps() int {
	depth, context := 0, 0
	for _, t := range v.turns {
		if !v.differs && v.countsRounds(t.test) {
			continue
		} else if v.isOwn(t.test) {
			depth += v.stepsIn(t)
		} else {
			context = 1
		}
	}
	if v.meetsBlanks() && (depth > 1 || v.strength == moved) {
		depth++
	}
	if depth > 0 && v.states(func(f walk.Fact) bool { return isOfItem(f) || f.IsRoundCount() }) {
		depth++
	}
	if v.fails() && (v.strength == moved || v.changesHandling()) {
		depth += 2
	}
	return depth + context
}

// isOwn reports whether a test is, or is part of, one that the edit changed.
func (r *region) isOwn(test *ir.Node) bool {
	return r.changed[test] || slices.ContainsFunc(slices.Concat(r.added, r.dropped), func(n *ir.Node) bool { return n.Holds(test) })
}

// countsRounds reports whether a test is the bound of a loop with a counter.
func (r *region) countsRounds(test *ir.Node) bool {
	for n := range ir.Own(r.after.Code...) {
		if n.Is(ir.Loop) && n.Kid(2) != nil && n.Kid(1) == test {
			return true
		}
	}
	return false
}

// lookUpOf returns what a test holds against a literal or a pattern, or "".
func lookUpOf(test *ir.Node) string {
	switch {
	case test.Is(ir.List):
		return "case"
	case test.Is(ir.Is):
		return test.Kid(0).Text
	case !test.Is(ir.Binary) || test.Name != "==" && test.Name != "===":
	case test.Kid(1).Is(ir.String, ir.Char, ir.Number), test.Kid(1).Is(ir.Name, ir.Member) && !ir.IsVariable(test.Kid(1).Name):
		return test.Kid(0).Text
	}
	return ""
}

func turnsOf(traces []*walk.Trace) (turns []turn) {
	for _, t := range traces {
		for _, d := range t.Decisions {
			i := slices.IndexFunc(turns, func(t turn) bool { return t.test.Sum == d.Test.Sum })
			if i < 0 {
				i, turns = len(turns), append(turns, turn{test: d.Test})
			}
			t := &turns[i]
			t.held, t.failed, t.onEdge = t.held || d.Holds, t.failed || !d.Holds, t.onEdge || d.Margin == walk.Equal
			t.searches = t.searches || d.Searched
		}
	}
	return turns
}

// stepsIn counts a test, and once more if it has an edge or has to be worked out.
func (s *study) stepsIn(t turn) int {
	if t.searches {
		return 3
	} else if t.onEdge && !asksIfEmpty(t.test) || t.test.Is(ir.List) && len(t.test.Kids) > 1 {
		return 2
	}
	for n := range ir.Own(t.test) {
		if n.Is(ir.Binary) && !n.IsTest() && n.Name != "??" || n.Is(ir.Slice) || n.Is(ir.Call) && walk.WorksOut(s.lang, n.Kid(0).Text) {
			return 2
		}
	}
	return 1
}

// asksIfEmpty recognises len(xs) > 0 and its kin.
func asksIfEmpty(test *ir.Node) bool {
	text := strings.ToLower(test.Text)
	return slices.ContainsFunc(test.Kids, func(k *ir.Node) bool { return k.Is(ir.Number) && k.Name == "0" }) &&
		(strings.Contains(text, "len") || strings.Contains(text, "size") || strings.Contains(text, "count"))
}

// meetsBlanks reports whether cases set a null beside a value such as 0 or "", in
// a language where a test may not tell them apart.
func (v *view) meetsBlanks() bool {
	return v.scene.IsDynamic() && slices.ContainsFunc(v.cases, func(one run) bool {
		return slices.ContainsFunc(one.now.Facts, func(f walk.Fact) bool { return f.IsBlank() && f.MayBeNull() })
	})
}

// tangles counts the facts about something that follows from the value that another
// fact gives. The two may well be impossible together.
func (s *study) tangles(facts []walk.Fact) (n int) {
	for _, f := range facts {
		if s.isTangled(f, facts) {
			n++
		}
	}
	return n
}

func (s *study) isTangled(f walk.Fact, others []walk.Fact) bool {
	_, source, _ := strings.Cut(f.Label, "(")
	for n := range ir.Own(s.after.Code...) {
		if n.Is(ir.Assign) && n.Kid(0).Is(ir.Index) && n.Kid(0).Kid(0).Is(ir.Name) && walk.Mentions(source, n.Kid(0).Kid(0).Name) {
			return true // it speaks of something that this code fills
		} else if n.Declares() && n.Kid(0).Text == f.Label && n.Kid(1).Is(ir.Call) {
			source += " " + n.Kid(1).Text
		} else if callee := n.Kid(0); n.Is(ir.Call) && n.Whole != "" && isOfItem(f) && !f.IsOfRound() && callee.Kid(0).Is(ir.Name) && walk.ChangesState(callee) && walk.Mentions(f.Subject, callee.Kid(0).Name) {
			return true
		}
	}
	return slices.ContainsFunc(others, func(other walk.Fact) bool {
		return other.Label != f.Label && (other.IsScalar() && (walk.Mentions(source, other.Label) || f.Guessed) || walk.Mentions(s.definitions[f.Label], other.Label))
	})
}
