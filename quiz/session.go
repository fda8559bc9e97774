// Package quiz is the state machine of a check: which question is open, what is
// owed, and when it has passed. Examiners write and grade; front ends only show
// a [View] and pass on what the person does. Any number of them may work on one
// check at once, from any number of processes.
package quiz

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// Options say who examines and how a pass is recorded.
type Options struct {
	// Examiner is the one that the person has set.
	Examiner Examiner
	// Builtin, if set, grades its own questions and can stand in for Examiner.
	Builtin Examiner
	// WriteAhead, if set, lets a check of two or more questions open with a
	// built-in one. It must arrange for [Session.Prepare] to run meanwhile.
	WriteAhead func(*Session)
	// Via names the front end, for the receipt.
	Via string
	// Hold, if set, says whether a pass after so many misses waits for the
	// person's word.
	Hold func(misses int) bool
	// Closed, if set, is told of each question that was answered or explained.
	Closed func(q Question, missed bool)
}

// A Session is one front end's hold on a check. It is safe for concurrent use.
type Session struct {
	check   *gate.Check
	options Options
	keeper  keeper
	// gate is nil in practice.
	gate *gate.Gate
}

// Open returns a session on a check that the gate has saved.
func Open(g *gate.Gate, c *gate.Check, options Options) *Session {
	return &Session{check: c, options: options, gate: g, keeper: &storeKeeper{gate: g, check: c}}
}

// Practise returns a session of count questions that stores nothing. A miss
// costs nothing, and the end brings no receipt.
func Practise(c *gate.Check, count int, options Options) *Session {
	return &Session{check: c, options: options, keeper: &memoryKeeper{book: book{edits: c.Scope.Edits(), most: count, practice: true}}}
}

// Check returns what the session is about.
func (s *Session) Check() *gate.Check { return s.check }

// A View is all that a front end may show. It never holds a key.
type View struct {
	// ID is the snapshot's.
	ID     string
	Status receipts.Status
	// Completed questions, of Total. A miss raises Total.
	Completed, Total int
	Misses           int
	// Question is the open question, if there is one.
	Question *Shown
	// CoolUntil is when answers are taken again, or zero if they are now.
	CoolUntil time.Time
	// Held is set if the check passed and git waits for [Session.Release].
	Held bool
	// Disputable is the id of the question just missed, while it can be disputed.
	Disputable string
	// CanUseBuiltin is set if [Session.UseBuiltin] is an answer to a failure.
	CanUseBuiltin bool
	// Practice is set if nothing depends on the outcome, so there is nothing to
	// skip. Its status is passed once all the questions were asked.
	Practice bool
}

// Over reports whether the check needs no more answers.
func (v View) Over() bool {
	return v.Status == receipts.StatusPassed || v.Status == receipts.StatusSkipped
}

// Shown is a question without its key.
type Shown struct {
	ID       string   `json:"id"`
	Kind     Kind     `json:"kind"`
	Basis    Basis    `json:"basis"`
	Prompt   string   `json:"prompt"`
	Choices  []string `json:"choices"`
	Path     string   `json:"path"`
	Cites    []Cite   `json:"cites,omitempty"`
	Examiner string   `json:"examiner"`
	// Draft is the last answer, if it was ambiguous or could not be graded.
	Draft string `json:"draft,omitempty"`
}

// A Result is what came of something that the person did.
type Result struct {
	// View has no question once that is closed: [Session.Next] opens another.
	View
	// Verdict is empty after a dispute.
	Verdict  Verdict
	Feedback string
	// Upheld is set if a dispute succeeded.
	Upheld bool
}

// Refusals. They change nothing.
var (
	ErrOutOfDate = errors.New("that question is no longer open")
	ErrCoolDown  = errors.New("the check is cooling down")
)

// View returns where the check stands. It is cheap, and asks no examiner, so a
// front end can poll it to see what another has done.
func (s *Session) View(ctx context.Context) (view View, err error) {
	err = s.keeper.view(ctx, func(b *book) error {
		s.tidy(b)
		view = s.viewOf(b)
		return nil
	})
	return view, err
}

