package pattern

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// OnlySearches reports whether a language's library always looks for a pattern
// anywhere in a text. In the others, each use chooses an [Anchoring].
func OnlySearches(lang code.Language) bool { return lang != code.Python && lang != code.Java }

// Applied returns the pattern of a call that both spells one out and applies it,
// as re.search(r"a+", s), s.matches("a+") and re.compile("a+").match(s) do, or nil.
func Applied(lang code.Language, n *ir.Node) (*Pattern, Anchoring) {
	if !n.Is(ir.Call) || !n.Kid(0).Is(ir.Member) || len(n.Kids) < 2 && lang != code.Java {
		return nil, Anywhere
	}
	callee := n.Kid(0)
	receiver, how := Receiver(lang, n)
	switch {
	case lang == code.Python && isCallee(receiver, "re"):
		position := map[string]int{"sub": 4, "subn": 4, "split": 3}[callee.Name]
		return pythonPattern(n.Kids[1:], max(2, position)), how
	case receiver != nil:
		return Of(lang, receiver), how
	case lang == code.Go && isCallee(callee, "regexp.MatchString", "regexp.Match"):
		return Literal(lang, n.Kid(1)), Anywhere
	case lang == code.Java:
		return javaStringCall(n)
	}
	return nil, Anywhere
}

// javaStringCall reads the methods of String that take a pattern. Other classes
// have methods of these names, so the argument has to look like one.
func javaStringCall(n *ir.Node) (*Pattern, Anchoring) {
	how, args := Anywhere, len(n.Kids)-1
	switch name := n.Kid(0).Name; {
	case isCallee(n.Kid(0), "Pattern.matches"):
		return Literal(code.Java, n.Kid(1)), Whole
	case name == "matches" && args == 1:
		how = Whole
	case name == "split", args == 2 && (name == "replaceAll" || name == "replaceFirst"):
	default:
		return nil, Anywhere
	}
	p := Literal(code.Java, n.Kid(1))
	for _, sign := range []string{`\`, "^", "]+", "]*", "]{", "]?", ")?", ".*", ".+"} {
		if p != nil && strings.Contains(p.Source, sign) {
			return p, how
		}
	}
	return nil, Anywhere
}

// Receiver returns the expression that a call applies as a compiled pattern, in
// Python or Java, or nil. It goes by the names of the methods alone.
func Receiver(lang code.Language, n *ir.Node) (*ir.Node, Anchoring) {
	method := n.Kid(0)
	if !n.Is(ir.Call) || !method.Is(ir.Member) {
		return nil, Anywhere
	}
	receiver := method.Kid(0)
	if lang == code.Java && receiver.Is(ir.Call) && receiver.Kid(0).Is(ir.Member) && receiver.Kid(0).Name == "matcher" {
		receiver = receiver.Kid(0).Kid(0)
	} else if lang != code.Python {
		return nil, Anywhere
	}
	switch method.Name {
	case "fullmatch", "matches":
		return receiver, Whole
	case "match", "lookingAt":
		return receiver, AtStart
	case "search", "findall", "finditer", "sub", "subn", "split", "find", "replaceAll", "replaceFirst":
		return receiver, Anywhere
	}
	return nil, Anywhere
}
