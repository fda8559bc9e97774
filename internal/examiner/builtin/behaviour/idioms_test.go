package behaviour

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestAFixOfALanguagesOwnTrapIsAskedWhatItChanges(t *testing.T) {
	likeness := map[string]string{bothTimes: `is the same`, onlyNow: `equals, but`, neitherTime: `does not equal`}
	sortsAs(t, []sorted{
		{"equals in the place of ==", "F.java", `
 class A {
   void check(User user, Long ownerId) {
-    if (user.getId() == ownerId) {
+    if (user.getId().equals(ownerId)) {
       allow(user);
     }
   }
 }
`, "when `allow(user)` runs", likeness},
		{"a text that was compared by ==", "F.java", `
 class A {
   void check(String role) {
-    if (role == "admin") {
+    if ("admin".equals(role)) {
       allow(role);
     }
   }
 }
`, "when `allow(role)` runs", likeness},
		{"errors.Is in the place of ==", "f.go", `
 package p
 func status(err error) int {
-	if ErrMissing == err {
+	if errors.Is(err, ErrMissing) {
 		return 404
 	}
 	panic(err)
 }
`, "when `return 404` runs", map[string]string{bothTimes: `^err is `, onlyNow: `^err wraps`, neitherTime: `^err neither`}},
		{"a zero is now shown", "f.tsx", `
 function Badge({ count }: Props) {
   return (
     <div>
-      {count && <Pill n={count} />}
+      {count != null && <Pill n={count} />}
     </div>
   )
 }
`, "is chosen", map[string]string{onlyNow: `= 0$`, neitherTime: `= (null|undefined)$`}},
		{"an empty array has no first item", "f.js", `
 function lead(rows) {
+  if (rows.length === 0) return null;
   const name = rows[0].name;
   return greet(name);
 }
`, "`rows` is an array", map[string]string{onlyBefore: `= 0$`}},
		{"nor has an empty slice", "f.go", `
 package p
 func lead(r *Resp) string {
+	if len(r.Items) == 0 {
+		return ""
+	}
 	name := r.Items[0].Name
 	return greet(name)
 }
`, "`r.Items` is a slice", map[string]string{onlyBefore: `= 0$`}},
		{"a promise is truthy", "f.ts", `
 async function remove(user, doc) {
-  if (!canDelete(user, doc)) {
+  if (!(await canDelete(user, doc))) {
     throw new Forbidden()
   }
   await purge(doc)
   audit(user)
 }
`, "returns a promise", map[string]string{onlyNow: `false$`, neitherTime: `true$`}},
		{"one name is asked for in the place of another", "F.java", `
 class A {
   boolean process(Token t, Builder tb) {
-    if (tb.currentElementIs("html")) {
+    if (!tb.currentElementIs("frameset")) {
       tb.error(this);
       return false;
     }
     tb.pop();
     return true;
   }
 }
`, "when `return false` runs", map[string]string{
			bothTimes: `"html"\) = true`, neitherTime: `"frameset"\) = true`,
		}},
	})
}

