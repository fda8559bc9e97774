package walk

import (
	"math/rand/v2"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pattern"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// longPattern is the length past which a pattern is too much to ask a reader to
// apply on top of the code around it.
const longPattern = 44

// A search is a call that only asks whether a regular expression matches a text.
type search struct {
	*pattern.Pattern
	how     pattern.Anchoring
	subject *ir.Node
	// name is set if the pattern is written elsewhere in the file.
	name, spelling string
	samples        []string
}

var anyBreak = lazy.Regexp(`^\[(\\[rnt])+\]\+?$|^\\[rnt](\|\\[rnt])*$`)

// breaks returns the characters that a search looks for anywhere, if those are only line breaks and tabs.
// Patterns are otherwise applied to printable texts alone.
func (s *search) breaks() string {
	if _, isSure := s.Match("", s.how); !isSure || s.how != pattern.Anywhere || !anyBreak().MatchString(s.Source) {
		return ""
	}
	return strings.NewReplacer(`\r`, "\r", `\n`, "\n", `\t`, "\t", "[", "", "]", "", "+", "", "|", "").Replace(s.Source)
}

// searchOf returns the search that a call is, or nil.
func (m *machine) searchOf(call *ir.Node) *search {
	found, known := m.scene.searches[call]
	if !known {
		if found = m.findSearch(call); found != nil {
			m.sample(found, call)
		}
		set(&m.scene.searches, call, found)
	}
	return found
}

func (m *machine) sample(s *search, call *ir.Node) {
	if breaks := s.breaks(); breaks != "" {
		s.samples = []string{"a" + breaks[:1] + "b", "a" + breaks[len(breaks)-1:], "a b"}
		return
	}
	s.samples = s.Samples(rand.New(rand.NewPCG(uint64(m.scene.offset), call.Sum)), maxSamples*2/3)
}

func (m *machine) findSearch(call *ir.Node) *search {
	lang, callee := m.scene.lang, call.Kid(0)
	s, receiver, arguments := &search{}, callee.Kid(0), call.Kids[1:]
	if !callee.Is(ir.Member) || !Mentions(m.dialect.searches, callee.Name) {
		return nil
	} else if !pattern.OnlySearches(lang) {
		receiver, s.how = pattern.Receiver(lang, call)
	}
	if lang == code.Java && receiver != nil {
		arguments = callee.Kid(0).Kids[1:]
	}
	switch {
	case receiver == nil, lang == code.Java && len(call.Kids) > 1:
		return nil
	case lang == code.Python && receiver.Text == "re" && len(arguments) == 2:
		s.Pattern, arguments = pattern.Literal(lang, arguments[0]), arguments[1:]
	default:
		m.readPattern(s, receiver)
	}
	if s.Pattern == nil || len(arguments) != 1 || arguments[0].Is(ir.Keyword) || len(s.Source) > longPattern || m.shadowed("re") && lang == code.Python {
		return nil
	}
	s.subject = arguments[0]
	return s
}

// readPattern gives a search the pattern that an expression spells out or names, if any.
func (m *machine) readPattern(s *search, n *ir.Node) {
	if !n.Is(ir.Name) {
		s.Pattern = pattern.Of(m.scene.lang, n)
	} else if declaration := m.scene.namedPattern(m.side, n.Name); declaration != nil {
		s.name, s.spelling = n.Name, declaration.Kid(1).Source()
		s.Pattern = pattern.Of(m.scene.lang, declaration.Kid(1))
	}
}

// showPattern states a pattern that is written elsewhere in the file.
func (m *machine) showPattern(s *search) {
	if s.name != "" {
		m.note("`" + s.name + "` = `" + strings.ReplaceAll(s.spelling, "`", "'") + "`")
	}
}

// namedPattern returns the file's only declaration of a name, if both sides agree on it.
func (s *Scene) namedPattern(side *Side, name string) *ir.Node {
	declaration := side.Globals[name]
	for _, other := range s.sides() {
		if d := other.Globals[name]; d != nil && declaration != nil && d.Sum != declaration.Sum {
			return nil
		}
	}
	return declaration
}

// search applies a pattern. Python's result is a match or None.
func (m *machine) search(call *ir.Node, s *search) value {
	subject := m.eval(s.subject)
	result := m.lazily(call, func(use) value {
		if d := m.source(m.settle(subject, asText)); d != nil {
			for _, sample := range s.samples {
				d.add(textOf(sample))
			}
		}
		v := m.read(subject, asText)
		if v.kind != text {
			m.refuse()
		}
		matches, sure := s.Match(v.str, s.how)
		if breaks := s.breaks(); breaks != "" {
			matches, sure = strings.ContainsAny(v.str, breaks), true
		}
		if m.searched = true; !sure {
			m.doubt()
		}
		switch m.showPattern(s); {
		case !m.dialect.floors:
			return derived(truth(matches))
		case matches:
			return value{kind: truthy}
		}
		return value{kind: null, str: m.dialect.null}
	}, subject)
	if result.kind == pending && m.dialect.floors {
		result.yields = null
	}
	return result
}
