package ir

import (
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// A rule lowers one type of syntax node.
type rule struct {
	kind Kind
	// name selects the child whose text is the node's Name. "." is the node's
	// own text, and "=word" is that word.
	name string
	// typ selects the declared type.
	typ string
	// slots holds one selector for each slot, separated by spaces:
	//
	//	field    the child in that role     #1    the second named child
	//	@type    the child of that type     a/b   b within a
	//	a|b      a, or else b               -     nothing
	//	a/*      every named child of a     {a    a, as a Block
	slots string
	// fix finishes what selectors cannot say. It may return another node.
	fix func(l *lowerer, src *code.Node, n *Node) *Node
}

// A table holds a language's rules. A key may list several node types.
type table map[string]rule

// expand gives every node type a key of its own.
func (t table) expand() table { return code.ByName(t) }

var tables = map[code.Language]func() table{
	code.Go: goRules, code.Python: pythonRules, code.Rust: rustRules, code.Java: javaRules,
	code.JavaScript: scriptRules, code.TypeScript: scriptRules, code.TSX: scriptRules,
}

// Lower returns a file as a [Block], or nil if there is no tree.
func Lower(lang code.Language, tree *code.Node) *Node {
	rules, ok := tables[lang]
	if !ok || tree == nil {
		return nil
	}
	l := &lowerer{rules: rules()}
	root := l.block(tree, named(tree))
	root.seal(nil)
	return root
}

// Expression returns one expression of a file, or nil if there is none.
func Expression(lang code.Language, src *code.Node) *Node {
	return (&lowerer{rules: tables[lang]()}).lower(src)
}

// maxDepth bounds the recursion of everything that reads the result.
const maxDepth = 200

type lowerer struct {
	rules table
	depth int
}

func (l *lowerer) lower(src *code.Node) *Node {
	if src == nil {
		return nil
	}
	if l.depth >= maxDepth {
		return impassable(src)
	}
	l.depth++
	defer func() { l.depth-- }()
	if src.Broken {
		return l.broken(src)
	}
	r, ok := l.rules[src.Type]
	if !ok {
		return l.other(src)
	}
	n := at(src, r.kind, text(src, r.name))
	n.Type = strings.TrimSpace(strings.TrimPrefix(text(src, r.typ), ":"))
	for slot := range strings.FieldsSeq(r.slots) {
		n.Kids = l.fill(n.Kids, src, slot)
	}
	if r.fix != nil {
		return r.fix(l, src, n)
	}
	return n
}

func (l *lowerer) fill(kids []*Node, src *code.Node, slot string) []*Node {
	if parent, ok := strings.CutSuffix(slot, "*"); ok {
		return append(kids, l.all(named(pick(src, strings.TrimSuffix(parent, "/"))))...)
	}
	if body, ok := strings.CutPrefix(slot, "{"); ok {
		return append(kids, l.body(pick(src, body)))
	}
	return append(kids, l.lower(pick(src, slot)))
}

func (l *lowerer) all(srcs []*code.Node) []*Node {
	nodes := make([]*Node, len(srcs))
	for i, src := range srcs {
		nodes[i] = l.lower(src)
	}
	return nodes
}

// other keeps the parts of a node that has no rule, so that functions inside it
// are found, and its tokens, so that a change to it is seen.
func (l *lowerer) other(src *code.Node) *Node {
	parts := named(src)
	if len(parts) == 0 {
		return at(src, Other, src.Text)
	}
	return at(src, Other, src.Type+tokens(src), l.all(parts)...)
}

// impassable returns a node that might do anything, even leave.
func impassable(src *code.Node) *Node { return at(src, Other, src.Text, at(src, Break, "")) }

// broken lowers a node that holds a syntax error. The sound members of a broken
// class are kept, but nothing of a broken function.
func (l *lowerer) broken(src *code.Node) *Node {
	n := impassable(src)
	if src.Type != "ERROR" && l.rules[src.Type].kind != Func {
		n.Kids = append(n.Kids, l.all(named(src))...)
	}
	return n
}

// block lowers a list of statements.
func (l *lowerer) block(src *code.Node, statements []*code.Node) *Node {
	b := at(src, Block, "")
	for _, s := range statements {
		b.add(l.lower(s), s.Text)
	}
	return b
}

func (n *Node) add(statement *Node, whole string) {
	switch statement.Kind {
	case Nop:
	case Group:
		for _, k := range statement.Kids {
			if len(statement.Kids) > 1 {
				whole = k.Text
			}
			n.add(k, whole)
		}
	default:
		statement.Whole = strings.TrimRight(whole, "; \t\r\n")
		n.Kids = append(n.Kids, statement)
	}
}

// body lowers a branch, which need not have braces, as a Block.
func (l *lowerer) body(src *code.Node) *Node {
	n := l.lower(src)
	if n == nil || n.Kind == Block {
		return n
	}
	b := at(src, Block, "")
	b.add(n, src.Text)
	return b
}

func at(src *code.Node, kind Kind, name string, kids ...*Node) *Node {
	return &Node{Kind: kind, Name: name, Kids: kids, Text: src.Text, Line: src.Line, End: src.EndLine}
}

// pick returns the node that a selector names, or nil.
func pick(src *code.Node, selector string) *code.Node {
	if selector == "" {
		return src
	}
	for choice := range strings.SplitSeq(selector, "|") {
		n := src
		for step := range strings.SplitSeq(choice, "/") {
			n = child(n, step)
		}
		if n != nil {
			return n
		}
	}
	return nil
}

func child(src *code.Node, step string) *code.Node {
	if src == nil {
		return nil
	}
	switch step[0] {
	case '#':
		if all, i := named(src), int(step[1]-'0'); i < len(all) {
			return all[i]
		}
		return nil
	case '@':
		for _, c := range src.Children {
			if c.Type == step[1:] {
				return c
			}
		}
		return nil
	}
	return src.Child(step)
}

func text(src *code.Node, selector string) string {
	switch {
	case selector == "":
		return ""
	case selector == ".":
		return src.Text
	case selector[0] == '=':
		return selector[1:]
	}
	if n := pick(src, selector); n != nil {
		return n.Text
	}
	return ""
}

// named returns the children that are neither punctuation nor comments.
func named(src *code.Node) []*code.Node {
	return where(src, func(*code.Node) bool { return true })
}

func inRole(src *code.Node, field string) []*code.Node {
	return where(src, func(c *code.Node) bool { return c.Field == field })
}

func ofType(src *code.Node, typ string) []*code.Node {
	return where(src, func(c *code.Node) bool { return c.Type == typ })
}

func where(src *code.Node, keep func(*code.Node) bool) []*code.Node {
	if src == nil {
		return nil
	}
	var out []*code.Node
	for _, c := range src.Children {
		if c.Named && !strings.HasSuffix(c.Type, "comment") && c.Type != "line_continuation" && keep(c) {
			out = append(out, c)
		}
	}
	return out
}

// tokens returns a node's keywords and operators.
func tokens(src *code.Node) string {
	var s string
	for _, c := range src.Children {
		if !c.Named && c.Type != "," && c.Type != ";" {
			s += c.Type
		}
	}
	return s
}

// The fixes that several languages share.

// unwrap replaces a node with its first slot.
func unwrap(_ *lowerer, src *code.Node, n *Node) *Node {
	if n.Kid(0) == nil {
		return at(src, Nop, "")
	}
	return n.Kid(0)
}

// single replaces a list of one with that one.
func single(_ *lowerer, _ *code.Node, n *Node) *Node {
	if len(n.Kids) == 1 {
		return n.Kids[0]
	}
	return n
}

func statements(l *lowerer, src *code.Node, _ *Node) *Node { return l.block(src, named(src)) }

// prefix names a Unary after its token.
func prefix(_ *lowerer, src *code.Node, n *Node) *Node {
	n.Name = tokens(src)
	return n
}

// cast makes a Unary of a conversion to the type in its Name.
func cast(_ *lowerer, _ *code.Node, n *Node) *Node {
	n.Kind, n.Name = Unary, As+n.Name
	return n
}

// step turns ++ and -- into an assignment. Its value differs between the prefix
// and the postfix form, so it is left alone where the value could be used.
func step(_ *lowerer, src *code.Node, n *Node) *Node {
	n.Name = tokens(src)[:1] + "="
	one := at(src, Number, "1")
	one.Text = "1"
	n.Kids = append(n.Kids, one)
	if p := src.Parent.Type; src.Type == "update_expression" && src.Children[0].Named && p != "expression_statement" && src.Field != "increment" && src.Field != "update" {
		return at(src, Other, src.Text, n)
	}
	return n
}

// elseIf lets an else that holds only an if stand as that if.
func elseIf(_ *lowerer, _ *code.Node, n *Node) *Node {
	if e := n.Kid(3); e != nil && len(e.Kids) == 1 && e.Kids[0].Is(If) && e.Kids[0].Text == e.Text {
		n.Kids[3] = e.Kids[0]
	}
	return n
}

// quoted decodes a string or character in quotes. It gives up on prefixes, on
// escapes that languages read differently, and on anything beyond ASCII, whose
// length they count differently.
func quoted(_ *lowerer, src *code.Node, n *Node) *Node {
	s := src.Text
	if len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') && !strings.HasPrefix(s, `"""`) && !strings.HasPrefix(s, "'''") {
		if decoded, ok := unescape(s[1 : len(s)-1]); ok {
			n.Name = decoded
			return n
		}
	}
	return at(src, Template, s)
}

