package walk

import (
	"slices"
	"strings"
)

// Shorten cuts source that is longer than width. It keeps the start and closes what
// that leaves open; of a chain such as a.b.c() it keeps the last link too.
func Shorten(source string, width int) string {
	if len(source) > width {
		source = strings.Join(strings.Fields(source), " ")
	}
	r := []rune(source)
	if len(r) <= width {
		return source
	}
	if !strings.ContainsRune(")]}\"'`", r[len(r)-1]) || strings.HasSuffix(source, "()") {
		tail := string(r[len(r)-width/3:])
		if i := strings.IndexAny(tail, " ."); i >= 0 {
			tail = tail[i:]
		}
		return atWordEnd(r[:width-len([]rune(tail))-1]) + "…" + tail
	}
	head := atWordEnd(r[:width-4])
	return head + "…" + closers(head)
}

// ShortenPast is like [Shorten], but shows what stands at some place in the source. If need be
// it goes there straight from the first bracket.
func ShortenPast(source string, place, width int) string {
	const shown = 6
	short, opens := Shorten(source, width), strings.IndexAny(source, "([{")+1
	if cut := strings.Index(short, "…"); cut < 0 || cut >= place+shown || place >= len(source) || opens == 0 || opens > width/2 {
		return short
	}
	from := strings.LastIndex(strings.TrimRight(source[:strings.LastIndex(source[:place], " ")+1], " "), " ") + 1 // a word earlier
	if from <= opens {
		return short
	}
	rest := []rune(source[from:])
	if room := width - opens - 4; len(rest) > room+3 {
		kept := atWordEnd(rest[:room])
		return source[:opens] + "…" + kept + "…" + closers(source[:opens])
	}
	return source[:opens] + "…" + string(rest)
}

// atWordEnd drops a last word that may be cut in two, unless that loses too much.
func atWordEnd(start []rune) string {
	head := string(start)
	if i := strings.LastIndexAny(head, " ,"); i > len(head)*3/4 {
		return head[:i+1]
	}
	return head
}

// closers returns up to three brackets and quotes that close those open in source.
func closers(source string) string {
	var open []byte
	for i := 0; i < len(source); i++ {
		c, last := source[i], byte(0)
		if len(open) > 0 {
			last = open[len(open)-1]
		}
		switch opens := strings.IndexByte("([{\"'`", c); {
		case c == '\\':
			i++
		case c == last:
			open = open[:len(open)-1]
		case opens >= 0 && strings.IndexByte("\"'`", last) < 0:
			open = append(open, ")]}\"'`"[opens])
		}
	}
	slices.Reverse(open)
	return string(open[:min(len(open), 3)])
}
