package gate_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func TestMain(m *testing.M) { gittest.Main(m) }

type files = gittest.Files

// A fixture is a repository with one published commit, and a clock of its own.
type fixture struct {
	*gittest.Repo
	t    *testing.T
	gate *gate.Gate
	now  time.Time
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Repo: gittest.New(t), t: t, now: time.Now()}
	f.Commit(files{"a.go": "0\n", "b.go": "0\n"})
	f.Git("push", "-q", "-u", "origin", "main")
	f.gate = gate.New(f.Open())
	f.gate.Store.Now = func() time.Time { return f.now }
	f.gate.Exempt = func(path string, _ func() ([]byte, []byte, error)) string {
		if strings.HasSuffix(path, ".md") || strings.HasPrefix(path, ".") {
			return "prose"
		}
		return ""
	}
	return f
}

func (f *fixture) snapshot() *gate.Snapshot {
	s, err := f.gate.CaptureNextPush(f.t.Context())
	require.NoError(f.t, err)
	return s
}

func (f *fixture) scope() *gate.Scope {
	scope, err := f.gate.Scope(f.t.Context(), f.snapshot())
	require.NoError(f.t, err)
	return scope
}

func (f *fixture) pass(c *gate.Check, pass gate.Pass) {
	ctx := f.t.Context()
	require.NoError(f.t, f.gate.Store.Update(ctx, func(tx *receipts.Tx) error { return f.gate.Pass(ctx, tx, c, pass) }))
}

func (f *fixture) passNext(pass gate.Pass) *gate.Check {
	c, err := f.gate.Open(f.t.Context(), f.snapshot())
	require.NoError(f.t, err)
	f.pass(c, pass)
	return c
}

var errAsked = errors.New("asked")

// allows reports whether the next push goes through with nobody there to ask.
func (f *fixture) allows() bool {
	_, err := f.gate.Decide(f.t.Context(), []*gate.Snapshot{f.snapshot()}, func(context.Context, []*gate.Check) error { return errAsked })
	if err != nil {
		require.ErrorIs(f.t, err, errAsked)
	}
	return err == nil
}

func TestAWaitersWordReleasesNothing(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{"a.go": "1\n"})
	calls := 0
	_, err := f.gate.Decide(t.Context(), []*gate.Snapshot{f.snapshot()}, func(_ context.Context, open []*gate.Check) error {
		if calls++; calls == 3 {
			f.pass(open[0], gate.Pass{})
		}
		return nil
	})
	require.NoError(t, err)
	require.Equal(t, 3, calls)
}

func TestAPassIsRevalidatedLastOfAll(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{"a.go": "1\n"})
	_, err := f.gate.Decide(t.Context(), []*gate.Snapshot{f.snapshot()}, func(_ context.Context, open []*gate.Check) error {
		f.Write(files{gate.IgnoreFile: "dist/\n"})
		f.pass(open[0], gate.Pass{})
		return nil
	})
	require.True(t, gate.IsStale(err), err)
}

func TestReceiptsExpireAndCarryingExtendsNothing(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{"a.go": "1\n"})
	f.passNext(gate.Pass{})
	start := f.now

	f.now = start.Add(167 * time.Hour)
	f.Git("commit", "-q", "--amend", "-m", "Reworded")
	require.True(t, f.allows())
	f.now = start.Add(169 * time.Hour)
	require.False(t, f.allows())
	f.now = start.Add(-48 * time.Hour)
	require.False(t, f.allows(), "a receipt from the future")
	f.now = start.Add(167 * time.Hour)
	require.True(t, f.allows(), "a wrong clock loses nothing")
}

func TestAHoldSurvivesARetryAndAReword(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{"a.go": "1\n"})
	f.passNext(gate.Pass{Hold: true})
	require.False(t, f.allows())
	held, err := f.gate.Open(t.Context(), f.snapshot())
	require.NoError(t, err)
	require.Equal(t, []string{"a.go"}, held.Scope.Paths(), "there is still a diff to look at")
	f.Git("commit", "-q", "--amend", "-m", "Reworded")
	require.False(t, f.allows())

	pending, err := f.gate.Pending(t.Context())
	require.NoError(t, err)
	require.Len(t, pending, 1)
	require.NoError(t, f.gate.Release(t.Context(), pending[0].Snapshot.ID))
	require.True(t, f.allows())
	f.Git("commit", "-q", "--amend", "-m", "Again")
	require.True(t, f.allows())
}

func TestAHoldOutlastsALaterPass(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{"a.go": "1\n"})
	f.passNext(gate.Pass{Hold: true})
	f.Commit(files{"b.go": "1\n"})
	f.passNext(gate.Pass{})
	require.False(t, f.allows())
}

func TestAFreshPassOutlivesItsParent(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{"a.go": "1\n"})
	f.passNext(gate.Pass{})
	f.now = f.now.Add(167 * time.Hour)
	f.Commit(files{"b.go": "1\n"})
	f.passNext(gate.Pass{})
	f.now = f.now.Add(2 * time.Hour)
	require.False(t, f.allows())
	require.Equal(t, []string{"a.go"}, f.scope().Paths())
}