func TestNoPremiseTiesWhatItShouldNot(t *testing.T) {
	neverSays(t, []forbidden{
		{"a call that asks about someone else is another call", "f.js", `
 function f(user, owner) {
-  if (can(user)) {
+  if (!can(owner)) {
     deny(user)
   }
   go(owner)
 }
`, `can\(…\)`},
		{"a text has no fewer bytes than characters", "f.py", `
 def fits(text):
-    return len(text) <= 4
+    return len(text.encode("utf-8")) <= 4
`, `len\(text\).? = [5-9][^\n]*encode\("utf-8"\)\).? = [0-4]\b|encode\("utf-8"\)\).? = [0-4]\b[^\n]*len\(text\).? = [5-9]`},
		{"a duration that is written out is no other", "f.py", `
 def expired(token, now):
-    return token.expires < now
+    return token.expires < now + timedelta(seconds=30)
`, `timedelta\(seconds=30\).? =`},
		{"numbers that are equal are the same", "F.java", `
 class F {
   void check(int a, int b) {
-    if (a == b) allow(a);
+    if (Objects.equals(a, b)) allow(a);
   }
 }
`, `same object`},
		{"a function that has only now become async got no promise", "f.js", `
-function save(row) {
+async function save(row) {
   try {
-    db.write(row)
+    await db.write(row)
   } catch (e) {
     rollback(e)
   }
 }
`, `promise|before`},
		{"an await takes in a whole test", "f.js", `
 async function enter(x) {
-  if (x.admin || await allowed(x)) go(x);
+  if (await (x.admin || allowed(x))) go(x);
   return await allowed(x.parent);
 }
`, `promise`},
		{"a needless await is dropped", "f.js", `
 function isAdmin(user) { return user.role === "admin"; }
 async function enter(user) {
-  if (await isAdmin(user)) grant(user);
-  await audit(user);
+  if (isAdmin(user)) grant(user);
+  audit(user);
   done(user);
 }
`, `promise`},
		{"markup is still behind its guard", "f.tsx", `
 function Menu({ open, admin }) {
-  return <div>{open && admin && <A />}</div>
+  return <div>{open && (<>{admin && <A />}</>)}</div>
 }
`, `before`},
		{"or behind one outside its callback", "f.tsx", `
 function Menu({ open, xs }) {
-  return <div>{open && xs.map((x) => <li>{open && x.on && <A />}</li>)}</div>
+  return <div>{open && xs.map((x) => <li>{x.on && <A />}</li>)}</div>
 }
`, `(?s)is chosen.*before`},
		{"an error was unwrapped by hand", "f.go", `
 package p
 func missing(err error) bool {
-	err = errors.Cause(err)
-	if err == ErrNoRows {
+	if errors.Is(err, ErrNoRows) {
 		return true
 	}
 	return false
 }
`, `wraps|err = ErrNoRows; errors.Is\(err, ErrNoRows\) is false`},
		{"an error that is another is that for errors.Is too", "f.go", `
 package p
 func check(err error) {
-	if err == ErrA || errors.Is(err, ErrA) {
+	if errors.Is(err, ErrA) {
 		stop()
 	}
 }
`, `before`},
		{"a slice starts where it did", "f.py", `
 def page(items, n):
-    start = n * 2
-    return items[start - 2:start]
+    start = (n - 1) * 2
+    return items[start:start + 2]
`, `returned before`},
		{"a list has lost its first item already", "f.js", `
 function body(rows) {
-  return rows.slice(1, 4)
+  rows.shift()
+  return rows.slice(0, 3)
 }
`, `returned before`},
		{"the pieces of a text are no numbers", "f.py", `
 def parent(path):
     parts = path.split("/")
-    return parts[1:]
+    return parts[1:-1]
`, `\[1, 2, 3`},
		{"a function has only now come to give a promise", "f.js", `
-import fs from "fs"
+import fs from "fs/promises"
 async function save(row) {
   try {
-    fs.writeFile(row)
+    await fs.writeFile(row)
   } catch (e) {
     rollback(e)
   }
 }
`, `promise`},
		{"its import takes several lines", "f.js", `
 import {
   check,
-} from "./sync"
+} from "./async"
 async function enter(id) {
-  if (check(id)) go(id)
+  if (await check(id)) go(id)
 }
`, `promise`},
		{"so does its signature", "f.ts", `
 interface Guard {
   check(
     id: string,
-  ): boolean
+  ): Promise<boolean>
 }
 async function enter(guard: Guard, id: string) {
-  if (guard.check(id)) go(id)
+  if (await guard.check(id)) go(id)
 }
`, `promise`},
		{"its object has another type", "f.ts", `
-async function enter(store: LocalStore, id: string) {
-  if (store.knows(id)) go(id)
+async function enter(store: RemoteStore, id: string) {
+  if (await store.knows(id)) go(id)
 }
`, `promise`},
		{"numbers have only now been boxed", "F.java", `
 class F {
-  void check(long id, long other) {
-    if (id == other) allow(id);
+  void check(Long id, Long other) {
+    if (Objects.equals(id, other)) allow(id);
   }
 }
`, `same object|before`},
		{"so has what a getter returns", "F.java", `
 class F {
-  long getId() { return id; }
+  Long getId() { return id; }
   void check(F user, Long other) {
-    if (user.getId() == other) allow(other);
+    if (user.getId().equals(other)) allow(other);
   }
 }
`, `same object`},
		{"a text was interned", "F.java", `
 class F {
   void check(String role) {
-    role = role.intern();
-    if (role == "admin") allow(role);
+    if (role.equals("admin")) allow(role);
   }
 }
`, `same object`},
		{"errors.Is had its arguments the wrong way round", "f.go", `
 package p
 func check(err error) int {
 	if err == io.EOF {
 		return 0
 	}
-	if errors.Is(io.EOF, err) {
+	if errors.Is(err, io.EOF) {
 		warn(err)
 	}
 	return 1
 }
`, `wraps`},
		{"a loop unwraps an error", "f.go", `
 package p
 func check(err error) int {
 	for err != nil {
-		if err == ErrA {
+		if errors.Is(err, ErrA) {
 			return 1
 		}
 		err = errors.Unwrap(err)
 	}
 	return 0
 }
`, `wraps|(?s)errors.Is\(err, ErrA\) is true.*before`},
		{"a list is shuffled", "f.py", `
 def draw(items):
-    shuffle(items)
-    return items[:2]
+    random.shuffle(items)
+    return items[:3]
`, `\[1, 2, 3`},
		{"classes that are equal are the same", "F.java", `
 class F {
   void check(Object o) {
-    if (getClass() == o.getClass()) allow(o);
+    if (getClass().equals(o.getClass())) allow(o);
   }
 }
`, `same object`},
		{"a text equals one of two others at most", "F.java", `
 class F {
   void check(String role) {
-    if (role == "admin" || role == "owner") allow(role);
+    if (role.equals("admin") || role.equals("owner")) allow(role);
   }
 }
`, `as,? "admin"; role (equals|is)`},
		{"a quotient is not written as a whole number", "f.py", `
 def bar(done, total):
     share = done / total
     log(share)
-    return str(share)
+    return str(share).rjust(4)
`, `share.*=`},
		{"a promise that is kept may yet be awaited", "f.js", `
 async function save(row) {
   try {
-    const done = await db.write(row)
+    const done = db.write(row)
     notify(row)
+    await done
   } catch (e) {
     rollback(e)
   }
 }
`, `(?s)rejects.*before`},
	})
}

