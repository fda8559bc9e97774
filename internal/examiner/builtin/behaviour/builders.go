package behaviour

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// builderProbes returns the probe of the first text that a region puts together from several pieces.
func (s *study) builderProbes() []walk.Probe {
	for n := range ir.Own(s.after.Code...) {
		name := walk.BuilderOf(s.lang, n)
		if name != "" && len(s.piecesOf(name, s.after.Code...)) > 1 && s.after.Builds(s.lang, name) && (!s.comparable || s.holdsEditsTo(name)) {
			return []walk.Probe{{Builder: name}}
		}
	}
	return nil
}

// piecesOf returns the calls of some code that add to a builder.
func (c *change) piecesOf(builder string, code ...*ir.Node) []*ir.Node {
	return slices.DeleteFunc(slices.Collect(ir.Own(code...)), func(n *ir.Node) bool { return walk.BuilderOf(c.lang, n) != builder })
}

// holdsEditsTo reports whether the two sides add to one builder, and the edit left alone all else that the function
// does with it. A piece may only have moved to another line, to the next round, or into a helper.
func (r *region) holdsEditsTo(builder string) bool {
	usesIt := func(n *ir.Node) bool { return walk.Event(n) != "" && walk.Mentions(n.Text, builder) }
	mayAdd := func(n *ir.Node) bool {
		return r.changed[n] && n.Whole != "" && r.isAction(n) && walk.BuilderOf(r.lang, n) == ""
	}
	return !r.looped && len(r.piecesOf(builder, r.before.Code...)) > 0 && r.before.Builds(r.lang, builder) &&
		!r.changesOutside(r.after, usesIt) && !r.changesOutside(r.before, usesIt) && !ir.Any(ir.Own(slices.Concat(r.before.Code, r.after.Code)...), mayAdd)
}

// twistsIn rates a run by how far its text is from all the pieces in a row: by the edit's tests
// that leave some out, and by the calls that rework one.
func (s *study) twistsIn(t *walk.Trace) (points int) {
	var held, failed bool
	for _, turn := range turnsOf([]*walk.Trace{t}) {
		if s.isOwn(turn.test) && !s.countsRounds(turn.test) {
			held, failed, points = held || turn.held, failed || turn.failed, points+4*count(turn.held && turn.failed)
		}
	}
	return min(points, 8) + 12*count(held && failed) + 12*count(s.usesLibrary())
}

// turnsOnFlagsAlone reports whether a trace has tests, and each only reads a yes or a no.
func turnsOnFlagsAlone(t *walk.Trace) bool {
	return len(t.Decisions) > 0 && !slices.ContainsFunc(t.Decisions, func(d walk.Decision) bool { return !d.Test.Is(ir.Name, ir.Member) })
}
