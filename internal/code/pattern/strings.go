package pattern

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// textOf returns the value of a string literal, or of several that are joined.
func textOf(lang code.Language, n *ir.Node) (string, bool) {
	adjacent := lang == code.Python && n.Is(ir.Template) && len(n.Kids) > 1 && strings.HasPrefix(n.Text, n.Kids[0].Text)
	if adjacent || n.Is(ir.Binary) && n.Name == "+" {
		var joined string
		for _, k := range n.Kids {
			part, ok := textOf(lang, k)
			if !ok {
				return "", false
			}
			joined += part
		}
		return joined, true
	}
	isRaw := lang == code.Rust && n.Is(ir.Other) && !n.Has(ir.Break)
	if !n.Is(ir.String, ir.Template) && !isRaw {
		return "", false
	}
	switch source := strings.ReplaceAll(n.Text, "\r\n", "\n"); lang {
	case code.Go:
		text, err := strconv.Unquote(source)
		return text, err == nil && source[0] != '\''
	case code.Python:
		return pythonText(source)
	case code.Rust:
		return rustText(source)
	case code.Java:
		body, ok := within(source, `"`)
		return escapes{simple: "tnrfb"}.decode(body, ok && !strings.HasPrefix(source, `"""`))
	default:
		body, ok := within(source, `"`, "'", "`")
		return escapes{simple: "tnrfbv", hex: true, unicode: true, drops: true}.decode(body, ok && (source[0] != '`' || !strings.Contains(body, "${")))
	}
}

// within returns what stands between the first kind of quote that starts a literal.
func within(source string, quotes ...string) (string, bool) {
	i := slices.IndexFunc(quotes, func(q string) bool { return strings.HasPrefix(source, q) })
	if i < 0 {
		return "", false
	}
	return strings.CutSuffix(source[len(quotes[i]):], quotes[i])
}

func pythonText(source string) (string, bool) {
	quoted := strings.TrimLeft(source, "rRbBuU")
	prefix := strings.ToLower(strings.TrimSuffix(source, quoted))
	body, ok := within(quoted, `"""`, "'''", `"`, "'")
	if strings.Contains(prefix, "b") && strings.Contains(body, `\u`) {
		return "", false
	}
	if strings.Contains(prefix, "r") {
		return body, ok
	}
	return escapes{simple: "tnrfbva", hex: true, unicode: true, keeps: true}.decode(body, ok)
}

func rustText(source string) (string, bool) {
	if fenced, raw := strings.CutPrefix(source, "r"); raw {
		return within(strings.Trim(fenced, "#"), `"`)
	}
	return escapes{simple: "tnr", hex: true}.decode(within(source, `"`))
}

// escapes says what a backslash does in one language's strings.
type escapes struct {
	// simple are the letters that stand for a control character.
	simple       string
	hex, unicode bool
	// keeps and drops say what becomes of a backslash that escapes nothing. With
	// neither, it is an error.
	keeps, drops bool
}

// decode returns the value of a literal's body, if that is sound.
func (e escapes) decode(body string, sound bool) (string, bool) {
	var b strings.Builder
	for sound {
		plain, rest, found := strings.Cut(body, `\`)
		if b.WriteString(plain); !found {
			return b.String(), true
		}
		text, width := e.one(rest)
		b.WriteString(text)
		body, sound = rest[width:], width > 0
	}
	return "", false
}

// one decodes what follows a backslash, and returns its width, or else 0.
func (e escapes) one(rest string) (text string, width int) {
	if rest == "" {
		return "", 0
	}
	switch c := rest[:1]; {
	case strings.Contains(`\"'`, c):
		return c, 1
	case strings.Contains(e.simple, c), c == "x" && e.hex, c == "u" && e.unicode:
		r, _, tail, err := strconv.UnquoteChar(`\`+rest, 0)
		if err != nil {
			return "", 0
		}
		return string(r), len(rest) - len(tail)
	case !isPrintable(c) || strings.Contains("0123456789NU", c):
		return "", 0
	case e.keeps:
		return `\` + c, 1
	case e.drops:
		return c, 1
	}
	return "", 0
}
