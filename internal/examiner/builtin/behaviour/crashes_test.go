package behaviour

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAGuardIsAskedAboutByTheCrashThatItPrevents(t *testing.T) {
	sortsAs(t, []sorted{
		{"a divisor", "f.py", `
 def rate(done, total):
+    if total == 0:
+        return 0
     r = done / total
     record(r)
     return r
`, "crashes on a division by zero", map[string]string{onlyBefore: `= 0$`, neitherTime: `= -?[1-9]`}},
		{"an optional field", "f.ts", `
 function f(user: User) {
-  return user.address.city;
+  return user.address?.city;
 }
`, "crashes on an undefined value", map[string]string{onlyBefore: `= undefined`, neitherTime: `not nullish`}},
		{"an optional call", "f.ts", `
 function f(p: Props) {
-  p.onChange(1);
+  p.onChange?.(1);
   done();
 }
`, "crashes on an undefined value", map[string]string{onlyBefore: `= undefined`, neitherTime: `not nullish`}},
	})
}

func TestADivisionThatMayGiveInfinityIsNotSaidToCrash(t *testing.T) {
	neverSays(t, []forbidden{
		{"Java's double", "F.java", `
 class F {
   double rate(double done, int total) {
+    if (total == 0) return 0;
     return done / total;
   }
 }
`, "crashes"},
		{"Go's float", "f.go", `
 package p
 func rate(done float64, total int) float64 {
+	if total == 0 {
+		return 0
+	}
 	return done / float64(total)
 }
`, "crashes"},
		{"an array of numpy's", "f.py", `
 import numpy
 def scale(xs, total):
+    if total == 0:
+        return xs
     return xs / total
`, "crashes"},
	})
}

func TestAFrameworksWayOutEndsARun(t *testing.T) {
	sortsAs(t, []sorted{
		{"Flask's abort", "f.py", `
 @app.route("/orders/<int:oid>/cancel", methods=["POST"])
 def cancel(oid):
     order = Order.query.get_or_404(oid)
+    if order.status == "shipped":
+        abort(409, "already shipped")
     order.status = "cancelled"
     db.session.commit()
     return jsonify(order.to_dict())
`, "`abort` never returns", map[string]string{onlyBefore: `"shipped"$`}},
		{"anyhow's ensure", "f.rs", `
 fn f(n: u32) -> Result<()> {
+    ensure!(n > 0, "zero");
     send(n);
     Ok(())
 }
`, "Run ", map[string]string{onlyBefore: `= 0$`}},
	})
}

func TestALookUpThatGainsADefaultIsAskedAboutByAMissingKey(t *testing.T) {
	sortsAs(t, []sorted{
		{"it used to crash", "f.py", `
 def f(cfg):
-    host = cfg["host"]
+    host = cfg.get("host", "localhost")
     connect(host)
`, "crashes on a missing key", map[string]string{onlyBefore: `not in`}},
		{"the default decides", "f.py", `
 def f(cfg):
-    if cfg["retries"] > 2:
+    if cfg.get("retries", 3) > 2:
         warn()
     run()
`, "when `warn()` runs", map[string]string{onlyNow: `not in`, neitherTime: `= [0-2]$`}},
	})
}

func TestNoKeyIsSaidToBeMissingThatTheEditTakesForGranted(t *testing.T) {
	neverSays(t, []forbidden{
		{"a loop gives it", "f.py", `
 def f(cfg):
     for k in cfg:
-        use(cfg.get(k))
+        use(cfg[k])
`, "not in"},
		{"a handler stood for the default", "f.py", `
 def f(cfg, name):
+    return cfg.get(name, 5)
-    try:
-        return cfg[name]
-    except KeyError:
-        return 5
`, claimsAChange},
	})
}

func TestNoCrashIsSaidToGoThatStays(t *testing.T) {
	neverSays(t, []forbidden{
		{"brackets end a chain", "f.js", `
 async function f(api) {
-  return (await api.load()).data;
+  return (await api?.load()).data;
 }
`, claimsAChange},
		{"a built-in needs an object", "f.js", `
 function f(user) {
-  return Object.entries(user.prefs).map(conv);
+  return Object.entries(user?.prefs).map(conv);
 }
`, claimsAChange},
		{"a default lacks the next key", "f.py", `
 def host(cfg):
-    return cfg["db"]["host"]
+    return cfg.get("db", {})["host"]
`, claimsAChange},
		{"the same error is now raised", "f.py", `
 def pct(done, total):
+    if total == 0:
+        raise ZeroDivisionError("total is zero")
     return done / total
`, "crashes"},
		{"what is falsy may be zero", "f.py", `
 def avg(total, n):
-    if not n:
-        return 0.0
     return round(total / n, 2)
`, `(?s)is falsy.*crashes`},
	})
}

