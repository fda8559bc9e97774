package walk

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A numberType is what is known of a number's type. Its zero value is nothing.
type numberType struct {
	whole, float, unsigned bool
	// bits is 0 if the width is unknown, and counts no further than 32.
	bits uint8
}

// A declared type is what a type annotation says about a value.
type declared struct {
	// kind is number, char, text, boolean or list, or else spoilt.
	kind kind
	num  numberType
	// item is the type within a list or an Option.
	item string
	// alien is set for a named type that is none of those, and big for one that looks like a
	// number and divides otherwise.
	alien, big bool
	// distinct is set for a set, or a table that has the operators of one.
	distinct bool
	// object is set if no value of it is falsy.
	object bool
	// texts lists, a line each, the only ones that it allows.
	texts string
	// null has the spellings of the nulls that the type allows, if it says.
	null string
}

var scalarTypes = sync.OnceValue(func() map[string]declared {
	types := map[string]declared{}
	add := func(names string, d declared) {
		for name := range strings.FieldsSeq(names) {
			types[name] = d
		}
	}
	whole := func(bits uint8, unsigned bool) declared {
		return declared{kind: number, num: numberType{whole: true, bits: bits, unsigned: unsigned}}
	}
	add("int int32 int64 long Integer Long i32 i64 i128 isize", whole(32, false))
	add("uint uint32 uint64 u32 u64 u128 usize", whole(32, true))
	add("int16 short i16", whole(16, false))
	add("uint16 u16", whole(16, true))
	add("int8 i8", whole(8, false))
	add("uint8 u8", whole(8, true))
	add("byte", whole(8, true)) // signed in Java, so only what both can hold is allowed
	add("float float32 float64 double Double Float f32 f64", declared{kind: number, num: numberType{float: true}})
	add("number", declared{kind: number})
	add("bigint", declared{alien: true, big: true})
	add(ir.Object+" Date", declared{alien: true, object: true})
	add("string String str", declared{kind: text})
	add("bool boolean Boolean", declared{kind: boolean})
	add("char rune Character", declared{kind: char})
	add("any unknown Any object Object var", declared{})
	return types
})

// literalTexts matches a TypeScript union of two or more texts, and Python's Literal of them.
var (
	quotedWord   = lazy.Regexp(`["'][\w ./:-]+["']`)
	literalTexts = lazy.Regexp(`^((typing\.|t\.)?Literal\[)?["'][\w ./:-]+["']((, | \| )["'][\w ./:-]+["'])+\]?$`)
)

// allowedTexts returns the texts that an input's type allows. In a long list, those that the code names come again.
func (d *domain) allowedTexts() (texts []value) {
	for quoted := range strings.Lines(d.typ.texts) {
		text := textOf(strings.Trim(quoted, "\"'\n"))
		if texts = append(texts, text); slices.ContainsFunc(d.samples, func(s value) bool { return s.str == text.str }) {
			texts = append(texts, slices.Repeat([]value{text}, strings.Count(d.typ.texts, "\n")/4)...)
		}
	}
	return texts
}

func parseType(typ string) declared {
	typ = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(typ, "&"), "mut "), "readonly ")
	if typ == "" {
		return declared{}
	}
	if d, ok := scalarTypes()[typ]; ok {
		return d
	}
	for _, n := range [][3]string{
		{"", " | undefined", "undefined"}, {"", " | null", "null"}, {"", " | None", "None"}, {"Optional[", "]", "None"},
	} {
		if inner, ok := between(typ, n[0], n[1]); ok {
			d := parseType(inner)
			d.null = strings.TrimSpace(d.null + " " + n[2])
			return d
		}
	}
	if inner, ok := between(typ, "Option<", ">"); ok {
		return declared{item: inner}
	}
	if literalTexts().MatchString(typ) {
		return declared{kind: text, texts: strings.Join(quotedWord().FindAllString(typ, -1), "\n")}
	} else if strings.Contains(typ, "|") {
		return declared{}
	}
	for _, l := range [][2]string{{"[]", ""}, {"", "[]"}, {"Vec<", ">"}, {"[", "]"}, {"List<", ">"}, {"list[", "]"}, {"List[", "]"}} {
		if inner, ok := between(typ, l[0], l[1]); ok && !strings.HasPrefix(typ, "map[") {
			return declared{kind: list, item: inner}
		}
	}
	name, _, _ := strings.Cut(strings.Replace(typ, "[", "<", 1), "<")
	return declared{alien: true, distinct: strings.HasSuffix(name, "Set") || Mentions("set frozenset Counter", name)}
}

func between(s, prefix, suffix string) (string, bool) {
	s, opens := strings.CutPrefix(s, prefix)
	s, closes := strings.CutSuffix(s, suffix)
	return s, opens && closes
}

// IsUnsigned reports whether a declared type holds only whole numbers from 0 up.
func IsUnsigned(typ string) bool { return parseType(typ).num.unsigned && typ != "byte" }

// declareField keeps a field's values to those that its declared type allows. The type has no
// say in how they are computed with, since the edit may have changed it.
func (m *machine) declareField(field *ir.Node, in *input) {
	typ := m.declaredType(field)
	switch t := parseType(typ); {
	case m.dialect.dynamic && (!t.alien || t.object):
		m.domain(in).declare(typ)
	case m.dialect.errors == byErrorValue && IsUnsigned(typ):
		m.domain(in).typ.num.unsigned = true
	}
}

func (m *machine) declaredType(n *ir.Node) string {
	return m.side.Shapes.Resolve(m.scene.lang, m.side.typeOf(n))
}

// typeOf returns the declared type of a variable, or of a field of one, or else "".
func (s *Side) typeOf(n *ir.Node) string {
	switch {
	case n.Is(ir.Member):
		return s.Shapes.Field(s.typeOf(n.Kid(0)), n.Name)
	case n.Text == "this" || n.Text == "self":
		return s.Shapes.ClassAt(n.Line)
	case n.Is(ir.Name):
		return s.Types[n.Name]
	}
	return ""
}

// typeInPattern returns the type of a variable that a parameter such as { size }: Props takes from its argument, or "".
func (s *Side) typeInPattern(name string) string {
	if len(s.Shapes) == 0 || s.Bound[name] != 1 || s.Function.Kid(0) == nil {
		return ""
	}
	for _, p := range s.Function.Kid(0).Kids {
		if strings.HasPrefix(p.Name, "{") && Mentions(p.Name, name) && !strings.ContainsAny(p.Name[1:], "{:=.") {
			return s.Shapes.Field(p.Type, name)
		}
	}
	return ""
}

// isRequired reports whether the file declares a field, or a variable that is a scalar, with a type that allows no null.
func (m *machine) isRequired(n *ir.Node) bool {
	typ := m.declaredType(n)
	return n.Is(ir.Name) && scalarTypes()[typ].kind != spoilt || n.Is(ir.Member) && !n.Optional && (typ == ir.Object || strings.HasPrefix(typ, "{") && strings.HasSuffix(typ, "}"))
}

// provenanceOf returns an expression's source, with that of what its function assigns to it or draws it from in a loop, and so on.
func (s *Side) provenanceOf(n *ir.Node) string {
	sources := []string{n.Text}
	for i := 0; i < len(sources); i++ { // it grows
		for d := range ir.Own(s.Function.Kid(1)) {
			if d.Is(ir.Assign, ir.Each) && d.Kid(1) != nil && slices.Contains(ir.Names(d.Kid(0)), sources[i]) && !slices.Contains(sources, d.Kid(1).Text) {
				sources = append(sources, d.Kid(1).Text)
			}
		}
	}
	return strings.Join(sources, "\n")
}
