package review

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// span returns untrusted text as a code span, in which nothing is a link, a
// mention or HTML. A bar would end a table's cell even there, so it is spelt out.
func span(text string) string {
	const longest = 200
	runes := []rune(safe.Line(text))
	if len(runes) > longest {
		runes = append(runes[:longest], '…')
	}
	text = strings.ReplaceAll(string(runes), "|", `\x7c`)
	ticks := fenceFor(text, 1)
	if text == "" || text != strings.Trim(text, "` ") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func spans(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = span(text)
	}
	return strings.Join(quoted, ", ")
}

// block returns untrusted lines as a fenced block that they cannot close.
func block(language, text string) string {
	text = strings.TrimSuffix(safe.Text(text), "\n")
	fence := fenceFor(text, 3)
	return fence + language + "\n" + text + "\n" + fence + "\n"
}

// fenceFor returns a run of backticks longer than any in the text.
func fenceFor(text string, least int) string {
	run := 0
	for _, b := range []byte(text) {
		if run++; b != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func header(cells ...string) string {
	return "\n" + row(cells...) + strings.Repeat("|---", len(cells)) + "|\n"
}
