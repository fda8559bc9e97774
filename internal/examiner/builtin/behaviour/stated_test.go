package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoPremiseLooksIntoWhatCameWithAnError(t *testing.T) {
	for _, q := range eachQuestion(t, "f.go", `
 package p

 func fetch(req *Request) (*Response, error) {
 	resp, err := send(req)
+	if err != nil {
+		return resp, err
+	}
 	if resp.Code == 406 && strings.Contains(req.Path, "/refs/") {
 		resp.Code = 404
 	}
 	return resp, err
 }
`) {
		assert.NotRegexp(t, "(?s)err`? is not nil.*resp.Code`? (=|is)", q)
	}
}

func TestNoRuleStartsBetweenACallAndTheCheckOfItsError(t *testing.T) {
	needGrammars(t)
	ruled := 0
	for _, r := range readChange(editOf(t, "f.go", exporting)).regions() {
		if r.hasRules() {
			ruled++
			assert.False(t, strings.HasPrefix(r.after.Code[0].Text, "if err != nil"), sourceOf(r.after))
		}
	}
	require.Positive(t, ruled)
}

func TestASuccessThatTheCodeAsksAboutIsStated(t *testing.T) {
	for _, q := range eachBest(t, "f.rs", `
 fn visit(dir: &Path, strict: bool, deep: bool) {
-    if strict && dir.metadata().is_ok() {
+    if (strict || deep) && dir.metadata().is_ok() {
         enter(dir);
     }
 }
`) {
		assert.Regexp(t, "metadata\\(\\)`? (succeeds|fails)", q)
		assert.False(t, strings.Contains(q, "` succeeds") && strings.Contains(q, "metadata() fails"), q)
	}
}

func TestAVariableThatIsNamedByItsCallIsQuotedApartFromIt(t *testing.T) {
	assert.Contains(t, strings.Join(eachBest(t, "f.go", `
 package p

 func wrap(w int) Option {
-	if w > 120 {
-		w = 120
+	width, err := strconv.Atoi(os.Getenv("WRAPPING_WIDTH"))
+	if err != nil {
+		width = 120
+	}
+	if w > width {
+		w = width
 	}
 	return wrapAt(w)
 }
`), ""), "  `width` from `strconv.Atoi(")
}

func TestAListIsNotTakenToHaveEveryPosition(t *testing.T) {
	for _, q := range eachQuestion(t, "F.java", `
 class F {
   Node child(int index) {
-    return children().get(index);
+    if (index >= nodes.size()) throw new IndexOutOfBoundsException("no such child");
+    return nodes.get(index);
   }
 }
`) {
		assert.NotRegexp(t, "(?s)when this code throws.*Key: .*C", q)
	}
}

func TestTheNumbersOfEnumerateAreCountedAndNeverGiven(t *testing.T) {
	const python = `
 def each(items):
     for i, item in enumerate(ARGUMENTS):
-        if i > 2:
+        if i >= 2:
             break
         visit(item)
`
	const rust = `
 fn each(items: &[Item]) {
     for (i, item) in items.iter().ARGUMENTS {
-        if i > 2 { break; }
+        if i >= 2 { break; }
         visit(item);
     }
 }
`
	for _, c := range []struct{ path, edit, arguments, key string }{
		{"f.py", python, "items", "3, then 2"},
		{"f.py", python, "items, 1", "2, then 1"},
		{"f.py", python, "items, start=1", "2, then 1"},
		{"f.py", python, "items, first", ""},
		{"f.rs", rust, "enumerate()", "3, then 2"},
		{"f.rs", rust, "enumerate().skip(1)", ""},
	} {
		all := eachQuestion(t, c.path, strings.Replace(c.edit, "ARGUMENTS", c.arguments, 1))
		require.NotEmpty(t, all)
		for _, q := range all {
			assert.NotRegexp(t, `(?s)has one item.* i = `, q)
			if strings.Contains(q, "how many times `visit` was called") {
				assert.Contains(t, q, "Key: "+c.key+"\n", c.arguments)
			}
		}
		assert.Equal(t, c.key != "", strings.Contains(strings.Join(all, ""), "how many times `visit` was called"), c.arguments)
	}
}

func TestAPositionInRustIsNeverBelowZero(t *testing.T) {
	for _, q := range eachQuestion(t, "f.rs", `
 fn each(items: &[Item]) {
     for (i, item) in items.iter().enumerate() {
-        if i < 1 { continue; }
+        if i - 1 < 1 { continue; }
         visit(item);
     }
 }
`) {
		assert.NotContains(t, q, "how many times")
	}
}
