package walk

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A builder is a variable to which Go, Java or Rust adds a text piece by piece. A run keeps
// those pieces only if its probe asks for them.

// appenders are the methods that add their one argument to a builder, and what that is. Java's takes anything.
var appenders = map[code.Language]map[string]use{
	code.Go:   {"WriteString": asText, "WriteByte": asChar, "WriteRune": asChar},
	code.Java: {"append": asText | asChar | asNumber},
	code.Rust: {"push_str": asText, "push": asChar},
}

var (
	builderType = lazy.Regexp(`^(\*?(strings\.Builder|bytes\.Buffer)|String(Builder|Buffer)|\w*Appendable|(&mut )?String)$`)
	// emptyBuilder matches the making of one, or a Go type whose zero value is one.
	emptyBuilder = lazy.Regexp(`^(&?(strings\.Builder|bytes\.Buffer)(\{\})?|new String(Builder|Buffer)\((\d*|\w+\.length\(\))\)|String::(new\(\)|with_capacity\(.*\)))$`)
	// spelledByCall matches the label of what has a form of its own: a literal, or the result of a call that is static or given something.
	spelledByCall = lazy.Regexp(`^\d|^[A-Z].*\)$|\([^)]`)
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
	if !call.Is(ir.Call) || len(call.Kids) != 2 || !callee.Is(ir.Member) || appenders[lang][callee.Name] == 0 {
		return nil
	} else if receiver := callee.Kid(0); receiver.Is(ir.Name) {
		return receiver
	}
	return receiverOfPieces(lang, callee.Kid(0))
}

// Builds reports whether a local or a parameter is a builder, and a run sees all that a side does to it.
func (s *Side) Builds(lang code.Language, name string) bool {
	making := s.makingOf(name)
	if making == nil && !builderType().MatchString(s.Types[name]) || s.Bound[name] != 1 || s.isShared(name) {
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
		made := n.Type
		if n.Kid(1) != nil {
			made = n.Kid(1).Source()
		}
		if n.Declares() && n.Kid(0).Text == name && emptyBuilder().MatchString(made) {
			return n
		}
	}
	return nil
}

// isShared reports whether a side could get at a variable in another way: by a closure, a pointer, or
// something that was made of it.
func (s *Side) isShared(name string) bool {
	end := s.Code[len(s.Code)-1].End
	return ir.Any(ir.Own(s.Function.Kid(1)), func(n *ir.Node) bool {
		isKept := n.Is(ir.Assign) && n.Line <= end && n.Kid(1) != nil && Mentions(n.Kid(1).Text, name) && !measuresBuilder(n.Kid(1), name)
		return isKept || n.Is(ir.Func, ir.Defer, ir.Borrow) && Mentions(n.Text, name)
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
	piece := m.pieceOf(call.Kid(1), appenders[m.scene.lang][call.Kid(0).Name])
	if strings.ContainsFunc(piece, func(r rune) bool { return r > unicode.MaxASCII }) {
		m.doubt()
	} else if m.built += piece; piece != "" {
		m.trace.Pieces++
	}
	spelling, _ := m.dialect.spell(textOf(piece))
	m.explain(call, call.Kid(1).Source(), "adds `"+spelling+"`")
	return value{}, true
}

// pieceOf returns the text that an argument adds, if it is one of some sorts of value.
func (m *machine) pieceOf(argument *ir.Node, takes use) string {
	v := m.eval(argument)
	if takes == asChar {
		v = m.readAs(v, asChar)
	} else {
		v = m.readAs(m.asPiece(m.settle(v, asText)), asText)
	}
	isOverloaded := takes != asChar && takes != asText
	switch {
	case useOf(v.kind)&takes == 0, isOverloaded && v.kind != text && mayPromote(argument):
		m.doubt()
	case isOverloaded && v.kind == char && v.in != nil && v.from.typ.kind != char:
		m.doubt() // it may be a number that is only compared with characters
	case v.kind == char:
		return string(rune(v.num))
	}
	return m.format(v)
}

// asPiece gives up on an input that spells itself in its own way, or is a constant whose value is not known.
func (m *machine) asPiece(v value) value {
	switch d := m.source(v); {
	case d == nil:
	case d.typ.alien, d.typ.kind == list, d.typ.kind == spoilt && d.scalarUses() == 0 && natureOf(d.label) != text && natureOf(d.label) != spoilt:
		m.doubt()
	case v.has(constant) && v.in.literal == nil:
		m.doubt()
	case d.isOfItems():
		d.uses |= asPeer // it stands beside the other items, so there have to be several
	}
	return v
}

// mayPromote recognises Java's a ? b : c, whose one arm may turn a character of the other into a number, or the reverse.
func mayPromote(n *ir.Node) bool {
	return n.Has(ir.If) && (!n.Kid(2).Is(ir.Char) || !n.Kid(3).Is(ir.Char))
}

// reportBuilt answers the probe about a builder, unless the text is thrown away or holds one that no call would give.
func (m *machine) reportBuilt() {
	t, name := m.trace, m.probe.Builder
	isMadeUp := func(f Fact) bool {
		return (f.value.kind == text || f.value.kind == char && !strings.Contains(f.Label, ".charAt(")) && spelledByCall().MatchString(f.Label)
	}
	isDropped := t.Exit != "" && !Mentions(t.Exit, name) && !slices.Contains(m.side.Parameters, name)
	if !t.Failed && t.Verdict != Rejected && !t.Crashed() && !isDropped && !slices.ContainsFunc(t.Facts, isMadeUp) {
		m.report(derived(textOf(m.built)))
	}
}
