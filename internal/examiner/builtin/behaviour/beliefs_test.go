package behaviour

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoPremiseIsOneThatTheFileRulesOut(t *testing.T) {
	neverSays(t, []forbidden{
		{"a union of texts has no other member", "f.ts", `
 type Dir = 'asc' | 'desc';
 
 export function compare(a: number, b: number, dir: Dir): number {
-  if (dir === 'asc') {
-    return a - b;
-  }
-  return b - a;
+  return dir === 'desc' ? b - a : a - b;
 }
`, "docs|other|only before|returned before"},
		{"nor has a field of that type", "f.ts", `
+interface Coupon { kind: 'percent' | 'fixed'; value: number; minTotal?: number; usesLeft: number }
+export function applyCoupon(total: number, c: Coupon | null): number {
+  if (!c || c.usesLeft <= 0) return total;
+  if (c.minTotal !== undefined && total < c.minTotal) return total;
+  const off = c.kind === 'percent' ? Math.round((total * c.value) / 100) : c.value;
+  if (off >= total) {
+    return 0;
+  }
+  return total - off;
+}
`, "\"other\""},
		{"an object is never falsy", "f.ts", `
 interface User { name: string }
 
 export function display(user: User | null): string {
-  if (user === null) {
+  if (!user) {
     return 'anonymous';
   }
   return user.name;
 }
`, "falsy|only before"},
		{"a switch gives only its own numbers", "F.java", `
 class VTier {
+    static int discount(String tier, int years) {
+        int base = switch (tier) {
+            case "gold" -> 15;
+            case "silver", "student" -> 10;
+            default -> 0;
+        };
+        if (base > 0 && years >= 5) {
+            base += years / 5;
+        }
+        return Math.min(base, 18);
+    }
 }
`, "base`? = [1-9]\\b"},
		{"a counter stops at its limit", "F.java", `
+import java.io.*;
+import java.net.*;
 class VRetry {
+    String call(Request req) throws IOException, InterruptedException {
+        int attempt = 0;
+        while (true) {
+            try {
+                return client.send(req);
+            } catch (SocketTimeoutException e) {
+                if (++attempt >= 3) {
+                    throw e;
+                }
+                Thread.sleep(100L * attempt);
+            }
+        }
+    }
 }
`, "attempt`? = [3-9]"},
		{"a word is no number", "f.ts", `
+export function intEnv(name: string, fallback?: number): number {
+  const raw = process.env[name];
+  if (raw === undefined || raw.trim() === '') {
+    if (fallback === undefined) throw new Error("${name} is required");
+    return fallback;
+  }
+  const n = Number(raw);
+  if (!Number.isInteger(n)) throw new Error("${name} must be an integer");
+  return n;
+}
`, "Number.isInteger\\(n\\)`? = true"},
		{"nor is it parsed as one", "f.py", `
+def parse_duration(text: str) -> int:
+    text = text.strip()
+    if not text:
+        raise ValueError("empty duration")
+    if text.endswith("ms"):
+        return int(text[:-2])
+    if text.endswith("s"):
+        return int(text[:-1]) * 1000
+    if text.endswith("m"):
+        return int(text[:-1]) * 60_000
+    return int(text)
`, "(?s)text = \" ?[a-z].*return int"},
		{"an empty object has no entry", "f.js", `
+export function parseCookies(header) {
+  const out = {};
+  if (!header) return out;
+  for (const part of header.split(';')) {
+    const eq = part.indexOf('=');
+    if (eq < 0) continue;
+    const name = part.slice(0, eq).trim();
+    if (name in out) continue;
+    out[name] = part.slice(eq + 1).trim();
+  }
+  return out;
+}
`, "header = .*name in out is true"},
		{"a named error is never nil", "f.go", `
 package app
 
 import "io"
 
 func Pump(r io.Reader, buf []byte) error {
 	for {
 		n, err := r.Read(buf)
+		if n > 0 {
+			emit(buf[:n])
+		}
 		if err == io.EOF {
 			return nil
 		}
 		if err != nil {
 			return err
 		}
-		emit(buf[:n])
 	}
 }
`, "io.EOF`? = nil"},
		{"a redirect is not ok", "f.ts", `
 export async function getJson<T>(url: string): Promise<T | null> {
   const res = await fetch(url);
-  if (res.status !== 200) {
+  if (!res.ok) {
     throw new Error("HTTP ${res.status}");
   }
+  if (res.status === 204) return null;
   return (await res.json()) as T;
 }
`, "res.ok = true; res.status = 3"},
		{"a pattern that fails binds nothing", "F.java", `
 class VCoerce {
+    static long toLong(Object value) {
+        if (value == null) {
+            return 0L;
+        }
+        if (value instanceof Number n) {
+            return n.longValue();
+        }
+        if (value instanceof String s && !s.isEmpty()) {
+            return Long.parseLong(s);
+        }
+        throw new IllegalArgumentException("unsupported");
+    }
 }
`, "`s` is (not )?empty"},
		{"a field has one value, however it is reached", "f.ts", checksFieldsByName, "opt\\[key\\]"},
		{"a library call is not made up for one side", "f.go", `
 package p
 func serve(p, route string) {
 	if path.Base(p) == route {
-		strip(name, route)
+		strip(filePath, route)
 	}
 }
-func open(path string) { read(path) }
`, "path.Base\\(p\\)`? = "},
		{"a call that is given a test may well throw on it", "F.java", `
 class Pre {
   Pre(Object a, Object b) {
-    Checks.argument(a != null || b != null);
+    if (a == null && b == null) {
+      throw new IllegalArgumentException("neither is given");
+    }
     this.a = a;
   }
 }
`, "only before"},
		{"one index does not stand for two items", "F.java", `
 class Kw {
   int peek(String keyword) {
-    for (int i = 1; i < keyword.length(); i++) {
+    for (int i = 0; i < keyword.length(); i++) {
       if (buffer[pos + i] != keyword.charAt(i)) {
         return NONE;
       }
     }
     return found();
   }
 }
`, "keyword = \"\\w\\w.*buffer"},
		{"a pattern is no text", "f.ts", `
 function match(routePath: string) {
-  const parts = routePath.slice(0, -2).split(splitByStarRe)
+  const parts = routePath.slice(0, -1).split(splitByStarRe)
   use(parts)
 }
`, "splitByStarRe`? = "},
		{"the first item is one of the items", "f.py", `
 def hottest(readings):
-    best = 0
+    best = readings[0].temp
     for r in readings:
         if r.temp > best:
             best = r.temp
     return best
`, "readings\\[0\\].temp`? = .*\\n.*per item"},
		{"a field without a sign is not negative", "f.go", `
 package p
 type Pool struct{ idle uint32 }
 func (p *Pool) Take() bool {
-	if p.idle != 0 {
+	if p.idle > 0 {
 		p.idle--
 		return true
 	}
 	return false
 }
`, "= -"},
		{"nor is a count", "f.py", `
 def summary(text: str) -> str:
-    if text.count("\n") != 0:
+    if text.count("\n") > 0:
         return "multi"
     return "single"
`, "= -"},
		{"nor a counter", "f.js", `
 export function exitCode(results) {
   let failures = 0;
   for (const r of results) {
     if (!r.ok) failures++;
   }
-  if (failures !== 0) {
+  if (failures > 0) {
     return 1;
   }
   return 0;
 }
`, "= -"},
		{"the members of a union have its only tags", "f.ts", `
 interface Ok { kind: "ok"; value: number }
 interface Fail { kind: "fail"; reason: string }
 type Result = Ok | Fail;
 export function unwrap(r: Result): number {
-  if (r.kind === "ok") {
-    return r.value;
-  }
-  throw new Error(r.reason);
+  if (r.kind === "fail") {
+    throw new Error(r.reason);
+  }
+  return r.value;
 }
`, "\"other\""},
		{"an inherited field keeps its type", "f.ts", `
 interface Base { mode: "light" | "dark" }
 interface Props extends Base { title: string }
 export function colour(props: Props): string {
-  if (props.mode === "dark") {
-    return "white";
-  }
-  return "black";
+  if (props.mode === "light") {
+    return "black";
+  }
+  return "white";
 }
`, "\"other\""},
		{"so does one that a parameter takes apart", "f.ts", `
 interface Props { size: "sm" | "lg"; label: string }
 export function padding({ size }: Props): number {
-  if (size === "sm") {
+  if (size !== "lg") {
     return 4;
   }
   return 12;
 }
`, "\"other\""},
		{"and one of the class itself", "f.ts", `
 type State = "open" | "closed";
 export class Door {
   private state: State = "closed";
   toggle(): void {
-    if (this.state === "open") {
+    if (this.state !== "closed") {
       this.close();
     } else {
       this.open();
     }
   }
 }
`, "\"other\""},
		{"and a dataclass's", "f.py", `
 from dataclasses import dataclass
 from typing import Literal
 @dataclass
 class Tx:
     kind: Literal["debit", "credit"]
     amount: int
 def delta(tx: Tx) -> int:
-    if tx.kind == "debit":
+    if tx.kind != "credit":
         return -tx.amount
     return tx.amount
`, "\"other\""},
		{"an alias allows what its Literal does", "f.py", `
 from typing import Literal
 Fmt = Literal["json", "yaml", "toml"]
 def loader(fmt: Fmt):
-    if fmt in ("yaml", "toml"):
+    if fmt != "json":
         return load_text
     return load_json
`, "\"other\""},
		{"a required object is there", "f.ts", `
 interface Order {
   customer: { vip: boolean };
   total: number;
 }
 export function fee(order: Order): number {
-  if (order.customer?.vip) {
+  if (order.customer.vip) {
     return 0;
   }
   return 5;
 }
`, "customer`? = undefined"},
		{"two variables that start together are not given values", "f.go", `
 package p
 type Bid struct {
 	Amount int
 	User   string
 }
 func Winner(bids []Bid) string {
 	best, who := 0, ""
 	for _, b := range bids {
-		if b.Amount >= best {
+		if b.Amount > best {
 			best, who = b.Amount, b.User
 		}
 	}
 	return who
 }
`, "(?s)best`? = \\d.*bids|bids.*best`? = \\d"},
		{"a parser has one way to fail", "F.java", `
 class Parse {
     static int port(String raw) {
-        return Integer.parseInt(raw);
+        try {
+            return Integer.parseInt(raw);
+        } catch (NumberFormatException e) {
+            return 80;
+        }
     }
 }
`, "IllegalState|NullPointer"},
		{"a channel is no list", "f.go", `
 package app
 
 
 func Consume(ch <-chan Job) error {
-	for {
-		j, ok := <-ch
-		if !ok {
-			break
-		}
+	for j := range ch {
 		if err := j.Run(); err != nil {
 			return err
 		}
 	}
 	return nil
 }
`, "ch`? (has|is empty)"},
		{"an error is not what a call gives", "f.rs", `
+pub fn get(c: &Cache, k: &str) -> Result<Item, CacheError> {
+    match c.read(k) {
+        Ok(item) => Ok(item),
+        Err(CacheError::Miss) => refill(k),
+        Err(CacheError::Corrupt) => {
+            c.evict(k);
+            refill(k)
+        }
+        Err(e) => Err(e),
+    }
+}
`, "\\?`? = CacheError"},
		{"a connection is not None", "f.py", `
 def export(path):
     conn = None
     try:
         conn = connect(path)
         dump(conn)
     finally:
-        conn.close()
+        if conn is not None:
+            conn.close()
`, "connect\\(path\\)`? = None"},
		{"the body of a response is a promise", "f.js", `
+export async function get(url, ms) {
+  const ctl = new AbortController();
+  const timer = setTimeout(() => ctl.abort(), ms);
+  try {
+    const res = await fetch(url, { signal: ctl.signal });
+    if (!res.ok) throw new HttpError(res.status);
+    return res.json();
+  } catch (err) {
+    if (err.name === 'AbortError') throw new TimeoutError(url);
+    report(err);
+    throw err;
+  } finally {
+    clearTimeout(timer);
+  }
+}
`, "res.json\\(\\)`? throws"},
		{"a setting whose default is a text is no number", "f.py", `
 def url(scope):
-    path = scope.get("root_path", "") + scope["path"]
+    path = scope["path"]
     return path
`, "root_path\", \"\"\\)`? = \\d"},
		{"either of two is worked out", "f.py", `
 def setup(self, directory, env):
-    assert directory or env, "one is needed"
+    assert bool(directory) ^ bool(env), "one is needed"
     self.start()
`, "\\^ bool\\(env\\)`? is"},
		{"an error that is returned as it is has not stopped propagating", "f.rs", `
 fn print(out: &mut W, entry: &Entry) -> io::Result<()> {
     write_path(out, entry)?;
-    write_slash(out, entry)?;
-    write_end(out)
+    write_slash(out, entry)
 }
`, "only before"},
		{"a position is found in its text", "f.go", `
 package p
+func first(ip string) string {
+	if i := strings.IndexAny(ip, ","); i > 0 {
+		ip = strings.TrimSpace(ip[:i])
+	}
+	return strings.TrimPrefix(ip, "[")
+}
`, "IndexAny\\(ip, \",\"\\)`? = "},
		{"a field is one input by a key and by its name", "f.js", `
 function f(o) {
   for (const k of ["a", "b"]) {
-    if (o[k] > 7) return 1;
+    if (o[k] > 7 && o["a"] < 3) return 1;
   }
   return 0;
 }
`, "o\\.a`? = .*o\\[\"a\"\\]|o\\[\"a\"\\]`? = .*o\\.a"},
		{"a field of a type that is not known keeps a text's operations", "f.py", `
 class U(Base):
     name: Mapped[str]
     def f(self):
-        if self.name.startswith("a"):
+        if self.name.lower().startswith("a"):
             return 1
         return 0
`, "lower\\(\\)`? = "},
	})
}

