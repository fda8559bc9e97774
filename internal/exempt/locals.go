package exempt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// renameable numbers the locals of a function in order of appearance, and maps
// each use to its number. A name gets one only if every use of it in the
// function is certainly a local's; giving all those uses one fresh name then
// changes what none of them refers to.
func renameable(lang code.Language, fn *code.Node, constants map[string]bool) map[*code.Node]string {
	uses, unsure := map[string][]*code.Node{}, map[string]bool{"_": true}
	var order []string
	reflects := false
	fn.Walk(func(n *code.Node) bool {
		switch {
		case n.Is("identifier") && !isMemberName(n):
			if uses[n.Text] = append(uses[n.Text], n); len(uses[n.Text]) == 1 {
				order = append(order, n.Text)
			}
			unsure[n.Text] = unsure[n.Text] || mayBeMoreThanALocal(lang, n, fn)
			reflects = reflects || oneOf(n.Text, "eval exec locals vars currentframe _getframe")
		case strings.HasPrefix(n.Type, "shorthand_"):
			unsure[n.Text] = true
		case lang.IsScript() && n.Is("with_statement"):
			reflects = true
		case isVerbatim(n), isString(n) && usesNames(lang, n):
			for word := range words(n.Text) {
				unsure[word] = true
			}
		}
		return true
	})
	if reflects {
		return nil
	}
	locals, count := map[*code.Node]string{}, 0
	for _, name := range order {
		if !unsure[name] && !constants[name] && !leaksName(lang, uses[name]) && allBound(lang, uses[name], fn) {
			count++
			for _, use := range uses[name] {
				locals[use] = "local " + strconv.Itoa(count)
			}
		}
	}
	return locals
}

// leaksName reports whether a JavaScript local gives its name to a function or
// class, and is then used in a way that could read it: any way but a call.
func leaksName(lang code.Language, uses []*code.Node) bool {
	return lang.IsScript() && slices.ContainsFunc(uses, namesAFunction) &&
		slices.ContainsFunc(uses, func(n *code.Node) bool {
			declares := n.Field == "name" || n.Field == "left" && n.Parent.Parent.Is("expression_statement")
			return !declares && n.Field != "function"
		})
}

func namesAFunction(n *code.Node) bool {
	if !oneOf(n.Field, "name left pattern") || n.Parent.Is("binary_expression") {
		return false
	}
	value := cmp.Or(n.Parent.Child("value"), n.Parent.Child("right"))
	for value.Is("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion") {
		parts := value.Parts()
		if value.Is("type_assertion") {
			parts = parts[1:]
		}
		value = parts[0]
	}
	return value.Is("arrow_function", "function_expression", "generator_function", "class")
}

// usesNames reports whether a string may name a variable: Rust's "{name}", or
// the "@name" of a pandas query.
func usesNames(lang code.Language, literal *code.Node) bool {
	return lang == code.Rust && strings.Contains(literal.Text, "{") || lang == code.Python && strings.Contains(literal.Text, "@")
}

// isMemberName reports whether an identifier names a field, method or keyword
// argument, in the grammars that have no separate node for those.
func isMemberName(n *code.Node) bool {
	switch parent := n.Parent; n.Field {
	case "attribute", "field":
		return true
	case "name":
		return parent.Is("keyword_argument", "method_invocation")
	}
	return n.Parent.Is("token_tree", "method_reference") && n.Sibling(-1).Is(".", "::")
}

// mayBeMoreThanALocal reports whether an identifier's spelling may matter.
func mayBeMoreThanALocal(lang code.Language, n, fn *code.Node) bool {
	parent := n.Parent
	switch {
	case lang == code.Go: // the key of a composite literal may be a field
		return parent.Is("literal_element") && parent.Sibling(1).Is(":")
	case lang == code.Rust && parent.Is("token_tree"):
		for parent.Is("token_tree") {
			parent = parent.Parent
		}
		return !isPlainMacro(parent) || strings.Contains(parent.Text[len(parent.Child("macro").Text)+1:], "!") ||
			n.Sibling(1).Is(":", "::", "=", "!") || n.Sibling(-1).Is("{", ",") && strings.HasPrefix(n.Parent.Text, "{") ||
			isMessageMacro(parent) && !parent.ChildOfType("token_tree").Children[1].Is("string_literal")
	case lang == code.Rust: // a capital makes a pattern a constant
		return n.Text[0] < '_' || parent.Is("shorthand_field_initializer", "scoped_identifier", "macro_invocation", "label", "lifetime") ||
			n.Within("function_item") != fn
	case lang == code.Python:
		inner := n.Within("class_definition")
		return inner != nil && fn.Holds(inner) || parent.Is("global_statement", "nonlocal_statement", "dotted_name", "aliased_import") ||
			n.Field == "name" && !parent.Is("named_expression") || isPythonParameter(n)
	case lang == code.Java:
		inner := n.Within("class_body")
		return inner != nil && fn.Holds(inner) || parent.Is("switch_label", "element_value_pair")
	}
	return strings.HasPrefix(parent.Type, "jsx_") && !parent.Is("jsx_expression")
}

// isPythonParameter matters because a caller may pass any parameter by name.
func isPythonParameter(n *code.Node) bool {
	holder := n.Parent
	if holder.Is("list_splat_pattern", "dictionary_splat_pattern") {
		holder = holder.Parent
	}
	return holder.Is("parameters", "lambda_parameters", "typed_parameter")
}

// A span is the range of offsets in which a declaration is in scope.
type span struct{ start, end int }

// maxUses bounds the quadratic search of allBound.
const maxUses = 2000

func allBound(lang code.Language, uses []*code.Node, fn *code.Node) bool {
	if len(uses) > maxUses {
		return false
	}
	var scopes []span
	var references []*code.Node
	for _, use := range uses {
		if scope, declares := scopeOf(lang, use); declares && fn.Start <= scope.start && scope.end <= fn.End() {
			scopes = append(scopes, scope)
		} else {
			references = append(references, use)
		}
	}
	for _, reference := range references {
		bound := false
		for _, scope := range scopes {
			bound = bound || scope.start <= reference.Start && reference.End() <= scope.end
		}
		if !bound {
			return false
		}
	}
	return len(scopes) > 0
}
