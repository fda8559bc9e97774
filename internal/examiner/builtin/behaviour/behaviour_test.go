package behaviour

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/quiz"
)

var update = flag.Bool("update", false, "rewrite the expected questions in testdata/edits.txtar")

// editOf reads a file in which lines that start with - or + are on one side only.
func editOf(t testing.TB, path, patch string) Input {
	var before, after strings.Builder
	for line := range strings.Lines(patch) {
		if line[0] != '+' {
			before.WriteString(strings.TrimPrefix(line, line[:1]) + strings.Repeat("\n", strings.Count(line[:1], "\n")))
		}
		if line[0] != '-' {
			after.WriteString(strings.TrimPrefix(line, line[:1]) + strings.Repeat("\n", strings.Count(line[:1], "\n")))
		}
	}
	return inputOf(t, path, before.String(), after.String())
}

func render(q quiz.Question) string {
	text := q.Prompt + "\n"
	for i, choice := range q.Choices {
		box := "[ ]"
		if slices.Contains(q.Key.Choices, i) {
			box = "[x]"
		}
		text += box + " " + choice + "\n"
	}
	if q.Key.Text != "" {
		text += "Key: " + q.Key.Text + "\n"
	}
	return text
}

func exampleEdits(t testing.TB) *txtar.Archive {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "edits.txtar"))
	require.NoError(t, err)
	return archive
}

// Each edit in the archive is followed by its best question, or by "nothing".
// Its folder is the kind that the question must have, even under -update.
func TestTheBestQuestionAboutEachExample(t *testing.T) {
	needGrammars(t)
	archive := exampleEdits(t)
	for i := 0; i < len(archive.Files); i += 2 {
		edit, want := archive.Files[i], &archive.Files[i+1]
		kind, got := "nothing", "nothing\n"
		if found := Candidates(editOf(t, filepath.Base(edit.Name), string(edit.Data))); len(found) > 0 {
			q, ok := found[0].Make(1)
			require.True(t, ok)
			kind, got = found[0].Kind, render(q)+"--\n"+q.Key.Explanation+"\n"
		}
		assert.Equal(t, filepath.Dir(edit.Name), kind, edit.Name)
		if *update {
			want.Data = []byte(got)
		}
		assert.Equal(t, string(want.Data), got, edit.Name)
	}
	if *update {
		require.NoError(t, os.WriteFile(filepath.Join("testdata", "edits.txtar"), txtar.Format(archive), 0o600))
	}
}

const movedEdge = ` def admit(count, limit):
-    if count > limit:
+    if count >= limit:
         raise ValueError('full')
     enqueue(count)
`

func TestOneChangedLineYieldsManyQuestionsAndASeedAlwaysTheSame(t *testing.T) {
	best := Candidates(editOf(t, "a.py", movedEdge))[0]
	different := map[string]bool{}
	for seed := range uint64(12) {
		q, _ := best.Make(seed)
		again, _ := best.Make(seed)
		assert.Equal(t, q, again)
		assert.Equal(t, best.Topic, q.Topic)
		different[q.Prompt+fmt.Sprint(slices.Sorted(slices.Values(q.Choices)))] = true
	}
	assert.GreaterOrEqual(t, len(different), 10)
}

// generated calls f with questions about random edits in every language.
func generated(t *testing.T, edits uint64, f func(quiz.Question)) {
	needGrammars(t)
	extensions := []string{"go", "py", "js", "rs", "java"}
	questions := make([][]quiz.Question, len(extensions))
	t.Run("asking", func(t *testing.T) {
		for i, ext := range extensions {
			t.Run(ext, func(t *testing.T) {
				t.Parallel()
				g := loadGrammar(t, ext)
				for seed := range edits {
					before, after := randomEdit(g, seed)
					if found := Candidates(inputOf(t, "f."+ext, before.source(), after.source())); len(found) > 0 {
						q, _ := found[0].Make(seed)
						questions[i] = append(questions[i], q)
					}
				}
			})
		}
	})
	for _, q := range slices.Concat(questions...) {
		f(q)
	}
}

