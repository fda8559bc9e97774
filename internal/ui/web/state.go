package web

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A state is all that the page draws, but for files and diffs. It is made from
// [quiz.View], so it cannot hold a key. assets/types.js has the same shapes.
type state struct {
	Turn     int       `json:"turn"`
	Checks   []summary `json:"checks"`
	Current  int       `json:"current"`
	GitWaits bool      `json:"gitWaits"`
	// Deadline is when the page closes, if there is such a time.
	Deadline time.Time `json:"deadline,omitzero"`

	Question      *quiz.Shown `json:"question,omitempty"`
	CoolUntil     time.Time   `json:"coolUntil,omitzero"`
	Disputable    string      `json:"disputable,omitempty"`
	CanUseBuiltin bool        `json:"canUseBuiltin"`
	// Judging names the action that the examiner is working on.
	Judging string   `json:"judging,omitempty"`
	Failure *failure `json:"failure,omitempty"`
	Last    *outcome `json:"last,omitempty"`
	Ending  *ending  `json:"ending,omitempty"`
}

// A summary is one check's header.
type summary struct {
	Title     string          `json:"title"`
	Status    receipts.Status `json:"status"`
	Completed int             `json:"completed"`
	Total     int             `json:"total"`
	Misses    int             `json:"misses"`
	Held      bool            `json:"held"`
	Practice  bool            `json:"practice"`
}

// An outcome is what came of the last answer, explanation or dispute.
type outcome struct {
	Turn  int `json:"turn"`
	Check int `json:"check"`
	// Kind is a verdict, "explained", "upheld" or "rejected".
	Kind     string      `json:"kind"`
	Feedback string      `json:"feedback"`
	Question *quiz.Shown `json:"question,omitempty"`
	Answer   string      `json:"answer"`
}

// A failure is an examiner's. It stands until the person tries again, or the
// check moves on from the question, which is "" if one was being written.
type failure struct {
	problem
	check    int
	question string
}

func newFailure(check int, question string, err error) *failure {
	return &failure{problem: problemOf(err), check: check, question: question}
}

// A problem is an error as the page shows it.
type problem struct {
	Message string `json:"message"`
	Advice  string `json:"advice"`
}

func problemOf(err error) problem {
	return problem{Message: safe.Text(err.Error()), Advice: safe.Text(hint.Of(err))}
}

// An ending says why the page has closed.
type ending struct {
	// Kind is "passed", "skipped", "lifted", "paused", "held", "stale",
	// "expired", "cancelled" or "failed".
	Kind string `json:"kind"`
	// Advisory is set if git goes on whatever came of the checks.
	Advisory bool     `json:"advisory"`
	Problem  *problem `json:"problem,omitempty"`
}

func (p *Page) endingFor(cause error) *ending {
	end := &ending{}
	i := p.current()
	switch {
	case cause == nil && i >= 0: // the gate was paused from elsewhere
		end.Kind = "lifted"
	case cause == nil && slices.ContainsFunc(p.views, func(v quiz.View) bool { return v.Status == receipts.StatusSkipped }):
		end.Kind = "skipped"
	case cause == nil:
		end.Kind = "passed"
	case errors.Is(cause, context.Canceled):
		end.Kind = "cancelled"
	case errors.Is(cause, ui.ErrPaused) && i >= 0 && p.views[i].Held:
		end.Kind = "held"
	case errors.Is(cause, ui.ErrPaused):
		end.Kind, end.Advisory = "paused", p.advisory()
	case gate.IsStale(cause):
		end.Kind, end.Advisory, end.Problem = "stale", p.advisory(), new(problemOf(cause))
	case !p.deadline.IsZero() && !time.Now().Before(p.deadline):
		end.Kind, end.Advisory = "expired", p.advisory()
	default:
		end.Kind, end.Advisory, end.Problem = "failed", p.advisory(), new(problemOf(cause))
	}
	return end
}

func (p *Page) advisory() bool {
	blocks := func(c ui.Check) bool { return c.Change.Policy().Mode != gate.Advisory }
	return p.options.GitWaits && !slices.ContainsFunc(p.checks, blocks)
}

// publish hands the state to the open tabs, if it has changed.
func (p *Page) publish() {
	s := state{
		Turn: p.turn, Current: p.current(), GitWaits: p.options.GitWaits, Deadline: p.deadline,
		Failure: p.failure, Last: p.last, Ending: p.ending,
	}
	for i, v := range p.views {
		s.Checks = append(s.Checks, summary{
			Title: safe.Line(p.checks[i].Session.Check().Snapshot.Describe()), Status: v.Status,
			Completed: v.Completed, Total: v.Total, Misses: v.Misses, Held: v.Held, Practice: v.Practice,
		})
	}
	if s.Current < 0 {
		s.Current = len(p.views) - 1
	}
	v := p.views[s.Current]
	s.Question, s.CoolUntil, s.Disputable, s.CanUseBuiltin = shown(v.Question), v.CoolUntil, v.Disputable, v.CanUseBuiltin
	if j := p.judging; j != nil { // keep the question up until its outcome is known
		s.Judging, s.Current, s.Question = j.action, j.check, j.open
	}
	p.feed.publish(s)
}

// shown spells out the characters in a question that would hide or reorder text.
func shown(q *quiz.Shown) *quiz.Shown {
	if q == nil {
		return nil
	}
	out := *q
	out.Prompt, out.Path, out.Examiner = safe.Text(q.Prompt), safe.Line(q.Path), safe.Line(q.Examiner)
	out.Choices, out.Cites = slices.Clone(q.Choices), slices.Clone(q.Cites)
	for i, choice := range out.Choices {
		out.Choices[i] = safe.Text(choice)
	}
	for i, cite := range out.Cites {
		out.Cites[i].Path = safe.Line(cite.Path)
	}
	return &out
}
