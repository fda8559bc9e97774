package walk

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// texts lists the texts worth trying for an input.
func (s *Scene) texts(d *domain) []value {
	out := d.samplesOf(text)
	add := func(texts ...string) {
		for _, t := range texts {
			if !slices.ContainsFunc(out, func(v value) bool { return v.str == t }) {
				out = append(out, textOf(t))
			}
		}
	}
	if d.closed {
		if add("object"); len(out) < 2 {
			add("number")
		}
		return out
	}
	if traps := d.traps(); len(traps) > 0 && d.heat == 0 {
		out = nil
		add(traps...)
		return out
	}
	if others := s.alternatives(d); len(others) > 0 {
		d.words = slices.Concat(others, others)[:2]
		add(others...)
	}
	words := s.wordsBeside(d, out)
	add(words[0])
	add(d.marked()...)
	if first := out[0].str; len(first) > 1 && strings.ContainsAny(first[len(first)-1:], ":/=") && d.uses&^asNull == asText {
		add(first+words[0], first[:len(first)-1]) // it reads as a prefix, which an equality does not test
	}
	for _, v := range out[:min(2, len(out))] {
		if d.uses&asPadded != 0 {
			add(" "+v.str, v.str+" ")
		}
		if d.uses&asCased != 0 {
			add(strings.ToUpper(v.str), strings.ToLower(v.str))
		}
	}
	add(d.piecesInOtherCases()...)
	if d.uses&(asPeer|asKey) != 0 || d.wide {
		add(words[1])
	}
	if d.uses&(asTruth|asEmptiness|asSize) != 0 || d.uses&asPeer != 0 && d.uses&asPart == 0 {
		add("")
	}
	if d.uses&(asTruth|asNull) == asTruth|asNull {
		add("0", " ")
	}
	if d.uses&asPadded != 0 {
		add(blanks(d.label, words[0])...)
	}
	for _, n := range d.sizes {
		if letters := "abcdefghijkl"; n <= len(letters) {
			add(letters[:n])
		}
	}
	return out
}

// piecesInOtherCases suggests texts for code that cuts one and folds the case of its first piece.
func (d *domain) piecesInOtherCases() (texts []string) {
	for _, v := range d.samplesOf(text) {
		if d.uses&asCased != 0 && d.separator != "" && strings.HasSuffix(v.str, d.separator+"b") {
			texts = append(texts, strings.ToUpper(v.str), strings.ToLower(v.str))
		}
	}
	return texts
}

// blanks suggests texts that trimming leaves nothing of, and for a line one with its ending.
func blanks(label, word string) []string {
	if slices.Contains(nameWords(label), "line") {
		return []string{" ", "\n", word + "\n"}
	}
	return []string{" "}
}

// The functions below suggest texts in which to look for a part: some that hold
// it, and some that a hurried reader would take to.

func startingWith(part, filler string) []string {
	if slices.Contains(vocabulary()["scheme"], filler) {
		return append([]string{joined(filler, part)}, nearly(part)...)
	} else if strings.HasPrefix(filler, "/") && (strings.HasSuffix(part, "://") || part == "http" || part == "https") {
		scheme := strings.TrimSuffix(part, "://")
		return []string{scheme + "://a.org", "a.org/" + part, "http://a.org", scheme + ":a.org", strings.ToUpper(scheme) + "://a.org"}
	}
	return append([]string{joined(part, filler), joined(filler, part)}, nearly(part)...)
}

func endingWith(part, filler string) []string {
	if isHost := slices.Contains(vocabulary()["host"], strings.TrimPrefix(part, ".")); isHost {
		return []string{"my" + part, "www." + strings.TrimPrefix(part, "."), part + ".net", part}
	}
	return append([]string{joined(filler, part), joined(part, filler)}, nearly(part)...)
}

func holding(part, filler string) []string {
	if slices.Contains(subjects()["content type"], filler) && strings.ContainsFunc(part, unicode.IsLetter) {
		return mediaTypesWith(part)
	}
	tail := "end"
	if strings.Contains(filler, " ") {
		tail = "try again"
	} else if strings.ContainsAny(part[max(0, len(part)-1):], "/=.") {
		tail = "2"
	}
	return append([]string{joined(joined(filler, part), tail), joined(part, filler), joined(filler, part)}, nearly(part)...)
}

