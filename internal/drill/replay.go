package drill

import (
	"context"
	"slices"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// Check returns the code of a card as it was, or nil if that can no longer be
// shown: git has collected it, or the rules now ignore it.
func (c Card) Check(ctx context.Context, g *gate.Gate, rules *gate.Rules) (*gate.Check, error) {
	var blobs []string
	for _, f := range c.Files {
		if rules.Ignores(f.Edit.Path) {
			return nil, nil
		}
		for _, side := range []gitx.Side{f.Edit.Old, f.Edit.New} {
			if side.Exists() && !side.IsSubmodule() {
				blobs = append(blobs, side.Blob)
			}
		}
	}
	objects, err := g.Repo.Stat(ctx, blobs...)
	if err != nil || len(c.Files) == 0 || slices.ContainsFunc(objects, func(o gitx.Object) bool { return o.ID == "" }) {
		return nil, err
	}
	return &gate.Check{Snapshot: g.Compare(rules, c.Base, c.Head), Scope: &gate.Scope{Files: c.Files}}, nil
}

// Examiner returns one that asks the card's question again, and leaves grading to
// one of those in options. It returns nil if the answer is typed and was written
// for a kind of examiner that is no longer set. Withdraw is called if a dispute
// finds the question bad.
func (c Card) Examiner(options quiz.Options, withdraw func()) quiz.Examiner {
	grader := options.Examiner
	if c.Question.Examiner == quiz.Builtin {
		grader = options.Builtin
	} else if grader.Name() == quiz.Builtin && c.Question.Kind == quiz.Text {
		return nil
	}
	return replay{question: c.Question, grader: grader, withdraw: withdraw}
}

type replay struct {
	question quiz.Question
	grader   quiz.Examiner
	withdraw func()
}

func (r replay) Name() string { return r.question.Examiner }

func (r replay) Write(context.Context, quiz.Request) ([]quiz.Question, error) {
	return []quiz.Question{r.question}, nil
}

func (r replay) Grade(ctx context.Context, attempt quiz.Attempt) (quiz.Grade, error) {
	grade, err := r.grader.Grade(ctx, attempt)
	if err == nil && attempt.Dispute != "" && grade.BadQuestion {
		r.withdraw()
	}
	return grade, err
}
