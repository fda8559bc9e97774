package behaviour

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADifferenceThatNoCallerCouldNoticeIsNotClaimed(t *testing.T) {
	for name, c := range map[string][2]string{
		"a guard becomes continue": {"f.py", `
 def mail(users):
     for user in users:
-        if user.age < 18:
-            continue
-        send(user)
+        if user.age >= 18:
+            send(user)
`},
		"a return becomes an assignment": {"f.go", `
 package p
 func cost(size int) int {
 	total := weigh(size)
 	if size > 5 {
-		return 2
+		total = 2
 	}
 	return total
 }
`},
		"one of two guards moves into a helper": {"f.go", `
 package p
+func check(size int) error {
+	if size > 9 {
+		return errors.New("bad size")
+	}
+	return nil
+}
 func put(size int, name string) error {
-	if size > 9 || name == "" {
+	if err := check(size); err != nil {
+		return err
+	}
+	if name == "" {
 		return errors.New("bad size")
 	}
 	store(name)
 	return nil
 }
`},
		"a line of logging comes with it": {"f.js", `
 function clamp(size, limit) {
+  console.debug("clamping");
   prepare();
-  if (size > limit) return limit;
+  if (size >= limit) return limit;
   return size;
 }
`},
		"a search of an array becomes a stream": {"F.java", `
 class F {
   int rank(int[] scores, int usual) {
-    for (int score : scores) {
-      if (score > 5) return 1;
-    }
+    if (Arrays.stream(scores).anyMatch(score -> score > 5)) return 1;
     return usual;
   }
 }
`},
	} {
		t.Run(name, func(t *testing.T) {
			for _, q := range slices.Concat(eachQuestion(t, c[0], c[1]), eachQuestion(t, c[0], reversed(c[1]))) {
				assert.NotRegexp(t, showsAChange, q)
			}
		})
	}
}

// Each edit alters only a local variable, which then gets out in one way or another.
func TestADifferenceIsClaimedHoweverItGetsOut(t *testing.T) {
	const edit = `
 function plan(job, size) {
   let width = 1;
-  if (size > 5) {
+  if (size > 7) {
     width = 2;
   }
`
	for _, rest := range []string{
		"return width;",
		"throw new Wide(width);",
		"job.width = width;",
		"job.slots[width] = true;",
		"widest = width;",
		"draw(width);",
		"return { width };",
		"return [...job.rest, width];",
		"return () => width;",
		"return `${job.name}:${width}`;",
		"return scale(width) + 1;",
		"if (fits(width)) draw();",
		"if (job.a === 3 && job.b === 4 && job.c === 5 && job.d === 6 && job.e === 7 && job.f === 8) draw(width);",
	} {
		questions := eachQuestion(t, "f.js", edit+"   "+rest+"\n }\n")
		assert.True(t, slices.ContainsFunc(questions, changeInKey.MatchString), rest)
	}
	assert.False(t, slices.ContainsFunc(eachQuestion(t, "f.js", edit+"   draw(size);\n }\n"), changeInKey.MatchString), "it does not get out")
}

func TestACallThatIsNowSkippedIsAChangeThoughItsResultWasNotNeeded(t *testing.T) {
	asks(t, "f.py", `
 def proxies(url, trusted):
-    bypass = should_bypass(url)
-    if trusted and not bypass:
+    if trusted and not should_bypass(url):
         load(url)
`, "when `should_bypass` is called")
}

func TestARewriteIsToldFromARealEditInTheSameFunction(t *testing.T) {
	questions := eachQuestion(t, "f.py", `
 def mail(users, quota):
     if users:
-        if quota > 3:
+        if quota >= 3:
             warn()
         connect()
         for user in users:
-            if user.age < 18:
-                continue
-            send(user)
+            if user.age >= 18:
+                send(user)
`)
	claims := slices.DeleteFunc(questions, func(q string) bool { return !changeInKey.MatchString(q) })
	assert.NotEmpty(t, claims)
	for _, q := range claims {
		assert.Contains(t, q, "quota")
	}
}

func TestAListThatHoldsItselfIsNoEndlessValue(t *testing.T) {
	assert.NotEmpty(t, eachQuestion(t, "f.py", `
 def nest(depth):
     items = [1]
     items.append((2, items))
-    if depth > 2:
+    if depth >= 2:
         show(items)
     return items
`))
}
