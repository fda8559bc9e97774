package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnOptionalIsAskedByWhatItHolds(t *testing.T) {
	sortsAs(t, []sorted{
		{"another fallback", "F.java", `
 class F {
   void f(Optional<Integer> limit) {
-    int n = limit.orElse(10);
+    int n = limit.orElse(100);
     if (n > 50) {
       warn();
     }
   }
 }
`, "`warn()` runs", map[string]string{onlyNow: `limit is empty`, bothTimes: `holds 51`}},
		{"a new filter", "F.java", `
 class F {
   User f(long id) {
-    return repo.find(id).orElseThrow(NotFound::new);
+    return repo.find(id).filter(User::isActive).orElseThrow(NotFound::new);
   }
 }
`, "this code throws", map[string]string{onlyNow: `isActive = false`, bothTimes: `is empty`, neitherTime: `isActive = true`}},
		{"a fallback for a crash", "F.java", `
 class F {
   void f(Optional<Integer> limit) {
-    int n = limit.get();
+    int n = limit.orElse(0);
   }
 }
`, "crashes on an empty `Optional`", map[string]string{onlyBefore: `is empty`}},
		{"an empty text within", "F.java", `
 class F {
   void f(Optional<String> name) {
-    if (name.isPresent()) {
+    if (name.isPresent() && !name.get().isEmpty()) {
       greet(name.get());
     }
   }
 }
`, "`greet(name.get())` runs", map[string]string{onlyBefore: `holds ""`, neitherTime: `is empty`}},
	})
}

func TestAGuardOfAnOptionalIsNotSaidToAddAThrow(t *testing.T) {
	for _, q := range eachBest(t, "F.java", `
 class F {
   String f(Optional<User> user) {
+    if (user.isEmpty()) {
+      throw new NotFound();
+    }
     return user.get().getName();
   }
 }
`) {
		assert.Contains(t, q, "crashes on an empty `Optional`")
	}
}

func TestAnOptionalThatIsOpenedOtherwiseIsNoChange(t *testing.T) {
	neverSays(t, []forbidden{
		{"by orElseThrow", "F.java", `
 class F {
   void f(long id) {
-    Optional<User> found = repo.find(id);
-    if (!found.isPresent()) {
-      throw new NotFound(id);
-    }
-    User user = found.get();
+    User user = repo.find(id).orElseThrow(() -> new NotFound(id));
     audit(user);
   }
 }
`, claimsAChange},
		{"by orElse", "F.java", `
 class F {
   int f(Optional<Integer> a) {
-    return a.isPresent() ? a.get() : 5;
+    return a.orElse(5);
   }
 }
`, claimsAChange},
		{"by a reference to a text's method", "F.java", `
 class F {
   boolean f(Optional<String> token) {
-    return token.isEmpty() || token.get().isBlank();
+    return token.map(String::isBlank).orElse(true);
   }
 }
`, claimsAChange},
		{"in the place of another check", "F.java", `
 class F {
   void f(long id) {
-    if (!repo.existsById(id)) throw new NotFound(id);
-    User user = repo.findById(id).get();
+    User user = repo.findById(id).orElseThrow(() -> new NotFound(id));
     audit(user);
   }
 }
`, claimsAChange},
		{"the callee gives one now", "F.java", `
 class F {
   User f(long id) {
-    User user = repo.find(id);
+    User user = repo.find(id).orElse(null);
     if (user == null) return guest();
     return user;
   }
 }
`, claimsAChange},
		{"it falls back to an empty list", "F.java", `
 class F {
   void f(List<X> xs) {
-    if (xs != null) for (X x : xs) go(x);
+    for (X x : Optional.ofNullable(xs).orElse(Collections.emptyList())) go(x);
   }
 }
`, claimsAChange},
		{"it is the first of a list", "F.java", `
 class F {
   String f(List<String> xs) {
-    return xs.isEmpty() ? "none" : xs.get(0);
+    return xs.stream().findFirst().orElse("none");
   }
 }
`, claimsAChange},
		{"it is another library's", "F.java", `
 import io.vavr.control.Option;
 class F {
   void f(Option<Integer> a) {
-    if (a.orElse(first).isEmpty()) {
+    if (a.orElse(second).isEmpty()) {
       warn();
     }
   }
 }
`, `is present|holds`},
	})
}

func TestAnOptionalThatIsOpenedInOtherWordsShowsNoChange(t *testing.T) {
	neverSays(t, []forbidden{
		{"its getter gives a primitive", "f.java", `
 class A { int f(Optional<User> o) {
-  return o.isPresent() ? o.get().getAge() : 0;
+  return o.map(User::getAge).orElse(0);
 }
 static class User { int getAge() { return 1; } } }
`, `only before|before, then`},
		{"it throws what get would", "f.java", `
 class A { String f(Optional<String> o) {
-  return o.get();
+  return o.orElseThrow(NoSuchElementException::new);
 } }
`, `only before|before, then`},
	})
}
