package pattern

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// class reads what follows a [.
func (p *parser) class() (s charset) {
	negated := p.eat("^")
	if !p.emptyClass && p.eat("]") {
		s = setOf("]")
		p.require(!p.seesRange())
	}
	for !p.refused && !p.eat("]") {
		s = s.or(p.classItem())
	}
	if negated {
		return s.not()
	}
	return s
}

func (p *parser) seesRange() bool { return p.sees("-") && !p.sees("-]") }

func (p *parser) classItem() charset {
	if s, ok := p.namedClass(); ok {
		if p.seesRange() {
			p.require(p.looseDash && p.eat("-") && !p.sees("-"))
			c := p.classChar()
			p.require(!p.seesRange())
			return s.or(setOf("-")).or(p.chars(c, c))
		}
		return s
	}
	p.require(!p.sees("--"))
	first := p.classChar()
	if !p.seesRange() {
		return p.chars(first, first)
	}
	p.require(p.eat("-") && !p.sees("-"))
	return p.chars(first, p.classChar())
}

func (p *parser) classChar() rune {
	p.require(!slices.ContainsFunc(p.operators, p.sees))
	if p.eat(`\-`) {
		return '-'
	}
	if p.eat(`\`) {
		return p.escapedChar()
	}
	return p.next()
}

// namedClass reads a class within a class, if one comes next.
func (p *parser) namedClass() (charset, bool) {
	if p.posixClasses && p.eat("[:") {
		s, known := posixClass(p.span(lowers))
		p.require(known && p.eat(":]") && (!p.fold || s == s.folded()))
		return s, true
	}
	if from := p.at; p.eat(`\`) {
		if s, ok := p.escapedClass(); ok {
			return s, true
		}
		p.at = from
	}
	return charset{}, false
}

// escapedAtom reads what follows a backslash outside a class.
func (p *parser) escapedAtom() *node {
	if s, ok := p.escapedClass(); ok {
		return &node{op: class, chars: s}
	}
	switch {
	case p.eat("b"):
		return &node{op: anchor, text: `\b`}
	case p.eat("B"):
		p.shunsEmpty = true
		return &node{op: anchor, text: `\B`}
	case p.eatEscape("A"):
		return &node{op: anchor, text: "^"}
	case p.eatEscape("z"), p.eatEscape("Z"):
		return &node{op: anchor, text: "$"}
	}
	return p.literal(p.escapedChar())
}

func (p *parser) eatEscape(letter string) bool {
	return strings.Contains(p.escapes, letter) && p.eat(letter)
}

func (p *parser) escapedClass() (s charset, ok bool) {
	if p.rest() == "" {
		return s, false
	}
	letter := p.source[p.at]
	switch letter {
	case 'd', 'D':
		s, p.at = digits, p.at+1
	case 's', 'S':
		s, p.at = setOf(" "), p.at+1
	case 'w', 'W':
		s, p.at = alnums.or(setOf("_")), p.at+1
	case 'p', 'P':
		p.at++
		s = p.property()
	default:
		return s, false
	}
	if uppers.has(letter) {
		return s.not(), true
	}
	return s, true
}

// property reads the braces of \p{L}. Engines differ on \p{Lu} when case is ignored.
func (p *parser) property() charset {
	p.require(strings.Contains(p.escapes, "p") && p.eat("{"))
	name := p.span(letters)
	s, known := map[string]charset{"L": letters, "Lu": uppers, "Ll": lowers, "N": digits, "Nd": digits, "M": {}}[name]
	if !known && p.posixProperties && name != "" && name[1:] == strings.ToLower(name[1:]) && name != "Xdigit" && uppers.has(name[0]) {
		s, known = posixClass(strings.ToLower(name))
	}
	p.require(known && p.eat("}") && (!p.fold || s == s.folded()))
	return s
}

// escapedChar reads the one character that a backslash introduces.
func (p *parser) escapedChar() rune {
	switch {
	case p.eat("x"):
		return p.code(2, 16)
	case p.eatEscape("u"):
		return p.code(4, 16)
	case p.eatEscape("v"):
		return '\v'
	case p.eatEscape("0"):
		c := p.code(2, 8)
		p.require(p.span(digits) == "") // Java would read on
		return c
	}
	c := p.next()
	if i := strings.IndexRune("tnrf", c); i >= 0 {
		return rune("\t\n\r\f"[i])
	}
	p.require(c >= ' ' && c < unicode.MaxASCII && !alnums.has(byte(c)) && !strings.ContainsRune(p.unescapable, c))
	return c
}

// code reads a character's number, of a fixed width.
func (p *parser) code(width, base int) rune {
	text := p.rest()[:min(width, len(p.rest()))]
	p.at += len(text)
	c, err := strconv.ParseUint(text, base, 16)
	p.require(err == nil && len(text) == width)
	return rune(c)
}
