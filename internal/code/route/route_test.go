package route_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

func explore(t *testing.T, source string) *route.Map {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	tree, err := code.Parse(code.JavaScript, "function f(a, b) {\n"+source+"\n}")
	require.NoError(t, err)
	file := ir.Lower(code.JavaScript, tree)
	fn := file.Kid(0)
	side := &walk.Side{
		File: file, Function: fn, Code: fn.Kid(1).Kids, EndsFunction: true, Parameters: []string{"a", "b"},
		Types: ir.Types(fn), Locals: ir.Types(fn), Bound: ir.Bindings(fn), Bindings: ir.Bindings(file),
	}
	return route.Explore(route.Code{Side: side, Lang: code.JavaScript, Function: fn})
}

// factOf reads "a > 1" as a test that holds, "x()" as a call that is made, "x() fails", and any of them after "not ".
func factOf(t *testing.T, m *route.Map, text string) route.Fact {
	text, isDenied := strings.CutPrefix(text, "not ")
	text, fails := strings.CutSuffix(text, " fails")
	kind := route.Holds
	if fails {
		kind = route.Fails
	} else if strings.HasSuffix(text, "()") {
		kind = route.Called
	}
	i := slices.IndexFunc(m.Points, func(p *route.Point) bool { return p.Kind == kind && p.Node.Text == text })
	require.GreaterOrEqual(t, i, 0, text)
	return route.Fact{Point: m.Points[i], Is: !isDenied}
}

func TestWhatCanBeSoAtOnce(t *testing.T) {
	for _, c := range []struct {
		source, facts string
		want          route.Answer
	}{
		{"if (a) return; if (b) x();", "b, not x()", route.Surely},
		{"if (a) return; if (b) x();", "a, x()", route.Never},
		{"if (a) x(); if (b) y();", "x(), y()", route.Surely},
		{"if (a) x(); else if (b) y();", "x(), y()", route.Never},
		{"if (a === 5) x(); if (a === 3) y();", "x(), y()", route.Never},
		{"if (a > 5) x(); if (a < 9) y();", "x(), y()", route.Surely},
		{"let on = false; if (a) on = true; if (on) x();", "not a, x()", route.Never},
		{"try { x(); y(); } finally { z(); }", "x() fails, y()", route.Never},
		{"try { x(); y(); } finally { z(); }", "x() fails, not z()", route.Never},
	} {
		m := explore(t, c.source)
		require.NotNil(t, m, c.source)
		var facts []route.Fact
		for text := range strings.SplitSeq(c.facts, ", ") {
			facts = append(facts, factOf(t, m, text))
		}
		got, witness := m.Find(facts...)
		assert.Equal(t, c.want, got, "%s in %s", c.facts, c.source)
		assert.Equal(t, c.want == route.Surely, witness != nil)
	}
}

func TestCodeWithTooManyWaysHasNoMap(t *testing.T) {
	var source strings.Builder
	for _, field := range "cdefghijkl" {
		source.WriteString("if (a." + string(field) + ") x();\n")
	}
	assert.Nil(t, explore(t, source.String()))
}