func TestQuestionsAreWellFormedAndBlindGuessesSeldomPass(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	asked, sorted, passed, keys := 0, 0, map[string]int{}, map[string]int{}
	generated(t, 210, func(q quiz.Question) {
		assert.LessOrEqual(t, strings.Count(q.Prompt, "\n")+len(q.Choices), maxPremises+9, q.Prompt)
		assert.Contains(t, q.Key.Explanation, q.Path+":", "an explanation cites file and line")
		if cases, _ := Sorted(q.Prompt); cases != nil {
			assert.True(t, allDifferent(cases), render(q))
			sorted, keys[q.Key.Text] = sorted+1, keys[q.Key.Text]+1
		} else {
			assert.LessOrEqual(t, strings.Count(q.Prompt, "\n"), maxPremises+2, q.Prompt)
		}
		if q.Kind == quiz.Text {
			assert.Equal(t, quiz.Correct, Grade(q, q.Key.Text).Verdict, render(q))
			return
		}
		asked++
		require.GreaterOrEqual(t, len(q.Choices), 4)
		assert.True(t, allDifferent(q.Choices), render(q))
		longest := slices.Index(q.Choices, slices.MaxFunc(q.Choices, func(a, b string) int { return len(a) - len(b) }))
		random := slices.Sorted(slices.Values(rng.Perm(len(q.Choices))[:1+rng.IntN(len(q.Choices))]))
		for name, guess := range map[string][]int{"first": {0}, "longest": {longest}, "random": random} {
			if slices.Equal(guess, q.Key.Choices) {
				passed[name]++
			}
		}
		assert.NotEmpty(t, q.Key.Choices)
		assert.Less(t, len(q.Key.Choices), len(q.Choices), "selecting everything is never right")
	})
	require.Greater(t, asked, 100)
	require.Greater(t, sorted, 16)
	for key, n := range keys {
		assert.LessOrEqual(t, n*minAnswers, sorted, "always typing %s", key)
	}
	for name, n := range passed {
		assert.LessOrEqual(t, n*minAnswers, asked, name)
	}
}

func TestSortedCasesAreReadHoweverTheyAreTyped(t *testing.T) {
	q := quiz.Question{
		Prompt: "Run line 2.\nCases:\n  1. n = 1\n  2. n = 2\n  3. n = 3\n  4. n = 4\n" + ofCases.lead + "the letters of what runs:\n  A. `a()`\n  B. `b()`\n  C. " + noMark,
		Key:    quiz.Key{Points: []string{"AB", "C", "A", "B"}},
	}
	for answer, want := range map[string]quiz.Verdict{
		"AB, C, A, B": quiz.Correct, "ba c a b": quiz.Correct, "A and B; none; A; B.": quiz.Correct, "A B, C, A, B": quiz.Correct,
		"1. A, B\n2. C\n3. A\n4. B": quiz.Correct, "case 1: A+B case 2: none of these case 3: A case 4: B": quiz.Correct,
		"A, C, A, B": quiz.Incorrect, "ACAB": quiz.Incorrect, "B, A, C, AB": quiz.Incorrect,
		"AB, C, A": quiz.Ambiguous, "A, B, C, A, B": quiz.Ambiguous, "AB, C, A, D": quiz.Ambiguous, "1, 3": quiz.Ambiguous, "": quiz.Ambiguous,
	} {
		assert.Equal(t, want, Grade(q, answer).Verdict, answer)
	}
}

func TestEveryPossibleKeyIsDealtAsOftenAsAnother(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, pools := range [][2]int{{1, 3}, {1, 6}, {2, 3}, {4, 2}, {5, 5}} {
		yes, no := slices.Repeat([]bool{true}, pools[0]), slices.Repeat([]bool{false}, pools[1])
		const hands = 9000
		seen := map[string]int{}
		for range hands {
			h, ok := deal(rng, yes, no, true)
			require.True(t, ok)
			for i, option := range h.options {
				require.Equal(t, option != h.inverted, slices.Contains(h.key, i))
			}
			seen[fmt.Sprint(h.key)]++
		}
		assert.GreaterOrEqual(t, len(seen), minAnswers)
		for key, n := range seen {
			assert.InEpsilon(t, hands/len(seen), n, 0.25, "%v %s", pools, key)
		}
	}
	_, ok := deal(rng, []bool{true, true}, []bool{false, false}, true)
	assert.False(t, ok, "two of four is only six answers")
}

func TestTouchesLogic(t *testing.T) {
	for patch, want := range map[string]bool{
		movedEdge: true,
		" def f():\n-    return g(1)\n+    return g(2)\n":                         true,
		" try:\n     f()\n-except A:\n+except (A, B):\n     pass\n":               true,
		" def f(x):\n+    log(x)\n     if x:\n         return\n":                  false,
		" def f(x):\n-    if x:\n-        return\n     g()\n":                     false,
		" def f(x):\n-    if x>1:\n+    if (x > 1):  # tidy\n         return x\n": false,
	} {
		assert.Equal(t, want, TouchesLogic(editOf(t, "a.py", patch)), patch)
	}
	assert.False(t, TouchesLogic(editOf(t, "a.rs", " #[test]\n fn f() {\n+    if g() { return; }\n }\n")))
	assert.True(t, TouchesLogic(editOf(t, "a.rs", " fn f() -> R {\n-    g();\n+    g()?;\n     h()\n }\n")))
}

