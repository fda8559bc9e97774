package behaviour

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// skippingRepeats has an edit in each language that makes a loop skip what it has seen. ANY is room for a further line.
var skippingRepeats = map[string]string{
	"f.go": `
 package p
 func f(users []User) {
+	seen := map[string]bool{}
 	for _, u := range users {
+		if seen[u.Email] {
+			continue
+		}
+		seen[u.Email] = true
 		send(u)
 	}
+	ANY
 }
`,
	"f.py": `
 def f(names):
+    seen = set()
     for name in names:
+        if name in seen:
+            continue
+        seen.add(name)
         send(name)
+    ANY
`,
	"f.js": `
 function f(names) {
+  const seen = new Set();
   for (const name of names) {
+    if (seen.has(name)) continue;
+    seen.add(name);
     send(name);
   }
+  ANY
 }
`,
	"F.java": `
 class F { void f(List<String> names) {
+  Set<String> seen = new HashSet<>();
   for (String name : names) {
+    if (!seen.add(name)) continue;
     send(name);
   }
+  ANY
 }}
`,
	"f.rs": `
 fn f(names: Vec<String>) {
+    let mut seen = HashSet::new();
     for name in names {
+        if !seen.insert(name.clone()) {
+            continue;
+        }
         send(&name);
     }
+    ANY
 }
`,
}

func TestALoopThatSkipsRepeatsIsAskedAboutAListThatHasSome(t *testing.T) {
	needGrammars(t)
	for path, edit := range skippingRepeats {
		t.Run(path, func(t *testing.T) {
			asks(t, path, strings.Replace(edit, "ANY", "", 1), "how many times `send` was called before")
		})
	}
}

func TestATableIsNotFollowedIfItsKeysCouldBeOthers(t *testing.T) {
	needGrammars(t)
	for name, c := range map[string][3]string{
		"it is passed on":          {"f.py", "send(name)", "fill(seen)"},
		"a closure has it":         {"f.js", "ANY", "function send(x) { seen.clear(); }"},
		"it is global":             {"f.py", "ANY", "global seen"},
		"an unknown method":        {"f.js", "seen.add(name);", "seen.add(name); seen.clear();"},
		"it has an order":          {"F.java", "HashSet<>()", "TreeSet<>(CASE_INSENSITIVE_ORDER)"},
		"it starts with something": {"F.java", "HashSet<>()", "HashSet<>(known)"},
		"a lambda fills it":        {"F.java", "continue;", "continue; names.stream().anyMatch(x -> seen.add(x + 1));"},
		"its keys are objects":     {"f.js", "continue;", "continue; mark(name.parent);"},
		"its keys are of a type":   {"f.rs", "seen =", "seen: HashSet<Caseless> ="},
		"it is given another":      {"f.go", "seen[u.Email] = true", "seen[u.Email] = true; seen = reset()"},
		"it has a second name":     {"f.py", "seen = set()", "alias = seen = set()"},
		"set is imported":          {"f.py", "def f(", "from caseless import Set as set\n def f("},
		"its block has ended":      {"f.js", "const seen = new Set();", "{ const seen = new Set(); }"},
		"a key moves on":           {"f.go", "seen[u.Email] = true", "u, seen[u.Email] = next(), true"},
		"its class is imported":    {"f.js", "function f(", `import { Set } from "immutable"; function f(`},
		"its class is the file's":  {"f.js", "function f(", "class Set {}; function f("},
	} {
		t.Run(name, func(t *testing.T) {
			edit := strings.Replace(strings.Replace(skippingRepeats[c[0]], c[1], c[2], 1), "ANY", "", 1)
			for _, r := range readChange(editOf(t, c[0], edit[1:])).regions() {
				for _, one := range newStudy(r, 0).runs {
					for _, f := range one.now.Facts {
						assert.False(t, f.IsKey(), f.String())
					}
				}
			}
		})
	}
}

func TestNoPremiseFillsACollectionThatWasJustMadeEmpty(t *testing.T) {
	neverSays(t, []forbidden{{"a list", "f.py", `
 def f(tags):
     out = []
     for tag in tags:
-        out.append(tag)
+        if tag not in out:
+            out.append(tag)
     return out
`, `one item; tag in out`}})
}

func TestNothingIsClaimedOfATableOrABoxThatTheLanguageBelies(t *testing.T) {
	neverSays(t, []forbidden{
		{"a skipped line fills it", "F.java", `
 class F { void f(int limit) {
   Map<String, Integer> counts = new HashMap<>();
   counts.merge("total", 1, Integer::sum);
-  if (counts.size() > limit) warn();
+  if (counts.size() >= limit) warn();
 }}
`, `lines 2 and 4`},
		{"two boxes of a large number", "F.java", `
+class F { void f(List<String> names) {
+  Map<String, Integer> a = new HashMap<>();
+  Map<String, Integer> b = new HashMap<>();
+  for (String n : names) {
+    a.put(n, 1000);
+    b.put(n, 1000);
+    if (a.getOrDefault(n, 0) == b.getOrDefault(n, 0)) send(n);
+  }
+}}
`, `names = \["`},
		{"a large number beside a box of it", "F.java", `
+class F { void f(Integer a) {
+  Integer b = 500;
+  if (a == b) send();
+}}
`, `a = 500`},
		{"a number in an interface", "f.go", `
+package p
+func f(names []string) {
+	m := map[string]any{}
+	for _, n := range names {
+		m[n] = 1.0
+		if m[n] == 1 {
+			send(n)
+		}
+	}
+}
`, `names = \["`},
	})
}

func TestNoFirstRoundFindsAnEntryInATableThatIsNotFollowed(t *testing.T) {
	neverSays(t, []forbidden{
		{"an object", "f.js", `
 function uniq(names) {
+  const seen = {};
   for (const name of names) {
+    if (seen[name]) continue;
+    seen[name] = true;
     emit(name);
   }
 }
`, `per item = truthy`},
		{"a set of boxed numbers", "F.java", `
 class F { void uniq(List<Long> ids) {
+  Set<Long> seen = new HashSet<>();
   for (Long id : ids) {
+    if (!seen.add(id)) continue;
     emit(id);
   }
 }}
`, `per item = false`},
		{"a look-up with two results", "f.go", `
 package p

 func uniq(ids []int64) {
 	seen := make(map[int64]struct{})
 	for _, id := range ids {
+		if _, ok := seen[id]; ok {
+			continue
+		}
 		seen[id] = struct{}{}
 		emit(id)
 	}
 }
`, `per item = true`},
	})
}

func TestASetIsGivenNoItemTwice(t *testing.T) {
	for _, over := range []string{"tags", "headers.keys()"} {
		for _, q := range eachBest(t, "f.py", `
 def f(tags: set[str], headers):
+    seen = set()
     for tag in `+over+`:
+        if tag.lower() in seen:
+            continue
+        seen.add(tag.lower())
         emit(tag)
`) {
			items := regexp.MustCompile(`= \[(.*)\]`).FindStringSubmatch(q)
			require.NotNil(t, items, q)
			sorted := slices.Sorted(strings.SplitSeq(items[1], ", "))
			assert.Len(t, slices.Compact(slices.Clone(sorted)), len(sorted), q)
		}
	}
}
