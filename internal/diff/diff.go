// Package diff compares two texts line by line. Git is not asked to do it,
// because attributes and settings change what git shows, and because the two
// sides of an edit need not be in any tree.
package diff

import (
	"fmt"
	"strings"
)

// Op says what became of a line. It is the line's prefix in a unified diff.
type Op byte

// What can become of a line.
const (
	Same    Op = ' '
	Deleted Op = '-'
	Added   Op = '+'
)

// A Line is one line of a diff.
type Line struct {
	Op Op
	// Old and New are its numbers, from 1; 0 on a side that lacks it.
	Old, New int
	// Text lacks the closing "\n", but keeps a "\r".
	Text string
	// Unterminated is set on a last line that has no line break.
	Unterminated bool
}

// A Hunk is a run of changed lines with the lines around it.
type Hunk struct {
	OldStart, OldCount int
	NewStart, NewCount int
	Lines              []Line
}

// Header returns the hunk's "@@" line.
func (h Hunk) Header() string {
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", h.OldStart, h.OldCount, h.NewStart, h.NewCount)
}

// String returns the hunk in unified format.
func (h Hunk) String() string {
	var out strings.Builder
	out.WriteString(h.Header() + "\n")
	for _, line := range h.Lines {
		out.WriteString(string(line.Op) + line.Text + "\n")
		if line.Unterminated {
			out.WriteString("\\ No newline at end of file\n")
		}
	}
	return out.String()
}

// A Script says which lines of two texts differ.
type Script struct {
	old, new       []string
	deleted, added []bool
}

// Compare finds a shortest script that turns one text into the other, unless
// they differ so much that this would be slow; then it finds a short one.
func Compare(before, after string) *Script {
	s := &Script{old: split(before), new: split(after)}
	s.deleted, s.added = mark(s.old, s.new)
	slide(s.old, s.deleted, s.added)
	slide(s.new, s.added, s.deleted)
	return s
}

func split(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		lines = append(lines, line)
	}
	return lines
}

// Changed returns the numbers of the deleted lines and of the added lines.
func (s *Script) Changed() (deleted, added []int) {
	return numbers(s.deleted), numbers(s.added)
}

func numbers(marks []bool) []int {
	var lines []int
	for i, marked := range marks {
		if marked {
			lines = append(lines, i+1)
		}
	}
	return lines
}

// Hunks groups the changes, with context unchanged lines on each side.
func (s *Script) Hunks(context int) []Hunk {
	var hunks []Hunk
	i, j := 0, 0 // the next line of each text
	for {
		gap := s.sameRun(i, j)
		if i+gap == len(s.old) && j+gap == len(s.new) {
			return hunks
		}
		skip := max(gap-context, 0)
		hunk := s.hunk(i+skip, j+skip, context)
		hunks = append(hunks, hunk)
		i, j = i+skip+hunk.OldCount, j+skip+hunk.NewCount
	}
}

// sameRun counts the unchanged lines from a place in both texts.
func (s *Script) sameRun(i, j int) int {
	n := 0
	for i+n < len(s.old) && j+n < len(s.new) && !s.deleted[i+n] && !s.added[j+n] {
		n++
	}
	return n
}

func (s *Script) hunk(i, j, context int) Hunk {
	h := Hunk{OldStart: i, NewStart: j}
	add := func(op Op, oldLine, newLine int, text string) {
		text, terminated := strings.CutSuffix(text, "\n")
		h.Lines = append(h.Lines, Line{Op: op, Old: oldLine, New: newLine, Text: text, Unterminated: !terminated})
	}
	for last := false; !last; {
		gap := s.sameRun(i, j)
		last = len(h.Lines) > 0 && (gap > 2*context || i+gap == len(s.old) && j+gap == len(s.new))
		if last {
			gap = min(gap, context)
		}
		for ; gap > 0; gap, i, j = gap-1, i+1, j+1 {
			add(Same, i+1, j+1, s.old[i])
		}
		for ; !last && i < len(s.old) && s.deleted[i]; i++ {
			add(Deleted, i+1, 0, s.old[i])
		}
		for ; !last && j < len(s.new) && s.added[j]; j++ {
			add(Added, 0, j+1, s.new[j])
		}
	}
	h.OldCount, h.NewCount = i-h.OldStart, j-h.NewStart
	// An empty side is numbered by the line before it.
	h.OldStart += min(h.OldCount, 1)
	h.NewStart += min(h.NewCount, 1)
	return h
}

// slide moves each run of changed lines as far down as equal lines allow, which
// joins split runs and makes an added function start at its first line. A run
// that replaces lines of the other text stays beside them.
func slide(lines []string, changed, other []bool) {
	for i, j := 0, 0; i < len(lines); {
		replaces := false
		for ; j < len(other) && other[j]; j++ {
			replaces = true
		}
		end := i
		for end < len(lines) && changed[end] {
			end++
		}
		for end > i && !replaces && end < len(lines) && lines[i] == lines[end] {
			changed[i], changed[end] = false, true
			i++
			for end < len(lines) && changed[end] {
				end++
			}
			for j++; j < len(other) && other[j]; j++ {
				replaces = true
			}
		}
		i, j = end+1, j+1
	}
}

// IsBinary reports whether content is binary by git's rule: a NUL byte in its
// first 8,000.
func IsBinary(content string) bool {
	return strings.IndexByte(content[:min(len(content), 8000)], 0) >= 0
}