func TestDeferredCallsThatSwapPlacesAreAGoodQuestion(t *testing.T) {
	needGrammars(t)
	best := Candidates(editOf(t, "f.go", `
 package p
 func dump(path string) error {
 	f := create(path)
 	w := gzip.NewWriter(f)
-	defer w.Flush()
 	defer f.Close()
+	defer w.Flush()
 	fill(w)
 	return nil
 }
`[1:]))[0]
	q, _ := best.Make(0)
	assert.Equal(t, "NewWriter, fill, Flush, Close", q.Key.Text)
	assert.GreaterOrEqual(t, best.Worth, goodWorth)
}

// Node makes each call that a question names, and says whether the one that it asks about was made.
func TestWhatAnAwaitChangesAgreesWithNode(t *testing.T) {
	needGrammars(t)
	const harness = `(async () => {
		let made = false;
		const stub = (name) => () => {
			if (name === %q && %t) { const p = Promise.reject(new Error()); p.catch(() => {}); return p; }
			if (name === %[1]q) throw new Error();
			made ||= name === %[3]q;
		};
		const [reserve, charge, ship, report, release, fallback] = "reserve charge ship report release fallback".split(" ").map(stub);
		%s
		await f().catch(() => {});
		return made;
	})()`
	var scripts []string
	var keys []bool
	for _, body := range []string{
		"reserve()\n  AWAIT charge()\n  ship()",
		"try {\n  AWAIT charge()\n  ship()\n} catch (e) {\n  report()\n}",
		"try {\n  reserve()\n  return AWAIT charge()\n} catch (e) {\n  return fallback()\n} finally {\n  release()\n}",
	} {
		sides := []string{strings.Replace(body, "AWAIT ", "", 1), strings.Replace(body, "AWAIT", "await", 1)}
		for turn := range uint64(8) {
			sides[0], sides[1] = sides[1], sides[0]
			source := func(side int) string {
				return "async function f() {\n" + sides[side] + "\n}\nasync function retry() { await charge() }\n"
			}
			q, _ := Candidates(inputOf(t, "f.js", source(0), source(1)))[0].Make(turn)
			require.Contains(t, q.Prompt, "charge() returns a promise that rejects")
			cases, _ := Sorted(q.Prompt)
			asked := regexp.MustCompile("when `.*?(\\w+)\\(\\)` runs").FindStringSubmatch(q.Prompt)[1]
			for i, text := range cases {
				failing, _, _ := strings.Cut(text, "(")
				for side, alone := range []string{onlyBefore, onlyNow} {
					scripts = append(scripts, fmt.Sprintf(harness, failing, strings.HasSuffix(text, "rejects"), asked, source(side)))
					keys = append(keys, q.Key.Points[i] == bothTimes || q.Key.Points[i] == alone)
				}
			}
		}
	}
	for i, value := range runScripts(t, scripts) {
		assert.Equal(t, fmt.Sprint(keys[i]), value, scripts[i])
	}
}

