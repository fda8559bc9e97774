package gate_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
)

// TestEveryEditThatLandsIsAccountedFor plays days of random git work, and audits
// each push that the gate lets through against a record of its own.
func TestEveryEditThatLandsIsAccountedFor(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			d := &day{fixture: newFixture(t), random: rand.New(rand.NewPCG(seed, 1)), passed: map[string][]gitx.Edit{}}
			d.Write(files{gate.PolicyFile: `{"branches": ["main", "topic*"]}`, gate.IgnoreFile: "*.out\n"})
			d.Git("branch", "topic")
			d.Git("clone", "-q", d.Remote, "../theirs")
			for range 60 {
				d.step()
			}
			require.Positive(t, d.audited)
		})
	}
}

type day struct {
	*fixture
	random *rand.Rand
	// passed holds, by destination, the edits that the person was shown and passed.
	passed  map[string][]gitx.Edit
	audited int
}

// edit draws from few versions, so that old blobs come back.
func (d *day) edit() files {
	names := []string{"a.go", "b.go", "c.go", "notes.md", "build.out"}
	name := names[d.random.IntN(len(names))]
	return files{name: fmt.Sprintln(name, d.random.IntN(4))}
}

func (d *day) step() {
	switch d.random.IntN(14) {
	case 0, 1, 2:
		d.Commit(d.edit())
	case 3:
		if d.Git("rev-list", "--count", "HEAD") != "1" {
			d.Stage(d.edit())
			d.Git("commit", "-q", "--amend", "--allow-empty", "-m", "Amended")
		}
	case 4:
		theirs := d.At(d.Dir + "/../theirs")
		theirs.Git("fetch", "-q")
		theirs.Git("reset", "-q", "--hard", "origin/main")
		theirs.Commit(d.edit())
		theirs.Git("push", "-q")
		d.Git("fetch", "-q")
	case 5:
		d.Git("rebase", "-q", "-X", "theirs", "origin/main")
	case 6:
		d.Git("merge", "-q", "--no-edit", "-X", "ours", "origin/main")
	case 7:
		d.Git("switch", "-q", []string{"main", "topic", "topic"}[d.random.IntN(3)])
	case 8:
		if d.Git("rev-list", "--count", "HEAD") != "1" {
			d.Git("reset", "-q", "--hard", "HEAD~")
		}
	case 9, 10:
		d.check()
	default:
		if s := d.check(); s != nil {
			d.audit(s)
			d.Git("push", "-q", "--force", "origin", "HEAD")
		}
	}
}

// check takes the next push through the gate, passing whatever it asks.
func (d *day) check() *gate.Snapshot {
	s := d.snapshot()
	if s == nil {
		return nil
	}
	_, err := d.gate.Decide(d.t.Context(), []*gate.Snapshot{s}, func(_ context.Context, open []*gate.Check) error {
		d.passed[s.Ref] = append(d.passed[s.Ref], open[0].Scope.Edits()...)
		d.pass(open[0], gate.Pass{})
		return nil
	})
	require.NoError(d.t, err)
	return s
}

func (d *day) audit(s *gate.Snapshot) {
	ctx := d.t.Context()
	edits, err := d.gate.Repo.Edits(ctx, s.Base, s.Head)
	require.NoError(d.t, err)
	trunk, err := d.gate.Repo.Tree(ctx, d.Git("merge-base", "HEAD", "origin/main"))
	require.NoError(d.t, err)
	for _, e := range edits {
		if !strings.HasSuffix(e.Path, ".go") {
			continue // ignored or exempt
		}
		d.audited++
		reached := map[gitx.Side]bool{e.Old: true}
		if s.Ref != "refs/heads/main" {
			reached[trunk[e.Path]] = true
		}
		for range d.passed[s.Ref] {
			for _, passed := range d.passed[s.Ref] {
				if passed.Path == e.Path && reached[passed.Old] {
					reached[passed.New] = true
				}
			}
		}
		require.True(d.t, reached[e.New], "%s reached %s unexplained", e.Path, s.Ref)
	}
}
