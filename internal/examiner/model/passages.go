package model

import (
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
)

const (
	// margin is how many lines are shown around a change.
	margin = 8
	// A function longer than longestFunction is shown by its first line only.
	longestFunction = 100
	// longestPassage keeps one long edit from crowding out the others.
	longestPassage = 120
)

// A passage is a run of lines of a diff, with some that changed or that enclose a change.
type passage []diff.Line

// passagesOf returns the hunks of an edit, each grown to the function around it.
func passagesOf(d *evidence.Diff) []passage {
	if len(d.OldChanged)+len(d.NewChanged) == 0 {
		return nil
	}
	rows := d.Hunks(len(d.OldText) + len(d.NewText))[0].Lines // the whole file
	wanted := make([]bool, len(rows))
	position := make([]int, len(rows)+2) // of each line of the new side
	for i, row := range rows {
		position[row.New] = i
		if row.Op != diff.Same {
			fill(wanted[max(0, i-margin):min(len(rows), i+margin+1)])
		}
	}
	for _, f := range functionsOf(d.Path, d.NewText) {
		first, last := position[f.Line], position[f.EndLine]
		if last < first || !slices.ContainsFunc(rows[first:last+1], changed) {
			continue
		}
		if wanted[first] = true; last-first < longestFunction {
			fill(wanted[first : last+1])
		}
	}

	var passages []passage
	for start := 0; start < len(rows); start++ {
		end := start
		for end < len(rows) && wanted[end] {
			end++
		}
		passages = slices.AppendSeq(passages, slices.Chunk(passage(rows[start:end]), longestPassage))
		start = end
	}
	return passages
}

func changed(row diff.Line) bool { return row.Op != diff.Same }

func fill(marks []bool) {
	for i := range marks {
		marks[i] = true
	}
}

// functionsOf finds none in a file that cannot be parsed.
func functionsOf(path, text string) []code.Function {
	language := code.LanguageOf(path)
	root, err := code.ParsePartial(language, text)
	if err != nil {
		return nil
	}
	return code.Functions(language, root)
}

// size is the number of bytes that the passage takes when shown.
func (p passage) size() int {
	n := 0
	for _, row := range p {
		n += len(showRow(row))
	}
	return n
}

// within returns the longest start of the passage that fits in so many bytes.
func (p passage) within(budget int) passage {
	for i, row := range p {
		if budget -= len(showRow(row)); budget < 0 {
			return p[:i]
		}
	}
	return p
}
