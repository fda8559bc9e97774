package manual

import (
	"fmt"
	"regexp"
	"strings"
)

// Reference returns docs/commands.md.
func (c *Command) Reference() string {
	var out strings.Builder
	out.WriteString("# Commands\n\n" +
		"<!-- Generated from the commands by: go test ./internal/cli -run Reference -update -->\n\n" +
		"`git sphinx COMMAND -h` prints the same text. `git quiz` and `git receipts` are short for " +
		"`git sphinx quiz` and `git sphinx receipts`. Messages go to standard error; with `--json`, " +
		"standard output is one JSON value.\n")
	for _, g := range c.groups() {
		var rows []row
		for _, sub := range g.commands {
			rows = append(rows, row{fmt.Sprintf("[`%s`](#%s)", sub.Name, sub.Name), sub.Summary})
		}
		markdownTable(&out, row{g.title, "What it does"}, rows)
	}
	markdownTable(&out, row{"Exit code", "Meaning"}, exitCodes())
	for _, g := range c.groups() {
		fmt.Fprintf(&out, "\n## %s\n", g.title)
		for _, top := range g.commands {
			for _, sub := range top.withDescendants() {
				sub.markdownSection(&out, strings.TrimPrefix(sub.Path, c.Path+" "))
			}
		}
	}
	return out.String()
}

func (c *Command) markdownSection(out *strings.Builder, title string) {
	level := "###" + strings.Repeat("#", strings.Count(title, " "))
	fmt.Fprintf(out, "\n%s %s\n\n    %s%s\n\n%s\n", level, title, c.Path, c.operands(), markdown(c.about()))
	var rows []row
	for _, o := range c.Options {
		rows = append(rows, row{"`" + o.label() + "`", o.Summary})
	}
	if len(rows) > 0 {
		markdownTable(out, row{"Option", "Meaning"}, rows)
	}
}

func markdownTable(out *strings.Builder, head row, rows []row) {
	cell := strings.NewReplacer("|", `\|`, "\n", " ").Replace
	fmt.Fprintf(out, "\n| %s | %s |\n|---|---|\n", head.label, head.text)
	for _, r := range rows {
		fmt.Fprintf(out, "| %s | %s |\n", cell(r.label), cell(markdown(r.text)))
	}
}

// markdown sets a command that help quotes as code, and keeps the rest of the
// text from being read as markup.
func markdown(text string) string {
	quoted := regexp.MustCompile(`'(git [^']*)'`)
	parts := strings.Split(quoted.ReplaceAllString(text, "`$1`"), "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("*", `\*`, "<", `\<`).Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
