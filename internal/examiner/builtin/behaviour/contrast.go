package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// askContrast asks what one world did before the edit and does now. It serves code
// that has too few statements or inputs for any other form.
func askContrast(s *study) *draft {
	if s.after.IsCondition || !s.differs {
		return nil
	}
	for _, one := range s.best(3, func(one run) int {
		if len(s.moved(one)) == 0 {
			return 0
		}
		return max(1, 20-3*len(one.world.Facts))
	}) {
		if d := s.askWhatChanged(one); d != nil {
			return d
		}
	}
	return nil
}

func (s *study) askWhatChanged(one run) *draft {
	p := &premises{failure: one.world.Failure}
	p.add(nil, one.now, one.old)
	one, ok := s.run(p.world(), s.probe)
	if !ok || len(s.moved(one)) == 0 || p.count() == 0 {
		return nil
	}
	events := shuffled(s.rng, s.eventsIn(one))
	for _, e := range s.oldEvents {
		if !has(events, e.key) && disagree(one.old, one.now, e.key) && !strings.Contains(s.text(), e.node.Source()) {
			events = append(events, e)
		}
	}
	// What the edit starts or stops comes first; then what the sides agree on.
	var yes, no []string
	for _, differing := range []bool{true, false} {
		for _, e := range events {
			if disagree(one.old, one.now, e.key) != differing || e.node.Declares() {
				continue
			}
			for _, t := range []*walk.Trace{one.now, one.old} {
				if did, sure := s.happenedOnce(t, one, e); sure && did {
					yes = append(yes, statementOf(e, t == one.old))
				} else if sure {
					no = append(no, statementOf(e, t == one.old))
				}
			}
		}
	}
	h, ok := deal(s.rng, yes, no, true)
	if !ok || !allDifferent(h.options) {
		return nil
	}
	d := &draft{kind: Trace, worth: s.worth(moved) - 32 - p.burden() - 8*s.tangles(p.facts)}
	if len(s.added) == 0 {
		d.kind = Removed
	}
	if one.old.Crashed != one.now.Crashed && slices.ContainsFunc(p.facts, func(f walk.Fact) bool { return isHot(f) && f.MayBeNull() }) {
		d.worth += 24 // a guard against null
	}
	if one.now.Failed {
		d.kind, d.worth = Failure, d.worth+24
	}
	ask := "Select every true statement."
	if h.inverted {
		ask = "Select every FALSE statement."
	}
	d.question = s.pose(quiz.Choices, p, true, ask)
	d.question.Choices, d.question.Key = h.options, quiz.Key{Choices: h.key, Explanation: s.story(one.old, one.now)}
	return d
}

// happenedOnce is [happened] for an event that may be of the other side alone. The
// old side is sure of it only if it can name it too, or has no trace of it.
func (s *study) happenedOnce(t *walk.Trace, one run, e event) (did, sure bool) {
	did, sure = happened(t, e.key)
	if t == one.old && e.node != nil && !has(s.oldEvents, e.key) {
		return false, false
	}
	return did, sure && (t == one.now || e.node != nil || !slices.Contains(one.now.Instances, e.key) || s.bothCall(e.key))
}

// text returns the new side's source.
func (r *region) text() string {
	var b strings.Builder
	for _, n := range r.after.Code {
		b.WriteString(n.Source() + "\n")
	}
	return b.String()
}

// statementOf says that an event happens now, or did before.
func statementOf(e event, before bool) string {
	isSentence := isCrash(e.key) || e.key == walk.Escapes || e.key == walk.Returned
	switch what := walk.Shorten(e.key, optionWidth-len("Before, this ran: ")); {
	case isSentence && before:
		return "Before, " + strings.NewReplacer("fails", "failed", "propagates", "propagated", " is ", " was ").Replace(e.key)
	case isSentence:
		return "Now, " + e.key
	case before:
		return "Before, this ran: " + what
	default:
		return "Now, this runs: " + what
	}
}
