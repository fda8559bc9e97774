package term

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/git-sphinx/git-sphinx/internal/diff"
)

// A pager shows sections in a window, with the title of the first fixed at its
// top. It paints only the rows that it comes to.
type pager struct {
	sections      []*section
	top           place
	width, height int
	paper         paper
	// moved is set once the person has scrolled. Until then, the pager keeps the
	// first cite in view.
	moved   bool
	painted map[place][]string
}

// A place is a row of a section. Row -1 is its title.
type place struct{ section, row int }

func newPager(sections []*section) *pager {
	return &pager{sections: sections, top: place{row: -1}, painted: map[place][]string{}}
}

func (p *pager) resize(width, height int, on paper) {
	if width == p.width && height == p.height && on == p.paper {
		return
	}
	p.width, p.height, p.paper, p.painted = width, height, on, map[place][]string{}
	if !p.moved && len(p.sections) > 0 {
		p.showCite()
	}
}

// showCite centres the first cite. If that is taller than the window, it shows
// its start or, if that would hide them, its first changed lines.
func (p *pager) showCite() {
	s := p.sections[0]
	if len(s.cites) == 0 {
		return
	}
	rows := s.rows()
	first := slices.IndexFunc(rows, func(r row) bool { return r.hunk != nil && covers(s.cites[0], r.line()) })
	if first < 0 {
		return
	}
	room, size, changed := p.height-1, 0, -1
	for i := first; i < len(rows) && rows[i].hunk != nil && (rows[i].line().Op != diff.Same || covers(s.cites[0], rows[i].line())); i++ {
		if size++; changed < 0 && rows[i].line().Op != diff.Same {
			changed = i
		}
	}
	if size > room && changed > first+room-3 {
		first, size = changed, 3
	}
	p.top = place{row: first}
	p.retreat((room - size + 1) / 2)
	p.settle()
}

func (p *pager) next(at place) (place, bool) {
	if at.row+1 < len(p.sections[at.section].rows()) {
		return place{at.section, at.row + 1}, true
	}
	return place{at.section + 1, -1}, at.section+1 < len(p.sections)
}

func (p *pager) previous(at place) (place, bool) {
	switch {
	case at.row >= 0:
		return place{at.section, at.row - 1}, true
	case at.section == 0:
		return at, false
	}
	return place{at.section - 1, len(p.sections[at.section-1].rows()) - 1}, true
}

// retreat moves up by as many rows as fit in some lines.
func (p *pager) retreat(lines int) {
	for {
		at, ok := p.previous(p.top)
		if !ok {
			return
		}
		if lines -= len(p.paint(at)); lines < 0 {
			return
		}
		p.top = at
	}
}

// settle moves up until the window is as full as it can be.
func (p *pager) settle() {
	if lines, more := p.fill(); !more {
		p.retreat(p.height - len(lines))
	}
}

// scroll moves down by some lines, or up if that is negative, and by at least a row.
func (p *pager) scroll(lines int) {
	p.moved = true
	if len(p.sections) == 0 {
		return
	}
	if at, ok := p.previous(p.top); lines < 0 && ok {
		p.top = at
		p.retreat(-lines - len(p.paint(at)))
	}
	for lines > 0 {
		if p.top.row < 0 {
			p.top.row = 0 // the title stays where it is
		}
		at, ok := p.next(p.top)
		if _, more := p.fill(); !ok || !more {
			return
		}
		lines, p.top = lines-len(p.paint(p.top)), at
	}
}

func (p *pager) page(direction int) { p.scroll(direction * max(p.height-3, 1)) }

// jump goes to the start of a section, or of the nearest that there is.
func (p *pager) jump(section int) {
	p.top, p.moved = place{max(min(section, len(p.sections)-1), 0), -1}, true
}

func (p *pager) end() {
	if last := len(p.sections) - 1; last >= 0 {
		p.top, p.moved = place{last, len(p.sections[last].rows()) - 1}, true
		p.settle()
	}
}

// fill returns the lines in the window, and whether more follow.
func (p *pager) fill() (lines []string, more bool) {
	if len(p.sections) == 0 {
		return nil, false
	}
	at := place{p.top.section, max(p.top.row, 0)}
	lines = slices.Clone(p.paint(place{at.section, -1}))
	for more = true; more && len(lines) < p.height; at, more = p.next(at) {
		lines = append(lines, p.paint(at)...)
	}
	return lines, more || len(lines) > p.height
}

// view returns exactly the window's lines, and whether there is more to scroll to.
func (p *pager) view() (lines []string, scrolls bool) {
	lines, below := p.fill()
	above, arrows := p.top.section > 0 || p.top.row > 0, ""
	if above {
		arrows = "↑"
	}
	if below {
		arrows += "↓"
	}
	if arrows != "" {
		lines[0] = p.title(p.top.section, " more "+arrows)
	}
	return padded(lines, p.height), above || below
}

func (p *pager) title(section int, end string) string {
	name, detail := p.sections[section].title()
	if detail != "" {
		detail += " "
	}
	if over := ansi.StringWidth(name+detail+end) + 5 - p.width; over > 0 {
		name = ansi.TruncateLeft(name, over+1, "…")
	}
	rule := strings.Repeat("─", max(p.width-ansi.StringWidth(name+detail+end)-4, 0))
	return faintInk.on("── ") + strongInk.on(name) + " " + faintInk.on(detail+rule+end)
}

func (p *pager) paint(at place) []string {
	lines, ok := p.painted[at]
	if ok {
		return lines
	}
	s := p.sections[at.section]
	if at.row < 0 {
		lines = []string{p.title(at.section, "")}
	} else if r := s.rows()[at.row]; r.hunk == nil {
		lines = []string{spaces(s.digits) + faintInk.on(r.remark)}
	} else {
		lines = p.paper.code(s, r, p.width)
	}
	p.painted[at] = lines
	return lines
}
