package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSidesThatOtherValuesReachAreNotCompared(t *testing.T) {
	neverSays(t, []forbidden{
		{"a loop counts from 1", "f.py", `
 def poll(job, tries):
-    for turn in range(tries):
+    for turn in range(1, tries + 1):
         if job.done():
             return
-        if turn == tries - 1:
+        if turn == tries:
             raise Late(job)
         pause()
`, `(?s)once.*(` + claimsAChange + `)`},
		{"a filter moves out of a loop's head", "f.js", `
 function mail(people) {
-  for (const p of people.filter(p => p.subscribed)) {
+  for (const p of people) {
+    if (!p.subscribed) continue;
     send(p);
   }
 }
`, claimsAChange},
		{"a limit moves into a loop's head", "f.py", `
 def head(rows, most):
-    for i, row in enumerate(rows):
-        if i >= most:
-            break
+    for row in rows[:most]:
         show(row)
`, claimsAChange},
		{"a list is filtered above its loop", "f.py", `
 def mail(people):
+    people = [p for p in people if p.address]
     for p in people:
-        if not p.address:
-            continue
         send(p)
`, claimsAChange},
		{"half of a clamp was further up", "f.py", `
 def width(n):
-    if n > 80:
-        n = 80
-    if n < 1:
-        n = 1
-    return n
+    return max(1, min(n, 80))
`, claimsAChange},
		{"a default moves up", "f.js", `
 function open(opts) {
+  opts = { tries: 2, ...opts };
   prepare(opts);
-  const tries = opts.tries ?? 2;
+  const tries = opts.tries;
   if (tries > 0) allow(tries);
 }
`, claimsAChange},
		{"a test of a class becomes a handler", "f.py", `
 def store(row):
     try:
         table.put(row)
-    except Exception as e:
-        if isinstance(e, KeyError):
-            return None
-        raise
+    except KeyError:
+        return None
     return row
`, `isinstance\(e, KeyError\) is False`},
	})
}

func TestSidesAreStillComparedIfALoopOnlyGainsACounter(t *testing.T) {
	needGrammars(t)
	asks(t, "f.py", `
 def head(rows, most):
-    for row in rows:
+    for i, row in enumerate(rows):
+        if i >= most:
+            break
         show(row)
`, "before")
}

func TestACounterStaysWithinItsLoop(t *testing.T) {
	needGrammars(t)
	for path, edit := range map[string]string{
		"f.js": `
 function list(xs) {
   for (let i = 0; i < xs.length; i++) {
     show(xs[i]);
-    if (i !== xs.length - 1) comma();
+    if (i < xs.length - 1) comma();
   }
 }
`,
		"f.py": `
 def list_all(xs):
     for i, x in enumerate(xs):
         show(x)
-        if i != len(xs) - 1:
+        if i < len(xs) - 1:
             comma()
`,
		"g.py": `
 def list_all(n):
     for i in range(n):
         show(i)
-        if i != n - 1:
+        if i < n - 1:
             comma()
`,
		"f.go": `
 package p

 func list(xs []string) {
 	for i, x := range xs {
 		show(x)
-		if i != len(xs)-1 {
+		if i < len(xs)-1 {
 			comma()
 		}
 	}
 }
`,
		"f.rs": `
 fn list(n: i32) {
     for i in 0..n {
         show(i);
-        if i != n - 1 { comma(); }
+        if i < n - 1 { comma(); }
     }
 }
`,
	} {
		for _, q := range eachQuestion(t, path, edit) {
			assert.NotRegexp(t, `(?s)only before.*Key: .*[BC]|used to|changes (the result|whether)`, q, path)
		}
	}
}

func TestNoPremiseDeniesWhatAnotherImplies(t *testing.T) {
	neverSays(t, []forbidden{
		{"the class of what was raised", "f.py", `
 def call():
     try:
         send()
     except (ConnectionError, TimeoutError) as e:
         note(e)
-        again()
+        if isinstance(e, TimeoutError):
+            again()
`, `raises \w+; isinstance\(e`},
		{"a key that get finds", "f.py", `
 def greet(d):
-    if "name" in d and d.get("name"):
+    if d.get("name"):
         hello()
`, claimsAChange},
		{"the status of a response that is ok", "f.js", `
 function settle(res) {
-  if (!res.ok || res.status === 404) {
+  if (!res.ok) {
     refuse();
   }
 }
`, claimsAChange},
		{"the numbers of entries", "f.js", `
 function show(items) {
   for (const [i, item] of items.entries()) {
-    if (i > 2) break;
+    if (i >= 2) break;
     print(item);
   }
 }
`, `entries\(\). has`},
	})
}

func TestAnEditThatIsMadeUpForIsNotAskedAlone(t *testing.T) {
	assert.Empty(t, eachQuestion(t, "f.js", `
 function isWord(s) {
-  return /^[a-zA-Z]+$/.test(s);
+  return /^[a-z]+$/.test(s.toLowerCase());
 }
`))
	for _, q := range eachQuestion(t, "f.py", `
-def fetch(url, wait=None):
-    if wait is None:
-        wait = 30
+def fetch(url, wait=30):
     return get(url, wait)
`) {
		assert.NotContains(t, q, "Select every call")
	}
}

func TestEntriesThatAreNotTakenApartAreAskedAbout(t *testing.T) {
	assert.NotEmpty(t, eachQuestion(t, "f.js", `
 function show(seen) {
   for (const entry of seen.entries()) {
+    if (entry.count > 2) break;
     print(entry);
   }
 }
`))
}

