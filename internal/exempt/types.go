package exempt

import (
	"maps"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// isOnlyTyping reports whether a node is there for a type checker alone. In Go,
// Rust and Java, types decide what runs, so none is.
func (r *reducer) isOnlyTyping(n *code.Node) bool {
	switch r.lang {
	case code.TypeScript, code.TSX:
		return !r.keepTypes && isErasedTypeScript(n) && !holdsDirective(n)
	case code.Python:
		return r.typing.isOnlyTyping(n) && !holdsDirective(n)
	}
	return false
}

func isErasedTypeScript(n *code.Node) bool {
	switch n.Type {
	case "type_annotation", "type_predicate_annotation", "asserts_annotation", "type_parameters", "type_arguments",
		"interface_declaration", "type_alias_declaration", "implements_clause", "function_signature", "method_signature",
		"abstract_method_signature", "index_signature":
		return true
	case "ambient_declaration":
		return !holds(n, "enum_declaration") // a constant enum's values are copied into the code
	case "import_statement", "import_specifier", "export_specifier":
		return n.ChildOfType("type") != nil
	case "export_statement":
		declaration := n.Child("declaration")
		return n.ChildOfType("type") != nil || declaration != nil && isErasedTypeScript(declaration)
	case "?", "!":
		return n.Parent.Is("optional_parameter", "public_field_definition", "variable_declarator")
	case "accessibility_modifier", "override_modifier", "readonly":
		// On a constructor's parameter, one of these makes a field.
		return n.Parent.Is("public_field_definition", "method_definition")
	}
	return false
}

// pythonTyping knows which annotations of a file have no effect. Those of a
// class's fields or a decorated function are read by dataclasses and web
// frameworks, and one with an unbound name raises.
type pythonTyping struct {
	introspects bool           // the file reads annotations
	lazy        bool           // annotations are not evaluated
	bound       map[string]int // module-level names, to where they are bound
	used        map[string]bool
}

func newPythonTyping(src string, root *code.Node) *pythonTyping {
	t := &pythonTyping{
		introspects: hasAny(src, "get_type_hints", "__annotations__", "get_annotations", "signature(", "typer", "fastapi", "cython"),
		bound:       map[string]int{}, used: map[string]bool{},
	}
	for _, statement := range root.Children {
		if statement.Is("future_import_statement") && strings.Contains(statement.Text, "annotations") {
			t.lazy = true
		}
		for _, name := range boundBy(statement) {
			if _, ok := t.bound[name]; !ok {
				t.bound[name] = statement.End()
			}
		}
	}
	root.Walk(func(n *code.Node) bool {
		if n.Is("identifier") {
			t.used[n.Text] = true
		} else if n.Is("string") && n.Within("type") != nil {
			maps.Copy(t.used, words(n.Text)) // whatever reads a field's annotation looks these up
		}
		return !t.isTypingImport(n) && !t.isIdleAnnotation(n) && !isTypeCheckingBlock(n)
	})
	return t
}

// boundBy lists the names that a Python import, class or assignment binds.
func boundBy(statement *code.Node) []string {
	var names []string
	if statement.Is("decorated_definition") {
		statement = statement.Child("definition")
	}
	if statement.Is("expression_statement") {
		return []string{statement.Children[0].Child("left").Source()}
	}
	for _, c := range statement.Children {
		if c.Field == "name" {
			names = append(names, importedName(c))
		}
	}
	return names
}

func importedName(n *code.Node) string {
	if alias := n.Child("alias"); alias != nil {
		return alias.Text
	}
	first, _, _ := strings.Cut(n.Text, ".")
	return first
}

func (t *pythonTyping) isOnlyTyping(n *code.Node) bool {
	switch {
	case n.Is(":", "->"):
		return t.isIdleAnnotation(n.Sibling(1))
	case n.Field == "name" && t.isTypingImport(n.Parent):
		return !t.used[importedName(n)]
	case n.Is("import_statement"):
		return n.Text == "import typing" && !t.used["typing"]
	case isTypeCheckingBlock(n):
		return !t.introspects
	}
	return t.isIdleAnnotation(n)
}

func (t *pythonTyping) isTypingImport(n *code.Node) bool {
	return t != nil && n.Is("import_from_statement") && oneOf(n.Child("module_name").Source(), "typing collections.abc")
}

// isTypeCheckingBlock accepts a module's "if TYPE_CHECKING:", which never runs.
func isTypeCheckingBlock(n *code.Node) bool {
	return n.Is("if_statement") && n.Parent.Is("module") && n.Child("alternative") == nil &&
		oneOf(n.Child("condition").Source(), "TYPE_CHECKING typing.TYPE_CHECKING") &&
		!hasAny(n.Parent.Text, "TYPE_CHECKING =", "as TYPE_CHECKING")
}

func (t *pythonTyping) isIdleAnnotation(n *code.Node) bool {
	if t.introspects || !n.Is("type") || n.Field != "type" && n.Field != "return_type" || holds(n, "call", "named_expression") {
		return false
	}
	owner := n.Within("function_definition", "class_definition")
	if n.Parent.Is("assignment") {
		return n.Parent.Child("right") != nil && (owner.Is("function_definition") || owner == nil && t.evaluates(n))
	}
	return owner.Is("function_definition") && !isDecorated(owner) && t.evaluates(n)
}

// evaluates reports whether every name in an annotation is bound by then, and no quoted
// one is joined to another with |.
func (t *pythonTyping) evaluates(annotation *code.Node) bool {
	ok := true
	annotation.Walk(func(n *code.Node) bool {
		if n.Is("identifier") && n.Field != "attribute" && !oneOf(n.Text, pythonTypes) {
			end, bound := t.bound[n.Text]
			ok = ok && bound && end <= n.Start
		} else if n.Is("string") {
			ok = ok && !n.Parent.Is("binary_operator") && !n.Parent.Parent.Is("union_type")
		}
		return ok
	})
	return ok || t.lazy
}

const pythonTypes = `int float complex bool str bytes bytearray memoryview list dict set frozenset tuple type object
	range slice Exception BaseException`
