package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A builder is a variable to which Go, Java or Rust adds a text piece by piece. A run keeps
// those pieces only if its probe asks for them.

// appenders are the methods that add their one argument to a builder.
var appenders = map[code.Language]string{code.Go: "WriteString WriteByte WriteRune", code.Java: "append", code.Rust: "push push_str"}

var (
	builderType  = lazy.Regexp(`^(\*?(strings\.Builder|bytes\.Buffer)|String(Builder|Buffer)|\w*Appendable|(&mut )?String)$`)
	emptyBuilder = lazy.Regexp(`^(&?(strings\.Builder|bytes\.Buffer)\{\}|new String(Builder|Buffer)\((\d*|\w+\.length\(\))\)|String::(new\(\)|with_capacity\(.*\)))$`)
)

// BuilderOf returns the variable that a call adds to by the name of its method, or "". Java's calls may be chained.
func BuilderOf(lang code.Language, call *ir.Node) string {
	if receiver := receiverOfPieces(lang, call); receiver != nil {
		return receiver.Name
	}
	return ""
}

func receiverOfPieces(lang code.Language, call *ir.Node) *ir.Node {
	callee := call.Kid(0)
	if !call.Is(ir.Call) || len(call.Kids) != 2 || !callee.Is(ir.Member) || !Mentions(appenders[lang], callee.Name) {
		return nil
	} else if receiver := callee.Kid(0); receiver.Is(ir.Name) {
		return receiver
	}
	return receiverOfPieces(lang, callee.Kid(0))
}

// Builds reports whether a variable is a builder, and a run sees all that a side does to it.
func (s *Side) Builds(lang code.Language, name string) bool {
	making := s.makingOf(name)
	if making == nil && !builderType().MatchString(s.Types[name]) || s.Bound[name] > 1 || s.isShared(name) {
		return false
	}
	known := map[*ir.Node]bool{making.Kid(0): true}
	for n := range ir.Own(s.Code...) {
		switch {
		case n.Whole != "" && BuilderOf(lang, n) == name:
			known[receiverOfPieces(lang, n)] = true
		case making != nil && measuresBuilder(n, name):
			known[n.Kid(0).Kid(0)] = true
		case n.Is(ir.Return):
			known[handedOverIn(n.Kid(0), name)] = true
		case n.Is(ir.Name) && n.Name == name && !known[n], !n.Is(ir.Name, ir.String) && len(n.Kids) == 0 && Mentions(n.Text, name):
			return false
		}
	}
	return true
}

// makingOf returns the statement of a side that declares an empty builder, or nil.
func (s *Side) makingOf(name string) *ir.Node {
	for _, n := range s.Code {
		if made := n.Kid(1); n.Declares() && n.Kid(0).Text == name {
			if made == nil && strings.Contains(n.Type, ".") && n.Type[0] != '*' && builderType().MatchString(n.Type) || made != nil && emptyBuilder().MatchString(made.Source()) {
				return n
			}
		}
	}
	return nil
}

// isShared reports whether a side's function could get at a variable in another way: by a closure, a pointer or a second name.
func (s *Side) isShared(name string) bool {
	return ir.Any(ir.Own(s.Function.Kid(1)), func(n *ir.Node) bool {
		isCopy := n.Is(ir.Assign) && n.Kid(1).Is(ir.Name) && n.Kid(1).Name == name
		return isCopy || n.Is(ir.Func, ir.Defer, ir.Borrow) && Mentions(n.Text, name)
	})
}

func measuresBuilder(call *ir.Node, name string) bool {
	callee := call.Kid(0)
	return call.Is(ir.Call) && len(call.Kids) == 1 && callee.Is(ir.Member) && callee.Kid(0).Text == name && Mentions("Len len length isEmpty is_empty", callee.Name)
}

// handedOverIn returns the mention of a builder that is returned as it is, or nil. That may be
// as a text, beside an error, or within Ok or Some.
func handedOverIn(result *ir.Node, name string) *ir.Node {
	switch first := result.Kid(0); {
	case result.Is(ir.Name) && result.Name == name:
		return result
	case result.Is(ir.Tuple):
		return handedOverIn(first, name)
	case !result.Is(ir.Call):
	case Mentions("Ok Some", first.Text):
		return handedOverIn(result.Kid(1), name)
	case first.Is(ir.Member) && Mentions("String toString", first.Name):
		return handedOverIn(first.Kid(0), name)
	}
	return nil
}

// build evaluates a call that adds to the probe's builder, or measures it. It reports false for any other.
func (m *machine) build(call *ir.Node) (value, bool) {
	name := m.probe.Builder
	switch callee := call.Kid(0); {
	case name == "":
		return value{}, false
	case measuresBuilder(call, name) && strings.HasSuffix(strings.ToLower(callee.Name), "empty"):
		return derived(truth(m.built == "")), true
	case measuresBuilder(call, name):
		return m.length(textOf(m.built), ""), true
	case BuilderOf(m.scene.lang, call) != name:
		return value{}, false
	case callee.Kid(0).Is(ir.Call):
		m.eval(callee.Kid(0))
	}
	piece := m.pieceFor(call)
	if m.built += piece; piece != "" {
		m.trace.Pieces++
	}
	spelling, _ := m.dialect.spell(textOf(piece))
	m.explain(call, call.Kid(1).Source(), "adds `"+spelling+"`")
	return value{}, true
}

// pieceFor returns the text that a call adds.
func (m *machine) pieceFor(call *ir.Node) string {
	v, guess := m.eval(call.Kid(1)), asText
	takesChar := slices.Contains([]string{"push", "WriteByte", "WriteRune"}, call.Kid(0).Name)
	if takesChar {
		guess = asChar
	} else if d := m.source(m.settle(v, asText)); d != nil && d.typ.alien {
		m.doubt() // it spells itself
	} else if d.isOfItems() {
		d.uses |= asPeer // it stands beside the other items, so there have to be several
	}
	switch v = m.readAs(v, guess); {
	case v.kind != text && m.dialect.identity && mayPromote(call.Kid(1)):
		m.doubt()
	case v.kind == char && (takesChar || m.dialect.identity) && v.num < 128:
		return string(rune(v.num))
	case takesChar || v.kind != text && !m.dialect.identity || strings.ContainsFunc(v.str, func(r rune) bool { return r > 127 }):
		m.doubt()
	}
	return m.format(v)
}

// mayPromote recognises Java's a ? b : c, whose one arm may turn a character of the other into a number, or the reverse.
func mayPromote(n *ir.Node) bool {
	return n.Has(ir.If) && (!n.Kid(2).Is(ir.Char) || !n.Kid(3).Is(ir.Char))
}
