package walk

import (
	"cmp"
	"slices"
	"strings"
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
	} else if f.dom.letter != nil {
		return max(f.dom.heat, f.dom.letter.heat)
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
