package walk

import (
	"slices"
	"strings"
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
		add("object", "number")
		return out
	}
	if others := s.alternatives(d); len(others) > 0 {
		d.words = slices.Concat(others, others)[:2]
		add(others...)
	}
	words := s.wordsOf(d)
	add(words[0])
	for _, v := range out[:min(2, len(out))] {
		if d.uses&asPadded != 0 {
			add(" "+v.str, v.str+" ")
		}
		if d.uses&asCased != 0 {
			add(strings.ToUpper(v.str), strings.ToLower(v.str))
		}
	}
	if d.uses&asPeer != 0 || d.wide {
		add(words[1])
	}
	if d.uses&(asTruth|asEmptiness|asSize) != 0 || d.uses&asPeer != 0 && d.uses&asPart == 0 {
		add("")
	}
	if d.uses&(asTruth|asNull) == asTruth|asNull {
		add("0", " ")
	}
	if d.uses&asPadded != 0 {
		add(" ")
	}
	for _, n := range d.sizes {
		if letters := "abcdefghijkl"; n <= len(letters) {
			add(letters[:n])
		}
	}
	return out
}

// The functions below suggest texts in which to look for a part: some that hold
// it, and some that a hurried reader would take to.

func startingWith(part, filler string) []string {
	return append([]string{part + filler, filler + part}, nearly(part, func(near string) string { return near + filler })...)
}

func endingWith(part, filler string) []string {
	near := nearly(part, func(near string) string { return filler + near })
	if len(part) > 1 {
		near[1] = filler + part[1:]
	}
	return append([]string{filler + part, part + filler}, near...)
}

func holding(part, filler string) []string {
	return append([]string{filler + part + "y", part + filler, filler + part}, nearly(part, func(near string) string { return filler + near })...)
}

// nearly returns a part by itself and, placed, cut short and in capitals.
func nearly(part string, place func(string) string) []string {
	near := []string{part}
	if len(part) > 1 {
		near = append(near, place(part[:len(part)-1]))
	}
	if upper := strings.ToUpper(part); upper != part {
		near = append(near, place(upper))
	}
	return near
}

func separated(sep, _ string) []string {
	return []string{"a" + sep + "b", "a" + sep + "b" + sep + "c", "a" + sep, sep + "b"}
}

// paddedWith suggests texts from whose ends any of some characters are trimmed.
func paddedWith(characters, filler string) []string {
	if characters == "" {
		return nil
	}
	first, last := characters[:1], characters[len(characters)-1:]
	return []string{first + filler, filler + last, first + last + filler + last}
}
