package walk

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A textOperation is a pure function of strings.
type textOperation struct {
	arity int
	use   use
	// separates is set if the second operand marks where the first is cut.
	separates bool
	// samples suggests values for the first operand, from the second.
	samples func(arg, word string) []string
	compute func(s []string) value
}

var textOperations = sync.OnceValue(func() map[string]textOperation {
	around := func(arg, word string) []string {
		letter := word[len(word)-1:]
		return []string{arg + letter, letter + arg, arg, letter + arg + letter}
	}
	unary := func(u use, f func(string) string) textOperation {
		return textOperation{arity: 1, use: u, compute: func(s []string) value { return textOf(f(s[0])) }}
	}
	binary := func(f func(a, b string) value) textOperation {
		return textOperation{arity: 2, samples: around, compute: func(s []string) value { return f(s[0], s[1]) }}
	}
	const space = " \t\r\n"
	return map[string]textOperation{
		"trim":       unary(asPadded, strings.TrimSpace),
		"trimStart":  unary(asPadded, func(s string) string { return strings.TrimLeft(s, space) }),
		"trimEnd":    unary(asPadded, func(s string) string { return strings.TrimRight(s, space) }),
		"lower":      unary(asCased, strings.ToLower),
		"upper":      unary(asCased, strings.ToUpper),
		"hasPrefix":  binary(func(a, b string) value { return truth(strings.HasPrefix(a, b)) }),
		"hasSuffix":  binary(func(a, b string) value { return truth(strings.HasSuffix(a, b)) }),
		"hasText":    binary(func(a, b string) value { return truth(strings.Contains(a, b)) }),
		"indexText":  binary(func(a, b string) value { return index(strings.Index(a, b)) }),
		"trimPrefix": binary(func(a, b string) value { return textOf(strings.TrimPrefix(a, b)) }),
		"trimSuffix": binary(func(a, b string) value { return textOf(strings.TrimSuffix(a, b)) }),
		"stripPrefix": binary(func(a, b string) value {
			rest, found := strings.CutPrefix(a, b)
			return option(textOf(rest), found)
		}),
		"equalFold": {
			arity: 2, use: asCased, samples: func(arg, _ string) []string { return []string{arg} },
			compute: func(s []string) value { return truth(strings.EqualFold(s[0], s[1])) },
		},
		"split": {arity: 2, separates: true, samples: separated, compute: split},
		"replaceAll": {arity: 3, separates: true, samples: separated, compute: func(s []string) value {
			if s[1] == "" || strings.Contains(s[2], "$") {
				return value{}
			}
			return textOf(strings.ReplaceAll(s[0], s[1], s[2]))
		}},
	}
})

func separated(sep, _ string) []string {
	return []string{"a" + sep + "b", "a" + sep + "b" + sep + "c", "a" + sep, sep + "b"}
}

func split(s []string) value {
	if s[1] == "" {
		return value{}
	}
	var parts []value
	for part := range strings.SplitSeq(s[0], s[1]) {
		parts = append(parts, derived(textOf(part)))
	}
	return compound(list, "", parts...)
}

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
	if t, ok := textOperations()[op]; ok {
		return m.applyText(n, t, args)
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
	case len(args) == 1 && op == "abs":
		return func() value {
			v := m.numeric(first)
			v.num, v.in = max(v.num, -v.num), nil
			return v
		}
	case len(args) != 2:
	case op == "min" || op == "max":
		return func() value { return m.extreme(op, first, args[1]) }
	case op == "equals":
		return func() value { return truth(m.equal(n, first, args[1], op)) }
	case op == "contains" && m.searchable(first):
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
	case op == "index" && m.isText(first):
		return m.applyText(n, textOperations()["indexText"], args)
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
	case op == "append" && own:
		return derived(compound(list, "", slices.Concat(first.items(), args[1:])...)), len(args) > 1
	case op == "append":
		return m.fresh(m.scene.labels[n], beyond), true
	case op == "push" && own && len(args) == 2:
		first.seq.items = append(slices.Clip(first.seq.items), derived(args[1]))
		return value{}, true
	case op == "range" && len(args) <= 2 && m.statement.Is(ir.Each):
		if len(args) == 1 {
			return m.count(0, m.whole(first)), true
		}
		return m.count(m.whole(first), m.whole(args[1])), true
	}
	return value{}, false
}

func (m *machine) isText(v value) bool {
	if v.kind == unread {
		return m.domain(v.in).scalarUses() == asText || v.in.literal != nil && v.in.literal.kind == text
	}
	return v.kind == text || v.yields == text
}

