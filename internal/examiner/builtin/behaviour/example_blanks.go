package behaviour

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A blank is what a person is asked to type of an outcome: all of it, or the piece of a long one
// that the code has to work out.
type blank struct {
	answer string
	// frame shows where in the outcome it stands, unless it is all of it.
	frame string
	// within is the piece of the expression that has it, if it is part of that.
	within string
	effort
}

// An effort is what it takes to come by an answer.
type effort int

const (
	// eitherOr is for true or false, and for something or nothing.
	eitherOr effort = iota
	// picked is one of the texts of the input, or 0 or 1.
	picked
	// workedOut is nowhere in the input.
	workedOut
)

// guesses returns about how many answers would seem as likely to someone who does not know the code.
func (e effort) guesses() int { return [...]int{eitherOr: 2, picked: 3, workedOut: 12}[e] }

const (
	gapMark = "[?]"
	// maxBlank characters are typed for one outcome.
	maxBlank = 44
	// Of a structure with more than fewParts, the changed code is bound to name some field.
	fewParts = 12
)

var (
	plainWord  = lazy.Regexp(`[A-Za-z]+|[0-9]+`)
	attribute  = lazy.Regexp(`([\w:-]+)="([^"]*)"`)
	entity     = lazy.Regexp(`&(lt|gt|amp|quot|nbsp);|&#x`)
	isPosition = lazy.Regexp(`\d,\d+:\d`)
	// isStatus matches an expression for an HTTP status, and then one.
	isStatus = lazy.Regexp(`(?i)(status_?(code)?(\(\))?|\.code) [1-5]\d\d$`)
	// soughtCount matches a search for a text that starts with a count.
	soughtCount = lazy.Regexp(`^\w+\.(?:contains|includes)\("(\d+) [a-z][^"]*"\)$`)
	isSentence  = lazy.Regexp(`[a-z]+ [a-z]+ [a-z]+`)
)

// blankOf returns what to ask of an example's outcome, if anything is fair to ask.
func (t theme) blankOf(e example) (blank, bool) {
	source := e.source()
	text, isText := e.Result.Text()
	data, isData := e.Result.Data()
	switch {
	case e.Loosely || e.IsNamed || isData && data == "":
		return blank{}, false
	case e.Outcome == assertion.True && soughtCount().MatchString(e.Subject.Text):
		count := soughtCount().FindStringSubmatch(e.Subject.Text)[1]
		return blank{answer: count, frame: " is true", within: `"` + count + " ", effort: workedOut}, t.canBeTyped(count, `""`)
	case e.IsNull() || slices.Contains([]string{assertion.True, assertion.False, `""`, "[]"}, e.Outcome):
		return blank{answer: e.Outcome}, true
	case isStatus().MatchString(e.Subject.Text + " " + e.Outcome):
		return blank{answer: e.Outcome, effort: map[bool]effort{true: eitherOr, false: picked}[e.Outcome == "200" || walk.Mentions(source, e.Outcome)]}, true
	case isText && t.canBeTyped(strings.Join(strings.Fields(text), " "), source):
		return wholeBlank(e, asLiteral(text), text), true
	case isText:
		return t.gapInText(text, source)
	case isData && strings.Count(data, "{") <= 1 && t.canBeTyped(data, source):
		return wholeBlank(e, data, data), true
	case isData:
		return t.gapInData(e)
	case e.IsValue() && t.canBeTyped(e.Outcome, source):
		return wholeBlank(e, e.Outcome, e.Outcome), true
	}
	return blank{}, false
}

func asLiteral(text string) string {
	literal := strconv.Quote(text)
	if strings.Contains(text, `"`) && !strings.Contains(text, "'") {
		return "'" + strings.ReplaceAll(literal[1:len(literal)-1], `\"`, `"`) + "'"
	}
	return literal
}

// canBeTyped reports whether a value is short, and made of small numbers and of words that the example or the
// changed code has. No message is, which nobody has to know by heart.
func (t theme) canBeTyped(value, source string) bool {
	if len(value) > maxBlank || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '`' || r == '\\' }) {
		return false
	}
	if sentence := isSentence().FindString(value); !strings.Contains(source, sentence) || isPosition().MatchString(value) {
		return false
	}
	shown, texts := plainWord().FindAllString(strings.ToLower(source), -1), strings.Join(quotedText().FindAllString(source, -1), " ")
	return !slices.ContainsFunc(plainWord().FindAllString(entity().ReplaceAllString(value, " "), -1), func(word string) bool {
		n, err := strconv.Atoi(word)
		isCutOut := len(word) > 1 && err != nil && strings.Contains(texts, word)
		return !isCutOut && !slices.Contains(shown, strings.ToLower(word)) && !slices.Contains(shown, strings.TrimLeft(word, "0")) && (err != nil || n >= 20 || !strings.ContainsAny(source, `"'[`)) &&
			!walk.Mentions("true false null None nil Some Ok", word) && !strings.Contains(t.Changed, `"`+word+`"`)
	})
}

// wholeBlank asks for all of a value.
func wholeBlank(e example, answer, value string) blank {
	b, bare := blank{answer: answer, effort: workedOut}, spelling(value)
	switch source := " " + spelling(e.source()) + " "; {
	case bare == "" || slices.ContainsFunc(quotedText().FindAllString(e.source(), -1), func(text string) bool { return spelling(text) == bare }):
		b.effort = eitherOr
	case strings.ContainsAny(value[:1], "[{") && strings.Contains(source, " "+bare+" "):
		b.effort = eitherOr // it is handed back
	case value == "0" || value == "1" || !plainWord().MatchString(value):
		b.effort = picked
	case (len(value) > 1 || answer != value) && strings.Contains(source, " "+strings.Trim(bare, "[] ")+" "):
		b.effort = picked
	}
	return b
}

// gapInText asks for the first value of an attribute in a long text that the code makes out of the input. Any other
// piece of such a text can be told from those around it.
func (t theme) gapInText(text, source string) (blank, bool) {
	for _, found := range attribute().FindAllStringSubmatch(text, -1) {
		name, value := found[1], found[2]
		if !strings.Contains(source, value) && strings.Count(text, name+"=") == 1 && t.canBeTyped(value, source) {
			return blank{answer: asLiteral(value), frame: " has " + quote(name+"="+gapMark), effort: workedOut}, true
		}
	}
	return blank{}, false
}

// gapInData asks for the field of a structure that the edit altered in the test, or else speaks of.
func (t theme) gapInData(e example) (best blank, found bool) {
	most := 0
	for _, part := range e.Result.Parts() {
		key, value, isField := strings.Cut(part, ": ")
		if !isField || !plainName().MatchString(key) || strings.ContainsAny(key, `"(`) || value == "…" || strings.Contains(e.source(), part) || !t.canBeTyped(value, e.source()) {
			continue
		}
		points := 4*count(e.earlier.IsLike(e.Result) && e.earlier.Lacks(part)) + 2*shared(stemsOf(key), t.said) + count(walk.Mentions(t.Changed, key))
		if b := wholeBlank(e, value, value); points > count(len(e.Result.Parts()) > fewParts) && points+int(b.effort) > most {
			if b.frame = " has " + quote(key+": "+gapMark); isYesOrNo(value) {
				b.effort = eitherOr
			}
			best, most = b, points+int(b.effort)
		}
	}
	return best, most > 0
}
