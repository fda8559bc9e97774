package behaviour

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// A forbidden is an edit, and a pattern that no question about it may match.
type forbidden struct{ name, file, edit, never string }

func neverSays(t *testing.T, cases []forbidden) {
	needGrammars(t)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			found, _ := findings(readChange(editOf(t, c.file, c.edit[1:])).regions())
			for _, f := range found {
				for seed := range uint64(8) {
					assert.NotRegexp(t, c.never, saying(f.remake(seed)))
				}
			}
		})
	}
}

// saying returns what a question says. To offer "only before" says nothing, if neither that nor
// "only now" is ever right.
func saying(q quiz.Question) string {
	if !slices.Contains(q.Key.Points, onlyBefore) && !slices.Contains(q.Key.Points, onlyNow) {
		q.Prompt = strings.Replace(q.Prompt, "B. only before    C. only now", "", 1)
	}
	return q.Prompt + "\n" + strings.Join(q.Choices, "\n")
}

func TestNoQuestionSaysWhatCannotBe(t *testing.T) {
	neverSays(t, []forbidden{
		{"an entry that was just written is looked up", "f.py", `
+def grow(d, n):
+    d["k"] = n + 1
+    if d.get("k") > 3:
+        d["k"] = max(n, 4) * 2
`, `(?s)lines 2-4.*d\.get\("k"\).? = `},
		{"a text that starts with two colons starts with one", "F.java", `
 class F {
   Node parse() {
-    if (queue.matchChomp(':')) return pseudo();
+    if (queue.matchChomp("::")) return element();
+    else if (queue.matchChomp(':')) return pseudo();
     return null;
   }
 }
`, `"::"\) = true; queue.matchChomp\(':'\) = false`},
		{"what is not there is not looked at", "F.java", `
 class F {
   void close(Builder b) {
-    if (isHeading(b.current().name())) {
+    if (b.hasCurrent() && isHeading(b.current().name())) {
       b.pop();
     }
   }
 }
`, `hasCurrent\(\) = false; isHeading`},
		{"a quotient of stated numbers is finite", "f.js", `
+function ratio(a, b) {
+  const r = a / b;
+  if (!isFinite(r) || r > 2) return cap();
+  return use(r);
+}
`, `b.? = [1-9].*isFinite\(r\).? = false`},
		{"a sum of stated numbers is a number", "f.js", `
+function age(opts) {
+  if (opts.maxAge != null) {
+    var maxAge = opts.maxAge - 0
+    if (!isNaN(maxAge)) {
+      opts.expires = later(maxAge)
+    }
+  }
+}
`, `maxAge.? = \d+\W+isNaN\(maxAge\).? = true`},
		{"a comment does not tell two calls apart", "f.py", `
 def save(self, request, response):
+    try:
         self.update_cookies_from_response(
             request.host_without_its_port, request.path, response.headers
         )
+    except TypeError:
+        self.update_cookies_from_response(  # type: ignore
+            request.host_without_its_port, response.headers
+        )
`, `(?m)raises .?TypeError.?$`},
		{"a match has no case beyond its arms", "f.rs", `
+fn update(mode: Mode, limit: i32) -> i32 {
+    if !matches!(mode, Mode::Fast) && limit > 3 {
+        return 0;
+    }
+    match mode {
+        Mode::Fast => warm(),
+        Mode::Slow => wait(),
+    };
+    1
+}
`, `mode.? is (neither|none)`},
		{"a bare declaration does not run", "F.java", `
 class F {
   void read(int size) {
+    if (size > 3) return;
     final Buffer buffer;
     open();
     fill();
     close();
   }
 }
`, `Buffer buffer`},
		{"the edit is all in what an opaque call is given", "f.go", `
 package p

 func check(b *Bundle, size int) error {
-	if !b.AtLeast("0.3") {
+	if !b.AtLeast("0.2") {
 		return errOld
 	}
 	if size > 3 {
 		return errLarge
 	}
 	return nil
 }
`, `AtLeast`},
		{"a statement has no value", "Tag.java", `
 class Tag {
-  public static int Defined = 1;
+  public static int Known = 1;
   int options = 0;

   Tag clear(int option) {
     options &= ~option;
-    if (option != Tag.Defined) options |= Tag.Defined;
+    if (option != Tag.Known) options |= Tag.Known;
     return this;
   }
 }
`, `\|= Tag\.\w+.? = `},
		{"a stated number is finite", "f.ts", `
+function name(type: string, input?: unknown) {
+  if (type === "number" && typeof input === "number" && !Number.isFinite(input)) {
+    return String(input);
+  }
+  return type;
+}
`, `input = \d+; Number\.isFinite\(input\) = false`},
		{"tests under other names mean other things", "f.go", `
 package p

 func host(kind int) (string, error) {
-	isOwn := kind == 1
-	name := fallback()
-	if isOwn {
-		name, err = ask()
-	}
-	return name, err
+	isPublic := kind == 0
+	if isPublic {
+		return fallback(), nil
+	}
+	return ask()
 }
`, `changes the result|condition.* (used to|before)`},
		{"a method is not the field of its name", "Element.java", `
 class Element {
   List<Element> cached() {
-    Map<String, Object> data = attributes().userData();
+    if (attributes == null || !attributes.hasUserData()) return null;
+    Map<String, Object> data = attributes.userData();
     Object ref = data.get(key);
     if (ref != null) return unwrap(ref);
     return null;
   }
 }
`, `fail(s|ed)? on a null`},
		{"two names for one exception catch the same", "f.py", `
 def load(path):
     try:
         data = read(path)
         check(data)
-    except (IOError, OSError):
+    except OSError:
         return None
     return data
`, `IOError`},
		{"a test may have become a question mark", "f.rs", `
 fn contents() -> Option<Vec<u8>> {
-    let path = locate().map(|x| x.join("config"));
-    let mut file = match path.and_then(|p| File::open(p).ok()) {
-        None => return None,
-        Some(file) => BufReader::new(file),
-    };
+    let path = locate().map(|x| x.join("config"))?;
+    let mut file = BufReader::new(File::open(path).ok()?);
     let mut contents = vec![];
     file.read_to_end(&mut contents).ok().map(|_| contents)
 }
`, `now: path\.and_then`},
		{"constants that are spelt differently may be equal", "f.py", `
 LF = 0x0a
 NEWLINE = 10
 TAB = 9
 def is_blank(c):
-    return c == TAB or c == LF
+    return c == TAB or c == NEWLINE
`, `only before|changes the result|used to|not before`},
		{"a constant that the file defines is not made up", "f.py", `
-from conf import LIMIT
+LIMIT = 10
 def admit(size):
-    if size > LIMIT:
+    if size >= LIMIT:
         raise Full(size)
     store(size)
`, `LIMIT. = \d\b`},
		{"a variable may play another part in the result", "f.py", `
 def label(text, count):
     name = text
-    if count > 1:
-        name = f"{name}s"
-    return f"{name}:"
+    plural = ""
+    if count >= 2:
+        plural = "s"
+    return f"{name}{plural}:"
`, "`name` ended with before"},
		{"a variable holds the literal that it was just given", "f.py", `
 def locate(verify, conn):
     place = None
     note(verify)
-    if verify and place:
+    if verify is not True and not place:
         conn.use(default())
     conn.done()
`, "place`? (= [^N]|is truthy|is not None)"},
		{"one value has one place among constants", "f.go", `
 package p

 func isFull(size int) bool {
-	return size > limits.Step*2
+	return size >= limits.Step*3
 }
`, `Step\*3; .*Step\*2|Step\*2; .*Step\*3`},
		{"a new set holds nothing", "f.py", `
+def first(name, strict):
+    seen = set()
+    if strict and name in seen:
+        return None
+    elif strict:
+        seen.add(name)
+    return seen
`, `(?s)(Run .first|lines 2-).*name in seen`},
		{"what a helper makes of a text follows from that text", "f.go", `
 package p

 func isSource(name string) bool {
-	return strings.HasSuffix(name, ".go")
+	return suffixOf(name) == ".go"
 }
`, `suffixOf\(name\) = .*; name = |name = .*; suffixOf`},
		{"a count that a helper makes follows from its text", "f.go", `
 package p

 func marks(path string) int {
-	total := 0
-	raw := asBytes(path)
-	total += tally(raw, colon)
-	total += tally(raw, star)
-	return total
+	colons := strings.Count(path, ":")
+	stars := strings.Count(path, "*")
+	return colons + stars
 }
`, `(?s)path. = .*tally\(|tally\(.*path. = `},
		{"a converted length follows from the length", "f.go", `
 package p

 func (c *Chain) hasNext() bool {
-	return c.index < len(c.steps)
+	return c.index < capped(len(c.steps))
 }
`, `changes the result|only before|only now`},
		{"a template that is filled in is not made up", "f.rs", `
-const LINE: &str = "name=!NAME! short=!SHORT! long=!LONG!";
+const LINE: &str = "name=!NAME! long=!LONG! short=!SHORT!";
 fn describe(flag: &Flag, name: &str, long: &str, out: &mut String) {
+    let short = match flag.short() {
+        None => "".to_string(),
+        Some(byte) => char::from(byte).to_string(),
+    };
     out.push_str(&LINE.replace("!NAME!", &name).replace("!SHORT!", &short).replace("!LONG!", &long));
 }
`, `LINE\.replace.* = "`},
		{"a list holds what the line above wrote", "f.go", `
 package p

+func isAllowed(kind string) bool {
+	allowed := []string{"application/json"}
+
+	for _, one := range allowed {
+		if one == kind {
+			return true
+		}
+	}
+	return false
+}
`, `allowed.? = \[`},
		{"what is the same is equal", "f.js", `
 function rank(a, b) {
-  if (a == b) return 1;
+  if (a === b) return 1;
   return 3;
 }
`, `(?s)a === b[^\n]*(\n  .a|; a) != b|a != b[^\n]*(\n  .a|; a) === b`},
		{"a number is not NaN", "f.js", `
 function check(n) {
-  if (n < 0) throw new RangeError(n);
+  if (isNaN(n) || n < 0) throw new RangeError(n);
   store(n);
 }
`, `isNaN\(n\) = true; n = |n = -?\d+; isNaN\(n\) = true`},
		{"a renamed field is still that field", "f.js", `
 function isLarge(o) {
   const { size: n } = o;
+  if (o.size > 3) return 0;
   if (n > 3) return 1;
   return 2;
 }
`, `(?s)lines 2-.*(o\.size = \d+; n = |n = \d+; o\.size = )`},
		{"no list has an item before its first", "f.go", `
 package p

 func show(xs []int, i int) {
-	if i < 0 {
-		return
-	}
 	v := xs[i]
 	draw(v)
 }
`, `(?s)i = -1.*when .draw`},
		{"an empty list has no first item", "F.java", `
 class F {
   void show(List<String> names) {
-    if (names.isEmpty()) {
-      return;
-    }
     String first = names.get(0);
     draw(first);
   }
 }
`, `now: names is empty`},
		{"a new slice holds nothing", "f.go", `
 package p

 func answer(trees []Tree, strict bool) {
+	allowed := make([]string, 0, len(trees))
+	if strict {
+		allowed = append(allowed, "GET")
+	}
+	if len(allowed) > 0 {
+		refuse(allowed)
+		return
+	}
 	serve()
 }
`, `len\(make|(?s)lines [45]-.*len\(allowed\).? = [1-9]`},
		{"a sentinel is no literal", "f.py", `
 from marks import UNSET
 def settle(self, count):
+    if self.default is True:
+        self.default = self.flag
     if count:
-        if self.default is None:
+        if self.default is UNSET:
             self.default = 0
`, `UNSET.? = (True|False|None)`},
		{"a checked exception is declared or caught", "F.java", `
 class F {
   String html(Node node) {
-    try {
-      write(node);
-    } catch (IOException e) {
-      throw new Failure(e);
-    }
+    write(node);
     return done();
   }
 }
`, `(?s)throws .?(IO|EOF|FileNotFound)Exception.*propagates`},
		{"an error that is of no kind may be nil", "f.go", `
 package p

 func explain(err error) error {
 	if err != nil {
 		var pathErr *os.PathError
 		if errors.As(err, &pathErr) {
 			return errMissing
+		} else if errors.Is(err, errInvalid) {
+			return err
 		}
 		return errUnreadable
 	}
 	return nil
 }
`, `\d\. errors\.As\(err, &pathErr\) is false; errors\.Is\(err, errInvalid\) is false`},
		{"a function that was edited beside its null check gives no null", "Keys.java", `
 class Keys {
   String valid(String key) {
-    return key.isEmpty() ? null : key;
+    return key.isEmpty() ? "_" : key;
   }

   void write(String key, boolean strict) {
     String name = valid(key);
-    if (name != null && strict) emit(name);
+    if (strict) emit(name.intern());
   }
 }
`, `fails? on a null`},
	})
}

