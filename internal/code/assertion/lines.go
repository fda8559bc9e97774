package assertion

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// opensSuite matches the start of a Python statement that has a body.
var opensSuite = lazy.Regexp(`^(@|(async )?(def|with|elif) |(class|for|while|if|try)\b.*:\r?\n)`)

// IsTall reports whether a step has a body without braces. On one line, the next step would be taken for a part of that.
func IsTall(step *ir.Node) bool {
	return step.Is(ir.If, ir.Loop, ir.Each, ir.With, ir.Try, ir.Switch) && step.Has(ir.Block) && !strings.HasSuffix(step.Whole, "}") || opensSuite().MatchString(step.Whole)
}

// Lines writes a step on one line, or a tall one on its own lines, without those that are empty or a comment.
func Lines(step *ir.Node) []string {
	if !IsTall(step) {
		return []string{ir.OneLine(step.Whole)}
	}
	var lines []string
	for line := range strings.Lines(commentLine().ReplaceAllString(step.Whole, "")) {
		if line = strings.TrimRight(strings.ReplaceAll(line, "\t", tab), " \r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	margin := len(step.Whole)
	for _, line := range lines[1:] {
		margin = min(margin, indentOf(line))
	}
	// The first line has lost its indent. Its body has one more, unless a line such as an else is further left.
	if len(lines) > 1 && indentOf(lines[1]) == margin && !strings.HasPrefix(lines[0], "@") {
		margin = max(0, margin-len(tab))
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][margin:]
	}
	return lines
}

const tab = "    "

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
