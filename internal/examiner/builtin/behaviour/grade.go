package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// Grade judges a typed answer to one of this package's questions. It forgives
// quotes, spacing, separators and a few words such as "before" and "now". An
// answer that it cannot read is ambiguous, by a test that never depends on how
// near the answer is.
func Grade(q quiz.Question, answer string) quiz.Grade {
	if _, letters := Sorted(q.Prompt); len(letters) > 0 {
		return gradeWays(q, letters[len(letters)-1], answer)
	}
	if strings.HasSuffix(q.Prompt, inTurn) {
		return gradeInTurn(q.Key.Points, answer)
	}
	values, same := readValues(answer), sameValue
	if _, names, isOrder := strings.Cut(q.Prompt, inOrder); isOrder {
		for i, v := range values {
			v, _, _ = strings.Cut(strings.Trim(v, `"'`), "(")
			values[i] = code.LastName(v)
		}
		same = func(a, b string) bool {
			return strings.EqualFold(strings.TrimSuffix(a, "!"), strings.TrimSuffix(b, "!"))
		}
		offered := append(readValues(names), "none")
		unknown := func(v string) bool {
			return !slices.ContainsFunc(offered, func(name string) bool { return same(name, v) })
		}
		if len(values) == 0 || slices.ContainsFunc(values, unknown) {
			return quiz.Grade{Verdict: quiz.Ambiguous, Feedback: "Type only names from the list, with commas between them."}
		}
	} else if len(values) != len(q.Key.Points) {
		feedback := "Type just the value. Put a string in quotes."
		if len(q.Key.Points) > 1 {
			feedback = "Type two values with a comma between them: the old one, then the new. Put strings in quotes."
		}
		return quiz.Grade{Verdict: quiz.Ambiguous, Feedback: feedback}
	}
	if slices.EqualFunc(values, q.Key.Points, same) {
		return quiz.Grade{Verdict: quiz.Correct}
	}
	return quiz.Grade{Verdict: quiz.Incorrect}
}

// gradeWays judges the letters that are typed for each of a question's cases.
func gradeWays(q quiz.Question, last, answer string) quiz.Grade {
	count := len(q.Key.Points)
	ways := readWays(answer, last, count, strings.HasSuffix(q.Prompt, noMark))
	switch {
	case len(ways) != count || strings.ContainsFunc(strings.Join(ways, ""), func(r rune) bool { return r < 'A' || string(r) > last }):
		return quiz.Grade{Verdict: quiz.Ambiguous, Feedback: fmt.Sprintf("Type %d answers from A to %s, with commas between them.", count, last)}
	case slices.Equal(ways, q.Key.Points):
		return quiz.Grade{Verdict: quiz.Correct}
	}
	return quiz.Grade{Verdict: quiz.Incorrect}
}

// readWays splits an answer into groups of letters, each sorted. It goes by the cases'
// numbers or by commas, or else by spaces, or else takes a letter for each case.
func readWays(answer, last string, count int, lastIsNone bool) []string {
	answer = strings.NewReplacer("CASE", "", "AND", "", "THEN", "").Replace(strings.ToUpper(answer))
	if lastIsNone {
		answer = strings.NewReplacer("NONE OF THESE", last, "NONE", last, "NOTHING", last).Replace(answer)
	}
	var ways []string
	for _, separators := range []string{"1234", ",;\n", ",;\n \t", ""} {
		parts := strings.FieldsFunc(answer, func(r rune) bool { return strings.ContainsRune(separators, r) })
		if ways = nil; separators == "" {
			parts = strings.Split(answer, "")
		}
		for _, part := range parts {
			if letters := slices.DeleteFunc([]rune(part), func(r rune) bool { return !unicode.IsLetter(r) }); len(letters) > 0 {
				slices.Sort(letters)
				ways = append(ways, string(letters))
			}
		}
		if len(ways) == count || separators != "1234" && strings.ContainsAny(answer, ",;") {
			break
		}
	}
	return ways
}

// textOrMark matches a text in quotes, and outside one an arrow or a backtick.
var textOrMark = lazy.Regexp("\"[^\"]*\"|'[^']*'|→|[-=]>|`")

// readValues splits an answer into values, keeping quotes and brackets whole.
func readValues(answer string) []string {
	answer = textOrMark().ReplaceAllStringFunc(strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(answer), func(found string) string {
		return cmp.Or(map[string]string{"`": " ", "→": ",", "->": ",", "=>": ","}[found], found)
	})
	answer = strings.TrimSuffix(strings.TrimSpace(answer), ".")
	var values []string
	var quote rune
	depth, start := 0, 0
	for i, r := range answer + " " {
		switch {
		case quote != 0 && i < len(answer):
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case (depth <= 0 || i == len(answer)) && strings.ContainsRune(" \t\r\n,;", r):
			values, start = append(values, answer[start:i]), i+1
		}
	}
	values = slices.DeleteFunc(values, func(v string) bool { return v == "" })
	if len(values) == 4 && isWord(values[0], "now") && isWord(values[2], "before was") {
		values = slices.Concat(values[2:], values[:2])
	}
	return slices.DeleteFunc(values, func(v string) bool {
		return isWord(v, "before after now then and was is it old new returns returned = / -")
	})
}

func isWord(v, words string) bool {
	return slices.Contains(strings.Fields(words), strings.ToLower(strings.TrimSuffix(v, ":")))
}

// sameValue reports whether a typed value is the expected one.
func sameValue(typed, want string) bool {
	if open := strings.IndexAny(want, `(["'`); open >= 0 && (want[open] == '(' || want[open] == '[') {
		at := strings.IndexAny(typed, "([")
		if at < 0 || len(typed) < at+2 || !strings.EqualFold(typed[:at], want[:open]) {
			return false
		}
		return slices.EqualFunc(readValues(typed[at+1:len(typed)-1]), readValues(want[open+1:len(want)-1]), sameValue)
	}
	if text, isText := unquote(want); isText {
		typed, _ = unquote(typed)
		return typed == text
	}
	a, errA := strconv.ParseFloat(typed, 64)
	b, errB := strconv.ParseFloat(want, 64)
	const nulls = "nil null none"
	return errA == nil && errB == nil && a == b || strings.EqualFold(typed, want) || isWord(typed, nulls) && isWord(want, nulls)
}

func unquote(s string) (string, bool) {
	if len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return s[1 : len(s)-1], true
	}
	return s, false
}
