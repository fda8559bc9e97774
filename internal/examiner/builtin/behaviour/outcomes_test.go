package behaviour

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asks asserts that an edit's best question says something.
func asks(t *testing.T, path, edit, saying string) {
	found := Candidates(editOf(t, path, edit[1:]))
	require.NotEmpty(t, found)
	q, _ := found[0].Make(1)
	assert.Contains(t, render(q), saying)
}

func TestANewGuardIsAskedByWhatItRejects(t *testing.T) {
	const edit = `
 package p

 func check(o Options) error {
+	if o.Content && !o.Filtered {
+		return errors.New("needs a filter")
+	}
 	o.Visibility = "all"
 	return nil
 }
`
	asks(t, "f.go", edit, "when this code returns an error")
	assert.Equal(t, map[string]string{
		"o.Content = true; o.Filtered = false": "C", "o.Content = true; o.Filtered = true": "D",
		"o.Content = false; o.Filtered = false": "D", "o.Content = false; o.Filtered = true": "D",
	}, waysOf(t, "f.go", edit))
}

func TestAGuardWithOneInputIsAskedByTheStatementsThatItSkips(t *testing.T) {
	assert.Equal(t, map[string]string{"`mark(job)`": "A", "`send(job)`": "B", "`count(job)`": "A", "`file(job)`": "A"}, waysOf(t, "f.go", `
 package p

 func run(job Job, quiet bool) {
 	mark(job)
-	send(job)
+	if !quiet {
+		send(job)
+	}
 	count(job)
 	file(job)
 }
`))
}

func TestARewriteIsAskedAboutOnBothSides(t *testing.T) {
	assert.Equal(t, map[string]string{"a = true; b = true": "D", "a = true; b = false": "A", "a = false; b = true": "A", "a = false; b = false": "A"}, waysOf(t, "f.go", `
 package p

 func f(a, b bool) {
-	if !(a && b) {
+	if !a || !b {
 		stop()
 	}
 }
`))
}

func TestACallThatMovedBehindATestIsAskedByWhenItIsMade(t *testing.T) {
	assert.Equal(t, map[string]string{"trusted is truthy": "A", "trusted is falsy": "B"}, waysOf(t, "f.py", `
 def resolve(url, trusted):
-    bypass = look_up(url)
-    if trusted and not bypass:
+    if trusted and not look_up(url):
         use(url)
`))
}

func TestAPathThatIsNeitherFileNorDirectoryShowsTheEdit(t *testing.T) {
	ways := waysOf(t, "f.py", `
 def load(p):
-    if os.path.isfile(p):
+    if not os.path.isdir(p):
         read(p)
`)
	assert.Equal(t, map[string]string{
		"os.path.isdir(p) = False; os.path.isfile(p) = True": "A", "os.path.isdir(p) = False; os.path.isfile(p) = False": "C",
		"os.path.isdir(p) = True; os.path.isfile(p) = False": "D",
	}, ways)
}

func TestTheBestQuestionShowsThePointOfAnEdit(t *testing.T) {
	for name, c := range map[string][3]string{
		"a substring was out of range": {"F.java", `
 class F {
   String unquote(String v) {
-    if (v.startsWith("'") && v.endsWith("'"))
+    if (v.length() > 1 && v.startsWith("'") && v.endsWith("'"))
       v = v.substring(1, v.length() - 1);
     return v;
   }
 }
`, "on an index out of range"},
		"a function used to fall off its end": {"f.py", `
 def encoding(kind):
     if is_text(kind):
         return "latin1"
+    if is_json(kind):
+        return "utf-8"
`, `Key: None, then "utf-8"`},
		"a field is narrowed before a return": {"f.rs", `
 struct Seq { prefix: bool }
 fn union(mut a: Seq, b: Seq) -> Seq {
+    a.prefix = a.prefix && b.prefix;
     a
 }
`, "when `a.prefix` ends up true"},
		"a new handler covers only some calls": {"f.js", `
+function load(text) {
+  let data;
+  try {
+    data = decode(text);
+  } catch {
+    throw new Error("not valid");
+  }
+  check(data);
+  return data;
+}
`, "that error itself propagates out of this code"},
	} {
		t.Run(name, func(t *testing.T) { asks(t, c[0], c[1], c[2]) })
	}
}

