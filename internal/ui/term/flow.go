package term

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// lookEvery is how often a check is read again, in case another front end has
// moved it on.
const lookEvery = 250 * time.Millisecond

// A flow passes what a person does to the sessions, and what comes of it to a
// display. It is the same for both displays.
type flow struct {
	checks  []ui.Check
	title   func(check int) string
	display display

	session *quiz.Session
	scene   scene
	// unsent is the action to try again after a failure, if the failure was one's.
	unsent action
}

func (f *flow) run(ctx context.Context) error {
	err := f.takeAll(ctx)
	switch cause := context.Cause(ctx); {
	case err == nil, errors.Is(cause, gate.ErrSettled):
		return nil
	case cause != nil:
		return cause
	}
	return err
}

func (f *flow) takeAll(ctx context.Context) error {
	for i := range f.checks {
		if err := f.take(ctx, i); err != nil {
			return err
		}
	}
	if !f.scene.view.Practice || f.scene.last == nil {
		return nil
	}
	f.show(finished)
	_, err := f.display.await(ctx)
	return err
}

// take returns nil once a check is over and not held.
func (f *flow) take(ctx context.Context, i int) error {
	f.session = f.checks[i].Session
	check := f.session.Check()
	about := &subject{
		title: check.Snapshot.Describe(), scope: check.Scope, change: f.checks[i].Change,
		number: i + 1, count: len(f.checks),
	}
	if f.title != nil {
		about.title = f.title(i)
	}
	about.title = safe.Line(about.title)
	f.scene = scene{subject: about, last: f.scene.last}
	for {
		if done, err := f.step(ctx); done || err != nil {
			return err
		}
	}
}

// step shows where the check stands, and does what the person then asks.
func (f *flow) step(ctx context.Context) (done bool, err error) {
	view, err := f.session.View(ctx)
	if err != nil {
		return false, err
	}
	f.scene.view = view
	switch {
	case view.Held:
		f.scene.failure = nil
		f.show(held)
	case view.Over():
		return true, nil
	case f.scene.failure != nil:
		f.show(failed)
	case view.Question == nil:
		f.work("Writing a question")
		_, err := f.session.Next(ctx)
		if hint.IsRefusal(err) {
			return false, err
		}
		return false, f.fail(ctx, action{}, err)
	default:
		f.show(asking)
	}
	act, err := f.await(ctx)
	if err != nil || act.verb == 0 {
		return false, err
	}
	return false, f.do(ctx, act)
}

func (f *flow) show(p phase) {
	f.scene.phase = p
	f.display.show(f.scene)
}

func (f *flow) work(what string) {
	f.scene.work = what
	f.show(working)
}

// await returns what the person does, or no action if the check moves on first.
func (f *flow) await(ctx context.Context) (action, error) {
	watched, moved := context.WithCancel(ctx)
	defer moved()
	go func(session *quiz.Session, shown quiz.View) {
		defer moved()
		ticker := time.NewTicker(lookEvery)
		defer ticker.Stop()
		for {
			select {
			case <-watched.Done():
				return
			case <-ticker.C:
			}
			if now, err := session.View(watched); err != nil || !looksAlike(now, shown) {
				return
			}
		}
	}(f.session, f.scene.view)
	act, err := f.display.await(watched)
	if err == nil || watched.Err() == nil || ctx.Err() != nil {
		return act, err
	}
	now, err := f.session.View(ctx)
	if questionID(now) != questionID(f.scene.view) {
		f.scene.failure, f.scene.notice = nil, &notice{"The check has moved on in another window."}
	}
	return action{}, err
}

func looksAlike(a, b quiz.View) bool {
	return a.Over() == b.Over() && a.Held == b.Held && questionID(a) == questionID(b) && a.Completed == b.Completed &&
		a.Total == b.Total && a.CoolUntil.Equal(b.CoolUntil) && a.Disputable == b.Disputable
}

func questionID(v quiz.View) string {
	if v.Question == nil {
		return ""
	}
	return v.Question.ID
}

// do carries out an action. It returns only the errors that end the flow.
func (f *flow) do(ctx context.Context, act action) error {
	failure := f.scene.failure
	f.scene.failure, f.scene.notice = nil, nil
	var result quiz.Result
	var err error
	switch act.verb {
	case pause:
		return cmp.Or(failure, ui.ErrPaused) // a failure's advice is worth keeping
	case retry:
		return f.do(ctx, f.unsent)
	case answer:
		f.work("Checking your answer")
		result, err = f.session.Answer(ctx, act.question, act.text)
	case explain:
		result, err = f.session.Explain(ctx, act.question)
	case dispute:
		f.work("Judging afresh")
		result, err = f.session.Dispute(ctx, act.question, act.text)
	case skip:
		_, err = f.session.Skip(ctx, act.text)
	case useBuiltin:
		_, err = f.session.UseBuiltin(ctx)
	case release:
		_, err = f.session.Release(ctx)
	}
	if err == nil {
		f.report(act, result)
	}
	return f.fail(ctx, act, err)
}

// fail puts an error before the person, unless it ends the flow.
func (f *flow) fail(ctx context.Context, act action, err error) error {
	switch {
	case err == nil || ctx.Err() != nil || gate.IsStale(err):
		return err
	case errors.Is(err, quiz.ErrOutOfDate):
		f.scene.notice = &notice{"That question was closed in another window."}
	case hint.IsRefusal(err) || f.mayBeMistyped(act):
		f.scene.notice = &notice{describe(err)}
	default:
		f.scene.failure, f.unsent = err, act
	}
	return nil
}

// mayBeMistyped reports whether an action failed before any examiner saw it, so
// that the same again would be no use.
func (f *flow) mayBeMistyped(act action) bool {
	q := f.scene.view.Question
	return act.verb == answer && q != nil && q.Kind != quiz.Text || utf8.RuneCountInString(act.text) > quiz.MaxAnswer
}

// report sets what the person is told of an action that succeeded.
func (f *flow) report(act action, result quiz.Result) {
	closed := &outcome{subject: f.scene.subject, question: f.scene.view.Question, answer: act.text, feedback: result.Feedback}
	switch {
	case act.verb == explain:
		closed.headline = "Explanation"
	case result.Verdict == quiz.Correct:
		closed.headline, closed.tone = "Correct", good
	case result.Verdict == quiz.Incorrect:
		closed.headline, closed.tone = "Not quite", bad
	case result.Verdict == quiz.Ambiguous:
		f.scene.notice = &notice{"That could go either way, and has cost nothing. " + result.Feedback}
	case result.Upheld && act.question == questionID(f.scene.view):
		f.scene.notice = &notice{"Upheld: that question is withdrawn, at no cost. " + result.Feedback}
	case result.Upheld:
		f.scene.notice = &notice{"Upheld: the miss is taken back. " + result.Feedback}
	case act.verb == dispute:
		f.scene.notice = &notice{"Not upheld. " + result.Feedback}
	}
	if closed.headline != "" {
		f.scene.last = closed
	}
}

// A summary is what stays on the terminal afterwards.
type summary struct {
	last *outcome
	// passed has a line for each check that passed.
	passed []string
}

func (f *flow) summary(ctx context.Context) summary {
	s := summary{last: f.scene.last}
	for _, check := range f.checks {
		view, err := check.Session.View(ctx)
		if err == nil && view.Status == receipts.StatusPassed && !view.Practice {
			s.passed = append(s.passed, fmt.Sprintf("Check passed: %s cleared%s", say.Count(view.Completed, "question"), withMisses(view.Misses)))
		}
	}
	return s
}
