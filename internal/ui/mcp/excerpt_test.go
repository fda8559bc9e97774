package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestAnExcerptHasFurtherCitesWhileTheFirstStillFits(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintln(&text, "line", i+1)
	}
	whole := diff.Compare("", text.String()).Hunks(0)[0].Lines
	cite := func(path string, start, end int) quiz.Cite { return quiz.Cite{Path: path, Start: start, End: end} }
	var shown []int
	for _, line := range citedLines(whole, []quiz.Cite{cite("a", 80, 80), cite("a", 10, 60), cite("b", 2, 2), cite("a", 5, 6)}) {
		shown = append(shown, line.New)
	}
	assert.Equal(t, []int{5, 6, 77, 78, 79, 80, 81, 82, 83}, shown)
	assert.True(t, isGapBetween(whole[5], whole[76]))
	assert.False(t, isGapBetween(whole[4], whole[5]))
}
