package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// DecodeJSON reads the one JSON object in a model's text, which may be wrapped
// in a code fence or in prose, or follow a <think> block. Two objects are an
// error: the second may be a correction, or the first a quotation.
func DecodeJSON(text string, into any) error {
	if strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	var found json.RawMessage
	for {
		start := objectStart(text)
		if start < 0 {
			break
		}
		if found != nil {
			return errors.New("the reply holds more than one JSON object")
		}
		decoder := json.NewDecoder(strings.NewReader(text[start:]))
		if err := decoder.Decode(&found); err != nil {
			return fmt.Errorf("the reply is not valid JSON: %w", err)
		}
		text = text[start+int(decoder.InputOffset()):]
	}
	if found == nil {
		return errors.New("the reply holds no JSON object")
	}
	var wrong *json.UnmarshalTypeError
	err := json.Unmarshal(found, into)
	if errors.As(err, &wrong) {
		return fmt.Errorf("the reply's field %q has the wrong type", wrong.Field)
	}
	return err
}

// objectStart finds a brace that is followed by a quoted name, and so passes
// over the braces of code in prose.
func objectStart(text string) int {
	for i, r := range text {
		if r == '{' && strings.HasPrefix(strings.TrimLeft(text[i+1:], " \t\r\n"), `"`) {
			return i
		}
	}
	return -1
}

// unmarshalBody decodes a provider's reply, and names an error inside it.
func unmarshalBody(body []byte, into any) error {
	if len(bytes.TrimSpace(body)) == 0 {
		return ErrEmpty
	}
	if message := errorIn(body); message != "" {
		return reported(message)
	}
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("the reply is not from a model API: it reads %q", oneLine(string(body), 80))
	}
	return nil
}

func reported(message string) error {
	return fmt.Errorf("the provider reported an error: %s", oneLine(message, 300))
}

// errorIn returns the message of a body's "error", which is an object or a
// string. Gemini wraps the body in a list.
func errorIn(body []byte) string {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var outer struct{ Error any }
	_ = json.Unmarshal(body, &outer) // what is not JSON holds no error
	switch problem := outer.Error.(type) {
	case string:
		return problem
	case map[string]any:
		if message, _ := problem["message"].(string); message != "" {
			return message
		}
		if len(problem) > 0 {
			return string(marshal(problem))
		}
	}
	return ""
}

// oneLine makes another program's words fit in a message, with no controls.
func oneLine(text string, most int) string {
	line := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(line) > most {
		return string(line[:most]) + "…"
	}
	return string(line)
}

// refusal is ErrRefused, with the model's reason if it gave one.
func refusal(reason string) error {
	if reason == "" {
		return ErrRefused
	}
	return fmt.Errorf("%w: %s", ErrRefused, oneLine(reason, 200))
}
