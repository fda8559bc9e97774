package behaviour

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKeyThatIsSaidToBeMissingIsNotFound(t *testing.T) {
	sortsAs(t, []sorted{
		{"a dict", "f.py", `
 def register(payload):
-    if "email" not in payload:
-        return error("email required")
     email = payload["email"]
     send(email)
     return ok()
`, "crashes on a missing key", map[string]string{onlyNow: `not in`}},
		{"an object", "f.js", `
 function name(users, id) {
+  if (!(id in users)) return null;
   const name = users[id].name;
   return greet(name);
 }
`, "crashes on an undefined value", map[string]string{onlyBefore: `is false`}},
		{"a Map", "f.js", `
 function name(users, id) {
+  if (!users.has(id)) return null;
   const name = users.get(id).name;
   return greet(name);
 }
`, "`users` is a `Map`", map[string]string{onlyBefore: `= false`}},
		{"a number that is unboxed", "F.java", `
 class F {
   void f(Map<String, Integer> m, String k) {
+    if (!m.containsKey(k)) return;
     int d = m.get(k);
     done(d);
   }
 }
`, "crashes on a null value", map[string]string{onlyBefore: `= false`}},
		{"an Option that is unwrapped", "f.rs", `
 fn f(m: &HashMap<String, u8>, k: &str) {
-    if !m.contains_key(k) { return; }
     let d = m.get(k).unwrap();
     done(d);
 }
`, "cannot be unwrapped", map[string]string{onlyNow: `= false`}},
		{"& evaluates both of its tests", "F.java", `
 class F {
   String f(String s) {
-    if (s != null & !s.isEmpty()) return "some";
+    if (s != null && !s.isEmpty()) return "some";
     return "none";
   }
 }
`, "crashes on a null value", map[string]string{onlyBefore: `s = null`}},
	})
}

func TestNoRunGetsPastWhatItsPremisesRuleOut(t *testing.T) {
	neverSays(t, []forbidden{
		{"an attribute is not there", "f.py", `
 def mail(user):
+    if not hasattr(user, "email"):
+        return False
     send(user.email)
     return True
`, `(?s)is False.*before`},
		{"an entry that has been added since is there", "f.py", `
 def tally(d, k):
-    if k not in d:
+    if k not in d or force:
         d[k] = 0
     d[k] += 1
     done(k)
`, `crashes`},
		{"a call may have added it", "f.py", `
 def get(self, k):
-    if k not in self.cache:
+    if k not in self.cache or self.stale:
         self.load(k)
     value = self.cache[k]
     done(value)
`, `crashes|is a plain`},
		{"a dict now makes up what it lacks", "f.py", `
-groups = {}
+groups = defaultdict(list)
 def add(k, v):
-    if k not in groups:
-        groups[k] = []
     groups[k].append(v)
     changed(k)
`, `crashes|is a plain`},
		{"the guard raised what the look-up does", "f.py", `
 def get(d, k):
-    if k not in d:
-        raise KeyError(k)
     value = d[k]
     done(value)
`, `crashes`},
		{"headers are no Map", "f.ts", `
 function kind(h: Headers) {
+  if (!h.has("type")) return null;
   const kind = h.get("type").length;
   return show(kind);
 }
`, `Map|undefined`},
		{"nor is all that is named so", "f.ts", `
 function show(params: ParamMap) {
-  if (!params.has("id")) return;
   const id = params.get("id");
   if (id === null) return;
   load(id);
 }
`, `(?s)has\("id"\).? = false.*load\(id\).*before`},
		{"nor what is made as something else", "f.js", `
 function show(url) {
   const params = new URLSearchParams(url);
-  if (!params.has("id")) return;
   const id = params.get("id");
   if (id === null) return;
   load(id);
 }
`, "is a `Map`"},
		{"an entry is added in another way", "f.rs", `
 fn f(m: &mut HashMap<u8, u8>, k: u8) -> u8 {
-    if !m.contains_key(&k) { m.insert(k, 1); }
+    m.entry(k).or_insert(1);
     m[&k]
 }
`, `crashes`},
		{"an error is not unwrapped", "f.rs", `
 fn f(r: Result<u8, Error>) -> u8 {
-    if r.is_err() { return 0; }
     let d = r.expect("ok");
     done(d);
     1
 }
`, `(?s)is_err\(\).? = true.*(before|used to)`},
		{"an empty list has no largest item", "f.rs", `
 fn f(v: &[u8]) {
+    if v.is_empty() { return; }
     let d = v.iter().max().unwrap();
     done(d);
 }
`, `(?s)is empty.*before`},
		{"a handler names a tuple of classes", "f.py", `
 Retryable = (KeyError, TypeError, RuntimeError)
 def f(job):
     try:
         run(job)
-    except RuntimeError:
+    except Retryable:
         again(job)
`, `raises .?(Key|Type|Runtime)Error`},
		{"a handler names an expression", "f.py", `
 def f(job):
     try:
         run(job)
-    except KeyError or TypeError:
+    except (KeyError, TypeError):
         again(job)
`, `(?s)raises .?KeyError.*before`},
		{"a comparison has the truth that its numbers give it", "f.js", `
 function f(a, b) {
-  if ((a > 0) & (b > 0)) return 1;
+  if (a > 0 && b > 0) return 1;
   return 0;
 }
`, `& \(b > 0\)`},
		{"a slice has no length of its own", "f.go", `
 package p
 func f(items, batch []string) {
 	for _, item := range items {
 		batch = append(batch, item)
-		if len(batch) > 2 {
+		if len(batch) >= 2 {
 			flush(batch)
 			batch = batch[:0]
 		}
 	}
 }
`, `len\(batch\[:0\]\)`},
		{"a queue that is taken from gets shorter", "f.py", `
 def drain(queue, limit):
-    return None
+    sent = 0
+    while len(queue) > limit:
+        job = queue.popleft()
+        send(job)
+        sent += 1
+        if sent >= 3:
+            break
+    return sent
`, `(?s)len\(queue\).? = [3-9].*limit.? = [0-2]\b.*(returned|how (many|often))`},
		{"the environment holds texts", "f.js", `
 function port() {
-  return process.env.PORT || 3000;
+  return process.env.PORT ?? 3000;
 }
`, `PORT.? = \d`},
		{"a type has one of the two nulls", "f.ts", `
 function f(name: string | null) {
-  if (name !== undefined) use(name);
+  if (name !== null) use(name);
 }
`, `= undefined`},
		{"what is not found is the zero value", "f.go", `
 package p
 func f(m map[string]int, k string) int {
 	v, ok := m[k]
-	if !ok {
+	if !ok || v == 0 {
 		return 10
 	}
 	return v
 }
`, `ok = false; v = [1-9]`},
	})
}

