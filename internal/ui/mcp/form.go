package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// Each form has one plain field, which every client and revision can show.
// Choices go by number: pickers cut long ones short, and the first revision
// with forms has none for several.
const (
	answerField = "answer"
	goOnField   = "goOn"
)

// A message is a form's text.
type message struct{ paragraphs []string }

func (m *message) add(format string, args ...any) {
	m.paragraphs = append(m.paragraphs, fmt.Sprintf(format, args...))
}

// quote adds text that is not ours. It is indented, so that a client which
// renders Markdown still shows it as it is.
func (m *message) quote(text string) {
	if text = strings.Trim(safe.Text(text), "\n"); text != "" {
		m.add("    %s", strings.ReplaceAll(text, "\n", "\n    "))
	}
}

func (m *message) form(name string, required bool, field map[string]any) *sdk.ElicitParams {
	schema := map[string]any{"type": "object", "properties": map[string]any{name: field}}
	if required {
		schema["required"] = []string{name}
	}
	return &sdk.ElicitParams{Mode: "form", Message: strings.Join(m.paragraphs, "\n\n"), RequestedSchema: schema}
}

func (s *sitting) form(ctx context.Context) *sdk.ElicitParams {
	m, v := &message{}, s.view
	if v.Held {
		m.add("git sphinx: this has passed, with %s, and waits for your word.", misses(v.Misses))
		m.quote(s.check.Session.Check().Snapshot.Describe())
		return m.form(goOnField, true, map[string]any{"type": "boolean", "title": "Go on?"})
	}
	for _, n := range s.notes {
		m.add("%s", n.headline)
		m.quote(n.text)
	}
	switch {
	case !v.CoolUntil.IsZero():
		m.add("git sphinx: time to read. Answers are taken again %s.", say.When(v.CoolUntil, time.Now()))
		m.add("If it cannot wait, run 'git sphinx skip' in a terminal, with your reason.")
	case v.Question == nil:
		m.add("git sphinx: accept this form to try again.")
	default:
		return s.questionForm(ctx, m, v.Question)
	}
	return m.form(answerField, false, map[string]any{
		"type": "string", "title": "Reply", "description": s.withCommands("Leave this empty."),
	})
}

func misses(n int) string {
	if n == 1 {
		return "1 miss"
	}
	return strconv.Itoa(n) + " misses"
}

func (s *sitting) questionForm(ctx context.Context, m *message, q *quiz.Shown) *sdk.ElicitParams {
	m.add("git sphinx: question %d of %d", s.view.Completed+1, s.view.Total)
	m.quote(s.check.Session.Check().Snapshot.Describe() + "\n\n" + excerpt(ctx, s.check.Change, q))
	m.quote(q.Prompt)
	var choices strings.Builder
	for i, choice := range q.Choices {
		fmt.Fprintf(&choices, "%d. %s\n", i+1, choice)
	}
	m.quote(choices.String())

	field := map[string]any{"type": "string", "title": "Your answer"}
	typed := "In your own words."
	if q.Examiner == quiz.Builtin {
		typed = "Just what it asks for, with commas between."
	}
	field["description"] = s.withCommands(map[quiz.Kind]string{
		quiz.Text:    typed,
		quiz.Choice:  "The number of one choice.",
		quiz.Choices: "The numbers of all that apply, as in 1,3.",
	}[q.Kind], "/explain (counts as a miss)", "/dispute REASON")
	if s.draftOf != q.ID {
		s.draft = ""
	}
	if draft := cmp.Or(s.draft, q.Draft); draft != "" {
		field["default"] = safe.Text(draft)
	}
	return m.form(answerField, true, field)
}

// withCommands adds to a field's description what else can be typed in it.
func (s *sitting) withCommands(description string, commands ...string) string {
	if s.view.Disputable != "" {
		commands = append(commands, "/dispute-miss REASON")
	}
	if s.failures > 0 && s.view.CanUseBuiltin {
		commands = append(commands, "/builtin (use the built-in examiner)")
	}
	if len(commands) == 0 {
		return description
	}
	return description + " Or type: " + strings.Join(commands, ", ")
}
