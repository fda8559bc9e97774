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
