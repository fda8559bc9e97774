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

// eachQuestion returns all of an edit's questions under a few seeds.
func eachQuestion(t *testing.T, path, edit string) (questions []string) {
	needGrammars(t)
	for _, c := range Candidates(editOf(t, path, edit[1:])) {
		for seed := range uint64(8) {
			if q, ok := c.Make(seed); ok {
				questions = append(questions, render(q))
			}
		}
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

func TestAnEditThatTurnsOnOneYesOrNoIsAskedInTwoCases(t *testing.T) {
	assert.Equal(t, map[string]string{"r.sealed is truthy": "C", "r.sealed is falsy": "D"}, waysOf(t, "f.py", `
 def rename(r, name):
+    if r.sealed:
+        raise Sealed()
     r.name = name
`))
}

const checkedInALoop = `
 package p

 func verify(items []Item) error {
+	checked := false
 	for _, item := range items {
 		inspect(item)
+		checked = true
 	}
+	if !checked {
+		return errors.New("nothing was checked")
+	}
 	return nil
 }
`

func TestAFlagThatALoopSetsIsAskedByItsItems(t *testing.T) {
	neverSays(t, []forbidden{{"the flag is given", "f.go", checkedInALoop, `(?s)checked.? = (true|false)[\n;].*before`}})
	for _, q := range eachBest(t, "f.go", checkedInALoop) {
		assert.Contains(t, q, "items is empty")
	}
}

func TestACallThatIsMadeSeveralTimesIsAskedWhereNothingElseShows(t *testing.T) {
	assert.Equal(t, map[string]string{"isRoot(dir) = true": "B", "isRoot(dir) = false": "A"}, waysOf(t, "f.js", `
 function relative(dir, path) {
-  return cut("/", cut(dir, path));
+  if (isRoot(dir)) return path;
+  const rest = cut(dir, path);
+  return cut("/", rest);
 }
`))
}

func TestTheTargetIsWhatTheEditIsAbout(t *testing.T) {
	for name, c := range map[string][3]string{
		"not the error of a check below the new one": {"f.go", `
 package p

 func choose(b Bundle) error {
+	if b.IsOld() {
+		return nil
+	}
 	leaf := b.Leaf()
 	if leaf == nil {
 		return errors.New("no leaf")
 	}
 	return nil
 }
`, "no leaf\"\\)` runs"},
		"not a declaration of something empty": {"f.js", `
 function collect(ctx) {
+  if (ctx.shared && ctx.done === ctx.shared) return;
   const seen = new Map();
   for (const entry of ctx.entries) gather(entry, seen);
 }
`, "when `const"},
		"not a line in the log": {"f.py", `
 def send(job):
-    if job.ready:
+    if job.ready and not job.held:
         log.debug("sending")
         job.state = SENT
`, "when `log"},
		"not the new code alone": {"f.js", `
 function converts(def) {
   if (def.type === "both") return either(def);
   if (def.type === "record" || def.type === "map") return entries(def);
   if (def.type === "pipe") {
+    if (def.isCodec) return true;
     return ends(def);
   }
 }
`, "what runs|now runs"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, q := range eachBest(t, c[0], c[1]) {
				assert.NotRegexp(t, c[2], q)
			}
		})
	}
}

func TestNoCaseIsAskedThreeTimesOver(t *testing.T) {
	for _, q := range eachBest(t, "f.go", `
 package p

 func load(items []Item) ([]Item, error) {
+	if len(items) == 0 {
+		return nil, errors.New("no items")
+	}
 	return items, nil
 }
`) {
		assert.NotRegexp(t, `(?s)(len\(items\) = [1-9].*){3}`, q)
	}
}

func TestACaseTurnsOnTheFoldingOfCase(t *testing.T) {
	for _, q := range eachBest(t, "f.go", `
+package p
+
+func check(visibility string, isOrg bool) {
+	if strings.ToLower(visibility) == "internal" && !isOrg {
+		refuse()
+	}
+}
`) {
		assert.Regexp(t, `"I\w+"; isOrg = false`, q)
	}
}

func TestNothingIsAskedOfCodeThatOnlyPicksASentence(t *testing.T) {
	needGrammars(t)
	assert.Empty(t, Candidates(editOf(t, "f.js", `+function describe(issue) {
+  if (issue.kind === "short") return "it is too short";
+  if (issue.kind === "long") return "it is too long";
+  if (issue.kind === "odd") return "it is not even";
+  return "it is not valid";
+}
`)))
}

func TestWhetherALoopMeetsAnItemIsNotAsked(t *testing.T) {
	neverSays(t, []forbidden{{"a flag is read of each item", "f.go", `
+package p
+
+func export(steps []Step) {
+	for _, s := range steps {
+		if s.IsDone() {
+			mark(s)
+		}
+	}
+}
`, `(?s)Select every case.*per item`}})
}

func TestAConversionIsNotSaidToBeCalled(t *testing.T) {
	neverSays(t, []forbidden{{"a number becomes a duration", "f.go", `
 package p

 func wait(n int, slow bool) {
-	delay = time.Duration(n)
+	if slow {
+		delay = time.Duration(n) * 2
+	}
 }
`, "`Duration` is"}})
}

func TestNoLengthIsTakenOfAValueThatMayBeNone(t *testing.T) {
	neverSays(t, []forbidden{{"it is only said to be falsy", "f.py", `
+def parts(s, xs, opts):
+    opts["size"] = len(xs)
+    if not xs:
+        return len(s.split("ab"))
`, `(?s)(line|lines) 2\b.*xs.? is falsy`}})
}

func TestAMethodOfAnotherTypeIsNoOverload(t *testing.T) {
	neverSays(t, []forbidden{{"it has the body that the old one had", "f.go", `
 package p
 func (a *A) Load(in Input) {
-	open(in)
-	sniff(in)
-	rewind(in)
-	if in.Done { keep(in) }
+	if in.Done { other(in) }
 }
+func (b *B) Load(in Input) {
+	open(in)
+	sniff(in)
+	rewind(in)
+	if in.Done && in.N > 3 { keep(in) }
+}
`, `(?s)in\.N.*(only before|used to)|used to.*in\.N`}})
}

func TestANewHandlerIsAskedWithAnErrorThatItLetsThrough(t *testing.T) {
	for _, q := range eachBest(t, "F.java", `
 class F {
   void fill() throws IOException {
     while (room > 0) {
-      if (in.available() < 1) break;
+      try {
+        if (in.available() < 1) break;
+      } catch (IOException e) {
+        break;
+      }
       room -= in.read(buf);
     }
   }
 }
`) {
		assert.Regexp(t, "throws (NullPointer|Illegal)", q)
	}
}

func TestABareReturnIsNotToldFromTheEndOfItsFunction(t *testing.T) {
	for _, q := range eachQuestion(t, "f.js", `
 function stamp(rev, quiet) {
-  if (!rev) return;
-  if (quiet) return;
-  print(rev);
+  if (rev) {
+    if (quiet) return;
+    print(rev);
+  }
 }
`) {
		assert.NotRegexp(t, "(?s)when `return`.*Key: .*[BC]", q)
	}
}

func TestACallIsNotSaidToFailBesideItsOwnArgument(t *testing.T) {
	neverSays(t, []forbidden{{"a wrapper", "F.java", `
 class F {
+  Regex compile(String regex) {
+    try {
+      return new Regex(Pattern.compile(regex));
+    } catch (PatternSyntaxException e) {
+      throw new Invalid(e);
+    }
+  }
 }
`, `(?s)(\d\. (new Regex\()?Pattern.compile\(regex\)\)? throws PatternSyntaxException.*){2}`}})
}
