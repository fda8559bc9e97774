package pattern

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// Of returns the pattern that an expression denotes, or nil: a JavaScript
// literal, or a call that compiles a literal string. It goes by names, so the
// caller has to know that re, regexp, RegExp, Pattern or Regex is the library's.
func Of(lang code.Language, n *ir.Node) *Pattern {
	if lang.IsScript() {
		return scriptPattern(lang, n)
	}
	if lang == code.Rust {
		n = unwrapped(n)
	}
	if !n.Is(ir.Call) || len(n.Kids) < 2 {
		return nil
	}
	callee, args := n.Kid(0), n.Kids[1:]
	switch {
	case lang == code.Python && isCallee(callee, "re.compile"):
		return pythonPattern(args, 1)
	case lang == code.Java && isCallee(callee, "Pattern.compile", "java.util.regex.Pattern.compile") && len(args) <= 2:
		return flagged(lang, args[0], n.Kid(2))
	case lang == code.Go && isCallee(callee, "regexp.MustCompile", "regexp.Compile"),
		lang == code.Rust && isCallee(callee, "Regex::new", "regex::Regex::new"):
		return Literal(lang, args[0])
	}
	return nil
}

// Literal returns the pattern that a string literal is without flags, or nil.
func Literal(lang code.Language, n *ir.Node) *Pattern { return flagged(lang, n, nil) }

func isCallee(callee *ir.Node, names ...string) bool {
	return callee != nil && slices.Contains(names, callee.Text)
}

// unwrapped returns the Result within Rust's ?, unwrap or expect.
func unwrapped(n *ir.Node) *ir.Node {
	if n.Is(ir.Propagate) {
		return n.Kid(0)
	}
	if method := n.Kid(0); n.Is(ir.Call) && method.Is(ir.Member) && (method.Name == "unwrap" || method.Name == "expect") {
		return method.Kid(0)
	}
	return n
}

func scriptPattern(lang code.Language, n *ir.Node) *Pattern {
	var args []*ir.Node
	switch {
	case n.Is(ir.Record) && strings.HasPrefix(n.Text, "/"):
		if end := strings.LastIndexByte(n.Text, '/'); end > 0 {
			return script(n.Text[1:end], n.Text[end+1:])
		}
	case n.Is(ir.New) && n.Name == "RegExp":
		args = n.Kids
	case n.Is(ir.Call) && isCallee(n.Kid(0), "RegExp"):
		args = n.Kids[1:]
	}
	if len(args) == 0 || len(args) > 2 {
		return nil
	}
	var texts [2]string
	for i, arg := range args {
		var ok bool
		if texts[i], ok = textOf(lang, arg); !ok {
			return nil
		}
	}
	return script(texts[0], texts[1])
}

func script(source, flags string) *Pattern {
	if strings.Trim(flags, "dgimsu") != "" || setOf(flags).size() != len(flags) {
		return nil
	}
	d := dialectOf(code.JavaScript)
	if strings.Contains(flags, "u") {
		d = unicodeScript()
	}
	p := read(d, source, flags)
	if p != nil {
		p.stateful = strings.Contains(flags, "g")
	}
	return p
}

// pythonPattern reads the arguments of a function of re that takes the pattern
// first, and its flags by name or at the given position.
func pythonPattern(args []*ir.Node, position int) *Pattern {
	var flags *ir.Node
	for i, arg := range args {
		switch {
		case strings.HasPrefix(arg.Text, "*"):
			return nil
		case arg.Is(ir.Keyword) && arg.Name == "flags":
			flags = arg.Kid(0)
		case !arg.Is(ir.Keyword) && i == position:
			flags = arg
		}
	}
	return flagged(code.Python, args[0], flags)
}

func flagged(lang code.Language, text, flags *ir.Node) *Pattern {
	source, isText := textOf(lang, text)
	letters, known := flagsOf(flags)
	if !isText || !known {
		return nil
	}
	return read(dialectOf(lang), source, letters)
}

// flagsOf returns the letters for Python's or Java's flags. It leaves out those
// that change nothing for printable ASCII.
func flagsOf(n *ir.Node) (letters string, known bool) {
	switch {
	case n == nil:
		return "", true
	case n.Is(ir.Binary) && n.Name == "|":
		left, knowsLeft := flagsOf(n.Kid(0))
		right, knowsRight := flagsOf(n.Kid(1))
		return left + right, knowsLeft && knowsRight
	}
	switch n.Text {
	case "re.I", "re.IGNORECASE", "Pattern.CASE_INSENSITIVE":
		return "i", true
	case "re.M", "re.MULTILINE", "Pattern.MULTILINE":
		return "m", true
	case "re.X", "re.VERBOSE":
		return "x", true
	case "0", "re.S", "re.DOTALL", "re.A", "re.ASCII", "re.U", "re.UNICODE", "Pattern.DOTALL", "Pattern.UNICODE_CASE", "Pattern.UNIX_LINES":
		return "", true
	}
	return "", false
}
