package walk

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A textOperation is a pure function of strings.
type textOperation struct {
	arity int
	use   use
	// separates is set if the second operand marks where the first is cut.
	separates bool
	// trims is set if the second operand lists characters to take off the first.
	trims bool
	// strips is -1 or 1 if it takes the second operand off the start or the end.
	strips int
	// gives is the kind of its result, if that holds pieces of the text.
	gives kind
	// examples are texts on which a test of one operand turns.
	examples []string
	// samples suggests values for the first operand, from the second.
	samples func(arg, filler string) []string
	compute func(s []string) value
}

var textOperations = sync.OnceValue(func() map[string]textOperation {
	unary := func(u use, f func(string) string) textOperation {
		return textOperation{arity: 1, use: u, compute: func(s []string) value { return textOf(f(s[0])) }}
	}
	type sampler = func(arg, filler string) []string
	binary := func(samples sampler, f func(a, b string) value) textOperation {
		return textOperation{arity: 2, samples: samples, compute: func(s []string) value { return f(s[0], s[1]) }}
	}
	test := func(samples sampler, f func(a, b string) bool) textOperation {
		return binary(samples, func(a, b string) value { return truth(f(a, b)) })
	}
	edit := func(samples sampler, f func(a, b string) string) textOperation {
		return binary(samples, func(a, b string) value { return textOf(f(a, b)) })
	}
	trimming := func(f func(a, b string) string) textOperation {
		t := edit(paddedWith, f)
		t.trims = true
		return t
	}
	stripping := func(end int, samples sampler, f func(a, b string) string) textOperation {
		t := edit(samples, f)
		t.strips = end
		return t
	}
	search := func(samples sampler, f func(a, b string) int) textOperation {
		return binary(samples, func(a, b string) value { return index(f(a, b)) })
	}
	cut := func(samples sampler, f func(a, b string) (string, bool)) textOperation {
		return textOperation{arity: 2, samples: samples, gives: tuple, compute: func(s []string) value {
			rest, found := f(s[0], s[1])
			return compound(tuple, "", derived(textOf(rest)), truth(found))
		}}
	}
	all := func(class string, examples ...string) textOperation {
		return textOperation{arity: 1, examples: append(examples, ""), compute: func(s []string) value {
			return truth(s[0] != "" && !strings.ContainsFunc(s[0], func(r rune) bool { return !characterTests[class](r) }))
		}}
	}
	const space = " \t\r\n"
	return map[string]textOperation{
		"trim":           unary(asPadded, strings.TrimSpace),
		"trimStart":      unary(asPadded, func(s string) string { return strings.TrimLeft(s, space) }),
		"trimEnd":        unary(asPadded, func(s string) string { return strings.TrimRight(s, space) }),
		"lower":          unary(asCased, strings.ToLower),
		"upper":          unary(asCased, strings.ToUpper),
		"base":           ofPath(path.Base),
		"basename":       ofPath(func(s string) string { return s[strings.LastIndex(s, "/")+1:] }),
		"extension":      ofPath(path.Ext),
		"trimChars":      trimming(strings.Trim),
		"trimStartChars": trimming(strings.TrimLeft),
		"trimEndChars":   trimming(strings.TrimRight),
		"trimPrefix":     stripping(-1, startingWith, strings.TrimPrefix),
		"trimSuffix":     stripping(1, endingWith, strings.TrimSuffix),
		"trimPrefixes":   stripping(-1, repeatedAtEnds, repeatedly(strings.CutPrefix)),
		"trimSuffixes":   stripping(1, repeatedAtEnds, repeatedly(strings.CutSuffix)),
		"hasPrefix":      test(startingWith, strings.HasPrefix),
		"hasSuffix":      test(endingWith, strings.HasSuffix),
		"hasText":        test(holding, strings.Contains),
		"hasAny":         test(paddedWith, strings.ContainsAny),
		"indexText":      search(holding, strings.Index),
		"indexAny":       search(separated, strings.IndexAny),
		"lastIndexText":  search(separated, strings.LastIndex),
		"countText":      search(separated, strings.Count),
		"cutPrefix":      cut(startingWith, strings.CutPrefix),
		"cutSuffix":      cut(endingWith, strings.CutSuffix),
		"cut": {arity: 2, samples: separated, gives: tuple, compute: func(s []string) value {
			before, after, found := strings.Cut(s[0], s[1])
			return compound(tuple, "", derived(textOf(before)), derived(textOf(after)), truth(found))
		}},
		"stripPrefix": binary(startingWith, func(a, b string) value {
			rest, found := strings.CutPrefix(a, b)
			return option(textOf(rest), found)
		}),
		"stripSuffix": binary(endingWith, func(a, b string) value {
			rest, found := strings.CutSuffix(a, b)
			return option(textOf(rest), found)
		}),
		"partition":       parting(strings.Index, tuple, true),
		"rpartition":      parting(strings.LastIndex, tuple, false),
		"splitOnce":       parting(strings.Index, list, true),
		"rsplitOnce":      parting(strings.LastIndex, list, true),
		"allSpace":        all("isSpace", " ", " a"),
		"allDigits":       all("isDigit", "7", "-7", "1.5", "42"),
		"allLetters":      all("isLetter", "ab", "a1", "a b"),
		"allAlphanumeric": all("isAlphanumeric", "a1", "a_1", "a b"),
		"isBlank":         {arity: 1, use: asPadded | asEmptiness, compute: func(s []string) value { return truth(strings.TrimSpace(s[0]) == "") }},
		"equalFold": {
			arity: 2, use: asCased, samples: func(arg, _ string) []string { return []string{strings.ToUpper(arg)} },
			compute: func(s []string) value { return truth(strings.EqualFold(s[0], s[1])) },
		},
		"split":          {arity: 2, separates: true, gives: list, samples: separated, compute: split},
		"splitTo1":       {arity: 2, separates: true, gives: list, samples: separated, compute: splitTo(1)},
		"splitTo2":       {arity: 2, separates: true, gives: list, samples: separated, compute: splitTo(2)},
		"splitShort":     {arity: 2, separates: true, gives: list, samples: separated, compute: splitShort},
		"splitLines":     {arity: 1, gives: list, examples: []string{"a\nb", "a\nb\n", "a\r\nb", "a\n\nb", ""}, compute: splitLines},
		"splitExtension": {arity: 1, gives: tuple, examples: []string{"a.b", "a.b.c", ".a", "a.b/c"}, compute: splitExtension},
		"fields": {
			arity: 1, gives: list, examples: []string{"a b", "a  b", " a", "a\tb", ""},
			compute: func(s []string) value { return pieces(list, strings.Fields(s[0])) },
		},
		"splitAtFirst": partingIfFound(strings.Index),
		"splitAtLast":  partingIfFound(strings.LastIndex),
		"replaceAll":   replacing(-1),
		"replaceFirst": replacing(1),
	}
})

