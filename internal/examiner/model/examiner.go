// Package model is the examiner that has a language model write the questions
// and mark the answers. The model is trusted with neither: code checks every
// citation against what it was shown, and every quotation against the answer.
package model

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// An Examiner examines one change.
type Examiner struct {
	// Provider is the name that receipts keep.
	Provider string
	Client   Client
	Change   *evidence.Change
	// Budget is about how many bytes of the change the first request holds.
	// Tools may return twice as much again.
	Budget int
	// CallsLeft, if set, says how many more requests may be made, so that the
	// last is not spent on tools.
	CallsLeft func() int
}

// The default budgets. A local model has a small context, and reads slowly.
const (
	HostedBudget = 48_000
	LocalBudget  = 8_000
)

// The bounds of a budget that the user sets.
const (
	LeastBudget = 2_000
	MostBudget  = 2_000_000
)

// Name implements [quiz.Examiner].
func (e *Examiner) Name() string { return e.Provider }

// investigation begins a conversation that knows the change and has the tools.
// reserve is how many requests must be left over afterwards.
func (e *Examiner) investigation(ctx context.Context, system string, reserve int) (*conversation, error) {
	seen := newShown()
	preamble, err := briefing(ctx, e.Change, e.Budget, seen)
	if err != nil {
		return nil, err
	}
	req := llm.Request{System: system, Preamble: preamble, Tools: toolList()}
	lastCall := func() bool { return e.CallsLeft != nil && e.CallsLeft() <= reserve+1 }
	tools := &toolbox{change: e.Change, seen: seen, left: 2 * e.Budget}
	return &conversation{client: e.Client, req: req, tools: tools, lastCall: lastCall}, nil
}

// Grade implements [quiz.Examiner].
func (e *Examiner) Grade(ctx context.Context, attempt quiz.Attempt) (quiz.Grade, error) {
	code, err := e.excerpt(ctx, attempt.Question)
	if err != nil {
		return quiz.Grade{}, err
	}
	attempt.Answer, attempt.Dispute = evidence.Redact(attempt.Answer), evidence.Redact(attempt.Dispute)
	return Judge(ctx, e.Client, code, attempt)
}

// excerpt returns the code that a question cites, with its surroundings.
func (e *Examiner) excerpt(ctx context.Context, q quiz.Question) (string, error) {
	var parts []string
	if f, ok := e.Change.File(q.Path); ok && len(q.Cites) == 0 {
		parts = append(parts, describeFile(f, newShown())+"\n")
	}
	for _, cite := range q.Cites {
		rows, err := e.around(ctx, cite)
		if errors.Is(err, evidence.ErrNotFound) {
			continue
		}
		if err != nil {
			return "", err
		}
		if part := newShown().diff(cite.Path, []passage{rows.within(maxPage)}); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n"), nil
}

// around returns the passages that hold a citation or, outside the change, its
// lines with a margin.
func (e *Examiner) around(ctx context.Context, cite quiz.Cite) (passage, error) {
	if d, err := e.Change.Diff(ctx, cite.Path); err == nil {
		cited := func(row diff.Line) bool {
			line := row.New
			if cite.Old {
				line = row.Old
			}
			return cite.Start <= line && line <= cite.End
		}
		holding := slices.DeleteFunc(passagesOf(d), func(p passage) bool { return !slices.ContainsFunc(p, cited) })
		if len(holding) > 0 {
			return slices.Concat(holding...), nil
		}
	}
	text, err := e.Change.ReadFile(ctx, cite.Path)
	rows := plainRows(text)
	end := max(0, min(len(rows), cite.End+margin))
	return rows[min(end, max(0, cite.Start-1-margin)):end], err
}
