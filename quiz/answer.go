package quiz

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// MaxAnswer is the most characters that an answer may have.
const MaxAnswer = 8000

func checkLength(text string) error {
	if n := utf8.RuneCountInString(text); n > MaxAnswer {
		return hint.Errorf("shorten it: a sentence or two is enough", "the answer has %d characters, over the limit of 8,000", n)
	}
	return nil
}

func errOutOfDate() error {
	return hint.Refuse(ErrOutOfDate, "run 'git sphinx check' to see where the check stands")
}

// answerable returns the open question, if it has the id and may be answered now.
func (b *book) answerable(id string) (*posed, error) {
	if b.Open == nil || b.Open.ID != id {
		return nil, errOutOfDate()
	}
	if until := b.coolUntil(); !until.IsZero() {
		left := until.Sub(b.now).Truncate(time.Second) + time.Second
		return nil, hint.Refuse(fmt.Errorf("%w for another %s", ErrCoolDown, left),
			`read the change meanwhile; if it cannot wait, run: git sphinx skip --reason "why"`)
	}
	return b.Open, nil
}

// act is like update for something that the person does to a question, which is
// out of date if the check is over.
func (s *Session) act(ctx context.Context, change func(*book) error) (View, error) {
	acted := false
	view, err := s.update(ctx, func(b *book) error {
		acted = true
		return change(b)
	})
	if err == nil && !acted {
		err = errOutOfDate()
	}
	return view, err
}

// Answer grades an answer to the open question. Choices go by number, as in "2"
// or "1,3". If it fails, the answer has cost nothing, and a typed one is kept as
// the question's draft.
func (s *Session) Answer(ctx context.Context, questionID, answer string) (Result, error) {
	if err := cmp.Or(checkLength(answer), s.revalidate(ctx)); err != nil {
		return Result{}, err
	}
	unlock, err := s.keeper.lock(ctx, grading)
	if err != nil {
		return Result{}, err
	}
	defer unlock()

	var q Question
	var grader Examiner
	var grade *Grade
	_, err = s.act(ctx, func(b *book) error {
		open, err := b.answerable(questionID)
		if err != nil {
			return err
		}
		q, grader = open.Question, s.grader(b, open.Question)
		if grade, err = b.gradeInCode(open, answer); grade == nil || q.Kind != Text {
			open.Answer = answer
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	if grade == nil {
		if grade, err = judge(ctx, grader, Attempt{Question: q, Answer: answer}); err != nil {
			return Result{}, err
		}
		if err := s.revalidate(ctx); err != nil && grade.Verdict == Correct {
			return Result{}, err
		}
	}
	return s.record(ctx, questionID, *grade)
}

// gradeInCode grades what needs no examiner, and returns nil for the rest.
func (b *book) gradeInCode(open *posed, answer string) (*Grade, error) {
	if open.Question.Kind != Text {
		return gradeChoices(open.Question, answer)
	}
	said := slices.Clone(open.Feedback)
	for _, m := range b.marks() {
		said = append(said, m.Feedback...)
	}
	if fault := noAnswer(open.Question, answer, b.asked(), said); fault != "" {
		return &Grade{Verdict: Incorrect, Feedback: fault}, nil
	}
	return nil, nil
}

func judge(ctx context.Context, grader Examiner, attempt Attempt) (*Grade, error) {
	grade, err := grader.Grade(ctx, attempt)
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]Verdict{Correct, Incorrect, Ambiguous}, grade.Verdict) && attempt.Dispute == "" {
		return nil, fmt.Errorf("the %s examiner gave the unknown verdict %.40q", grader.Name(), grade.Verdict)
	}
	return &grade, nil
}

// record applies a grade to the open question.
func (s *Session) record(ctx context.Context, questionID string, grade Grade) (Result, error) {
	result := Result{Verdict: grade.Verdict, Feedback: grade.Feedback}
	var q Question
	var err error
	result.View, err = s.act(ctx, func(b *book) error {
		if b.Open == nil || b.Open.ID != questionID {
			return errOutOfDate()
		}
		if q = b.Open.Question; grade.Verdict == Ambiguous {
			b.Open.Feedback = append(b.Open.Feedback, grade.Feedback)
			return nil
		}
		// Whoever gets a computed key right has just done its trace themselves.
		if grade.Verdict != Correct || q.Examiner != Builtin {
			result.Feedback = withExplanation(grade.Feedback, q.Key.Explanation)
		}
		b.close(grade.Verdict != Correct, result.Feedback)
		if grade.Verdict == Correct || b.practice {
			s.advance(b, q)
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	if s.options.Closed != nil && grade.Verdict != Ambiguous {
		s.options.Closed(q, grade.Verdict != Correct)
	}
	return result, nil
}

func withExplanation(feedback, explanation string) string {
	if strings.Contains(feedback, explanation) {
		return feedback
	}
	return strings.TrimSpace(feedback + "\n\n" + explanation)
}

// advance counts a question as done, and passes the check if it was the last.
func (s *Session) advance(b *book, q Question) {
	b.Completed++
	if !slices.Contains(b.Examiners, q.Examiner) {
		b.Examiners = append(b.Examiners, q.Examiner)
	}
	if b.Completed < b.owed() {
		return
	}
	misses := b.misses()
	b.pass = &gate.Pass{Examiners: b.Examiners, Via: s.options.Via, Misses: misses}
	if b.Queue = nil; !b.practice {
		b.pass.Hold = s.options.Hold != nil && s.options.Hold(misses)
		b.clearMarks()
	}
}

// Explain closes the open question with its explanation. That counts as a miss.
func (s *Session) Explain(ctx context.Context, questionID string) (Result, error) {
	unlock, err := s.keeper.lock(ctx, grading)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	grade := Grade{Verdict: Incorrect}
	_, err = s.act(ctx, func(b *book) error {
		open, err := b.answerable(questionID)
		if err != nil {
			return err
		}
		if q := open.Question; q.Kind != Text {
			grade.Feedback = rightChoices(q)
		} else if q.Key.Explanation == "" {
			grade.Feedback = q.Key.Text
		}
		open.Answer = ""
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	return s.record(ctx, questionID, grade)
}
