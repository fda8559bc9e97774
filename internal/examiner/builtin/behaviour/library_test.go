package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatOnlyLooksLikeAWholeNumberIsNotComputedAsOne(t *testing.T) {
	neverSays(t, []forbidden{
		{"a decimal rounds towards zero", "f.py", `
 def half(amount: Decimal):
-    return int(amount / 2)
+    return amount // 2
`, `= -`},
		{"a declared set", "f.py", `
 def check(required: set[str], granted: set[str]):
-    if required - granted:
+    if not required <= granted:
         raise Forbidden()
`, `required.? = \d`},
		{"a set that is made further up", "f.py", `
 def check(user, route):
     required = set(route.scopes)
     granted = set(user.scopes)
-    if required - granted:
+    if not required <= granted:
         raise Forbidden()
`, `(required|\)).? = \d`},
		{"two dates are two objects", "f.ts", `
 function due(at: Date, now: Date) {
-  if (at < now || at === now) return true;
+  if (at <= now) return true;
   return false;
 }
`, `(?s)at = (3; now = 3|4; now = 4|5; now = 5|2; now = 2).*before and now`},
	})
}

func TestNoCallOfTheLibraryIsGivenAResultThatItNeverHas(t *testing.T) {
	neverSays(t, []forbidden{
		{"a comparison gives a sign", "f.go", `
 package p
 func above(a, b *big.Int) bool {
-	return a.Cmp(b) == 1
+	return a.Cmp(b) > 0
 }
`, `Cmp\(b\).? = [2-9]`},
		{"a search that raises gives a position", "f.py", `
 def find(items, x):
     try:
         at = items.index(x)
     except ValueError:
-        at = -1
+        at = None
-    if at == -1:
+    if at is None:
         return missing()
     return items[at]
`, `index\(x\).? = (-1|None)`},
		{"a mask clears bits", "f.go", `
 package p
 func exposed(mode uint32) bool {
-	return mode&0o077 != 0
+	return mode&0o022 != 0
 }
`, `0o022.? = `},
		{"an Option gives what it holds", "f.rs", `
 fn stop(s: &mut Worker) {
-    if let Some(h) = &s.handle {
+    if let Some(h) = s.handle.take() {
         h.abort();
     }
 }
`, claimsAChange},
	})
}

func TestNoPremiseSaysWhatACollectionHoldsOnceTheCodeHasChangedThat(t *testing.T) {
	neverSays(t, []forbidden{
		{"a set has lost an item", "f.js", `
 function leave(users, user) {
   if (!users.has(user)) return;
   users.delete(user);
+  if (users.size === 0) close();
 }
`, `(?s)lines [23]-4.*users\.size`},
		{"a set has just been given the key", "f.js", `
 function first(seen, k) {
-  seen.add(k);
   if (seen.has(k)) return false;
+  seen.add(k);
   return true;
 }
`, `(?s)lines 2-4.*before and now|seen\.add\(k\). runs:\n.*before and now`},
		{"a buffer starts empty", "f.go", `
 package p
 func join(xs []string) string {
 	var buf bytes.Buffer
 	for i, x := range xs {
-		if i > 0 {
+		if buf.Len() > 0 {
 			buf.WriteByte('&')
 		}
 		buf.WriteString(x + "=1")
 	}
 	return buf.String()
 }
`, `(?s)xs.? (has|is).*buf\.Len\(\)`},
		{"so does a queue", "f.py", `
 def head(xs):
     q = deque()
     for i, x in enumerate(xs):
-        if i >= 2:
+        if len(q) >= 2:
             break
         q.append(x)
     return q
`, `(?s)len\(q\).*xs (has|is)`},
		{"a list has been given another's items", "f.go", `
 package p
 func gather(all []Item, a Source) {
+	if extra := a.Items(); len(extra) > 0 {
+		all = append(all, extra...)
+		if len(all) > 2 {
+			note("many")
+		}
+	}
 	use(all)
 }
`, `len\(append`},
	})
}

func TestSidesAreNotComparedOnAVariableThatTheEditFillsOtherwise(t *testing.T) {
	neverSays(t, []forbidden{
		{"days count from 1", "f.py", `
 def kind(d):
-    day = d.weekday()
-    if day >= 5:
+    day = d.isoweekday()
+    if day >= 6:
         return rest()
     return work()
`, claimsAChange},
		{"a switch is on upper case", "f.js", `
 function route(req) {
-  const m = req.method.toLowerCase();
+  const m = req.method.toUpperCase();
   switch (m) {
-    case "get": return read(req);
+    case "GET": return read(req);
     default: return write(req);
   }
 }
`, `(?s)m = .*(` + claimsAChange + `)`},
	})
}

func TestAReturnOfAnInnerFunctionIsNotTakenForThatOfTheOneNamed(t *testing.T) {
	questions := eachQuestion(t, "f.rs", `
 fn check(byte: u8) -> Result<(), Error> {
+    let contains = |r: &Range| {
+        r.start() <= byte && byte <= r.end()
+    };
     Ok(())
 }
`)
	assert.Contains(t, questions[0], "the inner function returns")
}

func TestAVariableThatACallFillsIsNamedByThatCall(t *testing.T) {
	neverSays(t, []forbidden{
		{"a row is scanned", "f.go", `
 package p
 func f(r Row) bool {
 	n := 0
 	if err := r.Scan(&n); err != nil {
 		return false
 	}
-	return n > 1
+	return n >= 1
 }
`, `(?s)lines 3-7.*\. n = `},
	})
}
