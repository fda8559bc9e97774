package receipts_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv("VICTIM_DIR"); dir != "" {
		beKilled(dir)
	}
	gittest.Main(m)
}

// numbered writes questions to which the answer is 1.
type numbered struct{}

func (numbered) Name() string { return "numbered" }

func (numbered) Write(_ context.Context, req quiz.Request) ([]quiz.Question, error) {
	return []quiz.Question{{
		Kind: quiz.Choices, Prompt: fmt.Sprint(len(req.Asked)), Choices: []string{"a", "b", "c", "d"}, Key: quiz.Key{Choices: []int{0}},
	}}, nil
}

func (numbered) Grade(context.Context, quiz.Attempt) (quiz.Grade, error) { return quiz.Grade{}, nil }

func resume(ctx context.Context, g *gate.Gate) (*quiz.Session, error) {
	s, err := g.CaptureNextPush(ctx)
	if err != nil {
		return nil, err
	}
	c, err := g.Open(ctx, s)
	return quiz.Open(g, c, quiz.Options{Examiner: numbered{}}), err
}

// sit gives one wrong answer and two right ones, and tells of each that was
// accepted.
func sit(ctx context.Context, g *gate.Gate, accepted func()) error {
	session, err := resume(ctx, g)
	for _, answer := range []string{"2", "1", "1"} {
		var view quiz.View
		if err == nil {
			view, err = session.Next(ctx)
		}
		if err == nil {
			_, err = session.Answer(ctx, view.Question.ID, answer)
		}
		if err != nil {
			return err
		}
		accepted()
	}
	return nil
}

func failAt(point int, fail func() error) func() error {
	return func() error {
		if point--; point <= 0 {
			return fail()
		}
		return nil
	}
}

func beKilled(dir string) {
	point, _ := strconv.Atoi(os.Getenv("VICTIM_POINT"))
	repo, err := gitx.OpenAt(context.Background(), dir)
	if err == nil {
		g := gate.New(repo)
		g.Store.BeforeWrite(failAt(point, func() error {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}))
		err = sit(context.Background(), g, func() { fmt.Println("accepted") })
	}
	fmt.Println("survived:", err)
	os.Exit(0)
}

// atEveryWrite runs a sitting that fails at its first write, then one that fails
// at its second, and so on, and examines what each leaves behind.
func atEveryWrite(t *testing.T, run func(r *gittest.Repo, point int) (accepted int, finished bool)) {
	r, ctx := gittest.New(t), t.Context()
	r.Commit(gittest.Files{"a.go": "1\n"})
	g := gate.New(r.Open())
	g.Store.Warn = func(err error) { t.Error(err) }
	for point, finished := 1, false; !finished; point++ {
		require.NoError(t, os.RemoveAll(g.Store.Dir()))
		var accepted int
		accepted, finished = run(r, point)
		require.False(t, finished && point < 20, "the faults were not injected")

		session, err := resume(ctx, g) // so no lock is stuck
		require.NoError(t, err)
		view, err := session.Next(ctx)
		require.NoError(t, err)
		recorded := view.Completed + view.Misses
		if view.Over() {
			recorded = 3
		}
		require.Contains(t, []int{accepted, accepted + 1}, recorded, "point %d: an answer was lost, or one invented", point)
		for range 3 {
			if !view.Over() {
				_, err = session.Answer(ctx, view.Question.ID, "1")
				require.NoError(t, err)
				view, _ = session.Next(ctx)
			}
		}
		require.Equal(t, receipts.StatusPassed, view.Status)
		pending, err := g.Pending(ctx)
		require.NoError(t, err)
		require.Empty(t, pending)
	}
}

func TestAKillAtEveryWrite(t *testing.T) {
	t.Parallel()
	atEveryWrite(t, func(r *gittest.Repo, point int) (int, bool) {
		victim := exec.Command(os.Args[0])
		victim.Env = append(os.Environ(), "VICTIM_DIR="+r.Dir, "VICTIM_POINT="+strconv.Itoa(point))
		out, err := victim.Output()
		require.Equal(t, err == nil, strings.HasSuffix(string(out), "survived: <nil>\n"), string(out))
		return strings.Count(string(out), "accepted"), err == nil
	})
}

func TestAFullDiskAtEveryWrite(t *testing.T) {
	t.Parallel()
	atEveryWrite(t, func(r *gittest.Repo, point int) (accepted int, finished bool) {
		g := gate.New(r.Open())
		defer g.Repo.Close()
		g.Store.BeforeWrite(failAt(point, func() error { return &fs.PathError{Op: "write", Path: "record", Err: syscall.ENOSPC} }))
		err := sit(t.Context(), g, func() { accepted++ })
		if err != nil {
			require.ErrorIs(t, err, receipts.ErrNotSaved)
			require.ErrorIs(t, err, syscall.ENOSPC)
		}
		return accepted, err == nil
	})
}