// mediaTypesWith completes a part of a media type, with a parameter and without.
func mediaTypesWith(part string) []string {
	whole := part
	switch kind := strings.TrimSuffix(part, "/"); {
	case Mentions("text image audio video application multipart", kind):
		whole = kind + "/example"
	case strings.HasPrefix(part, "charset"):
		return []string{"text/html;charset=utf-8"}
	case !strings.Contains(part, "/"):
		whole = "application/" + part
	}
	return []string{whole + ";v=2", whole}
}

// joined puts two texts together, with a dash if they would run into one word, between
// schemes a plus, and between the parts of a message a colon.
func joined(a, b string) string {
	isWord := characterTests["isAlphanumeric"]
	switch schemes := vocabulary()["scheme"]; {
	case a == "" || b == "" || unicode.IsDigit(rune(a[len(a)-1])) && len(b) <= 2 || !isWord(rune(a[len(a)-1])) || !isWord(rune(b[0])):
		return a + b
	case slices.Contains(schemes, a) || slices.Contains(schemes, b):
		return a + "+" + b
	case strings.Contains(a+b, " "):
		return a + ": " + b
	case len(b) > 1 && unicode.IsLower(rune(a[len(a)-1])) && unicode.IsUpper(rune(b[0])) && unicode.IsLower(rune(b[1])):
		return a + b
	}
	return a + "-" + b
}

// nearly returns a part by itself and, if it is short, cut shorter and in capitals.
func nearly(part string) []string {
	near := []string{part}
	if len(part) > 1 && len(part) <= shortPart {
		near = append(near, part[:len(part)-1])
	}
	if upper := strings.ToUpper(part); upper != part && len(part) <= shortPart {
		near = append(near, upper)
	}
	return near
}

// shortPart is the length past which a misspelt text would only test eyesight.
const shortPart = 6

func repeatedAtEnds(part, filler string) []string {
	return []string{part + filler + part, part + part + part + filler + part + part}
}

func separated(sep, _ string) []string {
	return []string{"a" + sep + "b", "a" + sep + "b" + sep + "c", "a" + sep, sep + "b"}
}

// takenForAffix suggests texts for a trim whose characters read as a prefix or a suffix: words that lose more than that.
func takenForAffix(characters, filler string) []string {
	texts := []string{characters + filler, filler + characters}
	for word := range strings.FieldsSeq("abc test data happy notes red json log web shop view") {
		isEaten := func(end string) bool {
			return strings.Contains(characters, end) && strings.Trim(word, characters) != ""
		}
		if isSuffix := characters[0] == '.' || characters[0] == '_'; isSuffix && isEaten(word[len(word)-1:]) {
			return append(texts, word+characters)
		} else if !isSuffix && isEaten(word[:1]) {
			return append(texts, characters+word)
		}
	}
	return texts
}

// paddedWith suggests texts from whose ends any of some characters are trimmed.
func paddedWith(characters, filler string) []string {
	if characters == "" {
		return nil
	}
	first, last := characters[:1], characters[len(characters)-1:]
	if len(characters) > 1 && strings.ContainsFunc(characters, unicode.IsLetter) {
		return takenForAffix(characters, filler)
	}
	return []string{first + filler, filler + last, first + last + filler + last + last}
}

// wordsBeside returns two texts for an input that are none of those that the code knows.
func (s *Scene) wordsBeside(d *domain, known []value) []string {
	words := s.wordsOf(d)
	if d.isLetterOfText() {
		return []string{"a", "z"}
	} else if d.uses&^asNull == asText && len(known) > 0 && natureOf(d.label) != text && words[0] == s.words[0] {
		return []string{"other", "another"} // it is one of a few tags, most likely
	}
	return words
}

// isLetterOfText reports whether an input is taken from a position or named as a character, and only ever held against single characters.
func (d *domain) isLetterOfText() bool {
	known := d.samplesOf(text)
	return (pickedByPosition().MatchString(d.label) || Mentions("c ch char", d.label)) && d.uses&^asNull == asText && len(known) > 0 && !slices.ContainsFunc(known, func(v value) bool { return len(v.str) != 1 })
}

var pickedByPosition = lazy.Regexp(`\[(-?\d+|[ij]|pos|[\w.]+ - 1)\]$`)
