package term

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// press hands a key to whatever is in front. No letter is a command while a
// question is, so nothing that is typed by mistake can cost anything.
func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	m.nudge = ""
	switch name := key.String(); {
	case name == "ctrl+c":
		m.stop(context.Canceled)
	case name == "ctrl+z":
		return tea.Suspend
	case name == "ctrl+l":
		return tea.ClearScreen
	case m.diff != nil:
		m.pressInDiff(name)
	case name == "tab" && m.entered == 0:
		m.openDiff(usualContext)
	case m.scrolls(name):
	case name == "esc":
		m.escape()
	case m.reason != nil:
		return m.pressInField(m.reason.field, key)
	case m.menu != nil:
		m.pressInMenu(key)
	case m.isEarly(key):
		m.early = append(m.early, key)
	case m.reviewing:
		return m.pressInReview(key)
	case m.typingIn() != nil:
		return m.pressInField(m.field, key)
	case m.scene.phase != asking || m.sent:
	case name == "enter", name == "ctrl+j":
		m.submit()
	default:
		m.chooser.press(key)
		m.follow = true
	}
	return nil
}

// scrolls reports whether a key moves the code or the panel's text, and moves it.
func (m *model) scrolls(name string) bool {
	step := 1
	if name == "up" || name == "pgup" || name == "shift+up" {
		step = -1
	}
	switch name {
	case "up", "down":
		if to := m.offset + step; to >= 0 && to <= m.overflow && m.arrowsMoveText(step) {
			m.offset, m.follow = to, false
			return true
		} else if !m.reviewing || m.menu != nil {
			return false
		}
		fallthrough
	case "shift+up", "shift+down":
		if m.code != nil {
			m.code.scroll(step)
		}
	case "pgup", "pgdown":
		if m.code != nil {
			m.code.page(step)
		}
	default:
		return false
	}
	return true
}

// arrowsMoveText reports whether text that does not fit has first claim on an
// arrow key. Among choices it has only above the first.
func (m *model) arrowsMoveText(step int) bool {
	switch {
	case m.menu != nil:
		return m.reason == nil && (step > 0 || m.menu.cursor == 0)
	case m.chooser != nil && !m.reviewing:
		return m.chooser.cursor < 0 || m.chooser.cursor == 0 && step < 0
	}
	return true
}

func (m *model) escape() {
	switch {
	case m.reason != nil:
		m.reason = nil
	case m.menu != nil:
		m.closeMenu()
	case m.scene.phase == finished:
		m.send(action{verb: leave})
	default:
		m.entered, m.early = 0, nil
		m.openMenu()
	}
}

// pressInField holds back Enter for an instant: if more follows at once, it was a
// line break in a paste.
func (m *model) pressInField(f *field, key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	if m.entered != 0 {
		if name == "ctrl+j" { // the second half of CR LF
			return nil
		}
		m.entered = 0
		f.insert("\n")
	}
	switch name {
	case "enter":
		m.enters++
		m.entered = m.enters
		proved := enter(m.entered)
		return tea.Tick(pasteGap, func(time.Time) tea.Msg { return proved })
	case "tab":
		f.insert("\t")
	default:
		f.update(key)
	}
	return nil
}

func (m *model) paste(text string) {
	if m.reviewing && m.menu == nil && m.scene.phase == asking {
		m.review(false)
	}
	switch f := m.typingIn(); {
	case f == nil:
	case utf8.RuneCountInString(f.text+text) > quiz.MaxAnswer:
		m.nudge = "That paste is over the limit of 8,000 characters."
	default:
		f.insert(text)
	}
}

// pressInReview goes on at Enter, or at the first key of the next answer.
func (m *model) pressInReview(key tea.KeyPressMsg) tea.Cmd {
	goesOn := key.String() == "enter" || key.String() == "ctrl+j" || key.String() == "space"
	switch {
	case m.scene.phase == finished && (goesOn || key.Text == "q"):
		m.send(action{verb: leave})
	case goesOn:
		m.review(false)
	case key.Text != "" && m.scene.phase == asking:
		m.review(false)
		return m.press(key)
	}
	return nil
}

// isEarly reports whether a key is part of an answer whose question is an instant
// away. Dropping it would leave the person with the second half of a sentence.
func (m *model) isEarly(key tea.KeyPressMsg) bool {
	return m.scene.phase == working && m.question == nil && m.scene.last != nil &&
		(len(m.early) > 0 || strings.TrimSpace(key.Text) != "")
}

// replayEarly gives the early keys to the question, if that takes a typed answer.
func (m *model) replayEarly() tea.Cmd {
	if m.scene.phase == working {
		return nil
	}
	var cmds []tea.Cmd
	keys := m.early
	if m.early = nil; m.scene.phase == asking && m.field != nil {
		for _, key := range keys {
			cmds = append(cmds, m.press(key))
		}
	}
	return tea.Batch(cmds...)
}

func (m *model) pressInMenu(key tea.KeyPressMsg) {
	offers := m.menu.offers
	switch name := key.String(); name {
	case "up", "left":
		m.menu.cursor = max(m.menu.cursor-1, 0)
	case "down", "right":
		m.menu.cursor = min(m.menu.cursor+1, len(offers)-1)
	case "enter", "ctrl+j":
		m.accept(offers[m.menu.cursor])
	case "f":
		if m.scene.last != nil && !m.mustChoose() {
			m.menu = nil
			m.review(true)
		}
	default:
		if i := slices.IndexFunc(offers, func(o offer) bool { return string(o.key) == strings.ToLower(key.Text) }); i >= 0 {
			m.accept(offers[i])
		}
	}
}

func (m *model) accept(o offer) {
	switch {
	case m.scene.phase == working: // the flow is not listening
		m.stop(ui.ErrPaused)
	case o.asks != "":
		m.reason = &reason{offer: o, field: newField("Your reason", "")}
	default:
		m.send(o.action)
		m.closeMenu()
	}
}

// openDiff opens the whole diff, at the file that is being looked at.
func (m *model) openDiff(context int) {
	q, about := m.shown()
	sections := wholeDiff(about.change, context)
	at := 0
	if m.diff != nil {
		at = m.diff.top.section
	} else if q != nil {
		at = slices.IndexFunc(sections, func(s *section) bool { return s.path == q.Path })
	}
	m.diff = newPager(sections)
	m.diff.resize(m.width-2, m.bodyHeight(), m.paper)
	m.diff.jump(at)
	m.diff.settle()
}

func (m *model) pressInDiff(name string) {
	switch d := m.diff; name {
	case "tab", "esc", "q":
		m.diff = nil
	case "up", "k":
		d.scroll(-1)
	case "down", "j", "enter":
		d.scroll(1)
	case "pgup", "b", "ctrl+u":
		d.page(-1)
	case "pgdown", "space", "f", "ctrl+d":
		d.page(1)
	case "home", "g":
		d.jump(0)
	case "end", "G":
		d.end()
	case "right", "n":
		d.jump(d.top.section + 1)
	case "left", "p":
		if d.top.row > 0 {
			d.jump(d.top.section)
		} else {
			d.jump(d.top.section - 1)
		}
	case "w":
		if len(d.sections) > 0 && d.sections[0].context == wholeFile {
			m.openDiff(usualContext)
		} else {
			m.openDiff(wholeFile)
		}
	}
}
