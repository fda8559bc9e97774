package quiz_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const feedback = "Look at which step the handler takes last of all."

// An examiner has a supply of questions in each round. The answer to a typed one
// is its verdict, and to a choice it is 1 and 3.
type examiner struct {
	name           string
	supply         int
	kind           quiz.Kind
	down           bool
	writes, grades atomic.Int32
}

func (e *examiner) Name() string { return e.name }

func (e *examiner) Write(_ context.Context, req quiz.Request) (batch []quiz.Question, err error) {
	if e.writes.Add(1); e.down {
		return nil, errors.New("down")
	}
	used := 0
	for _, q := range req.Asked {
		if q.Round == req.Round && q.Examiner == e.name {
			used++
		}
	}
	for n := used; n < min(used+req.Count, e.supply); n++ {
		batch = append(batch, quiz.Question{
			Kind: e.kind, Path: "a.go", Prompt: fmt.Sprintf("%s %d: is the job sent twice or dropped when the worker dies?", e.name, n),
			Choices: []string{"a", "b", "c", "d"}, Key: quiz.Key{Text: "SECRET", Choices: []int{2, 0}},
		})
	}
	if batch == nil {
		return nil, quiz.ErrExhausted
	}
	return batch, nil
}

func (e *examiner) Grade(_ context.Context, a quiz.Attempt) (quiz.Grade, error) {
	e.grades.Add(1)
	verdict, _, _ := strings.Cut(cmp.Or(a.Dispute, a.Answer), " ")
	return quiz.Grade{Verdict: quiz.Verdict(verdict), Feedback: feedback, BadQuestion: verdict == "unfair"}, nil
}

type sitting struct {
	*quiz.Session
	t        *testing.T
	repo     *gittest.Repo
	gate     *gate.Gate
	now      time.Time
	examiner *examiner
	options  quiz.Options
}

// sit opens a check of one question or, on a large change, of three.
func sit(t *testing.T, lines int) *sitting {
	t.Parallel()
	s := &sitting{t: t, repo: gittest.New(t), now: time.Now(), examiner: &examiner{name: "model", supply: 99, kind: quiz.Text}}
	s.repo.Commit(gittest.Files{"a.go": strings.Repeat("x\n", lines)})
	s.gate = gate.New(s.repo.Open())
	s.gate.Store.Now = func() time.Time { return s.now }
	s.options = quiz.Options{Examiner: s.examiner, Builtin: &examiner{name: quiz.Builtin, supply: 99, kind: quiz.Choices}}
	s.reopen()
	return s
}

func (s *sitting) reopen() {
	snapshot, err := s.gate.CaptureNextPush(s.t.Context())
	require.NoError(s.t, err)
	c, err := s.gate.Open(s.t.Context(), snapshot)
	require.NoError(s.t, err)
	s.Session = quiz.Open(s.gate, c, s.options)
}

func (s *sitting) next() quiz.View {
	view, err := s.Next(s.t.Context())
	require.NoError(s.t, err)
	shown, _ := json.Marshal(view)
	require.NotContains(s.t, string(shown), "SECRET")
	return view
}

func (s *sitting) try(answer string) (quiz.Result, error) {
	return s.Answer(s.t.Context(), s.next().Question.ID, answer)
}

func (s *sitting) answer(answer string) quiz.Result {
	result, err := s.try(answer)
	require.NoError(s.t, err)
	return result
}

func (s *sitting) receipt() *receipts.Receipt {
	standing, err := s.gate.Standing(s.t.Context(), s.Check().Snapshot)
	require.NoError(s.t, err)
	return standing.Receipt
}

