package quiz

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// progress is the part of a check's state that is saved with the check.
type progress struct {
	// Planned is how many questions the check starts with. It is settled by the
	// examiner's first batch, and 0 until then.
	Planned   int `json:"planned,omitempty"`
	Completed int `json:"completed,omitempty"`
	// Opener is set if a built-in question was asked while the model wrote.
	Opener      bool `json:"opener,omitempty"`
	UsesBuiltin bool `json:"usesBuiltin,omitempty"`

	Open  *posed     `json:"open,omitempty"`
	Queue []Question `json:"queue,omitempty"`
	// Missed is the question that was closed last, if it was missed.
	Missed *posed `json:"missed,omitempty"`
	// Examiners wrote the questions that were cleared.
	Examiners []string `json:"examiners,omitempty"`
}

// posed is a question that the person has been shown.
type posed struct {
	ID       string   `json:"id"`
	Question Question `json:"question"`
	Answer   string   `json:"answer,omitempty"`
	// Feedback is what was said while the question stayed open.
	Feedback []string `json:"feedback,omitempty"`
	Disputed bool     `json:"disputed,omitempty"`
}

// A book is everything that the rules of a check read and write, at one instant.
type book struct {
	progress
	ledger   ledger
	standing gate.Standing
	now      time.Time

	edits    []gitx.Edit
	starts   map[string]bool
	most     int // questions to start with
	practice bool
	// pass is set by the answer that ends the check.
	pass *gate.Pass
}

func (b *book) over() bool { return b.pass != nil || b.standing != gate.Standing{} }

func (b *book) status() receipts.Status {
	switch {
	case b.pass != nil || b.standing.Receipt != nil:
		return receipts.StatusPassed
	case b.standing.Skip != nil:
		return receipts.StatusSkipped
	case b.Open != nil || b.Completed > 0 || b.Missed != nil:
		return receipts.StatusActive
	}
	return receipts.StatusPending
}

// owed returns how many questions must be cleared in all.
func (b *book) owed() int {
	planned := b.Planned
	if planned == 0 {
		planned = b.most
	}
	if b.practice {
		return planned
	}
	return planned + b.misses()
}

// total is like owed, but only an answer ends a check: if a miss is taken back,
// one question is still to come.
func (b *book) total() int {
	if b.status() == receipts.StatusPassed {
		return b.Completed
	}
	return max(b.owed(), b.Completed+1)
}

// openNext poses the next question of the queue, if none is open.
func (b *book) openNext() {
	if b.Open == nil && len(b.Queue) > 0 {
		b.Open = &posed{ID: "q" + strings.ToLower(rand.Text()[:9]), Question: b.Queue[0]}
		b.Queue = b.Queue[1:]
	}
}

// tidy drops the questions that can no longer be asked: those that were closed
// in another check of the same edits, and those of an examiner that has since
// been replaced.
func (s *Session) tidy(b *book) {
	if b.Open != nil && (b.wasAsked(b.Open.Question) || s.grader(b, b.Open.Question) == nil) {
		b.Open = nil
	}
	builtinWrites := s.examiner(b).Name() == Builtin
	b.Queue = slices.DeleteFunc(b.Queue, func(q Question) bool { return b.wasAsked(q) || builtinWrites != (q.Examiner == Builtin) })
}
