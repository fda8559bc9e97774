package behaviour

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pipeline"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// maxPipelines bounds the questions about one file, and maxPipelinesTried the search for them.
const maxPipelines, maxPipelinesTried = 2, 8

// A conveyor is a pipeline that the edit wrote or changed, in its function.
type conveyor struct {
	*change
	scope *ir.Node
	// before is nil unless the edit changed nothing else in the function.
	before, after *pipeline.Pipeline
	// parent is what gets the result.
	parent *ir.Node
}

// pipelines asks which items come through a row of filters, sorts and cuts, or in what order. It also returns
// the pipelines that it asks about.
func (c *change) pipelines() (found []Candidate, asked []*ir.Node) {
	tried := 0
	for was, fn := range c.editedFunctions() {
		for _, v := range c.conveyorsIn(was, fn) {
			if tried++; len(found) == maxPipelines || tried > maxPipelinesTried {
				return found, asked
			}
			if !v.isFit() || v.before == nil && c.hadSteps(was, v.after) {
				continue
			} else if l := v.bestLoad(0); l != nil {
				found, asked = append(found, v.candidate(l.worth)), append(asked, v.after.Node)
			}
		}
	}
	return found, asked
}

// comparesFor reports whether a region is in the function by which one of some pipelines compares two items. What
// that returns says less than the order that it makes.
func (r *region) comparesFor(pipelines []*ir.Node) bool {
	return r.scope.Is(ir.Func) && len(params(r.scope)) == 2 && slices.ContainsFunc(pipelines, func(n *ir.Node) bool { return n.Holds(r.scope) })
}

func (v conveyor) candidate(worth int) Candidate {
	c := Candidate{Topic: v.topic(), Kind: Trace, Function: v.scope.Name, Line: v.after.Node.Line, Worth: worth, Make: v.ask}
	if v.before != nil {
		c.OldLine = v.before.Node.Line
	}
	return c
}

func (v conveyor) topic() string {
	return fmt.Sprintf("%s:pipeline:%s:%x", v.path, v.scope.Name, v.after.Node.Sum&0xffffffff)
}

func (f *file) pipelineAt(n *ir.Node) *pipeline.Pipeline {
	return pipeline.Read(f.lang, n, func(name string) bool { return f.bindings[name] > 0 })
}

// conveyorsIn returns the pipeline that is all that changed in a function, or else those that are new in it.
func (c *change) conveyorsIn(was, fn *ir.Node) (found []conveyor) {
	if c.inlineTests.hold(fn.Line) {
		return nil
	}
	if v, ok := c.editedPipeline(was, fn); ok {
		found = append(found, v)
	} else {
		var visit func(n *ir.Node)
		visit = func(parent *ir.Node) {
			for _, n := range parent.Kids {
				if !c.changed[n] || n.Is(ir.Func) && n.Name != "" {
					continue
				} else if p := c.now.pipelineAt(n); p == nil || !decides(p) {
					visit(n)
				} else {
					found = append(found, conveyor{change: c, scope: fn, after: p, parent: parent})
				}
			}
		}
		visit(fn)
	}
	return found
}

// editedPipeline goes down two sides of a function for as long as they differ in one part, until
// each is a pipeline from one source.
func (c *change) editedPipeline(was, fn *ir.Node) (conveyor, bool) {
	parent, old, now := fn, was.Kid(1), fn.Kid(1)
	for old != nil && now != nil {
		before, after := c.old.pipelineAt(old), c.now.pipelineAt(now)
		if before != nil && after != nil && before.Source.Sum == after.Source.Sum && (decides(before) || decides(after)) {
			return conveyor{c, fn, before, after, parent}, true
		} else if old.Kind != now.Kind || old.Name != now.Name || len(old.Kids) != len(now.Kids) || now.Is(ir.Func) && now.Name != "" {
			break
		}
		at := soleDifference(old.Kids, now.Kids)
		if at < 0 {
			break
		}
		parent, old, now = now, old.Kids[at], now.Kids[at]
	}
	return conveyor{}, false
}

// soleDifference returns the one place at which two rows of as many nodes differ, or -1.
func soleDifference(was, is []*ir.Node) int {
	at := -1
	for i := range is {
		if differs := sumOf(was[i]) != sumOf(is[i]); differs && at >= 0 {
			return -1
		} else if differs {
			at = i
		}
	}
	return at
}

func sumOf(n *ir.Node) uint64 {
	if n == nil {
		return 0
	}
	return n.Sum
}

// decides reports whether a pipeline tests or sorts its items.
func decides(p *pipeline.Pipeline) bool { return len(testsOf(p))+len(keysOf(p)) > 0 }

func testsOf(pipelines ...*pipeline.Pipeline) (tests []*ir.Node) {
	for _, s := range stepsIn(pipelines...) {
		if s.Test != nil {
			tests = append(tests, s.Test)
		}
	}
	return tests
}

func keysOf(pipelines ...*pipeline.Pipeline) (keys []pipeline.Key) {
	for _, s := range stepsIn(pipelines...) {
		keys = append(keys, s.Keys...)
	}
	return keys
}

func stepsIn(pipelines ...*pipeline.Pipeline) (steps []pipeline.Step) {
	for _, p := range pipelines {
		if p != nil {
			steps = append(steps, p.Steps...)
		}
	}
	return steps
}

// readings returns the source of each test and key of a pipeline.
func readings(p *pipeline.Pipeline) (sources []string) {
	for _, test := range testsOf(p) {
		sources = append(sources, test.Source())
	}
	for _, key := range keysOf(p) {
		sources = append(sources, key.Of)
	}
	return sources
}

// hadSteps reports whether a function had a pipeline with the steps of another.
func (c *change) hadSteps(was *ir.Node, p *pipeline.Pipeline) (had bool) {
	was.Walk(func(n *ir.Node) bool {
		if earlier := c.old.pipelineAt(n); earlier != nil && slices.Equal(readings(earlier), readings(p)) && slices.Equal(keysOf(earlier), keysOf(p)) {
			had = had || len(earlier.Steps) == len(p.Steps)
		}
		return !had
	})
	return had
}

// isComparable reports whether the sides differ in their steps, and no test or key may only have another name.
func (v conveyor) isComparable() bool {
	maps := func(p *pipeline.Pipeline) (sum uint64) {
		for _, s := range p.Steps {
			sum += s.Sum
		}
		return sum
	}
	if v.before == nil || maps(v.before) != maps(v.after) {
		return false // a test may have moved into a map
	}
	was, is := readings(v.before), readings(v.after)
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
	}
	return within(was, is) || within(is, was)
}

// variables are the names by which the steps know an item.
func (v conveyor) variables() []string {
	if len(v.after.Variables) == 0 && v.before != nil {
		return v.before.Variables
	}
	return v.after.Variables
}

// taker returns the variable, field or function that gets a pipeline's items, or "".
func (v conveyor) taker() string {
	switch p := v.parent; {
	case p.Is(ir.Assign):
		return p.Kid(0).Source()
	case p.Is(ir.Member, ir.New):
		return p.Name
	case p.Is(ir.Call):
		return p.Kid(0).Name
	}
	return ""
}

// destination words what gets them.
func (v conveyor) destination() string {
	switch p := v.parent; {
	case v.taker() != "":
		return quote(walk.Shorten(v.taker(), 30))
	case p.Is(ir.Return) && strings.HasPrefix(p.Text, "return"):
		return "the `return`"
	case p.Is(ir.Each):
		return "the loop"
	case p.Is(ir.Index, ir.Slice):
		return "the brackets"
	case p.Is(ir.Call):
		return "the call"
	}
	return "the result"
}
