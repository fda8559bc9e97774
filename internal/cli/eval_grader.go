package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/internal/examiner/model/eval"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/usage"
)

// A graderReport is a run of the suite, with who ran it and at what price.
type graderReport struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	eval.Report
	Usage usage.Total `json:"usage"`
}

// evalGrader grades the first limit changes of the suite, or all for 0. What
// has been graded is printed even if the run breaks off, since it was paid for.
func (a *app) evalGrader(ctx context.Context, cmd *cli.Command, limit int) error {
	m, err := a.model(ctx, "", usage.Request{Purpose: usage.Eval})
	if err != nil {
		return err
	}
	suite, err := eval.Suite()
	if err != nil {
		return err
	}
	if limit > 0 {
		suite = suite[:min(limit, len(suite))]
	}
	a.say("grading the answers to %s with %s; none of your code is sent", say.Count(len(suite), "change"), m.Endpoint)
	graded := false
	result, failure := eval.Run(ctx, m.Client, suite, func(done, total int) {
		if graded = true; done%10 == 0 && done < total {
			a.say("%d of %d", done, total)
		}
	})
	report := graderReport{m.Name, m.Model, result, m.meter.Total()}
	switch {
	case !graded:
	case cmd.Bool("json"):
		err = a.printJSON(report)
	default:
		err = a.printGraderReport(report)
	}
	if failure != nil {
		return fmt.Errorf("the run stopped early: %w", failure)
	}
	return err
}

func (a *app) printGraderReport(r graderReport) error {
	pass, fail := r.ShouldPass, r.ShouldFail
	fmt.Fprintf(a.stdout, "%s: %s, %d model-labelled answers\n\n", safe.Line(r.Provider+" "+r.Model), say.Count(r.Changes, "change"), pass.Answers+fail.Answers)
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ANSWER\tSHOULD\tCORRECT\tINCORRECT\tAMBIGUOUS\tNOT GRADED")
	for _, k := range r.Kinds {
		should := map[bool]string{true: "pass", false: "fail"}[k.ShouldPass]
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d\n", k.Kind, should, k.Correct, k.Incorrect, k.Ambiguous, k.Errors)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(a.stdout, `
False passes: %d of %d
False fails:  %d of %d (%d of them ambiguous, which costs no miss)
Not graded:   %d
Time:         %.0f s for %s
Tokens:       %d in (%d cached), %d out
Cost:         %s
`, r.FalsePasses, fail.Answers-fail.Errors, r.FalseFails, pass.Answers-pass.Errors, pass.Ambiguous, pass.Errors+fail.Errors,
		r.Seconds, say.Count(r.Usage.Requests, "request"), r.Usage.Input, r.Usage.Cached, r.Usage.Output, cost(r.Usage.Usage))
	return err
}