// repeatedly takes an affix off a text for as long as it is there.
func repeatedly(cut func(s, affix string) (string, bool)) func(s, affix string) string {
	return func(s, affix string) string {
		for found := affix != ""; found; {
			s, found = cut(s, affix)
		}
		return s
	}
}

// ofPath takes a part of a path that every system reads alike.
func ofPath(part func(string) string) textOperation {
	return textOperation{arity: 1, examples: []string{"a/b.c", "a.c/b", "a/b/"}, compute: func(s []string) value {
		if strings.ContainsAny(s[0], `\:`) || strings.Trim(s[0], "/") == "" || strings.HasPrefix(s[0], "//") {
			return value{}
		}
		return textOf(part(s[0]))
	}}
}

// replacing replaces up to some number of a text's parts, or all if that is negative.
func replacing(times int) textOperation {
	return textOperation{arity: 3, separates: true, samples: separated, compute: func(s []string) value {
		if s[1] == "" || strings.Contains(s[2], "$") {
			return value{}
		}
		return textOf(strings.Replace(s[0], s[1], s[2], times))
	}}
}

// textVariant returns the operation and the operands of a call whose further
// arguments make it another than its name says.
func (m *machine) textVariant(n *ir.Node, op string, args []value) (string, []value) {
	switch {
	case m.dialect.floors && len(args) == 2 && textOperations()[op+"Chars"].arity == 2:
		return op + "Chars", args
	case op == "replaceAll" && len(args) == 4 && !m.dialect.script && n.Kids[len(n.Kids)-1].Text == "1":
		return "replaceFirst", args[:3]
	case op == "replaceAll" && len(args) == 4 && !m.dialect.script && n.Kids[len(n.Kids)-1].Text == "-1":
		return op, args[:3]
	case strings.HasSuffix(op, "split") && (len(n.Kids) > 1 || m.dialect.floors):
		return m.splitVariant(n, op, args)
	}
	return op, args
}

