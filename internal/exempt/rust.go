package exempt

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// rustErr stands for the callee of a string that becomes a Rust error.
const rustErr = "Err!"

// isRustErr reports whether a string is the text of an Err that is being
// returned, and not of one that is compared or passed on.
func isRustErr(n *code.Node) bool {
	if !n.Is("string_literal") {
		return false
	}
	switch parent := n.Parent; {
	case parent.Is("token_tree") && parent.Parent.Child("macro").Source() == "format" && n.Sibling(-1) == parent.Children[0]:
		n = parent.Parent
	case parent.Is("arguments") && parent.Parent.Child("function").Source() == "String::from":
		n = parent.Parent
	}
	if method := n.Parent; method.Is("field_expression") && method.Field == "function" &&
		oneOf(method.Child("field").Source(), "to_string to_owned into") {
		n = method.Parent
	}
	call := n.Parent.Parent
	return n.Parent.Is("arguments") && call.Child("function").Source() == "Err" &&
		call.Parent.Is("return_expression", "block", "match_arm", "try_expression")
}

// isAssertMessage reports whether a string in a macro's tokens follows the
// operands of an assertion.
func isAssertMessage(n *code.Node) bool {
	operands := 0
	switch strings.TrimPrefix(n.Parent.Parent.Child("macro").Source(), "debug_") {
	case "assert":
		operands = 1
	case "assert_eq", "assert_ne":
		operands = 2
		if n.Parent.ChildOfType("<", "|") != nil { // a comma may be a type's or a closure's
			return false
		}
	default:
		return false
	}
	for _, token := range n.Parent.Children {
		if token == n {
			break
		}
		if token.Is(",") {
			operands--
		}
	}
	return operands == 0 && n.Sibling(-1).Is(",") && n.Sibling(1).Is(",", ")")
}

// comparedStrings lists the strings that a Rust file matches or compares with.
// An error that is a string needs no conversion first, so any of them may be
// looked for in one.
func comparedStrings(root *code.Node) []string {
	var found []string
	root.Walk(func(n *code.Node) bool {
		if !n.Is("string_literal") {
			return true
		}
		if text := strings.Trim(n.Text, `"`); len(text) > 2 && !isRustErr(n) && isCompared(n) {
			found = append(found, text)
		}
		return false
	})
	return found
}

func isCompared(n *code.Node) bool {
	for up := n.Parent; up != nil && !up.Is("block"); up = up.Parent {
		if strings.HasSuffix(up.Type, "_pattern") || up.Is("binary_expression", "let_condition", "const_item", "static_item") ||
			up.Child("macro").Source() == "matches" ||
			oneOf(up.Child("function").Child("field").Source(), "contains starts_with ends_with strip_prefix strip_suffix find eq") {
			return true
		}
	}
	return false
}

// rustConstants returns the names that a file declares or imports, and that a pattern
// would compare with instead of binding.
func rustConstants(root *code.Node) map[string]bool {
	names := map[string]bool{}
	root.Walk(func(n *code.Node) bool {
		if n.Is("const_item", "static_item", "struct_item", "enum_variant") {
			names[n.Child("name").Source()] = true
		} else if n.Is("use_declaration") {
			for _, name := range usedNames(n.Text) {
				names[name] = true
			}
		}
		return true
	})
	return names
}
