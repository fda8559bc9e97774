package behaviour

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEditedConditionIsComparedWithItsOldSelfOnlyWhereThatIsFair(t *testing.T) {
	needGrammars(t)
	// The branch is too long to ask about, which leaves its condition.
	body := strings.Repeat("     step(data);\n", longRegion)
	for head, compared := range map[string]bool{
		"-  while (size >= 3) {\n+  if (!data) return;\n+  while (size > 3) {\n":           true,
		"-  if (ready) {\n+  if (ready && !paused) {\n":                                    true,
		"-  if (ready || forced) {\n+  if (ready) {\n":                                     true,
		"-  if (ready) {\n-    if (!isOpen(data)) return;\n+  if (ready && data.open) {\n": false,
	} {
		found, _ := findings(readChange(editOf(t, "f.js", " function send(data, ready, paused, forced, size) {\n"+head+body+"   }\n }\n")).regions())
		assert.Equal(t, compared, slices.ContainsFunc(found, func(f finding) bool { return f.twoSided && f.region.after.IsCondition }), head)
	}
}

func TestWhatAnEditAddsToALongListIsAmongTheCases(t *testing.T) {
	ways := waysOf(t, "f.py", `
 def escapes(name):
-    return name.endswith((".html", ".htm", ".xml", ".xhtml"))
+    return name.endswith((".html", ".htm", ".xml", ".xhtml", ".svg"))
`)
	assert.Equal(t, "C", ways[`name = ".svg"`])
}

func TestAGuardAgainstANegativeIndexIsComparedWithTheCrash(t *testing.T) {
	ways := waysOf(t, "f.go", `
 package p

 func insert(path string, i int) {
-	if path[i-1] != '/' {
+	if i < 1 || path[i-1] != '/' {
 		panic("no slash")
 	}
 }
`)
	assert.Equal(t, "C", ways["i = 0"], ways)
}

func TestAnEntryWithAWrittenKeyIsAskedForBeforeAndNow(t *testing.T) {
	needGrammars(t)
	q, _ := Candidates(editOf(t, "f.py", ` def register(options, retries):
-    options["tries"] = 3 if retries is None else retries
+    options["tries"] = retries or 3
`))[0].Make(1)
	assert.Contains(t, q.Prompt, "Type the value that `options[\"tries\"]` ended with before")
	assert.Equal(t, []string{"0", "3"}, q.Key.Points)
}

func TestATypeTestInPlaceOfANullTestIsComparedWithIt(t *testing.T) {
	assert.Equal(t, map[string]string{
		"parent = null": "D", "parent is not null; parent instanceof Element is true": "A", "parent is not null; parent instanceof Element is false": "B",
	}, waysOf(t, "F.java", `
 class F {
   void leave(Node parent) {
-    if (parent != null) {
+    if (parent instanceof Element) {
       climb(parent);
     }
   }
 }
`))
}
