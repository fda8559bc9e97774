package ir

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// A Lineage has the classes and the enums that a file declares outside its functions, by name.
type Lineage map[string]family

type family struct {
	// bases are the types that a class extends or implements.
	bases []string
	// cases are all those of an enum.
	cases []string
}

// Selectors for the parts of a declaration, in any of the grammars.
var (
	typeDeclarations = strings.Fields(`class_definition class_declaration abstract_class_declaration interface_declaration
		record_declaration enum_declaration enum_item`)
	// typeHolders can have such a declaration among their children.
	typeHolders = strings.Fields(`export_statement decorated_definition block class_body interface_body enum_body enum_body_declarations
		mod_item declaration_list`)
	baseLists = strings.Fields(`superclasses @class_heritage/@extends_clause @class_heritage superclass interfaces/@type_list @extends_interfaces/@type_list`)
)

// LineageOf knows nothing of a name that the file declares twice.
func LineageOf(tree *code.Node) Lineage {
	lineage := Lineage{}
	lineage.read(tree)
	return lineage
}

func (l Lineage) read(holder *code.Node) {
	for _, n := range named(holder) {
		if n.Is(typeDeclarations...) {
			name := text(n, "name")
			if l.Declares(name) || n.Broken {
				l[name] = family{}
			} else {
				bases := basesOf(n)
				l[name] = family{bases, casesOf(n, bases)}
			}
		}
		if n.Is(typeDeclarations...) || n.Is(typeHolders...) {
			l.read(n)
		}
	}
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
func casesOf(declaration *code.Node, bases []string) (cases []string) {
	isEnum := func(base string) bool { return slices.Contains([]string{"Enum", "IntEnum", "StrEnum"}, code.LastName(base)) }
	if !declaration.Is("enum_declaration", "enum_item") && (!declaration.Is("class_definition") || !slices.ContainsFunc(bases, isEnum)) {
		return nil
	}
	for _, member := range named(declaration.Child("body")) {
		switch {
		case member.Is("property_identifier", "string"):
			cases = append(cases, member.Text)
		case member.Is("enum_assignment") && strings.Contains(member.Text, "<<"):
			return nil
		case member.Is("enum_constant", "enum_variant", "enum_assignment"):
			cases = append(cases, text(member, "name|#0"))
		case pick(member, "@assignment/right") != nil:
			cases = append(cases, text(member, "@assignment/left"))
		}
	}
	return cases
}

// Declares reports whether a type is one of the file's own.
func (l Lineage) Declares(name string) bool {
	_, is := l[name]
	return is
}

// Ancestors returns every type that the file shows a class to derive from, the nearest first.
func (l Lineage) Ancestors(class string) []string {
	line := []string{class}
	for i := 0; i < len(line); i++ { // it grows
		for _, base := range l[l.own(line[i])].bases {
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

// own drops the outer class from the name of a nested one. A path that starts elsewhere is another module's.
func (l Lineage) own(name string) string {
	if outer, _, _ := strings.Cut(name, "."); l.Declares(outer) {
		return code.LastName(name)
	}
	return name
}

// Exhausts reports whether some constants, as the code writes them, are all the cases of one enum.
func (l Lineage) Exhausts(constants []string) bool {
	for enum, f := range l {
		isUnnamed := func(name string) bool {
			return !slices.ContainsFunc(constants, func(c string) bool {
				owner, isIt := strings.CutSuffix(c, name)
				return isIt && code.LastName(c) == name && slices.Contains([]string{"", "Self", enum}, code.LastName(strings.TrimRight(owner, ".:")))
			})
		}
		if len(f.cases) > 1 && len(f.cases) == len(constants) && !slices.ContainsFunc(f.cases, isUnnamed) {
			return true
		}
	}
	return false
}
