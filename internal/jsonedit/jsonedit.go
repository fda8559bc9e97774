// Package jsonedit adds values to a JSON file and removes them, leaving its
// order, layout and comments as they were.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// A Document is a JSON object. Paths in it are lists of keys.
type Document struct {
	root            hujson.Value
	prefix          string
	newline, indent string // both "" in a file written on one line
}

// Parse reads an object, with comments and trailing commas. Blank text is an
// empty object.
func Parse(text string) (*Document, error) {
	d := &Document{newline: "\n", indent: "  "}
	if rest, found := strings.CutPrefix(text, byteOrderMark); found {
		d.prefix, text = byteOrderMark, rest
	}
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	var err error
	if d.root, err = hujson.Parse([]byte(text)); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if len(object.Members) > 0 {
		lines, margin := splitLines(object.Members[0].Name.BeforeExtra)
		if d.indent = string(bytes.TrimSuffix(margin, bytes.TrimLeft(margin, " \t"))); len(lines) == 0 {
			d.newline, d.indent = "", ""
		}
	}
	return d, nil
}

func (d *Document) String() string { return d.prefix + string(d.root.Pack()) }

// Get returns the value at path as encoding/json would decode it, or nil.
func (d *Document) Get(path ...string) any {
	if value := d.find(path); value != nil {
		return decode(value)
	}
	return nil
}

// Set adds a value at path unless there is one, making objects on the way.
func (d *Document) Set(path []string, value any) error {
	parent := &d.root
	for depth, key := range path {
		object, ok := parent.Value.(*hujson.Object)
		if !ok {
			return fmt.Errorf("%q is not an object", strings.Join(path[:depth], "."))
		}
		if member(object, key) < 0 {
			content := value
			if depth < len(path)-1 {
				content = struct{}{}
			}
			if err := d.addMember(object, depth, key, content); err != nil {
				return err
			}
		}
		parent = &object.Members[member(object, key)].Value
	}
	return nil
}

func (d *Document) addMember(object *hujson.Object, depth int, key string, content any) error {
	value, err := d.encode(content, depth+1)
	if err != nil {
		return err
	}
	name := hujson.Value{Value: hujson.String(key), BeforeExtra: d.open(&object.AfterExtra, len(object.Members), depth)}
	value.BeforeExtra = hujson.Extra(" ")
	if n := len(object.Members); n > 0 && object.Members[n-1].Value.AfterExtra != nil {
		value.AfterExtra = hujson.Extra{} // a trailing comma
	}
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: value})
	return nil
}

// Append adds a value to the list at path, making the list if need be.
func (d *Document) Append(path []string, content any) error {
	if err := d.Set(path, []any{}); err != nil {
		return err
	}
	list, ok := d.find(path).Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%q is not a list", strings.Join(path, "."))
	}
	value, err := d.encode(content, len(path)+1)
	if err != nil {
		return err
	}
	value.BeforeExtra = d.open(&list.AfterExtra, len(list.Elements), len(path))
	if n := len(list.Elements); n > 0 && list.Elements[n-1].AfterExtra != nil {
		value.AfterExtra = hujson.Extra{}
	}
	list.Elements = append(list.Elements, value)
	return nil
}

// Delete removes the member at path, if there is one.
func (d *Document) Delete(path ...string) {
	parent := d.find(path[:len(path)-1])
	if parent == nil || d.find(path) == nil {
		return
	}
	object := parent.Value.(*hujson.Object)
	i := member(object, path[len(path)-1])
	gone := object.Members[i]
	object.Members = slices.Delete(object.Members, i, i+1)
	if i < len(object.Members) {
		keepComments(gone.Name.BeforeExtra, &object.Members[i].Name.BeforeExtra)
		return
	}
	var last *hujson.Value
	if i > 0 {
		last = &object.Members[i-1].Value
	}
	shut(gone.Name.BeforeExtra, gone.Value.AfterExtra != nil, last, &object.AfterExtra)
}

// DeleteFunc removes the chosen elements of the list at path, and of the lists
// that its elements hold under the key nested. An element goes too if that
// empties its list. It reports whether it removed anything.
func (d *Document) DeleteFunc(path []string, nested string, chosen func(any) bool) bool {
	return deleteFunc(d.find(path), nested, chosen)
}

