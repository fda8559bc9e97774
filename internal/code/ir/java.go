package ir

import (
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

var javaRules = sync.OnceValue(table{
	"identifier this super":                        {kind: Name, name: "."},
	"decimal_integer_literal hex_integer_literal":  {kind: Number, name: "."},
	"decimal_floating_point_literal":               {kind: Number, name: "."},
	"string_literal":                               {kind: String, fix: quoted},
	"character_literal":                            {kind: Char, fix: quoted},
	"true false":                                   {kind: Bool, name: "."},
	"null_literal":                                 {kind: Null, name: "."},
	"parenthesized_expression condition":           {slots: "#0", fix: unwrap},
	"expression_statement finally_clause":          {slots: "#0", fix: unwrap},
	"synchronized_statement":                       {kind: With, slots: "@parenthesized_expression body", fix: javaLock},
	"cast_expression":                              {name: "type", slots: "value", fix: javaCast},
	"array_initializer":                            {kind: List, slots: "*"},
	"array_creation_expression method_reference":   {kind: Record, slots: "*"},
	"field_access":                                 {kind: Member, name: "field", slots: "object"},
	"array_access":                                 {kind: Index, slots: "array index"},
	"method_invocation":                            {kind: Call, slots: "name arguments/*", fix: javaCall},
	"explicit_constructor_invocation":              {kind: Call, slots: "constructor arguments/*"},
	"object_creation_expression":                   {kind: New, name: "type", slots: "arguments/* @class_body"},
	"unary_expression":                             {kind: Unary, name: "operator", slots: "operand"},
	"binary_expression":                            {kind: Binary, name: "operator", slots: "left right"},
	"instanceof_expression":                        {kind: Is, name: "right|pattern", slots: "left"},
	"ternary_expression":                           {kind: If, slots: "- condition consequence alternative"},
	"method_declaration constructor_declaration":   {kind: Func, name: "name", typ: "type", slots: "parameters body"},
	"lambda_expression":                            {kind: Func, slots: "parameters {body", fix: javaLambda},
	"formal_parameters inferred_parameters":        {kind: List, slots: "*", fix: parameters},
	"formal_parameter":                             {kind: Param, name: "name", typ: "type", fix: javaDimensions},
	"block constructor_body":                       {fix: statements},
	"assert_statement import_declaration ;":        {kind: Nop},
	"local_variable_declaration field_declaration": {kind: Group, fix: javaDeclaration},
	"variable_declarator resource":                 {kind: Assign, name: "=" + Declare, slots: "name|#0 value"},
	"assignment_expression":                        {kind: Assign, name: "operator", slots: "left right"},
	"update_expression":                            {kind: Assign, slots: "#0", fix: step},
	"if_statement":                                 {kind: If, slots: "- condition {consequence {alternative", fix: elseIf},
	"for_statement":                                {kind: Loop, slots: "- condition - {body", fix: javaFor},
	"while_statement":                              {kind: Loop, slots: "- condition - {body"},
	"do_statement":                                 {kind: Loop, name: "=do", slots: "- condition - {body"},
	"enhanced_for_statement":                       {kind: Each, name: "=of", typ: "type", slots: "name value {body"},
	"switch_expression":                            {kind: Switch, slots: "- condition body/*"},
	"switch_block_statement_group":                 {kind: Case, name: "=" + Falls, fix: javaCase},
	"switch_rule":                                  {kind: Case, fix: javaCase},
	"yield_statement":                              {kind: Break, slots: "#0"},
	"return_statement":                             {kind: Return, slots: "#0"},
	"throw_statement":                              {kind: Throw, slots: "#0"},
	"break_statement":                              {kind: Break, slots: "#0"},
	"continue_statement":                           {kind: Continue, slots: "#0"},
	"try_statement try_with_resources_statement":   {kind: Try, slots: "body - @finally_clause", fix: javaTry},
	"catch_clause": {
		kind: Catch, name: "@catch_formal_parameter/name", slots: "body @catch_formal_parameter/@catch_type/*",
	},
}.expand)

// javaCast drops a cast to a class, which keeps the value. A cast to a
// primitive type does not.
func javaCast(l *lowerer, src *code.Node, n *Node) *Node {
	if n.Name != strings.ToLower(n.Name) {
		return n.Kid(0)
	}
	return cast(l, src, n)
}

func javaCall(l *lowerer, src *code.Node, n *Node) *Node {
	if object := src.Child("object"); object != nil {
		name := src.Child("name")
		callee := at(src, Member, name.Text, l.lower(object))
		callee.Text = src.Text[:name.Start+len(name.Text)-src.Start]
		n.Kids[0] = callee
		if holds, isCheck := javaChecks[callee.Text]; isCheck && n.Kid(1) != nil && holds {
			return at(src, Assert, "", n.Kid(1))
		} else if isCheck && n.Kid(1) != nil {
			return at(src, Assert, "", at(src, Unary, "!", n.Kid(1)))
		}
	} else if n.Kid(0).Name == "assertTrue" && len(n.Kids) == 2 {
		return at(src, Assert, "", n.Kid(1))
	}
	return asQuantifier(n, map[string]string{"anyMatch": "any", "allMatch": "all"}, "stream")
}

// javaChecks are the well-known calls that throw unless their first argument is as given.
var javaChecks = map[string]bool{
	"Validate.isTrue": true, "Validate.isFalse": false, "Assert.isTrue": true, "Assert.state": true,
	"Preconditions.checkArgument": true, "Preconditions.checkState": true,
}

func javaLock(_ *lowerer, src *code.Node, n *Node) *Node {
	n.Kids[0] = at(pick(src, "@parenthesized_expression"), List, "", n.Kid(0))
	return n
}

func javaLambda(l *lowerer, src *code.Node, n *Node) *Node {
	if p := n.Kid(0); p.Is(Name) {
		n.Kids[0] = parameters(l, src, at(src, List, "", p))
	}
	return returnsValue(l, src, n)
}

func javaDimensions(_ *lowerer, src *code.Node, n *Node) *Node {
	n.Type += text(src, "dimensions")
	return n
}

func javaDeclaration(l *lowerer, src *code.Node, n *Node) *Node {
	for _, d := range inRole(src, "declarator") {
		variable := l.lower(d)
		variable.Type = text(src, "type") + text(d, "dimensions")
		if pick(src, "@modifiers/@final") != nil {
			variable.Name = Constant
		}
		n.Kids = append(n.Kids, variable)
	}
	return n
}

func javaFor(l *lowerer, src *code.Node, n *Node) *Node {
	n.Kids[0] = at(src, Group, "", l.all(inRole(src, "init"))...)
	n.Kids[2] = at(src, Group, "", l.all(inRole(src, "update"))...)
	return n
}

func javaCase(l *lowerer, src *code.Node, n *Node) *Node {
	patterns := at(src, List, "")
	for _, label := range ofType(src, "switch_label") {
		if strings.Contains(label.Text, "default") && len(ofType(src, "switch_label"))+len(named(label)) > 1 {
			return l.other(src)
		}
		patterns.Kids = append(patterns.Kids, l.all(named(label))...)
	}
	body := where(src, func(c *code.Node) bool { return c.Type != "switch_label" })
	if len(body) == 1 && body[0].Type == "block" {
		body = named(body[0])
	}
	n.Kids = []*Node{patterns, nil, l.block(src, body)}
	return n
}

// javaTry opens a try's resources as the first statements of its body.
func javaTry(l *lowerer, src *code.Node, n *Node) *Node {
	if resources := src.Child("resources"); resources != nil {
		opened := l.block(resources, named(resources)).Kids
		n.Opens, n.Kids[0].Kids = int32(len(opened)), append(opened, n.Kids[0].Kids...)
	}
	return catches(l, src, n)
}
