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
	})
}