func TestAnEditAfterARevertIsShownWhole(t *testing.T) {
	f := newFixture(t)
	for _, content := range []string{"1\n", "0\n"} {
		f.now = f.now.Add(time.Minute)
		f.Commit(files{"a.go": content})
		f.passNext(gate.Pass{})
		f.Git("push", "-q")
	}
	f.Commit(files{"a.go": "2\n"})
	require.Empty(t, f.scope().Carried)
}

func TestRequireModelRejectsABuiltinPass(t *testing.T) {
	f := newFixture(t)
	f.Write(files{gate.PolicyFile: `{"requireModel": true}`})
	f.Commit(files{"a.go": "1\n"})
	f.passNext(gate.Pass{Examiners: []string{"builtin"}})
	require.False(t, f.allows())
	f.passNext(gate.Pass{Examiners: []string{"ollama"}})
	require.True(t, f.allows())
}

func TestAChainMustStartAtTheOldBlobAndMode(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{"a.go": "1\n"})
	f.passNext(gate.Pass{})
	f.Commit(files{"a.go": "2\n"})
	require.Equal(t, f.Git("rev-parse", "HEAD~:a.go"), f.scope().Files[0].Edit.Old.Blob)
	f.passNext(gate.Pass{})

	f.Git("update-index", "--chmod=+x", "a.go")
	f.Commit(nil)
	require.Equal(t, []string{"a.go"}, f.scope().Paths())
	require.Len(t, f.scope().Carried, 2)

	f.Git("push", "-q", "origin", "HEAD:main")
	f.Git("reset", "-q", "--hard", "HEAD~2")
	require.Empty(t, f.scope().Carried)
}

func TestWhatIsExempt(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{"c.go": "c\n", "d.go": "d\n", "e.go": "e\n", "run.md": "x\n"})
	f.Git("push", "-q")
	f.Write(files{gate.IgnoreFile: "hidden.go\n"})
	f.Git("mv", "c.go", "moved.go")
	f.Git("mv", "d.go", "d.py")
	f.Git("mv", "e.go", "hidden.go")
	f.Git("update-index", "--chmod=+x", "run.md")
	f.Commit(files{"notes.md": "x\n", gate.SignersFile: "x\n"})
	scope := f.scope()
	require.Equal(t, []string{gate.SignersFile, "d.go", "d.py", "e.go", "run.md"}, scope.Paths())
	require.Equal(t, "2 exempt (rename, prose), 1 ignored", scope.Omissions())
}

func TestTiers(t *testing.T) {
	f := newFixture(t)
	many := func(n int) files {
		set := files{}
		for i := range n {
			set[fmt.Sprintf("f%d.go", i)] = fmt.Sprintln(i)
		}
		return set
	}
	lines := func(n int) files { return files{"new.go": strings.Repeat("x\n", n)} }
	for _, c := range []struct {
		change    files
		tier      gate.Tier
		questions int
	}{
		{lines(80), gate.Small, 1},
		{lines(81), gate.Medium, 2},
		{lines(399), gate.Medium, 2},
		{lines(400), gate.Large, 3},
		{many(3), gate.Small, 1},
		{many(4), gate.Medium, 2},
		{many(11), gate.Medium, 2},
		{many(12), gate.Large, 3},
		{files{"auth/a.go": "x\n"}, gate.Large, 3},
		{files{"auth/a.md": "x\n", "a.go": "x\n"}, gate.Small, 1},
	} {
		f.Git("reset", "-q", "--hard", "origin/main")
		f.Commit(c.change)
		scope := f.scope()
		require.Equal(t, c.tier, scope.Tier, scope.Paths())
		require.Equal(t, c.questions, scope.Questions())
	}
}

func TestLargeAndBinaryFilesHaveNoCounts(t *testing.T) {
	f := newFixture(t)
	atLimit := strings.Repeat("x", gate.MaxDiffSize)
	f.Commit(files{"1": atLimit, "2": atLimit + "x", "3": "\x00"})
	scope := f.scope()
	require.Equal(t, 1, scope.Files[0].Added)
	require.True(t, scope.Files[1].TooLarge)
	require.True(t, scope.Files[2].Binary)
}

func TestOneGateReadsThePolicyOfEachBase(t *testing.T) {
	f := newFixture(t)
	f.Commit(files{gate.PolicyFile: `{"branches": ["release"]}`})
	require.NotNil(t, f.snapshot(), "the base's policy covers main")
	f.Git("push", "-q")
	f.Commit(files{gate.PolicyFile: `{"branches": ["stable"]}`})
	require.Nil(t, f.snapshot(), "neither policy covers main")
	f.Commit(files{gate.PolicyFile: `{"branches": ["main"]}`})
	f.Git("push", "-q")
	f.Commit(files{gate.PolicyFile: `{"branches": ["release"]}`})
	require.NotNil(t, f.snapshot(), "the base's policy covers main again")
}
