package highlight

import (
	"strings"
	"unicode/utf8"
)

// A delimiter opens and closes a string or a comment.
type delimiter struct {
	// close is "" if it runs to the end of the line.
	open, close string
	class       Class
	// raw is set if a backslash escapes nothing.
	raw       bool
	multiline bool
	// afterSpace is set if it opens only at the start of a word, as "#" does in a
	// shell script.
	afterSpace bool
	// character is set if it holds one character, and is otherwise a mark such
	// as that of Rust's lifetimes.
	character bool
}

// scan cuts a line that starts inside open, which may be nil, and returns what
// the next line starts inside.
func (l *language) scan(line string, open *delimiter) ([]Span, *delimiter) {
	var spans []Span
	plain := 0 // where the text that has no span yet starts
	for i := 0; i < len(line); {
		var class Class
		start := i
		if open == nil {
			if open = l.opening(line, i); open != nil {
				i += len(open.open)
			}
		}
		if open != nil {
			length, closed := open.end(line[i:])
			if i, class = i+length, open.class; closed || !open.multiline {
				open = nil
			}
		} else {
			i += wordLength(line[i:])
			class = l.classOf(line[start:i], line[:start], line[i:])
		}
		if class != Plain {
			spans = appendSpan(spans, Span{Text: line[plain:start]})
			spans, plain = appendSpan(spans, Span{Text: line[start:i], Class: class}), i
		}
	}
	return appendSpan(spans, Span{Text: line[plain:]}), open
}

// opening returns the delimiter that opens at a place in a line, or nil.
func (l *language) opening(line string, at int) *delimiter {
	for i := range l.delimiters {
		d := &l.delimiters[i]
		rest, found := strings.CutPrefix(line[at:], d.open)
		if !found || d.afterSpace && at > 0 && line[at-1] != ' ' && line[at-1] != '\t' {
			continue
		}
		if d.multiline || d.class == Comment {
			return d
		}
		// A quote that the line never closes is more likely an apostrophe.
		length, closed := d.end(rest)
		if closed && (!d.character || rest[0] == '\\' || utf8.RuneCountInString(rest[:length]) == 2) {
			return d
		}
	}
	return nil
}

// end returns how much of text the delimiter covers, and whether it closes there.
func (d *delimiter) end(text string) (length int, closed bool) {
	for i := 0; i < len(text) && d.close != ""; i++ {
		if strings.HasPrefix(text[i:], d.close) {
			return i + len(d.close), true
		} else if text[i] == '\\' && !d.raw {
			i++
		}
	}
	return len(text), false
}

// wordLength returns the length of the word or number that starts text, or 1.
func wordLength(text string) int {
	n := 0
	for n < len(text) && (isWordByte(text[n]) || text[n] == '.' && isDigit(text[0]) && n+1 < len(text) && isDigit(text[n+1])) {
		n++
	}
	return max(n, 1)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }

func isWordByte(b byte) bool {
	return b == '_' || b >= utf8.RuneSelf || isDigit(b) || isUpper(b) || 'a' <= b && b <= 'z'
}

func (l *language) classOf(word, before, after string) Class {
	if !isWordByte(word[0]) {
		return Plain
	} else if isDigit(word[0]) {
		return Constant
	}
	key := word
	if l.ignoresCase {
		key = strings.ToLower(word)
	}
	class, known := l.words[key]
	switch {
	case known && !strings.HasSuffix(before, "."):
		return class
	case l.keyed:
		if rest := strings.TrimLeft(after, " "); strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=") {
			return Function
		}
	case strings.HasPrefix(after, "("):
		return Function
	case isUpper(word[0]) && strings.ToUpper(word) != word && !strings.HasSuffix(before, "."):
		return Type
	}
	return Plain
}
