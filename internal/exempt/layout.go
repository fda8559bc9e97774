package exempt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// isIdlePunctuation reports whether a token says nothing that the tree does not.
func (r *reducer) isIdlePunctuation(n *code.Node) bool {
	switch n.Type {
	case "line_continuation":
		return true
	case "\n", ";", "\x00":
		return r.lang == code.Go && !n.Parent.Is("for_clause") || r.lang.IsScript() && !n.Parent.Is("for_statement", "empty_statement") && !r.keepsApart(n)
	case ",":
		return r.isIdleComma(n)
	}
	return false
}

// keepsApart reports whether JavaScript, unlike the grammar, would join what lies on either
// side of a semicolon: a template to its tag, or a field called static to the next member.
func (r *reducer) keepsApart(semicolon *code.Node) bool {
	return strings.HasPrefix(strings.TrimSpace(r.src[semicolon.End():]), "`") ||
		semicolon.Parent.Is("class_body") && oneOf(semicolon.Sibling(-1).Source(), "static get set")
}

// isIdleComma accepts a comma that separates whole nodes, or trails a list. It
// keeps those that make a tuple of one, or a hole in an array.
func (r *reducer) isIdleComma(n *code.Node) bool {
	list, previous, next := n.Parent, n.Sibling(-1), n.Sibling(1)
	switch {
	case list.Is("token_tree"):
		return next != nil && next.Sibling(1) == nil && isPlainMacro(list.Parent)
	case previous == nil || !previous.Named:
		return list.Is("match_arm")
	case list.Is("import_from_statement"):
		return next != nil
	case list.Is("subscript"):
		return next.Is("]") && len(list.Parts()) > 2
	case list.Is("tuple_pattern", "tuple_type", "expression_list", "pattern_list", "case_clause", "case_pattern", "type_parameter"):
		return next.Is(")", "]") && len(list.Parts()) > 1
	case list.Is("array", "array_pattern", "arguments", "argument_list", "literal_value", "list", "object", "match_arm",
		"named_imports", "use_list"):
		return true
	}
	return next.Is(")", "]", "}", ">")
}

// isPlainMacro recognises the Rust macros whose arguments are expressions.
func isPlainMacro(n *code.Node) bool {
	return n.Is("macro_invocation") && (isMessageMacro(n) || oneOf(n.Child("macro").Source(),
		"vec format print println write writeln matches assert assert_eq assert_ne debug_assert debug_assert_eq"))
}

// wrapped returns the node inside brackets, braces or a type assertion that
// make no difference, or nil.
func (r *reducer) wrapped(n *code.Node) *code.Node {
	switch n.Type {
	case "as_expression", "satisfies_expression", "non_null_expression":
		if r.lang.IsScript() && !r.keepTypes && !holdsDirective(n) {
			inner := n.Parts()[0]
			r.erase(types, n.Text[inner.End()-n.Start:])
			return inner
		}
	case "parenthesized_expression":
		if held := r.uncommented(n); len(held) == 3 && r.needsNoParentheses(n, held[1]) {
			r.eraseComments(n)
			return held[1]
		}
	case "statement_block", "block":
		if held := r.loneRustValue(n); held != nil {
			r.eraseComments(n)
			return held
		}
		braced := r.lang.IsScript() || r.lang == code.Java
		if !braced || !n.Parent.Is("if_statement", "else_clause", "while_statement", "for_in_statement", "enhanced_for_statement") {
			return nil
		}
		if held := r.uncommented(n); len(held) == 3 &&
			held[1].Is("expression_statement", "return_statement", "throw_statement", "break_statement", "continue_statement") {
			r.eraseComments(n)
			return held[1]
		}
	}
	return nil
}

// loneRustValue returns the one expression in the braces of a match arm or a closure, or nil.
func (r *reducer) loneRustValue(block *code.Node) *code.Node {
	if !block.Parent.Is("match_arm", "closure_expression") || block.Parent.Child("return_type") != nil {
		return nil
	}
	held := r.uncommented(block)
	if len(held) != 3 || held[1].IsComment() || strings.HasSuffix(held[1].Text, ";") {
		return nil
	}
	if held[1].Is("expression_statement") { // an if or a match, which needs no semicolon
		return held[1].Children[0]
	}
	return held[1]
}

