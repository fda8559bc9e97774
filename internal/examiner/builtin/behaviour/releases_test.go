package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABlockThatClosesByItselfIsComparedWithAWrittenClose(t *testing.T) {
	sortsAs(t, []sorted{
		{"a file gains a with", "f.py", `
 def load(path):
-    f = open(path)
-    data = parse(f)
-    f.close()
+    with open(path) as f:
+        data = parse(f)
     return data
`, "leaving the `with` counts as running `f.close()`", map[string]string{bothTimes: `^nothing`, onlyNow: `^parse`, neitherTime: `^open`}},
		{"a lock loses one", "f.py", `
 def put(self, key):
-    with self.lock:
-        self.store(key)
+    self.lock.acquire()
+    self.store(key)
+    self.lock.release()
`, "when `self.lock.release()` runs", map[string]string{bothTimes: `^nothing`, onlyBefore: `^self.store`}},
		{"a reader becomes a resource", "F.java", `
 class F {
   String load(String path) throws IOException {
-    Reader r = open(path);
-    String data = parse(r);
-    r.close();
-    return data;
+    try (Reader r = open(path)) {
+      return parse(r);
+    }
   }
 }
`, "leaving the `try` counts as running `r.close()`", map[string]string{bothTimes: `^nothing`, onlyNow: `^parse`, neitherTime: `^open`}},
	})
}

func TestABlockThatTakesThePlaceOfAFinallyChangesNothing(t *testing.T) {
	needGrammars(t)
	edits := map[string]string{}
	edits["f.py"] = `
 def load(path):
-    f = open(path)
-    try:
+    with open(path) as f:
         data = parse(f)
-    finally:
-        f.close()
     store(data)
`
	edits["F.java"] = `
 class F {
   void load(String path) {
-    try {
-      Reader r = open(path);
-      try {
-        parse(r);
-      } finally {
-        r.close();
-      }
+    try (Reader r = open(path)) {
+      parse(r);
     } catch (IOException e) {
       warn(e);
     }
   }
 }
`
	for file, edit := range edits {
		for _, q := range eachQuestion(t, file, edit) {
			assert.NotRegexp(t, showsAChange, q)
		}
	}
}

func TestNoBlockIsTakenToCloseWhatItMayLeaveOpen(t *testing.T) {
	neverSays(t, []forbidden{
		{"a connection only commits", "f.py", `
 def load(path):
-    db = connect(path)
-    fill(db)
-    db.close()
+    with connect(path) as db:
+        fill(db)
`, "counts as"},
		{"the variable is given another file", "f.py", `
 def load(path):
-    f = open(path)
-    f = unzip(f)
-    parse(f)
-    f.close()
+    with open(path) as f:
+        f = unzip(f)
+        parse(f)
`, "counts as"},
		{"the resource may be null", "F.java", `
 class F {
   void load(String path) throws IOException {
-    InputStream in = find(path);
-    if (in == null) return;
-    parse(in);
-    in.close();
+    try (InputStream in = find(path)) {
+      if (in == null) return;
+      parse(in);
+    }
   }
 }
`, "counts as"},
	})
}
