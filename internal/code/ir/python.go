package ir

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

var pythonRules = sync.OnceValue(table{
	"identifier dotted_name":              {kind: Name, name: "."},
	"integer float":                       {kind: Number, name: "."},
	"string":                              {kind: String, fix: pythonString},
	"concatenated_string":                 {kind: Template, slots: "*"},
	"true false":                          {kind: Bool, name: "."},
	"none":                                {kind: Null, name: "."},
	"parenthesized_expression":            {slots: "#0", fix: unwrap},
	"await":                               {slots: "#0", fix: awaited},
	"decorated_definition":                {slots: "definition", fix: pythonDecorated},
	"expression_statement":                {kind: Tuple, slots: "*", fix: pythonStatement},
	"tuple expression_list":               {kind: Tuple, slots: "*"},
	"pattern_list tuple_pattern":          {kind: Tuple, slots: "*"},
	"list":                                {kind: List, slots: "*"},
	"dictionary set":                      {kind: Record, slots: "*"},
	"attribute":                           {kind: Member, name: "attribute", slots: "object"},
	"subscript":                           {kind: Index, slots: "value subscript", fix: pythonSubscript},
	"call":                                {kind: Call, slots: "function", fix: pythonCall},
	"keyword_argument":                    {kind: Keyword, name: "name", slots: "value"},
	"not_operator":                        {kind: Unary, name: "=!", slots: "argument"},
	"unary_operator":                      {kind: Unary, name: "operator", slots: "argument"},
	"binary_operator boolean_operator":    {kind: Binary, name: "operator", slots: "left right", fix: pythonBinary},
	"comparison_operator":                 {slots: "*", fix: pythonComparison},
	"conditional_expression":              {kind: If, slots: "- #1 #0 #2"},
	"function_definition":                 {kind: Func, name: "name", slots: "parameters {body"},
	"lambda":                              {kind: Func, slots: "parameters {body", fix: returnsValue},
	"parameters lambda_parameters":        {kind: List, slots: "*", fix: parameters},
	"typed_parameter":                     {kind: Param, name: "#0", typ: "type"},
	"default_parameter":                   {kind: Param, name: "name", slots: "value"},
	"typed_default_parameter":             {kind: Param, name: "name", typ: "type", slots: "value"},
	"class_definition":                    {name: "name", slots: "body", fix: pythonClass},
	"block":                               {fix: statements},
	"pass_statement":                      {kind: Nop},
	"global_statement nonlocal_statement": {kind: Nop},
	"import_statement":                    {kind: Effect, name: "."},
	"import_from_statement":               {kind: Effect, name: "."},
	"assignment":                          {kind: Assign, name: "==", typ: "type", slots: "left right", fix: pythonAssign},
	"augmented_assignment":                {kind: Assign, name: "operator", slots: "left right"},
	"named_expression":                    {kind: Assign, name: "==", slots: "name value"},
	"if_statement":                        {kind: If, slots: "- condition {consequence -", fix: pythonIf},
	"elif_clause":                         {kind: If, slots: "- condition {consequence -"},
	"else_clause finally_clause":          {slots: "#0", fix: unwrap},
	"if_clause":                           {kind: If, slots: "- #0 - -", fix: pythonFilter},
	"for_statement":                       {kind: Each, name: "=of", slots: "left right {body alternative"},
	"while_statement":                     {kind: Loop, slots: "- condition - {body alternative"},
	"match_statement":                     {kind: Switch, slots: "- subject body/*", fix: pythonMatch},
	"case_clause":                         {kind: Case, slots: "- guard {consequence", fix: pythonCase},
	"return_statement":                    {kind: Return, slots: "#0"},
	"raise_statement":                     {kind: Throw, slots: "#0 cause"},
	"break_statement":                     {kind: Break},
	"continue_statement":                  {kind: Continue},
	"assert_statement":                    {kind: Assert, slots: "#0"},
	"try_statement":                       {kind: Try, slots: "body @else_clause @finally_clause", fix: pythonTry},
	"except_clause":                       {kind: Catch, name: "@as_pattern/alias", slots: "@block", fix: pythonExcept},
	"with_statement":                      {kind: With, slots: "@with_clause body"},
	"with_clause":                         {kind: List, slots: "*"},
	"with_item":                           {slots: "value", fix: unwrap},
	"as_pattern":                          {kind: Assign, name: "=as", slots: "alias/#0 #0"},
	"delete_statement":                    {kind: Effect, name: "=delete", slots: "*"},
	"yield":                               {kind: Effect, name: "=yield", slots: "*"},
}.expand)

