package walk

import (
	"math/rand/v2"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A loop over the characters of a text is given a short one, made of those that it looks for. Texts
// are ASCII, so bytes, code points and UTF-16 units are all the same.

// textSpeltBy returns the text whose characters a loop goes through, or nil.
func (m *machine) textSpeltBy(loop, over *ir.Node) *ir.Node {
	switch callee, lang := over.Kid(0), m.scene.lang; {
	case over.Is(ir.Call) && len(over.Kids) == 1 && callee.Is(ir.Member) && isPath(callee.Kid(0)):
		typ := m.side.typeOf(callee.Kid(0))
		if lang == code.Rust && callee.Name == "chars" && (typ == "" || parseType(typ).kind == text) || lang == code.Java && callee.Name == "toCharArray" && typ == "String" {
			return callee.Kid(0)
		}
	case !isPath(over):
	case lang == code.Go && m.side.typeOf(over) == "string":
		return over
	case m.dialect.dynamic && loop.Name == "of" && m.side.holdsText(over):
		return over
	case m.dialect.dynamic && loop.Name == "of" && m.side.typeOf(over) == "" && natureOf(over.Text) != list && Mentions("ch char character", loop.Kid(0).Text):
		return over
	}
	return nil
}

// spellOut returns the list of a text's characters.
func (m *machine) spellOut(n *ir.Node) value {
	v := m.settle(m.deref(m.eval(n), n), asText)
	var letters *domain
	if d := m.source(v); d != nil {
		d.uses, letters = d.uses|asLetters, d.letters()
	}
	if v = m.read(v, asText); v.kind != text {
		m.doubt()
	}
	items := make([]value, len(v.str))
	for i := range items {
		if m.dialect.dynamic {
			items[i] = value{kind: text, str: v.str[i : i+1], from: letters, derived: true}
		} else {
			items[i] = value{kind: char, num: float64(v.str[i]), from: letters, base: float64(v.str[i]), derived: true}
		}
	}
	return compound(list, "", items...)
}

// asText returns a character as a text of one, and a text as it is.
func (v value) asText() string {
	if v.kind == char {
		return string(rune(v.num))
	}
	return v.str
}

// letters returns the domain of a text's characters.
func (d *domain) letters() *domain {
	if d.letter == nil {
		d.letter = &domain{label: "c", edited: d.edited}
	}
	return d.letter
}

// drawLetters makes up a text of some characters that the code looks for, and a plain one. Those that
// only one side knows come up most.
func (d *domain) drawLetters(rng *rand.Rand) value {
	var known []byte
	for _, sample := range d.letters().samples {
		letter, weight := sample.asText(), 1
		if d.letters().isEdited(sample) {
			weight = 3
		}
		if len(letter) == 1 && letter[0] >= ' ' || letter == "\n" || letter == "\t" {
			known = append(known, slices.Repeat([]byte(letter), weight)...)
		}
	}
	if len(known) == 0 {
		known = []byte("aB7 -")
	}
	drawn := make([]byte, 1+rng.IntN(maxLetters-1))
	for i := range drawn {
		drawn[i] = known[rng.IntN(len(known))]
	}
	return textOf(string(slices.Insert(drawn, rng.IntN(len(drawn)+1), "abx"[rng.IntN(3)])))
}

// maxLetters is as many as a reader can follow through a loop.
const maxLetters = 4
