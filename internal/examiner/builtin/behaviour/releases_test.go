package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

func TestABlockClosesOnBothSidesWhateverElseIsWritten(t *testing.T) {
	neverSays(t, []forbidden{
		{"a needless close is deleted", "F.java", `
 class F {
 void save(Path p, String x) throws IOException {
     try (Writer w = Files.newBufferedWriter(p)) {
         w.write(x);
-        w.close();
     }
 }
 }
`, claimsAChange},
		{"one is added in a branch", "f.py", `
 def first(p):
     with open(p) as f:
         d = parse(f)
         if not d:
+            f.close()
+            os.remove(p)
             return None
         use(d)
`, claimsAChange},
		{"a return moves into the block", "F.java", `
 class F {
 boolean save(Path p, String x) {
-    try {
-        Writer w = open(p);
+    try (Writer w = open(p)) {
-        try {
-            w.write(x);
+        w.write(x);
-        } finally {
-            w.close();
-        }
         return true;
     } catch (IOException e) {
         return false;
     }
 }
 }
`, claimsAChange},
		{"a finally tested the file", "f.py", `
 def load(p):
+    with open(p) as f:
-    f = None
-    try:
-        f = open(p)
         return json.load(f)
-    finally:
-        if f:
-            f.close()
`, claimsAChange},
	})
}

func TestCleanUpIsAskedAboutByTheFailuresThatItFollows(t *testing.T) {
	sortsAs(t, []sorted{
		{"a call moves into a finally", "f.ts", `
 async function submit(form: Form) {
   setLoading(true);
   try {
     await api.save(form);
     toast("Saved");
-    setLoading(false);
   } catch (e) {
     setError(e.message);
+  } finally {
+    setLoading(false);
   }
 }
`, "when `setLoading(false)` runs", map[string]string{bothTimes: `^nothing`, onlyNow: `^(toast|api)`}},
	})
}

func TestCleanUpThatAGoErrorGainsIsAskedAbout(t *testing.T) {
	needGrammars(t)
	found := Candidates(editOf(t, "f.go", ` package p
 func (s *S) Upload(f File) error {
 	key, err := s.blob.Put(f)
 	if err != nil {
 		return err
 	}
 	if err := s.db.Insert(key); err != nil {
+		s.blob.Delete(key)
 		return err
 	}
 	s.emit(key)
 	return nil
 }
`))
	require.NotEmpty(t, found)
	q, _ := found[0].Make(1)
	require.Contains(t, q.Prompt, "B. `s.blob.Delete(key)`")
	cases, _ := Sorted(q.Prompt)
	for i, text := range cases {
		assert.Equal(t, strings.HasPrefix(text, "s.db.Insert"), strings.Contains(q.Key.Points[i], "B"), text)
	}
}

func TestNoCleanUpIsSaidToBeSkippedThatIsDoneInAnotherSpelling(t *testing.T) {
	neverSays(t, []forbidden{
		{"below the lines", "f.go", `
 package p
 func save(p string, b []byte) error {
 	f, err := os.Create(p)
 	if err != nil {
 		return err
 	}
 	if _, err := f.Write(b); err != nil {
+		f.Close()
 		return err
 	}
 	return f.Close()
 }
`, `B. .f.Close`},
		{"with its result dropped", "f.go", `
 package p
 func save(db *DB) error {
 	tx := db.Begin()
 	if err := insert(tx); err != nil {
-		tx.Rollback()
+		_ = tx.Rollback()
 		return err
 	}
 	if err := update(tx); err != nil {
 		tx.Rollback()
 		return err
 	}
 	return tx.Commit()
 }
`, `\. .(_ = )?tx.Rollback`},
	})
}
