package term

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// The model is the state of the full screen. The scene comes from the flow; the
// rest is what the person is looking at and has typed.
type model struct {
	scene   scene
	actions chan<- action
	stop    context.CancelCauseFunc

	width, height int
	tints         bool
	paper         paper

	// The question being answered has one of a field and a chooser.
	question *quiz.Shown
	field    *field
	chooser  *chooser

	// reviewing is set while the last outcome is shown in place of the question.
	reviewing bool
	// menu is open if it is set, and so are the reason for an offer and the diff.
	menu   *menu
	reason *reason
	diff   *pager

	// code is what the question or the outcome on the screen is about.
	code      *pager
	codeAbout *subject
	codeFor   *quiz.Shown
	// offset is how far the text of the panel is scrolled, of at most overflow.
	// With follow set, it keeps the chosen choice in view.
	offset, overflow int
	follow           bool

	// early holds what was typed over the feedback, before the next question came.
	early []tea.KeyPressMsg
	// nudge says why a key did nothing, until the next key.
	nudge string
	// sent is set from an action until the next scene.
	sent bool
	// entered numbers the Enter that has yet to prove not to be part of a paste.
	entered, enters int
	since           time.Time
	ticking         bool
}

// A menu is a list of offers.
type menu struct {
	offers []offer
	cursor int
}

// A reason is being typed for an offer.
type reason struct {
	offer offer
	field *field
}

// Messages that the model sends itself.
type (
	tick  struct{}
	enter int
)

// pasteGap is the longest pause within a paste, on a terminal that does not mark
// pastes. Nobody types on so soon after Enter.
const pasteGap = 25 * time.Millisecond

func newModel(first scene, actions chan<- action, stop context.CancelCauseFunc, tints bool) *model {
	m := &model{actions: actions, stop: stop, tints: tints, width: 80, height: 24}
	m.setScene(first)
	return m
}

func (m *model) Init() tea.Cmd {
	if m.tints {
		return tea.RequestBackgroundColor
	}
	return nil
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case scene:
		m.setScene(msg)
		cmd = m.replayEarly()
	case tea.WindowSizeMsg:
		m.width, m.height = max(msg.Width, 20), max(msg.Height, 8)
	case tea.BackgroundColorMsg:
		m.paper = paper{colour: msg.Color}
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.PasteMsg:
		m.paste(msg.Content)
	case enter:
		if int(msg) == m.entered {
			m.entered = 0
			m.submit()
		}
	case tick:
		m.ticking = false
	}
	if !m.ticking && (m.scene.phase == working || m.scene.coolDown() > 0) {
		m.ticking = true
		cmd = tea.Batch(cmd, tea.Tick(frameEvery, func(time.Time) tea.Msg { return tick{} }))
	}
	return m, cmd
}

// setScene keeps what is typed for as long as its question is open.
func (m *model) setScene(s scene) {
	before := m.scene
	m.scene, m.sent, m.since = s, false, time.Now()
	if s.last != before.last {
		m.review(s.last != nil)
	} else if s.notice != before.notice && s.notice != nil {
		m.review(false)
	}
	if s.subject != before.subject {
		m.diff = nil
	}
	if q := s.view.Question; questionID(s.view) != questionID(before.view) {
		m.question, m.field, m.chooser, m.entered = q, nil, nil, 0
		if q != nil && q.Kind == quiz.Text {
			m.field = newField("Your answer", q.Draft)
		} else if q != nil {
			m.chooser = newChooser(q)
		}
		if !m.reviewing {
			m.review(false)
		}
	}
	switch {
	case s.phase == held, s.phase == failed:
		m.menu, m.reason = &menu{offers: s.offers()}, nil
	case before.phase == held, before.phase == failed:
		m.menu, m.reason = nil, nil
	case m.menu != nil:
		m.openMenu()
	}
}

// review turns to the last outcome, or away from it.
func (m *model) review(on bool) { m.reviewing, m.offset, m.follow = on, 0, false }

// send hands the flow an action, unless it has not yet dealt with the one before.
func (m *model) send(act action) {
	if m.sent {
		return
	}
	select {
	case m.actions <- act:
		m.sent, m.reason = true, nil
	default:
	}
}

// submit sends the reason or the answer.
func (m *model) submit() {
	if m.reason != nil {
		act := m.reason.offer.action
		if act.text = m.reason.field.value(); act.text == "" {
			m.nudge = "Type a reason, or press esc to go back."
			return
		}
		m.send(act)
		m.closeMenu()
		return
	}
	if m.scene.phase != asking {
		return
	}
	act := action{verb: answer, question: m.question.ID}
	if m.field != nil {
		act.text = m.field.value()
	} else {
		act.text = m.chooser.answer()
	}
	switch {
	case m.scene.coolDown() > 0:
		m.nudge = "Not yet. What you have entered is kept."
	case act.text != "":
		m.send(act)
	case m.field != nil:
		m.nudge = "Type an answer first. If you are stuck, press esc, then e."
	default:
		m.nudge = "Pick a choice by its number first. If you are stuck, press esc, then e."
	}
}

// mustChoose reports whether the scene's menu is all that there is to do.
func (m *model) mustChoose() bool { return m.scene.phase == held || m.scene.phase == failed }

// openMenu starts at the offer to pause, so that a hasty Enter costs nothing.
func (m *model) openMenu() {
	offers := m.scene.offers()
	m.menu = &menu{offers: offers, cursor: slices.IndexFunc(offers, func(o offer) bool { return o.verb == pause })}
}

func (m *model) closeMenu() {
	if !m.mustChoose() {
		m.menu = nil
	}
}

// typingIn returns the field that keys go to, or nil.
func (m *model) typingIn() *field {
	switch {
	case m.diff != nil:
		return nil
	case m.reason != nil:
		return m.reason.field
	case m.menu != nil || m.reviewing || m.scene.phase != asking || m.sent:
		return nil
	}
	return m.field
}

// shown returns the question on the screen, which may be nil, and its subject.
func (m *model) shown() (*quiz.Shown, *subject) {
	if last := m.scene.last; m.reviewing {
		return last.question, last.subject
	}
	return m.question, m.scene.subject
}
