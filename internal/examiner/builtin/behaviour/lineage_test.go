package behaviour

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// randomHandlers returns a Python file of exception classes, one of which has a standard name, before and
// after an edit to its handlers.
func randomHandlers(rng *rand.Rand) (sources [2]string) {
	classes, head := []string{"Exception", "OSError", "LookupError", "KeyError"}, ""
	for _, class := range []string{"Refused", "Gone", "ConnectionError"} {
		head += fmt.Sprintf("class %s(%s): pass\n", class, oneOf(rng, classes...))
		classes = append(classes, class)
	}
	classes = classes[1:]
	rng.Shuffle(len(classes), func(i, j int) { classes[i], classes[j] = classes[j], classes[i] })
	first := [2]string{classes[0], oneOf(rng, classes[1], "("+classes[0]+", "+classes[1]+")")}
	for i := range sources {
		sources[i] = head + "def get(url):\n    try:\n        send(url)\n    except " + first[i] + ":\n        retry(url)\n    except " + classes[2] + ":\n        forget(url)\n"
	}
	return sources
}

// observeHandlers reads pairs of a file and a class, and prints what happens if send raises that.
const observeHandlers = `
import sys
for job in sys.stdin.read().split("\0")[:-1]:
    raised, source = job.split("\n", 1)
    did = []
    scope = {"retry": lambda url: did.append("retry(url)"), "forget": lambda url: did.append("forget(url)")}
    exec(source + "def send(url): raise " + raised + "()\n", scope)
    try:
        scope["get"]("")
    except BaseException:
        did.append("propagates")
    print(*did)
`

func TestHandlersOfAFilesOwnExceptionsAgreeWithPython(t *testing.T) {
	needGrammars(t)
	needTools(t, "python3")
	type claim struct{ question, event, key string }
	var claims []claim
	var jobs strings.Builder
	asked, stated := regexp.MustCompile(`for when .*(retry\(url\)|forget\(url\)|propagates)`), 0
	for seed := range uint64(300) {
		sources := randomHandlers(rand.New(rand.NewPCG(seed, 1)))
		for _, c := range Candidates(inputOf(t, "f.py", sources[0], sources[1])) {
			q, _ := c.Make(seed)
			cases, _ := Sorted(q.Prompt)
			event := asked.FindStringSubmatch(q.Prompt)
			for i, text := range cases {
				if class, raises := strings.CutPrefix(text, "send(url) raises "); raises && event != nil && !strings.Contains(class, " ") {
					claims, stated = append(claims, claim{sources[1] + q.Prompt + "\n" + text, event[1], q.Key.Points[i]}), stated+count(strings.Contains(q.Prompt, "subtype"))
					fmt.Fprintf(&jobs, "%s\n%s\x00%[1]s\n%[3]s\x00", class, sources[0], sources[1])
				}
			}
		}
	}
	did := strings.Split(runScript(t, map[string]string{"observe.py": observeHandlers}, "python3 observe.py", jobs.String()), "\n")
	require.Len(t, did, 2*len(claims)+1)
	for i, c := range claims {
		require.Equal(t, whenLetter(did[2*i] == c.event, did[2*i+1] == c.event), c.key, c.question)
	}
	assert.Greater(t, stated, 50)
}

func TestASubtypeThatTheFileDeclaresIsStatedAndHeeded(t *testing.T) {
	sortsAs(t, []sorted{
		{"a handler gets in ahead of that of its base", "F.java", `
 class F {
   static class Gone extends IOException {}
   void get(String url) {
     try {
       send(url);
+    } catch (Gone e) {
+      forget(url);
     } catch (IOException e) {
       retry(url);
     }
   }
 }
`, "`Gone` is a subtype of `IOException`", map[string]string{onlyBefore: `Gone`, bothTimes: `IOException|FileNotFound|EOF`}},
		{"a test is widened to a base", "f.ts", `
 export class HttpError extends Error {}
 export class NotFound extends HttpError {}
 function f(e: unknown) {
-  if (e instanceof NotFound) forget(e);
+  if (e instanceof HttpError) forget(e);
 }
`, "`NotFound` is a subtype of `HttpError`", map[string]string{onlyNow: `of type HttpError`, bothTimes: `of type NotFound`, neitherTime: `none`}},
		{"standard exceptions extend each other", "f.py", `
 def explain(error):
     if isinstance(error, OSError):
-        retry(error)
+        if not isinstance(error, FileNotFoundError):
+            retry(error)
`, "`FileNotFoundError` is a subtype of `OSError`", map[string]string{onlyBefore: `of type FileNotFoundError`, bothTimes: `of type OSError`}},
		{"a function declares the classes", "f.py", `
 def make():
     class A: pass
     class B(A): pass
     def f(e):
-        if isinstance(e, B):
+        if isinstance(e, A):
             forget(e)
`, "`B` is a subtype of `A`", map[string]string{onlyNow: `of type A`, bothTimes: `of type B`}},
	})
}

