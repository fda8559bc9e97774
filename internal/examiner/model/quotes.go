package model

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// quotes reports whether text holds the quotation. Letter case, spacing and
// quotation marks may differ and "..." may skip words, but each piece must be
// there, in order, as whole words.
func quotes(text, quotation string) bool {
	text = fold(text)
	found := false
	for piece := range strings.SplitSeq(fold(quotation), "...") {
		if piece = strings.Trim(piece, " .,;:!?。、，"); piece == "" {
			continue
		}
		end := endOfWords(text, piece)
		if end < 0 {
			return false
		}
		text, found = text[end:], true
	}
	return found
}

// fold removes the differences that a faithful copyist might make.
func fold(text string) string {
	text = strings.NewReplacer("…", "...", `\n`, " ", `\t`, " ", `""`, "∅", `''`, "∅").Replace(text)
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '`' || r == '\\' || unicode.Is(unicode.Quotation_Mark, r):
			return -1
		case unicode.Is(unicode.Dash, r):
			return '-'
		}
		return unicode.ToLower(r)
	}, text)
	return strings.Join(strings.Fields(text), " ")
}

// endOfWords returns where piece first ends in text without splitting a word, or -1.
func endOfWords(text, piece string) int {
	for from := 0; ; {
		i := strings.Index(text[from:], piece)
		if i < 0 {
			return -1
		}
		start, end := from+i, from+i+len(piece)
		if !splitsWord(text, start) && !splitsWord(text, end) {
			return end
		}
		from = start + 1
	}
}

// splitsWord knows only the scripts that put spaces between words.
func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	spaced := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) }
	return spaced(before) && spaced(after)
}

// clip trims text to at most so many bytes, and marks a cut.
func clip(text string, most int) string {
	if text = strings.TrimSpace(text); len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
