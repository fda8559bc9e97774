package walk

import (
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	// Not known yet, or ever.
	spoilt  kind = iota // cannot be known: a run that needs it is given up
	unread              // an input that nothing has needed so far
	pending             // computed from such an input, once it is needed

	// Known exactly.
	number
	char
	text
	boolean
	null // str is how it is spelt
	list
	tuple
	variant // a named constant or an enum's case; seq holds its fields
	copies  // a text of num times str, which may lie beyond ASCII

	// Known in part, which is all that a question then says.
	present // not null
	truthy
	falsy
	hollow // falsy, but not null
	sized  // num is its length
	filled // not empty
	unlike // none of the variants in seq

	// JavaScript's NaN or Infinity, as str says. Only its type is computed with.
	notFinite
)

// A value is what an expression yields.
type value struct {
	kind kind
	num  float64
	str  string
	seq  *sequence
	// typ is what is known of a number's type.
	typ numberType
	// in is set if the value is an input, whether read or not.
	in *input
	// from is the domain of the input that the value was computed from, and
	// base that input's value or length. Comparisons teach it where edges are.
	from *domain
	base float64
	// place is set for a part of an input's text.
	place *position
	// isSize marks a number computed from a length, and derived any result of
	// an operation.
	isSize, derived bool
	// cut marks the result of an optional chain that stopped early.
	cut bool
	// yields is the kind of a pending value, as far as it is known: text, a
	// tuple, a list, a variant for an Option, sized if it can only be measured, or null if it may be that.
	yields kind
	later  func(use) value
}

// A sequence holds the items of a list. Aliases share it.
type sequence struct {
	items []value
	// lost is set once the list has been where it might have been changed.
	lost bool
}

// An input is a value that the code gets from outside what is being run.
type input struct {
	// origin is equal for two ways to reach the same value. label is how a
	// question names it.
	origin, label string
	// call is the label of the call that returned it.
	call string
	// dom overrides the domain that goes with the label.
	dom *domain
	// about lists the inputs that an assumed test or a typeof speaks of.
	about []value
	// literal is the value of a constant that the file defines.
	literal *value
	// content is what an Optional holds that the code has made.
	content *value
	flags   flags
}

type flags uint16

const (
	anonymous flags = 1 << iota // takes the name of the first variable that holds it
	nameless                    // anonymous, and has no name in the language until then
	constant                    // written like a constant
	foreign                     // a constant of another module: no number is invented for it
	made                        // just constructed, so not null
	spelt                       // its contents are in the source, so none are invented
	beyond                      // follows from known values in a way that is not understood
	guessed                     // the result of an opaque call on known values
	typeOf                      // the result of typeof
	empty                       // a collection that was made with nothing in it
	cropped                     // a slice that ends before its collection does, so no length is invented for it
	broken                      // returned beside an error
	raised                      // the exception of the call that fails
)

func (v value) has(f flags) bool { return v.in != nil && v.in.flags&f != 0 }

// with returns an input with more flags. Inputs are shared, so it makes a copy.
func (v value) with(f flags) value {
	in := *v.in
	in.flags |= f
	v.in = &in
	return v
}

func (v value) known() bool { return v.kind >= number }

func (v value) scalar() bool { return v.kind >= number && v.kind <= boolean }

// anObject is a JavaScript object that is no array, function or boxed value.
var anObject = value{kind: truthy, str: "object"}

func (v value) isObject() bool { return v.kind == truthy && v.str == anObject.str }

// emptyNotNil is a Go slice or map that is empty, and not nil.
var emptyNotNil = value{kind: sized, str: "not nil"}

func (v value) isEmptyNotNil() bool { return v.kind == sized && v.str == emptyNotNil.str }

// standsForObject reports whether a number is only drawn to put an object in order, as a date.
func (v value) standsForObject() bool { return v.in != nil && v.from != nil && v.from.typ.object }

// absence names a null as what a run fails on.
func (v value) absence() string {
	if v.str == "undefined" {
		return "an undefined value"
	}
	return "a " + v.str + " value"
}

func (v value) items() []value {
	if v.seq == nil {
		return nil
	}
	return v.seq.items
}

// holds reports whether a value is a list, or has it among its parts. No list may come to hold itself.
func (v value) holds(list *sequence) bool {
	return v.seq == list || slices.ContainsFunc(v.items(), func(item value) bool { return item.holds(list) })
}

func integer(n int) value { return value{kind: number, num: float64(n), typ: numberType{whole: true}} }

func textOf(s string) value { return value{kind: text, str: s} }

func truth(b bool) value {
	if b {
		return value{kind: boolean, num: 1}
	}
	return value{kind: boolean}
}

func compound(k kind, name string, items ...value) value {
	return value{kind: k, str: name, seq: &sequence{items: items}}
}

func inputValue(origin, label string, f flags) value {
	return value{kind: unread, in: &input{origin: origin, label: label, flags: f}}
}

// spell writes a value as source, if it is known exactly.
func (d *dialect) spell(v value) (string, bool) {
	switch v.kind {
	case number:
		if v.isDuration() {
			return d.spellDuration(v.num), true
		}
		return strconv.FormatFloat(v.num+0, 'f', -1, 64), true
	case char:
		return strconv.QuoteRune(rune(v.num)), true
	case text:
		return strconv.Quote(v.str), true
	case boolean:
		return d.booleans[int(v.num)], true
	case null, notFinite:
		return v.str, true
	case list:
		inner, ok := d.spellAll(v.items())
		return "[" + inner + "]", ok && !v.seq.lost && !v.isSet()
	case tuple, variant:
		if v.kind == variant && v.seq == nil {
			return v.str, true
		}
		inner, ok := d.spellAll(v.items())
		return v.str + "(" + inner + ")", ok
	}
	return "_", false
}

func (d *dialect) spellAll(values []value) (string, bool) {
	parts, all := make([]string, len(values)), true
	for i, v := range values {
		var ok bool
		parts[i], ok = d.spell(v)
		all = all && ok
	}
	return strings.Join(parts, ", "), all
}

// plain writes a path without its ?. marks, which make no other input of it.
func plain(source string) string {
	if !strings.Contains(source, "?.") {
		return source
	}
	return strings.NewReplacer("?.[", "[", "?.(", "(", "?.", ".").Replace(source)
}
