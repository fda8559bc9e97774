package behaviour

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code/hold"
)

func TestAStatementThatLeavesALockIsAskedAbout(t *testing.T) {
	sortsAs(t, []sorted{{"an unlock is no longer deferred", "f.go", `
 package p

 func (c *C) Get(k string) Item {
 	c.check(k)
 	c.mu.Lock()
-	defer c.mu.Unlock()
 	it := c.items[k]
+	c.mu.Unlock()
 	c.hits++
 	return it
 }
`, "while `c.mu` is held", map[string]string{bothTimes: `items`, onlyBefore: `hits`, neitherTime: `check`}}, {"a guard loses its name", "f.rs", `
 fn put(&self, k: Key) {
     self.check(&k);
-    let _guard = self.lock.lock().unwrap();
+    let _ = self.lock.lock().unwrap();
     self.write(&k);
     self.notify();
 }
`, "while `self.lock` is held", map[string]string{onlyBefore: `write|notify`, neitherTime: `check`}}, {"lines are only added", "f.java", `
 class C { void put(String k) {
   check(k);
+  synchronized (this) {
   items.add(k);
   count++;
+  }
 } }
`, "while `this` is held", map[string]string{onlyNow: `add|count`, neitherTime: `check`}}, {"a whole method takes its object", "f.java", `
 class C {
   @SuppressWarnings({"unchecked", "rawtypes"})
-  void f(String k) {
-    synchronized (this) {
-      m.put(k, 1);
-      n.inc();
-    }
-    tell(k);
+  synchronized void f(String k) {
+    m.put(k, 1);
+    n.inc();
+    tell(k);
   }
 }
`, "while `this` is held", map[string]string{bothTimes: `put|inc`, onlyNow: `tell`}}, {"a transaction", "f.py", `
 def transfer(a, b):
     with transaction.atomic():
         debit(a)
-    credit(b)
+        credit(b)
     notify(b)
`, "within `transaction.atomic()`", map[string]string{bothTimes: `debit`, onlyNow: `credit`, neitherTime: `notify`}}})
}

func TestNothingIsAskedOfALockThatIsNotFollowed(t *testing.T) {
	needGrammars(t)
	for name, bodies := range map[string][2]string{
		"it has another name":      {"mu.Lock(); a(); b(); mu.Unlock(); c()", "lock.Lock(); a(); b(); lock.Unlock(); c()"},
		"it is only tried":         {"mu.Lock(); a(); b(); mu.Unlock(); c()", "if !mu.TryLock() { return }; a(); b(); mu.Unlock(); c()"},
		"a closure gives it up":    {"mu.Lock(); a(); mu.Unlock(); b(); c()", "mu.Lock(); done := func() { mu.Unlock() }; a(); done(); b(); c()"},
		"it is handed to a call":   {"mu.Lock(); a(); mu.Unlock(); b(); c()", "mu.Lock(); a(); release(&mu); b(); c()"},
		"its caller has taken it":  {"a(); b(); c()", "a(); mu.Unlock(); b(); mu.Lock(); c()"},
		"it is taken on some ways": {"a(); b(); c()", "a(); if shared { mu.Lock(); defer mu.Unlock() }; b(); c()"},
		"it covers everything":     {"a(); b(); c()", "mu.Lock(); defer mu.Unlock(); a(); b(); c()"},
	} {
		source := func(side int) string { return "package p\nfunc f() {\n" + bodies[side] + "\n}\n" }
		assert.Empty(t, readChange(inputOf(t, "f.go", source(0), source(1))).holdings(), name)
	}
}

