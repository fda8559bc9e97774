package behaviour

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALengthInOtherUnitsShowsBeyondASCII(t *testing.T) {
	sortsAs(t, []sorted{
		{"runes for bytes", "f.go", `
 package p
 func check(name string) error {
-	if len(name) > 50 {
+	if utf8.RuneCountInString(name) > 50 {
 		return errors.New("too long")
 	}
 	return nil
 }
`, "2 bytes in UTF-8", map[string]string{onlyBefore: `is (26|49|50) copies of "é"`, bothTimes: `is 51 copies`}},
		{"a new limit on bytes", "f.py", `
 def check(password):
     audit()
+    if len(password.encode()) > 72:
+        raise ValueError("too long")
`, "this code raises", map[string]string{onlyNow: `is (37|71|72|73) copies of "é"|73 copies`}},
		{"code points for units", "f.ts", `
 function check(title: string) {
-  if (title.length > 20) {
+  if ([...title].length > 20) {
     throw new Error("long");
   }
 }
`, "2 UTF-16 units", map[string]string{onlyBefore: `is (11|19|20) copies of "😀"`, bothTimes: `is 21 copies`}},
		{"characters for bytes", "f.rs", `
 fn fits(s: &str) -> bool {
-    s.len() <= 8
+    s.chars().count() <= 8
 }
`, "it returns true", map[string]string{onlyNow: `is [578] copies of "é"`, neitherTime: `is 9 copies`}},
	})
}

func TestAPathIsFollowedOutOfItsFolder(t *testing.T) {
	sortsAs(t, []sorted{
		{"a folder with a longer name", "f.js", `
 const path = require("node:path");
 function open(root, name) {
   const full = path.resolve(root, name);
-  if (!full.startsWith(root)) throw new Error("escape");
+  if (!full.startsWith(root + path.sep)) throw new Error("escape");
   return read(full);
 }
`, "`root` = \"/srv\"", map[string]string{onlyNow: `srv2`, neitherTime: `"(a|a\.\.b|a/\.\./b)"`}},
		{"dots that lead nowhere", "f.go", `
 package p
 func check(p string) error {
-	if strings.Contains(p, "..") {
+	if strings.HasPrefix(path.Clean(p), "../") {
 		return ErrEscape
 	}
 	return nil
 }
`, "`return ErrEscape` runs", map[string]string{onlyBefore: `"(a\.\.b|a/\.\./b)"`, neitherTime: `"/?a"`}},
	})
	neverSays(t, []forbidden{{"an array that is called path", "f.js", `
 function name(path, sep) {
-  return path.join(sep).length > 2;
+  return path.join(sep).length > 3;
 }
`, `Linux`}})
}

func TestANewCheckForLineBreaksIsGivenSome(t *testing.T) {
	sortsAs(t, []sorted{{"a header", "f.js", `
 function set(res, value) {
+  if (/[\r\n]/.test(value)) {
+    throw new Error("bad header");
+  }
   res.write(value);
 }
`, "this code throws", map[string]string{onlyNow: `\\[rn]`}}})
}

func TestValuesThatTheLibraryWorksOut(t *testing.T) {
	for _, c := range []struct{ name, file, edit, says string }{
		{"the last separator", "f.rs", `
 fn key(line: &str) -> Option<&str> {
-    let (k, _) = line.split_once('=')?;
+    let (k, _) = line.rsplit_once('=')?;
     Some(k)
 }
`, `(?s)"a=b=c".*Key: Some\("a"\), then Some\("a=b"\)`},
		{"a division that rounds up", "f.rs", `
 fn pages(n: usize) -> usize {
-    n / 4
+    n.div_ceil(4)
 }
`, `(?s)= [1-3]\n.*Key: 0, then 1|= [5-7]\n.*Key: 1, then 2`},
		{"a third bound", "f.py", `
 def wait(a, b):
-    return max(a, b)
+    return max(a, b, 10)
`, `Key: \d, then 10`},
		{"a store that keeps what is there", "f.js", `
 function prepare(o) {
-  o.retries = 3;
+  o.retries ??= 3;
   return o.retries;
 }
`, `(?s)= 0\n.*Key: 3, then 0|= [1-9]\n.*Key: 3, then [1-9]`},
		{"a slice that takes in its end", "f.rs", `
 fn head(s: &str) -> &str {
-    &s[0..2]
+    &s[0..=2]
 }
`, `Key: "\w\w", then "\w\w\w"`},
		{"Number for parseInt", "f.js", `
 function page(q) {
-  return parseInt(q, 10) || 1;
+  return Number(q) || 1;
 }
`, `(?s)"2.5"\n.*Key: 2, then 2.5|"12px"\n.*Key: 12, then 1`},
		{"a range that counts down", "f.py", `
 def drain(items):
-    for i in range(len(items) - 1, 0, -1):
+    for i in range(len(items) - 1, -1, -1):
         drop(i)
`, `(?s)= 2\n.*Key: 1, then 2|= 3\n.*Key: 2, then 3|= 4\n.*Key: 3, then 4|= 5\n.*Key: 4, then 5|= 6\n.*Key: 5, then 6`},
		{"batches", "f.go", `
 package p
 func send(items []Item) {
-	for i := 0; i < len(items); i += 2 {
+	for i := 0; i <= len(items); i += 2 {
 		post(items[i:min(i+2, len(items))])
 	}
 }
`, `(?s)= 2\n.*Key: 1, then 2|= 4\n.*Key: 2, then 3|= 6\n.*Key: 3, then 4|= 8\n.*Key: 4, then 5|= 10\n.*Key: 5, then 6`},
	} {
		t.Run(c.name, func(t *testing.T) {
			questions := eachBest(t, c.file, c.edit)
			assert.NotEmpty(t, questions)
			for _, q := range questions {
				assert.Regexp(t, c.says, q)
			}
		})
	}
}

