package walk

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A use is a way in which code has looked at an input.
type use uint32

const (
	asNumber use = 1 << iota
	asChar
	asText
	asBool
	asNull
	asVariant
	asTruth
	asSize
	asEmptiness
	asItems
	asPeer      // compared or combined with another input
	asPadded    // trimmed
	asCased     // folded to one case
	asOrder     // an assumed comparison: less, equal or greater
	asVersion   // ordered against a tuple of numbers
	asType      // asked for its type
	asLoose     // compared by == on one side, and by === on the other
	asTest      // an assumed equality or membership
	asPart      // searched for within another text
	asContent   // looked into, as a text
	asKind      // the type of another input
	asRanked    // an item that is ordered against those of another list, as in a merge
	asKey       // looked for among those that came before it
	asLikeness  // two objects that are one, equal or neither
	asRow       // a list of which a part is taken
	asSigned    // an item that is ordered against a 0 from which a search starts
	asFolder    // a path to which others are joined
	asPath      // one that is joined to it, or cleaned
	asCopies    // a text that is measured in more than one unit
	asAstral    // two of which differ only on characters such as emoji
	asReadiness // which case of a select is ready
	asLetters   // a text whose characters a loop goes through

	asScalar = asNumber | asChar | asText | asBool
)

func useOf(k kind) use {
	switch k {
	case number:
		return asNumber
	case char:
		return asChar
	case text:
		return asText
	case boolean:
		return asBool
	case variant:
		return asVariant
	}
	return 0
}

// maxSamples keeps a domain small enough for each of its edges to be tried. spareSamples more
// are taken if they hold what the edit added or took away.
const maxSamples, spareSamples = 12, 6

// A domain is the set of values worth trying for an input. It grows as runs
// see how the input is used, and what it is compared with.
type domain struct {
	// label is the input's, and words are texts that it might well hold.
	label   string
	words   []string
	uses    use
	typ     declared
	samples []value
	sizes   []int
	marks   []mark
	// swaps are the replacements that are made in a text.
	swaps []swap
	// prefix and suffix are what the code strips off a text, and separator where it cuts it.
	prefix, suffix, separator string
	// sizeForm writes the input's length, with _ for the input.
	sizeForm string
	// item is the domain of a list's items, or of what is in a Some.
	item   *domain
	isItem bool
	// letter is the domain of a text's characters.
	letter *domain
	// closed is set if only the samples are possible.
	closed bool
	// wide is set if it is to have values of its own where "truthy" would do.
	wide bool
	// mayBeUnset is set for an entry that may be missing.
	mayBeUnset bool
	// isContent is set for what an Optional holds.
	isContent bool
	// heat is 2 if a changed test reads the input, and 1 if one beside it does.
	heat int
	// edited are the literals and the constants that only one side has.
	edited []string
	// about caches [domain.subjects].
	about []string
	// literals caches [Scene.literals].
	literals *[2][]string
	// options caches the values to draw from, for as long as learnt is the same.
	options []value
	learnt  [4]int
}

func (d *domain) declare(typ string) {
	if d.typ == (declared{}) {
		d.typ = parseType(typ)
	}
}

// scalarUses returns the scalar types that the input is known to have.
func (d *domain) scalarUses() use { return (d.uses | useOf(d.typ.kind)) & asScalar }

func (d *domain) items() *domain {
	if d.item == nil {
		d.item = &domain{label: strings.TrimSuffix(d.label, "s"), typ: parseType(d.typ.item), edited: d.edited, isItem: true}
	}
	return d.item
}

// hasScalarItems reports whether an input is drawn as a list with all its items, of which a premise cannot then give one.
func (d *domain) hasScalarItems() bool {
	return d.uses&asItems != 0 && d.item != nil && d.item.uses&asScalar != 0
}

func (d *domain) isOfItems() bool { return d != nil && d.isItem }

func (d *domain) add(sample value) {
	known := slices.ContainsFunc(d.samples, func(s value) bool {
		return s.kind == sample.kind && s.num == sample.num && s.str == sample.str &&
			(s.kind != tuple || slices.EqualFunc(s.items(), sample.items(), func(a, b value) bool { return a.num == b.num }))
	})
	if !known && (len(d.samples) < maxSamples || len(d.samples) < maxSamples+spareSamples && d.isEdited(sample)) {
		d.samples = append(d.samples, value{kind: sample.kind, num: sample.num, str: sample.str, seq: sample.seq})
	}
}

func (d *domain) isEdited(sample value) bool {
	spelling := sample.asText()
	if sample.kind == number {
		spelling = strconv.FormatFloat(sample.num, 'f', -1, 64)
	}
	return slices.ContainsFunc(d.edited, func(literal string) bool {
		return literal == spelling || sample.kind == text && len(literal) > 1 && strings.Contains(spelling, literal)
	})
}

func (d *domain) addSize(n int) {
	if n >= 0 && len(d.sizes) < maxSamples && !slices.Contains(d.sizes, n) {
		d.sizes = append(d.sizes, n)
	}
}

func (d *domain) samplesOf(k kind) []value {
	var out []value
	for _, s := range d.samples {
		if s.kind == k {
			out = append(out, s)
		}
	}
	return out
}

