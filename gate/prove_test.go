package gate_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyFailedProofsUseUpTheBudget(t *testing.T) {
	f := newFixture(t)
	f.gate.Exempt = func(path string, load func() ([]byte, []byte, error)) string {
		if strings.HasSuffix(path, ".md") {
			return "prose"
		} else if _, after, err := load(); err == nil && bytes.HasPrefix(after, []byte("//")) {
			return "comments"
		}
		return ""
	}
	commit := func(start string) {
		change := files{"y.md": "prose", "z.go": "// a comment"}
		for i := range 16 {
			change[fmt.Sprintf("m%d.go", i)] = start + strings.Repeat("x", 128<<10)
		}
		f.Commit(change)
	}

	commit("//")
	assert.Empty(t, f.scope().Files)

	commit("logic")
	scope := f.scope()
	assert.Contains(t, scope.Paths(), "z.go")
	assert.NotContains(t, scope.Paths(), "y.md")
	assert.Contains(t, strings.Join(scope.Notes, "\n"), "not searched for trivial edits")
}