func TestMissesAreOwedAndCoolDownsDouble(t *testing.T) {
	s := sit(t, 1)
	for miss, coolDown := range []time.Duration{0, 0, time.Minute, 2 * time.Minute, 4 * time.Minute} {
		result := s.answer("incorrect")
		require.Equal(t, miss+2, result.Total)
		if coolDown == 0 {
			require.Zero(t, result.CoolUntil)
			continue
		}
		s.now = s.now.Add(coolDown - time.Second)
		s.repo.Commit(gittest.Files{"a.go": fmt.Sprintln(miss)}) // which resets nothing
		s.reopen()
		_, err := s.try("correct")
		require.ErrorIs(t, err, quiz.ErrCoolDown)
		s.now = s.now.Add(time.Second)
	}
	for range 6 {
		require.Nil(t, s.receipt())
		s.answer("correct")
	}
	require.Equal(t, 5, s.receipt().Misses)
}

func TestAClockSetBackDoesNotProlongACoolDown(t *testing.T) {
	s := sit(t, 1)
	for range 3 {
		s.answer("incorrect")
	}
	s.now = s.now.AddDate(-1, 0, 0)
	require.Zero(t, s.next().CoolUntil)
	require.Equal(t, 4, s.next().Total)
}

func TestUsedUpQuestionsReturnAfterACoolDown(t *testing.T) {
	s := sit(t, 400)
	s.examiner.supply = 2
	require.Equal(t, 2, s.next().Total, "no more than there are things to ask")
	s.answer("incorrect")
	s.answer("correct")
	_, err := s.try("correct")
	require.ErrorIs(t, err, quiz.ErrCoolDown)
	s.now = s.now.Add(time.Minute)
	s.answer("correct")
	require.True(t, s.answer("correct").Over())
}

func TestARewordKeepsTheQuiz(t *testing.T) {
	s := sit(t, 400)
	s.answer("correct")
	before := s.next()
	s.repo.Git("commit", "-q", "--amend", "-m", "Reworded")
	_, err := s.try("correct")
	require.True(t, gate.IsStale(err))
	s.reopen()
	require.Equal(t, before.Question, s.next().Question)
	require.Equal(t, 1, s.next().Completed)
	require.EqualValues(t, 1, s.examiner.writes.Load())
}

func TestChoices(t *testing.T) {
	s := sit(t, 1)
	s.examiner.kind = quiz.Choices
	for _, unreadable := range []string{"", "5", "0", "a", "1-3"} {
		_, err := s.try(unreadable)
		require.Error(t, err, unreadable)
	}
	require.Zero(t, s.next().Misses)
	require.Equal(t, "The answer was:\n  1. a\n  3. c", s.answer("1,2,3").Feedback)
	require.Equal(t, quiz.Correct, s.answer(" 3 and 1, 1").Verdict)
	require.Zero(t, s.examiner.grades.Load())
}

func TestWhatIsNoAnswerReachesNoExaminer(t *testing.T) {
	s := sit(t, 1)
	s.answer("incorrect")
	for _, answer := range []func(prompt string) string{
		func(string) string { return " " },
		func(string) string { return "?!…" },
		strings.ToUpper,
		func(string) string { return feedback },
		func(prompt string) string { return prompt + "\n" + feedback },
		func(string) string { return "correct " + feedback },
	} {
		s.now = s.now.Add(2 * time.Hour)
		require.Equal(t, quiz.Incorrect, s.answer(answer(s.next().Question.Prompt)).Verdict)
	}
	require.EqualValues(t, 1, s.examiner.grades.Load())

	s.now = s.now.Add(2 * time.Hour)
	require.Equal(t, quiz.Correct, s.answer("correct "+s.next().Question.Prompt).Verdict, "one word can be the answer")
}

func TestTheLimitOfAnAnswer(t *testing.T) {
	s := sit(t, 1)
	longest := "ambiguous " + strings.Repeat("é", quiz.MaxAnswer-10)
	require.Equal(t, longest, s.answer(longest).Question.Draft)
	_, err := s.try(longest + "é")
	require.ErrorContains(t, err, "limit of 8,000")
}

