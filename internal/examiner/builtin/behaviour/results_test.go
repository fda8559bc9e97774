package behaviour

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNewCodeThatMapsItsInputsIsAskedForItsResults(t *testing.T) {
	needGrammars(t)
	best := Candidates(editOf(t, "F.java", ` class F {
+  static Method next(int status, Method method) {
+    switch (status) {
+      case 301:
+      case 302:
+        return method == Method.POST ? Method.GET : method;
+      case 303:
+        return Method.GET;
+      case 307:
+        return method;
+      default:
+        return null;
+    }
+  }
 }
`))[0]
	stated, seen := regexp.MustCompile(`status = (\d+)(?:; method = (\S+))?`), map[string]bool{}
	for seed := range uint64(12) {
		q, _ := best.Make(seed)
		require.Contains(t, q.Prompt, "the letter of what it returns")
		for text, answer := range answersOf(t, q) {
			given := stated.FindStringSubmatch(text)
			status, _ := strconv.Atoi(given[1])
			want := "null"
			switch {
			case status == 303, (status == 301 || status == 302) && given[2] == "Method.POST":
				want = "Method.GET"
			case status == 301, status == 302, status == 307:
				want = given[2]
			}
			assert.Equal(t, quote(want), answer, text)
			seen[want] = true
		}
	}
	assert.GreaterOrEqual(t, len(seen), 3)
}

func TestNoResultsAreListedThatCouldBeAlikeOrMatchedByEye(t *testing.T) {
	neverSays(t, []forbidden{{"a constant beside numbers", "f.py", `
+def limit(n, strict):
+    if n < 0:
+        return 0
+    if strict and n > 5:
+        return LIMIT
+    return 1
`, "(?s)the letter of what it returns.*`LIMIT`"}, {"texts that hold their inputs", "f.ts", `
+function norm(p: string): string {
+  if (p === "") return "/";
+  if (!p.startsWith("/")) p = "/" + p;
+  return p.length > 1 && p.endsWith("/") ? p.slice(0, -1) : p;
+}
`, `(?s)the letter of what it returns.*"/\w.*"/\w`}, {"a result that follows from a stated input", "f.js", `
+function rest(val, step) {
+  const digits = val > step ? 2 : 3;
+  const whole = scale(val, digits);
+  return whole > 3 ? 1 : whole < 0 ? 2 : 0;
+}
`, `(?s)val = \d[^\n]*whole = .*the letter of what it returns`}})
}

func TestAVariableThatHoldsAConstantIsComparedByItsName(t *testing.T) {
	all := eachQuestion(t, "f.go", `
 package p
+func pick(n int, force bool) Mode {
+	mode := Slow
+	if n > 5 {
+		mode = Fast
+	}
+	if force && mode == Fast {
+		return Turbo
+	}
+	return mode
+}
`)
	assert.Contains(t, all[0], "differently named constants differ")
	for _, q := range all {
		assert.NotRegexp(t, `Run (.pick.|lines 3-)(?s:.*)mode [!=]= Fast`, q)
	}
}

func TestAHeldConstantIsNotSaidToDifferFromItsAlias(t *testing.T) {
	neverSays(t, []forbidden{{"the file sets one to the other", "f.go", `
 package p
 const Usual = Fast
+func pick(n int, force bool) Mode {
+	mode := Slow
+	if n > 5 {
+		mode = Usual
+	}
+	if force && mode == Fast {
+		return Turbo
+	} else if n > 2 {
+		return Eco
+	}
+	return Off
+}
`, `(?s)force. = true.*constants differ.*n = [6-9]|constants differ.*n = [6-9]; force = true`}})
}

func TestNoTwoResultsAreOneValue(t *testing.T) {
	const function = `
 class F {
   static final Mode USUAL = Mode.SAFE;
+  Object pick(int n, boolean fast) {
+    if (n < 0) return FIRST;
+    if (n > 10 && fast) return null;
+    return n > 5 ? SECOND : null;
+  }
 }
`
	for pair, isAsked := range map[[2]string]bool{
		{"Mode.FAST", "Mode.SAFE"}: true, {"USUAL", "Mode.SAFE"}: false, {"SAFE", "Mode.SAFE"}: false, {"'a'", "97"}: false,
	} {
		all := eachQuestion(t, "F.java", strings.NewReplacer("FIRST", pair[0], "SECOND", pair[1]).Replace(function))
		assert.Equal(t, isAsked, strings.Contains(strings.Join(all, ""), "the letter of what it returns"), pair)
	}
}
