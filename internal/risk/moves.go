package risk

import "github.com/git-sphinx/git-sphinx/internal/code"

// A Move is a function that the change takes to another file, edited or not.
type Move struct{ From, To Span }

// A Span is where a function stands in one side of a file.
type Span struct {
	Path          string
	Line, EndLine int
}

// Holds reports whether a line is one of the span's.
func (s Span) Holds(line int) bool { return s.Line <= line && line <= s.EndLine }

// movesOf leaves out a function that got a new name too, since it may only be a look-alike.
func movesOf(pairs []pairing) (moves []Move) {
	for _, p := range pairs {
		if p.before != nil && p.after != nil && p.before.path != p.after.path && code.LastName(p.before.name) == code.LastName(p.after.name) {
			moves = append(moves, Move{p.before.span(), p.after.span()})
		}
	}
	return moves
}

func (m *measured) span() Span { return Span{m.path, m.line, m.endLine} }
