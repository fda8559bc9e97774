package behaviour

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// claimsAChange matches the questions that say that an edit makes a difference.
const claimsAChange = `only before|changes (the result|whether)|used to|not before|before, then`

func TestAnEditThatChangesNothingIsNotSaidTo(t *testing.T) {
	neverSays(t, []forbidden{
		{"a declaration moves out of its if", "f.go", `
 package p

 func bind(c *Context) error {
-	if err := c.Read(); err != nil {
-		c.Abort(err)
+	err := c.Read()
+	if err != nil {
+		var tooLarge *SizeError
+		if errors.As(err, &tooLarge) {
+			note(tooLarge)
+		}
+		c.Abort(err)
 		return err
 	}
 	return nil
 }
`, claimsAChange},
		{"the file's own min gives way to the built-in one", "f.go", `
 package p

-func min(a, b int) int {
-	if a <= b {
-		return a
-	}
-	return b
-}
-
 func shared(a, b string) int {
 	i := 0
-	max := min(len(a), len(b))
-	for i < max && a[i] == b[i] {
+	end := min(len(a), len(b))
+	for i < end && a[i] == b[i] {
 		i++
 	}
 	return i
 }
`, claimsAChange},
		{"a variable is read atomically", "f.go", `
 package p

 func isDebugging() bool {
-	return mode == debugCode
+	return atomic.LoadInt32(&mode) == debugCode
 }
`, claimsAChange},
		{"a case goes that the lines above rule out", "f.go", `
 package p

 func setMode(value string) {
 	if value == "" {
 		value = "debug"
 	}
 	switch value {
-	case "debug", "":
+	case "debug":
 		enable()
 	default:
 		panic(value)
 	}
 	store(value)
 }
`, claimsAChange},
		{"a call gives way to a helper that ends in it", "F.java", `
 class F {
   boolean process(Token t, String name) {
     if (name.equals("br") || name.equals("p"))
-      return asHtml(t);
+      return breakOut(t);
     if (name.equals("script")) {
       pop();
       return true;
     }
     return asHtml(t);
   }
+
+  boolean breakOut(Token t) {
+    unwind();
+    return asHtml(t);
+  }
 }
`, `(?s)Run .process.*return asHtml\(t\).*(only before|used to)`},
	})
}

func TestAnExitThatMovedInIsNotNew(t *testing.T) {
	edit := ` def visit(depth, limit, descend):
+    listing = read() if depth < limit else None
     if not descend:
         return SKIP
+    if listing is None:
+        return SKIP
` + strings.Repeat("     announce()\n", longRegion) + `-    if depth >= limit:
-        return SKIP
     walk()
`
	short := slices.DeleteFunc(readChange(editOf(t, "f.py", edit)).regions(), func(r *region) bool {
		return r.after.IsCondition || strings.Count(sourceOf(r.after), "return SKIP") < 2
	})
	require.NotEmpty(t, short)
	for _, r := range short {
		assert.Nil(t, r.before)
	}
}

func TestSidesAreNotComparedOnAVariableThatWasOnlyExtracted(t *testing.T) {
	const edit = ` NAMES = (".rc", "_rc")
 def find(extra):
+    places = [extra] if extra else [home(name) for name in NAMES]
     try:
-        for name in NAMES:
+        for name in places:
-            place = expand(home(name))
+            place = expand(name)
             if exists(place):
                 return place
     except OSError:
         pass
`
	loops := slices.DeleteFunc(readChange(editOf(t, "f.py", edit)).regions(), func(r *region) bool {
		return r.before == nil || !r.after.Code[0].Is(ir.Each)
	})
	require.NotEmpty(t, loops)
	for _, r := range loops {
		assert.False(t, newStudy(r, 0).comparable)
	}
}
