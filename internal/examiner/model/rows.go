package model

import (
	"fmt"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/diff"
)

// maxLine bounds one line as it is shown, so that minified code cannot fill a page.
const maxLine = 400

// rowsOf returns every line of both versions of a file, in the order of a diff.
func rowsOf(before, after string) []diff.Line {
	if hunks := diff.Compare(before, after).Hunks(len(before) + len(after)); len(hunks) > 0 {
		return hunks[0].Lines
	}
	return plainRows(after)
}

// plainRows numbers the lines of a text.
func plainRows(text string) []diff.Line {
	var rows []diff.Line
	for line := range strings.Lines(text) {
		n := len(rows) + 1
		rows = append(rows, diff.Line{Op: diff.Same, Old: n, New: n, Text: strings.TrimSuffix(line, "\n")})
	}
	return rows
}

// showRow puts a sign and a number before a line. The number lets a model cite
// it, and keeps a file's text from posing as anything else.
func showRow(row diff.Line) string {
	number := row.New
	if row.Op == diff.Deleted {
		number = row.Old
	}
	text := strings.ReplaceAll(strings.TrimSuffix(row.Text, "\r"), "\r", `\r`)
	if len(text) > maxLine {
		text = strings.ToValidUTF8(text[:maxLine], "") + "… (line cut)"
	}
	return fmt.Sprintf("%c%d| %s\n", row.Op, number, text)
}

func showHeading(path string) string { return "FILE " + quote(path) + "\n" }

// ShowChange shows a whole small file as the grader is shown code.
func ShowChange(path, before, after string) string {
	text := showHeading(path)
	for _, row := range rowsOf(before, after) {
		text += showRow(row)
	}
	return text
}
