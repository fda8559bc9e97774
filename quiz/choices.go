package quiz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// gradeChoices fails, at no cost, on an answer that names no choices.
func gradeChoices(q Question, answer string) (*Grade, error) {
	advice := fmt.Sprintf("give the numbers of all that apply, from 1 to %d, as in 1,3", len(q.Choices))
	if q.Kind == Choice {
		advice = fmt.Sprintf("give one number from 1 to %d", len(q.Choices))
	}
	var picked []int
	for _, field := range strings.FieldsFunc(answer, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;.&[]()", r) }) {
		if n, err := strconv.Atoi(field); err == nil && n >= 1 && n <= len(q.Choices) {
			picked = append(picked, n-1)
		} else if field != "and" {
			return nil, hint.Errorf(advice, "%.40q is not one of the choices", field)
		}
	}
	picked = asSet(picked)
	if len(picked) == 0 || q.Kind == Choice && len(picked) > 1 {
		return nil, hint.Errorf(advice, "the answer names %d choices", len(picked))
	}
	if slices.Equal(picked, asSet(q.Key.Choices)) {
		return &Grade{Verdict: Correct}, nil
	}
	return &Grade{Verdict: Incorrect, Feedback: rightChoices(q)}, nil
}

func asSet(numbers []int) []int { return slices.Compact(slices.Sorted(slices.Values(numbers))) }

// rightChoices gives the key of a closed question.
func rightChoices(q Question) string {
	text := "The answer was:"
	for _, i := range asSet(q.Key.Choices) {
		text += fmt.Sprintf("\n  %d. %s", i+1, q.Choices[i])
	}
	return text
}
