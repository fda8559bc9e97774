package walk

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pattern"
)

// A substitution is a call that puts a plain text in place of what a regular expression matches.
type substitution struct {
	search
	with string
}

// substitutionOf returns the substitution that a call is, or nil.
func (m *machine) substitutionOf(call *ir.Node) *substitution {
	found, known := m.scene.substitutions[call]
	if !known {
		found = m.findSubstitution(call)
		set(&m.scene.substitutions, call, found)
	}
	return found
}

func (m *machine) findSubstitution(call *ir.Node) *substitution {
	lang, callee, s := m.scene.lang, call.Kid(0), &substitution{}
	var with *ir.Node
	switch receiver := callee.Kid(0); {
	case !callee.Is(ir.Member) || callee.Optional || callee.Name != m.dialect.substitutes:
		return nil
	case lang == code.Python && receiver.Text == "re" && len(call.Kids) == 4 && !m.shadowed("re"):
		s.Pattern, with, s.subject = pattern.Literal(lang, call.Kid(1)), call.Kid(2), call.Kid(3)
	case len(call.Kids) != 3:
		return nil
	case lang == code.Python:
		m.readPattern(&s.search, receiver)
		with, s.subject = call.Kid(1), call.Kid(2)
	case lang == code.Go:
		m.readPattern(&s.search, receiver)
		with, s.subject = call.Kid(2), call.Kid(1)
	case lang == code.Java:
		s.Pattern, with, s.subject = pattern.Literal(lang, call.Kid(1)), call.Kid(2), receiver
	default:
		m.readPattern(&s.search, call.Kid(1))
		with, s.subject = call.Kid(2), receiver
	}
	if s.Pattern == nil || len(s.Source) > longPattern || !with.Is(ir.String) || !s.CanReplace(with.Name) || s.subject.Is(ir.Keyword) {
		return nil
	}
	s.with = with.Name
	m.sample(&s.search, call)
	return s
}

// substitute evaluates a substitution.
func (m *machine) substitute(call *ir.Node, s *substitution) value {
	subject := m.eval(s.subject)
	result := m.lazily(call, func(use) value {
		d := m.source(m.settle(subject, asText))
		s.suggest(d)
		v := m.read(subject, asText|asContent)
		if v.kind != text {
			m.refuse()
		}
		replaced, sure := s.Replace(v.str, s.with, !m.dialect.script)
		if !sure {
			m.doubt()
		}
		m.showPattern(&s.search)
		return value{kind: text, str: replaced, from: d, derived: true}
	}, subject)
	if result.kind == pending {
		result.yields = text
	}
	return result
}

// suggest teaches an input texts with a match at each end, with two matches, and with one
// beside what an earlier step looks for.
func (s *substitution) suggest(d *domain) {
	// Letters would run into those around them, so a match without any is better.
	var texts []string
	for _, sample := range s.samples {
		if marks := strings.TrimFunc(sample, unicode.IsLetter); marks != s.with {
			texts = append(texts, marks)
		}
	}
	texts = append(texts, s.samples...)
	i := slices.IndexFunc(texts, func(text string) bool { is, _ := s.Fresh().Match(text, pattern.Whole); return is })
	if d == nil || i < 0 {
		return
	}
	match := texts[i]
	if s.Edges() == 0 {
		d.addSwap(swap{match, s.with})
	}
	d.add(textOf(match + "A" + match + "b"))
	d.add(textOf("a" + match + "b" + match + "c"))
	d.add(textOf(d.samples[0].str + match))
}
