package ir

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// A Lineage has the classes and the enums that a file declares, by name.
type Lineage map[string]family

type family struct {
	// bases are the types that a class extends or implements.
	bases []string
	// cases are all those of an enum.
	cases []enumCase
}

// An enumCase has its value as written, if it is given one.
type enumCase struct{ name, value string }

// The node types and the selectors of a declaration, in any of the grammars.
var (
	typeDeclarations = strings.Fields(`class_definition class_declaration abstract_class_declaration interface_declaration
		record_declaration enum_declaration enum_item`)
	baseLists = strings.Fields(`superclasses @class_heritage/@extends_clause @class_heritage superclass interfaces/@type_list @extends_interfaces/@type_list`)
)

// LineageOf gives a name that the file declares twice the bases that both have, and no cases.
func LineageOf(tree *code.Node) Lineage {
	l := Lineage{}
	tree.Walk(func(n *code.Node) bool {
		name := ""
		switch {
		case n.Is(typeDeclarations...):
			name = text(n, "name")
		case n.Is("variable_declarator") && n.Child("value").Is("class"):
			name, n = text(n, "name"), n.Child("value")
		default:
			return true
		}
		bases := basesOf(n)
		if earlier, isRepeated := l[name]; isRepeated || n.Broken {
			l[name] = family{bases: slices.DeleteFunc(bases, func(base string) bool { return !slices.Contains(earlier.bases, base) })}
		} else {
			l[name] = family{bases, casesOf(n, bases)}
		}
		return true
	})
	return l
}

func basesOf(declaration *code.Node) (bases []string) {
	for _, list := range baseLists {
		for _, base := range named(pick(declaration, list)) {
			if base.Is("generic_type", "subscript") {
				base = pick(base, "#0")
			}
			if base.Is("identifier", "type_identifier", "attribute", "member_expression", "scoped_type_identifier") {
				bases = append(bases, base.Text)
			}
		}
	}
	return bases
}

// casesOf returns nil for what is no enum, or one whose values can be combined as flags.
func casesOf(declaration *code.Node, bases []string) (cases []enumCase) {
	isEnum := func(base string) bool {
		return slices.Contains([]string{"Enum", "IntEnum", "StrEnum"}, code.LastName(base))
	}
	if !declaration.Is("enum_declaration", "enum_item") && (!declaration.Is("class_definition") || !slices.ContainsFunc(bases, isEnum)) {
		return nil
	}
	for _, member := range named(declaration.Child("body")) {
		switch {
		case member.Is("property_identifier", "string"):
			cases = append(cases, enumCase{name: member.Text})
		case member.Is("enum_assignment") && strings.Contains(member.Text, "<<"):
			return nil
		case member.Is("enum_constant", "enum_variant", "enum_assignment"):
			cases = append(cases, enumCase{text(member, "name|#0"), text(member, "value")})
		case pick(member, "@assignment/right") != nil:
			cases = append(cases, enumCase{text(member, "@assignment/left"), text(member, "@assignment/right")})
		}
	}
	return cases
}

// Declares reports whether a type is one of the file's own.
func (l Lineage) Declares(name string) bool {
	_, is := l[l.own(name)]
	return is
}

// own drops the outer class from the name of a nested one. A path that starts elsewhere is another module's.
func (l Lineage) own(name string) string {
	outer, _, _ := strings.Cut(name, ".")
	if _, isDeclared := l[outer]; isDeclared || outer == "self" || outer == "cls" {
		return code.LastName(name)
	}
	return name
}

// Ancestors returns every type that the file shows a class to derive from, the nearest first.
func (l Lineage) Ancestors(class string) []string {
	line := []string{l.own(class)}
	for i := 0; i < len(line); i++ { // it grows
		for _, base := range l[line[i]].bases {
			if base = l.own(base); !slices.Contains(line, base) {
				line = append(line, base)
			}
		}
	}
	return line[1:]
}

// Derives reports whether the file shows one class to derive from another.
func (l Lineage) Derives(class, base string) bool {
	return len(l) > 0 && slices.Contains(l.Ancestors(class), l.own(base))
}

// Exhausts reports whether some constants, as the code writes them, are all the cases of each enum that has them.
func (l Lineage) Exhausts(constants []string) (does bool) {
	for enum, f := range l {
		isForeign := func(constant string) bool {
			name := code.LastName(constant)
			owner := code.LastName(strings.TrimRight(strings.TrimSuffix(constant, name), ".:"))
			return !slices.Contains([]string{"", "Self", enum}, owner) || !slices.ContainsFunc(f.cases, func(c enumCase) bool { return c.name == name })
		}
		if slices.ContainsFunc(constants, isForeign) {
			continue
		}
		if does = len(f.cases) > 1 && len(f.cases) == countNames(constants); !does {
			return false
		}
	}
	return does
}

// countNames counts constants, however many spellings each has.
func countNames(constants []string) int {
	names := map[string]bool{}
	for _, constant := range constants {
		names[code.LastName(constant)] = true
	}
	return len(names)
}

// caseOf returns the case that a constant such as Mode.Fast names, and its place in its enum, or -1.
func (l Lineage) caseOf(constant string) (enumCase, int) {
	enum, name, _ := strings.Cut(constant, ".")
	i := slices.IndexFunc(l[enum].cases, func(c enumCase) bool { return c.name == name })
	if i < 0 {
		return enumCase{}, i
	}
	return l[enum].cases[i], i
}

// IsZero reports whether a constant is a case of an enum that is given 0 or, as the first, nothing.
func (l Lineage) IsZero(constant string) bool {
	c, i := l.caseOf(constant)
	return c.value == "0" || i == 0 && c.value == ""
}

// AreSynonyms reports whether two constants are cases of an enum, of which one is given the other or its value.
func (l Lineage) AreSynonyms(a, b string) bool {
	x, _ := l.caseOf(a)
	y, _ := l.caseOf(b)
	return x.name != "" && y.name != "" && (code.LastName(x.value) == y.name || code.LastName(y.value) == x.name ||
		x.value == y.value && x.value != "" && !strings.HasSuffix(x.value, ")"))
}