func TestNoCaseIsOneThatTheFilesTypesRuleOut(t *testing.T) {
	const changes = `only before|(?s)what it returned before`
	neverSays(t, []forbidden{
		{"a subtype need not be tested beside its base", "F.java", `
 class F {
   interface Node {}
   record Text(String s) implements Node {}
   int f(Object m) {
-    if (m instanceof Node || m instanceof Text) return 1;
+    if (m instanceof Node) return 1;
     return 0;
   }
 }
`, changes},
		{"an enum has no third case in Java", "F.java", `
 class F {
   enum Mode { FAST, SLOW, OFF }
   void f(Mode m) {
     switch (m) {
       case FAST: run(); break;
       case SLOW: walk(); break;
-      default: stop();
+      case OFF: stop(); break;
     }
   }
 }
`, `none of those`},
		{"in TypeScript", "f.ts", `
 export enum Mode { Fast, Slow = 5 }
 function f(m: Mode, x: boolean) {
-  if (m === Mode.Fast) return 1;
+  if (m !== Mode.Slow && x) return 1;
   return 0;
 }
`, `is neither`},
		{"in Python", "f.py", `
 class Mode(enum.Enum):
     FAST = 1
     SLOW = 2
 def f(m, x):
-    if m == Mode.FAST:
+    if m != Mode.SLOW and x:
         return 1
     return 0
`, `is neither`},
		{"in Rust", "f.rs", `
 enum Mode { Fast, Slow }
 fn f(m: Mode, x: bool) -> u32 {
-    if m == Mode::Fast { return 1; }
+    if m != Mode::Slow && x { return 1; }
     0
 }
`, `is neither`},
		{"classes that are written as expressions", "f.js", `
 const A = class {};
 const B = class extends A {};
 function f(c) {
-  if (c instanceof A || c instanceof B) return 1;
+  if (c instanceof A) return 1;
   return 0;
 }
`, changes},
		{"an IntEnum is an int", "f.py", `
 class Level(IntEnum):
     A = 1
     B = 2
 def f(e):
+    if isinstance(e, Level):
+        return 2
     if isinstance(e, int):
         return 1
     return 0
`, `no value is of two`},
		{"a TypeError is an Error", "f.ts", `
 class Bad extends TypeError {}
 function f(e: unknown) {
+  if (e instanceof Bad) return 2;
   if (e instanceof Error) return 1;
   return 0;
 }
`, `instanceof Error.? is false`},
		{"a standard exception is of its base's type", "f.py", `
 def f(e):
-    if isinstance(e, OSError) or isinstance(e, FileNotFoundError):
+    if isinstance(e, OSError):
         return 1
     return 0
`, changes},
		{"two cases of an enum are one", "f.ts", `
 enum Level { Low = 1, High = 2, Max = High }
 function f(level: Level) {
-  if (level === Level.High) return 1;
+  if (level === Level.Max) return 1;
   return 0;
 }
`, changes},
		{"the first case of an enum is falsy", "f.ts", `
 enum Level { Off, Low, High }
 function f(level: Level, x: boolean) {
-  if (level && level !== Level.Off && x) return 1;
+  if (level && x) return 1;
   return 0;
 }
`, changes},
		{"a text is no instance of a class", "f.ts", `
 class A {}
 class B extends A {}
 function f(e: unknown) {
+  if (e instanceof B) return 3;
   if (typeof e === "string") return 1;
   if (e instanceof A) return 2;
   return 0;
 }
`, `of type [AB]; typeof e = "string"`},
		{"a value is one case of an enum", "f.ts", `
 function f(m: Mode) {
   if (!m) return 0;
+  if (m === Mode.A) return 2;
   if (m === Mode.B) return 1;
   return 3;
 }
`, `m === Mode.A; m === Mode.B`},
		{"self is never None", "f.py", `
 class C:
     def __eq__(self, other):
+        if other is None:
+            return False
         if self is other:
             return True
         return self.k == other.k
`, `self.? = None`},
		{"a base is written with its arguments", "F.java", `
 class A {
   static class Node<T> {}
   static class Branch extends Node<String> {}
   static class Root extends Branch {}
   int f(Object o) {
     if (o instanceof Root) return 2;
-    if (o instanceof Branch) return 1;
+    if (o instanceof Node<?>) return 1;
     return 0;
   }
 }
`, `is of type`},
		{"a base is from the library", "F.java", `
 class A {
   static class Names extends ArrayList<String> {}
   static class Sub extends Names {}
   int f(Object o) {
     if (o instanceof Sub) return 2;
-    if (o instanceof Names) return 1;
+    if (o instanceof Collection) return 1;
     return 0;
   }
 }
`, `is of type`},
		{"one class has two spellings", "F.java", `
 class A {
   static class Animal {}
   static class Dog extends Animal {}
   int f(Object o) {
     if (o instanceof Dog) return 2;
-    if (o instanceof Animal) return 1;
+    if (o instanceof A.Animal) return 1;
     return 0;
   }
 }
`, `is of type`},
	})
}

