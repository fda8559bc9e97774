package walk

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Beyond ASCII a text has several lengths. Where an edit takes one that is not the language's own, the text is
// given as copies of one character, and nothing but its lengths is computed.

// A unit is what a text's length counts.
type unit uint8

const (
	utf8Bytes unit = iota
	utf16Units
	codePoints
)

func (u unit) in(text string) int {
	switch u {
	case utf16Units:
		return len(utf16.Encode([]rune(text)))
	case codePoints:
		return utf8.RuneCountInString(text)
	}
	return len(text)
}

// The characters of which there are copies, and what a question says of them.
const accented, astral = "é", "😀"

var widths = map[string]string{
	accented: "`" + accented + "` is one character, and 2 bytes in UTF-8",
	astral:   "`" + astral + "` is one code point, 2 UTF-16 units, and 4 bytes in UTF-8",
}

// A recount takes a text's length in some unit, or converts the text to something that has that length.
type recount struct {
	subject *ir.Node
	unit
	converts bool
}

var namesUTF8 = lazy.Regexp(`(?i)^["']utf-?8["']$|(^|\.)UTF_8$`)

// recountOf returns the recount that a node is, or one without a subject.
func recountOf(lang code.Language, side *Side, n *ir.Node) recount {
	callee, last := n.Kid(0), n.Kid(max(len(n.Kids), 1)-1)
	switch {
	case lang == code.Go && last != nil && n.Text == "[]rune("+last.Text+")":
		return recount{last, codePoints, true}
	case lang.IsScript() && n.Is(ir.List) && last.Kid(0) != nil && n.Text == "[..."+last.Kid(0).Text+"]" && side.holdsText(last.Kid(0)):
		return recount{last.Kid(0), codePoints, true}
	case !n.Is(ir.Call) || !callee.Is(ir.Member) || n.Optional || callee.Optional:
		return recount{}
	}
	receiver, arguments := callee.Kid(0), len(n.Kids)-1
	endsInUTF8 := Mentions("encode getBytes byteLength", callee.Name) && namesUTF8().MatchString(last.Text)
	switch isStandard := side.Bindings[receiver.Text] == 0; {
	case lang == code.Go && isStandard && callee.Text == "utf8.RuneCountInString":
		return recount{last, codePoints, false}
	case lang == code.Python && callee.Name == "encode" && (arguments == 0 || arguments == 1 && endsInUTF8),
		lang == code.Java && callee.Name == "getBytes" && arguments == 1 && endsInUTF8:
		return recount{receiver, utf8Bytes, true}
	case lang == code.Java && n.Text == receiver.Text+".codePointCount(0, "+receiver.Text+".length())" && isPath(receiver):
		return recount{receiver, codePoints, false}
	case lang == code.Rust && strings.HasSuffix(n.Text, ".chars().count()") && receiver.Is(ir.Call):
		return recount{receiver.Kid(0).Kid(0), codePoints, false}
	case !lang.IsScript() || !isStandard:
	case callee.Text == "Buffer.byteLength" && (arguments == 1 || arguments == 2 && endsInUTF8):
		return recount{n.Kid(1), utf8Bytes, false}
	case callee.Text == "new TextEncoder().encode" && arguments == 1:
		return recount{last, utf8Bytes, true}
	case callee.Text == "Array.from" && arguments == 1 && side.holdsText(last):
		return recount{last, codePoints, true}
	}
	return recount{}
}

// holdsText reports whether a variable or a field is declared as a text, or else named as one.
func (s *Side) holdsText(n *ir.Node) bool {
	typ := s.typeOf(n)
	return isPath(n) && (parseType(typ).kind == text || typ == "" && natureOf(n.Text) == text)
}

// makesOtherText matches what gives bytes, or nothing but ASCII.
var makesOtherText = lazy.Regexp(`\b(Buffer|Uint8Array)\b|json\.dumps\(|Itoa\(|(?i:base64|hex)|encodeURI`)

