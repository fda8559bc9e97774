package evidence

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// A span is a range of bytes.
type span struct{ start, end int }

// suspectSpans finds, in one quick pass, the text that has the shape of a
// secret: a random-looking token, a literal given to a password, a password in
// a URL, or a PEM block.
func suspectSpans(text string) []span {
	var spans []span
	for at := 0; at < len(text); {
		end := at
		for end < len(text) && isTokenByte(text[end]) {
			end++
		}
		found := span{end, end}
		switch token := text[at:end]; {
		case token == "":
			at++
			continue
		case token == "-----BEGIN":
			found = pemBlock(text, at)
		case looksRandom(token):
			found.start = at
		case strings.HasPrefix(text[end:], "://"):
			found = userInfo(text, end+len("://"))
		case namesPassword(token):
			found = assignedLiteral(text, end)
		}
		if found.start < found.end {
			spans = append(spans, found)
		}
		at = max(end, found.end)
	}
	return spans
}

func isTokenByte(b byte) bool { return classOf(b) != 0 || b == '_' || b == '-' || b == '+' }

func classOf(b byte) byte {
	switch {
	case 'a' <= b && b <= 'z':
		return 'a'
	case 'A' <= b && b <= 'Z':
		return 'A'
	case '0' <= b && b <= '9':
		return '0'
	}
	return 0
}

// looksRandom tells a token from a name by how often it switches between lower
// case, upper case and digits, or by a stretch too long for a word. The capital
// that starts a word is no switch.
func looksRandom(token string) bool {
	const shortest, longestWord = 14, 15
	if len(token) < shortest {
		return false
	}
	switches, word := 0, 1
	for i := 1; i < len(token) && word <= longestWord; i++ {
		was, is := classOf(token[i-1]), classOf(token[i])
		startsWord := is == 'A' && i+2 < len(token) && classOf(token[i+1]) == 'a' && classOf(token[i+2]) == 'a'
		switch word++; {
		case was == 0 || is == 0 || startsWord:
			word = 1
		case was != is && (was != 'A' || is != 'a'):
			switches++
		}
	}
	return word > longestWord || switches >= 5 || switches >= 3 && strings.ContainsAny(token, "0123456789")
}

func namesPassword(token string) bool {
	if len(token) < 3 || len(token) > 64 {
		return false
	}
	for _, word := range []string{"password", "passwd", "passphrase", "pwd", "secret"} {
		if len(token) >= len(word) && strings.EqualFold(token[len(token)-len(word):], word) {
			return true
		}
	}
	return false
}

// assignedLiteral returns the value in `= "value"`, `": value` and the like.
func assignedLiteral(text string, at int) span {
	rest := text[at:min(len(text), at+200)]
	rest, _, _ = strings.Cut(rest, "\n")
	value := strings.TrimLeft(rest, `"' :=>`)
	operator := rest[:len(rest)-len(value)]
	if end := strings.IndexAny(value, "\"' \r"); end >= 0 {
		value = value[:end]
	}
	quoted := strings.HasSuffix(operator, `"`) || strings.HasSuffix(operator, "'")
	if !strings.ContainsAny(operator, ":=") || len(value) < 4 || !quoted && (strings.ContainsAny(value, "(.,") || !strings.ContainsAny(value, "0123456789")) {
		return span{}
	}
	return span{at + len(operator), at + len(operator) + len(value)}
}

func userInfo(text string, at int) span {
	rest := text[at:min(len(text), at+300)]
	if end := strings.IndexAny(rest, "@/ \n\"'"); end > 0 && rest[end] == '@' {
		return span{at, at + end}
	}
	return span{}
}

func pemBlock(text string, at int) span {
	const longest = 16 << 10
	rest := text[at:min(len(text), at+longest)]
	if end := strings.Index(rest, "-----END"); end >= 0 {
		return span{at, at + end + len("-----END")}
	}
	return span{}
}

// surroundings returns the spans with enough text around them for the rules to
// see the name that a secret is given to.
func surroundings(text string, spans []span) string {
	const margin = 200
	var out strings.Builder
	done := 0
	for _, s := range spans {
		start, end := max(s.start-margin, done), min(s.end+margin, len(text))
		if start > done {
			out.WriteByte('\n')
		}
		out.WriteString(text[start:end])
		done = end
	}
	return out.String()
}

// blankSpans redacts every span. A few bits of a checksum keep most changed
// values apart, and are too few to give one away.
func blankSpans(text string, spans []span) string {
	var out strings.Builder
	done := 0
	for _, s := range spans {
		value := text[s.start:s.end]
		fmt.Fprintf(&out, "%sREDACTED_%d%s", text[done:s.start], crc32.ChecksumIEEE([]byte(value))%1000, strings.Repeat("\n", strings.Count(value, "\n")))
		done = s.end
	}
	return out.String() + text[done:]
}
