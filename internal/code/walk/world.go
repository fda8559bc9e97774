package walk

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// A Fact is an assumption about one input.
type Fact struct {
	// Label names the input, in the code's own words.
	Label string
	// Subject is source, and Claim what is said of it: "len(xs)" and "= 2", or
	// "p" and "is not nil". Claim is empty if Subject is a comparison.
	Subject, Claim string
	// Constant is set if the input looks like a constant, and so should have
	// one value throughout a question.
	Constant bool
	// Guessed is set for the result of an opaque call on values that are known.
	Guessed bool
	// Item is the number, from 1, of the item of a list that the input is read from, or
	// of the round of a loop.
	Item int

	origin string
	value  value
	dom    *domain
	// uses are those that its domain had when it was drawn.
	uses use
}

// String says the fact.
func (f Fact) String() string { return strings.TrimSpace(f.Subject + " " + f.Claim) }

// Heat is 2 if a changed test reads the input, 1 if a test beside it does.
func (f Fact) Heat() int {
	if f.dom.item != nil {
		return max(f.dom.heat, f.dom.item.heat)
	}
	return f.dom.heat
}

// RulesOut reports whether f leaves nothing for part to speak of, as "p = nil"
// does for "p.size = 3".
func (f Fact) RulesOut(part Fact) bool {
	absent := f.value.kind == null || f.value.kind == falsy || f.value.kind == sized && f.value.num == 0 ||
		f.value.kind == variant && f.value.str == "None"
	return absent && part.origin != f.origin && strings.Contains(part.origin, f.origin)
}

// Varies reports whether the input is a number, a text or a choice among names,
// and so has more to it than yes or no.
func (f Fact) Varies() bool {
	return f.dom.uses&(asVariant|asSize|asItems|asOrder|asLikeness|asVersion|asType) != 0 || f.dom.scalarUses()&^asBool != 0 || f.dom.wide || f.dom.mayBeUnset
}

// Class is the same for values of an input that are alike to the code but for
// how tests come out on them, as two plain words or two large numbers are.
func (f Fact) Class() string {
	switch v := f.value; {
	case v.kind == number && v.num > 0 && f.dom.uses&asLikeness == 0, v.kind == sized, v.kind == text && slices.Contains(f.dom.words, v.str):
		return ""
	case v.kind == char && !slices.ContainsFunc(f.dom.samples, func(s value) bool { return s.num == v.num }):
		return ""
	}
	return cmp.Or(f.Claim, f.Subject)
}

// IsBlank reports whether the input has a value that is falsy in some language,
// and is no null and no boolean.
func (f Fact) IsBlank() bool {
	v := f.value
	return v.kind == number && v.num == 0 || v.kind == text && v.str == "" || v.kind == list && len(v.items()) == 0
}

// IsEmpty reports whether the input is said to have no items.
func (f Fact) IsEmpty() bool {
	return f.value.kind == sized && f.value.num == 0 || f.value.kind == list && f.IsBlank()
}

// IsNegative reports whether the input is a number below -1, which few are.
func (f Fact) IsNegative() bool { return f.value.kind == number && f.value.num < -1 }

// IsFarFetched reports whether an opaque test is said to hold of a value that was made up
// without regard to it.
func (f Fact) IsFarFetched() bool { return f.Guessed && f.affirms() }

// MayBeNull reports whether the input is null, or of another type, in some worlds.
func (f Fact) MayBeNull() bool { return f.dom.uses&(asNull|asType) != 0 }

// IsRoundCount reports whether the fact only says how often a loop goes round.
func (f Fact) IsRoundCount() bool { return f.value.kind == sized && f.dom.uses&asItems != 0 }

// IsKey reports whether the input, or each of its items, is looked for among those before it.
func (f Fact) IsKey() bool {
	return f.Item > 0 && f.dom.uses&asKey != 0 || f.dom.item != nil && f.dom.item.uses&asKey != 0
}

