package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A Result is the whole of a text or a structure that an assertion expects. The zero
// Result stands for any other outcome.
type Result struct {
	text string
	// isData is set if the text is the source of a structure, with one layout for all.
	isData bool
}

// Text returns the result, if it is a text.
func (r Result) Text() (text string, ok bool) { return r.text, r.text != "" && !r.isData }

// Data returns the result on one line, if it is a structure.
func (r Result) Data() (source string, ok bool) { return r.text, r.isData }

// resultOf reads an expected value that is written out in full.
func resultOf(n *ir.Node) Result {
	if text, isText := textOf(n); isText {
		return Result{text: text}
	} else if isData(n) && !isScalar(n) && !n.Is(ir.Other) {
		return dataResult(n.Source())
	}
	return Result{}
}

// textOf decodes a string, or a sum of them.
func textOf(n *ir.Node) (text string, ok bool) {
	if !n.Is(ir.Binary) || n.Name != "+" {
		return n.Name, n.Is(ir.String)
	}
	left, okLeft := textOf(n.Kid(0))
	right, okRight := textOf(n.Kid(1))
	return left + right, okLeft && okRight
}

// isData reports whether an expression is made of literals alone, and of Rust's Some, Ok and Err.
func isData(n *ir.Node) bool {
	parts := n.Kids
	switch {
	case isScalar(n), n.Is(ir.Other) && len(parts) == 0 && plainKey().MatchString(n.Text):
		return true
	case n.Is(ir.Call):
		if parts = parts[1:]; !slices.Contains(wrappers, n.Kid(0).Text) {
			return false
		}
	case n.Is(ir.Other) && strings.HasPrefix(n.Name, "pair"), n.Is(ir.List, ir.Tuple):
	case !n.Is(ir.Record) || !strings.HasPrefix(n.Text, "{"):
		return false
	}
	return !slices.ContainsFunc(parts, func(part *ir.Node) bool { return !isData(part) })
}

var (
	plainKey  = lazy.Regexp(`^[\w$]+$`)
	dataToken = lazy.Regexp(quoted + `|::|\d[\w.]*|[\w$]+|\S`)
	dataKey   = lazy.Regexp(`[\w$]+: `)
	// dataPart matches a field with a short value, or else an item.
	dataPart = lazy.Regexp(`[\w$]+: (?:"(?:[^"\\]|\\.)*"|\[[^\[\]{}]*\]|-?[\w.]+)?|(?:\w+\()?"(?:[^"\\]|\\.)*"\)?`)
	hasWord  = lazy.Regexp(`\w`)
	isProse  = lazy.Regexp(`\w \w`)
	// textPart matches an attribute, the start of a tag, or an entity.
	textPart = lazy.Regexp(`[^\s<>"'=]+="[^"]*"|</?[^\s<>/]+>?|&\w+;`)
)

// snapshotResult reads a value as Jest prints it.
func snapshotResult(printed string) Result {
	if text, isText := strings.CutPrefix(strings.TrimSpace(printed), `"`); isText {
		return Result{text: strings.TrimSuffix(text, `"`)}
	}
	return dataResult(printed)
}

// isUnclear matches what a structure may hold in another spelling, or not at all.
var isUnclear = lazy.Regexp(`^(undefined|Object|Array|Any|Anything|\d.*[_a-zA-Z].*|\d+\.\d*0)$`)

// dataResult lays a structure out on one line, in double quotes and with bare keys.
func dataResult(source string) Result {
	tokens := dataToken().FindAllString(source, -1)
	if slices.ContainsFunc(tokens, isUnclear().MatchString) {
		return Result{}
	}
	var b strings.Builder
	for i, token := range tokens {
		next := strings.Join(tokens[i+1:min(i+2, len(tokens))], "")
		isText := len(token) > 1 && (token[0] == '"' || token[0] == '\'')
		switch {
		case isText && next == ":" && plainKey().MatchString(token[1:len(token)-1]):
			token = token[1 : len(token)-1]
		case isText:
			token = `"` + token[1:len(token)-1] + `"`
		case token == "," && (next == "]" || next == "}"):
			token = ""
		case token == "," || token == ":":
			token += " "
		}
		b.WriteString(token)
	}
	return Result{text: b.String(), isData: true}
}

// anyValue follows a key that stands for its field, whatever that holds.
const anyValue = "…"

// Parts returns what a result can be said to contain: the lines or the markup of a text, and
// the fields and items of a structure. None has two words in a row, as a message does.
func (r Result) Parts() (parts []string) {
	switch lines := strings.Split(strings.TrimSpace(r.text), "\n"); {
	case r.isData:
		for _, part := range dataPart().FindAllString(r.text, -1) {
			key := dataKey().FindString(part)
			if key != "" && strings.HasPrefix(part, key) {
				parts = append(parts, key+anyValue)
			}
			// The value of a key that stands twice could be taken for that of the other.
			if part != key && (key == "" || strings.Count(r.text, key) == 1) {
				parts = append(parts, part)
			}
		}
	case len(lines) > 1 || strings.HasSuffix(r.text, "\n"):
		for _, line := range lines {
			parts = append(parts, strings.TrimSpace(line))
		}
	default:
		parts = textPart().FindAllString(r.text, -1)
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(parts))), func(part string) bool { return !hasWord().MatchString(part) || isProse().MatchString(part) })
}

// Lacks reports whether a part stands nowhere in a result, whatever its case, spacing and quotes.
func (r Result) Lacks(part string) bool {
	bare := strings.NewReplacer(" ", "", "\n", "", "\t", "", "'", `"`, anyValue, "")
	text, part := bare.Replace(strings.ToLower(r.text)), bare.Replace(strings.ToLower(part))
	key, value, isField := strings.Cut(part, ":")
	switch {
	case !r.isData:
	case strings.HasPrefix(part, `"`) && strings.Contains(text, strings.Trim(part, `"`)+":"):
		return false // it is there as a key
	case isField && strings.HasPrefix(value, `"`) && strings.Contains(text, key+":["):
		return !strings.Contains(text, value)
	}
	return text != "" && !strings.Contains(text, part)
}

// IsLike reports whether two results are both texts, or both structures.
func (r Result) IsLike(other Result) bool {
	return r.text != "" && other.text != "" && r.isData == other.isData
}
