// Package highlight colours source code for the front ends. It knows comments,
// strings, numbers and keywords from a small table of languages, which costs
// nothing at start-up. It only cuts text into spans and never changes it, so
// escaping is the caller's job.
package highlight

import "strings"

// Class says what a span of code is.
type Class uint8

// The classes of code.
const (
	Plain Class = iota
	Keyword
	Constant // a number, or a word such as true
	String
	Comment
	Function // a name before "("
	Type     // a built-in type, or a name in CamelCase
)

// String returns the class's name in lower case, which suits a style sheet.
func (c Class) String() string {
	return [...]string{"plain", "keyword", "constant", "string", "comment", "function", "type"}[c]
}

// A Span is a part of a line. The spans of a line join to give all of it but
// its "\n".
type Span struct {
	Text  string
	Class Class
	// Changed marks what differs from the line that this one replaces, or is
	// replaced by.
	Changed bool
}

// longestLine is the most bytes that a line may have and still be coloured.
const longestLine = 4000

// A Source colours a text on demand, reading no further than the last line asked
// for. It is not safe for concurrent use.
type Source struct {
	language *language
	lines    []string
	// open holds, for each line reached so far, the string or comment that it
	// starts inside, if any.
	open []*delimiter
}

// New returns the source of a text. The path only tells its language; text in an
// unknown one stays plain.
func New(path, text string) *Source {
	s := &Source{language: languageOf(path, text), open: []*delimiter{nil}}
	if text != "" {
		s.lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	return s
}

// Len returns the number of lines.
func (s *Source) Len() int { return len(s.lines) }

// Line returns the spans of a line, counted from 1, or nil if there is none.
func (s *Source) Line(n int) []Span {
	if n < 1 || n > len(s.lines) {
		return nil
	}
	for len(s.open) < n {
		_, open := s.scan(len(s.open) - 1)
		s.open = append(s.open, open)
	}
	spans, _ := s.scan(n - 1)
	return spans
}

func (s *Source) scan(i int) ([]Span, *delimiter) {
	line := s.lines[i]
	if s.language == nil || len(line) > longestLine {
		return appendSpan(nil, Span{Text: line}), nil
	}
	return s.language.scan(line, s.open[i])
}

// Lines returns the spans of every line of a text.
func Lines(path, text string) [][]Span {
	s := New(path, text)
	lines := make([][]Span, s.Len())
	for i := range lines {
		var open *delimiter
		lines[i], open = s.scan(i)
		s.open = append(s.open, open)
	}
	return lines
}

// appendSpan drops an empty span, and joins one to a neighbour that looks alike.
func appendSpan(spans []Span, span Span) []Span {
	last := len(spans) - 1
	switch {
	case span.Text == "":
		return spans
	case last >= 0 && spans[last].Class == span.Class && spans[last].Changed == span.Changed:
		spans[last].Text += span.Text
		return spans
	}
	return append(spans, span)
}
