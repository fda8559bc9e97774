package structured

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

func parseJSON(text string) (*Value, error) {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return fromJSON(root, indexLines(text)), nil
}

func fromJSON(from hujson.Value, lines lineIndex) *Value {
	v := &Value{Line: lines.at(from.StartOffset)}
	switch from := from.Value.(type) {
	case *hujson.Object:
		for _, member := range from.Members {
			item := fromJSON(member.Value, lines)
			item.Key = member.Name.Value.(hujson.Literal).String()
			v.Items = append(v.Items, item)
		}
	case *hujson.Array:
		v.Kind = List
		for _, element := range from.Elements {
			v.Items = append(v.Items, fromJSON(element, lines))
		}
	case hujson.Literal:
		v.Kind, v.Text = Other, string(from)
		switch from.Kind() {
		case '"':
			v.Kind, v.Text = String, from.String()
		case '0':
			v.Kind = Number
		case 't', 'f':
			v.Kind = Bool
		}
	}
	return v
}

func parseYAML(text string) (*Value, error) {
	all := &Value{Kind: List, Line: 1, Marks: Documents}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for _, content := range document.Content {
			all.Items = append(all.Items, fromYAML(content))
		}
	}
	switch len(all.Items) {
	case 0:
		return &Value{Line: 1}, nil
	case 1:
		return all.Items[0], nil
	}
	return all, nil
}

// fromYAML never follows an alias, so a small text cannot become a large tree.
func fromYAML(from *yaml.Node) *Value {
	v := &Value{Kind: Other, Text: from.Value, Line: from.Line, Marks: from.Tag + "&" + from.Anchor}
	if from.Style&^(yaml.FlowStyle|yaml.TaggedStyle) != 0 {
		v.Marks += " quoted" // to a YAML 1.1 reader, no is false and "no" is not
	}
	switch {
	case from.Kind == yaml.MappingNode:
		v.Kind = Map
		for i := 0; i+1 < len(from.Content); i += 2 {
			key, item := fromYAML(from.Content[i]), fromYAML(from.Content[i+1])
			item.Key, item.Line, item.Marks = key.flat(), key.Line, key.Marks+": "+item.Marks
			v.Items = append(v.Items, item)
		}
	case from.Kind == yaml.SequenceNode:
		v.Kind = List
		for _, element := range from.Content {
			v.Items = append(v.Items, fromYAML(element))
		}
	case from.Kind == yaml.AliasNode:
		v.Text = "*" + from.Value
	case from.Tag == "!!str":
		v.Kind = String
	case from.Tag == "!!int" || from.Tag == "!!float":
		v.Kind = Number
	case from.Tag == "!!bool":
		v.Kind = Bool
	}
	return v
}

// flat spells out a YAML key, which may be a map or list itself.
func (v *Value) flat() string {
	if v.IsScalar() {
		return v.Text
	}
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, item.Key, item.flat())
	}
	return fmt.Sprintf("%q", parts)
}

type tomlReader struct {
	lines lineIndex
	// tables finds a table by its parent and key, without a search.
	tables map[tomlSlot]*Value
}

type tomlSlot struct {
	parent *Value
	key    string
}

func parseTOML(text string) (*Value, error) {
	r := tomlReader{lines: indexLines(text), tables: map[tomlSlot]*Value{}}
	root := &Value{Line: 1}
	table := root
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		switch e := parser.Expression(); e.Kind {
		case unstable.KeyValue:
			r.assign(table, e)
		case unstable.Table:
			table = r.descend(root, e)
		case unstable.ArrayTable:
			list := r.descend(root, e)
			table = &Value{Line: list.Line}
			list.Kind, list.Items = List, append(list.Items, table)
		}
	}
	return root, parser.Error()
}

// descend follows a dotted key, making what is missing. A step through an array
// of tables goes to its last.
func (r tomlReader) descend(at *Value, e *unstable.Node) *Value {
	for keys := e.Key(); keys.Next(); {
		if at.Kind == List && len(at.Items) > 0 {
			at = at.Items[len(at.Items)-1]
		}
		slot := tomlSlot{at, string(keys.Node().Data)}
		if r.tables[slot] == nil || e.Kind == unstable.KeyValue && keys.IsLast() {
			r.tables[slot] = &Value{Key: slot.key}
			at.Items = append(at.Items, r.tables[slot])
		}
		at = r.tables[slot]
		at.Line = r.lines.at(int(keys.Node().Raw.Offset))
	}
	return at
}

func (r tomlReader) assign(table *Value, e *unstable.Node) { r.fill(r.descend(table, e), e.Value()) }

func (r tomlReader) fill(v *Value, from *unstable.Node) {
	switch from.Kind {
	case unstable.InlineTable:
		for members := from.Children(); members.Next(); {
			r.assign(v, members.Node())
		}
	case unstable.Array:
		v.Kind = List
		for elements := from.Children(); elements.Next(); {
			item := &Value{Line: max(v.Line, r.lines.at(int(elements.Node().Raw.Offset)))}
			r.fill(item, elements.Node())
			v.Items = append(v.Items, item)
		}
	case unstable.String:
		v.Kind, v.Text = String, string(from.Data)
	case unstable.Integer, unstable.Float:
		v.Kind, v.Text = Number, string(from.Data)
	case unstable.Bool:
		v.Kind, v.Text = Bool, string(from.Data)
	default:
		v.Kind, v.Text = Other, string(from.Data)
	}
}