// IsOfRound reports whether the input is what a call gives in one round of a loop, or
// follows from that.
func (f Fact) IsOfRound() bool { return strings.Contains(f.origin, roundMark) }

// IsOfVariable reports whether the input is what a variable holds on reaching the code.
func (f Fact) IsOfVariable() bool {
	return f.origin == "‹"+f.Label+"›" && !strings.ContainsAny(f.Label, "( ")
}

// IsScalar reports whether the input is given a number, a character or a text.
func (f Fact) IsScalar() bool {
	return f.value.scalar() && f.value.kind != boolean && f.dom.uses&asLikeness == 0
}

// Number returns the number that the input is given, if it is given a plain one.
func (f Fact) Number() (float64, bool) {
	return f.value.num, f.value.kind == number && !f.value.isDuration() && f.dom.uses&(asLikeness|asOrder) == 0
}

// IsAbsent reports whether the input is null, or only said to be falsy.
func (f Fact) IsAbsent() bool { return f.value.kind == null || f.value.kind == falsy }

// IsTruthy reports whether the input is only said to be that.
func (f Fact) IsTruthy() bool { return f.value.kind == truthy && !f.value.isObject() }

// IsText reports whether the input is given a text.
func (f Fact) IsText() bool { return f.value.kind == text }

// IsPresent reports whether the input is only said not to be null.
func (f Fact) IsPresent() bool { return f.value.kind == present }

// IsLength reports whether the input is only given a length.
func (f Fact) IsLength() bool { return f.value.kind == sized }

// Settles reports whether f gives the value that part speaks of, as "p = Some(3)"
// does for the variable that a pattern binds to the 3.
func (f Fact) Settles(part Fact) bool {
	return len(f.value.items()) > 0 && f.value.kind != unlike && f.value.items()[0].known() && part.origin != f.origin && strings.HasPrefix(part.origin, f.origin)
}

// GoesWithoutSaying reports whether f follows from a fact about a part of its
// input, as "p is not nil" does from "p.size = 3".
func (f Fact) GoesWithoutSaying(part Fact) bool {
	return f.value.kind == present && (strings.HasPrefix(part.Label, f.Label+".") && !strings.Contains(part.Label, " ") || part.isKindOf(f) ||
		strings.HasPrefix(part.Label, f.Label+likenessMark) && part.value.num != unequal ||
		part.affirms() && strings.HasPrefix(part.Label, "errors.") && strings.Contains(part.Label, "("+f.Label+","))
}

// A Failure is the assumption that a call fails, wherever it is made.
type Failure struct {
	Call string
	// Raises is the exception's type, if a handler cares.
	Raises string
}

// A World is a set of assumptions. In it, calls succeed unless it says that one
// fails, and they change no input.
type World struct {
	Facts   []Fact
	Failure Failure
	// Rand draws a fact for each further input that a run needs. Without it the
	// world is closed: such a run is given up.
	Rand *rand.Rand
}

// Closed returns a closed world with the same failure and only these facts.
func (w *World) Closed(facts ...[]Fact) *World {
	return &World{Facts: slices.Concat(facts...), Failure: w.Failure}
}

// Redraw returns a fact about the same input, most likely with another value.
func (s *Scene) Redraw(f Fact, rng *rand.Rand) Fact {
	f.value, f.uses = s.draw(f.dom, rng), f.dom.uses
	f.Subject, f.Claim = s.phrase(f)
	return f
}

// CouldDraw reports whether a fact is one of this scene's, and no vaguer than what it would draw now.
func (s *Scene) CouldDraw(f Fact) bool {
	return s.domains[f.dom.label] == f.dom && f.uses == f.dom.uses
}

// Says words a failure: "returns an error", or "raises `KeyError`".
func (s *Scene) Says(f Failure) string {
	switch {
	case s.awaitedAnew[f.Call], s.isChainedTo(f.Call):
		return "returns a promise that rejects"
	case f.Raises != "":
		return s.dialect.fails + " `" + f.Raises + "`"
	case s.dialect.errors == byException:
		return s.dialect.fails + " an exception"
	}
	return s.dialect.fails
}