func TestGrade(t *testing.T) {
	typed := func(points ...string) quiz.Question { return quiz.Question{Key: quiz.Key{Points: points}} }
	order := typed("reserve", "ack")
	order.Prompt = "Run it.\n" + inOrder + "`ack`, `email`, `reserve`."
	for _, c := range []struct {
		q       quiz.Question
		verdict quiz.Verdict
		answers []string
	}{
		{typed("0", "3"), quiz.Correct, []string{"0, 3", "0 3", "`0`, then `3`.", "before: 0; now: 3", "0 -> 3.0", "now 3, before 0"}},
		{typed("0", "3"), quiz.Incorrect, []string{"3, 0", "0 0", `"0", "3"`}},
		{typed("0", "3"), quiz.Ambiguous, []string{"3", "0 1 2 3", "", "I do not really know"}},
		{typed(`"a b"`, "None"), quiz.Correct, []string{`"a b", none`, "'a b' null", "“a b” nil"}},
		{typed(`" a"`), quiz.Incorrect, []string{"a", `" A"`, `"a "`}},
		{typed(`"a->b"`, `"c=>d"`), quiz.Correct, []string{`"a->b" -> "c=>d"`, "`'a->b'`, `'c=>d'`"}},
		{typed("undefined"), quiz.Incorrect, []string{"null"}},
		{typed(`["a", "b"]`), quiz.Correct, []string{"['a','b']", "[a b]"}},
		{typed("Some(-2)"), quiz.Correct, []string{"some( -2 )"}},
		{typed("Some(-2)"), quiz.Incorrect, []string{"-2", "Some(2)", "Some("}},
		{order, quiz.Correct, []string{"reserve, ack", "reserve(job) then self.ack(job)", "Reserve and ACK"}},
		{order, quiz.Incorrect, []string{"ack, reserve", "reserve", "reserve ack email", "none"}},
		{order, quiz.Ambiguous, []string{"reserve, akc", "the first two"}},
	} {
		for _, answer := range c.answers {
			grade := Grade(c.q, answer)
			assert.Equal(t, c.verdict, grade.Verdict, "%q for %v", answer, c.q.Key.Points)
			assert.NotContains(t, grade.Feedback, c.q.Key.Points[0])
		}
	}
}

func FuzzGrade(f *testing.F) {
	f.Add(`"a, [b`)
	f.Fuzz(func(t *testing.T, answer string) {
		for _, point := range []string{`"a"`, "Some([1, 2])", "3"} {
			assert.NotEmpty(t, Grade(quiz.Question{Key: quiz.Key{Points: []string{point}}}, answer).Verdict)
		}
	})
}

// FuzzCandidates gives the whole pipeline text that is half broken.
func FuzzCandidates(f *testing.F) {
	needGrammars(f)
	files := exampleEdits(f).Files
	for i := 0; i < len(files); i += 2 {
		in := editOf(f, filepath.Base(files[i].Name), string(files[i].Data))
		f.Add(in.Path, in.Old, in.New)
	}
	for path, source := range testsToFuzz {
		f.Add(path, "", source)
	}
	f.Fuzz(func(t *testing.T, path, before, after string) {
		in := Input{Path: path, Old: before, New: after}
		var err error
		if in.OldTree, in.NewTree, err = code.ParseBoth(code.LanguageOf(path), before, after); err != nil {
			return
		}
		in.OldChanged, in.NewChanged = diff.Compare(before, after).Changed()
		TouchesLogic(in)
		found := Candidates(in)
		for _, c := range Examples(in, Focus{}) {
			found = append(found, c.Candidate)
		}
		for _, c := range found {
			if q, ok := c.Make(1); ok {
				require.NotEmpty(t, q.Prompt)
				require.NotZero(t, len(q.Key.Choices)+len(q.Key.Points))
			}
		}
	})
}

func BenchmarkCandidatesForOneChangedLine(b *testing.B) {
	in := editOf(b, "a.py", movedEdge)
	for b.Loop() {
		Candidates(in)
	}
}

func BenchmarkCandidatesForRandomEdits(b *testing.B) {
	var edits []Input
	g := loadGrammar(b, "go")
	for seed := range uint64(40) {
		before, after := randomEdit(g, seed)
		edits = append(edits, inputOf(b, "f.go", before.source(), after.source()))
	}
	for i := 0; b.Loop(); i++ {
		Candidates(edits[i%len(edits)])
	}
}
