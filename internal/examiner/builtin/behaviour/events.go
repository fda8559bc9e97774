package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// askEvents asks what happens in one world.
func askEvents(s *study) *draft {
	if s.after.IsCondition || len(s.newEvents) < 3 {
		return nil
	}
	var best *draft
	for _, one := range s.best(5, s.eventfulness) {
		if d := s.askWhatHappens(one); d != nil && (best == nil || d.worth > best.worth+3) {
			best = d
		}
	}
	return best
}

// eventfulness rates a run as the setting of a question.
func (s *study) eventfulness(one run) int {
	if len(one.now.Facts) == 0 && !one.now.Failed && (one.old == nil || len(one.old.Facts) == 0 && !one.old.Failed) {
		return 0
	}
	score := 30 - 3*max(0, len(one.world.Facts)-2) + 3*min(len(one.now.Tests), 3) + min(len(one.now.Ran), 3)
	if len(s.moved(one)) > 0 {
		score += 14
	}
	if slices.ContainsFunc(s.newEvents, func(e event) bool { return s.isInserted(e) && slices.Contains(one.now.Ran, e.key) && !s.isFiller(e) }) {
		score += 10
	}
	if s.skipsLoop(one) {
		score -= 16
	}
	if one.now.Failed && s.handles(one.now) {
		score += 6
	} else if one.now.Failed && len(s.moved(one)) == 0 {
		score -= 12
	}
	return max(1, score)
}

// skipsLoop reports whether nothing of a loop's body runs on either side. That it would
// not takes no working out.
func (s *study) skipsLoop(one run) bool {
	ranIn := func(t *walk.Trace, body *ir.Node) bool {
		return t != nil && (slices.ContainsFunc(t.Decisions, func(d walk.Decision) bool { return body.Holds(d.Test) }) ||
			slices.ContainsFunc(s.newEvents, func(e event) bool {
				return body.Holds(e.node) && slices.Contains(slices.Concat(t.Ran, t.Unsure), e.key)
			}))
	}
	return slices.ContainsFunc(s.changedLoops(), func(body *ir.Node) bool { return !ranIn(one.now, body) && !ranIn(one.old, body) })
}

// handles reports whether anything but an exit follows a trace's failure.
func (s *study) handles(t *walk.Trace) bool {
	return slices.ContainsFunc(t.Steps, func(step walk.Step) bool { return step.Code == "" || step.Result == "runs, deferred" }) ||
		t.Exit == "" || slices.ContainsFunc(s.after.Code, func(n *ir.Node) bool { return n.Has(ir.Try) })
}

// interest rates an event as an option: exits and calls say most.
func (s *study) interest(e event) int {
	interest := 0
	switch {
	case e.node.Is(ir.Throw) && e.node.Kid(0) == nil:
		interest = 1 // what is done before a bare raise says more
	case e.node == nil, e.node.Is(ir.Return, ir.Throw, ir.Defer, ir.Assert):
		interest = 3
	case walk.MainCall(e.node) != nil, e.node.Is(ir.Break, ir.Continue):
		interest = 2
	case !e.node.Declares():
		interest = 1
	}
	if s.changed[e.node] {
		interest += 2
	}
	if len(e.key) > optionWidth {
		interest--
	}
	return interest
}

// isFiller reports whether an event makes a poor option: it only names a value, or
// happens whatever the inputs are.
func (s *study) isFiller(e event) bool {
	skipped := func(one run) bool {
		did, _ := happened(one.now, e.key)
		return !did || s.compares(one) && disagree(one.old, one.now, e.key) && has(s.oldEvents, e.key)
	}
	return e.node.Declares() && walk.MainCall(e.node) == nil || !slices.ContainsFunc(s.runs, skipped)
}

// isInserted reports whether the edit wrote an exit, or a statement that does
// something that the old code did not.
func (s *study) isInserted(e event) bool {
	if e.node == nil || !s.changed[e.node] || e.node.Declares() {
		return false
	}
	if e.node.Is(ir.Return, ir.Throw, ir.Break, ir.Continue, ir.Defer) || s.before == nil {
		return !slices.ContainsFunc(s.oldEvents, func(o event) bool { return s.changed[o.node] && rewords(o.node, e.node) })
	}
	return len(s.newEvents) > len(s.oldEvents) && !slices.ContainsFunc(s.oldEvents, func(o event) bool { return likeness(o.node) == likeness(e.node) })
}

// rewords reports whether two statements differ only in a message.
func rewords(a, b *ir.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if isMessage(a) && (isMessage(b) || b.Is(ir.String, ir.Template)) {
		return true
	}
	return a.Kind == b.Kind && a.Name == b.Name && slices.EqualFunc(a.Kids, b.Kids, rewords)
}

// isMessage recognises a sentence, and one that values are formatted into.
func isMessage(n *ir.Node) bool {
	if n.Is(ir.Binary) && (n.Name == "%" || n.Name == "+") || n.Is(ir.Call) && n.Kid(0).Name == "format" || n.Is(ir.Member) && n.Name == "format" {
		return isMessage(n.Kid(0))
	}
	return n.Is(ir.String, ir.Template) && strings.Contains(n.Text, " ")
}