func (s *Scene) phrase(f Fact) (subject, claim string) {
	if subject, claim = s.phraseValue(f); f.dom.mayBeUnset {
		claim = phraseEntry(f, claim)
	} else if f.dom.isContent && strings.Contains(subject, contentMark) {
		return phraseContent(f.value, subject, claim)
	}
	return subject, claim
}

func (s *Scene) phraseValue(f Fact) (subject, claim string) {
	d, v := s.dialect, f.value
	f.Label, _, _ = strings.Cut(f.Label, "⟨")
	if subject, object, isOfTimes := strings.Cut(f.Label, instantMark); isOfTimes {
		return subject, instantVerbs[int(v.num)+1] + " " + object
	} else if f.dom.uses&asOrder != 0 {
		return strings.Replace(f.Label, orderMark, [...]string{"<", "==", ">"}[int(v.num)+1], 1), ""
	}
	if f.dom.uses&asLikeness != 0 {
		subject, object, _ := strings.Cut(f.Label, likenessMark)
		return subject, likenesses[s.lang][int(v.num)] + " " + object
	}
	if f.dom.uses&asKind != 0 {
		return f.Label, phraseKind(v)
	} else if f.dom.uses&asReadiness != 0 {
		return phraseReadiness(v)
	}
	count, _ := d.spell(value{kind: number, num: v.num})
	switch v.kind {
	case present:
		return f.Label, "is not " + s.nulls()
	case truthy:
		if v.isObject() {
			return f.Label, "is a plain object"
		}
		return f.Label, "is truthy"
	case falsy:
		return f.Label, "is falsy"
	case hollow:
		return f.Label, "is falsy but not " + s.nulls()
	case filled:
		return f.Label, "is not empty"
	case copies:
		return f.Label, phraseCopies(v)
	case unlike:
		if f.MayBeNull() && len(v.items()) == 1 {
			return f.Label, "is neither " + s.nulls() + " nor " + v.items()[0].str
		}
		return f.Label, noneOf(v.items())
	case sized:
		switch {
		case f.dom.sizeForm != "":
			return strings.Replace(f.dom.sizeForm, "_", f.Label, 1), "= " + count
		case v.num == 0:
			return f.Label, "is empty"
		case v.num == 1:
			return f.Label, "has one item"
		}
		return f.Label, "has " + count + " items"
	case boolean:
		if test := asHolding(f.Label, v.num != 0, d.floors); test != "" && f.Item == 0 && f.dom.uses&asTest != 0 {
			return test, ""
		} else if strings.Contains(f.Label, " ") {
			return f.Label, "is " + d.booleans[int(v.num)]
		}
	}
	spelling, _ := d.spell(v)
	return f.Label, "= " + spelling
}

// asHolding writes an assumed test as the comparison that holds, or returns "" if it
// has no plain opposite. Only Python can say "not in" and "is not".
func asHolding(test string, holds, python bool) string {
	opposites := [][2]string{{" == ", " != "}, {" === ", " !== "}}
	if python {
		opposites = append(opposites, [2]string{" in ", " not in "}, [2]string{" is ", " is not "})
	}
	found := ""
	for _, o := range opposites {
		switch n := strings.Count(test, o[0]); {
		case n > 1 || n == 1 && found != "":
			return ""
		case n == 1 && holds:
			found = test
		case n == 1:
			found = strings.Replace(test, o[0], o[1], 1)
		}
	}
	return found
}

func (s *Scene) nulls() string {
	if s.dialect.script {
		return "nullish"
	}
	return s.dialect.null
}

func noneOf(named []value) string {
	switch len(named) {
	case 1:
		return "is not " + named[0].str
	case 2:
		return "is neither " + code.LastName(named[0].str) + " nor " + code.LastName(named[1].str)
	}
	return "is none of those named"
}

