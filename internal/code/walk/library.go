package walk

import (
	"math"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

func index(i int) value {
	v := integer(i)
	v.typ.bits = 32
	return v
}

func option(v value, some bool) value {
	if some {
		return compound(variant, "Some", v)
	}
	return value{kind: variant, str: "None"}
}

// apply evaluates a call of the library. It reports false if the operands may
// be of types for which the name means something else.
func (m *machine) apply(n *ir.Node, op string, args []value) (value, bool) {
	if len(args) == 0 || slices.ContainsFunc(n.Kids[1:], func(k *ir.Node) bool {
		return k.Is(ir.Keyword) || k.Is(ir.Other) && strings.ContainsAny(k.Text[:1]+k.Text[len(k.Text)-1:], "*.")
	}) {
		return value{}, false
	}
	if v, ok := m.foldsCharacter(n, op, args[0]); ok {
		return v, true
	}
	op, args = m.textVariant(n, op, args)
	if t, ok := textOperations()[op]; ok && m.dialect.floors && len(args) == 2 && args[1].kind == tuple && (op == "hasPrefix" || op == "hasSuffix") {
		return m.hasAffix(n, t, args[0], args[1])
	} else if ok {
		return m.applyText(n, t, args)
	} else if operate := pathOperations[op]; operate != nil {
		return m.onPaths(n, operate, args)
	}
	if m.dialect.errors == byResult {
		if v, ok := m.applyOption(n, op, args); ok {
			return v, true
		}
	}
	compute := m.operation(n, op, args)
	if compute == nil {
		return m.applyNow(n, op, args)
	}
	return m.lazily(n, func(use) value { return derived(compute()) }, args...), true
}

// operation returns a function that computes a call whose result can wait.
func (m *machine) operation(n *ir.Node, op string, args []value) func() value {
	first := args[0]
	switch {
	case len(args) == 1 && op == "len":
		form := "len(_)"
		if n.Kid(0).Is(ir.Member) {
			form = "_." + n.Kid(0).Name + "()"
		}
		return func() value { return m.length(first, form) }
	case len(args) == 1 && op == "isEmpty":
		return func() value { return truth(m.isEmpty(first)) }
	case len(args) == 1 && op == "truth":
		return func() value { return truth(m.truthOf(first)) }
	case len(args) == 1 && op == "isTrue" && first.in != nil && m.side.Types[first.in.label] == "Boolean":
		return func() value {
			return truth(!m.isNull(first, value{kind: null, str: m.dialect.null}, true) && m.truthOf(first))
		}
	case len(args) == 1 && op == "spellsTrue":
		return func() value { return truth(m.spellsTrue(first)) }
	case len(args) == 1 && op == "isArray":
		return func() value { return truth(m.isArray(n, first)) }
	case len(args) == 1 && characterTests[op] != nil:
		return func() value { return truth(m.classify(characterTests[op], first)) }
	case len(args) == 1 && op == "int" && n.Kid(1).Is(ir.Binary) && n.Kid(1).Name == "/":
		return func() value {
			v := m.numeric(first)
			v.num, v.typ = math.Trunc(v.num)+0, numberType{whole: true}
			return v
		}
	case len(args) == 1 && op == "abs":
		return func() value {
			v := m.numeric(first)
			v.num, v.in = max(v.num, -v.num), nil
			return v
		}
	case len(args) == 1 && Mentions("floor ceil trunc round", op) && canBeNumber(first):
		return func() value { return m.rounded(op, first) }
	case len(args) == 3 && op == "clamp":
		return m.clamping(first, args[1], args[2])
	case len(args) == 3 && (op == "min" || op == "max"):
		return func() value { return m.extreme(op, m.extreme(op, first, args[1]), args[2]) }
	case len(args) != 2:
	case op == "divideUp":
		return func() value { return m.divideUp(m.numeric(first), m.numeric(args[1])) }
	case (op == "power" || op == "floatPower") && canBeNumber(first) && canBeNumber(args[1]):
		return func() value { return m.power(first, args[1], op == "floatPower") }
	case op == "floorMod" && canBeNumber(first) && canBeNumber(args[1]):
		m.suggestNegative(first)
		return func() value {
			divisor := m.numeric(args[1])
			return m.calculate("%", m.calculate("+", m.calculate("%", m.numeric(first), divisor), divisor), divisor)
		}
	case op == "min" || op == "max":
		return func() value { return m.extreme(op, first, args[1]) }
	case op == "equalsSafely" && (m.isText(first) || m.isText(args[1])) && m.areStrings(first, args[1]):
		return func() value { return truth(m.equalsSafely(n, first, args[1])) }
	case op == "equals":
		return func() value { return truth(m.equal(n, first, args[1], op)) }
	case op == "contains" && m.searchable(first, args[1]):
		m.canLookIn(first, args[1])
		return func() value { return truth(m.contains(n, first, args[1])) }
	case strings.HasPrefix(op, "checked") || op == "saturatingSub":
		return func() value { return m.checked(op, m.numeric(first), m.numeric(args[1])) }
	}
	return nil
}

// applyNow evaluates the calls that cannot wait, or need not.
func (m *machine) applyNow(n *ir.Node, op string, args []value) (value, bool) {
	first := args[0]
	own := first.kind == list && first.in == nil && !first.seq.lost
	switch {
	case (op == "index" || op == "lastIndex") && len(args) == 2 && m.holdsText(first, args[1]):
		return m.applyText(n, textOperations()[op+"Text"], args)
	case op == "index" && len(args) == 3 && m.holdsText(first, args[1]):
		return m.applyText(n, m.searchingFrom(args[2]), args[:2])
	case op == "substring" && m.isText(m.peek(first)) && len(args) > 1 && len(args) <= 3:
		return m.mildly(func() value { return m.substring(n, first, args[1:], n.Kid(0).Name == "slice") }), true
	case op == "substring" && n.Kid(0).Name == "slice" && len(args) > 1 && len(args) <= 3 && m.takesRow(first):
		return m.mildly(func() value { return m.sublist(first, n.Kid(1), n.Kid(2), args[1:]) }), true
	case op == "charAt" && m.isText(m.peek(first)) && len(args) == 2:
		return m.mildly(func() value { return m.charAt(n, m.read(first, asText), m.whole(args[1])) }), true
	case op == "spellWhole" && len(args) == 1 && canBeNumber(first):
		return m.spelling(n, first, 10), true
	case op == "spellNumber":
		return m.spellsNumber(n, args)
	case op == "padStart" || op == "padEnd" || op == "zeroFill":
		return m.pad(n, op, args)
	case op == "join" && len(args) == 2:
		return m.joining(n, first, args[1])
	case op == "joinBy" && len(args) == 2:
		return m.joining(n, args[1], first)
	case op == "int" && len(args) == 1 && isWritten(first):
		return first, true
	case op == "second" && len(args) == 2:
		return args[1], true
	case op == "sprintf" && first.kind == text && first.in == nil:
		return m.lazily(n, func(use) value { return m.sprintf(first.str, args[1:]) }, args[1:]...), true
	case op == "hasattr" && m.peek(first).kind == null && n.Kid(2).Is(ir.String) && !strings.HasPrefix(n.Kid(2).Name, "__"):
		return truth(false), true
	case op == "newError":
		return m.fresh(m.scene.labels[n], made), true
	case op == "isError" && m.peek(first).kind == null:
		return truth(false), true
	case op == "isError" && first.kind == unread && !first.has(made):
		return m.lazily(n, func(use) value {
			if m.isNull(first, value{kind: null, str: m.dialect.null}, true) {
				return truth(false)
			}
			return m.opaque(n, value{}, args)
		}, first), true
	case op == "append" && (own || first.kind == null && first.in == nil):
		return derived(compound(list, "", slices.Concat(first.items(), args[1:])...)), len(args) > 1
	case op == "append" && first.kind == unread && !first.has(beyond|spelt|made|broken) && m.epoch[first.in.origin] == 0:
		return onlyMeasurable(m.fresh(m.scene.labels[n], beyond), func() value {
			length := m.length(first, "len(_)")
			length.num += float64(len(args) - 1)
			return length
		}), true
	case op == "append":
		return m.fresh(m.scene.labels[n], beyond), true
	case op == "push" && own && len(args) == 2 && !args[1].holds(first.seq):
		first.seq.items = append(slices.Clip(first.seq.items), derived(args[1]))
		return value{}, true
	case op == "range" && len(args) <= 3 && m.statement.Is(ir.Each):
		return m.pythonRange(args), true
	}
	return value{}, false
}

// onlyMeasurable returns a collection of which nothing can be known but its length.
func onlyMeasurable(unknown value, length func() value) value {
	return value{kind: pending, str: unknown.origin(), yields: sized, later: func(u use) value {
		if u != asSize {
			return unknown
		}
		n := length()
		return value{kind: sized, num: n.num, from: n.from}
	}}
}

func (m *machine) length(v value, form string) value {
	v = m.settle(v, asSize)
	if v.in != nil && m.domain(v.in).sizeForm == "" {
		m.domain(v.in).sizeForm = form
	}
	v = m.read(v, asSize)
	n := index(len(v.items()))
	n.typ.unsigned = m.dialect.errors == byResult
	switch {
	case v.kind == text:
		n.num = float64(len(v.str))
	case v.kind == sized:
		n.num = v.num
	case v.kind == copies:
		n.num = m.lengthOfCopies(v)
	case v.kind == null && m.dialect.errors != byErrorValue:
		m.refuse()
	case v.kind != list && v.kind != null && (v.kind != tuple || !m.dialect.floors), v.isSet():
		m.doubt()
	}
	n.from, n.base, n.isSize, n.derived = v.from, n.num, true, true
	return n
}

func (m *machine) isEmpty(v value) bool {
	switch v = m.read(v, asEmptiness); v.kind {
	case text:
		return v.str == ""
	case list:
		return len(v.items()) == 0
	case sized, filled:
		return v.kind == sized && v.num == 0
	case copies:
		return false
	}
	m.doubt()
	return false
}

// searchable reports whether a value is known to be a string or a list.
func (m *machine) searchable(v, needle value) bool {
	v = m.peek(v)
	return m.holdsText(v, needle) || v.kind == list || v.kind == tuple || v.kind == unread && v.in.literal != nil
}

func (m *machine) contains(n *ir.Node, haystack, needle value) bool {
	if m.holdsText(haystack, needle) || m.peek(haystack).kind == text {
		if needle.kind == char {
			needle = textOf(string(rune(needle.num)))
		}
		return m.computeText(textOperations()["hasText"], []value{haystack, needle}).num != 0
	}
	m.suggestEdited(haystack, needle)
	all := m.read(haystack, asItems)
	if all.kind != list && all.kind != tuple {
		m.doubt()
	}
	for i := range all.items() {
		if item := m.item(all, i); m.dialect.identity && item.kind != text && !m.boxesAlike(n) {
			m.doubt()
		} else if m.equal(n, needle, item, "case") {
			return true
		}
	}
	return false
}

func (m *machine) extreme(op string, a, b value) value {
	if m.order(m.settle(a, asNumber), m.settle(b, asNumber), ">") == 0 && m.heat == 2 {
		m.trace.Edge = true
	}
	a, b = m.numeric(a), m.numeric(b)
	for _, pair := range [][2]value{{a, b}, {b, a}} {
		if bound, sum := pair[0], pair[1]; bound.in != nil && bound.from != nil && sum.derived && sum.num > 9 {
			bound.from.add(value{kind: number, num: sum.num, str: sum.str}) // a cap of 3 would hide every sum
		}
	}
	t := combine(a.typ, b.typ)
	if (b.num < a.num) == (op == "min") {
		a = b
	}
	a.typ, a.in = t, nil
	return a
}

// checked evaluates Rust's checked and saturating arithmetic.
func (m *machine) checked(op string, a, b value) value {
	m.teach(a, b, false)
	if op == "checkedAdd" {
		return option(m.calculate("+", a, b), true)
	}
	if a.num >= b.num || !combine(a.typ, b.typ).unsigned {
		difference := m.calculate("-", a, b)
		if op == "saturatingSub" {
			return difference
		}
		return option(difference, true)
	}
	if op == "saturatingSub" {
		return m.calculate("-", a, a)
	}
	return option(value{}, false)
}