// needsNoParentheses lists the cases that do not lean on the grammar's idea of
// precedence, which for some operators is not the language's.
func (r *reducer) needsNoParentheses(n, inner *code.Node) bool {
	parent := n.Parent
	switch {
	case inner.Is("sequence_expression", "yield", "named_expression", "composite_literal", "struct_expression", "list_splat"),
		n.Field == "left" && !isLogic(parent), n.Field == "function", r.lang.IsScript() && shieldsABrace(n):
		return false
	case parent.Is("return_statement", "assignment", "assignment_expression", "variable_declarator", "let_declaration", "arguments",
		"argument_list", "keyword_argument", "pair", "arrow_function", "if_statement", "elif_clause", "while_statement", "if_expression",
		"assert_statement", "expression_list", "parenthesized_expression", "jsx_expression"):
		return true
	case inner.Is("as_expression", "satisfies_expression"):
		return !r.keepTypes && inner.Parts()[0].Is("identifier", "this", "member_expression", "call_expression") && !strings.Contains(inner.Text, "?.")
	case inner.Is("jsx_element", "jsx_self_closing_element"):
		return isLogic(parent) || parent.Is("ternary_expression")
	case isLogic(parent):
		operator := inner.Child("operator")
		return inner.Is("identifier", "comparison_operator", "call", "call_expression") ||
			inner.Is("binary_expression", "boolean_operator") && operator.Is("==", "!=", "===", "!==", "<", "<=", ">", ">=", "&&", "and")
	}
	return false
}

// shieldsABrace reports whether parentheses are all that stops JavaScript from
// reading an object as a block. The grammar takes () => {a: 1} for an object.
func shieldsABrace(n *code.Node) bool {
	first := ""
	n.Walk(func(c *code.Node) bool {
		if first == "" && len(c.Children) == 0 && !c.Is("(") && !c.IsComment() {
			first = c.Type
		}
		return first == ""
	})
	for up := n; first == "{" && up != nil && up.Start == n.Start; up = up.Parent {
		if up.Is("expression_statement") || up.Parent.Is("arrow_function") {
			return true
		}
	}
	return false
}

func isLogic(n *code.Node) bool { return n.Child("operator").Is("&&", "||", "and", "or") }

func (r *reducer) token(n *code.Node) *form {
	f := &form{kind: n.Type, text: n.Text}
	switch {
	case n.Is("number") && n.Named:
		f.text = shortDecimal(strings.ToLower(n.Text))
	case n.Is("integer", "float", "int_literal") && n.Named:
		f.text = strings.ToLower(n.Text)
	case n.Is("<", "</", "{"):
		f.text = unindented(n)
	case n.Is("return", "throw", "yield", "break", "continue", "async") && (r.lang == code.Go || r.lang.IsScript()):
		// A line break here ends the statement, even inside a comment.
		if next := n.Sibling(1); next != nil && next.Named && next.Line != n.Line {
			f.line = "\n"
		}
	}
	return f
}

// shortDecimal gives a JavaScript number a digit before its point, and no zeros at its end.
func shortDecimal(number string) string {
	end := strings.IndexByte(number+"e", 'e')
	whole, fraction, _ := strings.Cut(number[:end], ".")
	return cmp.Or(whole, "0") + strings.TrimRight("."+fraction, ".0") + number[end:]
}

// unindented returns a node's text without the line breaks and spaces before it, which
// the grammar counts as part of a JSX tag or brace.
func unindented(n *code.Node) string { return strings.TrimLeft(n.Text, " \t\r\n") }

