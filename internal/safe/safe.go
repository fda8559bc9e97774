// Package safe keeps untrusted text, such as code, file names and model output,
// from acting as terminal escapes or shell syntax.
package safe

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text spells out every control character but line breaks and tabs, along with
// invalid UTF-8 and the characters that reorder text.
func Text(s string) string {
	return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t")
}

// Line is like [Text] for something that must stay on one line, such as a file
// name: it spells out line breaks and tabs too.
func Line(s string) string { return escape(s, "") }

func escape(s, keep string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case strings.ContainsRune(keep, r), !acts(r):
			out.WriteString(s[:size])
		default:
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
		s = s[size:]
	}
	return out.String()
}

func acts(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Shell quotes s as one word of a POSIX shell command.
func Shell(s string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@%+,", r)
	}
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