// update changes the check, unless it is over, and returns the view afterwards.
func (s *Session) update(ctx context.Context, change func(*book) error) (view View, err error) {
	err = s.keeper.update(ctx, func(b *book) error {
		if s.tidy(b); b.over() {
			return nil
		}
		return change(b)
	}, func(b *book) { view = s.viewOf(b) })
	return view, err
}

func (s *Session) viewOf(b *book) View {
	v := View{
		ID: s.check.Snapshot.ID, Status: b.status(), Completed: b.Completed, Total: b.total(), Misses: b.misses(),
		Held: b.standing.Held(), Practice: b.practice,
	}
	if b.over() {
		if b.standing.Receipt != nil {
			v.Misses = b.standing.Receipt.Misses
		}
		return v
	}
	v.CoolUntil, v.CanUseBuiltin = b.coolUntil(), s.builtinMayStandIn() && s.examiner(b).Name() != Builtin
	if b.Missed != nil && !b.Missed.Disputed {
		v.Disputable = b.Missed.ID
	}
	if open := b.Open; open != nil {
		q := open.Question
		v.Question = &Shown{
			ID: open.ID, Kind: q.Kind, Basis: q.Basis, Prompt: q.Prompt, Choices: append([]string{}, q.Choices...),
			Path: q.Path, Cites: q.Cites, Examiner: q.Examiner, Draft: open.Answer,
		}
	}
	return v
}

func (s *Session) requiresModel() bool {
	return s.gate != nil && s.check.Snapshot.Rules().Policy.RequireModel
}

func (s *Session) builtinMayStandIn() bool { return s.options.Builtin != nil && !s.requiresModel() }

// examiner returns who writes the next questions.
func (s *Session) examiner(b *book) Examiner {
	if b.UsesBuiltin && s.builtinMayStandIn() {
		return s.options.Builtin
	}
	return s.options.Examiner
}

// grader returns who can judge answers to a question, or nil. Any examiner but
// the built-in one can work from another's written key.
func (s *Session) grader(b *book, q Question) Examiner {
	switch writer := s.examiner(b); {
	case (q.Examiner == Builtin) == (writer.Name() == Builtin):
		return writer
	case q.Examiner == Builtin:
		return s.options.Builtin
	}
	return nil
}

// UseBuiltin hands the rest of the check to the built-in examiner, at the
// person's request. The receipt says so.
func (s *Session) UseBuiltin(ctx context.Context) (View, error) {
	if !s.builtinMayStandIn() {
		return View{}, errNeedsModel()
	}
	return s.update(ctx, func(b *book) error {
		b.UsesBuiltin = true
		s.tidy(b)
		return nil
	})
}

func errNeedsModel() error {
	return hint.New("this repository's policy sets requireModel, so the built-in examiner does not count",
		"choose a model with 'git config sphinx.provider NAME'; 'git sphinx docs models' lists them")
}

// Skip lets git go on with this snapshot unchecked, and logs the reason.
func (s *Session) Skip(ctx context.Context, reason string) (View, error) {
	if s.gate == nil {
		return View{}, errors.New("practice has nothing to skip")
	}
	if err := s.gate.Skip(ctx, s.check, reason); err != nil {
		return View{}, err
	}
	return s.View(context.WithoutCancel(ctx)) // the skip itself may have ended the wait
}

// Release is the person's word that git may go on with a pass that is held.
func (s *Session) Release(ctx context.Context) (View, error) {
	if s.gate != nil {
		if err := s.gate.Release(ctx, s.check.Snapshot.ID); err != nil {
			return View{}, err
		}
	}
	return s.View(context.WithoutCancel(ctx))
}

func (s *Session) revalidate(ctx context.Context) error {
	if s.gate == nil {
		return nil
	}
	if err := s.gate.Revalidate(ctx, s.check.Snapshot); err != nil {
		return fmt.Errorf("the check is stale: %w", err)
	}
	return nil
}
