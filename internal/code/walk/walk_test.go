package walk_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// sceneOf prepares to run the first function of a file.
func sceneOf(t *testing.T, lang code.Language, source string) (*walk.Scene, *walk.Side) {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	tree, err := code.Parse(lang, source)
	require.NoError(t, err)
	file := ir.Lower(lang, tree)
	nodes := slices.Collect(ir.Own(file))
	fn := nodes[slices.IndexFunc(nodes, func(n *ir.Node) bool { return n.Is(ir.Func) })]
	side := &walk.Side{
		File: file, Function: fn, Code: fn.Kid(1).Kids, EndsFunction: true,
		Types: ir.Types(fn), Bindings: ir.Bindings(file), Shapes: ir.ShapesOf(tree),
	}
	return walk.NewScene(lang, nil, side, nil, rand.New(rand.NewPCG(1, 0))), side
}

// returning writes a function that returns an expression.
var returning = map[code.Language][2]string{
	code.Go:         {"package p\nfunc f() any {\nreturn ", "\n}\n"},
	code.Python:     {"def f():\n    return ", "\n"},
	code.JavaScript: {"function f() { return ", "; }\n"},
	code.Rust:       {"fn f() -> T { ", " }\n"},
	code.Java:       {"class F { Object f() { return ", "; } }\n"},
}

const unknown = ""

func TestAValueIsTheLanguagesOwnOrElseUnknown(t *testing.T) {
	for _, c := range []struct {
		lang             code.Language
		expression, want string
	}{
		{code.Python, "-7 % 2", "1"},
		{code.Java, "-7 % 2", "-1"},
		{code.Java, "Math.floorMod(-7, 2)", "1"},
		{code.Java, "Math.floorMod(7, -2)", "-1"},
		{code.Python, "7 // 2", "3"},
		{code.Go, "7 / 2", "3"},
		{code.JavaScript, "7 / 2", "3.5"},
		{code.Java, "2147483647 + 1", unknown},
		{code.JavaScript, "0 ?? 3", "0"},
		{code.JavaScript, "0 || 3", "3"},
		{code.Java, `"a" == "a"`, unknown},
		{code.Python, `"happy.py".rstrip(".py")`, `"ha"`},
		{code.Go, `strings.TrimLeft("Bearer abc", "Bearer ")`, `"bc"`},
		{code.Rust, `"ababc".trim_start_matches("ab")`, `"c"`},
		{code.Rust, `"abc".trim_end_matches("")`, `"abc"`},
		{code.Python, `len("é")`, unknown},
		{code.Python, `int("042") + 1`, "43"},
		{code.Python, `int("4x")`, unknown},
		{code.JavaScript, `Number("abc")`, "NaN"},
		{code.JavaScript, `Number("Infinity")`, unknown},
		{code.JavaScript, `Number(" ")`, unknown},
		{code.JavaScript, `parseInt("12px", 10)`, unknown},
		{code.JavaScript, `parseInt("12", 16)`, unknown},
		{code.Java, `Integer.parseInt("-12")`, "-12"},
	} {
		scene, side := sceneOf(t, c.lang, returning[c.lang][0]+c.expression+returning[c.lang][1])
		got := unknown
		if trace := scene.Run(side, &walk.World{}, walk.Probe{Result: true}); trace != nil {
			got = trace.Value
		}
		assert.Equal(t, c.want, got, "%s: %s", c.lang, c.expression)
	}
}

func TestARunStatesOnlyTheInputsThatItNeeds(t *testing.T) {
	scene, side := sceneOf(t, code.Python, "def f(a, b, c):\n    log(c + 1)\n    if a > 0 and b > 0:\n        go()\n")
	assert.Nil(t, scene.Run(side, &walk.World{}, walk.Probe{}), "a closed world has no value for a")
	rng, needed := rand.New(rand.NewPCG(1, 0)), map[string]bool{}
	for range 40 {
		trace := scene.Run(side, &walk.World{Rand: rng}, walk.Probe{})
		labels := ""
		for _, f := range trace.Facts {
			labels += f.Label
		}
		needed[labels] = true
		assert.Equal(t, trace.Ran, scene.Run(side, &walk.World{Facts: trace.Facts}, walk.Probe{}).Ran)
	}
	assert.Equal(t, map[string]bool{"a": true, "ab": true}, needed)
}

func TestAnInputIsDrawnFromItsDeclaredType(t *testing.T) {
	scene, side := sceneOf(t, code.TypeScript, `
type Kind =
  | 'flat' // the default
  | 'share';
interface Fee { kind: Kind }
function f(fee: Fee) { if (fee.kind === 'flat') charge(); }`)
	rng, drawn := rand.New(rand.NewPCG(1, 0)), map[string]bool{}
	for range 40 {
		drawn[scene.Run(side, &walk.World{Rand: rng}, walk.Probe{}).Facts[0].String()] = true
	}
	assert.Equal(t, map[string]bool{`fee.kind = "flat"`: true, `fee.kind = "share"`: true}, drawn)
}

func TestADeferredClosureFindsWhatIsReturnedInANamedResult(t *testing.T) {
	scene, side := sceneOf(t, code.Go, `package p
func f() (n int, err error) {
	defer func() {
		if err != nil {
			undo()
		}
	}()
	if err := check(); err != nil {
		return 0, err
	}
	return write()
}`)
	side.Results = []string{"n", "err"}
	for failing, undoes := range map[string]bool{"": false, "check()": true, "write()": true} {
		trace := scene.Run(side, &walk.World{Failure: walk.Failure{Call: failing}}, walk.Probe{})
		require.NotNil(t, trace, failing)
		assert.Equal(t, undoes, slices.Contains(trace.Ran, "undo()"), failing)
	}
}

func TestARunWithoutACallDoesNotChangeWhatItsInputIsTakenFor(t *testing.T) {
	scene, side := sceneOf(t, code.Java, "class F { void f(String s) { if (s.isBlank()) go(); } }")
	rng := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		facts := scene.Run(side, &walk.World{Rand: rng}, walk.Probe{}).Facts
		assert.True(t, facts[0].IsText(), facts[0].String())
		scene.Run(side, &walk.World{Facts: facts}, walk.Probe{Omitted: side.Code[0].Kid(1)})
	}
}
