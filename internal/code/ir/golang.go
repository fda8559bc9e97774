package ir

import (
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

var goRules = sync.OnceValue(table{
	"identifier blank_identifier":  {kind: Name, name: "."},
	"int_literal float_literal":    {kind: Number, name: "."},
	"interpreted_string_literal":   {kind: String, fix: quoted},
	"raw_string_literal":           {kind: String, fix: raw},
	"rune_literal":                 {kind: Char, fix: quoted},
	"true false":                   {kind: Bool, name: "."},
	"nil":                          {kind: Null, name: "."},
	"parenthesized_expression":     {slots: "#0", fix: unwrap},
	"literal_element":              {slots: "#0", fix: unwrap},
	"expression_statement":         {slots: "#0", fix: goStatement},
	"expression_list":              {kind: Tuple, slots: "*", fix: single},
	"selector_expression":          {kind: Member, name: "field", slots: "operand"},
	"index_expression":             {kind: Index, slots: "operand index"},
	"slice_expression":             {kind: Slice, slots: "operand start end"},
	"call_expression":              {kind: Call, slots: "function arguments/*", fix: goCall},
	"composite_literal":            {kind: Record, name: "type", slots: "body/*", fix: goComposite},
	"unary_expression":             {kind: Unary, name: "operator", slots: "operand", fix: goUnary},
	"binary_expression":            {kind: Binary, name: "operator", slots: "left right"},
	"func_literal":                 {kind: Func, slots: "- body", fix: goFunc},
	"function_declaration":         {kind: Func, name: "name", slots: "- body", fix: goFunc},
	"method_declaration":           {kind: Func, name: "name", slots: "- body", fix: goFunc},
	"block":                        {fix: statements},
	"empty_statement":              {kind: Nop},
	"type_declaration":             {kind: Nop},
	"var_declaration":              {kind: Group, slots: "*"},
	"var_spec_list":                {kind: Group, slots: "*"},
	"const_declaration":            {kind: Group, slots: "*"},
	"var_spec":                     {kind: Assign, name: "=" + Declare, typ: "type", slots: "- value", fix: goSpec},
	"const_spec":                   {kind: Assign, name: "=" + Constant, typ: "type", slots: "- value", fix: goSpec},
	"short_var_declaration":        {kind: Assign, name: "=" + Declare, slots: "left right"},
	"assignment_statement":         {kind: Assign, name: "operator", slots: "left right"},
	"inc_statement dec_statement":  {kind: Assign, slots: "#0", fix: step},
	"if_statement":                 {kind: If, slots: "initializer condition {consequence {alternative", fix: elseIf},
	"for_statement":                {fix: goFor},
	"expression_switch_statement":  {kind: Switch, slots: "initializer value", fix: goSwitch},
	"type_switch_statement":        {kind: Switch, name: "=" + OfTypes, slots: "initializer value", fix: goTypeSwitch},
	"select_statement":             {kind: Select, fix: goSwitch},
	"expression_case default_case": {kind: Case, fix: goCase},
	"type_case communication_case": {kind: Case, fix: goCase},
	"return_statement":             {kind: Return, slots: "#0"},
	"break_statement":              {kind: Break, slots: "#0"},
	"continue_statement":           {kind: Continue, slots: "#0"},
	"defer_statement":              {kind: Defer, slots: "#0"},
	"go_statement":                 {kind: Effect, name: "=go", slots: "*"},
	"receive_statement":            {kind: Assign, name: "=" + Declare, slots: "left right", fix: goReceive},
	"send_statement":               {kind: Effect, name: "=send", slots: "*"},
}.expand)

// goStatement reads `handlers[i](c)` as the call that it is. To the grammar it is a
// conversion to a generic type, which cannot be a statement.
func goStatement(l *lowerer, src *code.Node, n *Node) *Node {
	inner := pick(src, "#0")
	if !inner.Is("type_conversion_expression") {
		return unwrap(l, src, n)
	}
	callee := inner.Child("type")
	return at(inner, Call, "", at(callee, Other, callee.Text), l.lower(inner.Child("operand")))
}

// goReceive lowers the head of a select's case, which may assign what it receives or drop it.
func goReceive(_ *lowerer, src *code.Node, n *Node) *Node {
	if n.Kid(0) == nil {
		return n.Kid(1)
	} else if pick(src, "@=") != nil {
		n.Name = "="
	}
	return n
}

func goUnary(_ *lowerer, src *code.Node, n *Node) *Node {
	switch {
	case n.Name == "&" && n.Kid(0).Is(Record):
		return n.Kid(0)
	case n.Name == "&":
		n.Kind = Borrow
	case n.Name == "*":
		return at(src, Member, "*", n.Kid(0))
	}
	return n
}

func goComposite(_ *lowerer, _ *code.Node, n *Node) *Node {
	if strings.HasPrefix(n.Name, "[]") && !n.Has(Other) {
		n.Kind, n.Type = List, n.Name
	}
	return n
}

func goFunc(_ *lowerer, src *code.Node, n *Node) *Node {
	params := at(src, List, "")
	for _, role := range []string{"receiver", "parameters", "result"} {
		for _, p := range named(src.Child(role)) {
			typ := text(p, "type")
			if p.Type == "variadic_parameter_declaration" {
				typ = "[]" + typ
			}
			for _, name := range inRole(p, "name") {
				param := at(name, Param, name.Text)
				param.Type, param.Optional = typ, role == "result"
				params.Kids = append(params.Kids, param)
			}
		}
	}
	n.Kids[0], n.Type = params, text(src, "result")
	return n
}

func goSpec(l *lowerer, src *code.Node, n *Node) *Node {
	n.Kids[0] = single(l, src, at(src, Tuple, "", l.all(inRole(src, "name"))...))
	if n.Name == Constant && n.Kid(1) == nil {
		n.Kids[1] = at(src, Other, "iota")
	}
	return n
}

func goFor(l *lowerer, src *code.Node, _ *Node) *Node {
	body := l.body(src.Child("body"))
	head := pick(src, "#0")
	switch {
	case head.Field == "body":
		return at(src, Loop, "", nil, nil, nil, body)
	case head.Type == "for_clause":
		return at(src, Loop, "", l.lower(head.Child("initializer")), l.lower(head.Child("condition")), l.lower(head.Child("update")), body)
	case head.Type != "range_clause":
		return at(src, Loop, "", nil, l.lower(head), nil, body)
	case pick(head, "@=") != nil:
		return l.other(src)
	}
	return at(src, Each, "range", l.lower(head.Child("left")), l.lower(head.Child("right")), body)
}

func goSwitch(l *lowerer, src *code.Node, n *Node) *Node {
	n.Kids = append(n.Kids, l.all(where(src, func(c *code.Node) bool { return strings.HasSuffix(c.Type, "_case") }))...)
	return n
}

// goTypeSwitch declares the switch's variable in each case: as its subject, or as that
// converted to the case's only type.
func goTypeSwitch(l *lowerer, src *code.Node, n *Node) *Node {
	n = goSwitch(l, src, n)
	for _, c := range n.Kids[2:] {
		if !c.Is(Case) {
			return impassable(src)
		}
		types := c.Kid(0).Kids
		for i, typ := range types {
			if typ.Text == "nil" {
				types[i] = &Node{Kind: Null, Name: typ.Text, Text: typ.Text, Line: typ.Line, End: typ.End}
			}
		}
		alias := l.lower(src.Child("alias"))
		if alias == nil {
			continue
		}
		v := l.lower(src.Child("value"))
		if len(types) == 1 && !types[0].Is(Null) {
			text := v.Text + ".(" + types[0].Text + ")"
			v = &Node{Kind: Other, Name: text, Text: text}
		} else if v.Has(Call) {
			v = &Node{Kind: Other, Name: alias.Text, Text: alias.Text} // the call is not made again
		}
		v.Line, v.End, alias.Line, alias.End = c.Line, c.Line, c.Line, c.Line
		c.Kids[2] = &Node{Kind: Group, Text: c.Text, Line: c.Line, End: c.End, Kids: []*Node{
			{Kind: Assign, Name: Declare, Kids: []*Node{alias, v}, Text: alias.Text + " := " + v.Text, Line: c.Line, End: c.Line}, c.Kid(2),
		}}
	}
	return n
}

func goCase(l *lowerer, src *code.Node, n *Node) *Node {
	body := inRole(src, "")
	if last := len(body) - 1; last >= 0 && body[last].Type == "fallthrough_statement" {
		n.Name, body = Falls, body[:last]
	}
	patterns := append(named(src.Child("value")), inRole(src, "type")...)
	if communication := src.Child("communication"); communication != nil {
		n.Name, patterns = communicates, []*code.Node{communication}
	}
	n.Kids = []*Node{at(src, List, "", l.all(patterns)...), nil, l.block(src, body)}
	return n
}

func goCall(_ *lowerer, _ *code.Node, n *Node) *Node {
	if n.Kid(0).Text == "slices.ContainsFunc" && len(n.Kids) == 3 {
		return quantifier(n, "any", n.Kid(1), n.Kid(2))
	}
	return n
}
