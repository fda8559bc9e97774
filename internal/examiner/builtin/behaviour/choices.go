package behaviour

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// minAnswers is how many equally likely answers a choice question needs.
const minAnswers = 8

// A hand is the options of a select-all question.
type hand[T any] struct {
	options []T
	key     []int
	// inverted is set if the question asks for the options that are not so.
	inverted bool
	// answers is how many keys could have been dealt, each as likely as this.
	answers int
}

// deal draws the key first, evenly from all that the two pools can fill, and
// then fills it from the front of each pool. Every hand holds the first of both
// pools, so selecting everything or nothing is never right. It reports false if
// there would be too few possible keys.
func deal[T any](rng *rand.Rand, yes, no []T, invertible bool) (hand[T], bool) {
	size, masks := keysFor(len(yes), len(no), false)
	if len(masks) < 10 && invertible {
		size, masks = keysFor(len(yes), len(no), true)
	}
	if len(masks) < minAnswers {
		return hand[T]{}, false
	}
	mask := masks[rng.IntN(len(masks))]
	right := bits.OnesCount(mask)
	h := hand[T]{answers: len(masks), inverted: right > len(yes) || size-right > len(no)}
	if h.inverted {
		yes, no = no, yes
	}
	yes, no = shuffled(rng, yes[:right]), shuffled(rng, no[:size-right])
	for i := range size {
		if mask>>i&1 == 1 {
			h.options, h.key, yes = append(h.options, yes[0]), append(h.key, i), yes[1:]
		} else {
			h.options, no = append(h.options, no[0]), no[1:]
		}
	}
	return h, true
}

// keysFor returns the number of options, four or five, that allows most keys,
// and those keys as bit masks.
func keysFor(yes, no int, invertible bool) (size int, masks []uint) {
	for n := 4; n <= 5; n++ {
		var fit []uint
		for mask := uint(1); mask < 1<<n-1; mask++ {
			if k := bits.OnesCount(mask); k <= yes && n-k <= no || invertible && k <= no && n-k <= yes {
				fit = append(fit, mask)
			}
		}
		if len(fit) > len(masks) {
			size, masks = n, fit
		}
	}
	return size, masks
}

func shuffled[T any](rng *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// reshuffle returns a question with its choices in another order.
func reshuffle(q quiz.Question, rng *rand.Rand) quiz.Question {
	choices, key := q.Choices, q.Key.Choices
	q.Choices, q.Key.Choices = nil, nil
	for to, from := range rng.Perm(len(choices)) {
		q.Choices = append(q.Choices, choices[from])
		if slices.Contains(key, from) {
			q.Key.Choices = append(q.Key.Choices, to)
		}
	}
	return q
}

func allDifferent(texts []string) bool {
	return distinctIn(texts) == len(texts)
}

func distinctIn(texts []string) int { return len(slices.Compact(slices.Sorted(slices.Values(texts)))) }