func TestNoOutcomeIsClaimedThatTheProgramLacks(t *testing.T) {
	neverSays(t, []forbidden{
		{"a typed constant is not the number in an interface", "f.go", `
 package p

 const RequestKey KeyType = 0

 func value(key any) any {
-	if key == 0 {
+	if key == RequestKey {
 		return request()
 	}
 	return nil
 }
`, `key.? = 0`},
		{"a list would have refused the index", "F.java", `
 class F {
   Node child(int index) {
+    if (index < 0) throw new IllegalArgumentException("negative");
     return nodes.get(index);
   }
 }
`, `(?s)index = -1.*only before`},
		{"a check moved here from the caller", "f.py", `
 def check(header):
-    if type(header) not in KINDS:
-        raise Invalid("Header part must be text")
     validate(header)

 def validate(part):
+    if not isinstance(part, str) and not isinstance(part, bytes):
+        raise Invalid("Header part must be text or bytes")
     match(part)
`, `(?s)validate.*(` + claimsAChange + `)`},
		{"a constant within a function has its own value", "f.rs", `
+fn similar(names: &[Name]) {
+    const LEAST: i32 = 40;
+    for name in names {
+        if score(name) >= LEAST {
+            keep(name);
+        }
+    }
+}
`, `LEAST. = ([^4]|4\n)`},
		{"sorted is given no number", "f.py", `
+def methods(rule, ignored):
+    if rule.shown:
+        show(sorted(rule.methods - ignored))
`, "`sorted` is given"},
		{"a generator does not return None", "f.py", `
 def items(kind):
     yield 1
     if is_text(kind):
         return "latin1"
+    if is_json(kind):
+        return "utf-8"
`, `returned before`},
	})
}

func TestNothingIsSaidToThrowOnlyNowThatMayHaveThrownBefore(t *testing.T) {
	const throws = `this code (now )?(raises|throws)`
	neverSays(t, []forbidden{
		{"a missing key", "f.py", `
 def get(self, key):
+    if key not in self.table or key == "":
+        raise KeyError(key)
     return self.table[key]
`, throws},
		{"a conversion", "f.py", `
 def check(s):
+    if not s.isdigit():
+        raise ValueError("no number")
     return int(s)
`, throws},
		{"a division", "f.py", `
 def share(total, parts):
+    if parts <= 0:
+        raise ValueError("no parts")
     return total // parts
`, throws},
		{"a library's check", "F.java", `
 class F {
   void set(int n) {
+    if (n < 0) throw new IllegalArgumentException("negative");
     checkArgument(n > 0, "positive");
   }
 }
`, throws},
		{"a promise that was rejected", "f.js", `
 async function check(n) {
-  if (n > 10) return Promise.reject(new Error("too many"));
+  if (n >= 10) throw new Error("too many");
   return n;
 }
`, throws},
	})
}

func TestNothingIsSaidToHaveRunPastAnOperationThatFails(t *testing.T) {
	const python, script, java = "def f(n, m, t):\n%s    %s\n    send(m)\n", "function f(n, m) {\n%s  %s;\n  send(m);\n}\n", "class F { void f(int n, int m, Object o) {\n%s  %s;\n  send(m);\n} }\n"
	var cases []forbidden
	for _, c := range [][4]string{
		{"f.py", python, "    if n == 0 or m < 1: return\n", "keep(divmod(7, n))"},
		{"f.py", python, "    if n not in t or m < 1: return\n", "del t[n]"},
		{"f.js", script, "  if (n < 0 || m < 1) throw new Error();\n", `keep("-".repeat(n))`},
		{"f.js", script, "  if (typeof n !== 'function' || m < 1) return;\n", "n(m)"},
		{"F.java", java, "  if (n < 0 || m < 1) return;\n", "buffer = new int[n]"},
		{"F.java", java, "  if (!(o instanceof String) || m < 1) return;\n", "keep((String) o)"},
	} {
		edit := " " + strings.ReplaceAll(fmt.Sprintf(c[1], "+"+c[2], c[3]), "\n", "\n ")
		cases = append(cases, forbidden{c[3], c[0], "\n" + strings.TrimSuffix(strings.Replace(edit, "\n +", "\n+", 1), " "), claimsAChange})
	}
	neverSays(t, cases)
}

