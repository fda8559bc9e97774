package survey

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// trials is how many checks each guesser takes of each commit.
const trials = 3

// A Guesser answers without looking at the code, until it passes or meets a
// cool-down.
type Guesser struct {
	Name   string `json:"name"`
	Checks int    `json:"checks"`
	Passed int    `json:"passed"`

	// choose returns the indexes of the choices to give.
	choose func(rng *rand.Rand, q *quiz.Shown) []int
}

func newGuessers() []Guesser {
	return []Guesser{
		{Name: "random", choose: chooseAtRandom},
		{Name: "first", choose: func(*rand.Rand, *quiz.Shown) []int { return []int{0} }},
		{Name: "longest", choose: best(func(choice string, _ []string) int { return len(choice) })},
		{Name: "shortest", choose: best(func(choice string, _ []string) int { return -len(choice) })},
		{Name: "typical", choose: best(likeness)},
		{Name: "all", choose: func(rng *rand.Rand, q *quiz.Shown) []int {
			if q.Kind == quiz.Choice {
				return chooseAtRandom(rng, q)
			}
			return rng.Perm(len(q.Choices))
		}},
	}
}

func chooseAtRandom(rng *rand.Rand, q *quiz.Shown) []int {
	if q.Kind == quiz.Choice {
		return []int{rng.IntN(len(q.Choices))}
	}
	for {
		if chosen := slices.DeleteFunc(rng.Perm(len(q.Choices)), func(int) bool { return rng.IntN(2) == 0 }); len(chosen) > 0 {
			return chosen
		}
	}
}

// best makes a strategy that gives the one choice with the highest score.
func best(score func(choice string, all []string) int) func(*rand.Rand, *quiz.Shown) []int {
	return func(_ *rand.Rand, q *quiz.Shown) []int {
		top := slices.MaxFunc(q.Choices, func(a, b string) int { return score(a, q.Choices) - score(b, q.Choices) })
		return []int{slices.Index(q.Choices, top)}
	}
}

// likeness counts how many of a choice's words the choices share, in percent.
func likeness(choice string, all []string) int {
	words, shared := strings.Fields(choice), 0
	for _, other := range all {
		for _, word := range words {
			if slices.Contains(strings.Fields(other), word) {
				shared++
			}
		}
	}
	return 100 * shared / max(len(words), 1)
}

// commonValues are what a guesser types, one or two at a time.
var commonValues = []string{"true", "false", "0", "1", "-1", "null", `""`, "error"}

func (g *Guesser) answer(rng *rand.Rand, q *quiz.Shown) string {
	var parts []string
	if cases, letters := behaviour.Sorted(q.Prompt); cases != nil {
		for range cases {
			parts = append(parts, letters[g.choose(rng, &quiz.Shown{Kind: quiz.Choice, Choices: letters})[0]])
		}
	} else if q.Kind == quiz.Text {
		for range 1 + rng.IntN(2) {
			parts = append(parts, commonValues[rng.IntN(len(commonValues))])
		}
	} else {
		for _, index := range g.choose(rng, q) {
			parts = append(parts, strconv.Itoa(index+1))
		}
	}
	return strings.Join(parts, ", ")
}

func (g *Guesser) try(ctx context.Context, check *gate.Check, examiner quiz.Examiner, seed uint64) error {
	for trial := range uint64(trials) {
		rng := rand.New(rand.NewPCG(seed, trial))
		passed, err := g.sit(ctx, rng, quiz.Rehearse(check, quiz.Options{Examiner: seeded{examiner, rng}}))
		if err != nil {
			return err
		}
		if g.Checks++; passed {
			g.Passed++
		}
	}
	return nil
}

func (g *Guesser) sit(ctx context.Context, rng *rand.Rand, session *quiz.Session) (passed bool, err error) {
	const mostAnswers = 50 // an ambiguous one is free, so there has to be an end
	for range mostAnswers {
		view, err := session.Next(ctx)
		if err != nil || view.Over() || !view.CoolUntil.IsZero() {
			return view.Over(), err
		}
		if _, err := session.Answer(ctx, view.Question.ID, g.answer(rng, view.Question)); err != nil {
			return false, err
		}
	}
	return false, nil
}

// seeded replaces a check's private seeds, so that a survey can be repeated.
type seeded struct {
	quiz.Examiner
	rng *rand.Rand
}

func (s seeded) Write(ctx context.Context, req quiz.Request) ([]quiz.Question, error) {
	req.Seed = s.rng.Uint64()
	return s.Examiner.Write(ctx, req)
}