// draw picks one of a domain's values.
func (s *Scene) draw(d *domain, rng *rand.Rand) value {
	if learnt := [4]int{int(d.uses) + 1, len(d.samples) + len(d.sizes) + len(d.marks) + len(d.swaps), int(d.typ.kind), d.heat}; learnt != d.learnt || d.uses&(asItems|asLetters) != 0 {
		d.options, d.learnt = s.options(d, rng), learnt
	}
	options := d.options
	if d.mayBeUnset && rng.IntN(3) == 0 {
		return unset
	} else if s.mayBeNull(d) && rng.IntN(min(len(options), 3)+1) == 0 {
		nulls := s.nullsOf(d)
		return nulls[rng.IntN(len(nulls))]
	}
	v := options[rng.IntN(len(options))]
	if v.kind == variant && v.str == "Some" {
		if item, ok := s.drawItem(d, rng); ok {
			return compound(variant, v.str, item)
		}
	}
	return v
}

// mayBeNull reports whether an input is tested for null, or has so few other values that a null which its type allows counts.
func (s *Scene) mayBeNull(d *domain) bool {
	if d.mayBeUnset && d.typ.kind == text {
		return false // a text that is set is there
	}
	return d.uses&asNull != 0 || d.typ.object && d.uses&asTruth != 0 || s.dialect.dynamic && d.typ.null != "" && (d.typ.texts != "" || d.typ.kind == boolean)
}

// nullsOf lists the nulls that an input may be.
func (s *Scene) nullsOf(d *domain) []value {
	nulls := d.samplesOf(null)
	switch {
	case d.typ.null != "":
		for spelling := range strings.FieldsSeq(d.typ.null) {
			nulls = append(nulls, value{kind: null, str: spelling})
		}
	case s.dialect.script && (d.wide || d.uses&asType != 0):
		return []value{{kind: null, str: "null"}, {kind: null, str: "undefined"}}
	case len(nulls) == 0:
		return []value{{kind: null, str: s.dialect.null}}
	}
	return nulls
}

// drawItem picks what a list or a Some holds, if the code looks at that.
func (s *Scene) drawItem(d *domain, rng *rand.Rand) (value, bool) {
	if d.item == nil || d.item.uses&(asScalar|asVariant) == 0 && (d.item.uses == 0 || d.item.scalarUses() == 0) {
		return value{}, false
	}
	v := s.draw(d.item, rng)
	_, exact := s.dialect.spell(v)
	return v, exact
}

// options lists a domain's values other than null.
func (s *Scene) options(d *domain, rng *rand.Rand) []value {
	if mixed := s.mixed(d); mixed != nil {
		return mixed
	}
	scalar := d.scalarUses()
	switch {
	case d.uses&asOrder != 0:
		return []value{integer(-1), integer(0), integer(1)}
	case d.uses&asLikeness != 0:
		return []value{integer(unequal), integer(equalOnly), integer(identical)}
	case d.uses&asReadiness != 0:
		return d.samples
	case d.uses&asCopies != 0:
		return s.copiesFor(d)
	case d.uses&asRow != 0:
		return []value{row()}
	case d.uses&asVersion != 0 && len(d.samplesOf(tuple)) > 0:
		return d.samplesOf(tuple)
	case scalar&asBool != 0, d.uses == asTruth && natureOf(d.label) == boolean:
		return []value{truth(false), truth(true)}
	case d.uses&asVariant != 0 && d.uses&asScalar == 0:
		return s.variants(d)
	case scalar&asChar != 0:
		return s.characters(d)
	case d.typ.texts != "":
		return d.allowedTexts()
	case d.uses&(asFolder|asPath) != 0:
		return d.pathsFor()
	case d.uses&asLetters != 0 && rng.IntN(4) > 0:
		return []value{d.drawLetters(rng)}
	case scalar&asText != 0:
		return s.texts(d)
	case scalar&asNumber != 0:
		return s.numbers(d)
	case d.uses&(asItems|asSize|asEmptiness) != 0:
		return s.collections(d, rng)
	case d.uses&asTruth == 0:
		return []value{{kind: present}}
	case d.typ.object:
	case d.uses&asNull == 0:
		return []value{{kind: truthy}, {kind: falsy}}
	case len(d.samplesOf(null)) > 0:
		return []value{{kind: truthy}, {kind: hollow}}
	}
	return []value{{kind: truthy}}
}

func (s *Scene) characters(d *domain) []value {
	if s.isNamedCharacter(d) {
		return append(d.samplesOf(char), s.usualCharacter(d))
	}
	return append(d.samplesOf(char), s.usualCharacter(d), value{kind: char, num: '7'})
}

func (s *Scene) variants(d *domain) []value {
	named := d.samplesOf(variant)
	if len(named) > 0 && s.dialect.errors == byResult {
		switch named[0].str {
		case "Some", "None":
			return []value{compound(variant, "Some", value{}), {kind: variant, str: "None"}}
		case "Ok", "Err":
			return []value{compound(variant, "Ok", value{}), compound(variant, "Err", value{})}
		}
	}
	if len(named) > 0 && (d.closed || d.uses&asKind == 0 && s.areWholeEnum(named)) {
		return named
	}
	return append(named, compound(unlike, "", named...))
}

