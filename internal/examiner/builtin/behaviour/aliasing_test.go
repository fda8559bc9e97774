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
	})
}
