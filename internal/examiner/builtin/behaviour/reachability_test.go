package behaviour

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoPremiseDeniesHowItsLinesAreReached(t *testing.T) {
	for name, c := range map[string][3]string{
		"a context that is done has an error": {"f.go", `
 package p

 func wait(ctx context.Context, c chan int) error {
 	select {
 	case <-ctx.Done():
-		return ctx.Err()
+		if ctx.Err() != nil && !quiet {
+			return ctx.Err()
+		}
+		return nil
 	case <-c:
 	}
 	return nil
 }
`, "ctx.Err\\(\\)`? = nil"},
		"a slice is no longer than its cut": {"f.py", `
 def f(items):
     while items:
         batch = items[:3]
         items = items[3:]
-        if len(batch) > 2:
+        if len(batch) >= 2:
             flush(batch)
`, "len\\(batch\\)`? = [4-9]"},
	} {
		questions := eachQuestion(t, c[0], c[1])
		assert.NotEmpty(t, questions, name)
		for _, q := range questions {
			assert.NotRegexp(t, c[2], q, name)
		}
	}
}

func TestATestThatEarlierLinesSettleIsNoChange(t *testing.T) {
	neverSays(t, []forbidden{
		{"a done context's error is given a name", "f.go", `
 package p
 func f(ctx context.Context, n int) error {
 	select {
 	case <-ctx.Done():
 		err := ctx.Err()
 		log.Println(err)
-		if n > 3 {
+		if n > 3 && err != nil {
 			return ErrMany
 		}
 		return ErrStop
 	case <-ch:
 	}
 	return nil
 }
`, `only before`},
		{"a Go slice is as long as its cut", "f.go", `
 package p
 func f(items []int, n int) string {
 	batch := items[:n]
 	log.Println(batch)
-	if len(batch) < n || force {
+	if force {
 		return "short"
 	}
 	return "ok"
 }
`, `only before`},
	})
}
