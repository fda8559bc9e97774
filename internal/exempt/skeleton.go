package exempt

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// skeleton hashes the keywords, comparisons and numbers of a text, which trivia
// leaves alone. Most real edits change it, and are turned away without a parse.
// The scan is rough, and can only ever deny an exemption.
func skeleton(lang code.Language, src string) uint64 {
	const prime = 1099511628211
	var hash uint64
	typed := lang == code.TypeScript || lang == code.TSX || lang == code.Python
	for at := 0; at < len(src); {
		token := nextToken(lang, src[at:])
		at += len(token)
		switch token {
		case "for", "while", "return", "break", "continue", "throw", "raise", "try", "case", "==", "!=", "<=", "&&", "||":
		case "if":
			if strings.HasPrefix(src[at:], " TYPE_CHECKING") || strings.HasPrefix(src[at:], " typing.TYPE_CHECKING") {
				continue
			}
		default:
			if strings.Trim(token, "0123456789") != "" || typed && mayBeInAType(lang, src, at) {
				continue
			}
		}
		for i := range len(token) {
			hash = (hash + uint64(token[i])) * prime
		}
	}
	return hash
}

// mayBeInAType reports whether the number that ends at offset end could be a
// literal type.
func mayBeInAType(lang code.Language, src string, end int) bool {
	if lang == code.Python {
		return strings.Contains(src[max(0, end-200):end], "Literal[")
	}
	before := strings.TrimRight(src[max(0, end-40):end], "0123456789")
	before = strings.TrimRight(before, " \t\r\n")
	return strings.HasSuffix(before, "extends") || before == "" || strings.ContainsAny(before[len(before)-1:], ":|[<,?=")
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
