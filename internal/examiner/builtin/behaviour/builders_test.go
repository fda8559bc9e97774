package behaviour

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATextThatIsBuiltPieceByPieceIsTyped(t *testing.T) {
	for _, q := range eachBest(t, "f.go", `
 package p
 func marks(n int) string {
 	var b strings.Builder
 	for i := 0; i < n; i++ {
-		b.WriteString("?,")
+		if i > 0 {
+			b.WriteByte(',')
+		}
+		b.WriteByte('?')
 	}
 	return b.String()
 }
`) {
		assert.Regexp(t, `added to .b. before(?s:.*)"(\?,)+", then "\?(,\?)*"`, q)
	}
	for _, q := range eachBest(t, "F.java", `
 class F {
+  String join(List<String> names) {
+    StringBuilder sb = new StringBuilder();
+    for (String name : names) {
+      if (name.isEmpty()) continue;
+      if (sb.length() > 0) sb.append(", ");
+      sb.append(name);
+    }
+    return sb.toString();
+  }
 }
`) {
		assert.Regexp(t, `adds to .sb.(?s:.*)"\w+, \w+"`, q)
	}
}

func TestNoTextIsAskedOfABuilderThatIsUsedOutOfSight(t *testing.T) {
	const edit = `
 class F { String f(StringBuilder other, int n) {
   StringBuilder sb = new StringBuilder(%s);
   sb.append(n).append(':');
+  if (n < 10) sb.append('0');
   %s
   return sb.toString();
 }}
`
	asks(t, "F.java", fmt.Sprintf(edit, "", "sb.append(n);"), "whole text")
	for _, line := range []string{"sb.setLength(1);", "fill(sb);", "sb.insert(0, n);", "run(() -> sb.append(n));", "other = sb;", "sb = other;", "sb.append(n).reverse();"} {
		for _, q := range eachQuestion(t, "F.java", fmt.Sprintf(edit, "", line)) {
			assert.NotRegexp(t, `lines? [\d-]*[56]\b(?s:.*)whole text`, q, line)
		}
	}
	for _, q := range eachQuestion(t, "F.java", fmt.Sprintf(edit, `"#"`, "sb.append(n);")) {
		assert.NotRegexp(t, `lines 2-(?s:.*)whole text`, q, "it starts with a text of its own")
	}
	neverSays(t, []forbidden{{"a piece that only moves to the next round", "f.go", `
 package p
 func f(b *strings.Builder, words []string) {
 	for i, w := range words {
+		if i > 0 {
+			b.WriteString(",")
+		}
 		b.WriteString(w)
-		if i < len(words)-1 {
-			b.WriteString(",")
-		}
 	}
 }
`, "added to"}})
}

func TestNoTextIsAskedThatTheRealCodeWouldNotBuild(t *testing.T) {
	java := func(above, piece string) string {
		return `
 class F { StringBuilder field; String f(int n, byte x, int[] ns, String s, StringBuilder other) {
   StringBuilder sb = new StringBuilder();
   ` + above + `
+  if (n < 10 || x == '-') sb.append('0');
   ` + piece + `
   return sb.toString();
 }}
`
	}
	asks(t, "F.java", java("", "sb.append(n);"), "whole text")
	const withPiece = `lines \d-[56](?s:.*)whole text`
	neverSays(t, []forbidden{
		{"a second name", "F.java", java("StringBuilder t = n > 0 ? sb : other;", `t.append("-");`), "whole text"},
		{"a wrapper", "F.java", java("Formatter out = new Formatter(sb);", `out.format("-"); sb.append(n);`), "whole text"},
		{"a byte", "F.java", java("", "sb.append(x);"), withPiece},
		{"an array", "F.java", java("", "sb.append(ns);"), withPiece},
		{"a call with a form of its own", "F.java", java("", "sb.append(Integer.toHexString(n));"), withPiece},
		{"a fraction", "F.java", java("", "sb.append(1.50f);"), withPiece},
		{"the case of an int", "F.java", java("", "sb.append(Character.toUpperCase(n));"), withPiece},
		{"a character that a call makes", "f.rs", `
+fn hex(n: usize, wide: bool) -> String {
+    let mut out = String::new();
+    if wide {
+        out.push(char::from(DIGITS[n >> 4]));
+    }
+    out.push(char::from(DIGITS[n & 15]));
+    out.push('h');
+    out
+}
`, "whole text"},
		{"a field that a helper adds to", "F.java", `
 class F { StringBuilder out; void f(String s) {
   out.append(s);
   out.append(s.trim());
-  out.append(";");
+  newline();
 }}
`, "whole text"},
		{"a piece that was altered in place", "f.rs", `
 fn f(out: &mut String, name: &str, depth: usize) {
     out.push('[');
-    out.push_str(name);
-    if depth > 1 { out.push('/'); }
+    let mut label = name.to_string();
+    if depth > 1 { label.push('/'); }
+    out.push_str(&label);
 }
`, "added to"},
		{"a way that returns another text", "f.go", `
 package p
 func f(s string) string {
+	if len(s) == 0 {
+		return "()"
+	}
 	var b strings.Builder
 	b.WriteString("(" + s)
 	b.WriteString(")")
 	return b.String()
 }
`, "whole text"},
		{"a list that was turned round", "f.go", `
 package p
+func f(xs []string) string {
+	var b strings.Builder
+	slices.Reverse(xs)
+	for _, x := range xs {
+		if b.Len() > 0 {
+			b.WriteString(",")
+		}
+		b.WriteString(x)
+	}
+	return b.String()
+}
`, `lines [34]-(?s:.*)whole text`},
	})
}