func TestAnEnumWithAFurtherCaseKeepsItsCaseForTheRest(t *testing.T) {
	assert.Equal(t, onlyNow, waysOf(t, "F.java", `
 class F {
   enum Mode { FAST, SLOW, OFF }
   int f(Mode m) {
-    if (m == Mode.FAST) return 1;
+    if (m != Mode.SLOW) return 1;
     return 0;
   }
 }
`)["m is neither SLOW nor FAST"])
}

func TestStandardExceptionsOutsideTheTableAreNotTakenToBeUnrelated(t *testing.T) {
	neverSays(t, []forbidden{
		{"one is imported under another name", "f.py", `
 from socket import timeout as SocketTimeout
 def f(u):
     try:
         send(u)
+    except SocketTimeout:
+        retry(u)
     except OSError:
         forget(u)
`, `unrelated`},
		{"two are imported together", "f.py", `
 from urllib.error import (
     HTTPError,
     URLError,
 )
 def f(u):
     try:
         send(u)
+    except HTTPError:
+        retry(u)
     except URLError:
         forget(u)
`, `unrelated`},
		{"a class derives from one", "f.py", `
 class TimeoutError(builtins.TimeoutError): pass
 def f(u):
     try:
         send(u)
+    except TimeoutError:
+        retry(u)
     except OSError:
         forget(u)
`, `unrelated`},
		{"Java imports one", "F.java", `
 import java.net.BindException;
 class C {
   void f(String u) {
     try {
       send(u);
+    } catch (BindException e) {
+      retry(u);
     } catch (IOException e) {
       forget(u);
     }
   }
 }
`, `unrelated`},
		{"Java imports a whole package", "F.java", `
 import java.sql.*;
 class A {
   int f() {
     try { load(); return 0; }
-    catch (BatchUpdateException e) { return 1; }
     catch (SQLException e) { return 2; }
   }
 }
`, `unrelated`},
		{"one needs no import", "F.java", `
 class A {
   int f() {
     try { load(); return 0; }
-    catch (TypeNotPresentException e) { return 1; }
     catch (RuntimeException e) { return 2; }
   }
 }
`, `unrelated`},
		{"one is tested for, beside two that are related", "F.java", `
 import java.time.DateTimeException;
 import java.time.format.DateTimeParseException;
 class A {
   int f(Throwable t) {
     if (t instanceof NumberFormatException) return 400;
-    if (t instanceof DateTimeParseException) return 422;
+    if (t instanceof RuntimeException) return 422;
     return 500;
   }
 }
`, `is of type`},
	})
}

func TestAShorterEnumWithTheSameCasesDoesNotCloseASwitch(t *testing.T) {
	questions := eachQuestion(t, "F.java", `
 class A {
   enum Simple { ON, OFF }
   enum Full { ON, OFF, AUTO }
   int f(Full m) {
     switch (m) {
       case ON: return 1;
       case OFF: return 2;
-      default: return 0;
+      default: return 3;
     }
   }
 }
`)
	require.NotEmpty(t, questions)
	assert.Contains(t, questions[0], "neither ON nor OFF")
}