// pivots returns the events of a run that depend on the edit, and how surely.
func (s *study) pivots(one run, events []event) ([]string, strength) {
	if keys := s.moved(one); len(keys) > 0 {
		return keys, moved
	}
	mutant := s.mutant(one.world, one.now, s.probe)
	var altered, written []string
	for _, e := range events {
		if disagree(one.now, mutant, e.key) {
			altered = append(altered, e.key)
		}
		if did, _ := happened(one.now, e.key); did && s.isInserted(e) {
			written = append(written, e.key)
		}
	}
	handling := one.now.Failed && s.handles(one.now) && s.changesHandling()
	switch {
	case len(altered) > 0:
		return altered, mutated
	case handling && len(written) > 0:
		return written, mutated
	case one.now.Failed:
		return nil, unrelated // the error is only passed on
	}
	return written, inserted
}

func (r *region) changesHandling() bool {
	for n := range ir.Own(r.after.Code...) {
		if n.Is(ir.Catch) && r.changed[n] && r.isNewHandler(n) || n.Is(ir.Defer) && r.changed[n] || n.Is(ir.Try, ir.With) && r.changed[n.Kid(2)] || r.actsAnewOnError(n) {
			return true
		}
	}
	return len(r.awaitedAnew()) > 0 || slices.ContainsFunc(r.added, func(test *ir.Node) bool {
		return slices.ContainsFunc([]string{"err", "Err", "Ok", "is_err", "is_ok"}, func(word string) bool { return walk.Mentions(test.Text, word) })
	})
}

// actsAnewOnError recognises Go's if err != nil, if the edit has it make a call that is more than a log line.
func (c *change) actsAnewOnError(n *ir.Node) bool {
	return c.changed[n] && checksError(n) && slices.ContainsFunc(n.Kid(2).Kids, func(s *ir.Node) bool {
		return c.changed[s] && !s.Declares() && c.isAction(walk.MainCall(s)) && !isLogging(s)
	})
}

// isNewHandler reports whether a changed handler catches other things than any that
// the edit took away, or leaves in other ways.
func (c *change) isNewHandler(handler *ir.Node) bool {
	shape := func(n *ir.Node) (shape []uint64) {
		for _, caught := range n.Kids[1:] {
			shape = append(shape, caught.Sum)
		}
		for d := range ir.Own(n.Kid(0)) {
			if d.Is(ir.Return, ir.Throw, ir.Break, ir.Continue) || d.Is(ir.If) && d.Kid(2).Is(ir.Block) {
				shape = append(shape, uint64(d.Kind), skeleton(d.Condition()))
			}
		}
		return shape
	}
	known := false
	c.old.root.Walk(func(n *ir.Node) bool {
		known = known || n.Is(ir.Catch) && c.changed[n] && slices.Equal(shape(n), shape(handler))
		return !known && (c.changed[n] || n == c.old.root)
	})
	return !known
}

func (s *study) askWhatHappens(one run) *draft {
	events := s.eventsIn(one)
	pivots, how := s.pivots(one, events)
	if len(pivots) == 0 || one.world.Failure.Call != "" && !one.now.Failed {
		return nil
	}
	p := &premises{failure: one.world.Failure}
	p.add(nil, one.now)
	both := *p
	if how == moved {
		both.add(nil, one.old)
	}
	replay, ok := s.run(both.world(), s.probe)
	if !ok || how == moved && len(s.moved(replay)) == 0 {
		return nil
	}
	removal := how == moved && len(s.added) == 0 && s.deletes()
	if how != moved && s.differs && !s.changesHandling() {
		return nil // another world shows what the edit does
	} else if how != moved && s.isHappyPath(replay.now) {
		return nil
	} else if how != moved {
		replay.old = nil
	} else if removal || !s.suffice(p, replay.now) || slices.ContainsFunc(both.facts[len(p.facts):], isHot) {
		p = &both
	}
	kind, sk := Trace, sketch{style: selectEvents, strength: how, premises: p, cases: []run{replay}}
	if !slices.ContainsFunc(events, func(e event) bool { return slices.Contains(pivots, e.key) && !e.node.Declares() }) {
		sk.dullness = 14
	}
	if s.skipsLoop(replay) {
		sk.dullness += 12
	}
	if removal {
		lost := sk
		lost.twoSided = true
		if d := s.listEvents(Removed, lost, s.lostEvents(replay), pivots); d != nil {
			return d
		}
		kind = Removed
	} else if p.failure.Call != "" {
		kind = Failure
	}
	d := s.listEvents(kind, sk, s.eventsIn(replay), pivots)
	if d != nil && d.worth > fairWorth && (how != moved || !replay.meetsFailure()) && !s.recovers(replay.now) {
		d.worth = fairWorth + (d.worth-fairWorth)/4 // it is read off the lines, from the top down
	}
	return d
}

