package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// eachBest returns an edit's best question under a few seeds.
func eachBest(t *testing.T, path, edit string) (questions []string) {
	needGrammars(t)
	found := Candidates(editOf(t, path, edit[1:]))
	require.NotEmpty(t, found)
	for seed := range uint64(8) {
		q, _ := found[0].Make(seed)
		questions = append(questions, render(q))
	}
	return questions
}

func TestAnOverloadThatTookOverABodyIsComparedWithIt(t *testing.T) {
	for _, q := range eachBest(t, "F.java", `
 class F {
   void load(Input in) {
+    load(in, true);
+  }
+
+  void load(Input in, boolean reuse) {
     open(in);
     sniff(in);
     rewind(in);
-    if (in.isDone()) keep(in);
+    if (reuse && in.isDone()) keep(in);
   }
 }
`) {
		assert.Contains(t, q, "for when `keep(in)` runs")
	}
}

func TestANewOverloadDoesNotTakeTheOldSideOfOneThatStays(t *testing.T) {
	neverSays(t, []forbidden{{"a copy is made above it", "F.java", `
 class F {
+  void load(Input in, boolean reuse) {
+    open(in);
+    sniff(in);
+    rewind(in);
+    if (reuse && in.isDone()) keep(in);
+  }
+
   void load(Input in) {
     open(in);
     sniff(in);
     rewind(in);
-    if (in.isDone()) keep(in);
+    if (in.isDone()) keep(in, true);
   }
 }
`, `(?s)reuse.*before`}})
}

func TestNoCaseSpeaksOfARoundThatIsNeverReached(t *testing.T) {
	neverSays(t, []forbidden{{"a loop ends at its first success", "f.py", `
+def poll(url):
+    for attempt in range(3):
+        response = get(url)
+        if response.status < 500:
+            return response
+        pause(attempt)
`, `per round = [1-4]\d\d,`}})
}

func TestOnlyOneMadeUpExceptionIsAmongTheFailuresToSort(t *testing.T) {
	neverSays(t, []forbidden{{"one class is caught", "f.py", `
+def parse(text):
+    try:
+        tree = build(text)
+    except SyntaxError:
+        raise Invalid(text)
+    return tree
`, `(?s)(\d\. build\(text\) raises [^S].*){2}letters of what runs`}})
}

func TestAValueThatOnlyTakesThePlaceOfANullYieldsToAnEditedTest(t *testing.T) {
	for _, q := range eachBest(t, "F.java", `
 class F {
   void boundary(Request req, String kind) {
-    String mark = null;
+    String mark = kind != null && kind.contains("multi") ? req.mark : null;
     if (kind != null) send(mark.trim());
   }

   void follow(Response res, Method next) {
-    if (res.moved()) go(res);
+    if (res.moved() && next != null) go(res);
   }
 }
`) {
		assert.Contains(t, q, "`follow`")
	}
}

func TestABareRaiseAmongOthersIsNamedByItsLine(t *testing.T) {
	neverSays(t, []forbidden{{"every branch raises", "f.py", `
 def translate(e):
     if isinstance(e, Slow):
         raise Timeout(e)
+    elif isinstance(e, Garbled):
+        raise Invalid(e)
     else:
         raise
`, "`raise` runs"}})
}

func TestNoCaseIsSaidToRunNothingWhileItsStatementCouldBeListed(t *testing.T) {
	neverSays(t, []forbidden{{"there are more arms than letters", "f.go", `
+package p
+
+func draw(a, b bool, n int) {
+	if a && n > 5 {
+		first()
+	} else if a {
+		second()
+	} else if b && n > 5 {
+		third()
+	} else if b {
+		fourth()
+	} else if n > 2 {
+		fifth()
+	} else {
+		sixth()
+	}
+}
`, `(?s)Run .draw.*` + noMark}})
}

func TestNobodyIsAskedWhatRunsWhenEveryGuardIsPassed(t *testing.T) {
	neverSays(t, []forbidden{{"a list is not empty", "f.go", `
+package p
+
+func list(c Client) error {
+	config, err := c.Config()
+	if err != nil {
+		return err
+	}
+	items, err := fetch(c, config)
+	if err != nil {
+		return err
+	}
+	if len(items) == 0 {
+		return errors.New("nothing found")
+	}
+	return render(items)
+}
`, `(?s)len\(items\). = [1-9].*Select everything`}})
}
