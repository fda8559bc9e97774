package quiz

import (
	"context"
	"errors"
)

// An Examiner writes questions about one change and grades free-text answers
// to them. It is built for that change, so requests carry no evidence.
type Examiner interface {
	// Name says who examines, such as "builtin" or "anthropic". Receipts keep it.
	Name() string

	// Write returns between one and req.Count questions, best first, and no
	// more than the change has distinct things worth asking. It returns
	// [ErrExhausted] when every question it has would repeat one in req.Asked.
	Write(ctx context.Context, req Request) ([]Question, error)

	// Grade judges an answer to one of its own [Text] questions, or a dispute
	// of any of its questions. Choices are graded by the check, from the key.
	Grade(ctx context.Context, attempt Attempt) (Grade, error)
}

// Builtin is the name of the examiner that needs no model.
const Builtin = "builtin"

// ErrExhausted means that an examiner has no new question in this round.
var ErrExhausted = errors.New("the questions for this change are used up")

// A Request asks an examiner for questions.
type Request struct {
	Count int
	// Asked holds the earlier questions about these edits, oldest first,
	// without their keys.
	Asked []Question
	// Round starts at 0 and rises after each [ErrExhausted]. A topic that was
	// asked in an earlier round may return, with new values.
	Round int
	// Seed drives every shuffle and choice of values. It is private to the
	// check, so that nobody can compute the order of the choices.
	Seed uint64
}

// Kind is the form of a question's answer.
type Kind string

// The forms of an answer.
const (
	Text    Kind = "text"    // typed
	Choice  Kind = "choice"  // exactly one of at least eight choices
	Choices Kind = "choices" // select all that apply; at least one does
)

// Basis is what a question needs from the person.
type Basis string

// The bases of a question.
const (
	Behaviour Basis = "behaviour" // predict what the code does
	Reading   Basis = "reading"   // tell what the code says
)

// A Question is written by an examiner. It holds its key, so it is never handed
// to a front end, which gets a [Shown] instead.
type Question struct {
	Kind  Kind  `json:"kind"`
	Basis Basis `json:"basis"`
	// Prompt is plain text. It may hold line breaks and `code` in backticks.
	Prompt  string   `json:"prompt"`
	Choices []string `json:"choices,omitempty"`
	Path    string   `json:"path"`
	// Cites are the lines to show beside the question, most important first.
	Cites []Cite `json:"cites,omitempty"`
	// Topic names the thing asked about, in the examiner's own terms. It lets
	// the examiner recognise the question in [Request.Asked].
	Topic string `json:"topic,omitempty"`
	// Round and Examiner are filled in by the check.
	Round    int    `json:"round,omitempty"`
	Examiner string `json:"examiner,omitempty"`
	Key      Key    `json:"key,omitzero"`
}

// A Cite is a range of lines in one side of an edit, counted from 1.
type Cite struct {
	Path string `json:"path"`
	// Old is set if the numbers are those of the old side.
	Old   bool `json:"old,omitempty"`
	Start int  `json:"start"`
	End   int  `json:"end"`
}

// A Key is the private part of a question.
type Key struct {
	// Choices are the indexes, from 0, of the right choices.
	Choices []int `json:"choices,omitempty"`
	// Text is the reference answer to a [Text] question.
	Text string `json:"text,omitempty"`
	// Points are what the examiner grades a typed answer against: a rubric, or
	// the expected values in order.
	Points []string `json:"points,omitempty"`
	// Explanation is shown once the question is closed.
	Explanation string `json:"explanation,omitempty"`
}

// An Attempt is an answer to be judged.
type Attempt struct {
	Question Question
	// Answer is empty if an open question is disputed before it is answered.
	Answer string
	// Dispute is the person's objection. It asks for a fresh judgement of both
	// the question and the answer.
	Dispute string
}

// Verdict is the judgement of an answer.
type Verdict string

// The verdicts. Only Correct clears a question.
const (
	Correct   Verdict = "correct"
	Incorrect Verdict = "incorrect"
	Ambiguous Verdict = "ambiguous"
)

// A Grade is an examiner's judgement of an [Attempt].
type Grade struct {
	Verdict Verdict
	// Feedback is shown to the person. The question stays open after an
	// ambiguous answer or a dispute, so then it must not give the key away.
	Feedback string
	// BadQuestion upholds a dispute: the question is unfair or its key wrong.
	BadQuestion bool
}
