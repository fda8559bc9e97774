package behaviour

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pattern"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// maxPatternSites bounds the patterns that are read on each side of an edit.
const maxPatternSites = 40

// A patternSite is a regular expression in the code.
type patternSite struct {
	*pattern.Pattern
	node *ir.Node
	// place is the text around the node: its statement, up to the end of its line.
	place string
	// name is what the pattern is bound to, if anything.
	name, function string
	// how holds if it is settled. Otherwise the code may search or match whole.
	how     pattern.Anchoring
	settled bool
}

var bytesLiteral = lazy.Regexp(`^[\w.]*\(?\s*(?i:rb|br?)["']`)

// spell writes a text as a literal of the type that a pattern can be applied to.
func (s *patternSite) spell(text string) string {
	if bytesLiteral().MatchString(s.node.Text) {
		return "b" + inQuotes(text)
	}
	return inQuotes(text)
}

// reshapings returns the words in its statement for trimming a text, folding its case or replacing a part.
func (s *patternSite) reshapings() []string {
	return reshapesText().FindAllString(s.place+strings.Replace(s.node.Text, s.Source, "", 1), -1)
}

// A patternSearch gathers the patterns among the changed nodes of one side.
type patternSearch struct {
	lang    code.Language
	changed func(*ir.Node) bool
	sites   []*patternSite
}

func (c *change) patternSites(root *ir.Node) []*patternSite {
	search := patternSearch{lang: c.lang, changed: func(n *ir.Node) bool { return c.changed[n] }}
	search.below(root, "", "")
	return search.sites
}

func (p *patternSearch) below(parent *ir.Node, function, statement string) {
	if parent.Is(ir.Func) {
		function = cmp.Or(parent.Name, function)
	}
	// The value of a closure is better told by the statement around the closure.
	if parent.Whole != "" && (!parent.Is(ir.Return) || parent.Whole == parent.Text) {
		statement = parent.Text
	}
	for _, n := range parent.Kids {
		if n == nil || !p.changed(n) || len(p.sites) >= maxPatternSites {
			continue
		}
		if s := patternAt(p.lang, parent, n); s != nil {
			head, tail, _ := strings.Cut(statement, n.Text)
			tail, _, _ = strings.Cut(tail, "\n")
			s.function, s.place = function, strings.Join(strings.Fields(head+tail), "")
			p.sites = append(p.sites, s)
		} else if statics := lazyStatics(n); statics != nil {
			inner := patternSearch{p.lang, func(*ir.Node) bool { return true }, p.sites}
			inner.below(statics, function, "")
			p.sites = inner.sites
		} else {
			p.below(n, function, statement)
		}
	}
}

func patternAt(lang code.Language, parent, n *ir.Node) *patternSite {
	if p, how := pattern.Applied(lang, n); p != nil {
		return &patternSite{Pattern: p, node: n, how: how, settled: true}
	}
	if p := pattern.Of(lang, n); p != nil {
		return &patternSite{Pattern: p.Fresh(), node: n, name: boundName(parent, n), settled: pattern.OnlySearches(lang)}
	}
	return nil
}

// lazyStatics returns the declarations in Rust's lazy_static!, on their own lines, or nil.
func lazyStatics(n *ir.Node) *ir.Node {
	if !n.Is(ir.Call) || !n.Kid(0).Is(ir.Name) || !strings.HasSuffix(n.Kid(0).Name, "lazy_static!") || !strings.Contains(n.Text, "Regex::new") {
		return nil
	}
	head, _, _ := strings.Cut(n.Text, n.Kid(1).Text)
	lead := strings.Repeat("\n", n.Line-1+strings.Count(head, "\n"))
	tree, _ := code.Parse(code.Rust, lead+strings.ReplaceAll(n.Kid(1).Text, "static ref ", "const "))
	return ir.Lower(code.Rust, tree)
}

// boundName returns the variable, field or key that a node is the value of, or "".
func boundName(parent, n *ir.Node) string {
	isPair := parent.Is(ir.Other) && len(parent.Kids) == 2 && strings.HasPrefix(parent.Text, parent.Kid(0).Text+":")
	if parent.Kid(1) == n && (isPair || parent.Is(ir.Assign) && parent.Kid(0).Is(ir.Name, ir.Member)) {
		return parent.Kid(0).Text
	}
	return ""
}

// settle takes a named pattern's anchoring from its uses in a file, if they agree.
func (s *patternSite) settle(lang code.Language, root *ir.Node) {
	if s.settled || s.name == "" {
		return
	}
	uses := map[pattern.Anchoring]bool{}
	root.Walk(func(n *ir.Node) bool {
		if receiver, how := pattern.Receiver(lang, n); receiver != nil && receiver.Text == s.name {
			uses[how], s.how = true, how
		}
		return true
	})
	s.settled = len(uses) == 1
}

// matches is sure of an unsettled pattern only if the anchoring makes no difference.
func (s *patternSite) matches(text string) (matches, sure bool) {
	if s.settled {
		return s.Match(text, s.how)
	}
	found, sure := s.Match(text, pattern.Anywhere)
	if !found || s.IsAnchored() {
		return found, sure
	}
	whole, sureOfWhole := s.Match(text, pattern.Whole)
	return true, whole && sureOfWhole
}

// likeness is above 0 if a pattern could be another's new self, and higher the
// likelier that is.
func (s *patternSite) likeness(old *patternSite) int {
	here, there := pattern.Difference(s.Pattern, old.Pattern)
	kept := 100 - 100*(len(here)+len(there))/max(1, len(s.Source)+len(old.Source))
	switch {
	case s.function != old.function && s.name == "":
		return 0
	case s.function == old.function && s.name != "" && s.name == old.name:
		return 300 + kept
	case s.function == old.function && s.place != "" && s.place == old.place:
		return 200 + kept
	case s.name == old.name || s.function == old.function:
		return kept - 50
	}
	return 0
}

// pairPatterns returns each new pattern with its old self, if it has one. Those
// that only moved, or are only spelt differently, are left out.
func pairPatterns(before, after []*patternSite) (edits []patternEdit) {
	type meaning struct {
		canonical string
		how       pattern.Anchoring
	}
	unclaimed := map[meaning][]*patternSite{}
	for _, old := range before {
		m := meaning{old.Canonical(), old.how}
		unclaimed[m] = append(unclaimed[m], old)
	}
	for _, s := range after {
		m := meaning{s.Canonical(), s.how}
		if same := unclaimed[m]; len(same) > 0 {
			before = slices.DeleteFunc(before, func(old *patternSite) bool { return old == same[0] })
			unclaimed[m] = same[1:]
		} else {
			edits = append(edits, patternEdit{after: s})
		}
	}
	for _, old := range before {
		best, most := -1, 0
		for i, e := range edits {
			if likeness := e.after.likeness(old); likeness > most && (e.before == nil || likeness > e.after.likeness(e.before)) {
				best, most = i, likeness
			}
		}
		if best >= 0 {
			edits[best].before = old
		}
	}
	// Those with an old self make better questions.
	isNew := func(e patternEdit) bool { return e.before == nil }
	paired := slices.DeleteFunc(slices.Clone(edits), isNew)
	return append(paired, slices.DeleteFunc(edits, func(e patternEdit) bool { return !isNew(e) })...)
}
