package pattern

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on a pattern, which bound the work and the recursion.
const (
	maxSource = 2000
	maxCount  = 1000
)

// A parser reads one pattern. Once it has refused, it is at the end.
type parser struct {
	dialect
	source string
	at     int
	mode
	groups              []string
	refused, shunsEmpty bool
}

// A mode is the flags in force.
type mode struct{ fold, multiline, verbose bool }

func parse(d dialect, source, flags string) *Pattern {
	if len(source) > maxSource || !utf8.ValidString(source) {
		return nil
	}
	p := &parser{dialect: d, source: source}
	p.set(flags, true)
	root := p.choice()
	guards := leadingLookaheads(root)
	if p.refused || p.rest() != "" || root.count(ahead, notAhead) != len(guards) {
		return nil
	}
	return &Pattern{Source: source, root: root, guards: guards, shunsEmpty: p.shunsEmpty}
}

// leadingLookaheads returns those that can only be tried at the start of a text.
func leadingLookaheads(root *node) []*node {
	if root.op != sequence || len(root.kids) == 0 || !root.kids[0].isAnchor("^") {
		return nil
	}
	end := 1
	for end < len(root.kids) && (root.kids[end].op == ahead || root.kids[end].op == notAhead) {
		end++
	}
	return root.kids[1:end]
}

func (p *parser) rest() string { return p.source[p.at:] }

func (p *parser) sees(prefix string) bool { return strings.HasPrefix(p.rest(), prefix) }

func (p *parser) eat(prefix string) bool {
	seen := p.sees(prefix)
	if seen {
		p.at += len(prefix)
	}
	return seen
}

// span takes the characters of a set that come next.
func (p *parser) span(s charset) string {
	from := p.at
	for p.at < len(p.source) && s.has(p.source[p.at]) {
		p.at++
	}
	return p.source[from:p.at]
}

// require refuses the pattern unless something holds.
func (p *parser) require(holds bool) {
	if !holds {
		p.refused, p.at = true, len(p.source)
	}
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest())
	p.at += size
	p.require(size > 0)
	return r
}

func (p *parser) set(flags string, on bool) {
	for letter, flag := range map[string]*bool{"i": &p.fold, "m": &p.multiline, "x": &p.verbose} {
		if strings.Contains(flags, letter) {
			*flag = on
		}
	}
}