// raw decodes a string without escapes, such as r"a" or `a`, if it is printable ASCII.
func raw(_ *lowerer, src *code.Node, n *Node) *Node {
	s := strings.Trim(strings.TrimPrefix(src.Text, "r"), "#")
	if len(s) < 2 || !strings.ContainsRune("\"'`", rune(s[0])) || strings.HasPrefix(s, s[:1]+s[:1]+s[:1]) ||
		strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return at(src, Template, src.Text)
	}
	n.Name = s[1 : len(s)-1]
	return n
}

func unescape(s string) (string, bool) {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c < ' ' || c > '~' {
			return "", false
		}
		if c == '\\' {
			if i++; i == len(s) || !strings.ContainsRune(`ntr\"'`, rune(s[i])) {
				return "", false
			}
			c = "\n\t\r\\\"'"[strings.IndexByte(`ntr\"'`, s[i])]
		}
		b.WriteByte(c)
	}
	return b.String(), true
}

// part lowers the literal text between interpolations.
func part(src *code.Node) *Node {
	if decoded, ok := unescape(src.Text); ok && !strings.ContainsAny(decoded, "{}") {
		return at(src, String, decoded)
	}
	return at(src, Template, src.Text)
}

// returnsValue makes a function whose body is one expression return it.
func returnsValue(_ *lowerer, src *code.Node, n *Node) *Node {
	if body := src.Child("body"); body != nil && !strings.HasSuffix(body.Type, "block") {
		returnTail(n.Kid(1))
	}
	return n
}

