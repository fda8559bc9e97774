package ir

import "github.com/git-sphinx/git-sphinx/internal/lazy"

// wordOrText matches a text in quotes, and outside one a name with the dot or colon before it.
var wordOrText = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[.:]?[\w$]+`)

// Substitute returns a copy of an expression that stands on the lines of another node, with values in the place of
// some of its names. The expression must bind no name, and the values need no brackets. Sums are not computed.
func Substitute(expression, place *Node, values map[string]*Node) *Node {
	if expression == nil {
		return nil
	} else if value := values[expression.Name]; value != nil && expression.Is(Name) {
		return Substitute(value, place, nil)
	}
	n := *expression
	n.Kids, n.Line, n.End, n.Whole = nil, place.Line, place.End, ""
	for _, k := range expression.Kids {
		n.Kids = append(n.Kids, Substitute(k, place, values))
	}
	n.Text = wordOrText().ReplaceAllStringFunc(expression.Source(), func(word string) string {
		if value := values[word]; value != nil {
			return value.Source()
		}
		return word
	})
	return &n
}
