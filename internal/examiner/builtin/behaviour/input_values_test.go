package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// drawn returns the facts and the notes of many runs of an edit's likeliest region, a run to a line.
func drawn(t *testing.T, path, edit string, literals func() []walk.Literal) string {
	regions := readChange(editOf(t, path, edit[1:])).regions()
	require.NotEmpty(t, regions)
	regions[0].after.Literals = literals
	var lines []string
	for seed := range uint64(6) {
		for _, one := range newStudy(regions[0], seed).runs {
			lines = append(lines, say(one.now.Facts)+" "+strings.Join(one.now.Notes, "; "))
		}
	}
	return strings.Join(lines, "\n")
}

func TestInputsLookLikeWhatTheCodeMeets(t *testing.T) {
	for _, c := range []struct{ name, file, edit, tests, some, never string }{
		{"a text that tests give to the name", "f.js", `
 function f(options) {
+  if (options.direction === "backward") return undo();
   return run();
 }
`, `f({ direction: "forward", mode: "loose" })`, `direction = "forward"`, `loose|other`},
		{"a text of the tests that has what is looked for", "f.go", `
 package p
 func f(a Asset) bool {
+	return strings.HasSuffix(a.File, "darwin-amd64")
 }
`, `assets("gh-ext-darwin-amd64", "unrelated")`, `"gh-ext-darwin-amd64"`, `unrelated`},
		{"the message of an error", "f.go", `
 package p
 func f(e Failure) bool {
+	return strings.Contains(e.Error(), "HTTP 404")
 }
`, ``, `"timed out: HTTP 404"`, `-HTTP|404-`},
		{"a media type", "f.py", `
 def f(content_type):
+    if "json" in content_type:
+        return decode()
     return raw()
`, ``, `"application/json;v=2"`, `-json|json-|in content_type`},
		{"the usual protocol", "f.py", `
 def f(protocol):
+    if protocol == "ssh":
+        return tunnel()
     return direct()
`, ``, `"https"`, `"ftp"|"git"`},
		{"a bracket", "F.java", `
 class F { void f(char open) {
+  if (open != '"') count();
 }}
`, ``, `open = '\('`, `open = '\w'`},
		{"a blank line", "f.go", `
 package p
 func f(line []byte) bool {
+	return len(bytes.TrimSpace(line)) == 0
 }
`, ``, `line = "\\n"`, `TrimSpace`},
		{"a number that is not finite", "f.ts", `
 function f(input: unknown) {
+  if (typeof input === "number" && !Number.isFinite(input)) return String(input);
   return "plain";
 }
`, ``, `input = Infinity`, `isFinite`},
		{"a number's digits", "f.ts", `
 function f(step: number) {
+  return step.toString().includes(".");
 }
`, ``, `step = \d\.\d`, `toString`},
		{"a word in what is named as a text", "f.js", `
 function f(request) {
+  return request.userAgent.includes("Bot");
 }
`, ``, `userAgent = ".+Bot`, `includes`},
		{"a package's variable that is only read", "f.go", `
 package p
 var DefaultIssuer = "https://id.example.org"
 func f(issuer string) bool {
+	return issuer != DefaultIssuer
 }
`, ``, "`DefaultIssuer` = \"https://id.example.org\"", `DefaultIssuer = `},
		{"a mask that is not final", "F.java", `
 class F {
   static int Block = 1 << 2;
   boolean f(int options) {
+    return (options & Block) != 0;
 }}
`, ``, `options = 5`, `options & Block`},
		{"numbers that stand for names", "F.java", `
 class F {
   static final int Head = 0;
   static final int Body = 1;
   static final int Tail = 2;
   void f(int state) {
+    if (state == Body) descend();
 }}
`, ``, `state = Tail`, `state = \d`},
		{"short arguments of a long callee", "f.js", `
 function f(node, key) {
+  if (Object.prototype.hasOwnProperty.call(node, key)) visit();
 }
`, ``, `call\(node, key\)`, `…`},
		{"a call whose variable has other values", "F.java", `
 class F { boolean f(String name) {
+  name = Settings.normalise(this.rawName);
+  if (name == null) name = fallback();
+  return name == null;
 }}
`, ``, `Settings.normalise\(this.rawName\)`, ` from `},
		{"lists that are merged", "f.go", `
 package p
+func f(xs, ys []int) {
+	for i, j := 0, 0; i < len(xs) && j < len(ys); {
+		if xs[i] < ys[j] {
+			i++
+		} else {
+			j++
+		}
+	}
+}
`, ``, `\[\d, \d`, `[5-9], [1-4]|[3-9], [12]|[7-9], [1-6]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			facts := drawn(t, c.file, c.edit, literalsIn(c.tests))
			assert.Regexp(t, c.some, facts)
			assert.NotRegexp(t, c.never, facts)
		})
	}
}

func TestChainedReplacementsAreTriedWhereTheirOrderMatters(t *testing.T) {
	for edit, trap := range map[string]string{
		`return s.replace(/~1/g, "/").replace(/~0/g, "~");`:          `~01`,
		`return s.replaceAll("&", "&amp;").replaceAll("<", "&lt;");`: `<.*&|&.*<`,
	} {
		best := Candidates(editOf(t, "f.js", "+function f(s) {\n+"+edit+"\n+}\n"))[0]
		for seed := range uint64(6) {
			q, _ := best.Make(seed)
			assert.Regexp(t, trap, q.Prompt)
		}
	}
}

func TestRealValuesAreNotUsedWhereTheyCouldMislead(t *testing.T) {
	neverSays(t, []forbidden{
		{"trimmed bytes may be nil", "f.go", `
 package p
 func f(line []byte) bool {
-	return len(line) == 0
+	return bytes.TrimSpace(line) == nil
 }
`, `line = "(\s|\\n)*"`},
		{"bytes can be written to", "f.go", `
 package p
 func f(line []byte) bool {
+	rest := bytes.TrimSpace(line)
+	rest[0] = '#'
+	return bytes.HasPrefix(rest, []byte("#"))
 }
`, `line = "`},
		{"NaN equals nothing", "f.ts", `
 function f(a: number, b: unknown) {
-  return a === b;
+  return Number.isNaN(a) && a === b;
 }
`, `(?s)a.? = NaN.*a === b|a === b.*a.? = NaN`},
	})
}

