package exempt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// isTestTable accepts a Go literal that is assigned to a name such as tests, and whose rows
// are only ever run. A row in any other list may be an expectation, or an exception.
func isTestTable(literal *code.Node) bool {
	if !literal.Is("composite_literal") || !literal.Child("type").Is("slice_type", "map_type") {
		return false
	}
	if literal.Parent.Is("range_clause") {
		return holds(literal.Child("type"), "struct_type") && canFail(literal.Parent.Parent.Child("body"))
	}
	owner := literal.Parent.Parent
	name := cmp.Or(owner.Child("left"), owner.Child("name"))
	return oneOf(strings.ToLower(name.Source()), "tests cases testcases tcs tts scenarios") &&
		everyMention(owner.Within("block", "source_file"), name, runsRows)
}

// runsRows reports whether a table's name stands in a loop over it, or in a call, that can fail a test.
func runsRows(table *code.Node) bool {
	user := table.Within("for_statement", "call_expression")
	if user.Is("for_statement") {
		return user.ChildOfType("range_clause").Child("right").Source() == table.Text && canFail(user.Child("body"))
	}
	return canFail(user)
}

// canFail reports whether Go code fails a test, starts one, or hands t to a helper.
func canFail(n *code.Node) (fails bool) {
	n.Walk(func(c *code.Node) bool {
		if c.Is("call_expression") {
			receiver, method, _ := strings.Cut(c.Child("function").Text, ".")
			fails = fails || oneOf(receiver, "t b tb s suite") && hasPrefix(method, "Run", "Error", "Fatal", "Fail", "Equal", "Require", "Assert") ||
				slices.ContainsFunc(c.Child("arguments").Parts(), func(argument *code.Node) bool { return argument.Text == "t" })
		}
		return !fails
	})
	return fails
}
