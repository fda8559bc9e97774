package llm

import (
	"bytes"
	"encoding/json"
)

// A Schema is the part of JSON Schema that every provider accepts: closed
// objects whose fields are all required, and no recursion. Fields keep their
// order, because a model writes them in that order.
type Schema struct {
	kind   string
	fields []Field
	items  *Schema
	enum   []string
	// least and most bound the length of a string or an array; 0 is no bound.
	least, most int
}

// A Field is a named part of an object.
type Field struct {
	Name   string
	Schema *Schema
}

// Object is an object with exactly these fields.
func Object(fields ...Field) *Schema { return &Schema{kind: "object", fields: fields} }

// Array is a list. Only local servers are told the bound, as with [String].
func Array(items *Schema, most int) *Schema { return &Schema{kind: "array", items: items, most: most} }

// String is text of at most so many characters, or of any length for 0. Hosted
// providers reject bounds, so only local servers are told: it stops a small
// model from running on.
func String(most int) *Schema { return &Schema{kind: "string", most: most} }

// AtLeast gives a string or an array a lower bound, and returns it.
func (s *Schema) AtLeast(length int) *Schema {
	s.least = length
	return s
}

// Enum is one of these words.
func Enum(words ...string) *Schema { return &Schema{kind: "string", enum: words} }

// Integer is a whole number.
func Integer() *Schema { return &Schema{kind: "integer"} }

// Boolean is true or false.
func Boolean() *Schema { return &Schema{kind: "boolean"} }

func (s *Schema) encode(bounds bool) json.RawMessage {
	out := object{"type": s.kind}
	unit := "Length"
	switch {
	case s.kind == "object":
		names := []string{}
		properties := [][]byte{}
		for _, field := range s.fields {
			names = append(names, field.Name)
			properties = append(properties, bytes.Join([][]byte{marshal(field.Name), field.Schema.encode(bounds)}, []byte(":")))
		}
		out["properties"] = json.RawMessage("{" + string(bytes.Join(properties, []byte(","))) + "}")
		out["required"] = names
		out["additionalProperties"] = false
	case s.kind == "array":
		out["items"] = s.items.encode(bounds)
		unit = "Items"
	case s.enum != nil:
		out["enum"] = s.enum
	}
	if bounds && s.most > 0 {
		out["max"+unit] = s.most
	}
	if bounds && s.least > 0 {
		out["min"+unit] = s.least
	}
	return marshal(out)
}

// marshal encodes a value that this package built, which cannot fail. Code
// stays readable: "<" and "&" are not escaped.
func marshal(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(out.Bytes())
}
