package manual

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// width is that of help, whatever the terminal's.
const width = 80

// A row is a line of a table with two columns.
type row struct{ label, text string }

// Help returns what "-h" prints for a command.
func (c *Command) Help() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Usage: %s%s\n\n%s\n", c.Path, c.operands(), wrap(c.about(), 0))
	var all []row
	for _, sub := range c.Commands {
		all = append(all, row{label: sub.Name})
	}
	for _, g := range c.groups() {
		var rows []row
		for _, sub := range g.commands {
			rows = append(rows, row{sub.Name, sub.Summary})
		}
		fmt.Fprintf(&out, "\n%s:\n%s", g.title, table(rows, widest(all)))
	}
	var options []row
	for _, o := range c.Options {
		options = append(options, row{o.label(), o.Summary})
	}
	if len(options) > 0 {
		fmt.Fprintf(&out, "\nOptions:\n%s", table(options, widest(options)))
	}
	if len(c.Commands) > 0 {
		fmt.Fprintf(&out, "\n'%s COMMAND -h' describes one; 'git sphinx docs' has the manual.\n", c.Path)
	}
	return out.String()
}

func widest(rows []row) int {
	n := 0
	for _, r := range rows {
		n = max(n, len(r.label))
	}
	return n
}

func table(rows []row, labelWidth int) string {
	var out strings.Builder
	for _, r := range rows {
		fmt.Fprintf(&out, "  %-*s  %s\n", labelWidth, r.label, wrap(r.text, labelWidth+4))
	}
	return out.String()
}

// wrap fills text that starts at a column, and keeps its own line breaks.
func wrap(text string, column int) string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && column+utf8.RuneCountInString(line+" "+word) > width {
				lines, line = append(lines, line), ""
			}
			line = strings.TrimPrefix(line+" "+word, " ")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", column))
}