// domain returns the domain of an input. Both sides share it, by label.
func (m *machine) domain(in *input) *domain {
	if in.dom == nil {
		if in.dom = m.scene.domains[in.label]; in.dom == nil {
			in.dom = &domain{label: in.label, edited: m.scene.edited}
			m.scene.domains[in.label] = in.dom
		}
	}
	return in.dom
}

// stated returns the index of the world's fact about an input, or -1.
func (m *machine) stated(in *input) int {
	facts := m.world.Facts // by index, since a fact is large and this runs most
	for i := range facts {
		if facts[i].origin == in.origin {
			return i
		}
	}
	label := labelOf(in, m.itemOf(in))
	for i := range facts {
		if facts[i].Label == label {
			return i
		}
	}
	return -1
}

// fact returns the value of an input, which is drawn if the world is open.
func (m *machine) fact(in *input) value {
	if in.flags&(beyond|spelt|broken|nameless) != 0 || m.isStillEmpty(value{in: in}) || m.domain(in).typ.big || in.flags&made != 0 && m.domain(in).uses&asNull != 0 {
		m.doubt()
	}
	i, item := m.stated(in), m.itemOf(in)
	if m.readsInTurn(in, item); i < 0 {
		if m.world.Rand == nil {
			m.doubt()
		}
		f := Fact{Label: labelOf(in, item), Item: item, origin: in.origin, dom: m.domain(in), Guessed: in.flags&guessed != 0}
		f = m.scene.Redraw(f, m.world.Rand)
		for try := 1; try < 4 && in.flags&constant != 0 && f.value.kind == text && f.IsBlank(); try++ {
			f = m.scene.Redraw(f, m.world.Rand) // few constants are empty
		}
		f.Constant = in.flags&constant != 0 && f.value.kind != boolean && f.value.kind != tuple
		i, m.world.Facts = len(m.world.Facts), append(m.world.Facts, f)
	}
	f := m.world.Facts[i]
	if f.value.kind == unlike && (f.dom.uses&asScalar != 0 || len(f.value.items()) == 0) {
		m.doubt() // it was drawn before the code showed what the input is
	}
	// One name for two values would leave the reader to guess which is meant.
	if free := "‹" + in.label + "›"; f.Label == in.label && (f.origin == free) != (in.origin == free) && !strings.ContainsAny(in.label, "( ") {
		m.refuse()
	}
	if m.loops > 0 && item == 0 && f.origin != in.origin && strings.HasSuffix(f.origin, "]") && strings.HasSuffix(in.origin, "]") {
		m.refuse() // the other side's counter had got to another item
	}
	if strings.HasSuffix(f.Label, ")") && areBeforeAndAfter(f.origin, in.origin) {
		m.refuse() // one side asks once it has changed the object
	}
	for _, label := range []string{f.Label, labelOf(in, item)} {
		if origin, seen := m.meant[label]; seen && origin != in.origin {
			m.refuse()
		}
	}
	if _, seen := m.meant[f.Label]; !seen {
		m.meant[f.Label] = in.origin
		m.trace.Facts = append(m.trace.Facts, f)
	}
	return m.adopt(f.value, in, m.domain(in))
}

// adopt ties a drawn value to its input, and gives a number its type.
func (m *machine) adopt(v value, in *input, d *domain) value {
	v.in, v.from, v.base = in, d, v.num
	if v.kind == number {
		v.typ = d.typ.num
		if m.dialect.dynamic {
			v.typ = numberType{whole: v.num == float64(int64(v.num))}
		}
	}
	return v
}

// settle computes a pending value. The result may still be an unread input.
func (m *machine) settle(v value, u use) value {
	for v.kind == pending {
		m.tick()
		v = v.later(u)
	}
	return v
}

