package term

import (
	"image/color"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/ui/highlight"
)

// colourProfile goes by the environment alone. Any value of NO_COLOR counts.
func colourProfile() colorprofile.Profile {
	if os.Getenv("NO_COLOR") != "" {
		return colorprofile.ASCII
	}
	if os.Getenv("COLORTERM") == "truecolor" && strings.HasPrefix(os.Getenv("TERM"), "tmux") {
		return colorprofile.TrueColor // tmux passes on as much of it as it can
	}
	return max(colorprofile.Env(os.Environ()), colorprofile.ASCII)
}

// An ink is a style of text. Inks use the terminal's own sixteen colours, which
// suit its theme whether that is light or dark.
type ink struct {
	colour, behind         color.Color
	bold, faint, underline bool
}

var (
	plainInk  = ink{}
	strongInk = ink{bold: true}
	faintInk  = ink{faint: true}
	accentInk = ink{colour: ansi.Yellow, bold: true}
	codeInk   = ink{colour: ansi.Cyan}
	warnInk   = ink{colour: ansi.Yellow}
	goodInk   = ink{colour: ansi.Green}
	badInk    = ink{colour: ansi.Red}
)

// on returns text in the ink.
func (i ink) on(text string) string {
	var style ansi.Style
	if i.colour != nil {
		style = style.ForegroundColor(i.colour)
	}
	if i.behind != nil {
		style = style.BackgroundColor(i.behind)
	}
	if i.bold {
		style = style.Bold()
	}
	if i.faint {
		style = style.Faint()
	}
	if i.underline {
		style = style.Underline(true)
	}
	if text == "" || len(style) == 0 {
		return text
	}
	return style.Styled(text)
}

func (i ink) emboldened() ink { i.bold = true; return i }

func classInk(class highlight.Class) ink {
	switch class {
	case highlight.Keyword:
		return ink{colour: ansi.Magenta}
	case highlight.Constant, highlight.Type:
		return ink{colour: ansi.Cyan}
	case highlight.String:
		return ink{colour: ansi.Yellow}
	case highlight.Function:
		return ink{colour: ansi.Blue}
	case highlight.Comment:
		return faintInk
	}
	return plainInk
}

// A paper is the terminal's background. Its colour is nil until the terminal has
// told it, which is never waited for, and if the terminal has few colours.
type paper struct{ colour color.Color }

// tint returns the background of a changed line, or of its changed words.
func (p paper) tint(op diff.Op, strong bool) color.Color {
	if p.colour == nil || op == diff.Same {
		return nil
	}
	dye, percent := color.RGBA{R: 46, G: 180, B: 80}, uint32(14)
	if op == diff.Deleted {
		dye = color.RGBA{R: 248, G: 81, B: 73}
	}
	if strong {
		percent = 36
	}
	r, g, b, _ := p.colour.RGBA()
	mix := func(base uint32, dye uint8) uint8 { return uint8((base>>8*(100-percent) + uint32(dye)*percent) / 100) }
	return color.RGBA{R: mix(r, dye.R), G: mix(g, dye.G), B: mix(b, dye.B), A: 255}
}

// spanInk tells deleted and changed code by its tint or, with none, by its ink.
func (p paper) spanInk(op diff.Op, span highlight.Span) ink {
	i := classInk(span.Class)
	if i.behind = p.tint(op, span.Changed); i.behind != nil {
		return i
	}
	if op == diff.Deleted {
		i = badInk
	}
	i.bold, i.underline = span.Changed, span.Changed
	return i
}

// longestProse is the most bytes of a prompt or of feedback that are shown.
const longestProse = 20_000

// prose makes text safe, colours what is in backticks, and wraps it. A line that
// is wrapped keeps its indentation, and an item of a list goes on under its own text.
func prose(text string, base ink, width int) []string {
	if len(text) > longestProse {
		text = cut(text, longestProse) + "…"
	}
	var lines []string
	for line := range strings.SplitSeq(strings.TrimRight(safe.Text(text), "\n"), "\n") {
		line, _ = expandTabs(line, 0)
		words := strings.TrimLeft(line, " ")
		prefix := spaces(min(len(line)-len(words), width/2))
		if mark, item, isItem := strings.Cut(words, ". "); isItem && len(mark) == 1 && prefix != "" && len(prefix) < width/2 {
			prefix, words = prefix+withCode(mark+". ", base), item
		}
		wrapped := lipgloss.Wrap(withCode(words, base), max(width-ansi.StringWidth(prefix), 1), "")
		lines = append(lines, hang(prefix, strings.Split(wrapped, "\n"))...)
	}
	return lines
}

// withCode keeps the backticks, since they may be part of the code.
func withCode(line string, base ink) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(line, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed {
			return out.String() + base.on(line)
		}
		tick := faintInk.on("`")
		out.WriteString(base.on(before) + tick + ink{colour: codeInk.colour, bold: base.bold}.on(code) + tick)
		line = after
	}
}

// styled returns the headline with its mark, which says the same without colour.
func (o *outcome) styled() string {
	switch o.tone {
	case good:
		return goodInk.emboldened().on("✓ " + o.headline)
	case bad:
		return badInk.emboldened().on("✗ " + o.headline)
	}
	return accentInk.on("• " + o.headline)
}
