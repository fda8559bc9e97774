package ir

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// Object stands in a type for one that only objects have.
const Object = "{…}"

// Shapes are the types that a TypeScript file declares at its top, by name.
type Shapes map[string]shape

type shape struct {
	// means is what the name stands for: [Object], or the text of an alias.
	means  string
	fields map[string]string
}

// ShapesOf reads a file's interfaces and aliases. It leaves out those with type parameters, and a name
// that the file declares twice.
func ShapesOf(tree *code.Node) Shapes {
	shapes := Shapes{}
	for _, n := range named(tree) {
		if n.Is("export_statement") {
			n = n.Child("declaration")
		}
		if !n.Is("interface_declaration", "type_alias_declaration") || n.Broken || n.Child("type_parameters") != nil {
			continue
		}
		name := text(n, "name")
		if _, isRepeated := shapes[name]; isRepeated {
			shapes[name] = shape{means: name}
		} else {
			shapes[name] = shapeOf(name, pick(n, "body|value"))
		}
	}
	return shapes
}

func shapeOf(name string, body *code.Node) shape {
	if !body.Is("interface_body", "object_type") {
		return shape{means: typeText(body)}
	}
	s := shape{means: name, fields: map[string]string{}}
	for _, field := range ofType(body, "property_signature") {
		if typ := typeText(pick(field, "type/#0")); field.ChildOfType("?") != nil {
			s.fields[text(field, "name")] = typ + " | undefined"
		} else if s.fields[text(field, "name")] = typ; text(field, "name") != "length" {
			s.means = Object // a text or a number has no such field
		}
	}
	return s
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

// Resolve puts what they stand for in place of the names that a union joins, or of a name alone.
func (shapes Shapes) Resolve(typ string) string {
	const deepest = 3 // aliases can go round in a circle
	for depth := 0; depth < deepest && len(shapes) > 0; depth++ {
		members := strings.Split(typ, " | ")
		for i, member := range members {
			if s, ok := shapes[member]; ok {
				members[i] = s.means
			}
		}
		typ = strings.Join(members, " | ")
	}
	return typ
}

// Field returns the type of a field of a value that has some type or is nullish, or else "".
func (shapes Shapes) Field(typ, name string) string {
	owner := strings.TrimSuffix(strings.TrimSuffix(typ, " | undefined"), " | null")
	return shapes[owner].fields[name]
}
