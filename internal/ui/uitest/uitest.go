// Package uitest sets up real checks for the tests of front ends, with an
// examiner that counts its requests and can be held up or broken.
package uitest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// Private is in every question, key, answer, feedback and error of an [Examiner],
// and Key in every key, so that a test can look for leaks.
const (
	Private = "PRIVATE"
	Key     = Private + "-KEY"
)

// Answers that are graded as their names say.
const (
	Right   = Private + " it is sent twice"
	Wrong   = Private + " nothing happens"
	Unclear = Private + " perhaps either"
)

// An Examiner asks numbered questions about app.py.
type Examiner struct {
	// Called is its name.
	Called string
	// Choices, if set, make its questions select-all, with the first and third right.
	Choices []string
	// Writes and Grades count the requests that have begun.
	Writes, Grades atomic.Int32
	// Down makes requests fail.
	Down atomic.Bool

	written atomic.Int32
	stalled atomic.Pointer[chan struct{}]
}

// Name implements [quiz.Examiner].
func (e *Examiner) Name() string { return e.Called }

// Stall holds up all requests until resume is called.
func (e *Examiner) Stall() (resume func()) {
	resumed := make(chan struct{})
	e.stalled.Store(&resumed)
	return sync.OnceFunc(func() { close(resumed) })
}

func (e *Examiner) begin(ctx context.Context, count *atomic.Int32) error {
	count.Add(1)
	if resumed := e.stalled.Load(); resumed != nil {
		select {
		case <-*resumed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if e.Down.Load() {
		return errors.New("the gateway is down, and echoes " + Private)
	}
	return nil
}

// Write implements [quiz.Examiner].
func (e *Examiner) Write(ctx context.Context, req quiz.Request) ([]quiz.Question, error) {
	if err := e.begin(ctx, &e.Writes); err != nil {
		return nil, err
	}
	questions := make([]quiz.Question, req.Count)
	for i := range questions {
		questions[i] = quiz.Question{
			Kind: quiz.Text, Basis: quiz.Behaviour, Prompt: fmt.Sprintf("%s %s question %d?", Private, e.Called, e.written.Add(1)),
			Path: "app.py", Cites: []quiz.Cite{{Path: "app.py", Start: 2, End: 2}}, Key: quiz.Key{Text: Key},
		}
		if q := &questions[i]; e.Choices != nil {
			q.Kind, q.Choices, q.Key.Choices = quiz.Choices, e.Choices, []int{0, 2}
		}
	}
	return questions, nil
}

// Grade implements [quiz.Examiner]. It upholds a dispute that says "unfair".
func (e *Examiner) Grade(ctx context.Context, attempt quiz.Attempt) (quiz.Grade, error) {
	grade := quiz.Grade{Verdict: quiz.Incorrect, Feedback: Private + " feedback", BadQuestion: strings.Contains(attempt.Dispute, "unfair")}
	switch attempt.Answer {
	case Right:
		grade.Verdict = quiz.Correct
	case Unclear:
		grade.Verdict = quiz.Ambiguous
	}
	return grade, e.begin(ctx, &e.Grades)
}

// A Fixture is a repository with an open check on a push of app.py.
type Fixture struct {
	Repo              *gittest.Repo
	Gate              *gate.Gate
	Check             *gate.Check
	Examiner, Builtin *Examiner
	// Hold makes a pass wait for the person's word.
	Hold bool
}

// New returns a fixture whose check starts with one question, or with two if
// more has at least three files.
func New(t testing.TB, more gittest.Files) *Fixture {
	t.Helper()
	f := &Fixture{Repo: gittest.New(t), Examiner: &Examiner{Called: "scripted"}, Builtin: &Examiner{Called: quiz.Builtin}}
	f.Repo.Commit(gittest.Files{"app.py": "def retry(n, limit):\n    return n < limit\n"})
	f.Repo.Git("push", "-qu", "origin", "main")
	files := gittest.Files{"app.py": "def retry(n, limit):\n    return n <= limit or limit == 0\n"}
	for name, content := range more {
		files[name] = content
	}
	f.Repo.Commit(files)
	f.Gate = gate.New(f.Repo.Open())
	snapshot, err := f.Gate.CaptureNextPush(t.Context())
	require.NoError(t, err)
	f.Check, err = f.Gate.Open(t.Context(), snapshot)
	require.NoError(t, err)
	return f
}

// TwoQuestions returns the files that make a check start with two questions.
func TwoQuestions() gittest.Files {
	return gittest.Files{"b.py": "b = 1\n", "c.py": "c = 1\n", "d.py": "d = 1\n"}
}

// Sit opens a session of its own on the check, as another process would.
func (f *Fixture) Sit(via string) ui.Check {
	g := gate.New(f.Gate.Repo)
	options := quiz.Options{Examiner: f.Examiner, Builtin: f.Builtin, Via: via, Hold: func(int) bool { return f.Hold }}
	return ui.Check{Session: quiz.Open(g, f.Check, options), Change: evidence.New(g.Repo, f.Check.Snapshot, f.Check.Scope).Local()}
}

// View returns where the check stands.
func (f *Fixture) View(t testing.TB) quiz.View {
	t.Helper()
	view, err := f.Sit("").Session.View(t.Context())
	require.NoError(t, err)
	return view
}
