package term

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// text returns what there is to read, and the lines of it that hold the cursor.
func (m *model) text(width int) (lines []string, start, end int) {
	s := m.scene
	switch {
	case s.phase == failed:
		lines = []string{badInk.emboldened().on("✗ That did not work, and has cost you nothing")}
		return append(lines, prose(describe(s.failure), plainInk, width)...), 0, 0
	case m.reviewing:
		return reviewText(s.last, width), 0, 0
	case s.phase == held:
		return nil, 0, 0
	case s.notice != nil:
		lines = append(prose(s.notice.text, warnInk, width), "")
	}
	if m.question == nil {
		return lines, 0, 0
	}
	lines = append(lines, prose(m.question.Prompt, strongInk, width)...)
	if m.chooser == nil || m.menu != nil {
		return lines, 0, 0
	}
	if m.chooser.many && !saysAll(m.question.Prompt) {
		lines = append(lines, faintInk.on("Pick all that apply."))
	} else if m.roomy() {
		lines = append(lines, "")
	}
	choices, start, end := m.chooser.view(width, !m.roomy() && len(m.question.Choices) > 5)
	return append(lines, choices...), len(lines) + start, len(lines) + end
}

// saysAll reports whether a prompt says for itself that many choices may be right.
func saysAll(prompt string) bool {
	prompt = strings.ToLower(prompt)
	return strings.Contains(prompt, "select all") || strings.Contains(prompt, "select every") || strings.Contains(prompt, "all that apply")
}

func reviewText(o *outcome, width int) []string {
	lines := []string{o.styled()}
	if o.feedback != "" {
		lines = append(lines, hang("  ", prose(o.feedback, plainInk, width-2))...)
	}
	lines = append(append(lines, ""), labelled("Asked ", o.question.Prompt, width)...)
	if given := o.given(); given != "" {
		lines = append(lines, labelled("You   ", given, width)...)
	}
	return lines
}

func labelled(label, text string, width int) []string {
	return hang(faintInk.on("  "+label), prose(text, faintInk, width-len(label)-2))
}

// given returns the answer, with the text of each choice in it.
func (o *outcome) given() string {
	if o.question.Kind == quiz.Text {
		return o.answer
	}
	var lines []string
	for i, choice := range o.question.Choices {
		if slices.Contains(strings.Split(o.answer, ","), fmt.Sprint(i+1)) {
			lines = append(lines, fmt.Sprintf("%d. %s", i+1, choice))
		}
	}
	return strings.Join(lines, "\n")
}

// controls returns what stays in view below the text.
func (m *model) controls(width, height int) []string {
	s, tallest := m.scene, max(height/3, 2)
	switch {
	case m.reason != nil:
		return append(prose(m.reason.offer.asks, accentInk, width), m.reason.field.view(width, tallest)...)
	case s.phase == held:
		return append(prose(s.goOnQuestion(), strongInk, width), m.menuLines()...)
	case m.menu != nil:
		return m.menuLines()
	}
	var lines []string
	if m.field != nil && !m.reviewing {
		lines = m.field.view(width, tallest)
	}
	switch left := s.coolDown(); {
	case s.phase == working && time.Since(m.since) >= patience:
		lines = append(lines, spinner(s.work, time.Since(m.since)))
	case left > 0:
		lines = append(lines, prose(fmt.Sprintf("Cooling down for %d:%02d. Read the change meanwhile (tab). "+
			"If it cannot wait, skip the check: esc, then s.", left/time.Minute, left%time.Minute/time.Second), warnInk, width)...)
	case m.reviewing && s.phase == asking:
		lines = append(lines, accentInk.on("Next ")+preview(m.question.Prompt, width-5))
	}
	return lines
}

// preview returns as much of the start of a prompt as fits on a line.
func preview(prompt string, width int) string {
	lines := prose(strings.Join(strings.Fields(prompt), " "), plainInk, width-1)
	if len(lines) > 1 {
		return lines[0] + "…"
	}
	return lines[0]
}

func (m *model) menuLines() []string {
	var lines []string
	for i, o := range m.menu.offers {
		pointer, label := "  ", plainInk
		if i == m.menu.cursor {
			pointer, label = accentInk.on("› "), strongInk
		}
		lines = append(lines, pointer+warnInk.on(string(o.key))+"  "+label.on(o.label))
	}
	if m.scene.last != nil && !m.reviewing && !m.mustChoose() {
		lines = append(lines, "  "+warnInk.on("f")+"  Read the last feedback again")
	}
	return lines
}
