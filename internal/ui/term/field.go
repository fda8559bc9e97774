package term

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// A field takes an answer or a reason, of any number of lines. Enter is not its
// business: the model decides what that does.
type field struct {
	input         *huh.Text
	text          string
	width, height int
	// tallest is the height that it may grow to.
	tallest int
}

func newField(placeholder, draft string) *field {
	f := &field{text: safe.Text(draft)}
	f.input = huh.NewText().Value(&f.text).Placeholder(placeholder).CharLimit(0)
	f.input.WithKeyMap(&huh.KeyMap{Text: huh.TextKeyMap{NewLine: key.NewBinding(key.WithKeys("alt+enter", "shift+enter", "ctrl+j"))}})
	theme := huh.ThemeBase(true)
	theme.Focused.Base = lipgloss.NewStyle().PaddingLeft(1).
		BorderStyle(lipgloss.ThickBorder()).BorderLeft(true).BorderForeground(accentInk.colour)
	theme.Focused.TextInput = huh.TextInputStyles{Placeholder: lipgloss.NewStyle().Faint(true)}
	f.input.WithTheme(huh.ThemeFunc(func(bool) *huh.Styles { return theme }))
	f.input.Focus()
	return f
}

// update drops the field's commands, so its cursor does not blink and it starts
// no clipboard program.
func (f *field) update(msg tea.Msg) {
	if f.height < f.tallest { // or it would scroll, and stay so once it has grown
		f.height = f.tallest
		f.input.WithHeight(f.height)
		f.input.View()
	}
	f.input.Update(msg)
}

func (f *field) insert(text string) {
	f.update(tea.PasteMsg{Content: safe.Text(withLineFeeds(text))})
}

func (f *field) value() string { return strings.TrimSpace(f.text) }

// view returns the field's lines. It grows with its text, up to a height.
func (f *field) view(width, tallest int) []string {
	height := min(max(len(prose(f.text+" ·", plainInk, width-3)), 2), tallest)
	if f.tallest = tallest; width != f.width || height != f.height {
		f.width, f.height = width, height
		f.input.WithWidth(width).WithHeight(height)
		f.input.View() // the text area scrolls by what it last drew
		f.input.Update(nil)
	}
	return strings.Split(f.input.View(), "\n")
}
