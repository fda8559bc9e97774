package behaviour

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A rewriter makes random functions, each in two versions that do the same. A section of
// testdata/rewrites/rules.txtar lists what a hole such as TEST1 may become: a form in brackets, or
// two that are equal. An arrow is a real edit beside them: it adds
// a line of logging, or shows only if there is a quota.
// $flag is a name that nothing else has.
type rewriter struct {
	plain, equal map[string][]string
	names        map[string][]string
	// spellings has the template of each form in one language.
	spellings map[string]string
	rng       *rand.Rand
	// used counts the rules, and the names of each sort, that are taken, and applied lists the rewrites that were made.
	used    map[string]int
	applied []string
}

func newRewriter(t testing.TB, extension string) *rewriter {
	w := &rewriter{plain: map[string][]string{}, equal: map[string][]string{}, names: map[string][]string{}, spellings: map[string]string{"file": "{ALL}", "do": "{ALL}"}}
	languages := linesBySection(t, "languages")
	for _, line := range slices.Concat(languages["common"], languages[extension]) {
		form, template, _ := strings.Cut(line, " ")
		w.spellings[form] = template
	}
	for section, lines := range linesBySection(t, "rules") {
		for _, line := range lines {
			if words := strings.Fields(line); section == "names" {
				w.names[words[0]] = words[1:]
			} else if !strings.Contains(line, " = ") {
				w.plain[section] = append(w.plain[section], line)
			} else if w.canSpell(line) {
				w.equal[section] = append(w.equal[section], line)
			}
		}
	}
	return w
}

func linesBySection(t testing.TB, name string) map[string][]string {
	archive, err := txtar.ParseFile("testdata/rewrites/" + name + ".txtar")
	require.NoError(t, err)
	sections := map[string][]string{}
	for _, f := range archive.Files {
		sections[f.Name] = strings.Split(strings.TrimSpace(string(f.Data)), "\n")
	}
	return sections
}

var (
	formName   = regexp.MustCompile(`\(([a-z]+)`)
	holeOrName = regexp.MustCompile(`\b([A-Z]+)\d\b|\$\w+`)
	formToken  = regexp.MustCompile(`"[^"]*"|[()]|[^\s()]+`)
	slot       = regexp.MustCompile(`\{\d\}|\[\d\]|\{[A-Z]+\}`)
	simple     = regexp.MustCompile(`^!?[\w."-]+(\([^()]*\)|\[\w+\])?$`)
)

func (w *rewriter) canSpell(rule string) bool {
	return !slices.ContainsFunc(formName.FindAllStringSubmatch(rule, -1), func(m []string) bool { return w.spellings[m[1]] == "" })
}

// rewrite returns a file before and after up to three rewrites.
func (w *rewriter) rewrite(seed uint64) (before, after string) {
	w.rng = rand.New(rand.NewPCG(seed, 3))
	for {
		w.used, w.applied = map[string]int{}, nil
		pair := w.fill("FILE", 0)
		if before, after = w.spellFile(pair[0]), w.spellFile(pair[1]); before != after && len(w.applied) > 0 && len(w.applied) <= 1+int(seed%3) {
			return before, after
		}
	}
}

// fill returns what a hole becomes on each side.
func (w *rewriter) fill(section string, depth int) (pair [2]string) {
	options := w.plain[section]
	if equal := w.equal[section]; len(equal) > 0 && depth < 4 && w.rng.IntN(len(equal)+60) < len(equal)/2 {
		options = equal
	} else if depth > 2 {
		options = slices.DeleteFunc(slices.Clone(options), func(option string) bool { return strings.Contains(option, section) })
	}
	rule := options[w.rng.IntN(len(options))]
	for try := 0; section == "TEST" && w.used[rule] > 0 && try < 8; try++ {
		rule = options[w.rng.IntN(len(options))] // to repeat a test would mostly make dead code
	}
	w.used[rule]++
	sides := strings.Split(rule, " = ")
	if len(sides) == 2 {
		w.applied, sides = append(w.applied, rule), shuffled(w.rng, sides)
	} else {
		sides = strings.Split(rule, " → ")
	}
	filled := map[string][2]string{}
	for side := range pair {
		pair[side] = holeOrName.ReplaceAllStringFunc(sides[side%len(sides)], func(hole string) string {
			if _, isFilled := filled[hole]; !isFilled && hole[0] == '$' {
				name := w.names[hole][w.used[hole]%len(w.names[hole])]
				filled[hole], w.used[hole] = [2]string{name, name}, w.used[hole]+1
			} else if !isFilled {
				filled[hole] = w.fill(hole[:len(hole)-1], depth+1)
			}
			return filled[hole][side]
		})
	}
	return pair
}

func (w *rewriter) spellFile(form string) string {
	definitions := map[string]bool{}
	function, _ := w.spell(formToken.FindAllString(form, -1), definitions)
	return w.expand(w.spellings["file"], append(slices.Sorted(maps.Keys(definitions)), function)) + "\n"
}

// spell writes the first form of some tokens, and returns the rest.
func (w *rewriter) spell(tokens []string, definitions map[string]bool) (text string, rest []string) {
	if word := tokens[0]; word == "true" && w.spellings[word] != "" || word == "false" && w.spellings[word] != "" {
		return w.spellings[word], tokens[1:]
	} else if word != "(" {
		return word, tokens[1:]
	}
	var operands []string
	for rest = tokens[2:]; rest[0] != ")"; operands = append(operands, text) {
		text, rest = w.spell(rest, definitions)
	}
	use, definition, defines := strings.Cut(w.spellings[tokens[1]], " ⇒ ")
	if defines {
		definitions[w.expand(definition, operands)] = true
	}
	return w.expand(use, operands), rest[1:]
}

// expand fills in a template. A function takes those of the parameters that its operands name.
func (w *rewriter) expand(template string, operands []string) string {
	all := strings.Join(operands, "\n")
	var parameters, arguments, lines []string
	for i, parameter := range strings.Split(w.spellings["parameters"], ", ") {
		if name := strings.Fields("size limit name strict owner items tags scores cfg")[i]; walk.Mentions(strings.ReplaceAll(all, " size\"", ""), name) {
			parameters, arguments = append(parameters, parameter), append(arguments, name)
		}
	}
	slots := map[string]string{"{ALL}": all, "{PARAMETERS}": strings.Join(parameters, ", "), "{ARGUMENTS}": strings.Join(arguments, ", ")}
	for i, operand := range operands {
		if slots[fmt.Sprint("{", i+1, "}")] = operand; !simple.MatchString(operand) {
			operand = "(" + operand + ")"
		}
		slots[fmt.Sprint("[", i+1, "]")] = operand
	}
	for line := range strings.SplitSeq(template, "¶") {
		text := strings.TrimLeft(line, ">")
		indent := strings.Repeat("\t", len(line)-len(text))
		lines = append(lines, indent+strings.ReplaceAll(slot.ReplaceAllStringFunc(text, func(s string) string { return slots[s] }), "\n", "\n"+indent))
	}
	return strings.Join(lines, "\n")
}
