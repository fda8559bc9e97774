package risk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// A Breach is a function that a change takes over a ceiling, or makes worse
// above one.
type Breach struct {
	Path string `json:"path"`
	Name string `json:"name"`
	Line int    `json:"line"`
	// Measure is the ceiling's key in the policy.
	Measure string `json:"measure"`
	Ceiling int    `json:"ceiling"`
	// Before is 0 for a new function.
	Before int         `json:"before"`
	After  int         `json:"after"`
	Trail  []code.Step `json:"trail"`
}

// Lower returns the stricter of two ceilings for each measure.
func Lower(a, b gate.Ceilings) gate.Ceilings {
	lower := func(x, y int) int { return cmp.Or(min(x, y), x, y) } // 0 is no limit
	return gate.Ceilings{
		CognitiveComplexity: lower(a.CognitiveComplexity, b.CognitiveComplexity),
		NestingDepth:        lower(a.NestingDepth, b.NestingDepth),
	}
}

// Breaches holds a ranking from [RankAll] to the ceilings. Old debt passes, and
// so does generated code.
func (r Ranking) Breaches(ceilings gate.Ceilings) []Breach {
	breaches := []Breach{}
	for _, fn := range r.Functions {
		if fn.After == nil || fn.Role == Generated {
			continue
		}
		var before code.Score
		if fn.Before != nil {
			before = *fn.Before
		}
		for _, b := range []Breach{
			{Measure: "cognitiveComplexity", Ceiling: ceilings.CognitiveComplexity, Before: before.Cognitive, After: fn.After.Cognitive},
			{Measure: "nestingDepth", Ceiling: ceilings.NestingDepth, Before: before.Nesting, After: fn.After.Nesting},
		} {
			if b.Ceiling > 0 && b.After > b.Ceiling && b.After > b.Before {
				b.Path, b.Name, b.Line, b.Trail = fn.Path, fn.Name, fn.Line, fn.After.Trail
				breaches = append(breaches, b)
			}
		}
	}
	return breaches
}

// CheckFile holds one edit to the ceilings. A file with no grammar has no
// breach, and nor has a function that does not parse.
func CheckFile(path, before, after string, ceilings gate.Ceilings) []Breach {
	role := roleOf(path)
	if saysGenerated(after) {
		role = Generated
	}
	was, now, _ := measureEdit(path, before, after)
	var r Ranking
	for _, p := range slices.DeleteFunc(pair(was, now), pairing.onlyMoved) {
		r.Functions = append(r.Functions, assess(p, role, true))
	}
	return r.Breaches(ceilings)
}

// String describes the breach in a line, followed by its trail. It is safe to
// print on a terminal.
func (b Breach) String() string {
	measure := "cognitive complexity"
	if b.Measure == "nestingDepth" {
		measure = "nesting depth"
	}
	return fmt.Sprintf("%s:%d %s: %s goes from %d to %d, over the ceiling of %d\n%s",
		safe.Line(b.Path), b.Line, safe.Line(b.Name), measure, b.Before, b.After, b.Ceiling, FormatTrail(b.Trail))
}

// FormatTrail gives each step of a score an indented line.
func FormatTrail(trail []code.Step) string {
	var out strings.Builder
	for _, step := range trail {
		fmt.Fprintf(&out, "    line %-5d +%-2d %s", step.Line, step.Cost, step.What)
		if step.Depth > 1 {
			fmt.Fprintf(&out, " (%d deep)", step.Depth)
		}
		out.WriteByte('\n')
	}
	return out.String()
}
