package pipeline

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A reading adds a link's steps to a pipeline. It reports false if it does not understand the arguments.
type reading func(r *reader, arguments []*ir.Node) bool

// A dialect has a language's links. A key may list several names.
type dialect struct {
	methods, functions map[string]reading
	// operandAt is the place of the collection among a function's arguments, unless that is the first.
	operandAt map[string]int
	// inPlace names the links that change their collection, and sequences the other methods that are known to give one.
	inPlace, sequences []string
}

var dialects = sync.OnceValue(func() map[code.Language]dialect {
	return map[code.Language]dialect{
		code.JavaScript: {
			methods: code.ByName(map[string]reading{
				"filter": tests(Keep), "map": maps, "slice": slice, "reverse toReversed": reverses, "sort toSorted": compares(true),
				"find": all(tests(Keep), picks(0)), "findLast": all(tests(Keep), picks(-1)), "at": picksAt,
			}),
			functions: code.ByName(map[string]reading{"Array.from": passes}),
			inPlace:   strings.Fields("sort reverse"),
		},
		code.Python: {
			methods: code.ByName(map[string]reading{"sort": sortsByKeywords}),
			functions: code.ByName(map[string]reading{
				"list tuple": passes, "filter": tests(Keep), "map": maps, "reversed": reverses, "sorted": sortsByKeywords,
				"min": all(sortsByKeywords, unstable, picks(0)), "max": all(sortsByKeywords, unstable, picks(-1)), "next": picks(0),
			}),
			operandAt: map[string]int{"filter": 1, "map": 1},
			inPlace:   strings.Fields("sort"),
		},
		code.Rust: {
			methods: code.ByName(map[string]reading{
				"iter into_iter": all(passes, ofSequence), "cloned copied": passes, "filter": tests(Keep), "map": maps,
				"take_while": all(tests(KeepWhile), ofSequence), "skip_while": all(tests(DropWhile), ofSequence), "retain": all(tests(Keep), ofSequence),
				"take": takes, "skip": skips, "rev": all(reverses, ofSequence), "find": all(tests(Keep), picks(0)), "next": picks(0), "last": picks(-1),
				"sort_by": all(compares(true), ofSequence), "sort_unstable_by": all(compares(false), ofSequence),
				"sort_by_key sort_by_cached_key": all(sortsByKey, ofSequence), "sort_unstable_by_key": all(sortsByKey, unstable, ofSequence),
				"min_by_key": all(sortsByKey, unstable, picks(0)), "max_by_key": all(sortsByKey, unstable, picks(-1)),
			}),
			inPlace:   strings.Fields("retain sort_by sort_unstable_by sort_by_key sort_by_cached_key sort_unstable_by_key"),
			sequences: strings.Fields("split split_whitespace lines chars keys values enumerate"),
		},
		code.Java: {
			methods: code.ByName(map[string]reading{
				"stream": all(passes, ofSequence), "toList": passes, "filter": tests(Keep), "map mapToInt mapToLong mapToDouble": maps,
				"takeWhile": tests(KeepWhile), "dropWhile": tests(DropWhile), "removeIf": all(tests(Drop), ofSequence),
				"limit": takes, "skip": skips, "findFirst": picks(0), "sorted sort": all(compares(true), ofSequence),
				"min": all(compares(false), picks(0)), "max": all(compares(false), picks(-1)),
			}),
			inPlace: strings.Fields("sort removeIf"),
		},
		code.Go: {
			functions: code.ByName(map[string]reading{
				"slices.DeleteFunc": tests(Drop), "slices.Clone": passes, "slices.SortFunc": compares(false), "slices.SortStableFunc": compares(true),
				"sort.Slice": comparesByIndex(false), "sort.SliceStable": comparesByIndex(true),
				"slices.MinFunc": all(compares(false), picks(0)), "slices.MaxFunc": all(compares(false), picks(-1)),
			}),
			inPlace: strings.Fields("slices.SortFunc slices.SortStableFunc sort.Slice sort.SliceStable"),
		},
	}
})

func dialectOf(lang code.Language) dialect {
	if lang.IsScript() {
		lang = code.JavaScript
	}
	return dialects()[lang]
}

// all gives a link's arguments to the first of several readings.
func all(first reading, rest ...reading) reading {
	return func(r *reader, arguments []*ir.Node) bool {
		return first(r, arguments) && !slices.ContainsFunc(rest, func(read reading) bool { return !read(r, nil) })
	}
}

func (r *reader) add(s Step) bool {
	r.Steps = append(r.Steps, s)
	return true
}

func passes(_ *reader, arguments []*ir.Node) bool { return len(arguments) == 0 }

func ofSequence(r *reader, _ []*ir.Node) bool {
	r.isSequence = true
	return true
}

func reverses(r *reader, arguments []*ir.Node) bool {
	return len(arguments) == 0 && r.add(Step{Op: Reverse})
}

func tests(op Op) reading {
	return func(r *reader, arguments []*ir.Node) bool {
		if len(arguments) != 1 {
			return false
		}
		test := r.applied(arguments[0])
		return test != nil && r.add(Step{Op: op, Test: test})
	}
}

func maps(r *reader, arguments []*ir.Node) bool {
	if len(arguments) == 1 {
		r.mapTo(r.partsOf(arguments[0]))
	}
	return len(arguments) == 1
}

// comprehends reads the parts of Python's [result for pattern in source if test…].
func comprehends(r *reader, parts []*ir.Node) bool {
	result, target := parts[0], parts[1].Kid(0)
	for _, clause := range parts[2:] {
		if !clause.Is(ir.If) {
			return false
		}
		test := r.bound(target.Text, clause.Kid(1))
		if test == nil {
			return false
		}
		r.add(Step{Op: Keep, Test: test})
	}
	r.mapTo(target.Text, result)
	if isOther(result, "pair") {
		r.isPicked = true // what goes on from a dict is not its entries
		return textOf(result.Kid(0)) == textOf(target.Kid(0))
	}
	return true
}

func slice(r *reader, bounds []*ir.Node) bool {
	if len(bounds) > 2 {
		return false
	}
	bounds = append(slices.Clip(bounds), nil, nil)
	return bounds[0] == nil && bounds[1] == nil || r.add(Step{Op: Slice, From: bounds[0], To: bounds[1]})
}

func takes(r *reader, count []*ir.Node) bool {
	return len(count) == 1 && r.add(Step{Op: Slice, To: count[0]})
}

func skips(r *reader, count []*ir.Node) bool {
	return len(count) == 1 && r.add(Step{Op: Slice, From: count[0]})
}

// picks reads a link that gives the first item, or with -1 the last. Only Python's next may have an argument.
func picks(at int) reading {
	return func(r *reader, arguments []*ir.Node) bool {
		one := &ir.Node{Kind: ir.Number, Name: "1", Text: "1"}
		if r.isPicked = true; len(arguments) > 0 && r.lang != code.Python {
			return false
		} else if at == 0 {
			return r.add(Step{Op: Slice, To: one})
		}
		return r.add(Step{Op: Slice, From: &ir.Node{Kind: ir.Unary, Name: "-", Kids: []*ir.Node{one}, Text: "-1"}})
	}
}

func picksAt(r *reader, index []*ir.Node) bool {
	return len(index) == 1 && (index[0].Text == "0" && picks(0)(r, nil) || index[0].Text == "-1" && picks(-1)(r, nil))
}
