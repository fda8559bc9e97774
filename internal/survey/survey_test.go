package survey

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/exempt"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestSurvey(t *testing.T) {
	r := gittest.New(t)
	r.Commit(gittest.Files{"a.py": "a = 1\n"})
	for i := range 12 {
		r.Commit(gittest.Files{"run.sh": fmt.Sprintf("retry %d\nsleep 5\ncp a b\nexit 0\n", i)})
	}
	head := r.Commit(gittest.Files{"README.md": "Hello\n"})
	g := gate.New(r.Open())
	g.Exempt = exempt.Classify
	rules, err := g.Rules()
	require.NoError(t, err)

	var printed strings.Builder
	report, err := Run(t.Context(), g, rules, Options{Head: head, Count: 13, Each: func(c Commit) { c.Print(&printed) }})
	require.NoError(t, err)
	assert.Equal(t, []int{13, 1, 12, 0}, []int{report.Commits, report.Exempt, report.Kinds["reading"], report.Faults})
	assert.Contains(t, printed.String(), "[x]")
	checks, passed := 0, 0
	for _, guesser := range report.Guessers {
		checks, passed = checks+guesser.Checks, passed+guesser.Passed
	}
	assert.Equal(t, 12*trials*len(report.Guessers), checks)
	assert.Less(t, float64(passed), 0.15*float64(checks))

	report, err = Run(t.Context(), g, rules, Options{Head: head, Count: 13, CodeOnly: true})
	require.NoError(t, err)
	assert.Equal(t, 1, report.Commits)
}

// biased always puts the right answer first.
type biased struct{ quiz.Examiner }

func (biased) Name() string { return quiz.Builtin }

func (biased) Write(_ context.Context, req quiz.Request) ([]quiz.Question, error) {
	choices := strings.Fields("a bb c d e f g h")
	return []quiz.Question{{Kind: quiz.Choice, Prompt: fmt.Sprint(len(req.Asked)), Choices: choices, Key: quiz.Key{Choices: []int{0}}}}, nil
}

func TestGuessersExposeABiasedExaminer(t *testing.T) {
	check := &gate.Check{Snapshot: &gate.Snapshot{}, Scope: &gate.Scope{Tier: gate.Small, Files: []gate.File{{Edit: gitx.Edit{Path: "a"}}}}}
	passed := map[string]int{}
	for _, g := range newGuessers() {
		require.NoError(t, g.try(t.Context(), check, biased{}, 1))
		passed[g.Name] = g.Passed
	}
	assert.Equal(t, trials, passed["first"])
	assert.Zero(t, passed["longest"])
}
