package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A sitting is the run of forms in one call of the tool.
type sitting struct {
	id, ticket string
	check      ui.Check
	hasForms   bool
	// view is where the check stood when the last form was made.
	view            quiz.View
	forms, failures int
	unsaid
}

// unsaid is what the next form has to tell the person, in this call or the next.
type unsaid struct {
	notes []note
	// draft is an answer that was not taken, and draftOf the id of its question.
	draft, draftOf string
}

// A note is a headline of ours over text from an examiner.
type note struct{ headline, text string }

const (
	// mostForms is where clients stop repeating a call.
	mostForms = 9
	// mostFailures ends a call in which a program, not a person, says "try again".
	mostFailures = 3
)

// step acts on the reply to the last form, if there is one, and returns either
// the next form or what the agent should do.
func (s *sitting) step(ctx context.Context, reply *sdk.ElicitResult) (form *sdk.ElicitParams, next string, err error) {
	declined := reply != nil && (reply.Action != "accept" || s.view.Held && reply.Content[goOnField] != true)
	if reply != nil && !declined {
		if err := s.survive(ctx, s.apply(ctx, reply.Content)); err != nil {
			return nil, "", err
		}
	}
	if s.view, err = s.check.Session.View(ctx); err != nil {
		return nil, "", err
	}
	if next := s.lastWord(declined); next != "" {
		return nil, next, nil
	}
	if !s.view.Over() && s.view.Question == nil && s.view.CoolUntil.IsZero() {
		view, err := s.check.Session.Next(ctx)
		if err == nil {
			s.view = view
		} else if err := s.survive(ctx, err); err != nil {
			return nil, "", err
		}
		if s.view.Over() && !s.view.Held { // it was passed elsewhere meanwhile
			return nil, nextGoOn, nil
		}
	}
	form = s.form(ctx)
	s.forms, s.notes = s.forms+1, nil
	return form, "", nil
}

// lastWord returns why there is no further form, or "".
func (s *sitting) lastWord(declined bool) string {
	switch v := s.view; {
	case v.Over() && !v.Held:
		return nextGoOn
	case v.Held && (declined || !s.hasForms):
		return nextHeld
	case !s.hasForms:
		return nextNoForms
	case !v.CoolUntil.IsZero() && (declined || len(s.notes) == 0):
		return nextCooling
	case s.failures >= mostFailures, s.failures > 0 && declined:
		return nextFailed
	case declined:
		return nextDeclined
	case s.forms >= mostForms:
		return nextAgain
	}
	return ""
}

// survive keeps an error for the person, since it may quote a question or an
// answer. It returns only those that end the call and are safe for the agent.
func (s *sitting) survive(ctx context.Context, err error) error {
	switch {
	case err == nil, gate.IsStale(err):
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, quiz.ErrOutOfDate):
		s.note("That question was closed elsewhere meanwhile, so this was not graded:", s.draft)
	case hint.IsRefusal(err) || errors.Is(err, errUnusable):
		s.note("That was not taken, and cost nothing.", err.Error())
	default:
		s.failures++
		s.note("The examiner failed. That cost nothing.", strings.TrimSpace(err.Error()+"\n"+hint.Of(err)))
	}
	return nil
}

func (s *sitting) note(headline, text string) { s.notes = append(s.notes, note{headline, text}) }

// errUnusable marks a reply that is the person's to put right.
var errUnusable = errors.New("try again")

func (s *sitting) apply(ctx context.Context, content map[string]any) error {
	session, q := s.check.Session, s.view.Question
	if s.view.Held {
		_, err := session.Release(ctx)
		return err
	}
	text, _ := content[answerField].(string)
	text = strings.TrimSpace(text)
	command, reason, _ := strings.Cut(text, " ")
	switch {
	case text == "/builtin":
		_, err := session.UseBuiltin(ctx)
		return err
	case command == "/dispute-miss":
		return s.dispute(ctx, s.view.Disputable, reason)
	case q == nil || !s.view.CoolUntil.IsZero(): // the form only had something to say
		return nil
	case command == "/dispute":
		return s.dispute(ctx, q.ID, reason)
	case text == "/explain":
		result, err := session.Explain(ctx, q.ID)
		if err == nil {
			s.note("The explanation. That adds one question.", result.Feedback)
		}
		return err
	case text == "":
		return fmt.Errorf("the answer was empty: %w", errUnusable)
	}
	return s.answer(ctx, q, text)
}

func (s *sitting) answer(ctx context.Context, q *quiz.Shown, text string) error {
	s.draft, s.draftOf = text, q.ID
	result, err := s.check.Session.Answer(ctx, q.ID, text)
	if err != nil {
		// Choices, and a text that is too long, fail before any examiner is asked.
		if (q.Kind != quiz.Text || len([]rune(text)) > quiz.MaxAnswer) && !hint.IsRefusal(err) {
			return fmt.Errorf("%w: %w", err, errUnusable)
		}
		return err
	}
	s.failures = 0
	s.note(map[quiz.Verdict]string{
		quiz.Correct:   "Correct.",
		quiz.Incorrect: "Not quite. That adds one question.",
		quiz.Ambiguous: "Say a little more. That cost nothing.",
	}[result.Verdict], result.Feedback)
	return nil
}

func (s *sitting) dispute(ctx context.Context, id, reason string) error {
	if id == "" {
		return fmt.Errorf("there is no miss to dispute: %w", errUnusable)
	} else if strings.TrimSpace(reason) == "" {
		return fmt.Errorf("a dispute needs a reason after it: %w", errUnusable)
	}
	result, err := s.check.Session.Dispute(ctx, id, reason)
	switch {
	case err != nil:
		return err
	case result.Upheld:
		s.note("The dispute is upheld.", result.Feedback)
	default:
		s.note("The dispute is not upheld.", result.Feedback)
	}
	return nil
}
