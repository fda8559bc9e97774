package secrets

import (
	"math/rand/v2"
	"regexp/syntax"
	"strings"
	"testing"
	"unicode"

	"github.com/betterleaks/betterleaks/config"
	"github.com/stretchr/testify/require"
)

// A sampler makes up secrets from the rules' own patterns.
type sampler struct {
	*rand.Rand
	t     *testing.T
	rules *config.Config
}

func newSampler(t *testing.T) sampler {
	return sampler{rand.New(rand.NewPCG(1, 2)), t, libraryRules(t)}
}

func (s sampler) oneOf(choices ...string) string { return choices[s.IntN(len(choices))] }

// text returns a match of the rule, and most of its parts at some distance.
func (s sampler) text(r config.Rule) string {
	text := s.match(r)
	for _, component := range r.Components {
		gap := s.oneOf("\n", "\n", "\r\n", " ", strings.Repeat("\n", s.IntN(33)), strings.Repeat(" ", 150+s.IntN(100)))
		switch part := s.match(s.rules.Rules[component.RuleID]); s.IntN(5) {
		case 0, 1:
			text = part + gap + text
		case 2, 3:
			text += gap + part
		}
	}
	if len(r.Keywords) > 0 && s.IntN(4) > 0 { // not every pattern holds its keyword
		text = "# " + s.oneOf(r.Keywords...) + "\n" + text
	}
	return text + s.oneOf("", "\n", "\r\n", " # gitleaks:allow\n")
}

func (s sampler) match(r config.Rule) string {
	tree, err := syntax.Parse(r.Regex.String(), syntax.Perl)
	require.NoError(s.t, err)
	var out strings.Builder
	s.write(&out, tree)
	return out.String()
}

func (s sampler) write(out *strings.Builder, node *syntax.Regexp) {
	times := 1
	switch node.Op {
	case syntax.OpLiteral:
		text := string(node.Rune)
		if node.Flags&syntax.FoldCase != 0 {
			text = s.oneOf(strings.ToLower(text), strings.ToLower(text), strings.ToUpper(text))
		}
		out.WriteString(text)
	case syntax.OpCharClass:
		out.WriteRune(s.within(node.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteRune(s.within([]rune{' ', '~'}))
	case syntax.OpAlternate:
		s.write(out, node.Sub[s.IntN(len(node.Sub))])
		return
	case syntax.OpQuest:
		times = s.IntN(2)
	case syntax.OpStar:
		times = s.IntN(3)
	case syntax.OpPlus:
		times = 1 + s.IntN(40)
	case syntax.OpRepeat:
		spare := 30
		if node.Max >= 0 {
			spare = min(spare, node.Max-node.Min)
		}
		times = node.Min + s.IntN(spare+1)*s.IntN(2)
	}
	for range times {
		for _, sub := range node.Sub {
			s.write(out, sub)
		}
	}
}

// within returns a character of the ranges, and a plain one if they hold any.
func (s sampler) within(ranges []rune) rune {
	var plain []rune
	for i := 0; i < len(ranges); i += 2 {
		for c := ranges[i]; c <= min(ranges[i+1], unicode.MaxASCII); c++ {
			if unicode.IsPrint(c) || c == '\n' {
				plain = append(plain, c)
			}
		}
	}
	if len(plain) == 0 {
		return ranges[0]
	}
	return plain[s.IntN(len(plain))]
}
