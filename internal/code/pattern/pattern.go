// Package pattern reads the regular expressions of every language that has a
// grammar, and tells what they match.
//
// It answers only for texts of printable ASCII, on which the engines agree
// about $, \s, \b, \d and the dot, and only for the syntax that it is sure of.
// A pattern is parsed by its own language's rules and spelt out again for Go's
// engine, with every class and every ignored case made explicit.
package pattern

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Anchoring says where in a text a pattern has to match.
type Anchoring uint8

// The anchorings, which Python calls search, match and fullmatch.
const (
	Anywhere Anchoring = iota
	AtStart
	Whole
)

// around anchors an expression in Go's syntax that has no choice at its top.
func (how Anchoring) around(expression string) string {
	ends := [...][2]string{Anywhere: {"", ""}, AtStart: {"^", ""}, Whole: {"^", "$"}}[how]
	return ends[0] + expression + ends[1]
}

// A Pattern is a regular expression with its flags. It is compiled when it is
// first matched, so keep one that is used again. It is safe for concurrent use.
type Pattern struct {
	// Source is the expression as its engine receives it.
	Source string
	root   *node
	// guards are the lookaheads that follow a leading ^.
	guards []*node
	// stateful is set by JavaScript's g, with which a search starts where the
	// last one ended.
	stateful bool
	// shunsEmpty is set if engines, or their versions, differ on the empty text.
	shunsEmpty bool
	engines    [Whole + 1]func() *engine
}

// An engine is a pattern compiled for one anchoring.
type engine struct {
	main   *regexp.Regexp
	guards []*regexp.Regexp
}

// read returns a pattern, or nil if it is invalid or outside the subset. Flags
// are letters, as in (?i).
func read(d dialect, source, flags string) *Pattern {
	p := parse(d, source, flags)
	if p == nil {
		return nil
	}
	for how := range p.engines {
		p.engines[how] = sync.OnceValue(func() *engine { return p.compile(Anchoring(how)) })
	}
	return p
}

// compile returns nil if the pattern is too large to compile at once.
func (p *Pattern) compile(how Anchoring) *engine {
	const tooLarge = 3000
	if p.root.size(tooLarge) == tooLarge {
		return nil
	}
	e := &engine{}
	e.main, _ = regexp.Compile(how.around(p.root.String()))
	for _, g := range p.guards {
		compiled, _ := regexp.Compile("^" + g.kids[0].String())
		e.guards = append(e.guards, compiled)
	}
	if e.main == nil || slices.Contains(e.guards, nil) {
		return nil
	}
	return e
}

// Match reports whether the pattern matches a text. It is not sure of a text
// beyond printable ASCII, nor of a JavaScript pattern with the g flag, whose
// result depends on earlier searches, unless that is [Pattern.Fresh].
func (p *Pattern) Match(text string, how Anchoring) (matches, sure bool) {
	if p.stateful || p.shunsEmpty && text == "" || !isPrintable(text) {
		return false, false
	}
	e := p.engines[how]()
	if e == nil {
		return false, false
	}
	for i, g := range e.guards {
		if g.MatchString(text) != (p.guards[i].op == ahead) {
			return false, true
		}
	}
	return e.main.MatchString(text), true
}

// CanReplace reports whether [Pattern.Replace] is sure which parts of a text the pattern
// takes, and what is put in their place. Greed is not kept, and engines differ on empty matches.
func (p *Pattern) CanReplace(with string) bool {
	isLazy := slices.ContainsFunc([]string{"*?", "+?", "??", "}?"}, func(mark string) bool { return strings.Contains(p.Source, mark) })
	return !isLazy && !strings.Contains(p.Source, "(") && !strings.Contains(p.Source, "++") && !p.root.canBeEmpty() && !strings.ContainsAny(with, `$\`)
}

// Replace replaces the first match, or every one if told to or the pattern has JavaScript's g.
func (p *Pattern) Replace(text, with string, all bool) (result string, sure bool) {
	e := p.engines[Anywhere]()
	if e == nil || !p.CanReplace(with) || !isPrintable(text) {
		return "", false
	} else if all || p.stateful {
		return e.main.ReplaceAllLiteralString(text, with), true
	} else if at := e.main.FindStringIndex(text); at != nil {
		return text[:at[0]] + with + text[at[1]:], true
	}
	return text, true
}

// Fresh returns the pattern as it is before its first search.
func (p *Pattern) Fresh() *Pattern {
	fresh := *p
	fresh.stateful = false
	return &fresh
}

// Canonical is equal for patterns that differ only in spelling: in escapes, the
// order within a class, greed, group names, or what lies beyond printable ASCII.
func (p *Pattern) Canonical() string {
	text := p.root.String()
	for _, g := range p.guards {
		text += fmt.Sprint("\n", g.op, g.kids[0])
	}
	return text
}

// Edges counts the classes, repeats, written counts, choices and lookaheads, as a
// measure of how much there is to understand.
func (p *Pattern) Edges() int {
	count := 0
	p.root.walk(func(n *node) {
		if n.op != sequence && n.op != anchor && n.op != literal {
			count++
		}
		if n.least > 1 || n.most > 1 {
			count++
		}
	})
	return count
}

// IsAnchored reports whether the pattern runs from a ^ to a $, so that every
// [Anchoring] gives the same result.
func (p *Pattern) IsAnchored() bool {
	parts := p.root.kids
	return p.root.op == sequence && len(parts) > 1 && parts[0].isAnchor("^") && parts[len(parts)-1].isAnchor("$")
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
