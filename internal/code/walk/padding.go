package walk

import (
	"math"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// widest bounds the width to which a text is padded, at what a person would type.
const widest = 8

// pad evaluates a call that fills a text up to a written width, at its start or at its end.
func (m *machine) pad(call *ir.Node, op string, args []value) (value, bool) {
	subject, filler := args[0], " "
	switch {
	case len(args) < 2 || args[1].kind != number || !isWritten(args[1]) || args[1].num > widest:
		return value{}, false
	case op == "zeroFill" && len(args) == 2:
		filler = "0"
	case len(args) == 3 && call.Kid(2).Is(ir.String) && len(args[2].str) == 1:
		filler = args[2].str
	case len(args) > 2:
		return value{}, false
	}
	if converted := m.convertedBy(call.Kid(0).Kid(0)); converted != nil {
		subject = m.spelling(converted, m.eval(converted), 10)
	} else if subject.kind == spoilt || subject.kind == unread && (subject.has(spelt|made|beyond|constant|guessed) || isConversionToText(call.Kid(0).Kid(0))) {
		return value{}, false
	}
	v := m.lazily(call, func(use) value {
		s := m.read(subject, asText)
		if s.kind != text || op == "zeroFill" && strings.ContainsAny(s.str, "+-") {
			m.doubt() // zeros go behind a sign
		}
		padding := strings.Repeat(filler, max(0, int(args[1].num)-len(s.str)))
		if op == "padEnd" {
			return derived(textOf(s.str + padding))
		}
		return derived(textOf(padding + s.str))
	}, subject)
	return asPendingText(v), true
}

func isConversionToText(call *ir.Node) bool {
	return call.Is(ir.Call) && len(call.Kids) == 2 && Mentions("String str", call.Kid(0).Text)
}

// convertedBy returns the variable that a call of String or str is given, or nil. Python would write a float
// otherwise, so there it has to be named or declared as a whole number.
func (m *machine) convertedBy(call *ir.Node) *ir.Node {
	name := call.Kid(1)
	if !isConversionToText(call) || !name.Is(ir.Name) || m.shadowed(call.Kid(0).Text) {
		return nil
	}
	typ := m.side.Types[name.Name]
	isWhole := typ == "int" || typ == "" && natureOf(name.Name) == number && (m.side.Bound[name.Name] == 0 || m.side.LeavesAlone(name.Name))
	if m.dialect.floors && !isWhole {
		return nil
	}
	return name
}

// spellsNumber evaluates JavaScript's toString, if its receiver is declared as a number or it is given a base.
func (m *machine) spellsNumber(call *ir.Node, args []value) (value, bool) {
	switch first := args[0]; {
	case first.in == nil || !canBeNumber(first):
	case len(args) == 1 && m.domain(first.in).typ.kind == number:
		return m.spelling(call, first, 10), true
	case len(args) == 2 && Mentions("2 8 10 16", call.Kid(1).Text):
		base := int(args[1].num)
		m.domain(first.in).add(integer(base - 1))
		m.domain(first.in).add(integer(base + 1))
		return m.spelling(call, first, base), true
	}
	return value{}, false
}

// spelling writes a number in a base, once that is needed. Only JavaScript's may have a fraction, which is short, exact and decimal.
func (m *machine) spelling(n *ir.Node, v value, base int) value {
	return asPendingText(m.lazily(n, func(use) value {
		isDecimal := base == 10 && m.dialect.script
		if d := m.source(v); d != nil && v.in != nil && isDecimal && d.typ.kind == number {
			m.suggestFractions(d)
		}
		switch v := m.plain(v); {
		case math.Abs(v.num) > math.MaxInt32:
		case isDecimal && v.num*4 == math.Trunc(v.num*4):
			return derived(textOf(strconv.FormatFloat(v.num+0, 'f', -1, 64)))
		case v.typ.whole:
			return derived(textOf(strconv.FormatInt(int64(v.num), base)))
		}
		m.doubt()
		return value{}
	}, v))
}

// asPendingText marks a value that is still to be computed as one that will be a text.
func asPendingText(v value) value {
	if v.kind == pending {
		v.yields = text
	}
	return v
}
