package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	excerptLines   = 30
	excerptWidth   = 160
	excerptContext = 3
)

// excerpt returns the part of the diff that a question is about, since the check
// is open-book. If that cannot be read, the path has to do.
func excerpt(ctx context.Context, change *evidence.Change, q *quiz.Shown) string {
	cites := q.Cites
	if len(cites) == 0 {
		cites = []quiz.Cite{{Path: q.Path}}
	}
	out := []string{safe.Line(cites[0].Path)}
	d, err := change.Diff(ctx, cites[0].Path)
	if err != nil {
		return out[0]
	}
	lines := linesAbout(d, cites)
	for i, line := range first(lines, excerptLines) {
		if i > 0 && isGapBetween(lines[i-1], line) {
			out = append(out, "     …")
		}
		text := strings.TrimSuffix(line.Text, "\r")
		if short := fmt.Sprintf("%.*s", excerptWidth, text); len(short) < len(text) {
			text = short + "…"
		}
		out = append(out, fmt.Sprintf("%4d %c %s", cmp.Or(line.New, line.Old), line.Op, text))
	}
	if more := len(lines) - excerptLines; more > 0 {
		out = append(out, "     … and "+say.Count(more, "more line"))
	}
	return strings.Join(out, "\n")
}

// linesAbout returns the cited lines or, if the first cite has none, all the hunks.
func linesAbout(d *evidence.Diff, cites []quiz.Cite) (lines []diff.Line) {
	for _, whole := range d.Hunks(len(d.OldText) + len(d.NewText)) {
		if cited := citedLines(whole.Lines, cites); cited != nil {
			return cited
		}
	}
	for _, h := range d.Hunks(excerptContext) {
		lines = append(lines, h.Lines...)
	}
	return lines
}

// citedLines returns the lines of the first cite with a few around them, and those of the
// file's other cites while there is room.
func citedLines(whole []diff.Line, cites []quiz.Cite) (lines []diff.Line) {
	shown := placesOf(whole, cites[0], excerptContext)
	if shown == nil {
		return nil
	}
	for _, cite := range cites[1:] {
		more := slices.Compact(slices.Sorted(slices.Values(slices.Concat(shown, placesOf(whole, cite, 0)))))
		if cite.Path == cites[0].Path && len(more) <= excerptLines {
			shown = more
		}
	}
	for _, i := range shown {
		lines = append(lines, whole[i])
	}
	return lines
}

// placesOf returns the indexes of a cite's lines, and of some around them.
func placesOf(lines []diff.Line, cite quiz.Cite, around int) (places []int) {
	cited := func(line diff.Line) bool {
		n := line.New
		if cite.Old {
			n = line.Old
		}
		return n > 0 && cite.Start <= n && n <= cite.End
	}
	start, end := slices.IndexFunc(lines, cited), len(lines)
	if start < 0 {
		return nil
	}
	for !cited(lines[end-1]) {
		end--
	}
	for i := max(start-around, 0); i < min(end+around, len(lines)); i++ {
		places = append(places, i)
	}
	return places
}

// isGapBetween reports whether lines of the diff are left out between two.
func isGapBetween(a, b diff.Line) bool {
	return a.Old > 0 && b.Old > a.Old+1 || a.New > 0 && b.New > a.New+1
}