func TestALiteralThatIsGivenANameIsNoChange(t *testing.T) {
	neverSays(t, []forbidden{{"a short text", "f.go", `
 package p
+var hash = "#"
 func f(line string) int {
-	if strings.HasPrefix(line, "#") {
+	if strings.HasPrefix(line, hash) {
 		return skip()
 	}
 	return parse(line)
 }
`, `only before|used to|changes whether`}, {"bytes", "f.go", `
 package p
+var hash = []byte("#")
 func f(line []byte) int {
-	if bytes.HasPrefix(line, []byte("#")) {
+	if bytes.HasPrefix(line, hash) {
 		return skip()
 	}
 	return parse(line)
 }
`, `only before|used to|changes whether`}, {"it loses its name", "f.go", `
 package p
-var hash = "#"
 func f(line string) int {
-	if strings.HasPrefix(line, hash) {
+	if strings.HasPrefix(line, "#") {
 		return skip()
 	}
 	return parse(line)
 }
`, `only before|used to|changes whether`}})
}

func TestAMadeUpLengthIsNotHeldAgainstAComputedOne(t *testing.T) {
	neverSays(t, []forbidden{{"a number is spelt in another way", "f.ts", `
 function f(v: number) {
-  if (v.toString().length > 1) return 0;
+  if (String(v).length > 1) return 0;
   return ok(v);
 }
`, `only before|used to|changes whether`}, {"blanks are found in another way", "f.go", `
 package p
 func f(v []byte) int {
-	if len(bytes.TrimSpace(v)) == 0 {
+	if len(bytes.Fields(v)) == 0 {
 		return 0
 	}
 	return ok(v)
 }
`, `only before|used to|changes whether`}})
}