func TestAnExplanationIsAMiss(t *testing.T) {
	s := sit(t, 1)
	result, err := s.Explain(t.Context(), s.next().Question.ID)
	require.NoError(t, err)
	require.Equal(t, "SECRET", result.Feedback)
	require.Equal(t, 2, result.Total)
}

func TestADisputeTakesBackAMissButPassesNothing(t *testing.T) {
	s, ctx := sit(t, 1), t.Context()
	first := s.next().Question.ID
	result, err := s.Dispute(ctx, first, "correct ")
	require.NoError(t, err)
	require.False(t, result.Upheld)
	_, err = s.Dispute(ctx, first, "unfair ")
	require.ErrorContains(t, err, "already")

	missed := s.answer("incorrect")
	require.Equal(t, first, missed.Disputable, "its grading is a new matter")
	result, err = s.Dispute(ctx, s.next().Question.ID, "unfair ")
	require.NoError(t, err)
	require.True(t, result.Upheld)
	require.Equal(t, 1, result.Misses, "a bad question costs nothing")

	s.answer("correct")
	result, err = s.Dispute(ctx, s.answer("incorrect").Disputable, "correct ")
	require.NoError(t, err)
	require.True(t, result.Upheld)
	require.Equal(t, 1, result.Misses)
	require.Nil(t, s.receipt())
	require.True(t, s.answer("correct").Over())
}

func TestAColdCheckOpensWithABuiltinQuestion(t *testing.T) {
	s := sit(t, 400)
	ahead := 0
	s.options.WriteAhead = func(*quiz.Session) { ahead++ }
	s.reopen()
	require.Equal(t, quiz.Builtin, s.next().Question.Examiner)
	require.Equal(t, 1, ahead)
	require.NoError(t, s.Prepare(t.Context()))
	s.answer("1,3")
	s.answer("correct")
	s.answer("correct")
	require.Equal(t, "builtin+model", s.receipt().Examiner)
	require.EqualValues(t, 1, s.examiner.writes.Load())
}

func TestTheBuiltinExaminerStandsInOnlyOnRequest(t *testing.T) {
	s := sit(t, 1)
	s.examiner.down = true
	view, err := s.Next(t.Context())
	require.Error(t, err)
	require.True(t, view.CanUseBuiltin)
	_, err = s.UseBuiltin(t.Context())
	require.NoError(t, err)
	s.answer("1,3")
	require.Equal(t, quiz.Builtin, s.receipt().Examiner)

	s.repo.Write(gittest.Files{gate.PolicyFile: `{"requireModel": true}`})
	s.reopen()
	view, _ = s.Next(t.Context())
	require.False(t, view.CanUseBuiltin)
	_, err = s.UseBuiltin(t.Context())
	require.ErrorContains(t, err, "requireModel")
}

func TestFrontEndsAtOnceWriteOnceAndGradeOnce(t *testing.T) {
	s := sit(t, 1)
	var accepted atomic.Int32
	var asked, answered sync.WaitGroup
	asked.Add(8)
	for range 8 {
		answered.Go(func() {
			session := quiz.Open(s.gate, s.Check(), s.options)
			view, err := session.Next(t.Context())
			asked.Done()
			if asked.Wait(); err == nil {
				_, err = session.Answer(t.Context(), view.Question.ID, "incorrect")
			}
			if err == nil {
				accepted.Add(1)
			} else if !errors.Is(err, quiz.ErrOutOfDate) {
				t.Error(err)
			}
		})
	}
	answered.Wait()
	require.EqualValues(t, []int32{1, 1, 1}, []int32{accepted.Load(), s.examiner.writes.Load(), s.examiner.grades.Load()})
}

func TestPracticeStoresNothing(t *testing.T) {
	s := sit(t, 1)
	s.Session = quiz.Practise(s.Check(), 4, s.options)
	for range 3 {
		require.Zero(t, s.answer("incorrect").CoolUntil)
	}
	require.True(t, s.answer("correct").Over())
	require.Nil(t, s.receipt())
	s.reopen()
	require.Zero(t, s.next().Misses)
}
