package exempt

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// maySwitchOff reports whether an added test could stand in for one that its class inherits.
// The base is out of sight, so the new one must check something, and neither skip nor override.
func maySwitchOff(test *code.Node) bool {
	if !inherits(test.Parent.Parent) {
		return false
	}
	checks, skips := false, false
	test.Walk(func(n *code.Node) bool {
		if n.Is("identifier", "assert", "return") {
			word := strings.ToLower(n.Text)
			checks = checks || hasPrefix(word, "assert", "verify", "raises")
			skips = skips || hasPrefix(word, "skip", "xfail", "expectedfailure", "disabled", "enabled", "ignore", "assum", "return") || word == "override"
		}
		return true
	})
	return skips || !checks
}

// inherits reports whether a Python or Java class has a base that may hold tests.
func inherits(class *code.Node) bool {
	return class.ChildOfType("superclass", "super_interfaces", "extends_interfaces") != nil ||
		slices.ContainsFunc(class.Child("superclasses").Parts(), func(base *code.Node) bool {
			return !oneOf(base.Text, "object TestCase unittest.TestCase")
		})
}