func (m *machine) applyText(n *ir.Node, t textOperation, args []value) (value, bool) {
	if len(args) != t.arity {
		return value{}, false
	}
	// Modules and patterns have a split or a replace too, but are not given text.
	if t.separates && n.Kid(0).Is(ir.Member) && m.dialect.errors != byErrorValue && !m.isText(args[0]) && !n.Kid(1).Is(ir.String, ir.Char) {
		return value{}, false
	}
	for i, arg := range args {
		switch {
		case arg.kind == char && i > 0:
			args[i] = textOf(string(rune(arg.num)))
		case arg.kind == unread && (arg.has(spelt|made|beyond|foreign) || m.domain(arg.in).typ.alien && n.Kid(0).Is(ir.Member) && m.dialect.errors != byErrorValue),
			arg.known() && arg.kind != text && arg.kind != null && arg.in == nil, arg.kind == spoilt:
			return value{}, false
		}
	}
	v := m.lazily(n, func(use) value { return m.computeText(t, args) }, args...)
	if v.kind == pending && t.arity == 1 {
		v.yields = text
	}
	return v, true
}

func (m *machine) computeText(t textOperation, args []value) value {
	subject := m.settle(args[0], asText)
	texts := make([]string, len(args))
	for i := len(args) - 1; i >= 0; i-- {
		v := args[i]
		if i == 0 {
			v = subject
		}
		if v = m.read(v, asText|t.use); v.kind == null {
			m.refuse()
		} else if v.kind != text {
			m.doubt()
		}
		texts[i] = v.str
		if d := m.source(subject); i == 1 && d != nil {
			if m.teach(subject, v, false); v.from == nil {
				for _, s := range t.samples(v.str, m.scene.words[0]) {
					d.add(textOf(s))
				}
			}
		}
	}
	result := derived(t.compute(texts))
	if d := m.source(subject); d != nil && result.kind == text {
		d.uses |= t.use
		result.from = d
	}
	return result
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
	case v.kind == null && m.dialect.errors != byErrorValue:
		m.refuse()
	case v.kind != list && v.kind != null && (v.kind != tuple || !m.dialect.floors):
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
	}
	m.doubt()
	return false
}

// searchable reports whether a value is known to be a string or a list.
func (m *machine) searchable(v value) bool {
	v = m.peek(v)
	return m.isText(v) || v.kind == list || v.kind == tuple || v.kind == unread && v.in.literal != nil
}

func (m *machine) contains(n *ir.Node, haystack, needle value) bool {
	if m.isText(haystack) || m.peek(haystack).kind == text {
		if needle.kind == char {
			needle = textOf(string(rune(needle.num)))
		}
		return m.computeText(textOperations()["hasText"], []value{haystack, needle}).num != 0
	}
	all := m.read(haystack, asItems)
	if all.kind != list && all.kind != tuple {
		m.doubt()
	}
	for i := range all.items() {
		if m.equal(n, needle, m.item(all, i), "case") {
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

// applyOption evaluates the methods of Rust's Option and Result.
func (m *machine) applyOption(n *ir.Node, op string, args []value) (value, bool) {
	v := args[0]
	isSome := func() (value, bool) { return m.isVariant(v, compound(variant, "Some", value{})) }
	lazy := func(f func() value) (value, bool) { return m.lazily(n, func(use) value { return f() }, v), true }
	switch op {
	case "same":
		return v, v.kind != list
	case "mapErr":
		return v, v.kind != variant
	case "isSome", "isNone":
		return lazy(func() value {
			_, some := isSome()
			return truth(some == (op == "isSome"))
		})
	case "isOk", "isErr":
		_, good := m.outcome(v, true)
		return truth(good == (op == "isOk")), v.in == nil || v.in.call != "" || m.peek(v).known()
	case "ok":
		inner, good := m.outcome(v, true)
		return option(inner, good), true
	case "okOr":
		if v = m.peek(m.settle(v, asVariant)); v.kind == unread {
			return v, true
		}
		if inner, good := m.outcome(v, false); good {
			return compound(variant, "Ok", inner), true
		}
		return compound(variant, "Err", value{}), true
	case "unwrap":
		inner, good := m.outcome(v, false)
		if !good {
			m.crash(n, "a value that cannot be unwrapped")
		}
		if inner.kind == unread && inner.has(anonymous) && len(n.Text) <= longLabel {
			inner.in.label, inner.in.flags = n.Source(), inner.in.flags&^(anonymous|nameless)
		}
		return inner, true
	case "unwrapOr":
		if v.in != nil && v.in.call != "" || len(args) != 2 {
			break
		}
		return lazy(func() value {
			if d := m.source(m.settle(v, asVariant)); d != nil {
				d.items().uses |= useOf(args[1].kind)
			}
			held, some := isSome()
			if held.str == "Ok" {
				m.doubt()
			}
			if some {
				return derived(m.item(held, 0))
			}
			return derived(args[1])
		})
	}
	return value{}, false
}
