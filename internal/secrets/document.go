package secrets

import (
	"slices"
	"strings"
	"sync"
)

// A document is a text whose lines are indexed once something is found in it.
type document struct {
	text string
	// breaks returns the offset of each line feed.
	breaks func() []int
}

// A place is a line and a byte within it, both counted from 0.
type place struct{ line, column int }

func newDocument(text string) *document {
	return &document{text, sync.OnceValue(func() []int {
		offsets := make([]int, 0, strings.Count(text, "\n"))
		for i := range len(text) {
			if text[i] == '\n' {
				offsets = append(offsets, i)
			}
		}
		return offsets
	})}
}

func (d *document) place(offset int) place {
	line, _ := slices.BinarySearch(d.breaks(), offset)
	return place{line, offset - d.startOf(line)}
}

// startOf returns the offset of a line, or the text's length if it has no such line.
func (d *document) startOf(line int) int {
	switch breaks := d.breaks(); {
	case line == 0:
		return 0
	case line > len(breaks):
		return len(d.text)
	default:
		return breaks[line-1] + 1
	}
}