func TestANewLoopThatDividesIsAskedByItsRounds(t *testing.T) {
	ways := waysOf(t, "f.rs", `
+fn spell(mut n: u64, buf: &mut [u8; 20]) -> usize {
+    let mut i = 20;
+    loop {
+        i -= 1;
+        buf[i] = b'0' + (n % 10) as u8;
+        n /= 10;
+        if n == 0 {
+            break;
+        }
+    }
+    i
+}
`)
	assert.Subset(t, ways, map[string]string{"n = 0": "B", "n = 10": "C", "n = 100": "D"})
}

func TestAClassOfStatusesIsAskedByRealOnes(t *testing.T) {
	sortsAs(t, []sorted{{"the 200s", "f.go", `
 package p
 func check(resp *http.Response) error {
-	if resp.StatusCode != 200 {
+	if resp.StatusCode/100 != 2 {
 		return ErrBad
 	}
 	return nil
 }
`, "`return ErrBad` runs", map[string]string{onlyBefore: `= 2(0[1-9]|[1-9]\d)$`, bothTimes: `= [1345]\d\d$`}}})
}

func TestATextIsGivenNoValueThatItsSourceRulesOut(t *testing.T) {
	neverSays(t, []forbidden{
		{"a split that is not computed may be as short", "f.py", `
 def f(line):
-    return line.split(":")[1]
+    return re.split(":", line)[1]
`, `crashes`},
		{"an encoder takes undefined", "f.js", `
 function f(text) {
-  return new TextEncoder().encode(text).length;
+  return new TextEncoder().encode(text ?? "").length;
 }
`, `crashes`},
		{"a constant is spelt", "f.go", `
 package p
 const ellipsis = "…"
 func f(w int) int {
-	return w - len(ellipsis)
+	return w - utf8.RuneCountInString(ellipsis)
 }
`, `é`},
		{"a count goes with its text", "f.go", `
 package p
 func f(s string) error {
-	if utf8.RuneCountInString(s) < 3 {
+	if s == "" || utf8.RuneCountInString(s) < 3 {
 		return errShort
 	}
 	return nil
 }
`, claimsAChange},
		{"a buffer is no text", "f.js", `
 function f(res, obj) {
   const body = Buffer.from(JSON.stringify(obj));
-  res.setHeader("Content-Length", body.length);
+  res.setHeader("Content-Length", Buffer.byteLength(body));
 }
`, `é`},
		{"a path is clean already", "f.py", `
 import os
 def f(name):
     p = os.path.abspath(name)
-    return os.path.normpath(p)
+    return p
`, `\.\./`},
		{"a folder lists bare names", "f.js", `
 function f(dir) {
   for (const entry of fs.readdirSync(dir)) {
-    const p = path.join(dir, entry);
+    const p = path.resolve(dir, entry);
     load(p);
   }
 }
`, `"/a"`},
		{"the file is for Windows", "f_windows.go", `
 package p
 func f(name string) bool {
-	return strings.HasPrefix(name, "/")
+	return filepath.IsAbs(name)
 }
`, `Linux`},
		{"an ordering gives a sign", "F.java", `
 class F {
   void f(BigDecimal amount) {
-    if (amount.compareTo(BigDecimal.ZERO) < 0) {
+    if (amount.compareTo(BigDecimal.ZERO) <= 0) {
       reject();
     }
   }
 }
`, `= -?[2-9]`},
		{"a range that takes in its end", "f.rs", `
 fn f(mut items: &[u8]) {
     while items.len() > 2 {
         send(items);
-        items = &items[..items.len() - 1];
+        items = &items[..=items.len() - 2];
     }
 }
`, claimsAChange},
		{"a part of a part has a length", "f.py", `
 def f(items):
-    while len(items) > 2:
+    while len(items) >= 2:
         send(items[:2])
         items = items[2:]
`, `len\(items\[`},
	})
}

func TestAValueThatIsJoinedToATextIsDrawnAsOne(t *testing.T) {
	ways := waysOf(t, "f.py", `
 def f(options, outer, inner):
-    if outer is not None and inner is None:
-        options["host"] = outer
+    if outer is not None and inner is not None:
+        options["host"] = inner + "." + outer
     elif inner is not None:
         options["host"] = inner
+    elif outer is not None:
+        options["host"] = outer
`)
	assert.Contains(t, slices.Collect(maps.Values(ways)), onlyBefore)
	for text, way := range ways {
		assert.Equal(t, !strings.Contains(text, "None"), way == onlyBefore, text)
	}
}

func TestAPositionOfATextHoldsOneCharacter(t *testing.T) {
	for _, q := range eachBest(t, "f.js", `
 function f(path, bare) {
-  if (path[0] !== '/') lead(path);
+  if (path[0] !== '/' && !bare) lead(path);
 }
`) {
		assert.Regexp(t, `path\[0\].? = "."`, q)
		assert.NotRegexp(t, `path\[0\].? = "[^"]{2}`, q)
	}
}