// returnTail turns the last expression of every path into a Return.
func returnTail(n *Node) {
	switch {
	case n.Is(If):
		returnTail(n.Kid(2))
		returnTail(n.Kid(3))
	case n.Is(Switch):
		for _, c := range n.Kids[2:] {
			returnTail(c.Kid(2))
		}
	case n.Is(Block) && len(n.Kids) > 0 && n.Type != "()":
		last := n.Kids[len(n.Kids)-1]
		if last.Is(Block, Switch) || last.Is(If) && last.Kid(2).Is(Block) {
			returnTail(last)
		} else if !last.Is(Return, Throw, Break, Continue, Loop, Each, Assign) {
			n.Kids[len(n.Kids)-1] = &Node{
				Kind: Return, Kids: []*Node{last},
				Text: last.Whole, Whole: "return " + last.Whole, Line: last.Line, End: last.End,
			}
			last.Whole = ""
		}
	}
}

// Value returns the value of a Number, if every language reads it alike and
// holds it exactly.
func (n *Node) Value() (value float64, integer, ok bool) {
	s := strings.ReplaceAll(n.Name, "_", "")
	if hex, isHex := strings.CutPrefix(s, "0x"); isHex {
		v, err := strconv.ParseInt(hex, 16, 32)
		return float64(v), true, err == nil
	}
	if i := strings.IndexAny(s, "uiL"); i > 0 {
		s = s[:i]
	}
	if len(s) > 1 && s[0] == '0' && s[1] != '.' || strings.Trim(s, "0123456789.") != "" {
		return 0, false, false
	}
	v, err := strconv.ParseFloat(s, 64)
	integer = !strings.Contains(s, ".")
	return v, integer, err == nil && v < 1<<31 && (integer || v < 1<<20 && v*4 == float64(int(v*4)))
}