// findRecounts notes all recounts, if the edit wrote or deleted any, or a test or sum with a text that is counted.
func (s *Scene) findRecounts() {
	isEdited := false
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			if r := recountOf(s.lang, side, n); r.subject != nil {
				set(&s.recounts, n, r)
				isEdited = isEdited || s.changed[n] || !r.converts && s.editsUseOf(r.subject)
			}
		}
	}
	if !isEdited {
		s.recounts = nil
	}
}

// editsUseOf reports whether the edit wrote or deleted an expression of which another is an operand.
func (s *Scene) editsUseOf(operand *ir.Node) bool {
	for n := range s.changed {
		if n.Is(ir.Binary, ir.Call, ir.Member) && slices.ContainsFunc(n.Kids, func(k *ir.Node) bool { return k != nil && k.Sum == operand.Sum }) {
			return true
		}
	}
	return false
}

// recount evaluates one. What a conversion gives can only be measured, or handed on.
func (m *machine) recount(n *ir.Node, r recount) value {
	subject := m.eval(r.subject)
	if m.dialect.errors != byErrorValue && (!m.dialect.script || r.unit != utf8Bytes) { // an encoder takes anything
		subject = m.deref(subject, n)
	}
	length := func() value {
		if makesOtherText().MatchString(m.side.provenanceOf(r.subject) + "\n" + m.side.typeOf(r.subject)) {
			m.doubt()
		}
		return m.lengthIn(r.unit, subject)
	}
	if !r.converts {
		return m.lazily(n, func(use) value { return length() }, subject)
	}
	converted := inputValue("‹"+calleeOf(n)+subject.origin()+"›", Shorten(n.Source(), 2*longLabel), beyond)
	return onlyMeasurable(converted, length)
}

// lengthIn measures a text, and teaches its input to go beyond ASCII.
func (m *machine) lengthIn(u unit, v value) value {
	if v = m.settle(v, asText); v.has(constant) && v.in.literal == nil {
		m.doubt() // the file may spell it, beyond ASCII
	}
	if d := m.source(v); d != nil && (d.typ.kind == text || d.typ == declared{}) {
		if d.uses |= asCopies; u == codePoints && m.dialect.counts == utf16Units {
			d.uses |= asAstral
		}
	}
	v = m.read(v, asText)
	length := m.length(v, "")
	switch v.kind {
	case copies:
		length.num = v.num * float64(u.in(v.str))
		length.base = length.num
	case text:
	default:
		m.doubt()
	}
	return length
}

// lengthOfCopies returns the length that the language itself gives them.
func (m *machine) lengthOfCopies(v value) float64 {
	if width, isWide := widths[v.str]; isWide {
		m.note(width)
	}
	return v.num * float64(m.dialect.counts.in(v.str))
}

// copiesFor lists texts whose lengths, in one unit or another, are those that matter to an input.
func (s *Scene) copiesFor(d *domain) (texts []value) {
	wide, sizes := accented, d.sizes
	if d.uses&asAstral != 0 {
		wide = astral
	}
	if len(sizes) == 0 || d.uses&asPeer != 0 {
		sizes = []int{s.offset + 1, s.offset + 2, s.offset + 3}
	}
	for _, n := range sizes {
		if n > 0 {
			texts = append(texts, value{kind: copies, num: float64(n), str: "a"}, value{kind: copies, num: float64(n), str: wide},
				value{kind: copies, num: float64((n + 1) / 2), str: wide})
		}
	}
	if len(texts) == 0 || sizes[0] == 0 || d.uses&(asTruth|asEmptiness) != 0 {
		return append(texts, textOf(""))
	}
	return texts
}

func phraseCopies(v value) string {
	const countable = 4
	if v.num <= countable {
		return `= "` + strings.Repeat(v.str, int(v.num)) + `"`
	}
	return "is " + strconv.Itoa(int(v.num)) + ` copies of "` + v.str + `"`
}
