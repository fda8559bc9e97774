package exempt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// A program has no trivia but its layout: no message, no idle type, and no local
// that is named only once. So any change to a token changes what it does.
type program struct {
	path, src string
	root      *code.Node
}

func programs(t testing.TB) []program {
	if !code.HasGrammars {
		t.Skip("the grammars need cgo")
	}
	names, err := filepath.Glob("testdata/programs/*.txt")
	require.NoError(t, err)
	var all []program
	for _, name := range names {
		src, err := os.ReadFile(name)
		require.NoError(t, err)
		p := program{path: strings.TrimSuffix(filepath.Base(name), ".txt"), src: string(src)}
		p.root, err = code.Parse(code.LanguageOf(p.path), p.src)
		require.NoError(t, err, name)
		all = append(all, p)
	}
	require.NotEmpty(t, all)
	return all
}

// mutants returns the program with each token replaced or deleted, each
// statement deleted, repeated or swapped with the next, each pair of arguments
// swapped, and each pair of parentheses around a sum removed.
func (p program) mutants() []string {
	var mutants []string
	splice := func(start, end int, with string) {
		if with != p.src[start:end] {
			mutants = append(mutants, p.src[:start]+with+p.src[end:])
		}
	}
	p.root.Walk(func(n *code.Node) bool {
		if len(n.Children) == 0 && strings.Trim(n.Text, "(){}[],;\n") != "" {
			for _, other := range []string{"", "taken", "other", "7", "<", ">=", "-", "&&", "or", "false", "break", n.Text + "x"} {
				splice(n.Start, n.End(), other)
			}
		}
		inList := n.Named && n.Parent.Is("block", "statement_block", "arguments", "argument_list", "parameters", "formal_parameters")
		if inList {
			splice(n.Start, n.End(), "")
			if parts := n.Parent.Parts(); n != parts[len(parts)-1] {
				next := parts[slices.Index(parts, n)+1]
				between := p.src[n.End():next.Start]
				splice(n.Start, next.End(), next.Text+between+n.Text)
				splice(n.Start, n.Start, n.Text+between)
			}
		}
		if n.Is("parenthesized_expression") && strings.HasSuffix(n.Text, "- 1)") {
			splice(n.Start, n.End(), n.Children[1].Text)
		}
		return true
	})
	return mutants
}

// The trees are compared directly, or the quick scan would turn most mutants
// away and hide a hole in the rules.
func TestNoMutationIsExempt(t *testing.T) {
	for _, p := range programs(t) {
		parsed := 0
		for _, mutant := range p.mutants() {
			if _, err := code.Parse(code.LanguageOf(p.path), mutant); err != nil {
				continue
			}
			parsed++
			require.Empty(t, compareTrees(edit{path: p.path, before: p.src, after: mutant}, true), "%s became:\n%s", p.path, mutant)
			require.Empty(t, compareTrees(edit{path: p.path, before: mutant, after: p.src}, true), "%s was:\n%s", p.path, mutant)
		}
		t.Logf("%s: %d mutants parse", p.path, parsed)
		require.Greater(t, parsed, 100)
	}
}

func TestTriviaIsExemptAndHidesNoMutation(t *testing.T) {
	all := programs(t)
	mutants := map[string][]string{}
	for _, p := range all {
		mutants[p.path] = p.mutants()
	}
	rapid.Check(t, func(t *rapid.T) {
		p := all[rapid.IntRange(0, len(all)-1).Draw(t, "program")]
		comment := "// isn't 1 if a == b\n"
		if code.LanguageOf(p.path) == code.Python {
			comment = "# isn't 1 if a == b\n"
		}
		inserts := rapid.SliceOfN(rapid.SampledFrom([]string{"", "", "\n", comment}), 40, 40).Draw(t, "inserts")
		rename := rapid.SampledFrom([]string{"job", "item"}).Draw(t, "name")
		disguise := func(src string) string {
			var out strings.Builder
			for i, line := range strings.SplitAfter(src, "\n") {
				out.WriteString(inserts[i%len(inserts)] + line)
			}
			return strings.NewReplacer("jobs", "jobs", "job", rename).Replace(out.String())
		}
		require.NotEmpty(t, classify(p.path, p.src, disguise(p.src)))
		mutant := mutants[p.path][rapid.IntRange(0, len(mutants[p.path])-1).Draw(t, "mutant")]
		require.Empty(t, classify(p.path, p.src, disguise(mutant)), mutant)
	})
}

// FuzzClassify checks that nothing panics, and that trivia is so in both
// directions. Only added tests are not.
func FuzzClassify(f *testing.F) {
	all := programs(f)
	for i, p := range all {
		f.Add(uint8(i), p.src, "\n"+p.src)
	}
	paths := []string{"a_test.go", "test_a.py", "a.test.ts", "src/test/A.java", "Cargo.toml", "a.yml", "package.json", "pom.xml"}
	for _, p := range slices.Backward(all) {
		paths = slices.Insert(paths, 0, p.path)
	}
	for i, p := range all {
		f.Add(uint8(len(all)+i%4), "", p.src)
	}
	f.Fuzz(func(t *testing.T, which uint8, before, after string) {
		path := paths[int(which)%len(paths)]
		if reason := classify(path, before, after); reason != "" && reason != AddedTests && before != "" {
			require.NotEmpty(t, classify(path, after, before))
		}
	})
}

func BenchmarkClassify(b *testing.B) {
	p := programs(b)[1]
	_, body, _ := strings.Cut(p.src, "\n")
	before := p.src + strings.Repeat(body, 20)
	for name, after := range map[string]string{"logic": strings.Replace(before, "<=", "<", 1), "comment": "// Why.\n" + before} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				code.ForgetTrees()
				classify(p.path, before, after)
			}
		})
	}
}