func TestSidesAreNotComparedAcrossAChangeToWhatTheyAsk(t *testing.T) {
	neverSays(t, []forbidden{
		{"a test moves below a send", "f.go", `
 package p
 func (s *S) f(j Job) {
+	s.ch <- j
-	if len(s.ch) == 0 {
+	if len(s.ch) == 1 {
 		s.wake()
 	}
-	s.ch <- j
 }
`, claimsAChange},
		{"one moves below an update", "f.go", `
 package p
 func (s *S) f() {
+	s.n.Add(1)
-	if s.n.Load() == 0 {
+	if s.n.Load() == 1 {
 		s.start()
 	}
-	s.n.Add(1)
 }
`, claimsAChange},
		{"a header is set first", "f.go", `
 package p
 func f(h http.Header) {
+	h.Set("Accept", "json")
-	if h.Get("Accept") == "" {
+	if h.Get("Accept") != "" {
 		warn()
 	}
 }
`, claimsAChange},
		{"two variables are swapped first", "f.rs", `
 fn f(mut a: Option<u32>, mut b: Option<u32>) -> Option<u32> {
+    std::mem::swap(&mut a, &mut b);
-    b.or(a)
+    a.or(b)
 }
`, claimsAChange},
		{"a text is folded in place", "f.rs", `
 fn f(mut s: String) -> bool {
-    s == "yes" || s == "YES"
+    s.make_ascii_lowercase();
+    s == "yes" 
 }
`, claimsAChange},
	})
}

func TestTwoWaysToOneValueAreNotGivenTwo(t *testing.T) {
	neverSays(t, []forbidden{
		{"a look and a pop", "f.py", `
 def f(stack):
-    top = stack[-1]
-    stack.pop()
+    top = stack.pop()
     if top == "(":
         return True
     return False
`, claimsAChange},
		{"an alias", "f.py", `
 def f(self):
     s = self.stats
     s.hits += 1
-    if s.hits > 3:
+    if self.stats.hits > 3:
         warn()
`, claimsAChange},
		{"an Option behind a lock", "f.rs", `
 fn f(s: &Mutex<Option<H>>) {
-    if let Some(h) = s.lock().unwrap().as_ref() {
+    if let Some(h) = s.lock().unwrap().take() {
         h.abort();
     }
 }
`, claimsAChange},
		{"a number and its class of error", "f.py", `
 def f(p):
     try:
         return read(p)
+    except FileNotFoundError:
-    except OSError as e:
-        if e.errno == errno.ENOENT:
-            return None
+        return None
-        raise
`, claimsAChange},
		{"an assertion of a type panics", "f.go", `
 package p
 func Handle(v any) {
-	s := v.(string)
+	s, ok := v.(string)
+	if !ok {
+		return
+	}
 	send(s)
 }
`, `(?s)send\(s\).*(` + claimsAChange + `)`},
	})
}

func TestAFieldThatTheEditBringsInHadNoValueBefore(t *testing.T) {
	neverSays(t, []forbidden{{"an option", "f.go", `
 package p
 type Options struct {
 	Web bool
+	Editor bool
 }
 func prepare(opts *Options, prefers bool) {
+	opts.Editor = !opts.Web && (opts.Editor || prefers)
 	start()
 }
`, claimsAChange}, {"one of another file", "f.go", `
 package p
 func prepare(opts *Options, prefers bool) {
+	opts.Editor = !opts.Web && (opts.Editor || prefers)
 	start()
 }
`, claimsAChange}})
}

func TestAVariableThatIsLentIsNotTakenToBeLeftAlone(t *testing.T) {
	neverSays(t, []forbidden{
		{"a pointer stands for it", "f.go", `
 package p
 func count(items []string) int {
 	n := 0
 	p := &n
 	_ = p
 	for _, it := range items {
 		if it != "" {
-			n++
+			*p++
 		}
 	}
 	return n
 }
`, claimsAChange},
		{"a call fills it from another column", "f.go", `
 package p
 func load(row Row) int {
 	var a, b int
-	row.Scan(&a, &b)
+	row.Scan(&b, &a)
 	note(row)
-	if a > 3 {
+	if a >= 3 {
 		return 1
 	}
 	return 0
 }
`, claimsAChange},
		{"another is emptied in its place", "f.rs", `
 fn step(mut a: u32, mut b: u32) -> u32 {
-    let old = std::mem::replace(&mut a, 0);
+    let old = std::mem::replace(&mut b, 0);
     note(old);
-    if a > 3 {
+    if a >= 3 {
         return 1;
     }
     2
 }
`, claimsAChange},
	})
}

func TestNoItemIsMadeUpThatAFilterHasStopped(t *testing.T) {
	neverSays(t, []forbidden{
		{"in a loop", "f.ts", `
 function f(xs: Item[]) {
   const live = xs.filter(x => x.size > 3);
   for (const x of live) {
-    if (x.size > 10) drop(x);
+    if (x.size > 10 || x.size === 0) drop(x);
   }
 }
`, `size.*= (0|.*, 0)`},
		{"in a later step", "f.ts", `
 function f(xs: Item[]) {
   return xs.filter(x => x.size > 3).map(y => {
-    if (y.size < 6) return small(y);
+    if (y.size <= 6) return small(y);
     return big(y);
   });
 }
`, `y.size = [0-3]\b`},
	})
}

func TestAGuardThatAFilterMakesNeedlessIsNoChange(t *testing.T) {
	neverSays(t, []forbidden{
		{"it is deleted", "f.ts", `
 function f(xs: Item[]) {
   const live = xs.filter(x => x.ok);
   for (const x of live) {
-    if (!x.ok) continue;
     send(x);
   }
 }
`, claimsAChange},
	})
}