// givesSign matches a call that orders two things, or gives a sign. Only compareTo may give another number, as a String's does.
var givesSign = lazy.Regexp(`\.(compareTo|Compare|signum|Cmp|Sign)\([^()]*(\([^()]*\)[^()]*)*\)$`)

func isNoSign(v value) bool { return math.Abs(v.num) > 1 }

func (s *Scene) numbers(d *domain) []value {
	if ordering := givesSign().FindString(d.label); ordering != "" && (!slices.ContainsFunc(d.samples, isNoSign) || !strings.Contains(ordering, "compareTo") || strings.Contains(ordering, "Big")) {
		return []value{integer(-1), integer(0), integer(1)}
	}
	out := slices.DeleteFunc(d.samplesOf(number), func(v value) bool {
		return !d.typ.num.holds(v.num) && (!v.isDuration() || !s.dialect.floors) || v.num < -1 && isPosition(d.label)
	})
	if slices.ContainsFunc(out, value.isDuration) {
		return slices.DeleteFunc(out, func(v value) bool { return !v.isDuration() && (v.num != 0 || s.dialect.floors) })
	}
	add := func(n float64) {
		if d.typ.num.holds(n) && !slices.ContainsFunc(out, func(v value) bool { return v.num == n }) {
			out = append(out, value{kind: number, num: n})
		}
	}
	if d.uses&asTruth != 0 {
		add(0)
	}
	for _, n := range usualNumbers(d.label, out) {
		add(n)
	}
	for i := s.offset; i < s.offset+5 && (len(out) < 3 || len(out) < 5 && d.uses&asKey == 0 || d.uses&asPeer != 0); i++ {
		add(float64(i))
	}
	return append(out, d.samplesOf(notFinite)...)
}

func (s *Scene) collections(d *domain, rng *rand.Rand) []value {
	if d.uses&asItems != 0 {
		if l, ok := s.drawList(d, rng); ok {
			return []value{l}
		}
	}
	if d.uses&(asSize|asItems) == 0 {
		return []value{{kind: sized}, {kind: filled}}
	}
	sizes := append([]int{0, 1}, d.sizes...)
	if d.uses&asItems != 0 {
		sizes = append(sizes, 1, 2, maxItems, maxItems)
	} else if len(d.sizes) < 4 || d.uses&asPeer != 0 {
		sizes = append(sizes, s.offset+1, s.offset+2, s.offset+3)
	}
	out := make([]value, len(sizes))
	for i, n := range sizes {
		if out[i] = (value{kind: sized, num: float64(n)}); n == 0 && s.tellsNilFromEmpty(d) {
			out[i] = emptyNotNil
		}
	}
	return out
}

// tellsNilFromEmpty reports whether an edited test reads a Go slice or map that the code both measures and holds against nil.
// What a call or the function itself makes is often nil whenever it is empty, so that is left out.
func (s *Scene) tellsNilFromEmpty(d *domain) bool {
	side := cmp.Or(s.now, s.old)
	_, isLocal := side.Locals[d.label]
	isMade := strings.HasSuffix(d.label, ")") || isLocal && !slices.Contains(side.Parameters, d.label)
	return s.dialect.errors == byErrorValue && d.uses&asNull != 0 && d.heat == 2 && d.sizeForm == "len(_)" && !isMade
}

// drawList picks distinct items, so that the list could as well be a set, unless the code looks for repeats.
func (s *Scene) drawList(d *domain, rng *rand.Rand) (value, bool) {
	var items []value
	for range []int{0, 1, 1, 2, 2, 3, 3, 4}[rng.IntN(8)] + 1 {
		item, ok := s.drawItem(d, rng)
		if !ok {
			return value{}, false
		}
		if d.item.uses&asKey != 0 && !d.isDistinct() || !slices.ContainsFunc(items, func(v value) bool { return v.num == item.num && v.str == item.str }) {
			items = append(items, item)
		}
	}
	items = items[1:]
	if d.item.uses&asSigned != 0 && rng.IntN(3) == 0 {
		for i := range items {
			items[i].num = -1 - math.Abs(items[i].num)
		}
	}
	if d.item.uses&asRanked != 0 {
		slices.SortFunc(items, func(a, b value) int { return cmp.Compare(a.num, b.num) })
	}
	return compound(list, "", items...), true
}

var distinctItems = lazy.Regexp(`\b(keys|keySet|listdir|set|frozenset)\(`)

// isDistinct reports whether a collection is known to hold no item twice.
func (d *domain) isDistinct() bool { return d.typ.distinct || distinctItems().MatchString(d.label) }

// holds reports whether a number fits a type, as far as the type is known.
func (t numberType) holds(n float64) bool {
	limit := float64(1 << 31)
	if t.bits > 0 {
		limit = float64(int64(1) << (t.bits - 1))
	}
	return n < limit && n >= -limit && (n >= 0 || !t.unsigned) && (!t.whole || n == float64(int64(n)))
}
