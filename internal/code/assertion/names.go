package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// resolve reads an equality again with the value of a variable in its place. Failing that,
// a constant or an input of the subject will do as an outcome.
func (s Scene) resolve(a Assertion) Assertion {
	for i, side := range a.sides {
		other := a.sides[1-i]
		if value := s.valueOf(side); value != nil && s.valueOf(other) == nil {
			resolved := equal(other, value)
			resolved.Line = a.Line
			return resolved
		} else if other.Is(ir.Call, ir.Member) && !s.isConstant(other) && (s.isConstant(side) || side.Is(ir.Name) && s.isInputOf(other, side.Name)) {
			return Assertion{Subject: other, Outcome: side.Text, IsNamed: true, Line: a.Line}
		}
	}
	return a
}

// valueOf returns the written value of a variable that nothing can have changed, or nil.
func (s Scene) valueOf(n *ir.Node) *ir.Node {
	isUsed := false
	for _, step := range slices.Backward(s.steps) {
		if _, isAsserted := s.asserted[step]; !n.Is(ir.Name) || isAsserted || !walk.Mentions(step.Text, n.Name) {
			continue
		}
		if value := step.Kid(1); (step.Declares() || step.Is(ir.Assign) && step.Name == "=") && step.Kid(0).Sum == n.Sum && value != nil {
			if _, isText := textOf(value); isWritten(value) && (isText || isScalar(value) || !isUsed) {
				return value
			}
			return nil
		} else if isUsed = true; ir.Bindings(step)[n.Name] > 0 {
			return nil
		}
	}
	return nil
}

var constantPath = lazy.Regexp(`^(\w+(\.|::))*[A-Z]\w*$`)

// isConstant reports whether an expression is named as one, and is no field of a variable of the test.
func (s Scene) isConstant(n *ir.Node) bool {
	root, _, isField := strings.Cut(n.Text, ".")
	return constantPath().MatchString(n.Text) && (!isField || !s.binds(root) && ir.Bindings(s.test)[root] == 0)
}

// isInputOf reports whether a variable goes into another that a subject needs, but not into
// the subject itself.
func (s Scene) isInputOf(subject *ir.Node, name string) bool {
	steps, _ := s.SetUp(Assertion{Subject: subject, after: len(s.steps)})
	return !walk.Mentions(subject.Text, name) && s.binds(name) && slices.ContainsFunc(steps, func(step *ir.Node) bool {
		return step.Is(ir.Assign) && step.Kid(1) != nil && slices.Contains(Words(step.Kid(1).Text), name) && OnlyDeclares(step)
	})
}

// quoted matches a string, in which a backslash escapes.
const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var (
	wordOrText   = lazy.Regexp(quoted + `|\.\.+|\.?[\w$]+`)
	interpolated = lazy.Regexp(`\{(\w+)[}:!.]`)
)

// Words returns the names in source that are no fields, and in a string only those in braces.
func Words(source string) (words []string) {
	for _, word := range wordOrText().FindAllString(source, -1) {
		if !strings.ContainsAny(word[:1], `."'`) {
			words = append(words, word)
		}
		for _, found := range interpolated().FindAllStringSubmatch(word, -1) {
			words = append(words, found[1])
		}
	}
	return words
}

// Replace puts a value in the place of a name. It leaves source as it is, unless that has the
// name just once, as nothing but a value, and outside any function, comprehension or object.
func Replace(source, name, value string) (replaced string, ok bool) {
	for _, found := range wordOrText().FindAllStringIndex(source, -1) {
		before, after := source[:found[0]], source[found[1]:]
		if source[found[0]:found[1]] == name && !walk.Mentions(before+" "+after, name) && standsAlone().MatchString(before+"\x00"+after) &&
			strings.Count(before, "{") == strings.Count(before, "}") && !opensFunction().MatchString(before) && !walk.Mentions(after, "for") {
			return before + value + after, true
		}
	}
	return source, false
}

var opensFunction = lazy.Regexp(`[=-]>|\blambda\b|\|`)

// standsAlone matches source in which a zero byte is a whole argument or item, or starts a chain.
var standsAlone = lazy.Regexp(`(^|[(\[]|, )\x00($|[.,)\][!?]| as )`)

// IsCast reports whether an expression ends in a type, so that nothing can be chained to it as it is.
func IsCast(n *ir.Node) bool {
	depth := 0
	for _, token := range dataToken().FindAllString(n.Text, -1) {
		switch token {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case "as", "satisfies":
			if depth == 0 {
				return true
			}
		}
	}
	return false
}
