package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// Repeats reports whether the explanation of an earlier behaviour question gives
// a later one away. It goes by the code and the values, whatever their order and
// wording, since an earlier question's key is not kept.
func Repeats(earlier, later quiz.Question) bool {
	before, askedBefore := settingOf(earlier)
	after, asked := settingOf(later)
	switch {
	case earlier.Path != later.Path || !slices.Equal(before, after):
		return false
	case !isAboutCases(askedBefore) && !isAboutCases(asked):
		return true // both are about one run, and the explanation traced it
	}
	unseen := slices.DeleteFunc(slices.Clone(later.Choices), func(c string) bool { return slices.Contains(earlier.Choices, c) })
	return len(later.Choices) > 0 && len(unseen) < 2
}

// settingOf splits a prompt into its last line, which asks, and the rest, sorted.
func settingOf(q quiz.Question) (setting []string, ask string) {
	lines := strings.Split(q.Prompt, "\n")
	if head, rest, compared := strings.Cut(lines[0], " (before: "); compared {
		_, tail, _ := strings.Cut(rest, ")")
		lines[0] = head + tail
	}
	return slices.Sorted(slices.Values(lines[:len(lines)-1])), lines[len(lines)-1]
}

// isAboutCases reports whether a question's values are in its options.
func isAboutCases(ask string) bool {
	return strings.HasPrefix(ask, "Select every case ") || strings.HasPrefix(ask, "Select every call ")
}
