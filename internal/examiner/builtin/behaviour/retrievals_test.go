package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAChangedDefaultShowsWhereTheEntryIsNotSet(t *testing.T) {
	sortsAs(t, []sorted{
		{"a dict", "f.py", `
 def connect(opts, host):
-    verify = opts.get("verify", True)
+    verify = opts.get("verify", False)
     if verify:
         check(host)
     return dial(host)
`, "`opts` is a plain `dict`", map[string]string{onlyBefore: `is not set`, bothTimes: `truthy`, neitherTime: `falsy`}},
		{"an entry that is taken out", "f.py", `
 def connect(**kwargs):
-    if kwargs.pop("verify", True):
+    if kwargs.pop("verify", False):
         check()
`, "`check()` runs", map[string]string{onlyBefore: `is not set`}},
		{"one that is deleted", "f.py", `
 def evict(cache, key):
-    del cache[key]
+    cache.pop(key, None)
`, "crashes on a missing key", map[string]string{onlyBefore: `is not set`}},
		{"an attribute", "f.py", `
 def enter(user):
-    if getattr(user, "is_active", False):
+    if getattr(user, "is_active", True):
         login(user)
`, "`login(user)` runs", map[string]string{onlyNow: `^user.is_active is not set`, bothTimes: `True`, neitherTime: `False`}},
		{"the environment", "f.py", `
 def debugs():
-    return os.environ.get("DEBUG", "false").lower() == "true"
+    return os.getenv("DEBUG", "true").lower() == "true"
`, "it returns true", map[string]string{onlyNow: `is not set`, bothTimes: `(?i)"true"`}},
		{"a Map", "F.java", `
 class F {
   void f(Map<String, Integer> conf) {
-    int tries = conf.getOrDefault("tries", 0);
+    int tries = conf.getOrDefault("tries", 3);
     if (tries > 0) {
       retry();
     }
   }
 }
`, "`retry()` runs", map[string]string{onlyNow: `is not set`, neitherTime: `set to 0`}},
		{"a property", "F.java", `
 class F {
   boolean isOn() {
-    return Boolean.getBoolean("http");
+    return Boolean.parseBoolean(System.getProperty("http", "true"));
   }
 }
`, "it returns true", map[string]string{onlyNow: `is not set`, bothTimes: `"true"`}},
	})
}

func TestGoTellsAZeroEntryFromAMissingOne(t *testing.T) {
	sortsAs(t, []sorted{
		{"a map", "f.go", `
 package p
 func limit(m map[string]int, k string) int {
-	if v := m[k]; v != 0 {
+	if v, ok := m[k]; ok {
 		return v
 	}
 	return 30
 }
`, "`return v` runs", map[string]string{onlyNow: `set to 0`, neitherTime: `is not set`}},
		{"the environment", "f.go", `
 package p
 func editor() string {
-	if v, ok := os.LookupEnv("EDITOR"); ok {
+	if v := os.Getenv("EDITOR"); v != "" {
 		return v
 	}
 	return "vi"
 }
`, "`return v` runs", map[string]string{onlyBefore: `set to ""`, neitherTime: `is not set`}},
	})
}

func TestADefaultThatDecidesNothingIsNotAskedAbout(t *testing.T) {
	assert.Empty(t, Candidates(editOf(t, "f.py", ` def f(conf):
-    timeout = conf.get("timeout", 30)
+    timeout = conf.get("timeout", 60)
     return fetch(timeout)
`)))
}

func TestNoEntryIsSaidToBeMissingThatTheFunctionKnowsMoreOf(t *testing.T) {
	neverSays(t, []forbidden{
		{"it has asked for the key", "f.py", `
 def f(opts):
     if "verify" not in opts:
         return
-    if opts.get("verify", True):
+    if opts.get("verify", False):
         check()
`, `is not set`},
		{"it has set a default", "f.py", `
 def f(opts):
     opts.setdefault("verify", True)
-    if opts.get("verify", True):
+    if opts.get("verify", False):
         check()
`, `is not set`},
		{"it has stored the entry", "f.go", `
 package p
 func f(m map[string]int, k string) {
 	m[k] = 2
-	if v := m[k]; v != 0 {
+	if v, ok := m[k]; ok {
 		use(v)
 	}
 }
`, `is not set|set to 0`},
		{"it has set the variable", "f.go", `
 package p
 func f() {
 	os.Setenv("A", "1")
-	if v := os.Getenv("A"); v != "" {
+	if v, ok := os.LookupEnv("A"); ok {
 		use(v)
 	}
 }
`, `is not set`},
		{"the second argument is no default", "f.py", `
 def f(session, kind):
-    if session.get(kind, 1):
+    if session.get(kind, 0):
         done()
`, `is not set`},
	})
}

func TestAnAssertionThatIsCheckedNoLongerCrashes(t *testing.T) {
	sortsAs(t, []sorted{
		{"a wrapper", "f.go", `
 package p
 func (w *W) Flush() {
-	w.Inner.(http.Flusher).Flush()
+	if f, ok := w.Inner.(http.Flusher); ok {
+		f.Flush()
+	}
 }
`, "crashes on a value of another type", map[string]string{onlyBefore: `w.Inner is not of type http.Flusher`}},
		{"a check that is dropped", "f.go", `
 package p
 func user(v any) {
-	name, ok := v.(string)
-	if !ok {
-		return
-	}
+	name := v.(string)
 	audit(name)
 }
`, "crashes on a value of another type", map[string]string{onlyNow: `v is not of type string`}},
	})
	neverSays(t, []forbidden{{"a switch has told the type", "f.go", `
 package p
 func user(v any) {
 	switch v.(type) {
 	case string:
-		name := v.(string)
+		name, ok := v.(string)
+		if !ok {
+			return
+		}
 		audit(name)
 	}
 }
`, `crashes`}})
}