// skipLayout passes the spaces and comments of a verbose pattern.
func (p *parser) skipLayout() {
	for p.verbose {
		p.at = len(p.source) - len(strings.TrimLeft(p.rest(), " \t\n\r\v\f"))
		if !p.sees("#") {
			return
		}
		comment, _, _ := strings.Cut(p.rest(), "\n")
		p.at += len(comment)
		p.require(!strings.HasSuffix(comment, `\`)) // which would hide the line's end
	}
}

func (p *parser) choice() *node {
	n := &node{op: choice, from: p.at, kids: []*node{p.sequence()}}
	for p.eat("|") {
		n.kids = append(n.kids, p.sequence())
	}
	if n.to = p.at; len(n.kids) == 1 {
		return n.kids[0]
	}
	return n
}

func (p *parser) sequence() *node {
	n := &node{op: sequence, from: p.at}
	for p.skipLayout(); p.rest() != "" && !p.sees("|") && !p.sees(")"); p.skipLayout() {
		start := p.at
		if k := p.atom(); k != nil {
			k.from, k.to = start, p.at
			n.kids = append(n.kids, p.repeated(k))
		}
	}
	n.to = p.at
	return n
}

// atom returns nil for a group that only sets flags.
func (p *parser) atom() *node {
	switch c := p.next(); c {
	case '(':
		return p.group()
	case '[':
		return &node{op: class, chars: p.class()}
	case '.':
		return &node{op: class, chars: printable}
	case '^', '$':
		p.shunsEmpty = p.shunsEmpty || p.multiline && p.noEmptyLine
		return &node{op: anchor, text: string(c)}
	case '\\':
		return p.escapedAtom()
	case '{':
		p.require(p.looseOpeners && p.span(digits.or(setOf(","))) == "")
		return p.literal(c)
	default:
		p.require(!strings.ContainsRune("*+?", c) && (p.looseClosers || c != '}' && c != ']'))
		return p.literal(c)
	}
}

func (p *parser) literal(c rune) *node {
	return &node{op: literal, chars: p.chars(c, c), text: string(c)}
}

// chars returns what a range matches. Beyond ASCII, some letters fold to ASCII
// ones, and some engines take one character for two.
func (p *parser) chars(first, last rune) charset {
	p.require(first <= last && last <= 0xffff && utf8.ValidRune(first) && utf8.ValidRune(last) && (!p.fold || last <= 0xff))
	if p.fold {
		return between(first, last).folded()
	}
	return between(first, last)
}

func (p *parser) group() *node {
	start, outer, kind, captures := p.at-1, p.mode, sequence, !p.eat("?")
	switch {
	case captures, p.eat(":"):
	case p.lookaheads && p.eat("="):
		kind = ahead
	case p.lookaheads && p.eat("!"):
		kind = notAhead
	case slices.ContainsFunc(p.names, p.eat):
		p.groupName()
		captures = true
	default:
		if p.inlineFlags(start) {
			return nil
		}
	}
	n := &node{op: kind, captures: captures, kids: []*node{p.choice()}}
	p.require(p.eat(")"))
	p.mode = outer
	return n
}

func (p *parser) groupName() {
	name := p.span(alnums.or(setOf(p.inNames)))
	p.require(name != "" && !digits.has(name[0]) && !slices.Contains(p.groups, name) && p.eat(">"))
	p.groups = append(p.groups, name)
}

// inlineFlags reads the rest of (?i) or of (?i-s:, and reports whether it was the former.
func (p *parser) inlineFlags(start int) bool {
	on, off := p.span(setOf(p.flags)), ""
	if p.eat("-") {
		off = p.span(setOf(p.flags))
		p.require(off != "")
	}
	p.require(on+off != "" && setOf(on+off).size() == len(on+off))
	p.set(on, true)
	p.set(off, false)
	if p.eat(":") {
		return false
	}
	p.require(p.eat(")") && (!p.leadingFlags || start == 0 && off == ""))
	return true
}

// repeated wraps an atom in the repeat that follows it, if any. Laziness does not
// change whether there is a match. A possessive + is left for atom to refuse.
func (p *parser) repeated(k *node) *node {
	p.skipLayout()
	least, most, ok := p.bounds()
	if !ok {
		return k
	}
	lazy := p.eat("?")
	// Engines leave a loop at different points once a turn has matched nothing.
	p.require(k.op != anchor && (most == 1 || k.count(anchor) == 0 || !k.canBeEmpty()))
	return &node{op: repeat, kids: []*node{k}, least: least, most: most, lazy: lazy, from: k.from, to: p.at}
}

func (p *parser) bounds() (least, most int, ok bool) {
	switch rest := p.rest(); {
	case p.eat("*"):
		return 0, unbounded, true
	case p.eat("+"):
		return 1, unbounded, true
	case p.eat("?"):
		return 0, 1, true
	case len(rest) < 2 || rest[0] != '{' || !digits.has(rest[1]) && rest[1] != ',':
		return 0, 0, false
	}
	p.at++
	if !p.openCount || !p.sees(",") {
		least = p.number()
	}
	if most = least; p.eat(",}") {
		return least, unbounded, true
	}
	if p.eat(",") {
		most = p.number()
	}
	p.require(least <= most && p.eat("}"))
	return least, most, true
}

func (p *parser) number() int {
	text := p.span(digits)
	n, err := strconv.Atoi(text)
	p.require(err == nil && n <= maxCount && text == strconv.Itoa(n))
	return n
}
