package behaviour

// strength says how surely a question depends on the edit.
type strength int

const (
	unrelated strength = iota
	inserted           // it is about a statement that the edit wrote
	mutated            // its key changes if a changed test or sum is altered
	moved              // its key differs between the old and the new code
)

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