// tidy gives one form to the spellings that formatters choose between.
func (r *reducer) tidy(f *form, n *code.Node) *form {
	switch {
	case n.Is("optional_parameter") && !r.keepTypes:
		f.kind = "required_parameter"
	case n.Is("typed_parameter") && len(f.parts) == 1:
		return f.parts[0]
	case n.Is("typed_default_parameter") && len(f.parts) == 3:
		f.kind = "default_parameter"
	case n.Is("import_from_statement"):
		f.parts = slices.DeleteFunc(f.parts, func(part *form) bool { return part.kind == "(" || part.kind == ")" })
		if r.typing.isTypingImport(n) && f.parts[len(f.parts)-1].kind == "import" {
			return nil
		}
	case n.Is("arrow_function"):
		for i, part := range f.parts {
			if lone := loneParameter(part); lone != nil {
				f.parts[i] = &form{kind: lone.kind, field: "parameter", text: lone.text}
			}
		}
	case n.Is("new_expression") && !n.Parent.Is("member_expression", "subscript_expression", "call_expression", "new_expression", "non_null_expression"):
		f.parts = slices.DeleteFunc(f.parts, func(part *form) bool { return part.kind == "arguments" && len(part.parts) == 2 })
	case n.Is("pair") && r.lang.IsScript() && f.parts[0].kind == "string" && len(f.parts[0].parts) == 1:
		if key := f.parts[0].parts[0].text; key != "" && key[0] > '9' && words(key)[key] {
			f.parts[0] = &form{kind: "property_identifier", field: "key", text: key}
		}
	case n.Is("import_declaration") && r.lang == code.Go:
		if list := f.parts[len(f.parts)-1]; list.kind == "import_spec_list" {
			f.parts = slices.DeleteFunc(list.parts, func(part *form) bool { return part.kind == "(" || part.kind == ")" })
		} else {
			f.parts = f.parts[1:]
		}
	}
	return f
}

// loneParameter returns the x of (x).
func loneParameter(list *form) *form {
	if list.kind != "formal_parameters" || len(list.parts) != 3 {
		return nil
	}
	only := list.parts[1]
	if only.kind == "required_parameter" && len(only.parts) == 1 {
		only = only.parts[0]
	}
	if only.kind != "identifier" {
		return nil
	}
	return only
}

// sortImports orders each run of imports whose order the language ignores.
// Python and JavaScript run modules in the order written, so only the names
// within one statement are sorted there.
func sortImports(f *form, lang code.Language) {
	sortable := func(i int) bool {
		part := f.parts[i]
		switch {
		case part.node == nil, part.node.IsComment():
			return false
		case f.kind == "use_list":
			return part.node.Named
		}
		return part.node.Is("import_spec", "import_specifier", "use_declaration") || lang == code.Java && part.kind == "import_declaration"
	}
	for start := 0; start < len(f.parts); start++ {
		end := start
		for end < len(f.parts) && sortable(end) {
			end++
		}
		slices.SortStableFunc(f.parts[start:end], compareForms)
		start = end
	}
}

func compareForms(a, b *form) int {
	if order := cmp.Compare(a.text, b.text); order != 0 {
		return order
	}
	return slices.CompareFunc(a.parts, b.parts, compareForms)
}

// markup reduces a JSX element. Its text counts as JSX reads it: white space
// goes only where it touches a line break. Texts on either side of a
// {/* comment */} stay apart, since no space joins them.
func (r *reducer) markup(n *code.Node) *form {
	f, at := &form{kind: n.Type}, n.Start
	for _, child := range n.Children {
		if child.Is("jsx_text", "html_character_reference") {
			continue
		}
		lines := strings.Split(r.src[at:child.End()-len(unindented(child))], "\n")
		for i := range lines {
			if i > 0 {
				lines[i] = strings.TrimLeft(lines[i], " \t\r")
			}
			if i < len(lines)-1 {
				lines[i] = strings.TrimRight(lines[i], " \t\r")
			}
		}
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		if len(lines) > 0 {
			f.parts = append(f.parts, &form{text: strings.Join(lines, " ")})
		}
		if child.Is("jsx_expression") && len(r.uncommented(child)) == 2 {
			r.eraseComments(child)
		} else if part := r.reduce(child); part != nil {
			f.parts = append(f.parts, part)
		}
		at = child.End()
	}
	return f
}

// pythonIndents finds the tokens that start a logical line. The grammar
// forgives line breaks and indentation that Python does not, so the form keeps
// them as written.
func pythonIndents(src string, root *code.Node) map[int]string {
	indents := map[int]string{}
	depth, end := 0, 0
	root.Walk(func(n *code.Node) bool {
		if len(n.Children) > 0 && !n.Is("string") {
			return true
		}
		if n.Is("comment", "line_continuation") || n.Text == "" {
			return false
		}
		gap := src[end:n.Start]
		continued := strings.HasPrefix(strings.TrimLeft(gap, " \t"), `\`)
		if cut := strings.LastIndexByte(gap, '\n'); depth == 0 && (end == 0 || cut >= 0 && !continued) {
			indents[n.Start] = "\n" + gap[cut+1:]
		}
		switch n.Type {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		end = n.End()
		return false
	})
	return indents
}
