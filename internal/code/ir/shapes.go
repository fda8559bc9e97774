package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// Object stands in a type for one that only objects have.
const Object = "{…}"

// deepest bounds how far names are followed, since they can go round in a circle.
const deepest = 4

// Shapes are the types that a file declares at its top, by name: TypeScript's interfaces, aliases and
// classes, Python's classes and aliases of a Literal, and Go's structs.
type Shapes map[string]shape

type shape struct {
	// alias is the type that the name stands for. Without one it has fields, and those of its bases.
	alias  string
	fields map[string]string
	bases  []string
	// line and end span a class, within which it is the type of this or self.
	line, end int
}

// ShapesOf leaves out the types that have parameters, and a name that the file declares twice.
func ShapesOf(tree *code.Node) Shapes {
	shapes := Shapes{}
	for _, n := range named(tree) {
		n = cmp.Or(pick(n, "declaration|definition|@type_spec|@assignment"), n)
		name := text(n, "name|left")
		s, ok := shapeOf(n)
		if _, isRepeated := shapes[name]; isRepeated {
			shapes[name] = shape{}
		} else if ok && !n.Broken && n.Child("type_parameters") == nil {
			shapes[name] = s
		}
	}
	return shapes
}

func shapeOf(n *code.Node) (s shape, ok bool) {
	body := pick(n, "body|value|type/@field_declaration_list")
	switch {
	case n.Is("assignment"):
		return shape{alias: text(n, "right")}, strings.Contains(text(n, "right/value"), "Literal")
	case n.Is("type_alias_declaration") && !body.Is("object_type"):
		return shape{alias: typeText(body)}, true
	case !n.Is("type_alias_declaration", "interface_declaration", "class_declaration", "class_definition", "type_spec"):
		return s, false
	}
	s = shape{fields: map[string]string{}, line: n.Line, end: n.EndLine}
	for _, base := range named(pick(n, "@extends_type_clause|superclasses")) {
		s.bases = append(s.bases, base.Text)
	}
	for _, field := range named(body) {
		field = cmp.Or(pick(field, "@assignment"), field)
		typ := field.Child("type")
		if typ.Is("type_annotation") {
			typ = pick(typ, "#0")
		}
		switch name := text(field, "name|left"); {
		case field.Is("class_definition"):
			s.line, s.end = 0, 0 // self may be of either class
		case typ == nil || !field.Is("property_signature", "public_field_definition", "assignment", "field_declaration"):
		case field.ChildOfType("?") != nil:
			s.fields[name] = typeText(typ) + " | undefined"
		case text(field, "right") == "None":
			s.fields[name] = typeText(typ) + " | None"
		default:
			s.fields[name] = typeText(typ)
		}
	}
	return s, true
}

// typeText writes a type on one line, without the comments between the members of a union.
func typeText(n *code.Node) string {
	if n == nil {
		return ""
	} else if !n.Is("union_type") {
		return OneLine(n.Text)
	}
	var members []string
	for _, member := range named(n) {
		members = append(members, typeText(member))
	}
	return strings.Join(members, " | ")
}

// members returns what a union joins, or a type alone, with its aliases spelt out.
func (shapes Shapes) members(typ string, depth int) (members []string) {
	for member := range strings.SplitSeq(typ, " | ") {
		if alias := shapes[member].alias; alias != "" && depth < deepest {
			members = append(members, shapes.members(alias, depth+1)...)
		} else {
			members = append(members, member)
		}
	}
	return members
}

// union joins types, each once and the nulls last.
func union(members []string) string {
	var values, nulls []string
	for i, member := range members {
		if IsNullWord(member) && slices.Index(members, member) == i {
			nulls = append(nulls, member)
		} else if slices.Index(members, member) == i {
			values = append(values, member)
		}
	}
	return strings.Join(append(values, nulls...), " | ")
}

// Resolve spells a type's aliases out, and writes [Object] for a TypeScript type with a field that a text lacks.
func (shapes Shapes) Resolve(lang code.Language, typ string) string {
	if len(shapes) == 0 {
		return typ
	}
	members := shapes.members(typ, 0)
	for i, member := range members {
		for name, field := range shapes[member].fields {
			if lang.IsScript() && name != "length" && !strings.HasSuffix(field, "undefined") {
				members[i] = Object
			}
		}
	}
	return union(members)
}

// Field returns the type of a field of a value, unless that is null. It returns "" if one of the value's types may lack it.
func (shapes Shapes) Field(owner, name string) string {
	var types []string
	if whole, isPartial := strings.CutPrefix(owner, "Partial<"); isPartial {
		owner, types = strings.TrimSuffix(whole, ">"), []string{"undefined"}
	}
	for _, member := range slices.DeleteFunc(shapes.members(strings.TrimPrefix(owner, "*"), 0), IsNullWord) {
		typ := shapes.inherited(member, name, 0)
		if typ == "" {
			return ""
		}
		types = append(types, typ)
	}
	return union(types)
}

func (shapes Shapes) inherited(owner, name string, depth int) string {
	typ := shapes[owner].fields[name]
	for _, base := range shapes[owner].bases {
		if typ == "" && depth < deepest {
			typ = shapes.inherited(base, name, depth+1)
		}
	}
	return typ
}

// ClassAt returns the name of the class that holds a line, or "".
func (shapes Shapes) ClassAt(line int) (name string) {
	for candidate, s := range shapes {
		if s.line <= line && line <= s.end {
			name = max(name, candidate)
		}
	}
	return name
}
