package behaviour

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Node merges objects that hold their own names, and says whose value the result has.
func TestWhichEntryOfAMergeWinsAgreesWithNode(t *testing.T) {
	needGrammars(t)
	rng := rand.New(rand.NewPCG(1, 2))
	var scripts, keys []string
	for seed := range uint64(240) {
		var objects [2]string
		for i := range objects {
			parts := shuffled(rng, []string{"...base", "...user", "...env", `port: "written"`, "other"})
			objects[i] = "{ " + strings.Join(parts[:3+rng.IntN(3)], ", ") + " }"
		}
		source := func(side int) string { return "function f() {\n  return " + objects[side] + "\n}\n" }
		for _, found := range readChange(inputOf(t, "f.js", source(0), source(1))).merges() {
			q, _ := found.Make(seed)
			key, wanted := "any", "written"
			if named := regexp.MustCompile("the key `(\\w+)`").FindStringSubmatch(q.Prompt); named != nil {
				key = named[1]
			} else {
				wanted = regexp.MustCompile("its value from `(\\w+)`").FindStringSubmatch(q.Prompt)[1]
			}
			cases, _ := Sorted(q.Prompt)
			require.GreaterOrEqual(t, len(cases), 3, q.Prompt)
			assert.Regexp(t, showsAChange, render(q))
			for i, text := range cases {
				given := `const other = "written";`
				for _, name := range []string{"base", "user", "env"} {
					entry := ""
					if strings.Contains(text, "in "+name+" it is") {
						entry = key + ": undefined"
					} else if strings.Contains(text, name) {
						entry = fmt.Sprintf("%s: %q", key, name)
					}
					given += fmt.Sprintf("const %s = { %s };", name, entry)
				}
				for side, alone := range []string{onlyBefore, onlyNow} {
					scripts = append(scripts, fmt.Sprintf("%s (%s).%s === %q", given, objects[side], key, wanted))
					keys = append(keys, fmt.Sprint(q.Key.Points[i] == bothTimes || q.Key.Points[i] == alone))
				}
			}
		}
	}
	require.Greater(t, len(scripts), 300)
	for i, value := range runScripts(t, scripts) {
		assert.Equal(t, keys[i], value, scripts[i])
	}
}

func TestADictThatIsSpreadLaterWins(t *testing.T) {
	sortsAs(t, []sorted{{"two dicts swap places", "f.py", `
 def config(defaults, user):
-    return {**user, **defaults}
+    return {**defaults, **user}
`, "its value from `defaults`", map[string]string{bothTimes: `^defaults has`, onlyBefore: ` have it`, neitherTime: `^user has`}}, {"one is added on a line of its own", "f.py", `
 def config(defaults, user):
     return {
         **defaults,
+        **user,
     }
`, "its value from `defaults`", map[string]string{bothTimes: `^defaults has`, onlyBefore: ` have it`, neitherTime: `^user has`}}})
}

func TestNoMergeIsAskedAboutThatMayGiveWhatItGave(t *testing.T) {
	needGrammars(t)
	for name, bodies := range map[string][2]string{
		"its entries only moved among themselves": {"return { ...a, x, y }", "return { ...a, y, x }"},
		"an object has another name":              {"return { x, ...a }", "return { x, ...b }"},
		"an object was merged in another way":     {"return Object.assign({ ...a }, b)", "return { ...a, ...b }"},
		"an entry is read from what is spread":    {"return { ...a, id: a.id }", "return { id: a.id, ...a }"},
		"an entry has another value":              {"return { x: 5, ...a }", "return { ...a, x: a.x ?? 5 }"},
		"what is spread cannot have the key":      {"const { id, ...rest } = a; return { ...rest, id }", "const { id, ...rest } = a; return { id, ...rest }"},
		"an entry went into an object of its own": {"return { ...a, token }", "const auth = { token }; return { ...a, ...auth }"},
		"a helper now merges it":                  {"return { ...a, ...this.auth }", "const all = { ...a }; this.sign(all); return all"},
		"each is of another case":                 {`switch (k) { case 1: return { ...a, ...b } }`, `switch (k) { case 2: return { ...b, ...a } }`},
		"a key is computed":                       {"return { ...a, [k]: 1, x }", "return { x, [k]: 1, ...a }"},
		"a spread has a condition":                {"return { ...a, ...(on && b) }", "return { ...(on && b), ...a }"},
	} {
		source := func(side int) string { return "function f() {\n  " + bodies[side] + "\n}\n" }
		assert.Empty(t, readChange(inputOf(t, "f.js", source(0), source(1))).merges(), name)
	}
	assert.Empty(t, readChange(editOf(t, "f.py", ` def f(name, **kwargs):
-    return {**kwargs, "name": name}
+    return {"name": name, **kwargs}
`)).merges(), "a named parameter is not among the rest")
	assert.Empty(t, readChange(editOf(t, "f.js", ` function f({ id, ...rest }) {
-  return { ...rest, id }
+  return { id, ...rest }
 }
`)).merges(), "nor is a field that a parameter takes out")
}
