package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// shown records every line that a model has been given. Lines reach a model
// only through its methods, so a citation can be checked against it.
type shown struct {
	lines map[place]bool // true for a line of a diff, false for one of a plain file
	// textless are the changed files that were named and have no lines to show.
	textless map[string]bool
	// sample cites the first added line. Small models copy a citation's form
	// far better than they invent one.
	sample string
}

type place struct {
	path string
	old  bool
	line int
}

func newShown() *shown { return &shown{lines: map[place]bool{}, textless: map[string]bool{}} }

// diff returns the text of a file's passages, with a mark at each gap.
func (s *shown) diff(path string, passages []passage) string {
	var out strings.Builder
	out.WriteString(showHeading(path))
	var last diff.Line
	for _, row := range slices.Concat(passages...) {
		if last.Op != 0 && (row.New > last.New+1 || row.Old > last.Old+1) {
			out.WriteString("...\n")
		}
		out.WriteString(showRow(row))
		if row.Op == diff.Added && s.sample == "" {
			s.sample = fmt.Sprintf(` A citation of the first added line is {"path": %s, "side": "new", "start": %d, "end": %[2]d}.`, quote(path), row.New)
		}
		last = diff.Line{Op: row.Op, Old: max(row.Old, last.Old), New: max(row.New, last.New)}
		s.lines[place{path, true, row.Old}], s.lines[place{path, false, row.New}] = true, true
	}
	return out.String()
}

// plain returns the text of lines of a file as the change leaves it.
func (s *shown) plain(path string, rows passage) string {
	var out strings.Builder
	for _, row := range rows {
		out.WriteString(showRow(row))
		if at := (place{path, false, row.New}); !s.lines[at] {
			s.lines[at] = false
		}
	}
	return out.String()
}

// verify reports whether every cited line was shown, and whether any of them
// belongs to the change or to the code that encloses it.
func (s *shown) verify(c quiz.Cite) (seen, ofChange bool) {
	if c.Start < 1 || c.End < c.Start {
		return false, false
	}
	for line := c.Start; line <= c.End; line++ {
		inDiff, ok := s.lines[place{c.Path, c.Old, line}]
		if !ok {
			return false, false
		}
		ofChange = ofChange || inDiff
	}
	return true, ofChange
}
