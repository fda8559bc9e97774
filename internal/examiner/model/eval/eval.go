// Package eval measures how well a model grades, on a suite of answers whose
// right verdicts are known.
package eval

import (
	"context"
	"errors"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/examiner/model"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A Tally counts the verdicts on a set of answers.
type Tally struct {
	Answers   int `json:"answers"`
	Correct   int `json:"correct"`
	Incorrect int `json:"incorrect"`
	Ambiguous int `json:"ambiguous"`
	// Errors are the answers that could not be graded.
	Errors int `json:"errors"`
}

func (t *Tally) add(verdict quiz.Verdict) {
	t.Answers++
	switch verdict {
	case quiz.Correct:
		t.Correct++
	case quiz.Incorrect:
		t.Incorrect++
	case quiz.Ambiguous:
		t.Ambiguous++
	default:
		t.Errors++
	}
}

// A KindTally is the tally of one kind of answer.
type KindTally struct {
	Kind       string `json:"kind"`
	ShouldPass bool   `json:"shouldPass"`
	Tally
}

// An Outcome is what became of one answer.
type Outcome struct {
	Change string `json:"change"`
	Kind   string `json:"kind"`
	// Verdict is "error" if the answer could not be graded.
	Verdict quiz.Verdict `json:"verdict"`
	Error   string       `json:"error,omitempty"`
}

// A Report is the result of a run.
type Report struct {
	Changes int `json:"changes"`
	// FalsePasses are the answers that should fail and were called correct.
	FalsePasses int `json:"falsePasses"`
	// FalseFails are the answers that should pass and were called incorrect or
	// ambiguous. Errors count as neither.
	FalseFails int         `json:"falseFails"`
	ShouldPass Tally       `json:"shouldPass"`
	ShouldFail Tally       `json:"shouldFail"`
	Kinds      []KindTally `json:"kinds"`
	// Mistakes lists the false passes, the false fails and the errors.
	Mistakes []Outcome `json:"mistakes"`
	Seconds  float64   `json:"seconds"`
}

// maxOutage is how many failures in a row mean that the provider, rather than
// one reply, is at fault.
const maxOutage = 3

// Run grades every answer of the changes, and calls progress after each. If the
// provider stops answering, it returns the error and the report so far.
func Run(ctx context.Context, client model.Client, changes []Change, progress func(done, total int)) (Report, error) {
	report := Report{Mistakes: []Outcome{}}
	for _, k := range kinds() {
		report.Kinds = append(report.Kinds, KindTally{Kind: k.name, ShouldPass: k.shouldPass})
	}
	total, done, outage, began := 0, 0, 0, time.Now()
	for _, change := range changes {
		total += len(change.Answers)
	}
	for _, change := range changes {
		report.Changes++
		for i, k := range kinds() {
			answer, ok := change.Answers[k.name]
			if !ok {
				continue
			}
			grade, err := model.Judge(ctx, client, change.code(), change.attempt(answer))
			if ctx.Err() != nil {
				return report, err
			}
			report.add(&report.Kinds[i], change.Name, grade.Verdict, err)
			report.Seconds = time.Since(began).Seconds()
			if outage++; err == nil || errors.Is(err, model.ErrUnusable) {
				outage = 0
			}
			if outage == maxOutage || outage == 1 && done == 0 {
				return report, err
			}
			done++
			progress(done, total)
		}
	}
	return report, nil
}

func (r *Report) add(k *KindTally, change string, verdict quiz.Verdict, err error) {
	outcome := Outcome{Change: change, Kind: k.Kind, Verdict: verdict}
	if err != nil {
		outcome.Verdict, outcome.Error = "error", err.Error()
	}
	k.add(outcome.Verdict)
	if k.ShouldPass {
		r.ShouldPass.add(outcome.Verdict)
	} else {
		r.ShouldFail.add(outcome.Verdict)
	}
	if err != nil || (verdict == quiz.Correct) != k.ShouldPass {
		r.Mistakes = append(r.Mistakes, outcome)
	}
	r.FalsePasses, r.FalseFails = r.ShouldFail.Correct, r.ShouldPass.Incorrect+r.ShouldPass.Ambiguous
}
