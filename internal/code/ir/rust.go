package ir

import (
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

var rustRules = sync.OnceValue(table{
	"identifier self scoped_identifier _":   {kind: Name, name: "."},
	"shorthand_field_identifier":            {kind: Name, name: "."},
	"scoped_type_identifier":                {kind: Name, name: "."},
	"integer_literal float_literal":         {kind: Number, name: "."},
	"negative_literal":                      {kind: Unary, name: "=-", slots: "#0"},
	"string_literal":                        {kind: String, fix: quoted},
	"raw_string_literal":                    {kind: String, fix: raw},
	"char_literal":                          {kind: Char, fix: rustChar},
	"boolean_literal":                       {kind: Bool, name: "."},
	"parenthesized_expression unsafe_block": {slots: "#0", fix: unwrap},
	"expression_statement":                  {slots: "#0", fix: unwrap},
	"await_expression":                      {slots: "#0", fix: awaited},
	"generic_function ref_pattern":          {slots: "#0", fix: unwrap},
	"mut_pattern reference_pattern":         {slots: "#1|#0", fix: unwrap},
	"reference_expression":                  {kind: Borrow, slots: "value", fix: rustReference},
	"tuple_expression unit_expression":      {kind: Tuple, slots: "*"},
	"tuple_pattern":                         {kind: Tuple, fix: rustPatterns},
	"or_pattern":                            {kind: Binary, name: "=|", fix: rustPatterns},
	"tuple_struct_pattern":                  {kind: Call, fix: rustPatterns},
	"struct_pattern":                        {kind: Record, name: "type", slots: "*"},
	"field_pattern":                         {kind: Tuple, slots: "name pattern|name"},
	"array_expression":                      {kind: List, slots: "*", fix: rustArray},
	"struct_expression":                     {kind: Record, name: "name", slots: "body/*"},
	"range_expression range_pattern":        {kind: Range, fix: rustRange},
	"field_expression":                      {kind: Member, name: "field", slots: "value"},
	"index_expression":                      {kind: Index, slots: "#0 #1"},
	"call_expression":                       {kind: Call, slots: "function arguments/*", fix: rustCall},
	"macro_invocation":                      {fix: rustMacro},
	"try_expression":                        {kind: Propagate, slots: "#0"},
	"unary_expression":                      {kind: Unary, slots: "#0", fix: rustUnary},
	"type_cast_expression":                  {name: "type", slots: "value", fix: cast},
	"binary_expression":                     {kind: Binary, name: "operator", slots: "left right"},
	"let_condition":                         {kind: Match, slots: "pattern value"},
	"let_chain":                             {slots: "*", fix: rustChain},
	"function_item":                         {kind: Func, name: "name", slots: "parameters body", fix: rustFunc},
	"closure_expression":                    {kind: Func, slots: "parameters {body", fix: rustFunc},
	"async_block":                           {kind: Func, slots: "- @block"},
	"parameters closure_parameters":         {kind: List, slots: "*", fix: parameters},
	"parameter":                             {kind: Param, name: "pattern", typ: "type"},
	"block":                                 {fix: rustBlock},
	"empty_statement use_declaration":       {kind: Nop},
	"attribute_item":                        {kind: Nop, name: ".", fix: rustAttribute},
	"let_declaration":                       {kind: Assign, name: "=" + Declare, typ: "type", slots: "pattern value alternative"},
	"const_item":                            {kind: Assign, name: "=" + Constant, typ: "type", slots: "name value"},
	"assignment_expression":                 {kind: Assign, name: "==", slots: "left right"},
	"compound_assignment_expr":              {kind: Assign, name: "operator", slots: "left right"},
	"if_expression":                         {kind: If, slots: "- condition {consequence {alternative/#0", fix: elseIf},
	"while_expression loop_expression":      {kind: Loop, slots: "- condition - {body"},
	"for_expression":                        {kind: Each, name: "=of", slots: "pattern value {body"},
	"match_expression":                      {kind: Switch, name: "=match", slots: "- value body/*"},
	"match_arm":                             {kind: Case, name: "=" + Binds, slots: "- pattern/condition {value", fix: rustArm},
	"return_expression":                     {kind: Return, slots: "#0"},
	"break_expression":                      {kind: Break, slots: "#0"},
	"continue_expression":                   {kind: Continue, slots: "#0"},
}.expand)

func rustChar(l *lowerer, src *code.Node, n *Node) *Node {
	if byteText, ok := strings.CutPrefix(src.Text, "b"); ok {
		plain := *src
		plain.Text = byteText
		n.Type = "u8"
		return quoted(l, &plain, n)
	}
	return quoted(l, src, n)
}

func rustReference(_ *lowerer, src *code.Node, n *Node) *Node {
	if pick(src, "@mutable_specifier") == nil {
		return n.Kid(0)
	}
	return n
}

func rustUnary(l *lowerer, src *code.Node, n *Node) *Node {
	if prefix(l, src, n).Name == "*" {
		return n.Kid(0)
	}
	return n
}

// rustPatterns lowers a pattern's parts, among which _ is only a token.
func rustPatterns(l *lowerer, src *code.Node, n *Node) *Node {
	for _, c := range src.Children {
		if c.Type == "_" || c.Named && !strings.HasSuffix(c.Type, "comment") {
			n.Kids = append(n.Kids, l.lower(c))
		}
	}
	return n
}

func rustArray(_ *lowerer, src *code.Node, n *Node) *Node {
	if src.Child("length") != nil {
		n.Kind = Record
	}
	return n
}

func rustRange(l *lowerer, src *code.Node, n *Node) *Node {
	n.Name = tokens(src)
	if n.Name != ".." && n.Name != "..=" {
		return l.other(src)
	}
	n.Kids = l.bounds(src, n.Name)
	return n
}

func rustChain(_ *lowerer, src *code.Node, n *Node) *Node {
	chain := n.Kids[0]
	for _, link := range n.Kids[1:] {
		chain = at(src, Binary, "&&", chain, link)
	}
	return chain
}

// rustBlock marks a block that ends in a semicolon, and so has no value.
func rustBlock(l *lowerer, src *code.Node, _ *Node) *Node {
	all := named(src)
	b := l.block(src, all)
	if pick(src, "@label") != nil {
		return at(src, Other, "label", b)
	}
	if last := len(all) - 1; last >= 0 && strings.HasSuffix(all[last].Text, ";") {
		b.Type = "()"
	}
	return b
}

func rustFunc(_ *lowerer, src *code.Node, n *Node) *Node {
	if n.Type = text(src, "return_type"); n.Type != "" || src.Type == "closure_expression" {
		returnTail(n.Kid(1))
	}
	return n
}

// rustAttribute keeps a cfg attribute, which decides whether what follows exists.
func rustAttribute(_ *lowerer, _ *code.Node, n *Node) *Node {
	if strings.HasPrefix(n.Name, "#[cfg") {
		n.Kind = Other
	}
	return n
}

func rustArm(l *lowerer, src *code.Node, n *Node) *Node {
	pattern := src.Child("pattern")
	n.Kids[0] = at(pattern, List, "", l.lower(pattern.Children[0]))
	if pick(src, "@attribute_item") != nil {
		return at(src, Other, "attribute", n)
	}
	return n
}

// rustMacro makes a call of a macro. Its arguments are tokens, which are parsed
// only for the macros that hold a condition.
func rustMacro(l *lowerer, src *code.Node, _ *Node) *Node {
	name, args := text(src, "macro"), text(src, "@token_tree")
	inner := strings.TrimRight(args[1:len(args)-1], ", \t\r\n")
	switch name {
	case "matches":
		subject, pattern, _ := strings.Cut(inner, ",")
		if n := l.reparse(src, "match "+subject+" {"+pattern+" => true, _ => false}"); n.Is(Switch) {
			return at(src, Match, "", n.Kid(2), n.Kid(1))
		}
	case "assert", "ensure", "anyhow::ensure":
		if n := l.reparse(src, "f("+inner+")"); n.Is(Call) && n.Kid(1) != nil {
			return at(src, Assert, "", n.Kid(1))
		}
	case "assert_eq":
		if n := l.reparse(src, "f("+inner+")"); n.Is(Call) && n.Kid(2) != nil {
			test := at(src, Binary, "==", n.Kid(1), n.Kid(2))
			test.Text = n.Kid(1).Text + " == " + n.Kid(2).Text
			return at(src, Assert, "", test)
		}
	}
	callee := at(src, Name, name+"!")
	callee.Text = callee.Name
	tree := at(src, Other, strings.Join(strings.Fields(inner), ""))
	tree.Text = inner
	if hidesExit(pick(src, "@token_tree")) {
		tree.Kids = []*Node{at(src, Break, "")}
	}
	return at(src, Call, "", callee, tree)
}

// hidesExit reports whether tokens could leave the function or write a variable.
func hidesExit(src *code.Node) bool {
	switch src.Text {
	case "?", "return", "break", "continue", "mut", "+=", "-=":
		return true
	}
	if strings.HasSuffix(src.Type, "literal") {
		return false
	}
	for _, c := range src.Children {
		if hidesExit(c) {
			return true
		}
	}
	return false
}

// reparse lowers an expression that stands for src, or returns nil.
func (l *lowerer) reparse(src *code.Node, expression string) *Node {
	tree, err := code.Parse(code.Rust, "fn f() {"+expression+"}")
	if err != nil {
		return nil
	}
	n := l.lower(pick(tree, "#0/body/#0"))
	n.Walk(func(d *Node) bool {
		d.Line, d.End, d.Whole = src.Line, src.EndLine, ""
		return true
	})
	return n
}

func rustCall(_ *lowerer, _ *code.Node, n *Node) *Node {
	return asQuantifier(asMapOr(n), map[string]string{"any": "any", "all": "all"}, "iter", "into_iter")
}

// asMapOr reads x.map(f).unwrap_or(true) as the x.map_or(true, f) that it stands for, and likewise with false or a number.
func asMapOr(n *Node) *Node {
	callee, mapped := n.Kid(0), n.Kid(0).Kid(0)
	if callee.Is(Member) && callee.Name == "unwrap_or" && n.Kid(1).Is(Bool, Number) &&
		mapped.Is(Call) && mapped.Kid(0).Is(Member) && mapped.Kid(0).Name == "map" && mapped.Kid(1).Is(Func) && mapped.Kid(0).Kid(0).Is(Name, Member) {
		callee.Name, callee.Kids = "map_or", mapped.Kid(0).Kids
		n.Kids = append(n.Kids, mapped.Kid(1))
	}
	return n
}