func TestWhatIsPaddedEscapedOrSlicedAgreesWithNode(t *testing.T) {
	needGrammars(t)
	var scripts, keys []string
	for _, sides := range [][2]string{
		{`n.toString(16)`, `n.toString(16).padStart(2, "0")`},
		{`items.slice(1)`, `items.slice(1, -1)`},
		{`items.slice(0, 2)`, `items.slice(-2)`},
		{`items.slice(4, 2)`, `items.slice(-9, 9)`},
		{`n.toString(2)`, `n.toString(8)`},
		{`String(n).padStart(3)`, `String(n).padEnd(4, ".")`},
		{`name.padStart(4, "-")`, `name.padEnd(4, "-")`},
		{`name.replaceAll("\t", " ")`, `name.replaceAll("\t", " ").replaceAll("\n", "|")`},
	} {
		source := func(side int) string { return "function f(n, name, items) {\n  return " + sides[side] + "\n}\n" }
		found := Candidates(inputOf(t, "f.js", source(0), source(1)))
		require.NotEmpty(t, found, sides)
		for seed := range uint64(8) {
			q, _ := found[0].Make(seed)
			require.Len(t, q.Key.Points, 2, q.Prompt)
			assert.Equal(t, quiz.Correct, Grade(q, q.Key.Text).Verdict, q.Key.Text)
			given := regexp.MustCompile("`(?:n|name|items)` = (.*)").FindStringSubmatch(q.Prompt)[1]
			for side, key := range q.Key.Points {
				scripts, keys = append(scripts, fmt.Sprintf("(%s)(%s, %[2]s, %[2]s)", source(side), given)), append(keys, strings.ReplaceAll(key, ", ", ","))
			}
		}
	}
	assert.Equal(t, keys, runScripts(t, scripts))
}

func TestAMappedOptionFallsBackWhereItIsEmpty(t *testing.T) {
	sortsAs(t, []sorted{{"a limit that may be unset", "f.rs", `
 fn visit(limit: Option<usize>, depth: usize) {
-    if limit.map(|most| most > 3).unwrap_or(false) {
+    if limit.map(|most| most > 3).unwrap_or(true) {
         descend(depth);
     }
 }
`, "when `descend(depth)` runs", map[string]string{bothTimes: `Some\(([4-9]|\d\d+)\)`, onlyNow: `None`, neitherTime: `Some\([0-3]\)`}}})
}

func TestALiteralThatIsOnlyGivenANameIsNotAskedWhatItChanges(t *testing.T) {
	neverSays(t, []forbidden{{"a suffix", "f.go", `
 package p
+const suffix = "-amd64"
 func pick(name string) {
-	if strings.HasSuffix(name, "-amd64") {
+	if strings.HasSuffix(name, suffix) {
 		take(name)
 	}
 }
`, `before and now`}})
}

func TestWhatIsDeletedEndsWithNoValue(t *testing.T) {
	neverSays(t, []forbidden{{"a field", "f.py", `
 class A:
   _pin: str
   def pin(self, value: str | None):
-    self._pin = value
+    if value is None:
+      del self._pin
+    else:
+      self._pin = value
`, `ends with`}})
}

func TestADivisionOfAStatusShowsWhereItKeepsAFraction(t *testing.T) {
	assert.Equal(t, onlyNow, waysOf(t, "f.py", `
 def ok(status):
-    if status / 100 == 2:
+    if status // 100 == 2:
         return True
     return False
`)["status = 250"])
}
