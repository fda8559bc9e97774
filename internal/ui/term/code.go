package term

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/git-sphinx/git-sphinx/internal/diff"
)

// code paints a row of code. It wraps a long line, since what matters may be at
// its end.
func (p paper) code(s *section, r row, width int) []string {
	op := r.line().Op
	w := &wrapper{width: max(width-s.digits-4, 8), blank: ink{behind: p.tint(op, false)}}
	spans, omitted := s.spans(r)
	for _, span := range spans {
		w.write(span.Text, p.spanInk(op, span))
	}
	if omitted > 0 {
		w.write(fmt.Sprintf(" … %d more bytes", omitted), faintInk)
	}
	w.endLine()

	sign, turn, number, mark := w.blank, w.blank, faintInk, " "
	if sign.colour, turn.faint = goodInk.colour, true; op == diff.Deleted {
		sign.colour = badInk.colour
	}
	if r.cited {
		number, mark = plainInk, warnInk.on("▌")
	}
	gutter := number.on(fmt.Sprintf("%*d ", s.digits, r.number())) + sign.on(string(op)+" ")
	for i, line := range w.lines {
		w.lines[i], gutter = mark+gutter+line, spaces(s.digits+1)+turn.on("↪ ")
	}
	return w.lines
}

// A wrapper lays inked text out in lines of exactly one width.
type wrapper struct {
	width int
	// blank fills the rest of each line.
	blank ink

	lines []string
	line  string
	used  int
}

// write breaks lines between words, unless that would leave much of one empty.
func (w *wrapper) write(text string, i ink) {
	for text != "" {
		part := ansi.Truncate(text, w.width-w.used, "")
		if part != text {
			part = wholeWords(part, w.used > w.width/2)
		}
		if part == "" && w.used == 0 {
			return
		}
		w.line, w.used = w.line+i.on(part), w.used+ansi.StringWidth(part)
		if text = text[min(len(part), len(text)):]; text != "" {
			w.endLine()
		}
	}
}

// wholeWords cuts text after its last space or comma. With none, it returns all
// of the text, or nothing if that may move to the next line.
func wholeWords(text string, mayMove bool) string {
	if i := strings.LastIndexAny(text, " ,"); i >= 0 && (mayMove || i > len(text)/2) {
		return text[:i+1]
	} else if mayMove {
		return ""
	}
	return text
}

func (w *wrapper) endLine() {
	w.lines = append(w.lines, w.line+w.blank.on(spaces(w.width-w.used)))
	w.line, w.used = "", 0
}
