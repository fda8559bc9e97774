package guard

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// longestValue stops a variable that doubles itself from using up memory.
const longestValue = 1 << 16

// fields returns the arguments that words become, as far as the command itself
// shows: it knows quotes, and the variables that the command has set.
func fields(words []*syntax.Word, s *scope) []string {
	var all []string
	for _, word := range words {
		if _, bare := word.Parts[0].(*syntax.ParamExp); bare && len(word.Parts) == 1 {
			all = append(all, strings.Fields(text(word, s))...)
		} else {
			all = append(all, text(word, s))
		}
	}
	return all
}

func text(word *syntax.Word, s *scope) string {
	if word == nil {
		return ""
	}
	return parts(word.Parts, false, s)
}

func parts(all []syntax.WordPart, quoted bool, s *scope) string {
	var out strings.Builder
	for _, part := range all {
		switch part := part.(type) {
		case *syntax.Lit:
			out.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			value := part.Value
			if decoded, err := strconv.Unquote(`"` + value + `"`); part.Dollar && err == nil {
				value = decoded
			}
			out.WriteString(value)
		case *syntax.DblQuoted:
			out.WriteString(parts(part.Parts, true, s))
		case *syntax.ParamExp:
			out.WriteString(variable(part, s))
		default:
			out.WriteString(Unknown)
		}
	}
	return out.String()
}

func variable(part *syntax.ParamExp, s *scope) string {
	if part.Param == nil || part.Exp != nil || part.Repl != nil || part.Slice != nil || part.Length {
		return Unknown
	}
	if value, known := s.vars[part.Param.Value]; known && len(value) <= longestValue {
		return value
	}
	return Unknown
}

func unescape(literal string, quoted bool) string {
	var out strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("$`\"\\", literal[i+1]) >= 0) {
			i++
		}
		out.WriteByte(literal[i])
	}
	return out.String()
}

func assign(assignments []*syntax.Assign, s *scope) {
	for _, a := range assignments {
		if a.Name != nil && !a.Naked {
			s.vars[a.Name.Value] = text(a.Value, s)
		}
	}
}

// input returns a statement's here-document or here-string.
func input(statement *syntax.Stmt, s *scope) string {
	for _, redirect := range statement.Redirs {
		switch {
		case redirect.Hdoc != nil:
			return parts(redirect.Hdoc.Parts, true, s)
		case redirect.Op == syntax.WordHdoc:
			return text(redirect.Word, s)
		}
	}
	return ""
}
