package cli

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/manual"
)

var update = flag.Bool("update", false, "write docs/commands.md anew")

func TestReferenceIsFresh(t *testing.T) {
	path, want := filepath.Join("..", "..", "docs", "commands.md"), described().Reference()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got), "run: go test ./internal/cli -run Reference -update")
}

func TestEveryCommandIsDescribed(t *testing.T) {
	var check func(*manual.Command)
	check = func(c *manual.Command) {
		assert.NotEmpty(t, c.Summary, c.Path)
		for _, o := range c.Options {
			assert.NotEmpty(t, o.Summary, "%s %s", c.Path, o.Names[0])
			assert.NotEqual(t, "VALUE", o.Value, "%s %s should name its value in backquotes", c.Path, o.Names[0])
		}
		for _, sub := range c.Commands {
			check(sub)
		}
	}
	for _, c := range described().Commands {
		assert.NotEmpty(t, c.Group, c.Path)
		check(c)
	}
}