func deleteFunc(value *hujson.Value, nested string, chosen func(any) bool) (removed bool) {
	if value == nil {
		return false
	}
	list, ok := value.Value.(*hujson.Array)
	if !ok {
		return false
	}
	for i := len(list.Elements) - 1; i >= 0; i-- {
		gone := list.Elements[i]
		if inner := find(&gone, []string{nested}); deleteFunc(inner, nested, chosen) {
			if removed = true; len(inner.Value.(*hujson.Array).Elements) > 0 {
				continue
			}
		} else if !chosen(decode(&gone)) {
			continue
		}
		removed, list.Elements = true, slices.Delete(list.Elements, i, i+1)
		switch {
		case i < len(list.Elements):
			keepComments(gone.BeforeExtra, &list.Elements[i].BeforeExtra)
		case i > 0:
			shut(gone.BeforeExtra, gone.AfterExtra != nil, &list.Elements[i-1], &list.AfterExtra)
		default:
			shut(gone.BeforeExtra, false, nil, &list.AfterExtra)
		}
	}
	return removed
}

// open makes room at the end of a container, and returns what goes before the
// new item: the comments that followed the old last one stay with it.
func (d *Document) open(end *hujson.Extra, items, depth int) hujson.Extra {
	lines, margin := splitLines(*end)
	if len(lines) > 0 {
		*end = slices.Concat([]byte(lineBreak(lines)), margin)
		return slices.Concat(lines, []byte(strings.Repeat(d.indent, depth+1)))
	}
	switch {
	case d.newline == "" && items == 0:
		return nil
	case d.newline == "":
		return hujson.Extra(" ")
	case items == 0 && len(margin) == 0:
		*end = hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
	}
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth+1))
}

func lineBreak(lines []byte) string {
	if bytes.HasSuffix(lines, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// shut undoes open. last is the item that now ends the container, if any.
func shut(before hujson.Extra, trailingComma bool, last *hujson.Value, end *hujson.Extra) {
	keepComments(before, end)
	switch {
	case last == nil && len(bytes.TrimSpace(*end)) == 0:
		*end = nil
	case last == nil:
	case !trailingComma:
		*end, last.AfterExtra = slices.Concat(last.AfterExtra, *end), nil
	case last.AfterExtra == nil:
		last.AfterExtra = hujson.Extra{}
	}
}

// keepComments moves the comments before a removed item to what follows it.
func keepComments(before hujson.Extra, next *hujson.Extra) {
	lines, margin := splitLines(before)
	switch {
	case len(bytes.TrimSpace(margin)) > 0:
		*next = slices.Concat(before, *next)
	case len(bytes.TrimSpace(lines)) > 0 || bytes.Count(lines, []byte("\n")) > 1:
		*next = slices.Concat(lines, bytes.TrimPrefix(bytes.TrimPrefix(*next, []byte("\r")), []byte("\n")))
	}
}

// splitLines cuts space and comments after their last line break, unless that
// is inside a block comment.
func splitLines(extra hujson.Extra) (lines, margin []byte) {
	cut := bytes.LastIndexByte(extra, '\n') + 1
	if !extra[:cut].IsValid() {
		cut = 0
	}
	return extra[:cut], extra[cut:]
}

func (d *Document) encode(content any, depth int) (hujson.Value, error) {
	data, err := json.MarshalIndent(content, strings.Repeat(d.indent, depth), d.indent)
	if err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(data, []byte("\n"), []byte(d.newline)))
}

func decode(value *hujson.Value) (content any) {
	plain := value.Clone()
	plain.Standardize()
	_ = json.Unmarshal(plain.Pack(), &content) // a number out of range is the only failure, and reads as nil
	return content
}

func (d *Document) find(path []string) *hujson.Value { return find(&d.root, path) }

func find(value *hujson.Value, path []string) *hujson.Value {
	for _, key := range path {
		object, ok := value.Value.(*hujson.Object)
		if !ok || member(object, key) < 0 {
			return nil
		}
		value = &object.Members[member(object, key)].Value
	}
	return value
}

// member returns the index of key, or -1. Of duplicates the last counts, as it
// does for the programs that read these files.
func member(object *hujson.Object, key string) int {
	for i, m := range slices.Backward(object.Members) {
		if m.Name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}
