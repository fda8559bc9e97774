package term

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const tabWidth = 4

// expandTabs replaces the tabs of text that starts at a column, and returns the
// column at which it ends.
func expandTabs(text string, column int) (string, int) {
	var out strings.Builder
	for i, part := range strings.Split(text, "\t") {
		if i > 0 {
			part = strings.Repeat(" ", tabWidth-column%tabWidth) + part
		}
		out.WriteString(part)
		column += ansi.StringWidth(part)
	}
	return out.String(), column
}

// cut returns at most the first n bytes of text, and no part of a character.
func cut(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:max(n, 0)]
}

func trimReturn(line string) string { return strings.TrimSuffix(line, "\r") }

// withLineFeeds turns every kind of line break into "\n".
func withLineFeeds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// fit cuts or pads a styled line to a width.
func fit(line string, width int) string {
	line = ansi.Truncate(line, width, "…")
	return line + spaces(width-ansi.StringWidth(line))
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// spread puts two styled texts at the ends of a line. The left one gives way.
func spread(left, right string, width int) string {
	return fit(left, max(width-ansi.StringWidth(right)-1, 0)) + " " + right
}

// hang puts a prefix before the first of some lines, and indents the rest to match.
func hang(prefix string, lines []string) []string {
	indent := spaces(ansi.StringWidth(prefix))
	for i := range lines {
		lines[i], prefix = prefix+lines[i], indent
	}
	return lines
}

// padded returns exactly height lines.
func padded(lines []string, height int) []string {
	out := make([]string, max(height, 0))
	copy(out, lines)
	return out
}
