package quiz

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// Dispute asks for a fresh judgement of the open question, or of the one just
// missed, once for each. If it is upheld, the question is replaced and any miss
// is taken back. It never clears a question.
func (s *Session) Dispute(ctx context.Context, questionID, reason string) (Result, error) {
	if reason = strings.TrimSpace(reason); reason == "" {
		return Result{}, hint.New("a dispute needs a reason", "say what is wrong with the question or its grading")
	} else if err := checkLength(reason); err != nil {
		return Result{}, err
	}
	unlock, err := s.keeper.lock(ctx, grading)
	if err != nil {
		return Result{}, err
	}
	defer unlock()

	attempt := Attempt{Dispute: reason}
	var grader Examiner
	_, err = s.act(ctx, func(b *book) error {
		disputed, err := b.disputable(questionID)
		if err == nil {
			attempt.Question, attempt.Answer, grader = disputed.Question, disputed.Answer, s.grader(b, disputed.Question)
		}
		return err
	})
	if err != nil || grader == nil {
		return Result{}, cmp.Or(err, errOutOfDate())
	}
	grade, err := judge(ctx, grader, attempt)
	if err != nil {
		return Result{}, err
	}

	result := Result{Feedback: grade.Feedback}
	result.View, err = s.act(ctx, func(b *book) error {
		disputed, err := b.disputable(questionID)
		if err == nil {
			result.Upheld = b.settle(disputed, *grade)
		}
		// Only code can be trusted to defend an open question without giving it away.
		if err == nil && disputed == b.Open && grader.Name() != Builtin {
			result.Feedback = "The examiner looked again, and finds the question fair."
		}
		return err
	})
	return result, err
}

func (b *book) disputable(id string) (*posed, error) {
	for _, p := range []*posed{b.Open, b.Missed} {
		if p == nil || p.ID != id {
			continue
		}
		if p.Disputed {
			return nil, hint.Refuse(errors.New("that question has already had a fresh judgement"), "answer it, or ask for its explanation")
		}
		return p, nil
	}
	return nil, errOutOfDate()
}

// settle applies the judgement of a dispute, and reports whether it is upheld.
func (b *book) settle(disputed *posed, grade Grade) bool {
	disputed.Disputed = true
	switch {
	case disputed == b.Open && grade.BadQuestion:
		b.close(false, grade.Feedback)
		return true
	case disputed != b.Open && (grade.BadQuestion || grade.Verdict == Correct && disputed.Answer != ""):
		b.forgive(disputed.ID)
		return true
	}
	if b.Open != nil {
		b.Open.Feedback = append(b.Open.Feedback, grade.Feedback)
	}
	return false
}
