package exempt

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// A reducer turns one side of an edit into its form. Whatever no rule names is
// kept, the text between a node's children included.
type reducer struct {
	path, src string
	lang      code.Language
	root      *code.Node
	isTest    bool
	// erased holds, by reason, the text that the form no longer has.
	erased map[string][]string

	functions  map[*code.Node]bool
	inFunction bool
	inFence    bool                  // Rust: within a doc comment's code block
	locals     map[*code.Node]string // each use of a local, to its placeholder
	constants  map[string]bool       // Rust: names that no pattern binds
	indents    map[int]string        // Python: the offset of a line's first token, to its indentation

	keepComments, keepDocstrings, keepTypes bool
	typing                                  *pythonTyping
	sought                                  []string // strings that the file looks for in its errors
	compared                                []string // Rust: strings that it looks for in anything
}

func newReducer(path, src string, root *code.Node) *reducer {
	r := &reducer{
		path: path, src: src, lang: code.LanguageOf(path), root: root, isTest: code.IsTestFile(path),
		erased: map[string][]string{}, functions: map[*code.Node]bool{},
	}
	for _, f := range code.Functions(r.lang, root) {
		r.functions[f.Node] = true
	}
	r.sought = soughtTexts(src, root)
	switch r.lang {
	case code.Go:
		r.keepComments = r.importsC()
	case code.Rust:
		r.compared, r.constants = comparedStrings(root), rustConstants(root)
	case code.Python:
		r.indents, r.typing = pythonIndents(src, root), newPythonTyping(src, root)
		r.keepComments = strings.Contains(src, "# /// ")
		r.keepDocstrings = hasAny(src, "__doc__", "getdoc", "docopt", "ply.", "from ply")
	case code.TypeScript, code.TSX:
		// Decorators can read types at run time, and a test can assert them.
		r.keepTypes = holds(root, "decorator") || code.ServesTests(path) || strings.Contains(path, ".test-d.")
	}
	return r
}

func holds(root *code.Node, nodeTypes ...string) bool {
	found := false
	root.Walk(func(n *code.Node) bool {
		found = found || n.Is(nodeTypes...)
		return !found
	})
	return found
}

// everyMention reports whether all the uses of a declared name within a scope pass a test.
// A format string that holds {name} is one of them.
func everyMention(scope, name *code.Node, passes func(*code.Node) bool) bool {
	all := true
	scope.Walk(func(n *code.Node) bool {
		if n.Is("identifier", "shorthand_property_identifier") && n.Text == name.Text && !name.Holds(n) ||
			isString(n) && hasAny(n.Text, "{"+name.Text+"}", "{"+name.Text+":") {
			all = all && passes(n)
		}
		return all && strings.Contains(n.Text, name.Text)
	})
	return all
}

func (r *reducer) erase(reason, text string) { r.erased[reason] = append(r.erased[reason], text) }

func (r *reducer) file() *form {
	f := &form{text: strings.TrimSpace(r.src[:r.root.Start] + r.src[r.root.End():])}
	r.addParts(f, r.root)
	return f
}

// reduce returns a node's form, or nil if all of it is trivia.
func (r *reducer) reduce(n *code.Node) *form {
	line := ""
	if !n.Is("block") {
		line = r.indents[n.Start]
		delete(r.indents, n.Start)
	}
	if r.functions[n] {
		r.inFunction, r.locals = true, renameable(r.lang, n, r.constants)
		defer func() { r.inFunction, r.locals = false, nil }()
	}
	f := r.shape(n)
	if f == nil && line != "" && !n.Parent.Is("module", "block") {
		f = &form{} // a line cannot break here
	}
	if f != nil {
		f.field, f.node = n.Field, n
		f.line = line + f.line
	}
	return f
}

func (r *reducer) shape(n *code.Node) *form {
	switch {
	case n.IsComment():
		return r.comment(n)
	case r.isDocstring(n):
		return r.docstring(n)
	case r.isOnlyTyping(n):
		r.erase(types, strings.Join(strings.Fields(n.Text), ""))
		return nil
	case r.isIdlePunctuation(n):
		return nil
	case isString(n):
		return r.literal(n)
	case r.locals[n] != "":
		r.erase(renames, n.Text)
		return &form{kind: n.Type, text: r.locals[n]}
	case len(n.Children) == 0 || isVerbatim(n):
		return r.token(n)
	case n.Is("jsx_element"):
		return r.markup(n)
	}
	if inner := r.wrapped(n); inner != nil {
		return r.reduce(inner)
	}
	f := &form{kind: n.Type}
	r.addParts(f, n)
	return r.tidy(f, n)
}

func (r *reducer) addParts(f *form, n *code.Node) {
	at := n.Start
	for i, child := range n.Children {
		r.addGap(f, r.src[at:max(at, child.Start)])
		if i > 0 && n.Is("token_tree") && at == child.Start && isOperator(n.Children[i-1]) && isOperator(child) {
			f.parts = append(f.parts, &form{kind: "joined"}) // a macro tells < < from <<
		}
		if part := r.reduce(child); part != nil {
			f.parts = append(f.parts, part)
		}
		at = child.End()
	}
	r.addGap(f, r.src[at:max(at, n.End())])
	if r.lang == code.Rust {
		attachAttributes(f)
	}
	sortImports(f, r.lang)
}

// attachAttributes makes Rust's attributes part of the item that they stand
// before, so that nothing can come between the two.
func attachAttributes(f *form) {
	var parts, waiting []*form
	for _, part := range f.parts {
		if part.kind == "attribute_item" {
			waiting = append(waiting, part)
			continue
		}
		part.parts = append(waiting, part.parts...)
		parts, waiting = append(parts, part), nil
	}
	f.parts = append(parts, waiting...)
}

// addGap keeps text that the grammar matched without giving it a node.
func (r *reducer) addGap(f *form, gap string) {
	blank := " \t\r\n"
	if r.lang == code.Python {
		blank += `\`
	}
	if gap = strings.Trim(gap, blank); gap != "" {
		f.parts = append(f.parts, &form{text: gap})
	}
}

func isOperator(n *code.Node) bool {
	return !n.Named && n.Text != "" && strings.Trim(n.Text, "+-*/%^!&|=<>.:#$?@~") == ""
}

// isVerbatim reports whether every byte of the node counts, spaces too.
func isVerbatim(n *code.Node) bool {
	return n.Is("regex", "template_literal_type", "format_specifier", "macro_definition") ||
		n.Is("interpolation") && n.ChildOfType("=") != nil ||
		n.Is("macro_invocation") && strings.HasSuffix(n.Child("macro").Source(), "stringify")
}
