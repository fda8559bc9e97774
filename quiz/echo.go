package quiz

import (
	"slices"
	"strings"
	"unicode"
)

// noAnswer says why a typed text is no answer at all, or returns "". Said is the
// feedback that the person has had so far.
func noAnswer(q Question, answer string, asked []Question, said []string) string {
	prompts := []string{q.Prompt}
	for _, earlier := range asked {
		prompts = append(prompts, earlier.Prompt)
	}
	words := wordsOf(answer)
	// A computed key can be a bare value, such as "" or [], or one that the
	// question or an explanation happens to hold.
	isValue := q.Examiner == Builtin && len(words) < longEnough
	switch {
	case len(words) == 0 && (!isValue || !strings.ContainsAny(answer, "\"'`[]{}()")):
		return "That answer is empty, or only punctuation."
	case len(words) > 0 && slices.ContainsFunc(prompts, func(prompt string) bool { return slices.Equal(words, wordsOf(prompt)) }):
		return "That answer only repeats the question."
	case !isValue && echoes(words, prompts, said):
		return "That answer only repeats the question or earlier feedback."
	}
	return ""
}

// An answer with fewer words than longEnough may well be a phrase that the
// question offers. A copy is found by its runs of three words.
const (
	longEnough = 8
	runLength  = 3
)

// echoes reports whether the words are copied from the prompt and the feedback.
// One word added to the prompt can be the answer; a few added to feedback only
// disguise it.
func echoes(words, prompts, said []string) bool {
	isCopy := func(feedback string) bool {
		theirs, ours := " "+strings.Join(wordsOf(feedback), " ")+" ", " "+strings.Join(words, " ")+" "
		return theirs == ours || len(words) >= 2*runLength && strings.Contains(theirs, ours)
	}
	if len(words) < longEnough {
		return len(words) > 1 && slices.ContainsFunc(said, isCopy)
	}
	return copied(words, slices.Concat(said, prompts)) == len(words) || copied(words, said)*100 >= len(words)*85
}

// copied counts the words that are in a run which one of the sources has too.
func copied(words, sources []string) int {
	runs := map[[runLength]string]bool{}
	for _, source := range sources {
		for w := wordsOf(source); len(w) >= runLength; w = w[1:] {
			runs[[runLength]string(w)] = true
		}
	}
	count, end := 0, 0
	for i := 0; i+runLength <= len(words); i++ {
		if runs[[runLength]string(words[i:])] {
			count += i + runLength - max(i, end)
			end = i + runLength
		}
	}
	return count
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
