package behaviour

import "testing"

// Each of these edits looks like one that can be computed, and the language treats it otherwise.
func TestWhatALanguageTreatsApartIsNotComputed(t *testing.T) {
	neverSays(t, []forbidden{
		{"a logical not does not clear a bit", "f.js", `
 const HIDDEN = 4;
 function clear(flags) {
-  return flags;
+  return flags & !HIDDEN;
 }
`, `what it returns`},
		{"a bigint divides without a fraction", "f.ts", `
 function share(total: bigint, parts: bigint) {
-  return total * parts;
+  return total / parts;
 }
`, `it returns`},
		{"a float exponent gives a float", "f.py", `
 def label(n):
-    return f"{n * 2}s"
+    return f"{n ** 2.0}s"
`, `it returns`},
		{"an imported pow is not the built-in one", "f.py", `
 from math import pow
 def label(n):
-    return f"{n * 2}s"
+    return f"{pow(2, n)}s"
`, `(?s)\A[^(]*it returns`},
		{"a list can be altered under another name", "f.py", `
-CODES = [500, 502]
+CODES = [500, 502, 503]
 extra = CODES
 extra.append(503)
 def retry(code):
     if code in CODES:
         return True
     return False
`, `code = 503`},
		{"a field can be given another list", "F.java", `
 class F {
-  private List<String> modes = List.of("a", "b");
+  private List<String> modes = List.of("a", "b", "c");
   void set(List<String> others) { this.modes = others; }
   boolean accepts(String mode) {
     if (modes.contains(mode)) {
       return true;
     }
     return false;
   }
 }
`, `mode = "c"`},
		{"a set holds an item once", "f.py", `
 KINDS = {"a", "b", "a"}
 def size(n):
-    return len(KINDS) + n
+    return len(KINDS) * n
`, `it returns`},
		{"a set has no includes", "f.js", `
 const CODES = new Set([500, 502]);
 function retry(code) {
-  return code > 500;
+  return CODES.includes(code);
 }
`, `code = 50[02]`},
		{"an immutable set rejects a null", "F.java", `
 class F {
   static final Set<String> SAFE = Set.of("GET", "HEAD");
   boolean isSafe(String method) {
-    return method != null && SAFE.contains(method);
+    return SAFE.contains(method) || method == null;
   }
 }
`, `method = null`},
		{"an Integer is no Long", "F.java", `
 class F {
   static final List<Long> IDS = List.of(1L, 2L, 3L);
   boolean isKnown(int id) {
-    return id > 2;
+    return IDS.contains(id);
   }
 }
`, `id = [123]\b`},
		{"a builder is no String", "F.java", `
 class F {
   boolean isDefault(StringBuilder name) {
-    return name == null;
+    return Objects.equals("abc", name);
   }
 }
`, `name = "abc"`},
		{"a null cannot be returned as an int", "F.java", `
 class F {
   int size(Integer given) {
-    if (given == null) {
-      return 0;
-    }
     return given;
   }
 }
`, `what it returns now`},
		{"a Result is no Option", "f.rs", `
 fn settle(r: Result<u32, Error>) -> bool {
-    if r.map_or(false, |n| n > 3) {
+    if r.map_or(true, |n| n > 3) {
         warn();
         return true;
     }
     false
 }
`, `r.? = (None|Some)`},
		{"nor is one that is mapped", "f.rs", `
 fn settle(r: Result<u32, Error>) -> bool {
-    if r.map(|n| n > 3).unwrap_or(false) {
+    if r.map(|n| n > 3).unwrap_or(true) {
         warn();
         return true;
     }
     false
 }
`, `r.? = (None|Some)`},
	})
}

