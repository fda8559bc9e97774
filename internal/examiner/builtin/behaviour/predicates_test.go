package behaviour

import (
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// A sorted is an edit, words of its best question, and for each letter a pattern that matches the cases which have it.
type sorted struct {
	name, file, edit, asks string
	ways                   map[string]string
}

func sortsAs(t *testing.T, edits []sorted) {
	needGrammars(t)
	for _, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			found := Candidates(editOf(t, e.file, e.edit[1:]))
			require.NotEmpty(t, found)
			for seed := range uint64(8) {
				q, _ := found[0].Make(seed)
				require.Contains(t, q.Prompt, e.asks)
				assert.Regexp(t, showsAChange, render(q))
				cases, _ := Sorted(q.Prompt)
				require.Len(t, cases, len(q.Key.Points))
				for i, text := range cases {
					for way, pattern := range e.ways {
						assert.Equal(t, regexp.MustCompile(pattern).MatchString(text), q.Key.Points[i] == way, "%s in %s", text, render(q))
					}
				}
			}
		})
	}
}

func TestATestThatMovedIntoAFunctionIsFollowedThere(t *testing.T) {
	sortsAs(t, []sorted{
		{"a function", "f.go", `
 package p
 func serve(enc string) error {
-	if enc != "gzip" {
+	if !isGzip(enc) {
 		return next()
 	}
 	return inflate()
 }
+func isGzip(v string) bool {
+	return strings.EqualFold(v, "gzip")
+}
`, "with `isGzip`", map[string]string{onlyBefore: `"GZIP"`, neitherTime: `"gzip"`}},
		{"an arrow", "f.ts", `
+const isRetryable = (status: number) => status >= 500 || status === 429
 function handle(res: Res) {
-  if (res.status > 500) {
+  if (isRetryable(res.status)) {
     return retry(res)
   }
   return done(res)
 }
`, "with `isRetryable`", map[string]string{onlyNow: `= (500|429)$`, bothTimes: `= 50[1-9]$`}},
		{"a method", "F.java", `
 class F {
   void add(Item item) {
-    if (size > 8) throw new Full();
+    if (isFull()) throw new Full();
     store(item);
   }
+  private boolean isFull() {
+    return size >= 8;
+  }
 }
`, "with `isFull`", map[string]string{onlyNow: `= 8$`, neitherTime: `= [0-7]$`}},
		{"a method whose parameter has another name", "f.rs", `
 impl Pool {
     fn add(&mut self, n: usize) -> Result<(), Error> {
-        if n > 8 {
+        if !self.fits(n) {
             return Err(Error::Full);
         }
         self.grow(n);
         Ok(())
     }
+    fn fits(&self, extra: usize) -> bool {
+        extra < 8
+    }
 }
`, "with `fits`", map[string]string{onlyNow: `^n = 8$`, neitherTime: `^n = [0-7]$`}},
		{"a function that is gone", "f.js", `
-function isAdult(p) {
-  return p.age >= 18
-}
 function enter(user) {
-  if (!isAdult(user)) throw new Error("no")
+  if (user.age <= 18) throw new Error("no")
   open(user)
 }
`, "with `isAdult`", map[string]string{onlyNow: `^user.age = 18$`}},
	})
}

func TestAQuestionCitesTheFunctionThatItFollows(t *testing.T) {
	needGrammars(t)
	q, _ := Candidates(editOf(t, "f.py", `+def is_expired(token, now):
+    return token.expires_at <= now
 def check(token, now):
-    if token.expires_at < now:
+    if is_expired(token, now):
         raise Expired(token)
     admit(token)
`))[0].Make(0)
	assert.Contains(t, q.Prompt, "of `check` with `is_expired`")
	assert.True(t, slices.Contains(q.Cites, quiz.Cite{Path: "f.py", Start: 1, End: 2}), q.Cites)
}

func TestNoFunctionIsFollowedWhoseTestWouldMeanSomethingElseInPlace(t *testing.T) {
	needGrammars(t)
	for name, c := range map[string][2]string{
		"the caller has a variable of its own by that name": {"f.js", "function big(n) { return n > limit }\nfunction f(n, limit) { if (big(n)) go() }"},
		"an argument may not be evaluated":                  {"f.js", "function big(n) { return on && n > 3 }\nfunction f() { if (big(next())) go() }"},
		"an argument may fail before it is needed":          {"f.py", "def skip(user, age):\n    return user is None or age < 18\ndef f(user):\n    if skip(user, user.age):\n        deny()\n"},
		"it is a method of another class":                   {"f.py", "class A:\n    def old(self):\n        return self.ttl <= 0\nclass B(Base):\n    def f(self):\n        if self.old():\n            drop()\n"},
		"it is a method of another type":                    {"f.go", "package p\nfunc (s *A) old() bool { return s.ttl <= 0 }\nfunc (s *B) f() { if s.old() { drop() } }"},
		"it is a method of another object":                  {"f.js", "class A { big() { return this.n > 3 }\nf(other) { if (other.big()) go() } }"},
		"it gives a promise":                                {"f.js", "async function big(n) { return n > 3 }\nfunction f(n) { if (big(n)) go() }"},
		"it is decorated":                                   {"f.py", "@negated\ndef big(n):\n    return n > 3\ndef f(n):\n    if big(n):\n        go()\n"},
		"it has a default":                                  {"f.py", "def big(n, m=3):\n    return n > m\ndef f(n):\n    if big(n):\n        go()\n"},
		"a nil pointer makes an interface that is not nil":  {"f.go", "package p\nfunc gone(w Writer) bool { return w == nil }\nfunc f(b *Buffer) { if gone(b) { go1() } }"},
		"so does one that is passed as an error":            {"f.go", "package p\nfunc failed(err error) bool { return err != nil }\nfunc f(e *MyErr) { if failed(e) { skip() } }"},
		"whatever it is named":                              {"f.go", "package p\nfunc failed(err error) bool { return err != nil }\nfunc f(err *MyErr) { if failed(err) { skip() } }"},
		"the receiver's name is another's":                  {"f.go", "package p\nfunc (c *C) full() bool { return c.n > 3 }\nfunc (c *C) f() { for _, c := range all { if c.full() { drop() } } }"},
		"an int is divided as a double":                     {"F.java", "class F { boolean big(double n) { return n / 2 > 1; }\nvoid f(int n) { if (big(n)) go(); } }"},
		"boxes are compared as numbers":                     {"F.java", "class F { boolean same(long a, long b) { return a == b; }\nvoid f(Long a, Long b) { if (same(a, b)) go(); } }"},
		"an inner class has a field of that name":           {"F.java", "class F { int n; boolean big() { return n > 1; }\nclass G { int n; void f() { if (big()) go(); } } }"},
	} {
		c := readChange(inputOf(t, c[0], "", c[1]))
		require.NotNil(t, c, name)
		assert.Empty(t, c.now.inlined, name)
	}
	assert.Len(t, readChange(inputOf(t, "f.js", "", "function big(n) { return n > limit }\nfunction f(n) { if (big(n)) go() }")).now.inlined, 1)
}

func TestAFunctionThatCallsItselfIsFollowedOnce(t *testing.T) {
	needGrammars(t)
	c := readChange(inputOf(t, "f.go", "", "package p\nfunc hidden(n *Node) bool { return n != nil && (n.Hidden || hidden(n.Parent)) }\nfunc f(n *Node) { if hidden(n) { skip(n) } }"))
	assert.Len(t, c.now.inlined, 1)
}
