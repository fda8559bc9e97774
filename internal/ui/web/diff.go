package web

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/internal/ui/highlight"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A listing is the files in a check's scope, and what was left out of it.
type listing struct {
	Files     []listed `json:"files"`
	Omissions string   `json:"omissions"`
	Notes     []string `json:"notes"`
}

type listed struct {
	Path    string `json:"path"`
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Deleted int    `json:"deleted"`
	Note    string `json:"note,omitempty"`
}

func listFiles(c ui.Check) listing {
	scope := c.Session.Check().Scope
	list := listing{Files: []listed{}, Omissions: scope.Omissions(), Notes: []string{}}
	for _, note := range scope.Notes {
		list.Notes = append(list.Notes, safe.Text(note))
	}
	for _, f := range c.Change.Files() {
		list.Files = append(list.Files, listed{Path: safe.Line(f.Path), Status: f.Status(), Added: f.Added, Deleted: f.Deleted, Note: f.Note()})
	}
	return list
}

// A window asks for a part of one file's diff. Its bounds count the lines of
// both sides merged, from 0. The zero value is the whole file.
type window struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Up asks for the end of the window, if there is too much to send.
	Up bool `json:"up"`
	// Cites are marked, and the first is sure to be sent.
	Cites []quiz.Cite `json:"cites"`
}

// A row is a line of a diff, or a gap in place of several.
type row struct {
	Gap   *gap   `json:"gap,omitempty"`
	Op    string `json:"op,omitempty"`
	Old   int    `json:"old,omitempty"`
	New   int    `json:"new,omitempty"`
	Spans []span `json:"spans,omitempty"`
	// Cite is the place, from 1, of the first cite that covers the line.
	Cite int `json:"cite,omitempty"`
	// Cut counts the characters that were left off the end.
	Cut          int  `json:"cut,omitempty"`
	Unterminated bool `json:"unterminated,omitempty"`
}

type gap struct {
	From    int `json:"from"`
	To      int `json:"to"`
	Changed int `json:"changed"`
}

type span struct {
	Text    string `json:"text"`
	Class   string `json:"class"`
	Changed bool   `json:"changed,omitempty"`
}

const (
	contextLines = 8
	// shortestGap is the fewest lines worth folding away.
	shortestGap = 6
	// A reply has at most mostRows lines, or unfoldRows if none is changed, and
	// longestLine bytes of each.
	mostRows    = 400
	unfoldRows  = 60
	longestLine = 4000
)

// diffs cuts diffs into rows. It keeps the work done on the file last asked for.
type diffs struct {
	mu      sync.Mutex
	of      *evidence.Diff
	lines   []diff.Line
	colours highlight.Edit
}

func (c *diffs) rows(d *evidence.Diff, w window) []row {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.of != d {
		c.of, c.lines, c.colours = d, nil, highlight.NewEdit(d.Path, d.OldText, d.NewText)
		if whole := d.Hunks(len(d.OldText) + len(d.NewText)); len(whole) > 0 {
			c.lines = whole[0].Lines
		}
	}
	if w.To <= 0 || w.To > len(c.lines) {
		w.To = len(c.lines)
	}
	w.From = min(max(w.From, 0), w.To)

	rows, next := []row{}, w.From
	for _, i := range w.pick(c.lines) {
		rows, next = append(c.appendGap(rows, next, i), c.row(i, w)), i+1
	}
	return c.appendGap(rows, next, w.To)
}

// pick returns, in order, the places of the lines to send.
func (w window) pick(lines []diff.Line) []int {
	var picked []int
	next, cited, best := w.From, -1, len(w.Cites)+1
	take := func(from, to int) {
		if from-next < shortestGap {
			from = next
		}
		if w.To-to < shortestGap {
			to = w.To
		}
		for next = from; next < to; next++ {
			picked = append(picked, next)
		}
	}
	for i := w.From; i < w.To; i++ {
		cite := w.cite(lines[i])
		if cite > 0 && cite < best {
			cited, best = i, cite
		}
		if cite > 0 || lines[i].Op != diff.Same {
			take(i-contextLines, i+contextLines+1)
		}
	}
	most, start := mostRows, 0
	if picked == nil {
		most = unfoldRows
		take(w.From, w.To)
	}
	if w.Up {
		start = len(picked)
	} else if cited >= 0 {
		start = slices.Index(picked, cited) - most/4
	}
	start = max(min(start, len(picked)-most), 0)
	return picked[start:min(start+most, len(picked))]
}

func (w window) cite(line diff.Line) int {
	return 1 + slices.IndexFunc(w.Cites, func(c quiz.Cite) bool {
		n := line.New
		if c.Old {
			n = line.Old
		}
		return n > 0 && c.Start <= n && n <= max(c.End, c.Start)
	})
}

func (c *diffs) appendGap(rows []row, from, to int) []row {
	if from == to {
		return rows
	}
	g := &gap{From: from, To: to}
	for _, line := range c.lines[from:to] {
		if line.Op != diff.Same {
			g.Changed++
		}
	}
	return append(rows, row{Gap: g})
}

func (c *diffs) row(i int, w window) row {
	line := c.lines[i]
	r := row{Op: string(rune(line.Op)), Old: line.Old, New: line.New, Cite: w.cite(line), Unterminated: line.Unterminated}
	spans := c.colours.Line(c.lines, i)
	if len(line.Text) > longestLine {
		kept := longestLine
		for kept > longestLine-utf8.UTFMax && !utf8.RuneStart(line.Text[kept]) {
			kept--
		}
		spans, r.Cut = []highlight.Span{{Text: line.Text[:kept]}}, utf8.RuneCountInString(line.Text[kept:])
	}
	for n, s := range spans {
		if n == len(spans)-1 && !s.Changed { // a carriage return shows only where it is the change
			s.Text = strings.TrimSuffix(s.Text, "\r")
		}
		r.Spans = append(r.Spans, span{Text: safe.Text(s.Text), Class: s.Class.String(), Changed: s.Changed})
	}
	return r
}
