package builtin

import (
	"strings"
	"unicode/utf8"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// pairLines matches each added line with the deleted line just before it that
// it most resembles, if the two are mostly the same.
func pairLines(lines []diff.Line) map[int]string {
	rivals := map[int]string{}
	var deleted []int
	for i, l := range lines {
		switch l.Op {
		case diff.Same:
			deleted = nil
		case diff.Deleted:
			deleted = append(deleted, i)
		case diff.Added:
			text, best, most := strings.TrimSpace(l.Text), -1, 0
			for n, candidate := range deleted[:min(len(deleted), 8)] {
				other := strings.TrimSpace(lines[candidate].Text)
				shared := sharedPrefix(text, other)
				shared += sharedSuffix(text[shared:], other[shared:])
				if shared > most && 2*shared >= max(len(text), len(other)) {
					best, most = n, shared
				}
			}
			if best >= 0 {
				rivals[i], rivals[deleted[best]] = strings.TrimSpace(lines[deleted[best]].Text), text
				deleted = deleted[best+1:]
			}
		}
	}
	return rivals
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func sharedSuffix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// quote cuts a long line down to the part where it differs from its rival.
func (r *reader) quote(from diff.Line, rival string, place int) line {
	text, start := strings.TrimSpace(from.Text), 0
	if shared := sharedPrefix(text, rival); shared > maxQuoted*3/4 && max(len(text), len(rival)) > maxQuoted {
		start = shared - maxQuoted/2
	}
	l := line{
		Line: from, place: place, quote: window(text, start), rival: window(rival, start),
		cutStart: start > 0, cutEnd: len(text) > start+maxQuoted,
	}
	l.weight = r.weigh(l)
	return l
}

func window(text string, start int) string {
	start, end := min(start, len(text)), min(start+maxQuoted, len(text))
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[start:end]
}

// longHash matches a commit id or checksum, which nobody should have to proofread.
var longHash = lazy.Regexp(`\b([0-9a-f]{8})[0-9a-f]{24,}\b`)

func (l line) say(verb, text string) string {
	text = longHash().ReplaceAllString(text, "${1}…")
	text = strings.ToValidUTF8(strings.Join(strings.Fields(text), " "), "?")
	if l.cutStart {
		text = "…" + text
	}
	if l.cutEnd {
		text += "…"
	}
	return verb + ": " + text
}
