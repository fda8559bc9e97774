package behaviour

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALoopOverCharactersIsGivenAText(t *testing.T) {
	for path, edit := range map[string]string{"f.rs": `
 fn escape(s: &str) -> String {
     let mut out = String::new();
     for c in s.chars() {
         match c {
-            '%' => out.push('!'),
+            '%' | '_' => out.push('!'),
             _ => {}
         }
         out.push(c);
     }
     out
 }
`, "f.go": `
 package p
 func escape(s string) string {
 	var out strings.Builder
 	for _, r := range s {
-		if r == '%' {
+		if r == '%' || r == '_' {
 			out.WriteByte('!')
 		}
 		out.WriteRune(r)
 	}
 	return out.String()
 }
`, "f.py": `
 def escape(s: str):
     out = ""
     for c in s:
-        if c == "%":
+        if c == "%" or c == "_":
             out += "!"
         out += c
     return out
`} {
		for _, q := range eachBest(t, path, edit) {
			given := statedText.FindStringSubmatch(q)
			require.NotNil(t, given, q)
			before := strings.ReplaceAll(given[1], "%", "!%")
			assert.Contains(t, q, "Key: "+before+", then "+strings.ReplaceAll(before, "_", "!_"), path)
		}
	}
}

var statedText = regexp.MustCompile("(?m)^  `s` = (\".*\")$")

func TestNothingButATextIsSpeltOut(t *testing.T) {
	neverSays(t, []forbidden{{"a list of columns", "f.py", `
 def width(columns):
     n = 0
     for c in columns:
-        if c == "id":
+        if c == "id" or c == "key":
             n += 2
     return n
`, `columns.? = "`}, {"a writer has characters too", "F.java", `
 class F {
   int marks(CharArrayWriter w) {
     int n = 0;
     for (char c : w.toCharArray()) {
-      if (c == '!') n += 1;
+      if (c == '!' || c == '?') n += 1;
     }
     return n;
   }
 }
`, `\bw.? = "`}})
}

// TestScannedTextsAgreeWithTheRealToolchains edits random loops over the characters of a text, and calls their functions.
func TestScannedTextsAgreeWithTheRealToolchains(t *testing.T) {
	wanted, seed := keysWanted()
	tests := []string{`c == "("`, `c == ")"`, `c != "-"`, `c < "a"`, `n > 0`, `last == "-"`, `c == last`}
	steps := []string{"n += 1", "n -= 1", "out += c", `out += "."`, "last = c", "continue", "break", "out = c + out"}
	for _, l := range []struct{ file, run, function, branch, step, call string }{
		{"f.py", "python3 f.py", "def %s(s: str):\n  n = 0\n  out = \"\"\n  last = \"\"\n  for c in s:\n%s  return %s\n", "    if %s:\n      %s\n", "    %s\n", "print(__import__('json').dumps(%s(%s)))\n"},
		{"f.js", "node f.js", "function %s(text) {\nlet n = 0\nlet out = \"\"\nlet last = \"\"\nfor (const c of text) {\n%s}\nreturn %s\n}\n", "if (%s) {\n%s\n}\n", "%s\n", "console.log(JSON.stringify(%s(%s)))\n"},
	} {
		t.Run(l.file, func(t *testing.T) {
			needTools(t, strings.Fields(l.run)[0])
			rng := rand.New(rand.NewPCG(seed, 9))
			branch := func() string { return fmt.Sprintf(l.branch, shuffled(rng, tests)[0], shuffled(rng, steps)[0]) }
			program, keys, prompts := "", []string{}, []string{}
			for try := 0; len(keys) < cmp.Or(wanted/4, 30); try++ {
				require.Less(t, try, 40*(len(keys)+1), "too few questions")
				first, rest, result := branch(), fmt.Sprintf(l.step, shuffled(rng, steps[:5])[0]), []string{"n", "out"}[rng.IntN(2)]
				sides := []string{first + branch() + rest, first + branch() + rest}
				source := func(name string, side int) string { return fmt.Sprintf(l.function, name, sides[side], result) }
				for _, r := range readChange(inputOf(t, l.file, source("f", 0), source("f", 1))).regions() {
					d := newStudy(r, uint64(try)).write(form{"value", askValue}, uint64(try))
					if !r.whole || d == nil || !strings.Contains(d.question.Prompt, "it returned before") {
						continue
					}
					given := statedText.FindStringSubmatch(strings.Replace(d.question.Prompt, "`text`", "`s`", 1))
					require.NotNil(t, given, d.question.Prompt)
					for side, key := range d.question.Key.Points {
						name := fmt.Sprint("f", len(keys))
						program, keys, prompts = program+source(name, side)+fmt.Sprintf(l.call, name, given[1]), append(keys, key), append(prompts, source(name, side)+d.question.Prompt)
					}
				}
			}
			results := strings.Split(strings.TrimSuffix(runScript(t, map[string]string{l.file: program}, l.run, ""), "\n"), "\n")
			require.Len(t, results, len(keys))
			for i, result := range results {
				assert.Equal(t, result, keys[i], prompts[i])
			}
		})
	}
}