// read returns what is known of a value that the code needs to know.
func (m *machine) read(v value, u use) value {
	v = m.settle(v, u)
	if v.kind == unread && v.in.literal != nil {
		return m.constant(v.in)
	}
	if v.kind == spoilt || v.seq != nil && v.seq.lost || v.has(foreign) && u&asNumber != 0 {
		m.doubt()
	}
	if v.in != nil && u&asNumber != 0 && m.domain(v.in).typ.distinct {
		m.doubt() // sets have a - and a <= of their own
	} else if v.in != nil {
		m.domain(v.in).uses |= u
		if u&(asSize|asEmptiness|asItems|asText|asVariant) != 0 && m.epoch[v.in.origin] > 0 || u&(asSize|asEmptiness) != 0 && v.has(cropped) {
			m.doubt()
		}
	}
	if v.kind == unread {
		v = m.fact(v.in)
	}
	if v.from != nil {
		v.from.heat = max(v.from.heat, m.heat)
	}
	return v
}

// constant returns the value of one of the file's constants. The question
// states it, unless it is what the edit changed.
func (m *machine) constant(in *input) value {
	claim := "= "
	spelling, ok := m.dialect.spell(*in.literal)
	if in.literal.isSet() {
		claim = "is the set of "
		spelling, ok = m.dialect.spellAll(in.literal.items())
	}
	if ok && !m.scene.changedConstant(in.label) {
		m.note("`" + in.label + "` " + claim + spelling)
	}
	return *in.literal
}

// peek reads a value if the world already speaks of it.
func (m *machine) peek(v value) value {
	if v.kind == unread && v.in.flags&(beyond|spelt|broken|made) == 0 && m.stated(v.in) >= 0 {
		return m.fact(v.in)
	}
	return v
}

// source returns the domain that v's value comes from, or nil.
func (m *machine) source(v value) *domain {
	if v.kind == unread {
		return m.domain(v.in)
	}
	return v.from
}

// teach tells the input behind v that it is compared with other.
func (m *machine) teach(v, other value, below bool) {
	v.place.learn(other)
	other.place.learn(v)
	d := m.source(v)
	switch {
	case d == nil || !other.known():
	case other.isDuration() && (v.derived && !v.isDuration() || d.typ.kind == number):
	case other.from != nil && !other.isDuration():
		d.uses |= asPeer
		other.from.uses |= asPeer
		if other.kind == text {
			d.words = m.scene.wordsOf(other.from)
		} else if other.kind == char && !other.derived && m.scene.isNamedCharacter(other.from) && !m.scene.isNamedCharacter(d) {
			d.add(other)
		}
	case other.kind == number:
		m.teachEdge(d, v, other, below)
	case other.kind != boolean && !v.isSize:
		if d.add(other); other.kind == text && v.derived && d.prefix+d.suffix != "" {
			d.add(textOf(d.prefix + other.str + d.suffix))
			d.add(textOf(d.prefix + d.prefix + other.str + d.suffix + d.suffix))
		} else if other.kind == text && v.derived && d.separator != "" && other.str != d.separator {
			d.add(textOf(other.str + d.separator + "b"))
			d.add(textOf("a" + d.separator + other.str))
		}
	}
}

// teachEdge teaches an input the values at and beside the one on which v would equal a number.
func (m *machine) teachEdge(d *domain, v, other value, below bool) {
	edge, step := other.num+v.base-v.num, m.dialect.stepBeside(other)
	if d.startsSearchAt(other) {
		d.uses |= asSigned
	}
	for _, n := range []float64{edge, edge + step, edge - step} {
		if v.isSize {
			d.addSize(int(n))
		} else if isSentinel := edge == -1 && !below; n >= 0 || other.num < 0 && (!isSentinel || n == edge) || (below || m.conduct != nil) && edge >= 0 {
			d.add(value{kind: number, num: n, str: other.str})
		}
	}
}

// IsDynamic reports whether the language tests any value for truth.
func (s *Scene) IsDynamic() bool { return s.dialect.dynamic }

// Raises reports whether any call can fail, by an exception.
func (s *Scene) Raises() bool { return Raises(s.lang) }
