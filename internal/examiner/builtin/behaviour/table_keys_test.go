package behaviour

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// TestTablesAgreeWithTheRealToolchains does for functions that keep sets and maps what
// TestKeysAgreeWithTheRealToolchains does for others, with a quarter of the questions.
func TestTablesAgreeWithTheRealToolchains(t *testing.T) {
	inEachLanguage(t, func(b *bench, extension string, seed uint64, count int) {
		tables := loadGrammar(b.t, "tables")
		b.grammar["KEY"] = tables["KEY"]
		for name, text := range tables {
			if section, isOwn := strings.CutPrefix(name, strings.Replace(extension, "ts", "js", 1)+" "); isOwn {
				b.grammar[section] = text
			}
		}
		kinds := b.gather(extension, seed, count/4, makesItsTables)
		for i, piece := range b.pieces {
			b.pieces[i] = goTable.ReplaceAllString(piece, "$0; _ = $1") // Go wants each variable used
		}
		b.run()
		wrong := b.check()
		b.t.Logf("%d questions %v, %d runs, %d wrong keys", len(b.checks), kinds, len(b.cases), wrong)
	})
}

var goTable = regexp.MustCompile(`; (seen|words|counts) := .*`)

// makesItsTables reports whether a region uses a table, and each of its sides makes all those that it uses.
func makesItsTables(r *region) bool {
	made := 0
	for _, side := range []*walk.Side{r.before, r.after} {
		for _, name := range []string{"seen", "words", "counts"} {
			makes := func(n *ir.Node) bool { return walk.MakesTable(r.lang, n) && n.Kid(0).Name == name }
			if slices.ContainsFunc(side.Statements(), makes) {
				made++
			} else if side != nil && walk.Mentions(sourceOf(side), name) {
				return false
			}
		}
	}
	return made > 0
}
