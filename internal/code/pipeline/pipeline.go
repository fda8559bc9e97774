// Package pipeline reads an expression that filters, sorts and cuts a collection,
// in one shape for every language, and works out which items come through it.
package pipeline

import (
	"cmp"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Item is the name that tests and keys have for the item at hand, whatever the code calls it.
const Item = "item"

// A Pipeline is a collection and the steps that it goes through.
type Pipeline struct {
	// Node is all of it, and Source the collection.
	Node, Source *ir.Node
	// Steps leaves out those that only copy the collection.
	Steps []Step
	// Variables are the names of an item in the tests and keys: [Item], or those that the code takes it apart into.
	Variables []string
	// IsLazy is set if an item only goes through the steps when what comes after them asks for it.
	IsLazy bool
}

// An Op is what a step does.
type Op uint8

// The steps.
const (
	Map       Op = iota // each item to another
	Keep                // the items that pass Test
	Drop                // those that pass it
	KeepWhile           // the first items, as long as they pass it
	DropWhile           // likewise
	Sort                // by Keys
	Reverse
	Slice // from From to To, which count from the end if they are negative
)

// IsPositional reports whether what a step does to an item depends on the others.
func (s Step) IsPositional() bool { return s.Op > Drop }

// A Step is one stage of a pipeline.
type Step struct {
	Op Op
	// Name is the word for it in the code, on Line.
	Name string
	Line int
	Test *ir.Node
	// Needs is the source of what a map works on, in terms of the pipeline's variables. It is [Item] if that could be any part of one.
	Needs string
	// Sum is that of what a map makes.
	Sum uint64
	// Field is the name of the field that a map takes of an item, if that is all that it does.
	Field string
	Keys  []Key
	// Stable is set if a sort is sure to leave equal items in their order.
	Stable   bool
	From, To *ir.Node
}

// A Key is a value by which items are sorted.
type Key struct {
	// Of is its source, in terms of the pipeline's variables.
	Of         string
	Descending bool
	// IsText or IsNumber is set if it is compared as only those are. In JavaScript a date passes for a number.
	IsText, IsNumber bool
}

// Values are what a run has to know. Each reports false if it cannot say.
type Values struct {
	Passes func(test *ir.Node, item int) (passes, ok bool)
	Rank   func(key string, item int) (rank float64, ok bool)
	// Maps reports whether an item has all that a map needs.
	Maps  func(needs string, item int) bool
	Bound func(*ir.Node) (bound int, ok bool)
}

// Run sends the items 0 to count-1 through a pipeline, and returns those that are left after
// each step. It reports false if a value is missing, or the language leaves the order open.
func (p *Pipeline) Run(count int, v Values) (stages [][]int, ok bool) {
	items := make([]int, count)
	for i := range items {
		items[i] = i
	}
	stages = [][]int{items}
	for _, s := range p.Steps {
		if items, ok = s.apply(slices.Clone(items), v); !ok {
			return nil, false
		}
		stages = append(stages, items)
	}
	return stages, true
}

func (s Step) apply(items []int, v Values) ([]int, bool) {
	switch s.Op {
	case Map:
		return items, !slices.ContainsFunc(items, func(item int) bool { return !v.Maps(s.Needs, item) })
	case Sort:
		return items, s.sort(items, v)
	case Reverse:
		slices.Reverse(items)
		return items, true
	case Slice:
		return s.slice(items, v)
	}
	var kept []int
	for i, item := range items {
		passes, ok := v.Passes(s.Test, item)
		switch {
		case !ok:
			return nil, false
		case s.Op == KeepWhile && !passes:
			return kept, true
		case s.Op == DropWhile && !passes:
			return items[i:], true
		case passes == (s.Op == Keep || s.Op == KeepWhile):
			kept = append(kept, item)
		}
	}
	return kept, true
}

func (s Step) sort(items []int, v Values) (ok bool) {
	ranks := map[int][]float64{}
	for _, item := range items {
		for _, key := range s.Keys {
			rank, ok := v.Rank(key.Of, item)
			if !ok {
				return false
			} else if key.Descending {
				rank = -rank
			}
			ranks[item] = append(ranks[item], rank)
		}
	}
	slices.SortStableFunc(items, func(a, b int) int { return slices.CompareFunc(ranks[a], ranks[b], cmp.Compare) })
	distinct := slices.CompactFunc(slices.Clone(items), func(a, b int) bool { return slices.Equal(ranks[a], ranks[b]) })
	return s.Stable || len(distinct) == len(items)
}

func (s Step) slice(items []int, v Values) ([]int, bool) {
	ends := [2]int{0, len(items)}
	for i, n := range []*ir.Node{s.From, s.To} {
		if n == nil {
			continue
		}
		bound, ok := v.Bound(n)
		if !ok {
			return nil, false
		} else if bound < 0 {
			bound += len(items)
		}
		ends[i] = max(0, min(bound, len(items)))
	}
	return items[min(ends[0], ends[1]):ends[1]], true
}
