package builtin

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/internal/risk"
)

// An edit is one file's change, with what the ranking knows of it.
type edit struct {
	file                evidence.File
	path, before, after string
	hunks               []diff.Hunk
	// sampled is set if the hunks are only the first changed lines of each side.
	sampled    bool
	rank       risk.File
	candidates []behaviour.Candidate
	functions  []risk.Function
}

// maxHunkLines is how many changed lines are worth laying out as hunks.
const maxHunkLines = 20_000

func newEdit(d *evidence.Diff) *edit {
	e := &edit{file: d.File, path: d.Path, before: d.OldText, after: d.NewText}
	if e.sampled = len(d.OldChanged)+len(d.NewChanged) > maxHunkLines; e.sampled {
		e.hunks = []diff.Hunk{sample(diff.Added, d.NewText, d.NewChanged), sample(diff.Deleted, d.OldText, d.OldChanged)}
	} else {
		e.hunks = d.Hunks(4)
	}
	return e
}

func sample(op diff.Op, text string, changed []int) diff.Hunk {
	var hunk diff.Hunk
	changed = changed[:min(len(changed), maxLinesRead/2)]
	number := 0
	for content := range strings.Lines(text) {
		if number++; len(changed) == 0 {
			break
		} else if number != changed[0] {
			continue
		}
		l := diff.Line{Op: op, New: number, Text: strings.TrimSuffix(content, "\n")}
		if op == diff.Deleted {
			l.Old, l.New = number, 0
		}
		hunk.Lines, changed = append(hunk.Lines, l), changed[1:]
	}
	return hunk
}

// functionAt returns the changed function that holds a line of the new side.
func (e *edit) functionAt(line int) (risk.Function, bool) {
	for _, fn := range e.functions {
		if fn.After != nil && fn.Line <= line && line <= fn.EndLine {
			return fn, true
		}
	}
	return risk.Function{}, false
}

// bonusAt favours the lines of risky functions, and not those of a test that
// shares the product's file.
func (e *edit) bonusAt(l diff.Line) int {
	fn, _ := e.functionAt(l.New)
	if fn.Role == risk.Test && !code.ServesTests(e.path) {
		return -6
	}
	return fn.Risk / 15
}
