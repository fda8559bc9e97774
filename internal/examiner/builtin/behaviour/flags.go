package behaviour

import (
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// askFlag asks in which cases a boolean ends up true, if several statements have a
// say in it.
func askFlag(s *study) *draft {
	name := s.flag()
	if name == "" {
		return nil
	}
	flagged := *s
	flagged.probe, flagged.runs = walk.Probe{Variable: name, IsFlag: true}, nil
	flagged.newEvents, flagged.oldEvents = nil, nil
	flagged.comparable = s.comparable && outlives(s.before, name)
	flagged.survey()
	d := askCases(&flagged)
	if d != nil {
		d.worth = max(d.worth+12, min(d.worth+26, goodWorth+8)) // the reader has to see which of them has the last word
	}
	return d
}

// flag returns a boolean variable that the region assigns more than once, and at
// least once in a way that the edit wrote, or "".
func (s *study) flag() string {
	if len(s.added) == 0 || s.after.IsCondition {
		return ""
	}
	writes, edited := map[string]int{}, map[string]bool{}
	for n := range ir.Own(s.after.Code...) {
		target, v := n.Kid(0), n.Kid(1)
		if !n.Is(ir.Assign) || !target.Is(ir.Name) || v == nil || !v.Is(ir.Bool) && !walk.IsNamedAsFlag(target.Name) {
			continue
		}
		writes[target.Name]++
		edited[target.Name] = edited[target.Name] || s.changed[n]
		if writes[target.Name] > 1 && edited[target.Name] && outlives(s.after, target.Name) {
			return target.Name
		}
	}
	return ""
}
