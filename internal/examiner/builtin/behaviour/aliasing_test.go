package behaviour

import "testing"

func TestNoPremiseOutlivesAStoreUnderAnotherName(t *testing.T) {
	neverSays(t, []forbidden{
		{"a field", "f.js", `
 function f(a) {
   const b = a;
   one();
   two();
   three();
   if (a.on) {
     b.count = 0;
-    if (a.count > 3) return "big";
+    if (a.count >= 3) return "big";
   }
   return "small";
 }
`, `lines [3-7]-`},
		{"a list that grows", "f.py", `
 def f(self, x):
     queue = self.queue
     one()
     two()
     three()
     if x:
         queue.append(x)
-        if len(self.queue) > 3:
+        if len(self.queue) >= 3:
             flush()
`, `lines [3-7]-`},
		{"a name that a pattern takes", "f.js", `
 function f(a) {
   const { queue } = a;
   one();
   two();
   three();
   if (a.on) {
     queue.push(1);
-    if (a.queue.length > 3) return "big";
+    if (a.queue.length >= 3) return "big";
   }
   return "small";
 }
`, `lines [3-7]-`},
		{"a name for this, given further out", "f.js", `
 function outer() {
   const self = this;
   return () => {
     if (this.on) {
       self.count = 0;
-      if (this.count > 3) return "big";
+      if (this.count >= 3) return "big";
     }
     return "small";
   };
 }
`, `lines [45]-`},
		{"an item of a list", "f.py", `
 def f(rows, x):
     row = rows[0]
     one()
     two()
     three()
     if x:
         row.n = 0
-        if rows[0].n > 3:
+        if rows[0].n >= 3:
             flush()
`, `lines [3-7]-`},
		{"a field of a class, read through an instance", "f.py", `
 class C:
     count = 0
+    def add(self, n):
+        if n > 2:
+            C.count += n
+        if self.count >= 3:
+            return "stop"
+        return "go"
`, `(?s)self\.count.? = .*C\.count = `},
		{"a static field, read without its class", "F.java", `
 class C {
   static int count;
+  int add(int n) {
+    if (n > 2) C.count += n;
+    if (count >= 3) return 1;
+    return 0;
+  }
 }
`, `(?s)[^.]count.? = .*C\.count = `},
		{"a local that is put in a field", "F.java", `
 class A {
   int f(int n) {
     Node e = load();
     this.cur = e;
     log(e);
+    e.count += n;
+    if (n > 1 && this.cur.count > 3) return 1;
     return 0;
   }
 }
`, `lines [3-6]-(?s:.*)cur\.count.? = `},
		{"an entry of a map", "f.go", `
 package p
 func (s *S) f(id string, n int) string {
 	e, ok := s.entries[id]
 	if !ok {
 		return "none"
 	}
+	e.count += n
+	if n > 1 && s.entries[id].count > 3 {
+		return "big"
+	}
 	return "small"
 }
`, `lines [3-7]-(?s:.*)\.count.? = `},
		{"an entry is deleted", "f.go", `
 package p
 func (s *S) f(id string, n int) string {
 	m := s.seen
 	log.Println(m)
+	if n > 0 {
+		delete(m, id)
+	}
+	if s.seen[id] {
+		return "big"
+	}
 	return "small"
 }
`, `lines [4-6]-(?s:.*)seen\[id\].? = `},
		{"a cut of a slice", "f.go", `
 package p
 func f(xs []int, n int) string {
 	head := xs[:2]
 	log.Println(head)
+	head[0] += n
+	if n > 1 && xs[0] > 3 {
+		return "big"
+	}
 	return "small"
 }
`, `lines [3-5]-(?s:.*)xs\[0\].? = `},
		{"two names are given one new object", "f.js", `
 function f(n) {
   let a, b;
   a = b = load();
   one();
   two();
   three();
   if (n) {
     a.count = 0;
-    if (b.count > 3) return "big";
+    if (b.count >= 3) return "big";
   }
   return "small";
 }
`, `lines [4-8]-`},
		{"a cast", "F.java", `
 class A {
   int f(Base p, int n) {
     Node q = (Node) p;
     log(q);
+    q.count += n;
+    if (n > 1 && p.count > 2) return 1;
     return 0;
   }
 }
`, `lines [3-5]-(?s:.*)p\.count.? = `},
		{"a loan", "f.rs", `
 enum Mode { Fast, Slow }
 fn f(s: &mut S, n: u32) -> u32 {
     let c = s.cfg.as_mut().unwrap();
     log(n);
+    if n > 1 { c.count += n; }
+    if s.cfg.as_ref().unwrap().count > 2 { return 1; }
     0
 }
`, `lines [3-5]-(?s:.*)count.? = `},
		{"a field of the outer class", "F.java", `
 class A {
   int count;
   class B {
   int f(int n) {
+    if (n > 1) A.this.count += n;
+    if (count > 2) return 1;
     return 0;
   }
   }
 }
`, `lines 5-(?s:.*) count.? = `},
		{"a cursor that moves on later", "F.java", `
 class A {
   Node head;
   int f(int n) {
     Node cur = head;
     log(cur);
+    if (n > 1) cur.count += n;
+    if (head.count > 2) return 1;
     while (cur.next != null) cur = cur.next;
     return 0;
   }
 }
`, `lines 5-(?s:.*)head\.count.? = `},
	})
}
