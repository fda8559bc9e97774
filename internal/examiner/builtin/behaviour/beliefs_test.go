package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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
		{"a field has one value, however it is reached", "f.ts", `
 function serialize(opt: Options) {
+  for (const key of ['domain', 'path']) {
+    if (opt[key] && /[;]/.test(opt[key])) {
+      throw new Error(key + ' is bad')
+    }
+  }
   if (opt.domain) {
     add(opt.domain)
   }
 }
`, "opt\\[key\\]"},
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
	})
}

func TestADeferredClosureSeesWhatIsReturned(t *testing.T) {
	questions := strings.Join(eachBest(t, "f.go", `
 package app
 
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
`), "\n")
	assert.Regexp(t, `os.Remove\(f.Name\(\)\)`+"` runs.\\n(\\[.*\\n)*"+`\[x\] os.Rename`, questions)
	assert.NotRegexp(t, `os.Remove\(f.Name\(\)\)`+"` runs.\\n(\\[.*\\n)*"+`(\[ \] os.Rename|\[x\] nothing fails)`, questions)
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