func TestNoChangeIsMadeUpOfThingsThatOnlyLookAlike(t *testing.T) {
	neverSays(t, []forbidden{
		{"an exception with another traceback is the same one", "f.py", `
 def f(row):
     try:
         save(row)
     except OSError as e:
         undo(row)
-        raise
+        raise e.with_traceback(None)
     except KeyError:
         skip(row)
`, claimsAChange},
		{"a comparison is turned round to leave early", "f.go", `
 package p

 func f(a int) int {
-	if a > 2 {
-		return <-ready
-	}
-	return 0
+	if a <= 2 {
+		return 0
+	}
+	return <-ready
 }
`, claimsAChange},
		{"two objects have a method of one name", "f.js", `
 function f(n) {
-  if (n > 2) cache.clear();
+  if (n <= 2) queue.clear();
 }
`, "is called"},
		{"a helper does what the library did", "f.go", `
 package p

 func redirect(p string) {
 	if prefix := header(); prefix != "." {
-		prefix = strings.ReplaceAll(prefix, "//", "/")
+		prefix = squeeze(prefix, '/')
 		p = prefix + "/" + p
 	}
 	if len(p) > 3 {
 		send(p)
 	}
 }
`, claimsAChange},
		{"a conversion is no call", "f.go", `
 package p

 func f(a int8, late bool) {
-	limit = int(a)
+	if late {
+		limit = int(a + 1)
+	}
 }
`, "is called"},
		{"a function has become a generator", "f.py", `
 def f(n):
+    if n > 3:
+        yield 3
-    return n + 1
+    return n + 2
`, "returns now"},
		{"a function's constant is not its neighbour's", "f.go", `
 package p

 func a(n int) int {
-	const MaxSize = 5
+	const MaxSize = 9
 	return n + MaxSize
 }

 func b(n int) {
 	if n > MaxSize {
 		stop()
 	}
 	run()
 }
`, `stop\(\)`},
		{"a guard became an assertion", "f.py", `
 def set(n):
-    if n < 0:
-        raise ValueError("negative")
+    assert n >= 0
`, `(?s)the condition.*(` + claimsAChange + `)`},
		{"a break moved into the loop's head", "F.java", `
 class F {
   void skip(String seq) {
-    while (!isEmpty()) {
-      if (matches(seq)) break;
+    while (!isEmpty() && !reader.matchesFold(seq)) {
       pos++;
     }
   }
 }
`, `(?s)the condition.*(` + claimsAChange + `)`},
		{"a getter gives the field that was read", "F.java", `
 class F {
   Node previous() {
-    if (index > 0)
+    if (index() > 0 && index < 9)
       return nodes.at(index);
     return null;
   }
 }
`, claimsAChange},
		{"a finally has the last word on a field", "f.py", `
 def set(self, n):
     try:
         self.busy = n > 0
+        if n > 5:
+            self.busy = n > 7
+            return
         work()
     finally:
         self.busy = False
`, `(?s)^Run lines 3-[67]\b.*ends? up`},
		{"an async method gives a promise", "f.ts", `
 class F {
   private async find(kind: Kind) {
     if (isText(kind)) return "latin1";
+    if (isJson(kind)) return "utf-8";
   }
 }
`, `returned before`},
	})
}

func TestABranchThatCannotBearOnTheAnswerNeedsNoPremise(t *testing.T) {
	neverSays(t, []forbidden{{"two bounds are set in turn", "f.js", `
 function bound(schema, low, high) {
-  if (schema.hasMin) low = schema.min;
-  if (schema.hasMax) high = schema.max;
+  if (schema.hasMin && !schema.openMin) low = schema.min;
+  if (schema.hasMax && !schema.openMax) high = schema.max;
   use(low, high);
 }
`, `(?s)Min.*for when .high`}})
}

func TestNoPremiseIsGivenThatNoAnswerNeeds(t *testing.T) {
	neverSays(t, []forbidden{
		{"a text that only goes into an argument", "f.py", `
 def is_address(host):
     try:
         Address(host.split("/")[0])
-    except:
+    except Exception:
         return False
     return True
`, "`host` ="},
	})
}

