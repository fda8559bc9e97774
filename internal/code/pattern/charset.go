package pattern

import (
	"math/bits"
	"regexp"
	"strings"
)

// A charset is a set of printable ASCII characters.
type charset [2]uint64

// The sets that classes are made of.
var (
	digits    = charset{0x03ff << 48, 0}
	uppers    = charset{0, 0x07fffffe}
	lowers    = charset{0, 0x07fffffe << 32}
	printable = charset{0xffffffff << 32, 1<<63 - 1}
	letters   = uppers.or(lowers)
	alnums    = letters.or(digits)
)

// between returns the printable characters from one to another.
func between(first, last rune) (s charset) {
	for c := max(first, ' '); c <= min(last, '~'); c++ {
		s[c>>6] |= 1 << (c & 63)
	}
	return s
}

func setOf(chars string) (s charset) {
	for _, c := range chars {
		s = s.or(between(c, c))
	}
	return s
}

func (s charset) or(t charset) charset  { return charset{s[0] | t[0], s[1] | t[1]} }
func (s charset) and(t charset) charset { return charset{s[0] & t[0], s[1] & t[1]} }
func (s charset) not() charset          { return charset{^s[0], ^s[1]}.and(printable) }
func (s charset) has(c byte) bool       { return c < 128 && s[c>>6]>>(c&63)&1 == 1 }
func (s charset) size() int             { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// folded adds the other case of every letter.
func (s charset) folded() charset {
	return s.or(charset{0, s.and(uppers)[1]<<32 | s.and(lowers)[1]>>32})
}

// members lists the set in order.
func (s charset) members() string {
	list := make([]byte, 0, s.size())
	for half, word := range s {
		for ; word != 0; word &= word - 1 {
			list = append(list, byte(half<<6+bits.TrailingZeros64(word)))
		}
	}
	return string(list)
}

// spell writes the set in Go's syntax. An empty one is a character that no text has.
func (s charset) spell(b *strings.Builder) {
	const hex = "0123456789abcdef"
	switch list := s.members(); len(list) {
	case 0:
		b.WriteString(`\x00`)
	case 1:
		b.WriteString(regexp.QuoteMeta(list))
	default:
		b.WriteByte('[')
		for _, c := range []byte(list) {
			if !s.has(c - 1) {
				b.Write([]byte{'\\', 'x', hex[c>>4], hex[c&15], '-'})
			}
			if !s.has(c + 1) {
				b.Write([]byte{'\\', 'x', hex[c>>4], hex[c&15]})
			}
		}
		b.WriteByte(']')
	}
}

// posixClass returns the class that [:name:] stands for.
func posixClass(name string) (charset, bool) {
	s, ok := map[string]charset{
		"alpha": letters, "digit": digits, "alnum": alnums, "upper": uppers, "lower": lowers,
		"space": setOf(" "), "blank": setOf(" "), "punct": alnums.or(setOf(" ")).not(),
		"xdigit": digits.or(setOf("abcdefABCDEF")), "print": printable, "graph": setOf(" ").not(),
	}[name]
	return s, ok
}
