package behaviour

import "testing"

func TestNoRunGoesPastAStoreThatAnAccessorHasASayIn(t *testing.T) {
	neverSays(t, []forbidden{
		{"a property is worked out from the field", "f.py", `
 class C:
     @property
     def full(self):
         return self.count >= 3
+    def add(self, n):
+        if self.full:
+            return "late"
+        self.count += n
+        if self.full:
+            return "stop"
+        return "go"
`, `lines 6-(9|1[01])`},
		{"so is the length", "f.py", `
 class C:
     def __len__(self):
         return len(self.items)
+    def add(self, x):
+        if len(self) < 2:
+            self.items.append(x)
+        if len(self) >= 2:
+            return "stop"
+        return "go"
`, `lines 5-[789]`},
		{"a setter caps the value", "f.ts", `
 class C {
   set level(v: number) { this._level = Math.min(v, 3); }
   get level() { return this._level; }
+  f(n: number) {
+    this.level = n + 1;
+    if (this.level >= 5) return "high";
+    return "low";
+  }
 }
`, `lines 5-`},
	})
}
