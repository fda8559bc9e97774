package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const checksFieldsByName = `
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
`

func TestAnEverydayFixIsAskedWhatItChanges(t *testing.T) {
	for name, c := range map[string][3]string{
		"a lock is released before an early return": {"f.go", `
 package svc
 
 func (p *Pool) Take() (*Conn, error) {
 	p.mu.Lock()
 	if p.closed {
+		p.mu.Unlock()
 		return nil, ErrClosed
 	}
 	c := p.pop()
 	p.mu.Unlock()
 	return c, nil
 }
`, "`p.mu.Unlock()`"},
		"a counter is reset with its window": {"f.go", `
 package svc
 
 func (l *Limiter) Allow(now int64) bool {
 	if now-l.start >= l.window {
 		l.start = now
+		l.count = 0
 	}
 	if l.count >= l.max {
 		return false
 	}
 	l.count++
 	return true
 }
`, "returns true"},
		"a defer moves above a guard": {"f.go", `
 package svc
 
 func Fetch(url string) ([]byte, error) {
 	resp, err := http.Get(url)
 	if err != nil {
 		return nil, err
 	}
+	defer resp.Body.Close()
 	if resp.StatusCode != 200 {
 		return nil, fmt.Errorf("status %d", resp.StatusCode)
 	}
-	defer resp.Body.Close()
 	return io.ReadAll(resp.Body)
 }
`, "when `resp.Body.Close()` runs"},
		"a step moves behind its check": {"f.rs", `
 fn install(tmp: &Path, dest: &Path, sum: &str) -> Result<()> {
     download(tmp)?;
-    rename(tmp, dest)?;
     verify(sum)?;
+    rename(tmp, dest)?;
     record(dest);
     Ok(())
 }
`, "now complete"},
		"a position wraps round": {"f.ts", `
 function prev(index: number, count: number): number {
-  return (index - 1) % count;
+  return (index - 1 + count) % count;
 }
`, "Key: -1, then"},
		"a quotient is rounded down": {"f.js", `
 function minutes(total) {
-  return Math.round(total / 60);
+  return Math.floor(total / 60);
 }
`, "Key: 2, then 1"},
		"a cut leaves room for its dots": {"f.go", `
 package svc
 
 func Cut(s string, n int) string {
-	return s[:n] + "..."
+	return s[:n-3] + "..."
 }
`, "returned before"},
		"a text is trimmed before it is owned": {"f.rs", `
 fn value(v: &str) -> String {
-    v.to_string()
+    v.trim().to_string()
 }
`, "returned before"},
		"a remainder gets an exception": {"f.java", `
 class Leap {
   int days(int year) {
-    boolean leap = year % 4 == 0;
+    boolean leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
     if (leap) {
       return 366;
     }
     return 365;
   }
 }
`, "year = 100"},
		"a range takes in its end": {"f.rs", `
 fn send(job: &Job, retries: u32) -> Result<(), Error> {
-    for attempt in 0..retries {
+    for attempt in 0..=retries {
         if transmit(job).is_ok() {
             return Ok(());
         }
         pause(attempt);
     }
     Err(Error::GaveUp)
 }
`, "how many times `pause` was called"},
		"the last attempt raises": {"f.py", `
 def fetch(url, retries=3):
     for attempt in range(retries):
         try:
             return session.get(url)
         except ConnectionError:
+            if attempt == retries - 1:
+                raise
             time.sleep(2 ** attempt)
     return None
`, "`sleep`"},
		"a piece of a text is compared in any case": {"f.go", `
 package svc
 
 func Token(h string) (string, bool) {
 	scheme, tok, ok := strings.Cut(h, " ")
 	if !ok {
 		return "", false
 	}
-	if scheme != "Bearer" {
+	if !strings.EqualFold(scheme, "Bearer") {
 		return "", false
 	}
 	return tok, true
 }
`, "only now"},
		"a clean-up moves into finally": {"f.ts", `
 export async function load(id: string) {
   setLoading(true);
   try {
     const data = await api.get(id);
     setData(data);
-    setLoading(false);
   } catch (e) {
     setError(e);
+  } finally {
+    setLoading(false);
   }
 }
`, "api.get(id) throws"},
		"a handler is narrowed": {"f.py", `
 def read_config(path):
     try:
         with open(path) as f:
             return json.load(f)
-    except Exception:
+    except FileNotFoundError:
         log.warning("using defaults")
         return {}
`, "open(path) raises"},
		"a comment is skipped in filling a map": {"f.py", `
 def parse_env(lines):
     env = {}
     for line in lines:
         line = line.strip()
-        if not line:
+        if not line or line.startswith("#"):
             continue
         key, _, value = line.partition("=")
         env[key] = value
     return env
`, "only now"},
		"a cap moves below a discount": {"f.java", `
 class Park {
     int fee(int minutes, boolean member) {
         int fee = (minutes + 59) / 60 * 3;
-        fee = Math.min(fee, 20);
         if (member) {
             fee -= 2;
         }
+        fee = Math.min(fee, 20);
         return fee;
     }
 }
`, "Key: 18, then 20"},
		"two fields are updated in another order": {"f.ts", `
 export function score(s: State, hit: boolean) {
   if (!hit) {
     s.combo = 0;
     return;
   }
-  s.combo += 1;
   s.points += 10 * s.combo;
+  s.combo += 1;
 }
`, "`s.points` ended with"},
		"an if becomes a while": {"f.py", `
 def gain(self, xp):
     self.xp += xp
-    if self.xp >= 100:
+    while self.xp >= 100:
         self.xp -= 100
         self.level += 1
     return self.level
`, "ended with before"},
		"minutes stop at the hour": {"f.go", `
 package app
 
 import "fmt"
 func Clock(secs int) string {
 	if secs < 0 {
 		secs = 0
 	}
 	h := secs / 3600
-	m := secs / 60
+	m := secs % 3600 / 60
 	return fmt.Sprintf("%d:%02d", h, m)
 }
`, "`m` ended with"},
		"the last batch is flushed": {"f.go", `
 package app
 
 func Batch(rows []Row, size int, flush func([]Row)) {
 	var buf []Row
 	for _, r := range rows {
 		buf = append(buf, r)
 		if len(buf) == size {
 			flush(buf)
 			buf = nil
 		}
 	}
+	if len(buf) > 0 {
+		flush(buf)
+	}
 }
`, "how many times `flush` was called"},
		"a handler sets the exit code": {"f.py", `
 def main(paths):
     code = 0
     try:
         check(paths)
     except LintError as e:
         print(e)
+        code = 1
     return code
`, "Key: 0, then 1"},
		"an option takes its value with it": {"f.js", `
 function parse(argv) {
   const opts = { files: [] };
   for (let i = 0; i < argv.length; i++) {
     if (argv[i] === "--out") {
       opts.out = argv[i + 1];
+      i++;
     } else {
       opts.files.push(argv[i]);
     }
   }
   return opts;
 }
`, "`i` ended with"},
		"a return moves out of its loop": {"f.py", `
 def all_valid(items):
     for item in items:
         if item.qty <= 0:
             return False
         if item.price < 0:
             return False
-        return True
+    return True
`, "per item"},
		"an empty list no longer passes for all": {"f.ts", `
 export function allSelected(rows: Row[]): boolean {
-  return rows.every((r) => r.selected);
+  return rows.length > 0 && rows.every((r) => r.selected);
 }
`, "rows.length = 0"},
		"a search no longer starts from zero": {"f.go", `
 package app
 
 func Warmest(temps []int) int {
 	if len(temps) == 0 {
 		return 0
 	}
-	best := 0
+	best := temps[0]
 	for _, t := range temps {
 		if t > best {
 			best = t
 		}
 	}
 	return best
 }
`, "= [-"},
		"a null is no longer unboxed": {"F.java", `
 public class FixUnbox {
     void apply(Boolean optIn, User user) {
-        if (optIn) {
+        if (Boolean.TRUE.equals(optIn)) {
             mailer.subscribe(user);
         } else {
             mailer.unsubscribe(user);
         }
     }
 }
`, "optIn = null"},
		"a prefix is no longer taken for characters": {"f.go", `
 package app
 
 import "strings"
 
 func Token(header string) string {
 	if !strings.HasPrefix(header, "Bearer ") {
 		return ""
 	}
-	return strings.TrimLeft(header, "Bearer ")
+	return strings.TrimPrefix(header, "Bearer ")
 }
`, "\"Bearer abc\""},
		"a suffix is no longer taken for characters": {"f.py", `
 def module_name(filename):
     if not filename.endswith(".py"):
         return None
-    name = filename.rstrip(".py")
+    name = filename.removesuffix(".py")
     return name.replace("/", ".")
`, "\"happy.py\""},
		"a prefix is taken off only once": {"f.rs", `
 pub fn flag_name(arg: &str) -> Option<&str> {
     if !arg.starts_with("--") {
         return None;
     }
-    Some(arg.trim_start_matches('-'))
+    arg.strip_prefix("--")
 }
`, "\"---"},
		"a remainder is no longer negative": {"F.java", `
 public class FixMod {
     int shard(int hash, int shards) {
         if (shards <= 0) {
             throw new IllegalArgumentException("shards");
         }
-        return hash % shards;
+        return Math.floorMod(hash, shards);
     }
 }
`, "`hash` = -"},
		"a union loses a member that the code never names": {"f.ts", `
 type Status = 'queued' | 'running' | 'done' | 'cancelled';
 
 export function isActive(status: Status): boolean {
-  return status !== 'done';
+  return status === 'queued' || status === 'running';
 }
`, "\"cancelled\""},
		"a look-up becomes optional": {"f.ts", `
 function get(key: string) {
-  const paramKey = this.matchResult[0][this.routeIndex][1][key]
+  const paramKey = this.matchResult[0][this.routeIndex]?.[1][key]
   return decode(paramKey)
 }
`, "crashes on an undefined value"},
		"a length may be unknown": {"f.go", `
 package p
 func bind(req *Request) error {
-	if req.ContentLength == 0 {
+	if req.ContentLength <= 0 {
 		return nil
 	}
 	return decode(req)
 }
`, "ContentLength = -1"},
		"fields are checked by name": {"f.ts", checksFieldsByName, "opt.domain = "},
		"a field may be null as well as undefined": {"f.ts", `
 interface Row { deletedAt?: number | null; id: string }
 export function isLive(row: Row, archived: boolean): boolean {
   if (archived) {
     return false;
   }
-  return row.deletedAt === undefined;
+  return row.deletedAt == null;
 }
`, "deletedAt = null"},
		"a flag that is left out now counts as set": {"f.ts", `
 interface Config { cache?: boolean; dir: string }
 export function start(config: Config): void {
   loadPlugins(config.dir);
-  if (config.cache) {
+  if (config.cache !== false) {
     warmCache(config.dir);
   }
   listen();
 }
`, "cache = undefined"},
		"a choice may be None": {"f.py", `
 from typing import Literal, Optional
 def order(rows, direction: Optional[Literal["asc", "desc"]] = None):
-    if direction != "asc":
+    if direction == "desc":
         rows.reverse()
     render(rows)
     return rows
`, "direction = None"},
		"an order's empty list no longer passes for all": {"f.js", `
 export function canShip(order) {
-  if (order.items.every((item) => item.inStock)) {
+  if (order.items.length > 0 && order.items.every((item) => item.inStock)) {
     return true;
   }
   return false;
 }
`, "length = 0\n"},
		"a search stops at its first find": {"f.go", `
 package p
 type Node struct {
 	Healthy bool
 	Addr    string
 }
 func Pick(nodes []Node) string {
 	addr := ""
 	for _, n := range nodes {
 		if n.Healthy {
 			addr = n.Addr
+			break
 		}
 	}
 	return addr
 }
`, "how many times `addr = n.Addr`"},
		"a skipped item no longer ends its loop": {"F.java", `
 import java.util.List;
 class Skip {
     static int total(List<Item> items) {
         int sum = 0;
         for (Item item : items) {
             if (item.cancelled) {
-                break;
+                continue;
             }
             sum += item.price;
         }
         return sum;
     }
 }
`, "how many times `sum += item.price`"},
		"a message is acknowledged once it is stored": {"f.go", `
 package app
 
 
 func Handle(m *Msg) error {
-	if err := m.Ack(); err != nil {
-		return err
-	}
 	if err := persist(m); err != nil {
 		return err
 	}
+	if err := m.Ack(); err != nil {
+		return err
+	}
 	handled.Inc()
 	return nil
 }
`, "`Ack` is called"},
		"a named error is no longer forgiven": {"f.go", `
 package app
 
-import "database/sql"
 
 func Delete(id int) error {
 	row, err := find(id)
-	if err == sql.ErrNoRows {
-		return nil
-	}
 	if err != nil {
 		return err
 	}
 	return purge(row)
 }
`, "sql.ErrNoRows"},
		"the last member of a union is let in": {"f.ts", `
 type Level = "debug" | "info" | "warn" | "error" | "fatal";
 function f(l: Level) {
-  if (l === "debug") return 1;
+  if (l === "debug" || l.startsWith("f")) return 1;
   return 0;
 }
`, "\"fatal\""},
	} {
		t.Run(name, func(t *testing.T) {
			q := eachBest(t, c[0], c[1])[0]
			assert.Contains(t, q, c[2])
			assert.Regexp(t, showsAChange+"|in order", q)
		})
	}
}

