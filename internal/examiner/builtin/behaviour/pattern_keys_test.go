package behaviour

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/pattern"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// TestPatternKeysAgreeWithTheRealToolchains edits random regular expressions,
// and has each language's own engine answer the questions from their wording. It
// also compares Match and Group, on every pattern that is not refused.
//
// SPHINX_KEYS sets the number of questions for each language. Without it there
// is a small sample of Go. SPHINX_KEYS_SEED picks other patterns.
func TestPatternKeysAgreeWithTheRealToolchains(t *testing.T) {
	count, seed := keysWanted()
	for ext, tool := range map[string]string{"go": "go", "py": "python3", "js": "node", "rs": "cargo", "java": "javac"} {
		t.Run(ext, func(t *testing.T) {
			needGrammars(t)
			if count == 0 && ext != "go" {
				t.Skip("set SPHINX_KEYS to run other engines than Go's")
			}
			e, rng := newRealEngine(t, ext, tool), rand.New(rand.NewPCG(seed, uint64(ext[0])+uint64(len(ext))))
			questions := 0
			for questions < cmp.Or(count, 40) {
				before := newRandomPattern(rng, ext)
				after := before.edited(rng)
				if e.compareMatch(rng, after) && e.compareKey(rng, before, after) {
					questions++
				}
			}
			e.run()
			wrong := 0
			for _, check := range e.checks {
				if wrong < 8 && !check() {
					wrong++
				}
			}
			t.Logf("%d questions, %d patterns, %d texts, %d groups, %d wrong", questions, len(e.entries), len(e.cases), e.groups, wrong)
		})
	}
}

// A realEngine gathers patterns and texts, to run them all in one program.
type realEngine struct {
	t                       *testing.T
	dir                     string
	files                   map[string]string
	ids                     map[string]int
	entries, cases, results []string
	checks                  []func() bool
	groups                  int
}

func newRealEngine(t *testing.T, ext, tool string) *realEngine {
	needTools(t, "sh", tool)
	archive, err := txtar.ParseFile(filepath.Join("testdata", "engines.txtar"))
	require.NoError(t, err)
	e := &realEngine{t: t, dir: t.TempDir(), files: map[string]string{}, ids: map[string]int{}}
	for _, f := range archive.Files {
		if name, ok := strings.CutPrefix(f.Name, ext+"/"); ok {
			e.files[name] = string(f.Data)
		}
	}
	if _, err := e.shell("prepare"); err != nil {
		t.Skip("the engine cannot be installed:", err)
	}
	return e
}

// shell writes the files, and runs one of them on the cases.
func (e *realEngine) shell(script string) (string, error) {
	files := map[string]string{}
	for name, text := range e.files {
		files[name] = strings.Replace(text, "{PATTERNS}\n", strings.Join(e.entries, ""), 1)
	}
	return tryScript(e.t, e.dir, files, e.files[script], strings.Join(e.cases, ""))
}

func (e *realEngine) run() {
	out, err := e.shell("run")
	require.NoError(e.t, err)
	e.results = strings.Fields(out)
	require.Equal(e.t, len(e.cases), len(e.results))
}

// plan returns what the engine will print for a pattern and a text.
func (e *realEngine) plan(p randomPattern, text string) func() string {
	id, known := e.ids[p.compiled()]
	if !known {
		id = len(e.entries)
		fill := strings.NewReplacer("{ID}", strconv.Itoa(id), "{LITERAL}", p.literal(), "{COMPILED}", p.compiled())
		e.ids[p.compiled()], e.entries = id, append(e.entries, fill.Replace(e.files["entry"]))
	}
	at := len(e.cases)
	e.cases = append(e.cases, fmt.Sprint(id, "\t", text, "\n"))
	return func() string { return e.results[at] }
}

// read returns what the product makes of a pattern, or nil.
func (p randomPattern) read() (found *pattern.Pattern) {
	p.unused = true
	lang := code.LanguageOf("a." + p.ext)
	tree, _ := code.Parse(lang, p.file())
	ir.Lower(lang, tree).Walk(func(n *ir.Node) bool {
		if n.Is(ir.Assign) && n.Kid(0).Text == "p" && n.Kid(1).Text == p.compiled() {
			found = pattern.Of(lang, n.Kid(1))
		}
		return true
	})
	return found
}

// couldStall reports whether an engine that backtracks might take minutes.
func (p randomPattern) couldStall(text string) bool {
	source := strings.ReplaceAll(strings.Join(p.pieces, ""), " ", "")
	return len(text) > 8 && (strings.Contains(source, ")*") || strings.Contains(source, ")+") || strings.Contains(source, "){"))
}