func TestALockThatIsTakenInAnotherWayIsNotSaidToBeGone(t *testing.T) {
	needGrammars(t)
	for _, e := range []struct{ name, file, edit string }{
		{"by another method", "f.rs", `
 impl C {
     async fn f(&self, k: u32) {
         self.prep(k);
-        let mut g = self.m.lock().await;
+        let mut g = self.m.clone().lock_owned().await;
         g.insert(k, 1);
         self.count(k);
         self.notify(k);
     }
 }
`},
		{"by a helper", "f.go", `
 package p
 func (c *C) f(k string) {
 	c.prep(k)
-	c.mu.Lock()
-	defer c.mu.Unlock()
+	c.lock()
+	defer c.unlock()
 	c.m[k] = 1
 	c.n++
 	c.notify(k)
 }
 func (c *C) lock() { c.mu.Lock() }
 func (c *C) unlock() { c.mu.Unlock() }
`},
		{"a helper gives it up", "f.go", `
 package p
 func (c *C) f(k string) {
 	c.prep(k)
 	c.mu.Lock()
 	c.m[k] = 1
 	c.n++
-	c.dirty = true
-	c.mu.Unlock()
+	c.markAndUnlock()
 	c.tell(k)
 }
+func (c *C) markAndUnlock() {
+	c.dirty = true
+	c.mu.Unlock()
+}
`},
		{"it had a name that is not known", "f.py", `
 class C:
     def f(self, k):
         self.prep(k)
-        with self._mu:
+        with self._lock:
             self.m[k] = 1
             self.n += 1
         self.notify(k)
`},
		{"by a second decorator", "f.py", `
 @login_required
+@transaction.atomic
 def f(k):
     form = parse(k)
-    with transaction.atomic():
-        a.save()
-        b.save()
+    a.save()
+    b.save()
     return redirect(k)
`},
		{"with other arguments", "f.py", `
 def f(k):
     prep(k)
-    with db.transaction():
+    with db.transaction(isolation=level()):
         a.save()
         b.save()
     notify(k)
`},
		{"a file is no lock", "f.rs", `
 impl C {
     fn f(&self, k: u32) -> Result<()> {
         self.prep(k);
+        let n = self.file.read().await?;
         self.count(k);
         self.notify(k);
         Ok(())
     }
 }
`},
	} {
		assert.Empty(t, readChange(editOf(t, e.file, e.edit[1:])).holdings(), e.name)
	}
}

// A lockBench writes functions in one language, whose marks print whether a lock is held.
type lockBench struct {
	file, tool, command string
	// program has %s for the functions and for their calls.
	program, function, call string
	// shapes are statements. In them @ stands for further ones, and ? for a toss of a coin.
	shapes, jumps []string
}

var lockBenches = []lockBench{{
	file: "main.go", tool: "go", command: "go run main.go", function: "func f%d() {\n%s\n}\n", call: "for range 20 { mu.on = false; f%d() }\n",
	shapes: []string{
		"mu.Lock()\n@\nmu.Unlock()", "mu.Lock()\ndefer mu.Unlock()", "mu.Lock()\nif ? {\nmu.Unlock()\n@\nreturn\n}\n@\nmu.Unlock()", "if ? {\n@\n} else {\n@\n}",
		"for ? {\n@\n}", "switch {\ncase ?:\n@\nfallthrough\ncase ?:\n@\n}",
	},
	jumps: []string{"if ? {\nbreak\n}", "if ? {\ncontinue\n}"},
	program: `package main
import "fmt"
type lock struct{ on bool }
func (l *lock) Lock() { l.on = true }
func (l *lock) Unlock() { l.on = false }
var mu lock
var seed uint32
func toss() bool { seed = seed*1664525 + 1013904223; return seed>>31 == 0 }
func mark(n int) { fmt.Println(n, mu.on) }
%s
func main() {
%s}
`,
}, {
	file: "main.py", tool: "python3", command: "python3 main.py", function: "def f%d():\n %s\n", call: "run(f%d)\n",
	shapes: []string{
		"with lock:\n @", "lock.acquire()\ntry:\n @\nfinally:\n lock.release()\n @", "lock.acquire()\n@\nlock.release()", "if ?:\n @\nelse:\n @", "if ?:\n raise KeyError",
		"while ?:\n @\nelse:\n @", "try:\n @\nexcept KeyError:\n @\nelse:\n @", "with suppress(KeyError):\n @", "if ?:\n return",
	},
	jumps: []string{"if ?:\n break", "if ?:\n continue"},
	program: `import random
from contextlib import suppress
class Lock:
 def acquire(self): self.on = True
 def release(self): self.on = False
 def __enter__(self): self.was, self.on = self.was + [self.on], True
 def __exit__(self, *_): self.on = self.was.pop()
lock = Lock()
random.seed(1)
def toss(): return random.random() < 0.5
def mark(n): print(n, str(lock.on).lower())
def run(f):
 for _ in range(20):
  lock.on, lock.was = False, []
  with suppress(KeyError): f()
%s
%s`,
}, {
	file: "Main.java", tool: "java", command: "java Main.java", function: "static void f%d() {\n%s\n}\n", call: "run(Main::f%d);\n",
	shapes: []string{"synchronized (lock) {\n@\n}", "if (?) {\n@\n} else {\n@\n}", "if (?) throw new Error();", "while (?) {\n@\n}", "try {\n@\n} catch (Error e#) {\n@\n} finally {\n@\n}"},
	jumps:  []string{"if (?) break;", "if (?) continue;"},
	program: `class Main {
static final Object lock = new Object();
static final java.util.Random coin = new java.util.Random(1);
static boolean toss() { return coin.nextBoolean(); }
static void mark(int n) { System.out.println(n + " " + Thread.holdsLock(lock)); }
static void run(Runnable f) { for (int i = 0; i < 20; i++) try { f.run(); } catch (Error e) {} }
%s
public static void main(String[] args) {
%s} }
`,
}, {
	file: "main.rs", tool: "rustc", command: "rustc -Awarnings main.rs && ./main", function: "fn f%d() {\n%s\n}\n", call: "for _ in 0..20 { f%d(); }\n",
	shapes: []string{
		"let g# = MU.lock();", "let _ = MU.lock();", "let g# = MU.lock();\n@\ndrop(g#);", "let g# = MU.lock();\nif ? {\ndrop(g#);\n@\n}", "{\n@\n}", "if ? {\n@\n} else {\n@\n}",
		"while ? {\n@\n}", "match ? {\ntrue => {\n@\n}\nfalse => {\n@\n}\n}",
	},
	jumps: []string{"if ? {\nbreak;\n}", "if ? {\ncontinue;\n}"},
	program: `use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
struct Lock(AtomicU32);
struct Guard;
static MU: Lock = Lock(AtomicU32::new(0));
static SEED: AtomicU32 = AtomicU32::new(0);
impl Lock { fn lock(&self) -> Guard { self.0.fetch_add(1, SeqCst); Guard } }
impl Drop for Guard { fn drop(&mut self) { MU.0.fetch_sub(1, SeqCst); } }
fn toss() -> bool { SEED.swap(SEED.load(SeqCst).wrapping_mul(1664525).wrapping_add(1013904223), SeqCst) >> 31 == 0 }
fn mark(n: u32) { println!("{} {}", n, MU.0.load(SeqCst) > 0); }
%s
fn main() {
%s}
`,
}}

