package quiz

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
)

// Next returns a view with an open question, unless the check is over. It waits
// for the examiner if no question is ready.
func (s *Session) Next(ctx context.Context) (View, error) {
	for {
		view, err := s.View(ctx)
		if err != nil || view.Over() || view.Question != nil {
			return view, err
		}
		cold := false
		view, err = s.update(ctx, func(b *book) error {
			b.openNext()
			cold = b.Planned == 0 && !b.Opener && b.most > 1 && s.examiner(b).Name() != Builtin
			return nil
		})
		if err != nil || view.Over() || view.Question != nil {
			return view, err
		}
		if cold && s.options.WriteAhead != nil && s.builtinMayStandIn() && s.openWithBuiltin(ctx) {
			s.options.WriteAhead(s)
		} else if err := s.Prepare(ctx); err != nil {
			return view, err
		}
	}
}

// openWithBuiltin reports whether it posed a built-in question. If it did not,
// the model is simply waited for.
func (s *Session) openWithBuiltin(ctx context.Context) (opened bool) {
	var req Request
	if _, err := s.update(ctx, func(b *book) error { req = b.request(); return nil }); err != nil {
		return false
	}
	req.Count = 1
	batch, err := write(ctx, s.options.Builtin, req)
	if err != nil {
		return false
	}
	_, err = s.update(ctx, func(b *book) error {
		if opened = b.Planned == 0 && !b.Opener && b.Open == nil; opened {
			b.Queue, b.Opener = batch, true
			b.openNext()
		}
		return nil
	})
	return opened && err == nil
}

func (b *book) request() Request {
	req := Request{Count: b.total() - b.Completed, Asked: b.asked(), Round: b.round(), Seed: b.seed()}
	if b.Open != nil {
		open := b.Open.Question
		open.Key = Key{}
		req.Count, req.Asked = req.Count-1, append(req.Asked, open)
	}
	const largestBatch = 5
	req.Count = min(req.Count, largestBatch)
	return req
}

// Prepare has the examiner write the questions that the check needs next, unless
// some are ready. If another process is doing so, it waits for that instead.
func (s *Session) Prepare(ctx context.Context) error {
	unlock, err := s.keeper.lock(ctx, writing)
	if err != nil {
		return err
	}
	defer unlock()
	for newRound := false; ; newRound = true {
		var req Request
		var examiner Examiner
		_, err := s.update(ctx, func(b *book) error {
			if len(b.Queue) == 0 && (b.Open == nil || b.Planned == 0) {
				req, examiner = b.request(), s.examiner(b)
			}
			return nil
		})
		if err != nil || req.Count < 1 {
			return err
		} else if examiner.Name() == Builtin && s.requiresModel() {
			return errNeedsModel()
		}
		batch, err := write(ctx, examiner, req)
		if err == nil {
			_, err = s.update(ctx, func(b *book) error { b.enqueue(batch); return nil })
		}
		if !errors.Is(err, ErrExhausted) || newRound || len(req.Asked) == 0 {
			return err
		}
		if _, err := s.update(ctx, func(b *book) error { b.endRound(); return nil }); err != nil {
			return err
		}
	}
}

func (b *book) enqueue(batch []Question) {
	b.Queue = append(b.Queue, batch...)
	if b.Planned == 0 {
		if b.Planned = len(batch); b.Opener {
			b.Planned++
		}
		b.Planned = min(b.Planned, b.most)
	}
}

func (b *book) endRound() {
	if b.practice {
		b.pass = &gate.Pass{}
	} else {
		b.addMark("", mark{})
	}
}

// write returns an examiner's questions, less repeats. It trusts nothing about
// them, since a question that cannot be answered would lock the person out.
func write(ctx context.Context, examiner Examiner, req Request) ([]Question, error) {
	written, err := examiner.Write(ctx, req)
	if err != nil {
		return nil, err
	} else if len(written) == 0 {
		return nil, fmt.Errorf("the %s examiner wrote no question", examiner.Name())
	}
	var batch []Question
	for _, q := range written {
		if err := q.validate(); err != nil {
			return nil, fmt.Errorf("the %s examiner wrote a question %w", examiner.Name(), err)
		}
		if q.Round = req.Round; q.Examiner == "" {
			q.Examiner = examiner.Name()
		}
		repeats := func(other Question) bool { return sameQuestion(q, other) }
		if len(batch) < req.Count && !slices.ContainsFunc(req.Asked, repeats) && !slices.ContainsFunc(batch, repeats) {
			batch = append(batch, q)
		}
	}
	if len(batch) == 0 {
		return nil, ErrExhausted
	}
	return batch, nil
}

func (q Question) validate() error {
	key := q.Key.Choices
	switch {
	case strings.TrimSpace(q.Prompt) == "":
		return errors.New("with no prompt")
	case q.Kind == Text:
		return nil
	case q.Kind != Choice && q.Kind != Choices:
		return fmt.Errorf("of the unknown kind %q", q.Kind)
	case len(key) == 0 || q.Kind == Choice && len(key) > 1 || slices.Min(key) < 0 || slices.Max(key) >= len(q.Choices):
		return errors.New("whose key is not among its choices")
	case q.Kind == Choice && len(q.Choices) < 8 || len(q.Choices) < 4:
		return errors.New("with fewer than eight possible answers")
	}
	return nil
}