// compareMatch reports false if the pattern is refused.
func (e *realEngine) compareMatch(rng *rand.Rand, p randomPattern) bool {
	read := p.read()
	if read == nil {
		return false
	}
	texts := append(read.Samples(rng, 12), "")
	for _, sample := range texts {
		noisy, c := []byte(cmp.Or(sample, "a")), oneOf(rng, byte(' '+rng.IntN(95)), oneOf(rng, []byte(`-&[]^\kKsS`)...))
		noisy[rng.IntN(len(noisy))] = c
		texts = append(texts, string(noisy))
	}
	for _, text := range texts {
		ours, sure := "", true
		for how := range pattern.Whole + 1 {
			matches, sureOfThis := read.Fresh().Match(text, how)
			ours, sure = ours+map[bool]string{false: "0", true: "1"}[matches], sure && sureOfThis
		}
		if sure && !p.couldStall(text) {
			theirs := e.plan(p, text)
			e.checks = append(e.checks, func() bool { return assert.Equal(e.t, theirs()[:len(ours)], ours, "%s on %q", p.compiled(), text) })
			e.compareGroups(p, read.Fresh(), text, theirs)
		}
	}
	return true
}

// compareGroups compares what the first groups take in a search.
func (e *realEngine) compareGroups(p randomPattern, read *pattern.Pattern, text string, theirs func() string) {
	for group := 1; group <= 3; group++ {
		if ours, sure := read.Group(group, pattern.Anywhere)(text); sure {
			e.groups++
			e.checks = append(e.checks, func() bool {
				return assert.Equal(e.t, strings.Split(theirs(), ",")[group], hex.EncodeToString([]byte(ours)), "group %d of %s on %q", group, p.compiled(), text)
			})
		}
	}
}

// compareKey reports false if nothing is asked. A third of the patterns are new.
func (e *realEngine) compareKey(rng *rand.Rand, before, after randomPattern) bool {
	old := before.file()
	if rng.IntN(3) == 0 {
		old = ""
	}
	found := readChange(inputOf(e.t, "a."+after.ext, old, after.file())).patterns()
	if len(found) == 0 {
		return false
	}
	q, ok := found[len(found)-1].Make(rng.Uint64()) // one about a group comes first
	if found[len(found)-1].Kind != Boundary {
		return false
	}
	texts, _ := Sorted(q.Prompt)
	texts = append(texts, q.Choices...)
	require.True(e.t, ok)
	if len(q.Cites) == 1 {
		before = after
	}
	if slices.ContainsFunc(texts, before.couldStall) || slices.ContainsFunc(texts, after.couldStall) {
		return false
	}
	var was, is []func() string
	for _, choice := range texts {
		text := strings.TrimPrefix(choice[:len(choice)-1], "b")[1:]
		was, is = append(was, e.plan(before, text)), append(is, e.plan(after, text))
	}
	for _, how := range e.anchoringsOf(q, before, after) {
		e.checks = append(e.checks, func() bool {
			var key quiz.Key
			for i := range texts {
				if did, does := was[i]()[how[0]] == '1', is[i]()[how[1]] == '1'; q.Kind == quiz.Text {
					key.Points = append(key.Points, whenLetter(did, does))
				} else if does != strings.HasSuffix(q.Prompt, " does NOT match.") {
					key.Choices = append(key.Choices, i)
				}
			}
			return assert.Equal(e.t, key, quiz.Key{Points: q.Key.Points, Choices: q.Key.Choices}, "%s%s%s", old, after.file(), render(q))
		})
	}
	return true
}

// anchoringsOf returns the ways, old and new, in which a question may be read.
func (e *realEngine) anchoringsOf(q quiz.Question, before, after randomPattern) [][2]pattern.Anchoring {
	if strings.Contains(q.Prompt, "as each side applies it") {
		return [][2]pattern.Anchoring{{before.how, after.how}}
	}
	var all [][2]pattern.Anchoring
	for i, words := range []string{"anywhere in a text", "at the start of a text", "on a whole text"} {
		how := pattern.Anchoring(i)
		if all = append(all, [2]pattern.Anchoring{how, how}); strings.Contains(q.Prompt, words) {
			assert.True(e.t, how == after.how && !after.unused, "%s%s", after.file(), q.Prompt)
			return all[i:]
		}
	}
	return all
}
