package builtin

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// A claim is one fact about an edit, which can be told truly or falsely.
type claim struct {
	truth string
	lies  []string
	// evidence says where the fact can be seen.
	evidence string
	cite     quiz.Cite
}

// Four claims make fifteen possible answers.
const minClaims, maxClaims = 4, 5

// selectAll writes a select-all question. Which claims are told truly is drawn
// first, evenly among the non-empty sets, and owes nothing to their wording. So
// no rule that ignores the code does better than chance.
func selectAll(rng *rand.Rand, prompt string, claims []claim) (quiz.Question, bool) {
	claims = slices.Clone(claims[:min(len(claims), maxClaims)])
	if len(claims) < minClaims {
		return quiz.Question{}, false
	}
	q := quiz.Question{Kind: quiz.Choices, Prompt: prompt}
	for _, c := range claims {
		q.Cites = addCite(q.Cites, c.cite)
	}
	rng.Shuffle(len(claims), func(i, j int) { claims[i], claims[j] = claims[j], claims[i] })
	told := 1 + rng.IntN(1<<len(claims)-1)
	var explanation []string
	for i, c := range claims {
		choice, verdict := c.lies[rng.IntN(len(c.lies))], "false"
		if told>>i&1 == 1 {
			choice, verdict = c.truth, "true"
			q.Key.Choices = append(q.Key.Choices, i)
		}
		if slices.Contains(q.Choices, choice) {
			return quiz.Question{}, false
		}
		q.Choices = append(q.Choices, choice)
		explanation = append(explanation, fmt.Sprintf("%d is %s: %s", i+1, verdict, c.evidence))
	}
	q.Key.Explanation = strings.Join(explanation, "\n")
	return q, true
}

// addCite joins a citation to one nearby, so that they are shown as one passage.
func addCite(cites []quiz.Cite, cite quiz.Cite) []quiz.Cite {
	const near = 6
	if cite.Start == 0 {
		return cites
	}
	for i, c := range cites {
		if c.Old == cite.Old && cite.Start <= c.End+near && c.Start <= cite.End+near {
			cites[i].Start, cites[i].End = min(c.Start, cite.Start), max(c.End, cite.End)
			return cites
		}
	}
	return append(cites, cite)
}

// oneFrom makes a claim out of statements of which exactly one
// is true: that at index holds.
func oneFrom(evidence string, holds int, statements ...string) claim {
	return claim{truth: statements[holds], lies: slices.Delete(slices.Clone(statements), holds, holds+1), evidence: evidence}
}

// either makes a claim out of a statement and its opposite.
func either(evidence string, holds bool, statement, opposite string) claim {
	if holds {
		return oneFrom(evidence, 0, statement, opposite)
	}
	return oneFrom(evidence, 1, statement, opposite)
}

func shuffled[T any](rng *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
