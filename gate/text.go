package gate

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// decodeText returns a file as UTF-8 with "\n" line breaks, from the encodings
// that editors and Windows shells save in.
func decodeText(name string, content []byte) (string, error) {
	var text string
	switch order := utf16Order(content); {
	case order != nil:
		units := make([]uint16, len(content)/2)
		for i := range units {
			units[i] = order.Uint16(content[2*i:])
		}
		text = string(utf16.Decode(units))
	case utf8.Valid(content):
		text = string(content)
	default:
		decoded, _ := charmap.Windows1252.NewDecoder().Bytes(bytes.TrimPrefix(content, []byte("\ufeff"))) // any byte decodes
		text = string(decoded)
	}
	text = strings.TrimRight(text, "\x00\x1a") // padding, and the end-of-file mark of DOS
	if strings.ContainsRune(text, 0) {
		return "", hint.New(name+" is not text, or mixes two encodings", "open it in an editor and save it as UTF-8")
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text), nil
}

// utf16Order recognises UTF-16 by its mark, or by a first character of ASCII.
func utf16Order(content []byte) binary.ByteOrder {
	if len(content) < 2 || len(content)%2 != 0 {
		return nil
	}
	switch a, b := content[0], content[1]; {
	case a == 0xff && b == 0xfe, a != 0 && b == 0:
		return binary.LittleEndian
	case a == 0xfe && b == 0xff, a == 0 && b != 0:
		return binary.BigEndian
	}
	return nil
}

// isBlank includes the invisible characters that come with pasted text.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\u2060' }

// plainSpace returns the first character of text and its size, with any blank
// but a line break as a space.
func plainSpace(text string) (string, int) {
	r, size := utf8.DecodeRuneInString(text)
	if r != '\n' && isBlank(r) {
		return " ", size
	}
	return text[:size], size
}