// A builderLanguage writes functions of s, n, on, c and xs that build a text.
type builderLanguage struct {
	file, run, program, function, call, list string
	branch, loop, leave                      string
	// spells goes through the characters of s, of which addsLetter adds the one in turn.
	spells, addsLetter               string
	adds, itemAdds, tests, itemTests []string
}

var builderLanguages = []builderLanguage{
	{
		file: "main.go", run: "go run main.go", list: "[]string{%s}", call: "fmt.Printf(\"%%q\\n\", %s(%s))\n",
		program:  "package main\nimport (\"fmt\"; \"strconv\"; \"strings\"; \"unicode\")\nvar _, _ = strconv.Itoa, unicode.ToUpper\n%sfunc main() {\n%s}\n",
		function: "func %s(s string, n int, on bool, c rune, xs []string) string {\nvar b strings.Builder\n%sreturn b.String()\n}\n",
		branch:   "if %s {\n%s}\n", loop: "for _, x := range xs {\n%s}\n", spells: "for _, r := range s {\n%s}\n", addsLetter: "b.WriteRune(r)\n", leave: "return b.String()\n",
		adds:     []string{`b.WriteString(s)`, `b.WriteByte(',')`, `b.WriteRune(c)`, `b.WriteRune(unicode.ToUpper(c))`, `b.WriteString(strconv.Itoa(n + 1))`, `b.WriteString("=" + strings.ToUpper(s))`},
		itemAdds: []string{`b.WriteString(x)`}, tests: []string{"on", "n > 3", `s != ""`, "b.Len() > 0", "b.Len() < 3", "c == 'q'"}, itemTests: []string{`x == ""`},
	},
	{
		file: "Main.java", run: "java Main.java", list: "List.of(%s)", call: "System.out.println('\"' + %s(%s) + '\"');\n",
		program:  "import java.util.List;\nclass Main {\n%spublic static void main(String[] a) {\n%s}}\n",
		function: "static String %s(String s, int n, boolean on, char c, List<String> xs) {\nStringBuilder b = new StringBuilder();\n%sreturn b.toString();\n}\n",
		branch:   "if (%s) {\n%s}\n", loop: "for (String x : xs) {\n%s}\n", spells: "for (char r : s.toCharArray()) {\n%s}\n", addsLetter: "b.append(r);\n", leave: "return b.toString();\n",
		adds: []string{
			`b.append(s);`, `b.append(',');`, `b.append(c).append(n);`, `b.append(Character.toUpperCase(c));`, `b.append(n + 1);`, `b.append(c + 1);`, `b.append('a' + n);`,
			`b.append(n + "" + 1);`, `b.append(n).append(b.length());`, `b.append(on ? 'y' : 0);`, `b.append(on ? c : n);`, `b.append(on ? 'y' : 'n');`, `b.append(on ? n : 0.5);`, `b.append(n / 2);`,
		},
		itemAdds: []string{`b.append(x);`}, tests: []string{"on", "n > 3", "!s.isEmpty()", "b.length() > 0", "b.length() < 3", "c == 'q'"}, itemTests: []string{"x.isEmpty()"},
	},
	{
		file: "main.rs", run: "rustc -A warnings main.rs && ./main", list: "&[%s]", call: "println!(\"{:?}\", %s(%s));\n", program: "%sfn main() {\n%s}\n",
		function: "fn %s(s: &str, n: i32, on: bool, c: char, xs: &[&str]) -> String {\nlet mut b = String::new();\n%sb\n}\n",
		branch:   "if %s {\n%s}\n", loop: "for x in xs {\n%s}\n", spells: "for r in s.chars() {\n%s}\n", addsLetter: "b.push(r);\n", leave: "return b;\n",
		adds:     []string{`b.push_str(s);`, `b.push(',');`, `b.push(c);`, `b.push(c.to_ascii_uppercase());`, `b.push_str(&s.to_uppercase());`, `b.push_str(s.trim());`},
		itemAdds: []string{`b.push_str(x);`}, tests: []string{"on", "n > 3", "!s.is_empty()", "!b.is_empty()", "b.len() < 3", "c == 'q'"}, itemTests: []string{"x.is_empty()"},
	},
}