func TestNoResultIsMadeUpForArithmeticOnWhatIsKnown(t *testing.T) {
	neverSays(t, []forbidden{{"a literal is converted", "f.go", `
 package p
 func f(a, d int) int {
+	if int(math.Ceil(float64(2)/4)) >= a || d != 5 {
+		return a % 3
+	}
 	return ok(a)
 }
`, "Ceil.*\\)`? = "}, {"a quotient is not exact", "f.go", `
 package p
 func f(a, d int) int {
+	if int(math.Ceil(float64(10)/3)) >= a || d != 5 {
+		return a % 3
+	}
 	return ok(a)
 }
`, "Ceil.*\\)`? = "}})
}

func TestACaseWithoutAnErrorIsNotAskedAboutThatError(t *testing.T) {
	neverSays(t, []forbidden{{"one more class is caught", "f.py", `
 def size(o):
     try:
         n = o.fileno()
-    except OSError:
+    except (OSError, AttributeError):
         pass
`, `(?s)nothing fails.*when that error`}})
}

func TestTwoObjectsMadeFromTextsThatAreNotWorkedOutAreNotOne(t *testing.T) {
	needGrammars(t)
	found, _ := findings(readChange(editOf(t, "f.go", `+package p
+func parts(url, host string) error {
+	owner, job := compile(fmt.Sprintf("%s/a", quoted(host))), compile(fmt.Sprintf("%s/b", quoted(host)))
+	if owner.Count(url) < 2 {
+		return ErrNoOwner
+	}
+	if job.Count(url) > 3 {
+		return ErrManyJobs
+	}
+	return nil
+}
`)).regions())
	whole := slices.DeleteFunc(found, func(f finding) bool {
		return f.region.after.Code[0].Line > 3 || !strings.Contains(saying(f.question), "ErrManyJobs")
	})
	require.NotEmpty(t, whole)
	for _, f := range whole {
		assert.Contains(t, saying(f.question), "job.Count(url)")
	}
}

func TestNoRoundStartsAtTheLimitThatEndsItsLoop(t *testing.T) {
	needGrammars(t)
	regions := readChange(editOf(t, "f.go", ` package p
 func take(all []Item, limit int) (kept []Item) {
 	for _, item := range all {
-		kept = append(kept, item)
+		if item.wanted {
+			kept = append(kept, item)
+		}
 		if len(kept) == limit {
 			break
 		}
 	}
 	return kept
 }
`)).regions()
	r := regions[slices.IndexFunc(regions, func(r *region) bool { return r.looped && len(r.after.Code) == 2 })]
	s, atLimit := newStudy(r, 0), 0
	sizes := regexp.MustCompile(`len\(kept\) = (\d+); limit = (\d+)`)
	for range 200 {
		one, ok := s.run(s.newWorld(), s.probe)
		if stated := sizes.FindStringSubmatch(say(one.world.Facts)); ok && stated != nil && stated[1] == stated[2] {
			atLimit++
			assert.False(t, s.reachable(one.world), stated[0])
		}
	}
	assert.Positive(t, atLimit)
}
