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