// recovers reports whether a handler or a deferred call runs after a trace's failure.
func (s *study) recovers(t *walk.Trace) bool {
	return t.Failed && slices.ContainsFunc(s.newEvents, func(e event) bool {
		return slices.Contains(t.Ran, e.key) && (e.node.Is(ir.Defer) || s.isHandling(e.node) && s.scene.Raises())
	})
}

// isHappyPath reports whether a trace meets no failure and no edge, and the edit's tests are
// only guards that it gets past. To say what runs on it is to read the lines out.
func (s *study) isHappyPath(t *walk.Trace) bool {
	entered := func(branch *ir.Node) bool {
		return slices.ContainsFunc(s.newEvents, func(e event) bool { return slices.Contains(t.Ran, e.key) && branch.Holds(e.node) })
	}
	for n := range ir.Own(s.after.Code...) {
		if test := testOf(n); test != nil && s.isOwn(test) && (entered(n) || n.Is(ir.If) && !n.Has(ir.Return, ir.Throw, ir.Break, ir.Continue)) {
			return false
		}
	}
	return !t.Failed && !t.Edge
}

// suffice reports whether premises by themselves lead to a trace of the new side.
func (s *study) suffice(p *premises, want *walk.Trace) bool {
	got := s.scene.Run(s.after, p.world(), s.probe)
	return got != nil && got.Exit == want.Exit && slices.Equal(got.Ran, want.Ran) && slices.Equal(got.Unsure, want.Unsure) && slices.Equal(got.Instances, want.Instances)
}

func isHot(f walk.Fact) bool { return f.Heat() == 2 }

// deletes reports whether the edit takes a test or a statement away.
func (s *study) deletes() bool {
	return len(s.dropped) > 0 || len(s.oldEvents) > len(s.newEvents)
}

// lostEvents returns the events of which it can be said whether they have
// stopped happening: those of the new side, and the old exits.
func (s *study) lostEvents(one run) []event {
	events := slices.DeleteFunc(s.eventsIn(one), func(e event) bool { return e.node != nil && !has(s.oldEvents, e.key) })
	for _, e := range s.oldEvents {
		if e.node.Is(ir.Return, ir.Throw) && !slices.ContainsFunc(s.after.Code, func(n *ir.Node) bool { return strings.Contains(n.Source(), e.node.Source()) }) {
			events = append(events, e)
		}
	}
	return events
}

// listEvents writes a question with events as its options. If it compares the sides,
// it asks which of them no longer happen.
func (s *study) listEvents(kind string, sk sketch, events []event, pivots []string) *draft {
	one, lost, rank := sk.cases[0], sk.twoSided, map[string]int{}
	for _, e := range events {
		if rank[e.key] = 2*s.interest(e) + s.rng.IntN(5); !s.isFiller(e) {
			rank[e.key] += 12
		}
	}
	rank[pivots[s.rng.IntN(len(pivots))]] += 100
	slices.SortStableFunc(events, func(a, b event) int { return rank[b.key] - rank[a.key] })
	var yes, no []string
	for _, e := range events {
		did, sure := happened(one.now, e.key)
		if lost {
			before, sureBefore := happened(one.old, e.key)
			did, sure = before && !did, sure && sureBefore
		}
		if s.isFiller(e) && len(yes)+len(no) >= 5 && len(yes) > 0 && len(no) > 0 && !slices.Contains(pivots, e.key) {
			continue
		} else if sure && did {
			yes = append(yes, e.key)
		} else if sure {
			no = append(no, e.key)
		}
	}
	h, ok := deal(s.rng, yes, no, !lost)
	if !ok || !slices.ContainsFunc(h.options, func(key string) bool { return slices.Contains(pivots, key) }) {
		return nil
	}
	var choices, shortened []string
	for _, key := range h.options {
		choices = append(choices, walk.Shorten(key, optionWidth))
	}
	for _, e := range s.newEvents {
		shortened = append(shortened, walk.Shorten(e.key, optionWidth))
	}
	for _, e := range events {
		if slices.Contains(h.options, e.key) && s.isFiller(e) {
			sk.dullness += 2
		}
	}
	sk.inverted = h.inverted
	d := s.draft(kind, sk)
	if d == nil || !allDifferent(choices) || !allDifferent(shortened) {
		return nil
	}
	d.question = s.pose(quiz.Choices, sk.premises, lost, s.wordEvents(lost, h.inverted))
	d.question.Choices, d.question.Key = choices, quiz.Key{Choices: h.key, Explanation: s.story(one.old, one.now)}
	return d
}

func (s *study) wordEvents(lost, inverted bool) string {
	switch {
	case lost:
		return "Select everything that used to run and no longer does."
	case inverted && s.before != nil:
		return "Select everything that now does NOT run."
	case inverted:
		return "Select everything that does NOT run."
	case s.before != nil:
		return "Select everything that now runs."
	}
	return "Select everything that runs."
}
