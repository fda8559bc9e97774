package exempt

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// errorReaders are the ways in which a file gets at an error's text.
var errorReaders = []string{".Error()", "recover()", ".message", "{message", "{ message", "getMessage()", ".Message()", "str(e", ".args[0]", "to_string()", "filterwarnings("}

// soughtTexts lists, in lower case, the texts that a file may look for in an error's.
// A message that holds one is control flow.
func soughtTexts(src string, root *code.Node) []string {
	if !hasAny(src, errorReaders...) {
		return nil
	}
	found := soughtInLines(src)
	root.Walk(func(n *code.Node) bool {
		switch {
		case n.Is("regex_pattern"):
			found = append(found, longestPlainRun(n.Text))
		case isString(n) && isSought(n):
			found = append(found, strings.Trim(strings.TrimPrefix(n.Text, "r"), "\"'`"))
		}
		return true
	})
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return slices.DeleteFunc(found, func(text string) bool { return len(text) < 3 })
}

// soughtInLines lists the strings on lines that both read an error's text and test something.
// It sees into macros, which have no tree.
func soughtInLines(src string) (found []string) {
	for line := range strings.Lines(src) {
		if !hasAny(line, errorReaders...) ||
			!hasAny(strings.ToLower(line), "==", "!=", " in ", "contains", "includes", "with(", "equals", "match", "hasprefix", "hassuffix") {
			continue
		}
		for at := strings.IndexAny(line, `"'`); at >= 0; at = strings.IndexAny(line, `"'`) {
			text := quoted(line[at:], false)
			found, line = append(found, strings.Trim(text, `"'`)), line[at+len(text):]
		}
	}
	return found
}

// isSought reports whether a string is compared with another, searched for, or is a
// sentence that a variable keeps for such a use.
func isSought(n *code.Node) bool {
	user := n.Parent
	if user.Is("expression_list", "keyword_argument", "case_pattern") {
		user = user.Parent
	}
	switch {
	case user.Is("comparison_operator", "expression_case", "switch_case", "switch_label", "case_clause"):
		return true
	case user.Is("binary_expression"):
		return user.Child("operator").Is("==", "!=", "===", "!==")
	case user.Is("const_spec", "variable_declarator", "assignment"):
		return strings.Contains(n.Text, " ")
	case user.Is("arguments", "argument_list"):
		callee := strings.ToLower(code.LastName(user.Parent.Child("function").Source() + user.Parent.Child("name").Source()))
		return oneOf(callee, `contains includes startswith endswith hasprefix hassuffix equals equalfold equalsignorecase
			index indexof find match matches search filterwarnings`)
	}
	return false
}

// longestPlainRun returns the longest stretch of a pattern that has only letters and spaces.
func longestPlainRun(pattern string) (longest string) {
	for run := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r != ' ' && (r|0x20 < 'a' || r|0x20 > 'z') }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}
