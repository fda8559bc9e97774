package behaviour

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// farApart is an edit in which lines that no question could span part a definition from its test.
func farApart(t *testing.T, definition, between string) Input {
	return editOf(t, "f.js", " function store(size, used, quota, queue) {\n"+definition+between+strings.Repeat("   step();\n", longRegion)+
		"   if (full || queue.length > 3) {\n     throw new Full();\n   }\n   write(size);\n }\n")
}

const movedQuota = "-  const full = used + size > quota;\n+  const full = used + size >= quota;\n"

func TestAnEditedDefinitionIsRunWithTheTestFarBelowIt(t *testing.T) {
	needGrammars(t)
	best := Candidates(farApart(t, movedQuota, ""))[0]
	q, _ := best.Make(1)
	require.Contains(t, q.Prompt, "Run lines 2 and 35-37 of `store`")
	assert.Contains(t, q.Prompt, "`throw new Full()` runs")
	assert.NotContains(t, q.Prompt, "full =")
	assert.Contains(t, q.Key.Points, "C", "the moved edge is among the cases")
	assert.Equal(t, []quiz.Cite{
		{Path: "f.js", Start: 35, End: 37}, {Path: "f.js", Old: true, Start: 35, End: 37}, {Path: "f.js", Start: 2, End: 2}, {Path: "f.js", Old: true, Start: 2, End: 2},
	}, q.Cites)
}

func TestNoLinesAreSkippedThatAlterWhatALeadRestsOn(t *testing.T) {
	needGrammars(t)
	const byLength = "-  let full = queue.length > quota;\n+  let full = queue.length >= quota;\n"
	for between, led := range map[string]bool{
		"   log(queue);\n":                  true,
		"   if (forced) full = false;\n":    false,
		"   quota += 1;\n":                  false,
		"   queue.push(size);\n":            false,
		"   later(() => { full = true })\n": false,
	} {
		regions := readChange(farApart(t, byLength, between)).regions()
		assert.Equal(t, led, slices.ContainsFunc(regions, func(r *region) bool { return r.after.Leads > 0 }), between)
	}
}

func TestALeadIsNotCarriedIntoALoopThatWritesIt(t *testing.T) {
	needGrammars(t)
	for write, led := range map[string]bool{"note(job)": true, "late = False": false} {
		edit := " def f(jobs, now, due):\n+    late = now > due\n     for job in jobs:\n+        if late:\n+            skip(job)\n         run(job)\n         " + write + "\n"
		regions := readChange(editOf(t, "f.py", edit)).regions()
		assert.Equal(t, led, slices.ContainsFunc(regions, func(r *region) bool { return r.looped && r.after.Leads > 0 }), write)
	}
}

func TestALeadMakesUpNoChange(t *testing.T) {
	apart := strings.Repeat("   step();\n", longRegion)
	neverSays(t, []forbidden{
		{"a test is hoisted over a write", "f.js", `
 function add(s, limit) {
+  const over = s.count + 1 > limit;
   s.count++;
-  if (s.count > limit) {
+  if (over) {
     return drop();
   }
   keep();
 }
`, claimsAChange},
		{"the rest reads what the skipped lines wrote", "f.js", `
 function room(max) {
-  const room = max - this.count;
+  const room = max - this.count - 1;
   this.count = 0;
` + apart + `   if (room > 0) {
     return this.count + room;
   }
 }
`, `lines 2 and`},
		{"a closure from above resets it", "f.js", `
 function store(used, quota, force) {
   let full;
   const reset = () => { full = false; };
-  full = used > quota;
+  full = used >= quota;
   reset();
` + apart + `   if (full && !force) {
     throw new Full();
   }
 }
`, `lines 4 and`},
		{"an operand moves up into a definition that cannot lead", "f.js", `
 function check(a, b, c) {
-  const ok = a > b;
+  const ok = a > b && c > 0;
   a = next(a);
` + apart + `-  if (ok && c > 0) {
+  if (ok) {
     return accept();
   }
 }
`, `for when (.return accept|the condition)`},
		{"a field gets a name, which only some of its uses take", "f.js", `
 function check(o, n) {
+  const size = o.size;
-  if (o.size > 3 && n < o.size) {
+  if (size > 3 && n < o.size) {
     return accept();
   }
 }
`, `(?s)(\W|^)size.? = \d.*(` + claimsAChange + `)`},
	})
}
