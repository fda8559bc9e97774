package llm

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

var errBrokenStream = errors.New("the reply ended before it was complete")

// events yields the JSON values of a stream of server-sent events, or of one
// with a value on each line.
func events(r io.Reader, key Key) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, maxReply+1)
		for lines.Scan() {
			data := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("data:")))
			if string(data) == "[DONE]" {
				return
			}
			if bytes.HasPrefix(data, []byte("{")) && !yield(key.hideIn(bytes.Clone(data)), nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(nil, err)
		}
	}
}

// each decodes every event into a fresh T. It stops at an event that reports an error.
func each[T any](events iter.Seq2[[]byte, error], handle func(event T)) error {
	for data, err := range events {
		var event T
		if err == nil {
			err = unmarshalBody(data, &event)
		}
		if err != nil {
			return err
		}
		handle(event)
	}
	return nil
}

// extend applies a delta: text is appended, lists grow and objects merge.
func extend(whole, delta object) {
	for name, value := range delta {
		switch value := value.(type) {
		case nil:
		case string:
			before, _ := whole[name].(string)
			if name == "role" || name == "type" || name == "id" {
				if value == "" {
					continue
				}
				before = "" // some servers repeat these in every delta
			}
			whole[name] = before + value
		case []any:
			before, _ := whole[name].([]any)
			whole[name] = append(before, value...)
		case object:
			before, ok := whole[name].(object)
			if !ok {
				before = object{}
				whole[name] = before
			}
			extend(before, value)
		default:
			whole[name] = value
		}
	}
}
