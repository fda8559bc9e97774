package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// showsAChange matches the rendered questions whose key has an edit make a difference.
const showsAChange = `(?s)only before.*Key: .*[BC]|Key: .*, then |used to|changes (the result|whether)|not before`

func reversed(edit string) string {
	return strings.NewReplacer("\n-", "\n+", "\n+", "\n-").Replace(edit)
}

func TestARefactoringShowsNoChangeInEitherDirection(t *testing.T) {
	for name, c := range map[string][2]string{
		"a guard is folded into the result": {"f.py", `
 def may(user):
-    if user.is_owner:
-        return True
-    return user.rank > 3
+    return user.is_owner or user.rank > 3
`},
		"a guard becomes a fallback": {"f.js", `
 function port(given) {
-  if (given == null) return 80;
-  return given;
+  return given ?? 80;
 }
`},
		"a search becomes any": {"f.py", `
 def has_large(files):
-    for f in files:
-        if f.size > 5:
-            return True
-    return False
+    return any(f.size > 5 for f in files)
`},
		"a chain becomes a table": {"f.ts", `
+const WORDS: Record<string, string> = { a: "all", n: "none" };
 function word(key: string) {
-  if (key === "a") return "all";
-  if (key === "n") return "none";
-  return "some";
+  return WORDS[key] ?? "some";
 }
`},
		"steps become one expression": {"f.py", `
 def fetch(req):
-    most = 10
-    if req.most:
-        most = req.most
+    most = req.most or 10
     return query(most)
`},
		"a sum is finished below": {"f.py", `
 def pages(count, size):
-    n = count // size
-    if count % size:
-        n += 1
+    n = (count + size - 1) // size
     show(n)
`},
		"a variable stands for its definition": {"f.go", `
 package p

 func sort(xs []int) {
 	n := len(xs)
 	spare := make([]int, n)
-	if len(xs) > 3 {
+	if n > 3 {
 		halve(spare)
 	}
 }
`},
		"a flag is dropped": {"f.py", `
 def deliver(job):
-    sent = False
     for _ in range(3):
         if send(job):
-            sent = True
-            break
-    if not sent:
-        raise Lost(job)
+            return
+    raise Lost(job)
`},
		"a test becomes a handler": {"f.py", `
 def price(prices, item):
-    if item not in prices:
+    try:
+        p = prices[item]
+    except KeyError:
         raise Unknown(item)
-    p = prices[item]
     charge(p)
`},
		"a list of errors stands for its test": {"F.java", `
 class F { void admit(Job j) {
   List<String> faults = new ArrayList<>();
   if (j.size > 10) faults.add("size");
-  if (j.size > 10) {
+  if (!faults.isEmpty()) {
     throw new Refused(faults);
   }
   start(j);
 }}
`},
		"not any becomes all": {"f.py", `
 def are_small(files):
-    return not any(f.size > 5 for f in files)
+    return all(f.size <= 5 for f in files)
`},
		"a filter becomes a deletion": {"f.go", `
 package p

 func small(files []File) []File {
-	return filter(files, func(f File) bool { return f.Size <= 5 })
+	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Size > 5 })
 }
`},
		"a test is inverted with its use": {"f.rs", `
 fn large(n: u32) -> Option<u32> {
-    if n < 5 { None } else { Some(n) }
+    (n >= 5).then_some(n)
 }
`},
		"any becomes a comprehension": {"f.py", `
 def store(files):
-    if any(f.size > 5 for f in files):
+    if len([f for f in files if f.size > 5]) > 0:
         raise TooLarge()
     save(files)
`},
		"a question mark is written out": {"f.rs", `
 fn store(row: Row) -> Result<(), Error> {
-    if let Err(e) = write(row) { return Err(e); }
+    write(row)?;
     flush();
     Ok(())
 }
`},
	} {
		t.Run(name, func(t *testing.T) {
			for _, edit := range []string{c[1], reversed(c[1])} {
				for _, q := range eachQuestion(t, c[0], edit) {
					if !strings.Contains(q, "` used to run.") { // of a statement that is gone
						assert.NotRegexp(t, showsAChange, q)
					}
				}
			}
		})
	}
}

func TestASentinelErrorIsNeverSaidToBeNil(t *testing.T) {
	for _, q := range eachQuestion(t, "f.go", `
 package p

 func check(name string) error {
-	var err error
 	if name == "" {
-		err = ErrEmpty
+		return ErrEmpty
 	}
-	if err != nil {
-		return err
-	}
 	return nil
 }
`) {
		assert.NotRegexp(t, "ErrEmpty`? = nil", q)
	}
}

func TestARoundIsNotMissedBecauseOnlyTheOtherSideNumbersIt(t *testing.T) {
	questions := eachQuestion(t, "f.py", `
 def deliver(job):
-    for turn in range(3):
+    turn = 0
+    while turn < 3:
         if send(job):
             return True
         pause(turn)
+        turn += 1
     return False
`)
	assert.NotEmpty(t, questions)
	for _, q := range questions {
		assert.NotRegexp(t, `pause\(\d\)`, q)
	}
}
