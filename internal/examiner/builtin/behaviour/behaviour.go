// Package behaviour writes questions about what an edit does. Their keys are
// computed by running the old and the new code on concrete values.
package behaviour

import (
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// Input is both sides of one edit.
type Input struct {
	Path, Old, New string
	// OldTree and NewTree are nil for an absent side.
	OldTree, NewTree *code.Node
	// OldChanged and NewChanged are the deleted and the added lines, from 1.
	OldChanged, NewChanged []int
}

// A Candidate is one distinct thing worth asking about an edit.
type Candidate struct {
	// Topic is stable for the same edit.
	Topic string
	// Kind is boundary, trace, failure, order, removed or reach.
	Kind     string
	Function string
	// Line is where the change is, on the new side if there is one.
	Line int
	// Worth is higher for a better question, from 1 to 100.
	Worth int
	// Make writes the question. Other seeds give new values or another order.
	Make func(seed uint64) (quiz.Question, bool)
}

// Candidates returns what can be asked about an edit, best first.
func Candidates(Input) []Candidate { return nil }

// Grade judges a typed answer to one of this package's questions.
func Grade(quiz.Question, string) quiz.Grade { return quiz.Grade{Verdict: quiz.Ambiguous} }

// TouchesLogic reports whether an edit adds or changes a condition, an exit or
// error handling.
func TouchesLogic(Input) bool { return false }
