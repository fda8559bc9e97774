package ir

import (
	"slices"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// scriptRules serves JavaScript, TypeScript and TSX.
var scriptRules = sync.OnceValue(table{
	"identifier this super":                 {kind: Name, name: "."},
	"shorthand_property_identifier":         {kind: Name, name: "."},
	"shorthand_property_identifier_pattern": {kind: Name, name: "."},
	"number":                                {kind: Number, name: "."},
	"string":                                {kind: String, fix: quoted},
	"template_string":                       {kind: Template, fix: scriptTemplate},
	"true false":                            {kind: Bool, name: "."},
	"null undefined":                        {kind: Null, name: "."},
	"parenthesized_expression":              {slots: "#0", fix: unwrap},
	"await_expression":                      {slots: "#0", fix: scriptAwaited},
	"non_null_expression":                   {slots: "#0", fix: scriptNonNull},
	"as_expression satisfies_expression":    {slots: "#0", fix: unwrap},
	"expression_statement":                  {slots: "#0", fix: scriptStatement},
	"finally_clause":                        {slots: "#0", fix: unwrap},
	"export_statement":                      {slots: "declaration|value", fix: unwrap},
	"array":                                 {kind: List, slots: "*", fix: scriptArray},
	"object regex":                          {kind: Record, slots: "*"},
	"object_assignment_pattern":             {kind: Other, name: "=" + defaulted, slots: "left right"},
	"assignment_pattern":                    {kind: Other, name: "=" + defaulted, slots: "left right"},
	"member_expression":                     {kind: Member, name: "property", slots: "object", fix: scriptChain},
	"subscript_expression":                  {kind: Index, slots: "object index", fix: scriptChain},
	"call_expression":                       {kind: Call, slots: "function arguments/*", fix: scriptCall},
	"new_expression":                        {kind: New, name: "constructor", slots: "arguments/*"},
	"unary_expression":                      {kind: Unary, name: "operator", slots: "argument", fix: scriptUnary},
	"binary_expression":                     {kind: Binary, name: "operator", slots: "left right", fix: scriptBinary},
	"ternary_expression":                    {kind: If, slots: "- condition consequence alternative"},
	"function_declaration method_definition generator_function_declaration": {
		kind: Func, name: "name", slots: "parameters body",
	},
	"function_expression generator_function": {kind: Func, name: "name", slots: "parameters body", fix: scriptFunc},
	"arrow_function":                         {kind: Func, slots: "parameters {body", fix: scriptFunc},
	"formal_parameters":                      {kind: List, slots: "*", fix: scriptParameters},
	"required_parameter optional_parameter":  {kind: Param, name: "pattern", typ: "type", slots: "value", fix: scriptParameter},
	"statement_block":                        {fix: statements},
	"empty_statement type_alias_declaration": {kind: Nop},
	"interface_declaration import_statement": {kind: Nop},
	"lexical_declaration":                    {kind: Group, slots: "*"},
	"variable_declaration":                   {kind: Group, slots: "*"},
	"variable_declarator":                    {kind: Assign, typ: "type", slots: "name value", fix: scriptDeclarator},
	"assignment_expression":                  {kind: Assign, name: "==", slots: "left right"},
	"augmented_assignment_expression":        {kind: Assign, name: "operator", slots: "left right"},
	"update_expression":                      {kind: Assign, slots: "argument", fix: step},
	"if_statement":                           {kind: If, slots: "- condition {consequence {alternative/#0", fix: elseIf},
	"for_statement":                          {kind: Loop, slots: "initializer condition increment {body"},
	"while_statement":                        {kind: Loop, slots: "- condition - {body"},
	"do_statement":                           {kind: Loop, name: "=do", slots: "- condition - {body"},
	"for_in_statement":                       {kind: Each, name: "operator", slots: "left right {body", fix: scriptEach},
	"switch_statement":                       {kind: Switch, slots: "- value body/*"},
	"switch_case switch_default":             {kind: Case, name: "=" + Falls, fix: scriptCase},
	"return_statement":                       {kind: Return, slots: "#0"},
	"throw_statement":                        {kind: Throw, slots: "#0"},
	"break_statement":                        {kind: Break, slots: "label"},
	"continue_statement":                     {kind: Continue, slots: "label"},
	"try_statement":                          {kind: Try, slots: "body - finalizer", fix: catches},
	"catch_clause":                           {kind: Catch, name: "parameter", slots: "body"},
	"yield_expression":                       {kind: Effect, name: "=yield", slots: "*"},
}.expand)

// scriptStatement reads `a && act();` as the if that it stands for.
func scriptStatement(l *lowerer, src *code.Node, n *Node) *Node {
	n = unwrap(l, src, n)
	if call := n.Promised(); call != nil {
		call.Whole = "await " + call.Text
	}
	act := n.Kid(1)
	if !n.Is(Binary) || n.Name != "&&" || !act.Is(Call, Assign) || src.Field == "condition" || src.Field == "initializer" {
		return n // to the grammar, the parts of a loop's head are statements too
	}
	body := &Node{Kind: Block, Text: act.Text, Line: act.Line, End: act.End}
	body.add(act, act.Text)
	n.Kind, n.Name, n.Kids = If, "", []*Node{nil, n.Kid(0), body, nil}
	return n
}

func scriptTemplate(l *lowerer, src *code.Node, n *Node) *Node {
	for _, c := range named(src) {
		if c.Type == "template_substitution" {
			n.Kids = append(n.Kids, l.lower(pick(c, "#0")))
		} else {
			n.Kids = append(n.Kids, part(c))
		}
	}
	return n
}

// scriptArray gives up on an array with holes.
func scriptArray(_ *lowerer, src *code.Node, n *Node) *Node {
	for i, c := range src.Children[1:] {
		if before := src.Children[i].Type; c.Type == "," && (before == "," || before == "[") {
			n.Kind = Record
		}
	}
	return n
}

// scriptNonNull drops a !. The grammar reads a && b!.c as (a && b)!.c, so such
// a tree is not to be believed.
func scriptNonNull(_ *lowerer, src *code.Node, n *Node) *Node {
	operator := pick(src, "#0").Is("binary_expression", "unary_expression", "ternary_expression", "assignment_expression")
	if operator && slices.Contains([]string{"object", "function", "left", "condition"}, src.Field) {
		return impassable(src)
	}
	return n.Kid(0)
}

func scriptChain(_ *lowerer, src *code.Node, n *Node) *Node {
	n.Optional = pick(src, "@optional_chain|@?.") != nil
	return n
}

func scriptUnary(_ *lowerer, _ *code.Node, n *Node) *Node {
	if n.Name == "delete" {
		n.Kind = Effect
	}
	return n
}

func scriptBinary(_ *lowerer, src *code.Node, n *Node) *Node {
	if n.Name == "instanceof" {
		return at(src, Is, n.Kid(1).Source(), n.Kid(0))
	}
	return n
}

// scriptFunc names a function after what it is assigned to.
func scriptFunc(l *lowerer, src *code.Node, n *Node) *Node {
	if n.Name == "" && (src.Field == "value" || src.Field == "right") {
		n.Name = text(src.Parent, "name|key|left|property")
	}
	if p := src.Child("parameter"); p != nil {
		n.Kids[0] = at(p, List, "", at(p, Param, p.Text))
	}
	return returnsValue(l, src, n)
}

func scriptParameters(l *lowerer, src *code.Node, n *Node) *Node {
	for i, p := range named(src) {
		if p.Type == "assignment_pattern" {
			n.Kids[i] = at(p, Param, text(p, "left"), l.lower(p.Child("right")))
		}
	}
	return parameters(l, src, n)
}

func scriptParameter(_ *lowerer, src *code.Node, n *Node) *Node {
	if src.Type == "optional_parameter" && n.Type != "" {
		n.Type += " | undefined"
	}
	return n
}

func scriptDeclarator(_ *lowerer, src *code.Node, n *Node) *Node {
	switch text(src.Parent, "kind") {
	case "const":
		n.Name = Constant
	case "let":
		n.Name = Declare
	default: // var belongs to the function, and does nothing without a value
		if n.Name = "="; n.Kid(1) == nil {
			n.Kind = Nop
		}
	}
	return n
}

// scriptEach tells a loop whose variable outlives it by its keyword.
func scriptEach(_ *lowerer, src *code.Node, n *Node) *Node {
	if kind := text(src, "kind"); kind != "const" && kind != "let" {
		n.Name = "var " + n.Name
	}
	return n
}

func scriptCase(l *lowerer, src *code.Node, n *Node) *Node {
	body := inRole(src, "body")
	if len(body) == 1 && body[0].Type == "statement_block" {
		body = named(body[0])
	}
	n.Kids = []*Node{at(src, List, "", l.all(inRole(src, "value"))...), nil, l.block(src, body)}
	return n
}

func catches(l *lowerer, src *code.Node, n *Node) *Node {
	n.Kids = append(n.Kids, l.all(ofType(src, "catch_clause"))...)
	return n
}

func scriptCall(l *lowerer, src *code.Node, n *Node) *Node {
	n = scriptChain(l, src, n)
	if callee := n.Kid(0).Text; (callee == "assert" || callee == "assert.ok") && len(n.Kids) > 1 && src.Parent.Type == "expression_statement" {
		return at(src, Assert, "", n.Kid(1))
	}
	return asQuantifier(n, map[string]string{"some": "any", "every": "all"})
}