// statements writes a random shape between two marks, each line after the first with an indent.
func (b lockBench) statements(rng *rand.Rand, marks *int, depth int, indent string, inLoop bool) string {
	mark := func() string {
		*marks++
		return fmt.Sprintf("mark(%d);", *marks)
	}
	text := mark()
	for range min(depth, 1+rng.IntN(2)) {
		shape := b.shapes[rng.IntN(len(b.shapes))]
		if inLoop && rng.IntN(3) == 0 {
			shape = b.jumps[rng.IntN(len(b.jumps))]
		}
		isLoop := strings.HasPrefix(shape, "for") || strings.HasPrefix(shape, "while")
		for line := range strings.SplitSeq(strings.NewReplacer("?", "toss()", "#", fmt.Sprint(*marks)).Replace(shape), "\n") {
			if inner, isHole := strings.CutSuffix(line, "@"); isHole {
				line, isLoop = inner+b.statements(rng, marks, depth-1, indent+inner, inLoop || isLoop), false
			}
			text += "\n" + indent + line
		}
		text += "\n" + indent + mark()
	}
	return text
}

func TestWhatALockCoversAgreesWithTheRealToolchains(t *testing.T) {
	needGrammars(t)
	for _, b := range lockBenches {
		t.Run(b.file, func(t *testing.T) {
			needTools(t, b.tool)
			var functions, calls strings.Builder
			rng, marks := rand.New(rand.NewPCG(1, 2)), 0
			for i := range 150 {
				fmt.Fprintf(&functions, b.function, i, b.statements(rng, &marks, 1+i%3, " ", false))
				fmt.Fprintf(&calls, b.call, i)
			}
			program := fmt.Sprintf(b.program, &functions, &calls)
			c, said := readChange(inputOf(t, b.file, "", program)), map[string]hold.State{}
			for _, fn := range namedFunctionsIn(c.now.root) {
				for _, h := range hold.In(c.lang, fn) {
					for statement, state := range h.States(c.lang, fn) {
						said[statement.Text] = state
					}
				}
			}
			confirmed := map[string]bool{}
			for _, seen := range regexp.MustCompile(`(\d+) (true|false)`).FindAllStringSubmatch(runScript(t, map[string]string{b.file: program}, b.command, ""), -1) {
				if mark := "mark(" + seen[1] + ")"; said[mark] == hold.Held || said[mark] == hold.Free {
					require.Equal(t, seen[2] == "true", said[mark] == hold.Held, mark)
					confirmed[mark] = true
				}
			}
			assert.Greater(t, len(confirmed), 200)
			t.Log(len(confirmed), "statements")
		})
	}
}
