// Package marked adds blocks of lines to other people's text files, between
// two marker comments, and takes them out again leaving every other byte.
package marked

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Format is the newest block format that this build reads and the one it writes.
const Format = 1

const (
	beginWords = "git-sphinx begin (format "
	endWords   = "git-sphinx end"
)

// ErrUnclosed reports a begin marker with no end marker. Guessing where such a
// block stops could delete someone's own lines.
var ErrUnclosed = errors.New("a '" + beginWords + "…)' line has no '" + endWords + "' line after it")

// NewerError reports something that a later release wrote.
type NewerError struct{ Format int }

func (e *NewerError) Error() string {
	return fmt.Sprintf("it has format %d, from a newer git sphinx; this one knows format %d", e.Format, Format)
}

// Hash wraps body in the comments of shell, YAML and TOML.
func Hash(body string) string { return wrap("# ", "", body) }

// HTML wraps body in the comments of Markdown.
func HTML(body string) string { return wrap("<!-- ", " -->", body) }

func wrap(open, shut, body string) string {
	return fmt.Sprintf("%s%s%d): 'git sphinx uninstall' removes this block.%s\n%s%s%s%s\n",
		open, beginWords, Format, shut, body, open, endWords, shut)
}

// Has reports whether text holds a block.
func Has(text string) bool {
	spans, err := find(text)
	return len(spans) > 0 || err != nil
}

// Put replaces text's block where it stands, or appends one.
func Put(text, block string) (string, error) {
	spans, err := find(text)
	switch {
	case err != nil:
		return "", err
	case len(spans) == 0:
		return Insert(text, len(text), block), nil
	}
	block = strings.ReplaceAll(block, "\n", newline(text[spans[0].start:]))
	return text[:spans[0].start] + block + text[spans[0].end:], nil
}

// Insert adds block at offset, which is the start of a line or the end of text.
// At the end it always adds one line break first, which [Remove] takes back:
// that is how a file with no final line break is restored exactly.
func Insert(text string, offset int, block string) string {
	if offset == len(text) && text != "" {
		block = "\n" + block
	}
	return text[:offset] + strings.ReplaceAll(block, "\n", newline(text)) + text[offset:]
}

// Remove returns text without its blocks.
func Remove(text string) (string, error) {
	spans, err := find(text)
	if err != nil {
		return "", err
	}
	for i := len(spans) - 1; i >= 0; i-- {
		before, after := text[:spans[i].start], text[spans[i].end:]
		if after == "" {
			before = strings.TrimSuffix(before, newline(text[spans[i].start:]))
		}
		text = before + after
	}
	return text, nil
}

// newline returns the line break of text's first line.
func newline(text string) string {
	if line, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

type span struct{ start, end int }

func find(text string) ([]span, error) {
	var spans []span
	start, offset := -1, 0
	for line := range strings.Lines(text) {
		words := comment(line)
		if rest, begins := strings.CutPrefix(words, beginWords); begins {
			if start >= 0 {
				return nil, ErrUnclosed
			}
			if err := CheckFormat(rest); err != nil {
				return nil, err
			}
			start = offset
		}
		offset += len(line)
		if start >= 0 && strings.HasPrefix(words, endWords) {
			spans, start = append(spans, span{start, offset}), -1
		}
	}
	if start >= 0 {
		return nil, ErrUnclosed
	}
	return spans, nil
}

// CheckFormat reads the number that follows "(format " in a marker, and
// returns a [*NewerError] if this build does not know it.
func CheckFormat(rest string) error {
	digits, _, _ := strings.Cut(rest, ")")
	if format, _ := strconv.Atoi(digits); format > Format {
		return &NewerError{format}
	}
	return nil
}

// comment returns the words of a comment line, or "" for any other line.
func comment(line string) string {
	line = strings.TrimSpace(line)
	for _, open := range []string{"# ", "<!-- "} {
		if words, found := strings.CutPrefix(line, open); found {
			return words
		}
	}
	return ""
}