func TestFlagsThatWereCheckedTogetherAreNotBothSet(t *testing.T) {
	const edit = `
 package p
 func mode(editor, web, canPrompt bool) error {
 	if err := %s(editor, web); err != nil {
 		return err
 	}
-	if editor && !canPrompt {
+	if (editor || web) && !canPrompt || editor == web {
 		return errNoTerminal
 	}
 	return nil
 }
`
	const bothSet = `editor = true;.*web = true|web = true;.*editor = true`
	assert.Regexp(t, bothSet, strings.Join(eachQuestion(t, "f.go", fmt.Sprintf(edit, "record")), "\n"))
	for _, check := range []string{"flags.MutuallyExclusive", "checkModes"} {
		questions := eachQuestion(t, "f.go", fmt.Sprintf(edit, check))
		assert.NotEmpty(t, questions, check)
		assert.NotRegexp(t, bothSet, strings.Join(questions, "\n"), check)
	}
}

func TestADeferredClosureSeesWhatIsReturned(t *testing.T) {
	needGrammars(t)
	found := Candidates(editOf(t, "f.go", ` package app
 
+import (
+	"os"
+	"path/filepath"
+)
+
+func writeAtomic(path string, data []byte) (err error) {
+	f, err := os.CreateTemp(filepath.Dir(path), ".tmp")
+	if err != nil {
+		return err
+	}
+	defer func() {
+		if err != nil {
+			os.Remove(f.Name())
+		}
+	}()
+	if _, err = f.Write(data); err != nil {
+		f.Close()
+		return err
+	}
+	if err = f.Close(); err != nil {
+		return err
+	}
+	return os.Rename(f.Name(), path)
+}
`))
	require.NotEmpty(t, found)
	for seed := range uint64(8) {
		q, _ := found[0].Make(seed)
		require.Contains(t, q.Prompt, "A. `os.Remove(f.Name())`")
		require.Contains(t, q.Prompt, "os.Rename(f.Name(), path) returns an error")
		cases, _ := Sorted(q.Prompt)
		for i, text := range cases {
			assert.Equal(t, text != nothingFails, strings.Contains(q.Key.Points[i], "A"), text)
		}
	}
}