// pythonFilter leaves the if of a comprehension without branches, so that it is seen as a
// condition. That of a case is the case's guard.
func pythonFilter(_ *lowerer, src *code.Node, n *Node) *Node {
	if src.Field == "guard" {
		return n.Kid(1)
	}
	return n
}

// parameters makes a Param of every parameter that is a bare name.
func parameters(_ *lowerer, _ *code.Node, n *Node) *Node {
	for _, p := range n.Kids {
		if p.Kind == Name {
			p.Kind = Param
		}
	}
	return n
}

func pythonString(l *lowerer, src *code.Node, n *Node) *Node {
	if start := text(src, "@string_start"); start == `r"` || start == "r'" {
		return raw(l, src, n)
	} else if start == `u"` || start == "u'" {
		plain := *src
		plain.Text = src.Text[1:]
		return quoted(l, &plain, n)
	} else if start != `f"` && start != "f'" {
		return quoted(l, src, n)
	}
	n.Kind = Template
	for _, c := range named(src) {
		switch {
		case c.Type == "string_content":
			n.Kids = append(n.Kids, part(c))
		case c.Type == "interpolation" && len(c.Children) == 3:
			n.Kids = append(n.Kids, l.lower(pick(c, "#0")))
		case c.Type == "interpolation":
			n.Kids = append(n.Kids, l.other(c))
		}
	}
	return n
}

func pythonStatement(l *lowerer, src *code.Node, n *Node) *Node {
	if t := pick(src, "#0").Type; t == "string" || t == "ellipsis" {
		return at(src, Nop, "")
	}
	return single(l, src, n)
}

// pythonDecorated keeps a function's decorators as its Type: they may change
// what its name stands for.
func pythonDecorated(_ *lowerer, src *code.Node, n *Node) *Node {
	n.Kids[0].Type = strings.TrimSpace(src.Text[:src.Child("definition").Start-src.Start])
	return n.Kids[0]
}

func pythonClass(_ *lowerer, _ *code.Node, n *Node) *Node {
	n.Kids[0].Name = Class
	return n
}

func pythonSubscript(l *lowerer, src *code.Node, n *Node) *Node {
	index := src.Child("subscript")
	if len(inRole(src, "subscript")) > 1 || pick(src, "@,") != nil || index.Type == "slice" && tokens(index) != ":" {
		return l.other(src)
	}
	if index.Type == "slice" {
		n.Kind, n.Kids = Slice, append(n.Kids[:1], l.bounds(index, ":")...)
	}
	return n
}

// bounds returns what stands before and after a node's operator.
func (l *lowerer) bounds(src *code.Node, operator string) []*Node {
	ends := make([]*Node, 2)
	for _, c := range named(src) {
		if c.Start < child(src, "@"+operator).Start {
			ends[0] = l.lower(c)
		} else {
			ends[1] = l.lower(c)
		}
	}
	return ends
}

func pythonCall(l *lowerer, src *code.Node, n *Node) *Node {
	args := src.Child("arguments")
	if args.Type != "argument_list" {
		n.Kids = append(n.Kids, l.lower(args))
		return pythonQuantifier(l, n, args)
	}
	n.Kids = append(n.Kids, l.all(named(args))...)
	if len(n.Kids) == 3 && n.Kids[0].Text == "isinstance" {
		return at(src, Is, n.Kids[2].Source(), n.Kids[1])
	} else if len(n.Kids) == 3 && n.Kids[0].Text == "getattr" && n.Kids[2].Is(String) {
		return at(src, Member, n.Kids[2].Name, n.Kids[1])
	}
	return n
}

func pythonBinary(_ *lowerer, _ *code.Node, n *Node) *Node {
	switch n.Name {
	case "and":
		n.Name = "&&"
	case "or":
		n.Name = "||"
	}
	return n
}

