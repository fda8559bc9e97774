package assertion

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

func TestATestThatAMacroRunsIsReadLikeAnother(t *testing.T) {
	const test = `
scenario!(hidden, |dir: Dir| {
    dir.create(".a");
    let want = ".a";
    eq_pretty!(want, dir.list("--all"));
});
`
	scenes := scenesIn(t, code.Rust, test)
	require.Len(t, scenes, 1)
	a := scenes[0].Assertions[0]
	assert.Equal(t, []any{`dir.list("--all")`, `".a"`, 5}, []any{a.Subject.Text, a.Outcome, a.Line})
	shown, whole := setUpOfLast(t, code.Rust, test)
	assert.Equal(t, `dir.create(".a"); `, shown)
	assert.True(t, whole)
	assert.Empty(t, scenesIn(t, code.Rust, "#[ignore]"+test))
}

func TestTheCallsOfAMacroAreATable(t *testing.T) {
	tree, lines := parse(t, code.Rust, `mod tests {
    refuses!(open, "{a", Kind::Open);
    refuses!(shut, "a}", Kind::Shut);
    finds!(star, "a*", "ab");
    #[ignore]
    refuses!(deep, "{{", Kind::Deep);
}
`)
	var rows []Row
	for _, table := range MacroTables(ir.Lower(code.Rust, tree), tree.Text, lines) {
		rows = append(rows, table.Rows...)
	}
	assert.Equal(t, []Row{{`refuses!("{a", ?)`, "Kind::Open", 2, 2}, {`refuses!("a}", ?)`, "Kind::Shut", 3, 3}}, rows)
}