func TestAClaimIsWordedSoThatItHasOneReading(t *testing.T) {
	assert.NotContains(t, strings.Join(eachQuestion(t, "f.js", `
+export function nextIndex(key, index, count) {
+  if (count === 0) return -1;
+  if (key === 'ArrowDown') return (index + 1) % count;
+  if (key === 'ArrowUp') return index <= 0 ? count - 1 : index - 1;
+  if (key === 'Home') return 0;
+  if (key === 'End') return count - 1;
+  return index;
+}
`), "\n"), "`count - 1` is")
	assert.Contains(t, strings.Join(eachQuestion(t, "f.js", `
+export async function shutdown(app) {
+  if (app.closing) return;
+  app.closing = true;
+  try {
+    await app.server.close();
+    await app.queue.drain();
+  } catch (err) {
+    logger.error(err);
+    process.exitCode = 1;
+  } finally {
+    await app.db.end();
+  }
+}
`), "\n"), "as it stands when the code tests it")
	assert.Contains(t, strings.Join(eachQuestion(t, "f.js", `
+export function sweep(sessions, now, ttl) {
+  let removed = 0;
+  sessions.forEach((session, id) => {
+    if (session.remember) return;
+    if (now - session.lastSeen > ttl) {
+      sessions.delete(id);
+      removed++;
+    }
+  });
+  return removed;
+}
`), "\n"), "of a closure in `sweep`")
}