func TestACountLeavesNoCallOut(t *testing.T) {
	neverSays(t, []forbidden{
		{"a callback is called too", "f.js", `
 function push(job, hooks) {
-  for (let i = 0; i < 3; i++) {
+  for (let i = 0; i <= 3; i++) {
     send(job);
     hooks.forEach(send);
   }
 }
`, `times .send`},
		{"a call may have moved into the loop", "f.py", `
 def push(job, n):
-    send(job)
-    for i in range(n):
+    for i in range(n + 1):
         send(job)
`, `times .send`},
		{"an optional call needs its callee", "f.js", `
 function push(onRetry) {
-  for (let i = 0; i < 3; i++) {
+  for (let i = 0; i <= 3; i++) {
     onRetry?.(i);
   }
 }
`, `lines 2-4\.\n.*\n.*how many times`},
		{"a round that makes no call takes no result", "F.java", `
 class F {
   void copy() {
     for (int i = 0; i < 3; i++) {
-      if (in.read() == -1) {
+      if (i > 0 && in.read() == -1) {
         break;
       }
       emit();
     }
   }
 }
`, `per round`},
		{"a call that is tried again fails again", "F.java", `
 class F {
   void keep(String key) {
     try {
       save(key);
     } catch (IOException e) {
-      warn(e);
+      save(key);
     }
     done();
   }
 }
`, `(?m)save\(key\).? throws .?\w+.?$`},
	})
}

func TestAPromiseIsNotItsResult(t *testing.T) {
	neverSays(t, []forbidden{
		{"a dropped await tests the coroutine", "f.py", `
 async def enter(user):
-    if not await allowed(user):
+    if not allowed(user) or user.locked:
         return "denied"
     return "ok"
`, `(?s)allowed\(user\).*before`},
		{"a coroutine that is awaited later has not run", "f.py", `
 async def ship(job):
+    task = upload(job)
     await build(job)
     await verify(job)
-    await upload(job)
+    await task
     announce(job)
`, `now complete: .*upload`},
		{"a promise that is returned escapes its try", "f.js", `
 async function fetchUser(id) { return load(id); }
 function find(id) {
   try {
     prepare(id);
     return fetchUser(id);
   } catch (err) {
     report(err);
-    throw err;
+    return null;
   }
 }
`, `fetchUser\(id\).? throws`},
		{"a promise with a catch of its own does not throw", "f.js", `
 async function deliver(job) {
   try {
     await send(job).catch(() => null);
     markSent(job);
   } catch (err) {
+    return false;
   }
   return true;
 }
`, `send\(job\).? throws`},
	})
}

func TestAWriteFromElsewhereIsNotLost(t *testing.T) {
	neverSays(t, []forbidden{
		{"a hoisted function writes a local", "f.js", `
 function total(n) {
   let count = 0;
   bump();
-  return count + n;
+  return count * n;
   function bump() { count += 1; }
 }
`, `(?s)lines 2-.*what it returns`},
		{"a short declaration assigns a named result", "f.go", `
 package p

 func commit(db *DB) (err error) {
+	defer func() {
+		if err != nil {
+			rollback()
+		} else {
+			finish()
+		}
+	}()
 	tx, err := begin()
 	if err != nil {
 		return
 	}
 	work(tx)
 	return
 }
`, `(?s)lines 4-1[2-9].*err.? (is not|=) nil`},
		{"a whole struct is written", "f.go", `
 package p

 func (c *Counter) isFull() bool {
-	return c.n > 3
+	if c.n > 3 {
+		*c = Counter{}
+	}
+	return c.n >= 3
 }
`, `(?s)lines 4-7.*c\.n = [4-9]`},
		{"a pattern lends what it binds", "f.rs", `
 fn bump(o: &mut Option<u32>) -> bool {
-    *o == Some(3)
+    if let Some(n) = o {
+        *n += 1;
+    }
+    *o == Some(4)
 }
`, `(?s)lines 2-5.*Some\(\d`},
		{"a deferred closure has the last word", "f.go", `
 package p

 func size(s string) (n int) {
 	defer func() { n *= 2 }()
-	return len(s) + 1
+	return len(s) + 2
 }
`, `what it returns`},
	})
}
