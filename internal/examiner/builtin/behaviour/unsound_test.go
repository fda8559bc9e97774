package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoQuestionSaysWhatCannotBe(t *testing.T) {
	needGrammars(t)
	for _, c := range []struct{ name, file, edit, never string }{
		{"a statement has no value", "Tag.java", `
 class Tag {
-  public static int Defined = 1;
+  public static int Known = 1;
   int options = 0;

   Tag clear(int option) {
     options &= ~option;
-    if (option != Tag.Defined) options |= Tag.Defined;
+    if (option != Tag.Known) options |= Tag.Known;
     return this;
   }
 }
`, `\|= Tag\.\w+.? = `},
		{"a stated number is finite", "f.ts", `
+function name(type: string, input?: unknown) {
+  if (type === "number" && typeof input === "number" && !Number.isFinite(input)) {
+    return String(input);
+  }
+  return type;
+}
`, `input = \d+; Number\.isFinite\(input\) = false`},
		{"tests under other names mean other things", "f.go", `
 package p

 func host(kind int) (string, error) {
-	isOwn := kind == 1
-	name := fallback()
-	if isOwn {
-		name, err = ask()
-	}
-	return name, err
+	isPublic := kind == 0
+	if isPublic {
+		return fallback(), nil
+	}
+	return ask()
 }
`, `changes the result|condition.* (used to|before)`},
	} {
		t.Run(c.name, func(t *testing.T) {
			found, _ := findings(readChange(editOf(t, c.file, c.edit[1:])))
			for _, f := range found {
				for seed := range uint64(8) {
					q := f.remake(seed)
					assert.NotRegexp(t, c.never, q.Prompt+"\n"+strings.Join(q.Choices, "\n"))
				}
			}
		})
	}
}
