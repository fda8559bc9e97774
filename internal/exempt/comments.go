package exempt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// comment erases a comment, unless a compiler, linter or test runner reads it.
func (r *reducer) comment(n *code.Node) *form {
	text := strings.TrimRight(n.Text, "\r\n")
	if r.isPlainComment(n) {
		r.erase(comments, strings.TrimSpace(text))
		if examples := r.rustExamples(text); examples != "" {
			return &form{kind: n.Type, text: examples}
		}
		return nil
	}
	f := &form{kind: n.Type, text: text}
	// For some directives, the place is part of the meaning.
	switch {
	case strings.HasPrefix(text, "#!"):
		f.text = fmt.Sprint(n.Start, n.Text)
	case strings.Contains(text, "coding"):
		f.line = fmt.Sprint(n.Line <= 2)
	case r.lang == code.Go:
		after := strings.TrimPrefix(strings.TrimLeft(r.src[n.End():], " \t\r"), "\n")
		f.line = fmt.Sprint(n.Start == 0 || r.src[n.Start-1] == '\n', strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n"))
	}
	return f
}

func (r *reducer) isPlainComment(n *code.Node) bool {
	return n.IsComment() && !r.keepComments && !isDirective(strings.TrimRight(n.Text, "\r\n")) && !r.isRun(n)
}

// uncommented returns a node's children without the plain comments.
func (r *reducer) uncommented(n *code.Node) []*code.Node {
	return slices.DeleteFunc(slices.Clone(n.Children), r.isPlainComment)
}

// eraseComments accounts for the comments between brackets that the form drops.
func (r *reducer) eraseComments(n *code.Node) {
	for _, child := range n.Children {
		if child.IsComment() {
			r.erase(comments, strings.TrimSpace(child.Text))
		}
	}
}

// isRun reports whether a comment is the output that a Go example must give, or
// holds a Java escape, which can end it.
func (r *reducer) isRun(n *code.Node) bool {
	return r.lang == code.Go && r.isTest && strings.HasPrefix(n.Within("function_declaration").Child("name").Source(), "Example") ||
		r.lang == code.Java && strings.Contains(n.Text, `\u`)
}

// rustExamples returns the lines of a doc comment that run as a test.
func (r *reducer) rustExamples(comment string) string {
	if r.lang != code.Rust || !hasPrefix(comment, "///", "//!", "/**", "/*!") {
		return ""
	}
	var examples strings.Builder
	for line := range strings.Lines(comment) {
		fence := hasAny(line, "```", "~~~")
		r.inFence = r.inFence != fence
		if fence || r.inFence || hasPrefix(line, "///     ", "//!     ") {
			examples.WriteString(line)
		}
	}
	return examples.String()
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func (r *reducer) importsC() bool {
	found := false
	for _, declaration := range r.root.Children {
		found = found || declaration.Is("import_declaration") && hasAny(declaration.Text, `"C"`, "`C`")
	}
	return found
}

// directiveStart matches the shapes that tools give their comments: a tool's
// name and a colon with no space after it, or a sign before the first word.
var directiveStart = lazy.Regexp(`^(#!|//(export|extern|line|sys|sysnb) |//[#@]|/\*line |/// *<(reference|amd)|` +
	`(//|#|/\*\*?) *([a-z][\w.-]*:[\w=-]|[+$@#][A-Za-z_]|(type|pragma|fmt|cython|distutils|language|renovate|syntax|yaml-language-server): |globals? [\w$]+ *([,:]|\*/)))`)

// commandStart matches the comments that a scheduler, bundler, notebook or deployer runs:
// a word in capitals or a sign that touches the marker, a notebook's magic, or JSON.
var commandStart = lazy.Regexp(`^((//|#)([A-Z][A-Z_]+\b|[=>|$] *-?[a-z])|# *(%[%a-z]|![a-z]|\{ *"|MAGIC\b|COMMAND -|DBTITLE |Databricks notebook))|` +
	`(?m:^[ \t/]*\*= *[a-z])`)

// documentationTag matches the JSDoc and Javadoc tags that only describe.
var documentationTag = lazy.Regexp(`^@(param|returns?|throws|exception|see|since|author|version|link|linkplain|code|literal|value|` +
	`type|typedef|template|typeParam|property|prop|callback|example|remarks|description|summary|todo|default|` +
	`inheritDoc|inheritdoc|apiNote|implNote|implSpec|category|file|fileoverview|module|deprecated|import|satisfies)$`)

func isDirective(comment string) bool {
	if hasAny(strings.ToLower(comment), "nolint", "noqa", "nosec", "nosonar", "nosemgrep", "nopmd", "noinspection", "eslint", "tslint",
		"pylint:", "pyright:", "mypy:", "ruff:", "flake8:", "isort:", "yamllint ", "checkstyle", "lint-ignore", "lint-disable", "biome-ignore",
		"prettier-ignore", "fmt-ignore", "istanbul ignore", "c8 ignore", "v8 ignore", "type: ignore", "pragma:", "gitleaks:",
		"coding:", "coding=", "-*-", "__pure__", "__no_side_effects__", "sourcemappingurl", "do not edit", "codeql[", "lgtm[", "zizmor:") ||
		strings.Contains(comment, "webpack") && strings.Contains(comment, ":") {
		return true
	}
	if commandStart().MatchString(comment) && !hasPrefix(strings.TrimLeft(comment, "/#"), "TODO", "FIXME", "NOTE", "XXX", "HACK") {
		return true
	}
	tagged := false
	for word := range strings.FieldsSeq(comment) {
		if word = strings.TrimLeft(word, "/*"); len(word) > 1 && word[0] == '@' && strings.HasPrefix(comment, "/*") {
			if tagged = true; !documentationTag().MatchString(word) {
				return true
			}
		}
	}
	return !tagged && directiveStart().MatchString(comment)
}

func holdsDirective(n *code.Node) bool {
	found := false
	n.Walk(func(c *code.Node) bool {
		found = found || c.IsComment() && isDirective(c.Text)
		return !found
	})
	return found
}

// isDocstring accepts a Python docstring that nothing runs or reads. A
// decorator may read it: that is how commands and a model's tools get their help.
func (r *reducer) isDocstring(n *code.Node) bool {
	if r.lang != code.Python || r.keepDocstrings || !n.Is("expression_statement") || len(n.Children) != 1 ||
		!n.Children[0].Is("string") || !hasPrefix(n.Text, `"`, "'", `r"`, "r'") {
		return false
	}
	owner := n.Parent.Parent
	return n.Sibling(-1) == nil && (owner == nil || owner.Is("class_definition", "function_definition") && !isDecorated(owner))
}

func (r *reducer) docstring(n *code.Node) *form {
	r.erase(comments, strings.Join(strings.Fields(strings.Trim(n.Text, `"'`)), " "))
	// Examples are doctests, and a body cannot be empty.
	if examples := doctests(n.Text); examples != "" || n.Parent.Is("block") && n.Sibling(1) == nil {
		return &form{kind: "docstring", text: examples}
	}
	return nil
}

// doctests returns each example of a docstring, from its prompt to a blank line.
func doctests(docstring string) string {
	var examples strings.Builder
	inExample := false
	for line := range strings.Lines(docstring) {
		if inExample = strings.Contains(line, ">>>") || inExample && strings.TrimSpace(line) != ""; inExample {
			examples.WriteString(line)
		}
	}
	return examples.String()
}

// isDecorated reports whether a Python definition is handed to a decorator
// that might look at it.
func isDecorated(definition *code.Node) bool {
	if !definition.Parent.Is("decorated_definition") {
		return isHandedOn(definition)
	}
	for _, c := range definition.Parent.Children {
		name := c.Text[strings.LastIndexAny(c.Text, "@.")+1:]
		if c.Is("decorator") && !oneOf(strings.TrimSpace(name),
			"staticmethod classmethod property setter abstractmethod override overload final cached_property contextmanager") {
			return true
		}
	}
	return false
}

// isHandedOn reports whether a module gives one of its definitions to a call as it loads,
// which is all that a decorator does.
func isHandedOn(definition *code.Node) (handed bool) {
	if !definition.Parent.Is("module") {
		return false
	}
	name := definition.Child("name").Source()
	for _, statement := range definition.Parent.Children {
		if statement.Is("expression_statement") && strings.Contains(statement.Text, name) {
			statement.Walk(func(n *code.Node) bool {
				handed = handed || n.Is("identifier") && n.Text == name && n.Field != "function" && n.Field != "attribute" && n.Within("argument_list") != nil
				return !handed
			})
		}
	}
	return handed
}
