package exempt

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// mayBeTrivia compares the keywords, operators, numbers and calls of two texts,
// which trivia leaves alone. Most real edits change them, and are turned away
// without a parse. The scan is rough, and can only ever deny an exemption.
func mayBeTrivia(lang code.Language, before, after string) bool {
	was, now := scan(lang, before), scan(lang, after)
	return was.sum == now.sum && was.keepsCalls(now) && now.keepsCalls(was)
}

// A skeleton is what a scan keeps of a text.
type skeleton struct {
	// sum ignores order, since imports may be sorted.
	sum uint64
	// uncalled says of each name whether it ever stands without a call. Only such
	// a name can be a local, and so be renamed.
	uncalled map[string]bool
}

func (s skeleton) keepsCalls(other skeleton) bool {
	for name, uncalled := range s.uncalled {
		if _, kept := other.uncalled[name]; !kept && !uncalled {
			return false
		}
	}
	return true
}

func scan(lang code.Language, src string) skeleton {
	s := skeleton{uncalled: map[string]bool{}}
	typeScript := lang == code.TypeScript || lang == code.TSX
	previous := "" // the last token that is neither a space nor a comment
	for at := 0; at < len(src); {
		token := nextToken(lang, src[at:])
		at += len(token)
		if isFixed(lang, previous, token, src, at) {
			hash := uint64(0)
			for i := range len(token) {
				hash = (hash + uint64(token[i])) * 1099511628211
			}
			s.sum += hash ^ hash>>29
		} else if isWordByte(token[0]) && !typeScript { // a type may hold what looks like a call
			s.uncalled[token] = s.uncalled[token] || !strings.HasPrefix(src[at:], "(")
		}
		if token[0] > ' ' && !hasPrefix(token, "//", "/*") {
			previous = token
		}
	}
	return s
}

// isFixed reports whether trivia could neither add nor drop the token that ends
// at offset end.
func isFixed(lang code.Language, previous, token, src string, end int) bool {
	typeScript := lang == code.TypeScript || lang == code.TSX
	switch token {
	case "for", "while", "return", "break", "continue", "throw", "raise", "try", "case", "==", "!=", "<=", "&&", "||", "%", "/":
		return true
	case "if":
		return !hasPrefix(src[end:], " TYPE_CHECKING", " typing.TYPE_CHECKING")
	case "=": // where there are no angle brackets, it can only end a >=
		return strings.HasSuffix(src[:end], ">=") && (lang == code.Python || lang == code.Go || lang == code.JavaScript)
	case "<", "!", "+", "and", "or", "not":
		return !typeScript
	case ">", "-":
		return !typeScript && !strings.HasSuffix(src[:end], "->") && !strings.HasPrefix(src[end:], ">")
	}
	isNumber := token[0] >= '0' && token[0] <= '9' && strings.Trim(token, "0123456789") == ""
	mayBePadding := lang.IsScript() && (token == "0" || previous == ".") // .50 is 0.5
	return isNumber && !mayBePadding && !mayBeInAType(lang, previous, src, end)
}

// mayBeInAType reports whether the number that ends at offset end could be a
// literal type.
func mayBeInAType(lang code.Language, previous, src string, end int) bool {
	if lang != code.TypeScript && lang != code.TSX {
		return lang == code.Python && strings.Contains(src[max(0, end-200):end], "Literal[")
	}
	return previous == "extends" || previous == "" || strings.ContainsAny(previous[len(previous)-1:], ":|[<,?=")
}

// nextToken returns the comment, string, word or operator that starts rest.
func nextToken(lang code.Language, rest string) string {
	python := lang == code.Python
	switch c := rest[0]; {
	case isWordByte(c):
		end := 1
		for end < len(rest) && isWordByte(rest[end]) {
			end++
		}
		return rest[:end]
	case python && c == '#', !python && strings.HasPrefix(rest, "//"):
		return through(rest, 1, "\n")
	case !python && strings.HasPrefix(rest, "/*"):
		return through(rest, 2, "*/")
	case strings.HasPrefix(rest, `"""`), python && strings.HasPrefix(rest, "'''"):
		return through(rest, 3, rest[:3])
	case c == '`' && lang == code.Go:
		return through(rest, 1, "`")
	case c == '\'' && lang == code.Rust && !strings.HasPrefix(rest, `'"'`):
		return rest[:1]
	case c == '"', c == '\'', c == '`':
		return quoted(rest, c == '`' || lang == code.Rust)
	case len(rest) > 1 && (rest[1] == '=' && (c == '=' || c == '!' || c == '<') || rest[1] == c && (c == '&' || c == '|')):
		return rest[:2]
	}
	return rest[:1]
}

func through(rest string, from int, end string) string {
	if at := strings.Index(rest[from:], end); at >= 0 {
		return rest[:from+at+len(end)]
	}
	return rest
}

func quoted(rest string, multiline bool) string {
	for at := 1; at < len(rest); at++ {
		switch {
		case rest[at] == '\\':
			at++
		case rest[at] == rest[0], rest[at] == '\n' && !multiline:
			return rest[:at+1]
		}
	}
	return rest
}
