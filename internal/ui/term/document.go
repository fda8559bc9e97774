package term

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/ui/highlight"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A section is the part of a document that shows one file. Nothing is read until
// its rows are asked for, so a document of any size opens at once.
type section struct {
	change *evidence.Change
	path   string
	// cites are marked. With excerpts set, only the lines near them are shown.
	cites    []quiz.Cite
	excerpts bool
	context  int

	loaded []row
	edit   highlight.Edit
	// digits is the length of the highest line number.
	digits int
}

// A row is a line of code or, with no hunk, a remark in its place.
type row struct {
	hunk   []diff.Line
	index  int
	remark string
	cited  bool
}

func (r row) line() diff.Line { return r.hunk[r.index] }

// number returns the line's number in the new text, or else in the old.
func (r row) number() int {
	if r.line().Op == diff.Deleted {
		return r.line().Old
	}
	return r.line().New
}

const (
	usualContext = 3
	wholeFile    = 1 << 28
	gap          = "⋯"
)

// wholeDiff returns a section for every file of a change.
func wholeDiff(change *evidence.Change, context int) []*section {
	sections := make([]*section, len(change.Files()))
	for i, f := range change.Files() {
		sections[i] = &section{change: change, path: f.Path, context: context}
	}
	return sections
}

// codeOf returns the code that a question cites, with context lines around it,
// or else the diff of its path, or else the whole diff.
func codeOf(change *evidence.Change, q *quiz.Shown, context int) []*section {
	var sections []*section
	for _, cite := range q.Cites {
		i := slices.IndexFunc(sections, func(s *section) bool { return s.path == cite.Path })
		if i < 0 {
			i, sections = len(sections), append(sections, &section{change: change, path: cite.Path, excerpts: true, context: context})
		}
		sections[i].cites = append(sections[i].cites, cite)
	}
	if f, ok := change.File(q.Path); ok && !slices.ContainsFunc(sections, func(s *section) bool { return s.path == q.Path }) {
		sections = append(sections, &section{change: change, path: f.Path, context: usualContext})
	}
	if sections == nil {
		return wholeDiff(change, usualContext)
	}
	return sections
}

// title returns the file's name, and what became of it.
func (s *section) title() (name, detail string) {
	f, ok := s.change.File(s.path)
	switch {
	case !ok:
	case f.Binary || f.TooLarge:
		detail = f.Status()
	case f.Status() == "added":
		detail = fmt.Sprintf("new +%d", f.Added)
	case f.Status() == "deleted":
		detail = fmt.Sprintf("deleted -%d", f.Deleted)
	default:
		detail = fmt.Sprintf("+%d -%d", f.Added, f.Deleted)
	}
	return safe.Line(s.path), detail
}

// rows returns at least one row.
func (s *section) rows() []row {
	if s.loaded != nil {
		return s.loaded
	}
	hunks, err := s.read()
	if err != nil {
		s.loaded = append(s.loaded, row{remark: safe.Line(err.Error())})
	}
	for _, hunk := range hunks {
		s.add(hunk)
	}
	if s.loaded == nil && s.excerpts { // the cites name no line that exists
		s.excerpts, s.context = false, usualContext
		return s.rows()
	} else if s.loaded == nil {
		s.loaded = []row{{remark: "no line has changed"}}
	}
	s.digits = len(fmt.Sprint(max(s.edit.Old.Len(), s.edit.New.Len())))
	return s.loaded
}

// read returns the hunks to take rows from, and adds the file's note.
func (s *section) read() ([][]diff.Line, error) {
	// Reads are local and short, and cancelling one would end the reader that the
	// gate shares.
	ctx := context.Background()
	s.edit = highlight.NewEdit(s.path, "", "")
	if _, edited := s.change.File(s.path); !edited {
		text, err := s.change.ReadFile(ctx, s.path)
		s.edit = highlight.NewEdit(s.path, "", text)
		return unchanged(s.edit.New.Len()), err
	}
	d, err := s.change.Diff(ctx, s.path)
	if err != nil {
		return nil, err
	}
	if s.edit = highlight.NewEdit(s.path, d.OldText, d.NewText); d.Note() != "" {
		s.loaded = append(s.loaded, row{remark: d.Note()})
	}
	context := s.context
	if s.excerpts {
		context = wholeFile
	}
	var hunks [][]diff.Line
	for _, hunk := range d.Hunks(context) {
		hunks = append(hunks, hunk.Lines)
	}
	return hunks, nil
}

func unchanged(lines int) [][]diff.Line {
	hunk := make([]diff.Line, lines)
	for i := range hunk {
		hunk[i] = diff.Line{Op: diff.Same, Old: i + 1, New: i + 1}
	}
	return [][]diff.Line{hunk}
}

// add appends the rows of a hunk that are to be shown, with a mark at each gap.
func (s *section) add(hunk []diff.Line) {
	shown := s.shown(hunk)
	for i, line := range hunk {
		if !shown[i] {
			continue
		}
		if last := len(s.loaded) - 1; last >= 0 && s.loaded[last].hunk != nil && (i == 0 || !shown[i-1]) {
			s.loaded = append(s.loaded, row{remark: gap})
		}
		s.loaded = append(s.loaded, row{hunk: hunk, index: i, cited: s.isCited(line)})
	}
}

// shown says which lines of a hunk are near enough to a cited one.
func (s *section) shown(hunk []diff.Line) []bool {
	shown := make([]bool, len(hunk))
	next := 0 // the first line that no cited line has reached yet
	for i, line := range hunk {
		if !s.excerpts {
			shown[i] = true
		} else if s.isCited(line) {
			for next = max(next, i-s.context); next <= i+s.context && next < len(hunk); next++ {
				shown[next] = true
			}
		}
	}
	return shown
}

func (s *section) isCited(line diff.Line) bool {
	return slices.ContainsFunc(s.cites, func(c quiz.Cite) bool { return covers(c, line) })
}

func covers(c quiz.Cite, line diff.Line) bool {
	n := line.New
	if c.Old {
		n = line.Old
	}
	return n > 0 && c.Start <= n && n <= max(c.End, c.Start)
}

// longestShown is the most bytes of one line that are shown.
const longestShown = 1000

// spans returns a row's code, made safe, and how many bytes of it are left out.
func (s *section) spans(r row) (spans []highlight.Span, omitted int) {
	room, column := longestShown, 0
	all := s.edit.Line(r.hunk, r.index)
	for i, span := range all {
		if i == len(all)-1 {
			span.Text = trimReturn(span.Text)
		}
		kept := cut(span.Text, room)
		room, omitted = room-len(span.Text), omitted+len(span.Text)-len(kept)
		span.Text, column = expandTabs(safe.Text(kept), column)
		spans = append(spans, span)
	}
	return spans, omitted
}
