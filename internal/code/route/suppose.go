package route

import (
	"cmp"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// suppose says whether a test that the route never made could have some outcome on it.
func (r *run) suppose(f Fact) view {
	trial := *r
	trial.route = &Route{knowledge: slices.Clip(r.route.knowledge)}
	trial.exit, trial.supposing, trial.epoch = nil, true, 0
	a, is, ok := trial.atomOf(f.Point)
	if !ok || trial.stopped() || a.subject.isKnown() || a.subject.made || r.sawChange(a.subject) || r.isGuarded(f.Point) {
		return view{answer: Perhaps}
	}
	supposed := finding{atom: a, is: is == f.Is}
	if satisfy(append(r.route.knowledge.about(a.subject), supposed)) == Never {
		return view{answer: Never}
	}
	answer, crashes := append(trial.route.knowledge, supposed).judge()
	return view{answer: answer, supposed: &a.subject, crashes: crashes}
}

// isGuarded reports whether a test looks into something that the route has found wanting. It
// may have no outcome then, as in `list.has(k) && list.get(k) > 0`.
func (r *run) isGuarded(p *Point) bool {
	return slices.ContainsFunc(r.route.Steps, func(f Fact) bool {
		isBeside := f.IsTest() && f.Condition == p.Condition && f.Is == f.Negated && (p.Node.Has(ir.Call) || f.Node.Is(ir.Call))
		if !isBeside && (f.Kind != Holds || f.Is || !f.Node.Is(ir.Is) && !presence().MatchString(f.Node.Text)) {
			return false
		}
		for n := range ir.Own(cmp.Or(p.Subject, p.Node)) {
			if object := n.Kid(0); n.Is(ir.Member, ir.Index) && object.Is(ir.Name, ir.Member) && ir.IsVariable(object.Name) && walk.Mentions(f.Node.Text, object.Text) && (isBeside || !walk.Mentions("this self", object.Text)) {
				return true
			}
		}
		return false
	})
}

var presence = lazy.Regexp(`(?i)\b(has|contains|exists|is_?present|includes)\w*[(.]| in |typeof `)

// sawChange reports whether any route tests a term both before and after a call that may change it.
func (e *explorer) sawChange(t term) bool {
	return t.volatile && slices.ContainsFunc(e.Routes, func(r *Route) bool {
		found := r.knowledge.about(t)
		return slices.ContainsFunc(found, func(f finding) bool { return f.subject.epoch != found[0].subject.epoch })
	})
}
