package model

import (
	"context"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/risk"
)

// A rankedFile is an edit with the changed functions that it leaves, riskiest first.
type rankedFile struct {
	evidence.File
	functions []risk.Function
}

// ranked returns the edits of a change, riskiest first.
func ranked(ctx context.Context, change *evidence.Change) ([]rankedFile, error) {
	// The ranking only orders, so it can do without the slow scan for secrets.
	ranking, err := risk.Rank(ctx, change.Local())
	functions := map[string][]risk.Function{}
	for _, f := range ranking.Functions {
		if f.After != nil {
			functions[f.Path] = append(functions[f.Path], f)
		}
	}
	files := make([]rankedFile, len(ranking.Files))
	for i, f := range ranking.Files {
		files[i].File, _ = change.File(f.Path)
		files[i].functions = functions[f.Path]
	}
	return files, err
}

// order returns the indexes of the file's passages: those of its riskiest
// function first, and those outside any function last.
func (f rankedFile) order(passages []passage) []int {
	order, rank := make([]int, len(passages)), make([]int, len(passages))
	for i, p := range passages {
		order[i] = i
		rank[i] = slices.IndexFunc(f.functions, func(fn risk.Function) bool {
			return slices.ContainsFunc(p, func(row diff.Line) bool { return fn.Line <= row.New && row.New <= fn.EndLine })
		})
		if rank[i] < 0 {
			rank[i] = len(f.functions)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank[a] - rank[b] })
	return order
}
