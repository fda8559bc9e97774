package assertion

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Go's own testing package has no assertions. A test reports a failure where a condition holds.

var reportsFailure = lazy.Regexp(`^t\.(Errorf?|Fatalf?|Fail|FailNow)$`)

// isCheck reports whether a statement is an if that does nothing but fail its test.
func isCheck(n *ir.Node) bool {
	report := n.Kid(2).Kid(0)
	return n.Is(ir.If) && n.Kid(3) == nil && report.Is(ir.Call) && len(n.Kid(2).Kids) == 1 && reportsFailure().MatchString(report.Kid(0).Text)
}

// checked reads such an if. A variable of its own is replaced by its value.
func checked(n *ir.Node) (a Assertion) {
	switch test := n.Kid(1); {
	case !test.Is(ir.Binary):
		a = holds(test, false)
	case test.Name == "!=":
		a = equal(test.Kid(0), test.Kid(1))
	case test.Name == "==" && test.Kid(1).Is(ir.Null):
		a = Assertion{Subject: test.Kid(0), Outcome: Not + test.Kid(1).Name}
	}
	if a.Subject.Is(ir.Name) && strings.HasPrefix(a.Subject.Name, "err") && (a.IsNull() || strings.HasPrefix(a.Outcome, Not)) {
		a.Outcome = map[bool]string{true: Succeeds, false: Fails}[a.IsNull()]
	}
	own := n.Kid(0)
	if own == nil {
		return a
	} else if !own.Declares() || !own.Kid(0).Is(ir.Name) || !isVariable(a.Subject, own.Kid(0).Name) {
		return Assertion{}
	}
	a.Subject, a.sides = own.Kid(1), nil
	return a
}
