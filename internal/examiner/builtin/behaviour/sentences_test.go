package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALongStatementIsNamedByWhatSetsItApart(t *testing.T) {
	all := strings.Join(eachQuestion(t, "f.go", `
 package p
 func report(local, registry bool) {
 	if local {
 		opts.Logger.Println(opts.Logger.Colors.Red("Loading attestations from disk failed"))
+	} else if registry {
+		opts.Logger.Println(opts.Logger.Colors.Red("Loading attestations from the registry failed"))
 	} else {
 		opts.Logger.Println(opts.Logger.Colors.Red("Loading attestations from the API failed"))
 	}
 }
`), "")
	assert.Contains(t, all, "the API failed")
	assert.NotContains(t, all, `Red("Loading …`)
}

func TestAStatementThatStandsTwiceIsSaidToCountOnAnyLine(t *testing.T) {
	assert.Contains(t, strings.Join(eachQuestion(t, "f.py", `
 def check(n, strict):
     if n < 0:
         warn()
-    elif n > 9:
+    elif strict and n >= 9:
         warn()
`), ""), "`warn()` runs (on any line)")
}
