package behaviour

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// What fits beside code on a terminal of 80 by 24.
const (
	maxPremises = 5
	optionWidth = 70
	codeWidth   = 56
	// maxCaseRows is how many rows a case may wrap to, and maxStagedRows how many the
	// premises and all cases may take.
	maxCaseRows, maxStagedRows = 3, 14
)

// The premises of a question are all that its key assumes.
type premises struct {
	facts   []walk.Fact
	failure walk.Failure
	notes   []string
}

// add takes in what traces assumed, except about the inputs in but.
func (p *premises) add(but []walk.Fact, traces ...*walk.Trace) {
	for _, t := range traces {
		if t == nil {
			continue
		}
		for _, f := range t.Facts {
			if indexOf(but, f) < 0 && indexOf(p.facts, f) < 0 {
				p.facts = append(p.facts, f)
			}
		}
		for _, note := range t.Notes {
			if !slices.Contains(p.notes, note) {
				p.notes = append(p.notes, note)
			}
		}
	}
}

func indexOf(facts []walk.Fact, f walk.Fact) int {
	return slices.IndexFunc(facts, func(other walk.Fact) bool { return other.Label == f.Label })
}

// world returns the closed world of the premises and some more facts.
func (p *premises) world(more ...walk.Fact) *walk.World {
	return &walk.World{Facts: slices.Concat(more, p.facts), Failure: p.failure}
}

func (p *premises) count() int {
	facts, _ := walk.Merge(p.facts)
	if p.failure.Call != "" {
		return len(facts) + len(p.notes) + 1
	}
	return len(facts) + len(p.notes)
}

// lines words the facts, then what is said of a failure, then the notes.
func (p *premises) lines(failure ...string) (lines []string) {
	facts, _ := walk.Merge(p.facts)
	for _, f := range facts {
		if !slices.ContainsFunc(facts, f.GoesWithoutSaying) {
			lines = append(lines, strings.TrimRight(quoteSubject(f.Subject)+" "+f.Claim, " "))
		}
	}
	return slices.Concat(lines, failure, p.notes)
}

// pose starts a question with the code that it is about and its premises.
func (s *study) pose(kind quiz.Kind, p *premises, compared bool, ask string) quiz.Question {
	var b strings.Builder
	b.WriteString(s.subject(compared) + s.withPredicates())
	if p.count() == 0 {
		b.WriteString(".\n")
	} else {
		b.WriteString(", where:\n")
	}
	var failure []string
	if p.failure.Call != "" {
		failure = []string{quote(p.failure.Call) + " " + s.sayFailure(p.failure)}
	}
	for _, line := range p.lines(failure...) {
		b.WriteString("  " + line + "\n")
	}
	if s.rewritesInput() {
		b.WriteString("A variable has its stated value at the start.\n")
	}
	if s.makesCalls() {
		b.WriteString("Unless stated, calls succeed and change none of the inputs.\n")
	}
	q := quiz.Question{Kind: kind, Basis: quiz.Behaviour, Path: s.path, Prompt: b.String() + ask, Cites: []quiz.Cite{s.cite(s.after.Body(), false)}}
	if s.before != nil {
		q.Cites = append(q.Cites, s.cite(s.before.Body(), true))
	}
	q.Cites = slices.Concat(q.Cites, s.leadCites(), s.constantCites(), s.predicateCites())
	return q
}

// rewritesInput reports whether the code gives one of its inputs a value that does not just
// update it, so that a premise could be taken to speak of the later one.
func (s *study) rewritesInput() bool {
	for n := range ir.Own(s.after.Code...) {
		if !n.Is(ir.Assign) || n.Name != "=" && !n.Declares() {
			continue
		}
		isTarget := func(f walk.Fact) bool { return f.IsOfVariable() && slices.Contains(ir.Names(n.Kid(0)), f.Label) }
		if s.readsAfter(n) && slices.ContainsFunc(s.runs, func(one run) bool { return slices.ContainsFunc(one.now.Facts, isTarget) }) {
			return true
		}
	}
	return false
}

// readsAfter reports whether a test below an assignment names one of its variables.
func (r *region) readsAfter(assignment *ir.Node) bool {
	return slices.ContainsFunc(testsIn(r.after.Code), func(test *ir.Node) bool {
		return test.Line >= assignment.End && slices.ContainsFunc(ir.Names(assignment.Kid(0)), func(name string) bool { return walk.Mentions(test.Text, name) })
	})
}

// sayFailure words what a failing call does.
func (s *study) sayFailure(f walk.Failure) string {
	if s.probe.Counts || s.scene.Recurs(f) {
		return s.scene.Says(f) + everyTime
	}
	return s.scene.Says(f)
}

const everyTime = " every time"

// spans names the lines of both sides.
func (c *change) spans(before, after *walk.Side) string {
	if c.old.path != c.path {
		return span(after) + " (before: " + span(before) + " in " + quote(c.oldFileName()) + ")"
	} else if span(before) != span(after) {
		return span(after) + " (before: " + span(before) + ")"
	}
	return span(after)
}

