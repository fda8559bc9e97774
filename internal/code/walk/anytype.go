package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Widen gives an input that has been only truthy, falsy or null real values in
// later draws, and reports whether it could.
func (s *Scene) Widen(f Fact) bool {
	d := f.dom
	if d.wide || d.uses&^(asNull|asTruth|asBool) != 0 || f.Constant || !s.takesAnyType(d) ||
		d.uses&asNull == 0 && (d.uses&asBool != 0 || natureOf(d.label) == boolean) {
		return false
	}
	// A caller may pass anything. What the code made itself is of one type.
	root, field, _ := strings.Cut(d.label, ".")
	if nature := natureOf(d.label); nature != text && nature != number && (!slices.Contains(s.now.Parameters, root) || strings.ContainsAny(field, ".(") || field != "" && d.uses&asNull == 0) {
		return false
	}
	d.wide, d.learnt = true, [4]int{}
	d.uses |= asNull
	return true
}

// mixed lists values of several types, for an input that a dynamic language may
// give any. It returns nil for other inputs.
func (s *Scene) mixed(d *domain) []value {
	tells := d.uses == asNull|asTruth && d.heat == 2 && s.takesAnyType(d)
	if !tells && !d.wide && d.uses&asType == 0 || d.uses&(asItems|asSize|asEmptiness|asVariant) != 0 {
		return nil
	}
	word, count := textOf(s.wordsOf(d)[0]), integer(s.offset+1)
	empty, other := compound(list, ""), compound(list, "", word)
	if s.dialect.script {
		other = anObject
	}
	literals := slices.DeleteFunc(slices.Clone(d.samples), func(v value) bool { return !v.scalar() && v.kind != notFinite })
	if d.uses&asBool != 0 {
		literals = append(literals, truth(false), truth(true))
	}
	switch nature := natureOf(d.label); {
	case d.typ.alien:
		return append(literals, other)
	case d.uses&asType != 0:
		return s.ofEveryType(d, append(literals, word, count, truth(true), other))
	case d.uses&asBool != 0:
		return append(literals, integer(0), integer(1), other)
	case nature == text:
		return []value{textOf(""), word, textOf(" "), textOf("0")}
	case nature == number:
		return []value{integer(0), count, integer(-1)}
	case nature == list && !s.dialect.script:
		return []value{empty, other, compound(list, "", textOf(""))}
	}
	return []value{integer(0), textOf(""), truth(false), word, other}
}

// ofEveryType adds the values that could pass for another type, where the code
// could be misled by them.
func (s *Scene) ofEveryType(d *domain, values []value) []value {
	if d.uses&asTruth != 0 {
		values = append(values, textOf(""), integer(0))
	}
	if d.uses&asLoose != 0 {
		values = append(values, textOf(""), integer(0), truth(false))
		for _, n := range d.samplesOf(number) {
			values = append(values, textOf(strconv.FormatFloat(n.num, 'f', -1, 64)))
		}
	}
	for n := range ir.Own(s.now.Code...) {
		switch {
		case n.Is(ir.String) && n.Name == "number", n.Is(ir.Is) && Mentions(n.Name, "int"):
			values = append(values, textOf("7"))
		case n.Is(ir.String) && n.Name == "object", n.Is(ir.Member) && n.Name == "isArray":
			values = append(values, compound(list, ""))
		}
	}
	return values
}

// isStrictElsewhere reports whether a side has the strict form of a loose comparison.
func (s *Scene) isStrictElsewhere(loose *ir.Node) bool {
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			if n.Is(ir.Binary) && loose.Is(ir.Binary) && n.Name == loose.Name+"=" && n.Kid(0).Sum == loose.Kid(0).Sum && n.Kid(1).Sum == loose.Kid(1).Sum {
				return true
			}
		}
	}
	return false
}

// takesAnyType reports whether an input is one that a dynamic language's code only
// tests, overwrites, returns or hands to an opaque call. No value could make that fail.
func (s *Scene) takesAnyType(d *domain) bool {
	if !s.dialect.dynamic || d.typ.kind != spoilt || d.typ.alien && (!s.dialect.script || d.uses&asBool == 0) {
		return false
	}
	takes, known := s.anyType[d.label]
	if !known {
		takes = s.isUsedHarmlessly(d.label) && !strings.Contains(s.now.Above, d.label+".")
		set(&s.anyType, d.label, takes)
	}
	return takes
}

func (s *Scene) isUsedHarmlessly(label string) bool {
	uses, all, harmless := 0, true, map[*ir.Node]bool{}
	for _, side := range s.sides() {
		for _, statement := range side.Code {
			if statement == side.Condition() {
				markTested(statement, harmless)
			}
			statement.Walk(func(n *ir.Node) bool {
				s.markHarmless(n, harmless)
				if n.Is(ir.Name, ir.Member, ir.Index, ir.Call) && plain(n.Text) == label {
					uses, all = uses+1, all && harmless[n]
				}
				return all
			})
		}
	}
	return all && uses > 0
}

// markHarmless marks the operands of a node whose type does not matter to it.
func (s *Scene) markHarmless(n *ir.Node, harmless map[*ir.Node]bool) {
	switch {
	case n.Condition() != nil:
		markTested(n.Condition(), harmless)
	case n.Is(ir.Unary) && (n.Name == "!" || n.Name == "typeof"):
		markTested(n.Kid(0), harmless)
	case n.Is(ir.Is):
		harmless[n.Kid(0)] = s.dialect.floors && !slices.ContainsFunc(typeNames(n.Name), func(name string) bool { return !slices.Contains(builtInTypes, name) })
	case n.IsTest() && slices.Contains([]string{"==", "!=", "===", "!==", "is", "is not"}, n.Name) && n.Kid(1).Is(ir.Null, ir.Bool, ir.Number, ir.String),
		n.Is(ir.Return), n.Is(ir.Assign) && (n.Name == "=" || n.Declares()):
		harmless[n.Kid(0)] = true
		if target := n.Kid(0); n.Is(ir.Assign) && target.Is(ir.Member, ir.Index) && !s.reads(target) {
			harmless[n.Kid(1)] = true
		}
	case n.Is(ir.Keyword):
		harmless[n.Kid(0)] = harmless[n]
	case n.Is(ir.Call) && (!Evaluates(s.lang, n.Kid(0).Text) || s.dialect.functions[n.Kid(0).Text] == "isArray" || strings.HasPrefix(n.Kid(0).Text, "Number.is") || s.dialect.floors && n.Kid(0).Text == "str"):
		for _, argument := range n.Kids[1:] {
			harmless[argument] = true
		}
	}
}

// reads reports whether either side uses a field or an element other than to store in it.
func (s *Scene) reads(target *ir.Node) bool {
	uses := 0
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			if n.Sum == target.Sum {
				uses++
			} else if n.Is(ir.Assign) && n.Name == "=" && n.Kid(0).Sum == target.Sum {
				uses--
			}
		}
	}
	return uses > 0
}

func markTested(test *ir.Node, harmless map[*ir.Node]bool) {
	harmless[test] = true
	if test.Is(ir.Unary, ir.Binary) && (test.Name == "!" || test.Name == "&&" || test.Name == "||") {
		for _, k := range test.Kids {
			markTested(k, harmless)
		}
	}
}
