package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// ReadsNumber recognises a call that makes a number of a decimal text.
func ReadsNumber(lang code.Language, call *ir.Node) bool {
	return call.Is(ir.Call) && (len(call.Kids) == 2 || len(call.Kids) == 3 && call.Kid(2).Text == "10") && slices.Contains(dialects()[lang].parsers, call.Kid(0).Text)
}

// isReadAsNumber reports whether the code makes a number of an input, or of a variable that it takes from that.
func (s *Scene) isReadAsNumber(label string) bool {
	names := []string{label}
	isNamed := func(n *ir.Node) bool {
		return n != nil && slices.ContainsFunc(names, func(name string) bool { return Mentions(n.Text, name) })
	}
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			if n.Is(ir.Assign) && n.Kid(0).Is(ir.Name) && isNamed(n.Kid(1)) {
				names = append(names, n.Kid(0).Name)
			} else if ReadsNumber(s.lang, n) && isNamed(n.Kid(1)) {
				return true
			}
		}
	}
	return false
}

// parsed evaluates such a call on a text that is known. No premise may then say what it gives, nor
// may the run go on as if it had taken a text that is no number.
func (m *machine) parsed(call *ir.Node, args []value) (value, bool) {
	if !ReadsNumber(m.scene.lang, call) || m.shadowed(call.Kid(0).Text) {
		return value{}, false
	}
	subject := m.peek(args[0])
	if m.scene.isReadOtherwise(call) && canBeText(subject) && m.mayBeAnyText(call.Kid(1), subject) {
		return m.readLoosely(call, subject), true
	} else if subject.kind != text {
		return value{}, false
	}
	n, err := strconv.ParseInt(subject.str, 10, 32)
	isNumber, isSaidToFail := err == nil, m.world.Failure.Call == m.scene.labels[call]
	switch {
	case m.dialect.script && isNoNumber(subject.str):
		return derived(value{kind: notFinite, str: "NaN"}), true
	case isNumber == isSaidToFail || subject.str == "-0":
		m.refuse()
	}
	return derived(index(int(n))), isNumber
}

// isNoNumber reports whether a text has nothing that JavaScript could read as a number, as it does a blank or Infinity.
func isNoNumber(text string) bool {
	return strings.TrimSpace(text) != "" && !strings.ContainsAny(text, "0123456789") && !strings.Contains(text, "Infinity")
}

// isReadOtherwise reports whether the edit put JavaScript's Number in the place of its parseInt, or the reverse, and a call is one of the two.
func (s *Scene) isReadOtherwise(call *ir.Node) bool {
	return s.dialect.script && s.changed[call] && ir.Any(ir.Own(slices.Concat(s.old.Statements(), s.now.Statements())...), func(n *ir.Node) bool {
		return s.changed[n] && ReadsNumber(s.lang, n) && n.Kid(1).Sum == call.Kid(1).Sum && (n.Kid(0).Text == "Number") != (call.Kid(0).Text == "Number")
	})
}

// isSifted matches what gives a number, or a text that may have been cut down to one.
var isSifted = lazy.Regexp(`\.(replace|replaceAll|match|exec|toFixed|groups)\b|Math\.|\s[-*/%]\s`)

// mayBeAnyText reports whether neither its type nor where it comes from limits what a parser is given.
func (m *machine) mayBeAnyText(written *ir.Node, v value) bool {
	for written.Is(ir.Index, ir.Member) {
		written = written.Kid(0)
	}
	d := m.source(v)
	return (d == nil || d.typ.kind != number) && !isSifted().MatchString(m.side.provenanceOf(written))
}

// startsWithNumber captures the whole number with which a text starts, its fraction, and a unit.
var startsWithNumber = lazy.Regexp(`^([1-9]\d{0,5})(\.5)?(px|s|%)?$`)

// readLoosely evaluates such a call, on texts that tell the two apart.
func (m *machine) readLoosely(call *ir.Node, subject value) value {
	if d := m.source(m.settle(subject, asText)); d != nil {
		d.words = []string{"12", "abc"}
		for _, sample := range []string{"12px", "2.5", "", "7"} {
			d.add(textOf(sample))
		}
	}
	subject = m.read(subject, asText)
	parts, isStrict := startsWithNumber().FindStringSubmatch(subject.str), call.Kid(0).Text == "Number"
	switch {
	case subject.kind != text || parts == nil && subject.str != "" && !isNoNumber(subject.str):
		m.refuse()
	case subject.str == "" && isStrict:
		return derived(integer(0))
	case parts == nil || isStrict && parts[3] != "":
		return derived(value{kind: notFinite, str: "NaN"})
	}
	whole, _ := strconv.Atoi(parts[1])
	if isStrict && parts[2] != "" {
		return derived(value{kind: number, num: float64(whole) + 0.5})
	}
	return derived(integer(whole))
}