func TestAVariableThatIsUpdatedFromItselfOverAndOverIsGivenUp(t *testing.T) {
	needGrammars(t)
	edit := " def root(n, x):\n-    for i in range(5):\n+    for i in range(6):\n" + strings.Repeat("         x = x - (x * x - n) / (2 * x)\n", 4) + "     return x\n"
	regions := readChange(editOf(t, "f.py", edit)).regions()
	require.NotEmpty(t, regions)
	assert.Less(t, allocated(func() { newStudy(regions[0], 0) }), uint64(64<<20))
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestGoTellsAnEmptySliceFromANilOne(t *testing.T) {
	sortsAs(t, []sorted{{"a test of its length replaces one for nil", "f.go", `
 package p

 func apply(labels []string) {
-	if labels != nil {
+	if len(labels) > 0 {
 		replace(labels)
 	}
 	save()
 }
`, "`replace(labels)` runs", map[string]string{onlyBefore: `is empty but not nil`, bothTimes: `len\(labels\) = [1-9]`, neitherTime: `= nil`}}})
}

func TestASliceThatTheFunctionMakesIsNotSaidToBeEmptyButNotNil(t *testing.T) {
	neverSays(t, []forbidden{
		{"a call gives it", "f.go", `
 package p
 func f(s string) string {
 	m := re.FindStringSubmatch(s)
-	if m == nil {
+	if len(m) == 0 {
 		return "none"
 	}
 	return m[0]
 }
`, `but not nil`},
		{"a loop fills it", "f.go", `
 package p
 func f(rows []Row) string {
 	var out []string
 	for _, r := range rows {
 		out = append(out, r.Name)
 	}
 	log.Println(out)
-	if out == nil {
+	if len(out) == 0 {
 		return "none"
 	}
 	return "some"
 }
`, `but not nil`},
	})
}

func TestNoFalsyValueIsTakenToHaveAnObjectsMethod(t *testing.T) {
	neverSays(t, []forbidden{{"a test for undefined lets it through", "f.ts", `
 function f(options) {
-  if (options.signal) {
+  if (options.signal !== undefined) {
     options.signal.addEventListener("abort", stop);
   }
   go();
 }
`, `(?s)falsy but not.*addEventListener`}})
}
