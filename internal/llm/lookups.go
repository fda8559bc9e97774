package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// maxLookups bounds the calls in one reply, where a grammar enforces it.
const maxLookups = 4

// moveToolsInside offers tools as a field of the reply. Programs have no other
// way, and it lets a local server enforce the schema on every turn.
func moveToolsInside(p plan) plan {
	var guide strings.Builder
	guide.WriteString("\n\nTo use tools, add to your JSON reply \"lookups\": [{\"tool\": NAME, \"arguments\": {...}}] " +
		"and leave the other fields empty. Otherwise \"lookups\" is []. The tools:\n")
	var names []string
	var arguments []Field
	for _, tool := range p.Tools {
		var own []string
		for _, field := range tool.Parameters.fields {
			own = append(own, field.Name)
			if !slices.ContainsFunc(arguments, func(f Field) bool { return f.Name == field.Name }) {
				arguments = append(arguments, field)
			}
		}
		names = append(names, tool.Name)
		fmt.Fprintf(&guide, "- %s(%s): %s\n", tool.Name, strings.Join(own, ", "), tool.Description)
	}
	if p.Schema == nil {
		p.Schema, p.wrapped = Object(Field{"text", String(0)}), true
		guide.WriteString("Reply with one JSON object, with what you have to say in its field \"text\".\n")
	}
	if !p.Final {
		lookup := Object(Field{"tool", Enum(names...)}, Field{"arguments", Object(arguments...)})
		var fields []Field
		for _, field := range p.Schema.fields {
			mayBeEmpty := *field.Schema
			fields = append(fields, Field{field.Name, mayBeEmpty.AtLeast(0)})
		}
		p.Schema = Object(append(fields, Field{"lookups", Array(lookup, maxLookups)})...)
	}
	p.System += guide.String()
	p.Messages = asPlainText(p.Messages)
	p.Tools, p.Stream, p.lookups = nil, nil, true
	return p
}

// asPlainText rewrites a conversation without tool messages.
func asPlainText(messages []Message) []Message {
	plain := make([]Message, len(messages))
	for i, m := range messages {
		var text strings.Builder
		for _, result := range m.Results {
			fmt.Fprintf(&text, "Result of %s %s:\n%s\n\n", result.Call.Name, result.Call.Arguments, result.Text)
		}
		text.WriteString(m.Text)
		if text.Len() == 0 {
			text.WriteString("(lookups)")
		}
		plain[i] = Message{FromModel: m.FromModel, Text: text.String()}
	}
	return plain
}

// takeLookups is the inverse of moveToolsInside. Text that is not the expected
// object is left for the caller to judge.
func takeLookups(reply Message, wrapped bool) Message {
	var body struct {
		Text    *string
		Lookups []struct {
			Tool      string
			Arguments json.RawMessage
		}
	}
	if DecodeJSON(reply.Text, &body) != nil {
		return reply
	}
	for i, lookup := range body.Lookups {
		reply.Calls = append(reply.Calls, Call{ID: callID(i), Name: lookup.Tool, Arguments: argumentText(lookup.Arguments)})
	}
	if wrapped && body.Text != nil {
		reply.Text = *body.Text
	}
	return reply
}

// callID names a call that came without an id.
func callID(i int) string { return fmt.Sprintf("call_%d", i+1) }

// argumentText accepts arguments as an object or as a string that holds one.
func argumentText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	return string(raw)
}
