package behaviour

// strength says how surely a question depends on the edit.
type strength int

const (
	unrelated strength = iota
	inserted           // it is about a statement that the edit wrote
	mutated            // its key changes if a changed test or sum is altered
	moved              // its key differs between the old and the new code
)

// worth is the starting worth of a question of some strength.
func (s *study) worth(how strength) int {
	worth := [...]int{inserted: 34, mutated: 56, moved: 70}[how]
	switch rewritten := s.before != nil && len(s.dropped) > 0; {
	case how == moved:
	case rewritten && s.comparable, s.onlyMoved():
		worth -= 18 // a rewrite, and the question does not show that it changes anything
	case rewritten:
		worth -= 6
	}
	if s.after.IsCondition {
		worth -= 5 // what a condition leads to says more than its truth
	}
	if s.partial {
		worth -= 12
	}
	return worth - s.lines()/5 - max(0, s.lines()-shortRegion)/2
}

// onlyMoved reports whether the region's new tests all stood elsewhere before.
func (s *study) onlyMoved() bool {
	moved, fresh := false, false
	for _, one := range s.runs {
		for _, d := range one.now.Decisions {
			if s.changed[d.Test] && len(d.Test.Kids) > 0 {
				moved, fresh = moved || s.wasElsewhere(d.Test), fresh || !s.wasElsewhere(d.Test)
			}
		}
	}
	return moved && !fresh
}