func TestNoEntryIsMissingThatCannotBe(t *testing.T) {
	neverSays(t, []forbidden{
		{"the key comes from the map", "f.py", `
 def f(scores: dict):
     for k in scores:
-        if scores.get(k, 0) > 3:
+        if scores.get(k, 9) > 3:
             alert()
`, `is not set`},
		{"it is asked for once it is taken out", "f.py", `
 def f(opts):
     opts.pop("a", None)
-    if opts.get("a", 1):
+    if opts.get("a", 0):
         ok()
`, `is set`},
		{"it fetches a URL", "f.py", `
 def f(session, params):
-    r = session.get("http://x/y", None)
+    r = session.get("http://x/y", params)
     if r:
         ok()
`, "`dict`"},
		{"the map is declared elsewhere", "f.go", `
 package p
 func (s *S) f(k string) {
-	if s.users[k] != nil {
+	if u, ok := s.users[k]; ok && u != nil {
 		hit()
 	}
 }
`, claimsAChange},
		{"its zero is not known", "f.go", `
 package p
 func (s *S) f(k string) {
-	if time.Now().Before(s.until[k]) {
+	if t, ok := s.until[k]; ok && time.Now().Before(t) {
 		hit()
 	}
 }
`, claimsAChange},
		{"the keys were listed", "f.py", `
 def f(d):
     keys = list(d)
     for k in keys:
-        del d[k]
+        d.pop(k, None)
`, `is not set`},
		{"the variable has a value", "f.go", `
 package p
 func f() {
-	if v := os.Getenv("A"); v == "1" {
+	if v, ok := os.LookupEnv("A"); ok && v == "1" {
 		hit()
 	}
 }
`, `ok = false; v = "\w`},
		{"an interface holds a type", "f.go", `
 package p
 func f(v any) error {
-	c := v.(io.Closer)
+	c, ok := v.(io.Closer)
+	if !ok || c == nil {
+		return errNo
+	}
 	return c.Close()
 }
`, `= nil`},
	})
}

func TestADefaultInAPatternStandsInForUndefinedAlone(t *testing.T) {
	sortsAs(t, []sorted{
		{"another default", "f.ts", `
 function f(user: User) {
-  const { role = "admin" } = user;
+  const { role = "guest" } = user;
   if (role === "admin") {
     grant();
   }
 }
`, "`grant()` runs", map[string]string{onlyBefore: `undefined`, bothTimes: `"admin"`}},
		{"in the place of ||", "f.js", `
 function f(opts) {
-  const retries = opts.retries || 3;
+  const { retries = 3 } = opts;
   if (retries > 1) {
     retry();
   }
 }
`, "`retry()` runs", map[string]string{onlyBefore: `= (0|null)$`}},
	})
}

func TestAPatternTakesWhatItsObjectHoldsByThen(t *testing.T) {
	neverSays(t, []forbidden{
		{"a field was stored in", "f.js", `
 function f(s) {
   s.count += 1;
-  if (s.count > 3) warn();
+  const { count } = s;
+  if (count > 3) warn();
 }
`, `only before|before, then`},
		{"a default is never needed", "f.js", `
 function f(opts) {
   opts.limit = 5;
-  const { limit = 10 } = opts;
+  const { limit = 20 } = opts;
   return limit;
 }
`, `only before|before, then`},
		{"a field was deleted", "f.js", `
 function f(opts) {
   delete opts.n;
-  const { n = 1 } = opts;
+  const { n = 2 } = opts;
   if (n > 1) go();
 }
`, `only before|before, then`},
		{"a struct is taken apart", "f.rs", `
 fn f(mut p: P) {
     p.n += 1;
-    if p.n > 3 {
+    let P { n, .. } = p;
+    if n > 3 {
         warn();
     }
 }
`, `only before|before, then`},
		{"a length is no field", "f.js", `
 function f(items) {
-  if (items.length > 3) warn();
+  const { length } = items;
+  if (length > 3) warn();
 }
`, `only before|before, then`},
		{"getattr names the field", "f.py", `
 def f(o):
     o.n += 1
-    if o.n > 3:
+    if getattr(o, "n") > 3:
         go()
`, `only before|before, then`},
	})
}

func TestADefaultIsOnlyEvaluatedIfItIsNeeded(t *testing.T) {
	neverSays(t, []forbidden{
		{"it is spelt out", "f.js", `
 function f(opts) {
-  const { id = makeId() } = opts;
+  let id = opts.id;
+  if (id === undefined) id = makeId();
   save(id);
 }
`, `only before|before, then`},
		{"it has another name", "f.js", `
 function f(opts) {
-  const { id: key = makeId() } = opts;
+  let key = opts.id;
+  if (key === undefined) key = makeId();
   save(key);
 }
`, `only before|before, then`},
		{"the edit left it alone", "f.js", `
 function f(opts) {
   const { id = makeId() } = opts;
+  if (opts.fresh) makeId();
   save(id);
 }
`, `only before|before, then`},
	})
}

func TestAnEntryThatIsATextIsNeverSetToNull(t *testing.T) {
	neverSays(t, []forbidden{
		{"a property", "f.java", `
 class A { String f() {
-  String v = System.getProperty("a");
-  if (v == null) v = "x";
+  String v = System.getProperty("a", "x");
   return v;
 } }
`, `set to null`},
		{"a dict of texts", "f.py", `
 def f(h: dict[str, str]):
-    v = h.get("a")
-    if v is None:
-        v = "x"
+    v = h.get("a", "x")
     return v
`, `set to None`},
	})
}