// pythonComparison spells a < b < c out as a < b && b < c.
func pythonComparison(l *lowerer, src *code.Node, n *Node) *Node {
	var chain *Node
	operands := named(src)
	for i := 1; i < len(operands); i++ {
		from, to := operands[i-1], operands[i]
		between := src.Text[from.Start+len(from.Text)-src.Start : to.Start-src.Start]
		link := at(src, Binary, strings.Join(strings.Fields(between), " "), n.Kids[i-1], n.Kids[i])
		if link.Text = from.Text + between + to.Text; to.Type == "set" && strings.HasSuffix(link.Name, "in") && !slices.ContainsFunc(n.Kids[i].Kids, isNoLiteral) {
			n.Kids[i].Kind = Tuple // only what it holds matters
		}
		switch {
		case chain == nil:
			chain = link
		case n.Kids[i-1].Has(Assign):
			return l.other(src)
		default:
			chain = at(src, Binary, "&&", chain, link)
		}
	}
	return chain
}

func isNoLiteral(n *Node) bool { return !n.Is(String, Number, Null) }

func pythonAssign(_ *lowerer, src *code.Node, n *Node) *Node {
	if n.Kid(1) == nil {
		return at(src, Nop, "")
	}
	if name := n.Kid(0); name.Is(Name) && name.Name == strings.ToUpper(name.Name) && src.Parent.Parent.Parent == nil {
		n.Name = Constant
	}
	return n
}

func pythonIf(l *lowerer, src *code.Node, n *Node) *Node {
	last := n
	for _, alternative := range inRole(src, "alternative") {
		last.Kids[3] = l.lower(alternative)
		last = last.Kids[3]
		last.End = n.End
	}
	return n
}

func pythonMatch(_ *lowerer, src *code.Node, n *Node) *Node {
	if len(inRole(src, "subject")) > 1 {
		n.Kind = Other
	}
	return n
}

// pythonCase understands literals, dotted constants and the wildcard.
func pythonCase(l *lowerer, src *code.Node, n *Node) *Node {
	patterns := ofType(src, "case_pattern")
	choices := named(patterns[0])
	if len(choices) == 1 && choices[0].Type == "union_pattern" {
		choices = named(choices[0])
	}
	n.Kids[0] = at(src, List, "", l.all(choices)...)
	plain := !slices.ContainsFunc(n.Kids[0].Kids, func(p *Node) bool {
		return !p.Is(Number, String, Null) && (!p.Is(Name) || !strings.Contains(p.Name, "."))
	})
	if !plain || len(patterns) > 1 || strings.Contains(patterns[0].Text, "-") || len(choices) > 0 && strings.HasSuffix(patterns[0].Text, " _") {
		n.Kids[0].Kids = []*Node{impassable(patterns[0])}
	}
	return n
}

func pythonTry(l *lowerer, src *code.Node, n *Node) *Node {
	if pick(src, "@except_group_clause") != nil {
		return l.other(src)
	}
	n.Kids = append(n.Kids, l.all(ofType(src, "except_clause"))...)
	return n
}

func pythonExcept(l *lowerer, src *code.Node, n *Node) *Node {
	switch types := pick(src, "@as_pattern/#0|#0"); types.Type {
	case "block":
	case "tuple":
		n.Kids = append(n.Kids, l.all(named(types))...)
	default:
		n.Kids = append(n.Kids, l.lower(types))
	}
	return n
}

// pythonQuantifier reads any(test for x in xs), and likewise all.
func pythonQuantifier(l *lowerer, call *Node, generator *code.Node) *Node {
	name, parts := call.Kid(0).Text, named(generator)
	if name != "any" && name != "all" || len(parts) != 2 || parts[1].Child("left").Type != "identifier" || len(parts[1].Children) != 4 {
		return call
	}
	test := l.lower(parts[0])
	if test.Has(Assign, Effect) {
		return call
	}
	call.Kind, call.Name, call.Kids = Quantifier, name, []*Node{l.lower(parts[1].Child("left")), l.lower(parts[1].Child("right")), test}
	return call
}