func TestAVariableThatMayBeSetElsewhereIsNoConstant(t *testing.T) {
	constants := readChange(editOf(t, "f.go", `+package p
+var Read = "a long default"
+var Brief = "dev"
+var Compared = "development"
+var Lent = "a long default"
+var Written = "a long default"
+func f() bool { parse(&Lent); Written = Read; return Compared == "development" }
`)).now.constants
	assert.Len(t, constants, 1)
	assert.Contains(t, constants, "Read")
}

func TestNoTextIsMadeUpForBytesThatTheFileSpellsOut(t *testing.T) {
	neverSays(t, []forbidden{{"in a local variable", "f.go", `
 package p
 func f(line []byte) int {
-	if bytes.HasPrefix(line, []byte("#")) {
+	hash := []byte("#")
+	if bytes.HasPrefix(line, hash) {
 		return skip()
 	}
 	return parse(line)
 }
`, `"#"\).? = "|only before`}, {"in a variable of the package", "f.go", `
 package p
 var crlf = []byte("\r\n")
 func f(line []byte) int {
+	if bytes.HasSuffix(line, crlf) || len(line) == 0 {
+		return skip()
+	}
 	return parse(line)
 }
`, `crlf.? = "`}})
}

func TestAConstantDoesNotDifferFromItsAlias(t *testing.T) {
	neverSays(t, []forbidden{{"one takes the other's place", "f.go", `
 package p
 const (
 	Low = iota
 	Mid
 	High
 )
 const Default = Mid
 func f(l Level) int {
-	if l == Mid {
+	if l == Default {
 		return skip()
 	}
 	return parse(l)
 }
`, `only before|used to|changes whether`}, {"an enumeration suggests the other", "f.py", `
 LOW = 0
 MID = 1
 HIGH = 2
 DEFAULT = MID
 def f(l):
+    if l == DEFAULT:
+        return a()
+    if l == HIGH:
+        return b()
     return parse(l)
`, `(?s)DEFAULT.*l.? = MID|l.? = MID.*DEFAULT`}})
}
