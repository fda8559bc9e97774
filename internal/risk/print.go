package risk

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
)

// Print writes the ranking for a person. Unless all is set, it gives the first
// few entries, and the trail of the riskiest function alone.
func (r Ranking) Print(w io.Writer, all bool) {
	const shown = 10
	measured := map[string]bool{}
	for _, fn := range r.Functions {
		measured[fn.Path] = true
	}
	functions := r.Functions
	files := slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return measured[f.Path] })
	total := len(functions) + len(files)
	if !all {
		functions, files = functions[:min(len(functions), shown)], files[:min(len(files), shown)]
	}
	if len(functions) > 0 {
		fmt.Fprintln(w, "\nRisk  Function")
	}
	for i, fn := range functions {
		fmt.Fprintf(w, "%4d  %s  %s:%d\n      %s\n", fn.Risk, safe.Line(fn.Name), safe.Line(fn.Path), fn.Line, describe(fn.Role, fn.Reasons))
		if fn.After != nil && (all || i == 0) {
			for step := range strings.Lines(FormatTrail(fn.After.Trail)) {
				fmt.Fprint(w, "    ", step)
			}
		}
	}
	if len(files) > 0 {
		fmt.Fprintln(w, "\nRisk  File")
	}
	for _, f := range files {
		fmt.Fprintf(w, "%4d  %s  (%s)\n", f.Risk, safe.Line(f.Path), describe(f.Role, f.Reasons))
	}
	if more := total - len(functions) - len(files); more > 0 {
		fmt.Fprintf(w, "\n--all lists %d more.\n", more)
	}
	r.PrintUnmeasured(w)
}

func describe(role Role, reasons []string) string {
	if role != Product {
		reasons = append([]string{string(role)}, reasons...)
	}
	return strings.Join(reasons, "; ")
}

// PrintUnmeasured says how many source files could not be measured, if any.
func (r Ranking) PrintUnmeasured(w io.Writer) {
	why := "too large, or with a syntax error"
	if !code.HasGrammars {
		why = "this build has no grammars"
	}
	if r.Unmeasured > 0 {
		fmt.Fprintf(w, "Not measured in full: %s (%s).\n", say.Count(r.Unmeasured, "source file"), why)
	}
}