func TestNoQuestionMisreadsAnEverydayEdit(t *testing.T) {
	neverSays(t, []forbidden{
		{"an error that is wrapped does not propagate itself", "f.rs", `
 fn save(r: &Row) -> Result<(), Error> {
-    if let Err(e) = put(r) {
-        return Err(Error::Db(e));
-    }
+    put(r).map_err(Error::Db)?;
     publish(r);
     Ok(())
 }
`, "error itself"},
		{"a guard that now leaves is not the condition that it was", "f.go", `
 package svc
 
 func add(n, size int) error {
-	if n >= size {
-		if err := flush(); err != nil {
-			return err
-		}
-	}
+	if n <= size {
+		return nil
+	}
+	if err := flush(); err != nil {
+		return err
+	}
 	return nil
 }
`, "when the condition is true"},
		{"a list is not empty after a push", "f.ts", `
 function add(rows: Row[], r: Row, size: number) {
   rows.push(r);
-  if (rows.length >= size) {
-    flush(rows);
-  }
+  if (rows.length < size) return;
+  flush(rows);
 }
`, "length`? = 0"},
		{"a call that gains an argument is one call", "f.js", `
 function median(values) {
-  const s = [...values].sort();
+  const s = [...values].sort((a, b) => a - b);
   const mid = Math.floor(s.length / 2);
   if (s.length % 2) return s[mid];
   return (s[mid - 1] + s[mid]) / 2;
 }
`, `sort\(\)`},
		{"a setting with a default is not null", "f.py", `
 def level():
     name = os.environ.get("LEVEL", "")
+    if name is None or name == "off":
+        return 0
     setup(name)
     return 1
`, "= None"},
		{"a counter stays below take", "f.rs", `
 fn show(xs: &[Item]) {
     for (i, x) in xs.iter().enumerate().take(3) {
-        if i > 0 {
+        if i > 1 {
             comma();
         }
         print(x);
     }
 }
`, "i = [3-9]"},
		{"a padded number is not made up", "f.js", `
 function clock(total) {
-  const m = Math.round(total / 60);
+  const m = Math.floor(total / 60);
   return m + ":" + String(total % 60).padStart(2, "0");
 }
`, "padStart"},
		{"a line does not name a statement that stood on two", "f.py", `
 def roots(custom):
     if custom:
-        options.append(make_configuration(repository, credentials, mirror, default_root))
+        options.append(make_configuration(repository, credentials, mirror, tenant_root))
     else:
         options.append(make_configuration(repository, credentials, mirror, default_root))
     return options
`, "(?s)on line.*only before"},
	})
}