// searchingFrom looks for a part of a text from a position on. Languages differ on a position
// that lies outside the text.
func (m *machine) searchingFrom(position value) textOperation {
	return textOperation{arity: 2, samples: separated, compute: func(s []string) value {
		from := m.whole(position)
		if from < 0 || from > len(s[0]) {
			m.doubt()
		}
		if at := strings.Index(s[0][from:], s[1]); at >= 0 {
			return index(from + at)
		}
		return index(-1)
	}}
}

// hasAffix evaluates Python's startswith or endswith for a tuple of choices.
func (m *machine) hasAffix(n *ir.Node, t textOperation, subject, choices value) (value, bool) {
	var tests []value
	for _, choice := range choices.items() {
		test, ok := m.applyText(n, t, []value{subject, choice})
		if tests = append(tests, test); !ok {
			return value{}, false
		}
	}
	return m.lazily(n, func(use) value { return derived(truth(slices.ContainsFunc(tests, m.truthOf))) }, subject), len(tests) > 0
}

func (m *machine) isText(v value) bool {
	if v.kind == unread {
		return m.domain(v.in).scalarUses() == asText || v.in.literal != nil && v.in.literal.kind == text
	}
	return v.kind == text || v.yields == text
}

// canBeText reports whether an operand is a text or a null, or may be given one.
func canBeText(v value) bool {
	if v.kind == unread {
		return !v.has(spelt|made|beyond|foreign) && (!v.has(constant) || v.in.literal != nil)
	}
	return v.kind == text || v.kind == null || v.kind == pending || v.in != nil
}

var namedAsPattern = lazy.Regexp(`([a-z]Re|_RE|(?i:regexp?))$`)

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
		case i > 0 && arg.in != nil && arg.in.literal == nil && m.dialect.script && namedAsPattern().MatchString(arg.in.label):
			return value{}, false
		case arg.kind == char && i > 0:
			args[i] = textOf(string(rune(arg.num)))
		case !canBeText(arg), arg.kind == unread && m.domain(arg.in).typ.alien && n.Kid(0).Is(ir.Member) && m.dialect.errors != byErrorValue:
			return value{}, false
		}
	}
	v := m.lazily(n, func(use) value { return m.computeText(t, args) }, args...)
	if t.arity == 1 && t.examples == nil || t.arity == 3 {
		return asPendingText(v), true
	} else if v.kind == pending {
		v.yields = t.gives
	}
	return v, true
}

func (m *machine) computeText(t textOperation, args []value) value {
	subject := m.settle(args[0], asText)
	if d := m.source(subject); d != nil {
		if d.uses |= asContent; d.separator != "" {
			d.uses |= t.use & asCased
		}
		for _, example := range t.examples {
			d.add(textOf(example))
		}
	}
	texts := make([]string, len(args))
	for i := len(args) - 1; i >= 0; i-- {
		v := args[i]
		if i == 0 {
			v = subject
		}
		if v = m.read(v, asText|t.use); v.kind == null {
			m.refuse()
		} else if v.kind == copies && t.use == asPadded {
			return v // there is nothing to trim
		} else if v.kind != text {
			m.doubt()
		}
		texts[i] = v.str
		if i == 1 && m.source(subject) != nil {
			m.suggest(subject, v, t)
		}
	}
	if len(args) == 3 && args[1].kind == text && args[2].kind == text && args[1].in == nil && args[2].in == nil {
		m.source(subject).addSwap(swap{texts[1], texts[2]})
	}
	result := derived(t.compute(texts))
	if d := m.source(subject); d != nil && result.kind == text {
		d.uses |= t.use
		result.from = d
	} else if d != nil && t.gives != spoilt {
		if traceTo(d, result); len(texts) > 1 {
			d.separator = texts[1]
		}
	}
	return result
}

