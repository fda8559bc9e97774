package walk

import "slices"

// A position is where in an input's text a character or a slice was taken from.
type position struct {
	of *domain
	at int
}

// A mark is what code looks for at one position of a text, as in s[1] == '-'.
type mark struct {
	at   int
	text string
}

// Every subset of a text's marks is tried, so there are few, near its start.
const maxMarks, maxMarked = 3, 6

// positionIn returns nil unless a text is an input as it was given.
func positionIn(object value, at int) *position {
	if object.from == nil || object.derived {
		return nil
	}
	return &position{object.from, at}
}

// learn records that what stands at a position is compared with a literal.
func (p *position) learn(literal value) {
	if p == nil || literal.from != nil || literal.derived || literal.kind != text && literal.kind != char {
		return
	}
	found := mark{p.at, literal.asText()}
	if len(p.of.marks) < maxMarks && found.text != "" && found.at+len(found.text) <= maxMarked && !slices.Contains(p.of.marks, found) {
		p.of.marks = append(p.of.marks, found)
	}
}

// marked returns texts with each subset of a domain's marks, in the lengths that matter.
func (d *domain) marked() (texts []string) {
	const filler = "abcdefg"
	end := 0
	for _, m := range d.marks {
		end = max(end, m.at+len(m.text))
	}
	for subset := 1; subset < 1<<len(d.marks); subset++ {
		for _, length := range append([]int{end, end + 1}, d.sizes...) {
			if length < 1 || length > end+1 {
				continue
			}
			text := []byte(filler)
			for i, m := range d.marks {
				if subset>>i&1 == 1 {
					copy(text[m.at:], m.text)
				}
			}
			texts = append(texts, string(text[:length]))
		}
	}
	return texts
}