func TestNoCrashIsAskedAboutThatCannotBe(t *testing.T) {
	neverSays(t, []forbidden{
		{"paths are joined", "f.py", `
 from pathlib import Path
 def out(base: Path, name):
+    if not name:
+        return base
     return base / name
`, "crashes"},
		{"tensors are divided", "f.py", `
 import tensorflow as tf
 def loss(x, n):
+    if n == 0:
+        return 0.0
     return tf.reduce_sum(x) / n
`, "crashes"},
		{"a loop goes through the keys", "f.py", `
 def f(d):
     for k, v in d.items():
-        emit(k, d[k])
+        emit(k, d.get(k))
`, "in d"},
		{"the file writes the key", "f.py", `
 LEVELS = {"debug": 10, "info": 20}
 def level():
-    return LEVELS["info"]
+    return LEVELS.get("info", 20)
`, "not in"},
		{"a default stands in", "f.js", `
 function f(v, onDone = noop) {
-  onDone?.(v);
+  onDone(v);
   finish(v);
 }
`, "crashes"},
		{"a type rules a null out", "f.ts", `
 function f(v: string) {
-  return v?.trim();
+  return v.trim();
 }
`, "crashes"},
		{"a handler is just below", "f.py", `
 def f(d):
     try:
-        v = d["a"]
+        v = d.get("a", 0)
     except KeyError:
         v = 0
     return v
`, "crashes"},
	})
}

func TestAFunctionOfTheFileIsNoFrameworks(t *testing.T) {
	neverSays(t, []forbidden{
		{"it returns", "f.py", `
 def abort(job):
     job.state = "aborted"
 def step(job):
+    if job.late:
+        abort(job)
     save(job)
`, "never returns"},
	})
}

func TestAFallbackIsAskedAboutByTheFailureThatUsedToStopTheCode(t *testing.T) {
	sortsAs(t, []sorted{
		{"a field", "f.rs", `
 fn run(cfg: &Config) {
-    let p = cfg.port.unwrap();
+    let p = cfg.port.unwrap_or(80);
     listen(p);
 }
`, "crashes on a value that cannot be unwrapped", map[string]string{onlyBefore: `None`, neitherTime: `Some`}},
		{"a call", "f.rs", `
 fn run(s: &str) {
-    let p = s.parse::<u16>().expect("port");
+    let p = s.parse::<u16>().unwrap_or(80);
     listen(p);
 }
`, "crashes on a value that cannot be unwrapped", map[string]string{onlyBefore: `^s.parse`, neitherTime: `^nothing`}},
		{"an error that was passed on", "f.rs", `
 fn run(s: &str) -> Result<()> {
-    let p = read(s)?;
+    let p = read(s).unwrap_or_default();
     listen(p);
     Ok(())
 }
`, "when `", map[string]string{onlyNow: `^read`, bothTimes: `^nothing`}},
	})
}

func TestNoFallbackIsAskedAboutOnAValueThatCannotBe(t *testing.T) {
	neverSays(t, []forbidden{
		{"a Result is no Option", "f.rs", `
 fn f(r: Result<u32, Error>) -> Result<u32, Error> {
-    let n = r?;
+    let n = r.unwrap_or(5);
     Ok(n)
 }
`, "None"},
		{"the key is known to be there", "f.rs", `
 fn f(m: &HashMap<String, u32>, k: &str) -> u32 {
     if !m.contains_key(k) { return 7; }
-    *m.get(k).unwrap()
+    *m.get(k).unwrap_or(&0)
 }
`, "fails"},
	})
}

func TestAFoldWithoutADefaultCrashesOnAnEmptyList(t *testing.T) {
	sortsAs(t, []sorted{
		{"a guard is added", "f.js", `
 function f(xs) {
+  if (xs.length === 0) return 0;
   return xs.reduce((a, b) => a + b);
 }
`, "crashes on an empty list", map[string]string{onlyBefore: `= 0`}},
		{"a default is added", "f.py", `
 def f(xs):
-    top = max(xs)
+    top = max(xs, default=0)
     show(top)
`, "crashes on an empty list", map[string]string{onlyBefore: `= 0`}},
	})
}

func TestAClosureThatRecoversIsAskedWithAPanicAndWithout(t *testing.T) {
	const edit = `
 package p
 func guard(next func()) {
 	defer func() {
 		%s
 		if p := recover(); p != nil {
+			if p == http.ErrAbortHandler {
+				panic(p)
+			}
 			reply(500)
 		}
 	}()
 	next()
 }
`
	assert.Equal(t, map[string]string{
		"recover() = nil": "D", "recover() is not nil; p == http.ErrAbortHandler": "B", "recover() is not nil; p != http.ErrAbortHandler": "A",
	}, waysOf(t, "f.go", fmt.Sprintf(edit, "")))
	neverSays(t, []forbidden{{"the second call gives nil", "f.go", fmt.Sprintf(edit, "note(recover())"), `recover\(\)`}})
}
