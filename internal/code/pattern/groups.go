package pattern

import (
	"regexp"
	"strings"
)

// groups lists the groups that capture, in the order of their numbers.
func (p *Pattern) groups() (groups []*node) {
	p.root.walk(func(n *node) {
		if n.captures {
			groups = append(groups, n)
		}
	})
	return groups
}

// EditedGroup returns the number of the innermost group that holds all that differs between two
// patterns, or 0.
func EditedGroup(a, b *Pattern) (number int) {
	head, tail := shared(a.Source, b.Source)
	holdsEdit := func(p *Pattern, group *node) bool { return group.from < head && len(p.Source)-tail < group.to }
	here, there := a.groups(), b.groups()
	for i := 0; i < len(here) && len(here) == len(there); i++ {
		if holdsEdit(a, here[i]) && holdsEdit(b, there[i]) {
			number = i + 1
		}
	}
	return number
}

// Group returns a function that says what a group takes of a text, in the first match. That is
// not sure if there is no match, or the group has no part in it.
func (p *Pattern) Group(number int, how Anchoring) func(text string) (taken string, sure bool) {
	var compiled *regexp.Regexp
	if groups := p.groups(); 0 < number && number <= len(groups) && p.capturesAlike(groups[number-1]) && p.engines[how]() != nil {
		var b strings.Builder
		p.root.spell(&b, groups[number-1])
		compiled, _ = regexp.Compile(how.around(b.String()))
	}
	return func(text string) (string, bool) {
		if matches, sure := p.Match(text, how); compiled == nil || !matches || !sure {
			return "", false
		}
		at := compiled.FindStringSubmatchIndex(text)
		if at[2] < 0 {
			return "", false
		}
		return text[at[2]:at[3]], true
	}
}

// capturesAlike reports whether every engine fills a group as Go's does. They differ on one that
// is repeated, and on a turn that matches nothing. Laziness is not spelt out for Go's.
func (p *Pattern) capturesAlike(group *node) bool {
	alike := len(p.guards) == 0
	p.root.walk(func(n *node) {
		if n.op == repeat && (n.lazy || n.kids[0].canBeEmpty() || n.most != 1 && n.holds(group)) {
			alike = false
		}
	})
	return alike
}
