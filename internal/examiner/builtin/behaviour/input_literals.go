package behaviour

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A file gives up to maxLiterals, of up to longLiteral bytes, from lines of up to longLine.
const maxLiterals, longLiteral, longLine = 200, 48, 400

// namedLiteral matches a text in quotes with the name before it, or a number with an exponent.
var namedLiteral = lazy.Regexp(`(?:(\w+)\s*(?::=|[:=(])\s*)?(?:\b([rb]))?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `)|\b\d+(?:\.\d+)?e-?\d+\b`)

// LiteralsIn returns the short texts of ASCII that some lines of a source file spell out. It does not
// parse them: a text that is misread is only an odd input, since a question shows what it uses.
func LiteralsIn(source string, numbers []int) (found []walk.Literal) {
	lines := strings.Split(source, "\n")
	for _, number := range numbers {
		if number > len(lines) || len(lines[number-1]) > longLine || isComment(lines[number-1]) || number > 1 && strings.HasSuffix(lines[number-2], "parametrize(") {
			continue
		}
		for _, m := range namedLiteral().FindAllStringSubmatch(lines[number-1], -1) {
			l := walk.Literal{Text: m[0]}
			if m[3] != "" {
				l = walk.Literal{Name: m[1], Text: decoded(m[3], m[2] == "r")}
			}
			if isUsable(l.Text) && !isOfHarness(l) && !slices.Contains(found, l) {
				found = append(found, l)
			}
			if len(found) == maxLiterals {
				return found
			}
		}
	}
	return found
}

// isOfHarness reports whether a literal is the title of a test, or names a module or a test's parameters.
func isOfHarness(l walk.Literal) bool {
	return walk.Mentions("test it describe Run DisplayName parametrize require import", l.Name) || strings.Contains(l.Text, ", ") ||
		strings.Contains(l.Text, " ") && walk.Mentions("name desc description title", l.Name)
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return slices.ContainsFunc([]string{"//", "/*", "* ", "# "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// decoded returns what stands between a literal's quotes, or "" if it has an unusual escape.
func decoded(literal string, isRaw bool) string {
	text := literal[1 : len(literal)-1]
	if isRaw || literal[0] == '`' {
		return text
	}
	text, _ = strconv.Unquote(`"` + strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace(text) + `"`)
	return text
}

// isUsable reports whether a text could be an input: it is no secret, template or sentence.
func isUsable(text string) bool {
	isOdd := func(r rune) bool { return r > '~' || r == '`' || r < ' ' && !strings.ContainsRune("\t\r\n", r) }
	return text != "" && len(text) <= longLiteral && !strings.ContainsFunc(text, isOdd) && len(strings.Fields(text)) <= 4 &&
		!slices.ContainsFunc([]string{"REDACTED", "${", "%s", "%v", "%d", "%w"}, func(mark string) bool { return strings.Contains(text, mark) })
}
