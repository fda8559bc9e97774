package web

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// An action is something that the person does on the page.
type action struct {
	Name string `json:"name"`
	// Turn and Check are those of the state that the person was looking at.
	Turn     int    `json:"turn"`
	Check    int    `json:"check"`
	Question string `json:"question"`
	// Text is an answer, or the reason for a dispute or a skip.
	Text string `json:"text"`
}

// judging is an action that may need the examiner, while it is under way.
type judging struct {
	action string
	check  int
	open   *quiz.Shown
}

var errStale = hint.Refuse(errors.New("the check has moved on since this page showed it"), "nothing was changed; look again")

// act takes an action. A failure of the examiner is no error here: it becomes
// part of the state, so that it outlives the request.
func (p *Page) act(a action) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return errStale
	} else if err := p.look(p.life); err != nil {
		return err
	}
	defer p.nudge()
	defer p.advance()
	if a.Turn != p.turn || a.Check != p.current() || a.Check < 0 {
		return errStale
	}

	var err error
	switch session := p.checks[a.Check].Session; a.Name {
	case "answer", "explain", "dispute":
		return p.judge(a)
	case "retry":
		p.failure = nil
	case "builtin":
		if !p.views[a.Check].CanUseBuiltin {
			return errStale
		} else if _, err = session.UseBuiltin(p.life); err == nil {
			p.failure = nil
		}
	case "skip":
		_, err = session.Skip(p.life, a.Text)
	case "release":
		_, err = session.Release(p.life)
	case "pause":
		p.paused = true
	default:
		err = fmt.Errorf("there is no action called %.40q", a.Name)
	}
	if err != nil {
		return err
	}
	p.turn++
	_ = p.look(p.life) // the action stands; the next step reports any error
	return nil
}

// judge gives up the lock while the examiner works, so that the person can still
// read, pause or skip.
func (p *Page) judge(a action) error {
	view := p.views[a.Check]
	isOpen := a.Question != "" && a.Question == questionID(view)
	isMissed := a.Question != "" && a.Question == view.Disputable && a.Name == "dispute"
	if p.judging != nil || !isOpen && !isMissed {
		return errStale
	}
	last := &outcome{Check: a.Check, Question: shown(view.Question)}
	if !isOpen {
		last.Question = nil
		if before := p.last; before != nil && before.Question != nil && before.Question.ID == a.Question {
			last.Question, last.Answer = before.Question, before.Answer
		}
	}
	p.turn++
	p.judging, p.failure = &judging{action: a.Name, check: a.Check, open: shown(view.Question)}, nil
	p.publish()

	p.work.Add(1)
	defer p.work.Done()
	err := p.unlocked(func() error { return last.fill(p.life, p.checks[a.Check].Session, a) })
	p.judging = nil
	_ = p.look(context.WithoutCancel(p.life)) // the next step reports any error
	switch {
	case err == nil:
		last.Turn, p.last = p.turn, last
	case p.life.Err() != nil:
		return errStale
	case a.Name == "answer" && view.Question.Kind == quiz.Text && !hint.IsRefusal(err) && !gate.IsStale(err):
		p.failure = newFailure(a.Check, a.Question, err)
	default:
		return err
	}
	return nil
}

func (p *Page) unlocked(work func() error) error {
	p.mu.Unlock()
	defer p.mu.Lock()
	return recovering(work)
}

func (o *outcome) fill(ctx context.Context, session *quiz.Session, a action) (err error) {
	var result quiz.Result
	switch a.Name {
	case "answer":
		result, err = session.Answer(ctx, a.Question, a.Text)
		o.Kind, o.Answer = string(result.Verdict), safe.Text(a.Text)
	case "explain":
		result, err = session.Explain(ctx, a.Question)
		o.Kind = "explained"
	case "dispute":
		result, err = session.Dispute(ctx, a.Question, a.Text)
		if o.Kind = "rejected"; result.Upheld {
			o.Kind = "upheld"
		}
	}
	o.Feedback = safe.Text(result.Feedback)
	return err
}