func TestASearchFromAPositionIsWorkedOut(t *testing.T) {
	found := Candidates(editOf(t, "f.js", `+function isLast(text, at) {
+  if (text.indexOf(";", at) === -1) return true;
+  return false;
+}
`))
	require.NotEmpty(t, found)
	q, _ := found[0].Make(1)
	assert.Regexp(t, `text.? = "[^"]*;`, render(q))
	assert.NotRegexp(t, `indexOf.* = `, saying(q))
}

func TestABytesPatternIsTriedOnBytes(t *testing.T) {
	asks(t, "f.py", "\n+NAME = re.compile(rb\"^[a-z]+:\\d{2,3}$\")\n", `] b"`)
}

func TestAGuardIsAskedByItsErrorWhereNothingElseCouldFail(t *testing.T) {
	asks(t, "F.java", `
 class F { void push(int top) {
+  if (size - 1 >= limit) throw new IllegalStateException("too deep");
   if (size == stack.length) stack = Arrays.copyOf(stack, size * 2);
   stack[size++] = top;
 }}
`, "when this code throws")
	const edit = `
 package p
 func f(n, limit int) error {
 	%s
+	if n >= limit {
+		return errFull
+	}
 	add(n)
 	return nil
 }
`
	asks(t, "f.go", fmt.Sprintf(edit, "prepare()"), "when this code returns an error")
	neverSays(t, []forbidden{
		{"a local may be nil", "f.go", fmt.Sprintf(edit, "errFull := prepare()"), "this code (now )?returns an error"},
		{"and so may a variable that starts as that", "f.go", fmt.Sprintf(edit, "prepare()") + " var errFull error\n", "this code (now )?returns an error"},
		{"a call within a sum may have thrown before", "F.java", `
 class F { int f(int lo, int hi) {
+  if (hi <= lo) throw new IllegalArgumentException("range");
   return lo + pick(hi - lo);
 }}
`, "this code (now )?throws"},
	})
}

func TestACheckThatNeverBitesIsAskedLikeOneThatDoes(t *testing.T) {
	assert.Subset(t, map[string]string{"len(rows) = 0": "A", "len(rows) = 1": "D", "len(rows) = 2": "D", "len(rows) = 3": "D"}, waysOf(t, "f.go", `
 package p
 func f(rows []Row) error {
 	if len(rows) == 0 {
 		return errors.New("no rows")
 	}
+	var checked bool
 	for _, row := range rows {
 		check(row)
+		checked = true
 	}
+	if !checked {
+		return ErrUnchecked
+	}
 	return nil
 }
`))
}

func TestAFailureThatIsOnlyLoggedIsAskedWithWhatGoesOn(t *testing.T) {
	for _, q := range eachBest(t, "f.py", `
 def f(conn):
+    try:
+        conn.begin()
+    except TimeoutError:
+        warn("slow")
     return wrap(conn)
`) {
		assert.NotContains(t, q, noMark)
		assert.Regexp(t, "`return wrap|propagates", q)
	}
}

func TestNoHarmlessCallIsSaidToFailBesideALikelierOne(t *testing.T) {
	const edit = `
 class F { void f(String href) {
+  try {
+    %s
+    out.append(link.getHost());
+    LOGGER.debug("parsed");
+  } catch (IOException e) {
+    skip(href);
+  }
+  finish();
 }}
`
	neverSays(t, []forbidden{{"a likelier one", "F.java", fmt.Sprintf(edit, "URL link = new URL(href);"), `(getHost\(\)\)?|"parsed"\)).? throws`}})
	assert.Regexp(t, `(getHost\(\)\)?|"parsed"\)).? throws`, eachQuestion(t, "F.java", fmt.Sprintf(edit, "")))
}

func TestACallThatOnlyMovedUpIsNotSaidToBeGone(t *testing.T) {
	neverSays(t, []forbidden{{"a retry", "f.go", `
 package p
 func (m *M) Submit(task func()) (err error) {
-	return m.pools[m.next()].Submit(task)
+	if err = m.pools[m.next(m.way)].Submit(task); err == nil {
+		return
+	}
+	if err == ErrFull && m.way == InTurn {
+		return m.pools[m.next(Least)].Submit(task)
+	}
+	return
 }
`, "`Submit` is called"}})
}