// suggest teaches the input behind a text the values on which an operation turns.
func (m *machine) suggest(subject, arg value, t textOperation) {
	d := m.source(subject)
	if arg.from != nil {
		d.uses, arg.from.uses = d.uses|asPart, arg.from.uses|asPart
	}
	if t.strips < 0 && arg.from == nil {
		d.prefix = arg.str
	} else if t.strips > 0 && arg.from == nil {
		d.suffix = arg.str
	}
	if !t.trims && t.strips == 0 {
		m.teach(subject, arg, false)
	}
	if arg.from == nil && !arg.derived || arg.from != nil && strings.TrimFunc(arg.str, unicode.IsPunct) == strings.TrimFunc(m.scene.wordsOf(arg.from)[0], unicode.IsPunct) {
		samples := t.samples(arg.str, m.scene.wordsOf(d)[0])
		if arg.from == nil && !t.trims {
			samples = m.scene.realised(d, arg.str, samples)
		}
		if m.testing > 0 && m.heat == 0 {
			samples = samples[:min(len(samples), 1)] // near misses are for the tests that changed
		}
		for _, s := range samples {
			d.add(textOf(s))
		}
	}
}

// joining evaluates a join of a text's pieces, or of a list that the code wrote out. It
// reports false for any other.
func (m *machine) joining(n *ir.Node, all, separator value) (value, bool) {
	operands := []value{all}
	if separator.kind != text {
		return value{}, false
	} else if all.kind == list && all.in == nil && !all.seq.lost {
		operands = slices.Clone(all.items())
		all = compound(list, "", operands...)
	} else if all.kind != pending || all.yields != list {
		return value{}, false
	}
	return asPendingText(m.lazily(n, func(use) value { return m.join(all, separator.str) }, operands...)), true
}

func (m *machine) join(all value, separator string) value {
	if all = m.read(all, asItems); all.kind != list {
		m.doubt()
	}
	var parts []string
	joined := value{kind: text, derived: true}
	for i := range all.items() {
		part := m.read(m.item(all, i), asText)
		if part.kind != text {
			m.doubt()
		}
		parts, joined.from = append(parts, part.str), cmp.Or(joined.from, part.from)
	}
	joined.str = strings.Join(parts, separator)
	return joined
}

// holdsText reports whether something that is searched is best taken for a string,
// though it might be a list: by its type, or else its name or what is looked for.
func (m *machine) holdsText(haystack, needle value) bool {
	if m.isText(haystack) {
		return true
	}
	if haystack.kind != unread || haystack.has(spelt|made|beyond|constant) || needle.in != nil || needle.kind != text && needle.kind != char {
		return false
	}
	d, sought := m.domain(haystack.in), needle.str+string(rune(needle.num))
	return d.typ == (declared{}) && d.uses&^(asNull|asTruth|asSize) == 0 &&
		(natureOf(d.label) == text || !strings.ContainsFunc(sought, unicode.IsLetter) && natureOf(d.label) != list)
}

// characterTests are the classes that every language draws alike within ASCII.
var characterTests = map[string]func(rune) bool{
	"isDigit": unicode.IsDigit, "isLetter": unicode.IsLetter, "isSpace": unicode.IsSpace, "isUpper": unicode.IsUpper, "isLower": unicode.IsLower,
	"isAlphanumeric": func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) },
}

// foldsCharacter evaluates a change of case, if it is made to a character. Rust's methods also take a text.
func (m *machine) foldsCharacter(n *ir.Node, op string, v value) (value, bool) {
	name, isOfCharacter := strings.CutSuffix(op, "Char")
	if name != "lower" && name != "upper" {
		return value{}, false
	} else if !isOfCharacter && (!strings.HasPrefix(n.Kid(0).Name, "to_ascii") || v.kind != char && (v.kind != unread || m.source(v).scalarUses() != asChar)) {
		return value{}, false
	}
	return m.lazily(n, func(use) value {
		m.classify(unicode.IsUpper, v)
		c := m.read(v, asChar)
		if m.dialect.identity && c.from != nil && c.from.typ.kind == number {
			m.doubt() // an int gives an int
		} else if name == "lower" {
			return derived(value{kind: char, num: float64(unicode.ToLower(rune(c.num)))})
		}
		return derived(value{kind: char, num: float64(unicode.ToUpper(rune(c.num)))})
	}, v), true
}

func (m *machine) classify(test func(rune) bool, v value) bool {
	if d := m.source(m.settle(v, asChar)); d != nil && d.uses&asText == 0 {
		for _, r := range "G _" {
			d.add(value{kind: char, num: float64(r)})
		}
	}
	if v = m.read(v, asChar); v.kind != char {
		m.doubt()
	}
	return test(rune(v.num))
}
