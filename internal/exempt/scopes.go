package exempt

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// scopeOf reports whether an identifier declares a local, and where that local
// is in scope. The span may be too small, never too large.
func scopeOf(lang code.Language, n *code.Node) (span, bool) {
	for isPatternPart(n) {
		n = n.Parent
	}
	declaration := n.Parent
	switch lang {
	case code.Go:
		return goScope(n, declaration)
	case code.Python:
		return pythonScope(n, declaration)
	case code.Rust:
		return rustScope(n, declaration)
	case code.Java:
		return javaScope(n, declaration)
	}
	return scriptScope(n, declaration)
}

// isPatternPart reports whether a node is bound by whatever binds its parent.
func isPatternPart(n *code.Node) bool {
	switch n.Parent.Type {
	case "expression_list", "pattern_list", "tuple_pattern", "list_pattern", "array_pattern", "object_pattern", "rest_pattern",
		"reference_pattern", "ref_pattern", "mut_pattern", "slice_pattern", "struct_pattern", "field_pattern", "tuple_struct_pattern",
		"match_pattern", "inferred_parameters":
		return n.Field != "type" && n.Field != "condition"
	case "pair_pattern":
		return n.Field == "value"
	case "assignment_pattern":
		return n.Field == "left"
	}
	return false
}

func inside(n *code.Node) (span, bool) {
	if n == nil {
		return span{}, false
	}
	return span{n.Start, n.End()}, true
}

// fromEndOf is the scope of a statement's names: the rest of what holds it.
func fromEndOf(statement *code.Node) (span, bool) {
	return span{statement.End(), statement.Parent.End()}, true
}

func goScope(n, declaration *code.Node) (span, bool) {
	defines := n.Field == "left" && declaration.ChildOfType(":=") != nil
	switch {
	case defines && declaration.Is("range_clause"):
		return inside(declaration.Parent.Child("body"))
	case defines && declaration.Parent.Is("for_clause"):
		return span{declaration.End(), declaration.Parent.Parent.End()}, true
	case defines:
		return fromEndOf(declaration)
	case n.Field == "alias":
		return span{declaration.Child("value").End(), declaration.End()}, true
	case n.Field == "name" && declaration.Is("var_spec", "const_spec"):
		return fromEndOf(declaration.Within("var_declaration", "const_declaration"))
	case n.Field == "name" && declaration.Is("parameter_declaration", "variadic_parameter_declaration"):
		return inside(declaration.Parent.Parent.Child("body"))
	}
	return span{}, false
}

func pythonScope(n, declaration *code.Node) (span, bool) {
	switch {
	case n.Field == "left" && declaration.Is("for_in_clause"):
		// The first iterable is evaluated outside, so a use there must be bound there.
		comprehension := declaration.Parent
		if first := comprehension.ChildOfType("for_in_clause"); first == declaration && !words(first.Child("right").Source())[n.Text] && n.Is("identifier") {
			return inside(comprehension)
		}
		return inside(comprehension.Child("body"))
	case n.Field == "left" && declaration.Is("assignment", "for_statement"), declaration.Is("as_pattern_target"),
		n.Field == "name" && declaration.Is("named_expression"):
		body := n.Within("function_definition", "lambda").Child("body")
		if body.Holds(n) {
			return inside(body)
		}
	}
	return span{}, false
}

func rustScope(n, declaration *code.Node) (span, bool) {
	switch {
	case declaration.Is("closure_parameters"):
		return inside(declaration.Parent.Child("body"))
	case n.Field != "pattern":
	case declaration.Is("let_declaration"):
		return fromEndOf(declaration)
	case declaration.Is("for_expression"):
		return inside(declaration.Child("body"))
	case declaration.Is("match_arm"):
		return inside(declaration)
	case declaration.Is("let_condition") && declaration.Parent.Is("if_expression"):
		return inside(declaration.Parent.Child("consequence"))
	case declaration.Is("let_condition"):
		return inside(declaration.Parent.Child("body"))
	case declaration.Is("parameter"):
		// An attribute macro may give a parameter's name to the outside.
		owner := declaration.Parent.Parent
		if !slices.ContainsFunc(code.Attributes(owner), isRustMacro) && len(code.Attributes(declaration)) == 0 &&
			!slices.ContainsFunc(attributesAround(owner), isRustMacro) {
			return inside(owner.Child("body"))
		}
	}
	return span{}, false
}

func attributesAround(item *code.Node) []*code.Node {
	if block := item.Within("impl_item", "trait_item"); block != nil {
		return code.Attributes(block)
	}
	return nil
}

func isRustMacro(attribute *code.Node) bool {
	return !hasPrefix(attribute.Text, "#[inline", "#[cfg(", "#[allow(", "#[must_use", "#[doc", "#[cold]", "#[test]")
}

func javaScope(n, declaration *code.Node) (span, bool) {
	switch {
	case n.Field == "parameters" && declaration.Is("lambda_expression"):
		return inside(declaration.Child("body"))
	case n.Field != "name":
	case declaration.Is("variable_declarator") && declaration.Parent.Is("local_variable_declaration"):
		return span{declaration.End(), declaration.Parent.Parent.End()}, true
	case declaration.Is("enhanced_for_statement"):
		return inside(declaration.Child("body"))
	case declaration.Is("catch_formal_parameter"):
		return inside(declaration.Parent.Child("body"))
	case declaration.Is("resource"):
		return inside(declaration.Parent.Parent.Child("body"))
	case declaration.Is("formal_parameter"):
		// Frameworks bind by name to constructors, and to what is annotated.
		owner := declaration.Parent.Parent
		header := strings.ReplaceAll(owner.ChildOfType("modifiers").Source(), "@Override", "") + declaration.Parent.Text
		if !strings.Contains(header, "@") && owner.Is("method_declaration", "lambda_expression") {
			return inside(owner.Child("body"))
		}
	}
	return span{}, false
}

func scriptScope(n, declaration *code.Node) (span, bool) {
	if n.Field == "pattern" && declaration.Is("required_parameter", "optional_parameter") {
		if declaration.ChildOfType("accessibility_modifier", "readonly", "override_modifier", "decorator") != nil {
			return span{}, false
		}
		declaration = declaration.Parent
	}
	switch {
	case declaration.Is("formal_parameters"):
		return inside(declaration.Parent.Child("body"))
	case n.Field == "parameter", n.Field == "left" && declaration.Is("for_in_statement") && declaration.Child("kind") != nil:
		return inside(declaration.Child("body"))
	case n.Field == "name" && declaration.Is("variable_declarator"):
		return span{n.End(), declaration.Parent.Parent.End()}, true
	}
	return span{}, false
}
