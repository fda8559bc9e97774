package behaviour

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAddedFilterIsAskedAboutByTheItemsThatItStops(t *testing.T) {
	sortsAs(t, []sorted{
		{"before a map", "f.ts", `
 function names(users: User[]) {
-  return users.map(u => u.name)
+  return users.filter(u => u.active).map(u => u.name)
 }
`, "when it gets to the `return`", map[string]string{bothTimes: `= true|truthy`, onlyBefore: `= false|falsy`}},
		{"in a dict", "f.py", `
 def given(options):
-    return {k: v for k, v in options.items()}
+    return {k: v for k, v in options.items() if v is not None}
`, "`options.items()` has just these items", map[string]string{bothTimes: `v is not None`, onlyBefore: `v = None`}},
	})
}

func TestASortIsAskedAboutByItsOrderAndNotByWhatItsComparisonReturns(t *testing.T) {
	needGrammars(t)
	found := Candidates(editOf(t, "f.js", ` function feed(posts) {
-  posts.sort((a, b) => a.score - b.score)
+  posts.sort((a, b) => b.score - a.score)
 }
`))
	require.Len(t, found, 1)
	q, _ := found[0].Make(1)
	assert.Contains(t, q.Prompt, "its place afterwards")
	assert.NotContains(t, q.Prompt, "left out")
	assert.Contains(t, q.Key.Explanation, "f.js:2 `sort` puts it first")
}

// pipelinesIn returns the questions about an edit to the body of a function, of which «a¦b» is a before and b now.
func pipelinesIn(t *testing.T, file, body string) (asked []string) {
	frame := map[string]string{"js": "function f(xs, n) {\n  @\n}\n", "py": "def f(xs, n):\n    @\n", "rs": "fn f(xs: X) -> Y {\n    @\n}\n", "java": "class F { Object f(X xs) {\n  @\n} }\n"}
	source := func(side string) string {
		return strings.Replace(frame[file], "@", eitherSide.ReplaceAllString(body, side), 1)
	}
	found, _ := readChange(inputOf(t, "f."+file, source("$1"), source("$2"))).pipelines()
	for _, c := range found {
		for seed := range uint64(4) {
			q, _ := c.Make(seed)
			asked = append(asked, render(q))
		}
	}
	return asked
}

var eitherSide = regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)