func TestAnErrorThatIsKeptAndThrownLaterIsTheSame(t *testing.T) {
	ways := waysOf(t, "F.java", `
 import java.io.*;
 import java.nio.file.*;
 import java.sql.*;
 import java.util.*;
 import java.util.concurrent.*;
 
 class NRetry {
+  Reply call(Request r) throws IOException {
+    IOException last = null;
+    for (int i = 0; i < 3; i++) {
+      try {
+        return client.send(r);
+      } catch (FileNotFoundException e) {
+        throw e;
+      } catch (IOException e) {
+        last = e;
+        backoff(i);
+      } finally {
+        attempts.increment();
+      }
+    }
+    throw last;
+  }
 }
`)
	assert.Equal(t, "BC", ways["client.send(r) throws IOException every time"], "`throw last` runs, and that error itself propagates")
}

func TestNoRuleSpeaksOfAFailureInSomeRounds(t *testing.T) {
	assert.NotContains(t, strings.Join(eachQuestion(t, "f.rs", `
+pub fn pump(rx: &Receiver<Job>) -> Result<(), Error> {
+    loop {
+        match rx.recv_timeout(TICK) {
+            Ok(job) => run(job)?,
+            Err(RecvTimeoutError::Timeout) => heartbeat(),
+            Err(RecvTimeoutError::Disconnected) => break,
+        }
+    }
+    flush()?;
+    Ok(())
+}
`), "\n"), "whenever `rx.recv_timeout(TICK)` fails")
}

