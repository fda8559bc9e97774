package term

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	// wideEnough is the width from which the code goes beside the question.
	wideEnough = 120
	// leastCode is the height that the code keeps below a long question.
	leastCode = 6
)

func (m *model) View() tea.View {
	var body []string
	scrolls := false
	if m.diff != nil {
		m.diff.resize(m.width-2, m.bodyHeight(), m.paper)
		body, _ = m.diff.view()
	} else {
		body, scrolls = m.body()
	}
	lines := slices.Concat(m.header(), padded(body, m.bodyHeight()), []string{m.footer(scrolls)})
	for i, line := range lines {
		lines[i] = " " + ansi.Truncate(line, m.width-2, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

// roomy reports whether there are lines to spare for white space.
func (m *model) roomy() bool { return m.height >= 30 || m.width >= wideEnough }

func (m *model) bodyHeight() int { return m.height - len(m.header()) - 1 }

func (m *model) header() []string {
	s := m.scene
	_, s.subject = m.shown()
	added, deleted := s.subject.scope.Lines()
	size := faintInk.on(" · "+say.Count(len(s.subject.scope.Files), "file")+" ") +
		goodInk.on(fmt.Sprintf("+%d", added)) + " " + badInk.on(fmt.Sprintf("-%d", deleted))
	lines := []string{spread(accentInk.on("git sphinx")+"  "+strongInk.on(s.heading())+size, m.progress(), m.width-2)}
	remarks := s.subject.remarks()
	if remarks != "" {
		lines = append(lines, faintInk.on(remarks))
	}
	if remarks == "" || m.roomy() {
		lines = append(lines, "")
	}
	return lines
}

func (m *model) progress() string {
	done, total := m.scene.progress()
	label := fmt.Sprintf("%d of %d done", done, total)
	if !m.reviewing && done < total {
		label = fmt.Sprintf("question %d of %d", done+1, total)
	}
	if total > 10 || total == 0 {
		return label
	}
	return goodInk.on(strings.Repeat("●", done)) + faintInk.on(strings.Repeat("○", max(total-done, 0))) + " " + label
}

// body puts the panel beside or above the code, and reports whether that scrolls.
func (m *model) body() (lines []string, scrolls bool) {
	width, height := m.width-2, m.bodyHeight()
	m.loadCode()
	if m.width < wideEnough {
		lines = m.panel(width, max(height-leastCode, height/2))
		if height-len(lines) > leastCode {
			lines = append(lines, "")
		}
		m.code.resize(width, height-len(lines), m.paper)
		code, scrolls := m.code.view()
		return append(lines, code...), scrolls
	}
	left := min(width*45/100, 76)
	lines = padded(m.panel(left, height-1), height-1)
	m.code.resize(width-left-3, height-1, m.paper)
	code, scrolls := m.code.view()
	for i := range lines {
		lines[i] = fit(lines[i], left) + "   " + code[i]
	}
	return lines, scrolls
}

// loadCode keeps the code in step with the question on the screen.
func (m *model) loadCode() {
	q, about := m.shown()
	switch {
	case m.code != nil && q == m.codeFor && (q != nil || about == m.codeAbout):
	case q == nil:
		m.code = newPager(wholeDiff(about.change, usualContext))
	case len(q.Cites) == 1:
		m.code = newPager(codeOf(about.change, q, wholeFile))
	default:
		m.code = newPager(codeOf(about.change, q, 2))
	}
	m.codeFor, m.codeAbout = q, about
}

// panel returns at most height lines: the text, as much of it as fits, and then
// the controls.
func (m *model) panel(width, height int) []string {
	controls := m.controls(width, height)
	controls = controls[max(len(controls)-height+2, 0):]
	text, start, end := m.text(width)
	room := height - len(controls)
	if len(text) <= room {
		m.offset, m.overflow = 0, 0
		if len(text) < room && len(text) > 0 && len(controls) > 0 {
			text = append(text, "")
		}
		return append(text, controls...)
	}
	room-- // for the line that says so
	if m.overflow = len(text) - room; m.follow {
		m.offset = min(max(m.offset, end-room), start)
	}
	m.offset = min(m.offset, m.overflow)
	var more []string
	if m.offset > 0 {
		more = append(more, fmt.Sprintf("↑ %d more", m.offset))
	}
	if below := m.overflow - m.offset; below > 0 {
		more = append(more, fmt.Sprintf("↓ %d more", below))
	}
	return slices.Concat(text[m.offset:m.offset+room], []string{warnInk.on(strings.Join(more, "  "))}, controls)
}

// footer lists as many of the keys that work now as fit.
func (m *model) footer(scrolls bool) string {
	if m.nudge != "" {
		return warnInk.on(m.nudge)
	}
	line := ""
	for _, pair := range m.keys(scrolls) {
		key, does, _ := strings.Cut(pair, ": ")
		if strings.HasSuffix(does, "…") && ansi.StringWidth(line+pair)+1 > m.width {
			does = "more" // the way out must not be the hint that is dropped
		}
		if longer := line + strongInk.on(key) + faintInk.on(" "+does) + "  "; ansi.StringWidth(longer) <= m.width {
			line = longer
		}
	}
	return strings.TrimSuffix(line, "  ")
}

func (m *model) keys(scrolls bool) []string {
	keys, more := []string{}, "esc: explain, pause…"
	switch {
	case m.diff != nil:
		return []string{
			"tab: back", "↑↓: scroll", "space: page", "←→: file", "w: whole files",
			fmt.Sprintf("%d: of %s", m.diff.top.section+1, say.Count(len(m.diff.sections), "file")),
		}
	case m.reason != nil:
		keys, more = append(keys, "enter: send"), "esc: back"
	case m.mustChoose():
		keys, more = append(keys, "enter: choose"), "↑↓: move"
	case m.menu != nil:
		keys, more = append(keys, "enter: choose"), "esc: back"
	case m.scene.phase == finished:
		keys, more = append(keys, "enter: finish"), "↑↓: scroll"
	case m.reviewing && m.overflow > 0:
		keys, more = append(keys, "enter: go on", "↑↓: read"), "esc: dispute, pause…"
	case m.reviewing:
		keys, more = append(keys, "enter: go on"), "esc: dispute, pause…"
	case m.scene.phase == working:
		more = "esc: pause"
	case m.question.Kind == quiz.Text:
		keys = append(keys, "enter: answer")
	default:
		keys = append(keys, fmt.Sprintf("1-%d: pick", len(m.question.Choices)), "enter: answer")
	}
	if keys = append(keys, "tab: diff", more); scrolls {
		keys = append(keys, "pgup/pgdn: code")
	}
	if m.typingIn() != nil {
		keys = append(keys, "ctrl+j: new line")
	}
	return keys
}