func (r *region) subject(compared bool) string {
	where := span(r.after)
	if compared {
		where = r.spans(r.before, r.after)
	}
	name := quote(walk.Shorten(r.function, 40))
	switch {
	case r.whole:
		return "Run " + name + ", " + where
	case r.function != "":
		where += " of " + name
	}
	switch {
	case r.after.IsCondition && len(r.after.Code) > 1:
		return "Run " + where + " up to the condition " + quote(walk.Shorten(r.after.Condition().Source(), codeWidth))
	case r.closure != nil && !r.after.IsCondition:
		return "Run " + quote(walk.Shorten(r.closure.Source(), codeWidth)) + " on " + where
	case r.arm != nil:
		return "Take " + where
	case r.ambiguous:
		return "Take the condition " + quote(walk.Shorten(r.after.Code[0].Source(), codeWidth)) + " on " + where
	case r.after.IsCondition:
		return "Take the condition on " + where
	case r.looped:
		return "Run " + where + " once"
	}
	return "Run " + where
}

// oldFileName names the old side's file, with its folders if it needs them.
func (c *change) oldFileName() string {
	if name := path.Base(c.old.path); name != path.Base(c.path) {
		return name
	}
	return c.old.path
}

// span names a side's lines: "line 3", "lines 3-5", or with leads "lines 1, 4-5 and 9-12".
func span(side *walk.Side) string {
	var ranges [][2]int
	for i, n := range side.Code {
		if last := len(ranges) - 1; last >= 0 && (i > side.Leads || n.Line <= ranges[last][1]+1) {
			ranges[last][1] = n.End
		} else {
			ranges = append(ranges, [2]int{n.Line, n.End})
		}
	}
	var parts []string
	for _, r := range ranges {
		if parts = append(parts, fmt.Sprint(r[0])); r[1] > r[0] {
			parts[len(parts)-1] += fmt.Sprint("-", r[1])
		}
	}
	switch last := len(parts) - 1; {
	case last > 0:
		return "lines " + strings.Join(parts[:last], ", ") + " and " + parts[last]
	case ranges[0][0] == ranges[0][1]:
		return "line " + parts[0]
	}
	return "lines " + parts[0]
}

func (c *change) cite(code []*ir.Node, old bool) quiz.Cite {
	cite := quiz.Cite{Path: c.path, Old: old, Start: code[0].Line, End: code[len(code)-1].End}
	if old {
		cite.Path = c.old.path
	}
	return cite
}

// leadCites cites the leads of both sides.
func (r *region) leadCites() (cites []quiz.Cite) {
	for _, side := range []*walk.Side{r.after, r.before} {
		for i := 0; side != nil && i < side.Leads; i++ {
			cites = append(cites, r.cite(side.Code[i:i+1], side == r.before))
		}
	}
	return cites
}

// constantCites cites the changed constants that the region uses.
func (r *region) constantCites() (cites []quiz.Cite) {
	for n := range ir.Own(r.after.Code...) {
		before, after := r.old.constants[n.Name], r.now.constants[n.Name]
		if n.Is(ir.Name) && before != nil && after != nil && before.Sum != after.Sum {
			if c := r.cite([]*ir.Node{after}, false); !slices.Contains(cites, c) {
				cites = append(cites, c, r.cite([]*ir.Node{before}, true))
			}
		}
	}
	return cites
}

func (r *region) makesCalls() bool {
	calls := false
	for _, statement := range r.after.Code {
		statement.Walk(func(n *ir.Node) bool {
			calls = calls || n.Is(ir.New, ir.Other, ir.Propagate) || n.Is(ir.Call) && !walk.Evaluates(r.lang, n.Kid(0).Text)
			return !n.Is(ir.Throw)
		})
	}
	return calls && (!r.after.IsCondition || len(r.after.Code) > 1)
}

// quote marks source as code. A backtick inside it would end the mark early, so an accent that looks like one stands in.
func quote(source string) string { return "`" + strings.ReplaceAll(source, "`", "ˋ") + "`" }

// resultOfCall matches the subject of a fact that names a variable by what gave it its value.
var resultOfCall = lazy.Regexp(`^(\w+) from (.+)$`)

func quoteSubject(subject string) string {
	if parts := resultOfCall().FindStringSubmatch(subject); parts != nil {
		return quote(parts[1]) + " from " + quote(parts[2])
	}
	if call, isOfError := strings.CutPrefix(subject, walk.ErrorOf); isOfError {
		return walk.ErrorOf + quote(call)
	}
	return quote(subject)
}

// tell explains a trace by its last steps, each with its file and line.
func tell(t *walk.Trace, limit int) string {
	var steps []string
	for _, step := range t.Steps[max(0, len(t.Steps)-limit):] {
		what := step.Result
		if step.Code != "" {
			what = quote(walk.Shorten(step.Code, codeWidth)) + " " + what
		}
		steps = append(steps, fmt.Sprintf("%s:%d %s", t.Path, step.Line, what))
	}
	return strings.Join(steps, "\n  ")
}

// story explains a run: the new side, and the old one if it went another way.
func (s *study) story(old, now *walk.Trace) string {
	const limit = 6
	describe := func(when string, side *walk.Side, t *walk.Trace) string {
		told := tell(t, limit)
		if told == "" {
			told = fmt.Sprintf("%s:%d runs straight through", side.Path, side.Code[0].Line)
		}
		if t.Value != "" {
			told += "\n  giving " + quote(t.Value)
		}
		return when + ":\n  " + told
	}
	story := describe("Now", s.after, now)
	if old != nil && (old.Value != now.Value || !slices.Equal(old.Ran, now.Ran)) {
		story += "\n" + describe("Before", s.before, old)
	}
	return story
}