func TestACallThatAssignsToAnObjectIsNotTakenToLeaveItAlone(t *testing.T) {
	ways := waysOf(t, "f.ts", `
 function collect(values, key, v) {
-  values[key] ??= new Set();
+  if (!hasOwn(values, key)) {
+    assignProp(values, key, new Set());
+  }
   values[key].add(v);
 }
`)
	assert.Equal(t, onlyNow, ways["hasOwn(values, key) is true; values[key] = undefined"])
	assert.NotEqual(t, onlyNow, ways["hasOwn(values, key) is false; values[key] = undefined"])
}

func TestAVariableThatIsOnlyNamedLikeAnErrorIsStatedNotToBeNil(t *testing.T) {
	for _, q := range eachBest(t, "f.go", `
 package a
 var ErrLog *log.Logger
 func f(n int) int {
-	if n > 3 {
+	if ErrLog == nil || n > 5 {
 		return 1
 	}
 	return 0
 }
`) {
		assert.Regexp(t, "ErrLog`? (is not|=) nil", q)
	}
}

func TestAFieldWhoseTypeWasEditedIsNotDividedAsItWas(t *testing.T) {
	assert.NotRegexp(t, `x\.n = 3\b`, strings.Join(eachQuestion(t, "f.go", `
 package a
 type A struct {
-	n uint
+	n float64
 }
 func f(x A) bool {
-	if x.n/2 > 1 {
+	if x.n/2 > 1 && x.n < 9 {
 		return true
 	}
 	return false
 }
`), "\n"))
}

func TestNoValueIsOfferedThatTheLinesAboveRuleOut(t *testing.T) {
	neverSays(t, []forbidden{
		{"a list was measured", "f.py", `
 def f(xs):
     n = len(xs)
     if n > 0:
-        show(max(xs, default=0))
+        show(max(xs))
`, `empty list`},
		{"a list was given an item", "f.py", `
 def f(xs):
     xs = xs or [0]
-    show(max(xs, default=0))
+    show(max(xs))
`, `empty list`},
		{"a number is parsed", "f.ts", `
 function f(q: number) {
-  return parseInt(q, 10);
+  return Number(q);
 }
`, `q.? = "`},
		{"a text was sifted", "f.js", `
 function f(q) {
   const digits = q.replace(/\D/g, "");
-  return parseInt(digits, 10);
+  return Number(digits);
 }
`, `digits.? = "`},
		{"a name is a number", "f.go", `
 package p
 func f(root string, id int) string {
 	name := strconv.Itoa(id)
-	return root + "/" + name
+	return filepath.Join(root, name)
 }
`, `\.\./`},
		{"an array may be absent", "f.js", `
 function f(tags) {
-  if (tags.length > 0) go();
+  if (tags && tags.length > 0) go();
 }
`, `(?s)is an array\n.*undefined`},
	})
}
