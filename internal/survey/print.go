package survey

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin"
	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// Print writes the report for a person.
func (r Report) Print(w io.Writer) {
	row := func(label, format string, args ...any) {
		fmt.Fprintf(w, "%-28s"+format+"\n", append([]any{label}, args...)...)
	}
	row("Commits", "%d", r.Commits)
	if r.PassedOver > 0 {
		row("Passed over", "%d, whose files or parent this clone lacks; %s", r.PassedOver, r.howToFetch())
	}
	row("Exempt", "%s", share(r.Exempt, r.Commits))
	row("Behaviour question first", "%s", share(r.Behaviour, r.Commits))
	row("  of those that touch logic", "%s", share(r.LogicBehaviour, r.Logic))
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(r.Kinds)) {
		kinds = append(kinds, fmt.Sprintf("%s %d", kind, r.Kinds[kind]))
	}
	if len(kinds) == 0 {
		return
	}
	row("First questions", "%s", strings.Join(kinds, ", "))
	row("Time to the first", "median %.0f ms, 95th percentile %.0f ms, longest %.0f ms", r.Milliseconds.Median, r.Milliseconds.P95, r.Milliseconds.Max)
	row("Faults", "%d", r.Faults)
	fmt.Fprintln(w, "\nChecks passed by guessing, before the first cool-down")
	for _, g := range r.Guessers {
		row("  "+g.Name, "%s", share(g.Passed, g.Checks))
	}
}

func share(part, whole int) string {
	if whole == 0 {
		return "none"
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", part, whole, 100*float64(part)/float64(whole))
}

// Print writes the commit's questions with their keys.
func (c Commit) Print(w io.Writer) {
	var out strings.Builder
	fmt.Fprintf(&out, "commit %.12s: %s", c.ID, c.Kind)
	if c.Logic {
		out.WriteString(", touches logic")
	}
	out.WriteString("\n")
	for _, q := range c.Questions {
		fmt.Fprintf(&out, "\n[%s] %s\n%s\n", builtin.KindOf(q), q.Path, q.Prompt)
		for i, choice := range q.Choices {
			mark := " "
			if slices.Contains(q.Key.Choices, i) {
				mark = "x"
			}
			fmt.Fprintf(&out, "  [%s] %d. %s\n", mark, i+1, choice)
		}
		if q.Key.Text != "" {
			fmt.Fprintf(&out, "  Key: %s\n", q.Key.Text)
		}
		fmt.Fprintf(&out, "  Why: %s\n", strings.ReplaceAll(q.Key.Explanation, "\n", "\n       "))
	}
	for _, fault := range c.Faults {
		fmt.Fprintf(&out, "\nFault: %s\n", fault)
	}
	fmt.Fprintln(w, safe.Text(out.String()))
}
