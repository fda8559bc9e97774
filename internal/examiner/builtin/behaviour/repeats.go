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
	before, seen := settingOf(earlier)
	after, cases := settingOf(later)
	switch {
	case earlier.Path != later.Path || !slices.Equal(before, after):
		return false
	case len(seen)+len(cases) == 0:
		return true // both are about one run, and the explanation traced it
	}
	unseen := slices.DeleteFunc(slices.Clone(cases), func(c string) bool { return slices.Contains(seen, c) })
	return len(cases) > 0 && len(unseen) < 2
}

// settingOf returns the sorted lines of a prompt that set the scene, and the cases
// of a question that has several.
func settingOf(q quiz.Question) (setting, cases []string) {
	words := listingIn(q.Prompt)
	scene, _, _ := strings.Cut(q.Prompt, "\n"+words.heading+"\n")
	lines := strings.Split(scene, "\n")
	if head, rest, compared := strings.Cut(lines[0], " (before: "); compared {
		_, tail, _ := strings.Cut(rest, ")")
		lines[0] = head + tail
	}
	if cases, _ = Sorted(q.Prompt); words != ofCases {
		cases = nil // they are of one run
	} else if cases == nil {
		ask := lines[len(lines)-1]
		if lines = lines[:len(lines)-1]; strings.HasPrefix(ask, "Select every case ") || strings.HasPrefix(ask, "Select every call ") {
			cases = q.Choices
		}
	}
	return slices.Sorted(slices.Values(lines)), cases
}