func TestNoPipelineIsAskedAboutWhoseItemsAreInDoubt(t *testing.T) {
	needGrammars(t)
	for name, edit := range map[string][2]string{
		"a map would crash on a null":       {"js", "return xs«¦.filter(Boolean)».map(x => x.name)"},
		"or on a field that is one":         {"js", "return xs«¦.filter(x => x.home)».map(x => x.home.city)"},
		"or on a missing key":               {"py", `return [x["id"] for x in xs«¦ if "id" in x»]`},
		"or on a zero":                      {"py", "return [n / x for x in xs«¦ if x != 0»]"},
		"or on what a number is made into":  {"py", "return [x.a / (x.b - 1) for x in xs«¦ if x.b != 1»]"},
		"or on a text that does not parse":  {"py", "return [int(x) for x in xs«¦ if x.isdigit()»]"},
		"or on an item of another shape":    {"js", "return xs«¦.filter(r => r.status === \"fulfilled\")».map(r => r.value.id)"},
		"a stream cannot find a null":       {"java", "return xs.stream()«¦.filter(s -> s != null)».findFirst();"},
		"a sum stops at one":                {"py", "return sum(x.n for x in xs«¦ if x.n is not None»)"},
		"only one item is asked for":        {"java", "return xs.stream()«¦.filter(x -> x.ok())».findAny();"},
		"a test moved into the map":         {"py", "return sum(«1 for x in xs if x.n > 2¦x.n > 2 for x in xs»)"},
		"the source has filtered already":   {"js", "const ys = find({ active: true })\n  return ys«.filter(x => x.active)¦»"},
		"a split gives no empty word":       {"py", "return [w for w in xs.split()«¦ if w»]"},
		"positions are not free":            {"py", "return [x for i, x in enumerate(xs)«¦ if i > 0»]"},
		"a test reads the first item":       {"js", "const first = xs[0]\n  return xs«¦.filter(x => x.group === first.group)»"},
		"a bound is worked out":             {"js", "const limit = Math.max(n, 10)\n  return xs.filter(x => x.ok)«¦.slice(0, limit)»"},
		"a key is a yes or a no":            {"js", "return xs«¦.sort((a, b) => Number(b.pinned) - Number(a.pinned))»"},
		"the items are characters":          {"py", "return \"\".join(c for c in xs«¦ if c.isalnum()»)"},
		"a method may be static":            {"java", "return xs.stream()«¦.filter(StringHelper::isValid)»;"},
		"a test keeps count":                {"js", "return xs«¦.filter(x => !seen.has(x) && seen.add(x))»"},
		"a test is given the position":      {"js", "return xs«¦.filter((x, i) => i > 0 && x.ok)»"},
		"a bare sort compares texts":        {"js", "return xs.filter(x => x > 0)«¦.sort()».slice(0, 2)"},
		"a sort in place gives nothing":     {"py", "return xs.sort(key=lambda x: x.n«¦, reverse=True»)"},
		"a sorted copy is thrown away":      {"py", "sorted(xs, key=lambda x: x.n«¦, reverse=True»)"},
		"the file has a sorted of its own":  {"py", "sorted = pick\n    return sorted(xs, key=lambda x: x.n«¦, reverse=True»)"},
		"the items are written out":         {"py", "ys = [3, 1]\n    return sorted(ys«¦, reverse=True»)"},
		"a filter above may rule items out": {"js", "const ys = xs.filter(x => x.n > 9)\n  return ys.sort((a, b) => «a.n - b.n¦b.n - a.n»)"},
		"one key follows from the other":    {"py", "return sorted(xs, key=lambda x: x.name«¦.lower()»)"},
		"the code has an item of its own":   {"js", "return xs«¦.filter(x => x.id !== item.id)»"},
		"it is an Option":                   {"rs", "xs«¦.filter(|x| x.ok)»"},
		"or an Optional":                    {"java", "return xs«¦.filter(x -> x.ok())»;"},
		"the comparison takes other fields": {"js", "return xs«¦.sort((a, b) => a.n - b.m)»"},
		"two filters only swapped places":   {"js", "return xs«.filter(x => x.a).filter(x => x.b)¦.filter(x => x.b).filter(x => x.a)»"},
		"a filter only moved into the loop": {"js", "for (const x of xs«.filter(x => x.ok)¦») { «¦if (x.ok) »send(x) }"},
		"a sort was only written otherwise": {"py", "return sorted(xs, key=lambda x: «-x.n¦x.n, reverse=True»)"},
	} {
		assert.Empty(t, pipelinesIn(t, edit[0], edit[1]), name)
	}
	for file, body := range map[string]string{
		"js": "return xs«¦.filter(x => x.ok)»", "py": "return sorted(xs«¦, reverse=True»)", "rs": "xs.iter()«¦.filter(|x| x.ok)»", "java": "return xs.stream()«¦.filter(x -> x.ok())»;",
	} {
		assert.NotEmpty(t, pipelinesIn(t, file, body), "its like without the doubt, in %s", file)
	}
}

func TestAKeyIsGivenValuesOfItsOwnSort(t *testing.T) {
	needGrammars(t)
	for comparison, want := range map[string]string{
		"counts[b.label] - counts[a.label]": `counts\[item.label\] = \d`, "b.amountDue - a.amountDue": `amountDue = \d`,
		"b.title.localeCompare(a.title)": `title = "`, "b.createdAt - a.createdAt": `createdAt is \d May`,
	} {
		asked := pipelinesIn(t, "js", "return xs«¦.sort((a, b) => "+comparison+")»")
		require.NotEmpty(t, asked, comparison)
		assert.Regexp(t, want, asked[0])
	}
}

func TestADictHasNoKeyTwice(t *testing.T) {
	needGrammars(t)
	asked := pipelinesIn(t, "py", `return {k: v for k, v in xs.items()«¦ if k not in ("token", "secret")»}`)
	require.NotEmpty(t, asked)
	for _, q := range asked {
		items, _ := Sorted(q)
		assert.True(t, allDifferent(items), q)
	}
}

func TestASumIsNotKeptFromAnItemByAFieldThatItDoesNotTake(t *testing.T) {
	sortsAs(t, []sorted{{"a generator gains a test", "f.py", `
 def total(items):
-    return sum(i.price for i in items)
+    return sum(i.price for i in items if not i.free)
`, "when it gets to `sum`", map[string]string{bothTimes: `falsy`, onlyBefore: `truthy`}}})
	assert.Empty(t, Candidates(editOf(t, "f.py", ` def total(items):
-    return sum(i.price for i in items)
+    return sum(i.price for i in items if i.price is not None)
`)), "the old sum would have failed on a None")
}
