package assertion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// opensSuite matches the start of a Python statement that has a body.
var opensSuite = lazy.Regexp(`^(@|(async )?(def|with) |(class|for|while|if|try)\b[^{]*:[ \t]*\r?\n)`)

// IsTall reports whether a step needs its lines: nothing else ends its body, or parts the statements in that.
func IsTall(step *ir.Node) (tall bool) {
	isOpen := func(statement *ir.Node) bool {
		return !strings.HasSuffix(statement.Text, ";") && !strings.Contains(step.Text, statement.Text+";") && !strings.HasSuffix(statement.Text, "}")
	}
	step.Walk(func(n *ir.Node) bool {
		tall = tall || n.Is(ir.Block) && len(n.Kids) > 1 && slices.ContainsFunc(n.Kids[:len(n.Kids)-1], isOpen)
		return !tall
	})
	return tall || opensSuite().MatchString(step.Whole) ||
		step.Is(ir.If, ir.Loop, ir.Each, ir.With, ir.Try, ir.Switch) && step.Has(ir.Block) && !strings.HasSuffix(step.Whole, "}")
}

// Lines writes a step on one line, or a tall one on its own lines, without those that are empty.
func Lines(step *ir.Node) (lines []string) {
	if !IsTall(step) {
		return []string{ir.OneLine(step.Whole)}
	}
	for line := range strings.Lines(step.Whole) {
		if line = strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), " \r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// The comments of Python and of the other languages, and the texts in quotes that only look like them.
var (
	pythonComment = lazy.Regexp(`(?s:""".*?"""|'''.*?''')|` + quoted + `|[ \t]*#.*`)
	otherComment  = lazy.Regexp(quoted + "|`[^`]*`" + `|[ \t]+//.*|\n//.*|[ \t]*(?s:/\*.*?\*/)`)
)

// A page is the lines of a file.
type page struct {
	lines    []string
	isPython bool
}

// withoutComments drops what could give an answer away, or hide the rest of a joined line.
func (p page) withoutComments(source string) string {
	comment := map[bool]func() *regexp.Regexp{true: pythonComment, false: otherComment}[p.isPython]
	return comment().ReplaceAllStringFunc(source, func(found string) string {
		if strings.ContainsAny(found[:1], "\"'`") {
			return found
		}
		return ""
	})
}

// tidied returns a step without comments, and with its further lines as far left as its first.
func (p page) tidied(step *ir.Node) *ir.Node {
	whole := p.withoutComments(step.Whole)
	if at := firstLineOf(step) - 1; at >= 0 && at < len(p.lines) && IsFlat(whole) {
		margin := p.lines[at][:len(p.lines[at])-len(strings.TrimLeft(p.lines[at], " \t"))]
		whole = strings.ReplaceAll(whole, "\n"+margin, "\n")
	}
	if whole == step.Whole {
		return step
	}
	tidy := *step
	tidy.Whole = whole
	return &tidy
}