func (l builderLanguage) statement(rng *rand.Rand, inLoop bool) string {
	adds, tests, leave := l.adds, l.tests, l.leave
	if inLoop {
		adds, tests, leave = slices.Concat(adds, slices.Repeat(l.itemAdds, 4)), slices.Concat(tests, l.itemTests), "continue;\n"
	}
	add, test := shuffled(rng, adds)[0]+"\n", shuffled(rng, tests)[0]
	switch choice := rng.IntN(9); {
	case choice == 8 && !inLoop:
		test = shuffled(rng, []string{"r == '%'", "r == '_' || r == c", "r >= '0' && r <= '9'", "r != ' '"})[0]
		return fmt.Sprintf(l.spells, fmt.Sprintf(l.branch, test, shuffled(rng, []string{add, l.addsLetter, "continue;\n"})[0])+l.addsLetter)
	case choice == 0 && !inLoop:
		return fmt.Sprintf(l.loop, l.statement(rng, true)+l.itemAdds[0]+"\n"+l.statement(rng, true))
	case choice == 1:
		return fmt.Sprintf(l.branch, test, leave)
	case choice < 5:
		return fmt.Sprintf(l.branch, test, add)
	}
	return add
}

var statedArgument = regexp.MustCompile("(?m)^  `(.+)` (= )?(.+)$")

// arguments returns the values that a question states, with random ones for the rest. It reports false if a premise gives no value.
func (l builderLanguage) arguments(prompt string, rng *rand.Rand) (string, bool) {
	values := map[string]string{"s": `"zz"`, "n": strconv.Itoa(rng.IntN(8)), "on": strconv.FormatBool(rng.IntN(2) == 0), "c": "'z'", "xs": `["z"]`}
	for _, premise := range statedArgument.FindAllStringSubmatch(prompt, -1) {
		if values[premise[1]] == "" || premise[2] == "" {
			return "", false
		}
		values[premise[1]] = premise[3]
	}
	return strings.Join([]string{values["s"], values["n"], values["on"], values["c"], fmt.Sprintf(l.list, strings.Trim(values["xs"], "[]"))}, ", "), true
}

// TestBuiltTextsAgreeWithTheRealToolchains writes or edits random functions that return what they build, and calls them.
func TestBuiltTextsAgreeWithTheRealToolchains(t *testing.T) {
	wanted, seed := keysWanted()
	for _, l := range builderLanguages {
		t.Run(l.file, func(t *testing.T) {
			needTools(t, strings.Fields(l.run)[0])
			var functions, calls, keys, prompts []string
			rng := rand.New(rand.NewPCG(seed, 7))
			for try := 0; len(keys) < cmp.Or(wanted/4, 30); try++ {
				require.Less(t, try, 40*(len(keys)+1), "too few questions")
				now := []string{l.statement(rng, false), l.statement(rng, false), l.statement(rng, false), l.statement(rng, false)}
				old := slices.Clone(now)
				old[rng.IntN(len(old))] = l.statement(rng, false)
				file := func(body []string) string {
					return fmt.Sprintf(l.program, fmt.Sprintf(l.function, "f", strings.Join(body, "")), "")
				}
				regions := readChange(inputOf(t, l.file, []string{file(old), fmt.Sprintf(l.program, "", "")}[try%2], file(now))).regions()
				at := slices.IndexFunc(regions, func(r *region) bool { return r.whole })
				if at < 0 {
					continue
				}
				d := newStudy(regions[at], uint64(try)).write(form{"value", askValue}, uint64(try))
				if d == nil || !strings.Contains(d.question.Prompt, "whole text") {
					continue
				}
				arguments, isStated := l.arguments(d.question.Prompt, rng)
				for i, body := range [][]string{old, now}[2-len(d.question.Key.Points):] {
					if name := fmt.Sprint("f", len(keys)); isStated {
						functions, calls = append(functions, fmt.Sprintf(l.function, name, strings.Join(body, ""))), append(calls, fmt.Sprintf(l.call, name, arguments))
						keys, prompts = append(keys, d.question.Key.Points[i]), append(prompts, d.question.Prompt)
					}
				}
			}
			printed := runScript(t, map[string]string{l.file: fmt.Sprintf(l.program, strings.Join(functions, ""), strings.Join(calls, ""))}, l.run, "")
			results := strings.Split(strings.TrimSuffix(printed, "\n"), "\n")
			require.Len(t, results, len(keys))
			for i, result := range results {
				assert.Equal(t, result, keys[i], "%s\n%s", functions[i], prompts[i])
			}
		})
	}
}
