package behaviour

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// TestPipelineKeysAgreeWithTheRealToolchains edits random pipelines, and has each language send a question's
// items through them. What the question leaves unsaid is random. Half of SPHINX_KEYS are asked in each language.
func TestPipelineKeysAgreeWithTheRealToolchains(t *testing.T) {
	wanted, seed := keysWanted()
	for ext, tool := range map[string]string{"go": "go", "py": "python3", "js": "node", "rs": "rustc", "java": "javac"} {
		t.Run(ext, func(t *testing.T) {
			needGrammars(t)
			if needTools(t, tool); wanted == 0 && ext != "go" && ext != "js" {
				t.Skip("only Go and JavaScript are run without SPHINX_KEYS")
			}
			w := newWorks(t, ext, seed)
			var questions []quiz.Question
			for try := uint64(0); len(questions) < cmp.Or(wanted/2, 60); try++ {
				require.Less(t, try, uint64(20*(len(questions)+10)), "too few edits are asked about")
				form, sides := w.edit()
				source := func(side int) string { return strings.Replace(w.files[form+"function"], "{}", sides[side], 1) }
				if found, _ := readChange(inputOf(t, "f."+ext, source(0), source(1))).pipelines(); len(found) > 0 {
					q, _ := found[0].Make(try)
					questions = append(questions, q)
					w.plan(q, form, sides)
				}
			}
			results, compared := w.run(), 0
			for i, q := range questions {
				isCompared := strings.Contains(q.Prompt, whenLabels[0])
				listed, _ := Sorted(q.Prompt)
				compared += count(isCompared)
				assert.Equal(t, fatesOf(results[2*i], results[2*i+1], isCompared)[:len(listed)], q.Key.Points, "%s\n%s\n%s", w.cases[2*i], w.cases[2*i+1], q.Prompt)
			}
			t.Logf("%d questions, %d of them about both sides", len(questions), compared)
		})
	}
}

// fatesOf answers a question from the ids that came through each side.
func fatesOf(before, after string, isCompared bool) (ways []string) {
	for _, id := range "1234" {
		switch at := strings.IndexRune(after, id); {
		case isCompared:
			ways = append(ways, whenLetter(strings.ContainsRune(before, id), at >= 0))
		case at < 0:
			ways = append(ways, "E")
		default:
			ways = append(ways, letter(at))
		}
	}
	return ways
}

// A works makes one language's pipelines from testdata/pipelines.txtar, and runs them all in one program.
type works struct {
	t     *testing.T
	rng   *rand.Rand
	files map[string]string
	cases []string
}

func newWorks(t *testing.T, ext string, seed uint64) *works {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "pipelines.txtar"))
	require.NoError(t, err)
	w := &works{t: t, rng: rand.New(rand.NewPCG(seed, uint64(ext[0]))), files: map[string]string{}}
	for _, f := range archive.Files {
		if name, ok := strings.CutPrefix(f.Name, ext+"/"); ok {
			w.files[name] = strings.TrimSuffix(string(f.Data), "\n")
		}
	}
	return w
}

func (w *works) any(lines string) string {
	choose := func(lines string) string { return shuffled(w.rng, strings.Split(lines, "\n"))[0] }
	return strings.NewReplacer("{T}", choose(w.files["tests"]), "{K}", choose("n\nm"), "{N}", choose("1\n2\n3\nlimit")).Replace(choose(lines))
}

// edit returns two statements, or two expressions of which one has a step more, another step, or two in another order.
func (w *works) edit() (form string, sides [2]string) {
	if w.files["steps"] == "" || w.files["statements"] != "" && w.rng.IntN(4) == 0 {
		return "statement ", [2]string{w.any(w.files["statements"]), w.any(w.files["statements"])}
	}
	var steps [2][]string
	for range 1 + w.rng.IntN(3) {
		steps[0] = append(steps[0], w.any(w.files["steps"]))
	}
	steps[1] = slices.Clone(steps[0])
	switch at := w.rng.IntN(len(steps[0])); w.rng.IntN(3) {
	case 0:
		steps[1] = slices.Delete(steps[1], at, at+1)
	case 1:
		steps[1][at] = w.any(w.files["steps"])
	default:
		slices.Reverse(steps[1])
	}
	for i, side := range shuffled(w.rng, steps[:]) {
		sides[i] = w.files["start"]
		for _, step := range side {
			step, isLast := strings.CutPrefix(step, "last: ")
			if sides[i] = strings.Replace(step, "@", sides[i], 1); isLast {
				break
			}
		}
	}
	return "", sides
}

var (
	statedValue = regexp.MustCompile("(?:item\\.|`)(\\w+)(?:\\(\\)|`)? (?:= |is )(\\w+)")
	statedOrder = regexp.MustCompile(`item\.m ([<=>])=? floor`)
)

// plan adds both sides of a question to the program.
func (w *works) plan(q quiz.Question, form string, sides [2]string) {
	read := func(text string) map[string]string {
		values := map[string]string{"ok": fmt.Sprint(w.rng.IntN(2) == 0)}
		for _, name := range []string{"n", "m", "floor", "limit"} {
			values[name] = strconv.Itoa(w.rng.IntN(6))
		}
		for _, found := range statedValue.FindAllStringSubmatch(text, -1) {
			require.Contains(w.t, values, found[1], text)
			values[found[1]] = cmp.Or(map[string]string{"truthy": "true", "falsy": "false"}[found[2]], found[2])
		}
		return values
	}
	setting, _, _ := strings.Cut(q.Prompt, "Items:")
	shared, items := read(setting), ""
	listed, _ := Sorted(q.Prompt)
	for i, text := range listed {
		values := read(text)
		if order := statedOrder.FindStringSubmatch(text); order != nil {
			floor, _ := strconv.Atoi(shared["floor"])
			values["m"] = strconv.Itoa(floor - 1 + strings.Index("<=>", order[1]))
		}
		items += fmt.Sprintf(w.files["item"], i+1, values["n"], values["m"], values["ok"])
	}
	for _, side := range sides {
		w.cases = append(w.cases, strings.NewReplacer("{ITEMS}", items, "{FLOOR}", shared["floor"], "{LIMIT}", shared["limit"], "{}", side).Replace(w.files[form+"case"]))
	}
}

func (w *works) run() []string {
	files := map[string]string{}
	for name, text := range w.files {
		if strings.Contains(text, "{CASES}") {
			files[name] = strings.Replace(text, "{CASES}", strings.Join(w.cases, "\n"), 1)
		}
	}
	results := strings.Fields(runScript(w.t, files, w.files["run"], ""))
	require.Len(w.t, results, len(w.cases))
	return results
}
