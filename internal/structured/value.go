// Package structured reads JSON, YAML and TOML into one shape that keeps the
// order of keys and the line of every value.
package structured

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Map Kind = iota
	List
	String
	Number
	Bool
	Other // null, a date, a YAML alias
)

// A Value is a scalar, or a map or list of values.
type Value struct {
	Kind Kind
	// Key is the value's name in its map.
	Key string
	// Text is a string's content, or any other scalar as it was written.
	Text string
	// Marks holds what else a reader may act on: YAML's tags, anchors and quotes.
	Marks string
	Line  int
	Items []*Value
}

// Documents marks the list that several YAML documents become.
const Documents = "documents"

// Get follows keys down through maps. It returns nil if one is missing.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		if v == nil || v.Kind != Map {
			return nil
		}
		at := slices.IndexFunc(v.Items, func(item *Value) bool { return item.Key == key })
		if at < 0 {
			return nil
		}
		v = v.Items[at]
	}
	return v
}

// IsScalar reports whether the value is neither a map nor a list.
func (v *Value) IsScalar() bool { return v.Kind != Map && v.Kind != List }

// IsNull reports whether the value is JSON's or YAML's null.
func (v *Value) IsNull() bool {
	return v.Kind == Other && (v.Marks == "" && v.Text == "null" || strings.HasSuffix(v.Marks, "!!null&"))
}

// Equal reports whether two values hold the same things in the same order.
func (v *Value) Equal(other *Value) bool {
	return v.Kind == other.Kind && v.Key == other.Key && v.Text == other.Text && v.Marks == other.Marks &&
		slices.EqualFunc(v.Items, other.Items, (*Value).Equal)
}

// Format names a syntax.
type Format string

// The formats that can be read.
const (
	JSON Format = "JSON"
	YAML Format = "YAML"
	TOML Format = "TOML"
)

// FormatOf returns the format of a file name, or "".
func FormatOf(name string) Format {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".jsonc", ".sphinxconfig":
		return JSON
	case ".yml", ".yaml":
		return YAML
	case ".toml":
		return TOML
	}
	return ""
}

const (
	maxSize  = 256 << 10
	maxDepth = 200
)

var errUnread = errors.New("not a settings file of a size that is read")

// Parse reads a text. JSON may have comments and trailing commas. Several YAML
// documents become a list, and none an empty map.
func Parse(format Format, text string) (*Value, error) {
	if len(text) > maxSize || bracketDepth(text) > maxDepth {
		return nil, errUnread
	}
	switch format {
	case JSON:
		return parseJSON(text)
	case YAML:
		return parseYAML(text)
	case TOML:
		return parseTOML(text)
	}
	return nil, errUnread
}

func bracketDepth(text string) int {
	depth, deepest := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// lineIndex holds the offset of each line break of a text.
type lineIndex []int

func indexLines(text string) lineIndex {
	var index lineIndex
	for i := range len(text) {
		if text[i] == '\n' {
			index = append(index, i)
		}
	}
	return index
}

func (index lineIndex) at(offset int) int {
	breaks, _ := slices.BinarySearch(index, offset)
	return breaks + 1
}
